//! What must happen before what in one Composition, and the waits that can therefore never end.

use rustc_hash::{FxHashMap, FxHashSet};
use xpvet_syntax::FieldPath;

use super::{Gate, Link, Part, Place, Read, Tracer, Wiring, overlaps};
use crate::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Event {
    /// A part is created.
    Creation(usize),
    /// One of the outputs is written.
    Output(usize),
    /// A part gets one of its inputs.
    Input(usize, usize),
}

/// Something that an event waits for.
enum Need {
    /// Any one of these events. There is at least one.
    Events(Vec<Event>, Link),
    /// A field of the composite's `spec`.
    Parameter(FieldPath, Span),
}

impl<'p> Tracer<'_, 'p> {
    fn needs(&self, wiring: &Wiring<'p>, event: Event) -> Vec<Need> {
        let (reads, subject): (Vec<&Read>, String) = match event {
            Event::Creation(at) => {
                let waits = wiring.parts[at].waits.iter().filter(|wait| wait.is_certain);
                (waits.map(|wait| &wait.on).collect(), format!("`{}` waits for", wiring.parts[at].label()))
            }
            Event::Output(at) => {
                (wiring.outputs[at].from.iter().collect(), format!("`{}` comes from", wiring.outputs[at].to))
            }
            Event::Input(part, at) => {
                let (part, input) = (&wiring.parts[part], &wiring.parts[part].inputs[at]);
                (input.from.iter().collect(), format!("`{}` of `{}` comes from", input.to, part.label()))
            }
        };
        reads.into_iter().flat_map(|read| self.needs_of_read(wiring, read, &subject)).collect()
    }

    fn needs_of_read(&self, wiring: &Wiring<'p>, Read { place, span }: &Read, subject: &str) -> Vec<Need> {
        let link = |object: String| Link { span: span.clone(), note: format!("{subject} {object}") };
        let (at, path) = match place {
            Place::Composite(path) if path.starts_with(&["spec"]) => {
                return vec![Need::Parameter(path.clone(), span.clone())];
            }
            Place::Composite(path) if wiring.is_own_output(path) && wiring.writers(path).next().is_some() => {
                return vec![Need::Events(
                    wiring.writers(path).map(Event::Output).collect(),
                    link(format!("`{path}`")),
                )];
            }
            Place::Observed(at, path) => (*at, Some(path)),
            Place::Ready(at) => (*at, None),
            _ => return Vec::new(),
        };
        let part = &wiring.parts[at];
        let creations: Vec<Event> = wiring.namesakes(at).map(Event::Creation).collect();
        let parameters = if creations.len() == 1 { self.parameters_of(part, path) } else { Vec::new() };
        let inputs = parameters.into_iter().filter(|(field, _)| !part.may_have(field)).filter_map(|(field, _)| {
            let feeding = (0..part.inputs.len()).filter(|&input| overlaps(&part.inputs[input].to, &field));
            let events: Vec<Event> = feeding.map(|input| Event::Input(at, input)).collect();
            let link = link(format!("`{}`, which needs its `{field}` for that", part.label()));
            (!events.is_empty()).then_some(Need::Events(events, link))
        });
        [Need::Events(creations, link(format!("`{}`", part.label())))].into_iter().chain(inputs).collect()
    }

    /// The fields of its `spec` without which a nested composite never has this field or, given none, is never ready.
    /// Each comes with the place that reads it.
    pub fn parameters_of(&self, part: &Part<'p>, field: Option<&FieldPath>) -> Vec<(FieldPath, Span)> {
        let subject = field.map(FieldPath::to_string).unwrap_or_default();
        let children = self.below(part);
        let each = children.iter().map(|child| {
            self.remember(&self.parameters, (child, subject.clone()), || self.parameters_in(child, field))
        });
        let common = each.reduce(|mut common, other| {
            common.retain(|(path, _)| other.iter().any(|(its, _)| its.steps().eq(path.steps())));
            common
        });
        common.unwrap_or_default()
    }

    /// Only a need with no alternative is followed.
    fn parameters_in(&self, wiring: &Wiring<'p>, field: Option<&FieldPath>) -> Vec<(FieldPath, Span)> {
        // A template's resource that is left out does not keep the composite from being ready.
        let is_needed =
            |part: &Part<'_>| !part.may_be_absent() && part.waits.iter().all(|it| it.gate != Gate::Condition);
        let mut pending: Vec<Event> = match field {
            Some(path) if wiring.is_own_output(path) && wiring.writers(path).count() == 1 => {
                wiring.writers(path).map(Event::Output).collect()
            }
            Some(_) => Vec::new(),
            None => (0..wiring.parts.len()).filter(|&at| is_needed(&wiring.parts[at])).map(Event::Creation).collect(),
        };
        let mut seen: FxHashSet<Event> = pending.iter().copied().collect();
        let mut parameters: Vec<(FieldPath, Span)> = Vec::new();
        while let Some(event) = pending.pop() {
            for need in self.needs(wiring, event) {
                match need {
                    Need::Events(events, _) if events.len() == 1 && seen.insert(events[0]) => pending.push(events[0]),
                    Need::Events(..) => {}
                    Need::Parameter(path, span) => parameters.push((path, span)),
                }
            }
        }
        parameters.sort_by_cached_key(|(path, span)| (path.to_string(), span.clone()));
        parameters.dedup_by(|(one, _), (other, _)| one.steps().eq(other.steps()));
        parameters
    }

    /// Each circle of waits, as the parts that are in it and the links that close it.
    pub fn cycles(&self, wiring: &Wiring<'p>) -> Vec<(Vec<usize>, Vec<Link>)> {
        let waiting = (0..wiring.parts.len()).filter(|&at| !wiring.parts[at].waits.is_empty());
        let starts: Vec<Event> = waiting.map(Event::Creation).collect();
        let blocked = self.blocked(wiring, starts.clone());
        let (mut cycles, mut seen) = (Vec::new(), FxHashSet::default());
        for start in starts {
            let mut walk: Vec<Event> = Vec::new();
            let mut event = start;
            while let Some((next, _)) = blocked.get(&event).filter(|_| seen.insert(event)) {
                walk.push(event);
                event = *next;
            }
            let Some(first) = walk.iter().position(|walked| *walked == event) else { continue };
            let part =
                |event: &Event| if let Event::Creation(at) | Event::Input(at, _) = event { Some(*at) } else { None };
            let links = walk[first..].iter().map(|event| blocked[event].1.clone()).collect();
            cycles.push((walk[first..].iter().filter_map(part).collect(), links));
        }
        cycles
    }

    /// The events that can never happen, each with one that it waits for in vain.
    fn blocked(&self, wiring: &Wiring<'p>, mut pending: Vec<Event>) -> FxHashMap<Event, (Event, Link)> {
        let mut unmet: FxHashMap<Event, Vec<(Vec<Event>, Link)>> = FxHashMap::default();
        let mut waiters: FxHashMap<Event, Vec<Event>> = FxHashMap::default();
        while let Some(event) = pending.pop() {
            unmet.entry(event).or_insert_with(|| {
                let of_events = |need| if let Need::Events(events, link) = need { Some((events, link)) } else { None };
                let needs: Vec<_> = self.needs(wiring, event).into_iter().filter_map(of_events).collect();
                for &needed in needs.iter().flat_map(|(events, _)| events) {
                    waiters.entry(needed).or_default().push(event);
                    pending.push(needed);
                }
                needs
            });
        }
        let mut happened: Vec<Event> = unmet.iter().filter(|(_, needs)| needs.is_empty()).map(|(it, _)| *it).collect();
        while let Some(event) = happened.pop() {
            for waiter in waiters.remove(&event).unwrap_or_default() {
                let Some(needs) = unmet.get_mut(&waiter).filter(|needs| !needs.is_empty()) else { continue };
                needs.retain(|(events, _)| !events.contains(&event));
                happened.extend(needs.is_empty().then_some(waiter));
            }
        }
        let first = |(event, needs): (Event, Vec<(Vec<Event>, Link)>)| {
            needs.into_iter().next().map(|(events, link)| (event, (events[0], link)))
        };
        unmet.into_iter().filter_map(first).collect()
    }
}

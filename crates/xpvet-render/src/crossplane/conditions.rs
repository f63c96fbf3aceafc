//! The conditions that the reconciler puts on a composite.

use crate::functions::Response;
use crate::output::Event;
use crate::value::{Data, Value};

/// `crossplane render` gives every condition this time, so that its output is stable.
pub(crate) const FIXED_TIME: &str = "2024-01-01T00:00:00Z";

pub(crate) fn condition(ty: &str, status: &str, reason: &str, message: &str) -> Value {
    let texts = [("type", ty), ("status", status), ("reason", reason), ("lastTransitionTime", FIXED_TIME)];
    Value::object(
        texts.map(|(key, text)| (key, text.into())).into_iter().chain([("message", Value::unless_empty(message))]),
    )
}

pub(super) fn set(object: &mut Value, new: Value) {
    let mut conditions = object.items_at(&["status", "conditions"]).to_vec();
    match conditions.iter_mut().find(|old| old.text(&["type"]) == new.text(&["type"])) {
        Some(old) => *old = new,
        None => conditions.push(new),
    }
    object.put(&["status", "conditions"], Value::from_iter(conditions));
}

fn mark(composite: &mut Value, ty: &str, status: &str, reason: &str, message: &str) {
    let mut condition = condition(ty, status, reason, message);
    if let Some(generation) = composite.at(&["metadata", "generation"]) {
        condition.put(&["observedGeneration"], generation.clone());
    }
    set(composite, condition);
}

/// Marks the start of a reconcile, and tells whether it ends there: a paused or deleted composite composes nothing.
pub(super) fn mark_if_idle(composite: &mut Value, events: &mut Vec<Event>) -> bool {
    mark(composite, "Responsive", "True", "WatchCircuitClosed", "");
    if composite.annotation("crossplane.io/paused") == "true" {
        let message = "Reconciliation is paused via the pause annotation".to_owned();
        events.push(Event { reason: "ReconciliationPaused", ..Event::normal(message) });
        let message = "Reconciliation (including deletion) is paused via the pause annotation";
        mark(composite, "Synced", "False", "ReconcilePaused", message);
        return true;
    }
    let is_deleted = !composite.text(&["metadata", "deletionTimestamp"]).is_empty();
    if is_deleted {
        mark(composite, "Ready", "False", "Deleting", "");
        mark(composite, "Synced", "True", "ReconcileSuccess", "");
    }
    is_deleted
}

pub(super) fn mark_composed(composite: &mut Value, response: &Response, is_legacy: bool, events: &mut Vec<Event>) {
    for (condition, is_for_claim) in response.conditions.iter().filter(|(it, _)| it.text(&["type"]) != "Responsive") {
        set(composite, condition.clone());
        let (path, ty) = (["status", "claimConditionTypes"], Value::from(condition.text(&["type"])));
        if is_legacy && *is_for_claim && !composite.items_at(&path).contains(&ty) {
            composite.put(&path, composite.items_at(&path).iter().cloned().chain([ty]).collect::<Value>());
        }
    }
    let waiting = response.resources.iter().filter(|(_, desired)| desired.is_ready != Some(true)).map(|(name, _)| name);
    let mut unready: Vec<&str> = waiting.chain(&response.unsynced).map(|name| name.as_str()).collect();
    unready.sort_unstable();
    events.extend(unready.iter().map(|name| Event::normal(format!("Composed resource {name:?} is not yet ready"))));
    match &response.unsynced.iter().map(|name| name.as_str()).collect::<Vec<_>>()[..] {
        [] => mark(composite, "Synced", "True", "ReconcileSuccess", ""),
        names => {
            mark(composite, "Synced", "False", "ReconcileError", &format!("Unsynced resources: {}", some_of(names)))
        }
    }
    match response.composite.is_ready {
        Some(false) => mark(composite, "Ready", "False", "Creating", ""),
        None if !unready.is_empty() => {
            mark(composite, "Ready", "False", "Creating", &format!("Unready resources: {}", some_of(&unready)));
        }
        _ => mark(composite, "Ready", "True", "Available", ""),
    }
}

fn some_of(names: &[&str]) -> String {
    match names {
        [first, second, third] => format!("{first}, {second}, and {third}"),
        [_, _, _, more @ ..] => format!("{}, and {} more", names[..3].join(", "), more.len()),
        _ => names.join(", "),
    }
}

/// `crossplane render` rewrites the conditions of every object that has a status, to null if there are none.
pub(crate) fn with_fixed_times(mut object: Value) -> Value {
    let rewrite = |old: &Value| {
        let [ty, status, reason, message] = ["type", "status", "reason", "message"].map(|key| old.at(&[key]));
        let text = |field: Option<&'_ Value>| {
            field.filter(|it| !it.is_null()).map_or(Some(String::new()), |it| it.as_str().map(str::to_owned))
        };
        let mut new = condition(&text(ty)?, &text(status)?, &text(reason)?, &text(message)?);
        if let Some(generation) = old.at(&["observedGeneration"]).filter(|it| it.as_f64().is_some_and(|it| it != 0.0)) {
            new.put(&["observedGeneration"], generation.clone());
        }
        old.as_map().map(|_| new)
    };
    let rewritten = object.at(&["status"]).and_then(|status| match status.at(&["conditions"]).map(|it| &it.data) {
        None | Some(Data::Null) => Some(Value::default()),
        Some(Data::List(conditions)) => conditions.iter().map(rewrite).collect(),
        Some(_) => None,
    });
    if let Some(conditions) = rewritten {
        object.put(&["status", "conditions"], conditions);
    }
    object
}

//! What is refused before any patch runs. The linter's rules explain each of these at more length.

use xpvet_model::Engine;
use xpvet_model::functions::patch_and_transform::{Patch, PatchType, StringOperation, Template, Templates, Transform};
use xpvet_schema::go_regex;
use xpvet_syntax::yaml::Node;

use super::{Patcher, text};
use crate::failure::{Result, malformed};

impl Patcher<'_> {
    /// A field that is there and, if it is a list or a mapping of options, not empty.
    pub(super) fn need<'n>(self, holder: &'n Node, key: &str) -> Result<&'n Node> {
        let is_filled = |node: &&Node| match key {
            "map" | "patterns" | "variables" => node.children().next().is_some(),
            "name" | "kind" | "fromFieldPath" | "toFieldPath" | "search" | "match" => node.as_text() != Some(""),
            _ => true,
        };
        holder.get(key).filter(is_filled).ok_or_else(|| self.at(malformed(format!("`{key}` is missing")), holder))
    }

    /// One of several words. Only in native mode does the API server fill in the first as the default.
    pub(super) fn choice<'n>(self, holder: &Node, key: &str, words: &[&'n str]) -> Result<&'n str> {
        if self.engine == Engine::Native && holder.get(key).is_none() {
            return Ok(words[0]);
        }
        let written = self.need(holder, key)?;
        let unknown = || self.at(malformed(format!("`{key}` must be one of {}", words.join(", "))), written);
        words.iter().copied().find(|word| written.as_text() == Some(word)).ok_or_else(unknown)
    }

    pub(super) fn check_input(self, templates: &Templates) -> Result<()> {
        if templates.resources.is_empty() && templates.environment.is_empty() {
            return Err(malformed("there are no `resources`"));
        }
        let in_sets = templates.patch_sets.iter().flat_map(|set| &set.patches);
        let inlined = templates.resources.iter().flat_map(|template| &template.patches).map(|applied| &applied.patch);
        if let Some(patch) = in_sets.clone().chain(inlined).find(|patch| patch.ty == Some(PatchType::PatchSet)) {
            let message = format!("there is no patch set `{}` to use here", text(&patch.node, "patchSetName"));
            return Err(self.at(malformed(message), patch.set_name().unwrap_or(&patch.node)));
        }
        let written = templates.resources.iter().flat_map(|template| &template.written);
        in_sets.chain(written).chain(&templates.environment).try_for_each(|patch| self.check_patch(patch))?;
        if self.engine == Engine::Function {
            templates.resources.iter().try_for_each(|template| self.check_template(template))?;
        }
        Ok(())
    }

    fn check_template(self, template: &Template) -> Result<()> {
        self.need(&template.node, "name")?;
        for detail in template.connection_details.iter().map(|probe| &probe.node) {
            self.need(detail, "name")?;
            match self.choice(detail, "type", &["FromValue", "FromFieldPath", "FromConnectionSecretKey"])? {
                "FromValue" => self.need(detail, "value")?,
                "FromFieldPath" => self.need(detail, "fromFieldPath")?,
                _ => self.need(detail, "fromConnectionSecretKey")?,
            };
        }
        for check in template.readiness_checks.iter().map(|probe| &probe.node) {
            let types =
                ["None", "NonEmpty", "MatchString", "MatchInteger", "MatchTrue", "MatchFalse", "MatchCondition"];
            let (holder, keys): (_, &[&str]) = match self.choice(check, "type", &types)? {
                "None" => continue,
                "MatchCondition" => (check.get("matchCondition"), &["type", "status"]),
                "MatchString" => (Some(check), &["matchString", "fieldPath"]),
                "MatchInteger" => (Some(check), &["matchInteger", "fieldPath"]),
                _ => (Some(check), &["fieldPath"]),
            };
            holder.iter().try_for_each(|holder| keys.iter().try_for_each(|key| self.need(holder, key).map(drop)))?;
        }
        Ok(())
    }

    pub(super) fn check_patch(self, patch: &Patch) -> Result<()> {
        let node = &patch.node;
        match patch.ty {
            None => {
                Err(self.at(malformed(format!("a patch of type `{}` cannot stand here", text(node, "type"))), node))
            }
            Some(PatchType::PatchSet) => Ok(()),
            // Its transforms and policy are only looked at when it runs.
            Some(PatchType::Combine(..)) => {
                let combine = self.need(node, "combine")?;
                self.need(node, "toFieldPath")?;
                self.choice(combine, "strategy", &["string"])?;
                self.need(combine, "string")?;
                self.need(combine, "variables")?
                    .items()
                    .iter()
                    .try_for_each(|it| self.need(it, "fromFieldPath").map(drop))
            }
            Some(PatchType::Field(..)) => {
                self.need(node, "fromFieldPath")?;
                if let Some(policy) = node.get("policy").filter(|policy| policy.get("fromFieldPath").is_some()) {
                    self.choice(policy, "fromFieldPath", &["Optional", "Required"])?;
                }
                self.merge_policy(patch)?;
                patch.transforms.iter().try_for_each(|transform| self.check_transform(transform).map(drop))
            }
        }
    }

    /// Gives its type, and the block that configures it.
    pub(super) fn check_transform(self, transform: &Transform) -> Result<(&'static str, &Node)> {
        self.need(&transform.node, "type")?;
        let ty = self.choice(&transform.node, "type", &Transform::TYPES)?;
        let block = self.need(&transform.node, ty)?;
        let check_regex = |pattern: &Node| match go_regex::translate(pattern.as_text().unwrap_or_default()) {
            Err(go_regex::RegexError::Invalid(why)) => {
                Err(self.at(malformed(format!("invalid regexp: {why}")), pattern))
            }
            _ => Ok(()),
        };
        match ty {
            "math" => _ = self.math_operand(block)?,
            "match" => {
                for pattern in self.need(block, "patterns")?.items() {
                    match pattern
                        .get("type")
                        .map(|_| self.choice(pattern, "type", &["literal", "regexp"]))
                        .transpose()?
                    {
                        Some("regexp") => check_regex(self.need(pattern, "regexp")?)?,
                        _ => _ = self.need(pattern, "literal")?,
                    }
                }
            }
            "string" => match self.string_operation(block)? {
                (StringOperation::Regexp, options) => check_regex(self.need(options, "match")?)?,
                (StringOperation::Replace, options) => _ = self.need(options, "search")?,
                _ => {}
            },
            "convert" => {
                self.choice(block, "toType", &Transform::CONVERSIONS.map(|(name, _)| name))?;
                block.get("format").map(|_| self.choice(block, "format", &["none", "quantity", "json"])).transpose()?;
            }
            _ => {}
        }
        Ok((ty, block))
    }

    /// The key that holds the operand, and its value.
    pub(super) fn math_operand(self, block: &Node) -> Result<(&'static str, i64)> {
        let key = match self.choice(block, "type", &["Multiply", "ClampMin", "ClampMax"])? {
            "Multiply" => "multiply",
            "ClampMin" => "clampMin",
            _ => "clampMax",
        };
        let operand = self.need(block, key)?;
        Ok((key, operand.as_i64().ok_or_else(|| self.at(malformed(format!("`{key}` must be an integer")), operand))?))
    }

    pub(super) fn string_operation(self, block: &Node) -> Result<(StringOperation, &Node)> {
        let chosen = self.choice(block, "type", &StringOperation::ALL.map(|(_, name, _)| name))?;
        let all = StringOperation::ALL;
        let (operation, _, key) = all.into_iter().find(|(_, name, _)| *name == chosen).unwrap_or(all[0]);
        Ok((operation, self.need(block, key)?))
    }
}

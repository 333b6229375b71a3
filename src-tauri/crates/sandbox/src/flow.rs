//! A flow's steps. `worker/flow.js` runs them.

use errand_platform::pattern;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use serde_json_path::JsonPath;

const MOST_RETRIES: u32 = 5;
const COMPARISONS: [&str; 7] = ["==", "!=", "<", "<=", ">", ">=", "contains"];

/// In its values, a string that starts with `$.` is a JSONPath reference, and any other may hold `{{ $.path }}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    pub(crate) id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) description: String,
    #[serde(flatten)]
    pub(crate) action: Action,
    /// How often it is tried again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) retry: u32,
    /// If it fails, its result is null and the flow goes on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) optional: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Action {
    Tool {
        tool: String,
        #[serde(default, skip_serializing_if = "is_default")]
        args: Value,
    },
    /// Either a value, or the body of a function of `$`.
    Transform {
        #[serde(default, skip_serializing_if = "is_default")]
        value: Value,
        #[serde(default, skip_serializing_if = "is_default")]
        code: String,
    },
    Loop {
        over: Value,
        #[serde(default, skip_serializing_if = "is_default")]
        limit: Option<u32>,
        steps: Vec<Step>,
    },
    Branch {
        /// A value that holds unless it is empty, or `{left, op, right}`.
        #[serde(rename = "if")]
        test: Value,
        #[serde(default)]
        then: Vec<Step>,
        #[serde(default, rename = "else", skip_serializing_if = "is_default")]
        otherwise: Vec<Step>,
    },
    Notify {
        #[serde(default)]
        to: Destination,
        #[serde(default, skip_serializing_if = "is_default")]
        title: String,
        text: String,
    },
    Ask {
        prompt: String,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Destination {
    #[default]
    Chat,
    Desktop,
    Library,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Every step, each before those inside it.
pub(crate) fn all(steps: &[Step]) -> Vec<&Step> {
    let mut every = Vec::new();
    for step in steps {
        every.push(step);
        match &step.action {
            Action::Loop { steps, .. } => every.extend(all(steps)),
            Action::Branch { then, otherwise, .. } => {
                every.extend([all(then), all(otherwise)].concat())
            }
            _ => {}
        }
    }
    every
}

/// The most calls that the steps can make, or none if a loop has no bound.
pub(crate) fn most_calls(steps: &[Step]) -> Option<u64> {
    steps.iter().try_fold(0_u64, |sum, step| {
        let own = match &step.action {
            Action::Transform { .. } => 0,
            Action::Branch { then, otherwise, .. } => most_calls(then)?.max(most_calls(otherwise)?),
            Action::Loop { over, limit, steps } => match most_calls(steps)? {
                0 => 0,
                each => each.saturating_mul(
                    over.as_array()
                        .map(|items| items.len() as u64)
                        .into_iter()
                        .chain(limit.map(u64::from))
                        .min()?,
                ),
            },
            _ => 1,
        };
        Some(sum.saturating_add(own.saturating_mul(u64::from(step.retry) + 1)))
    })
}

/// What is wrong with the steps and with `output`, as sentences.
pub(crate) fn faults(steps: &[Step], output: &Value, inputs: &Value) -> Vec<String> {
    let mut checker = Checker { inputs, earlier: Vec::new(), loops: 0, faults: Vec::new() };
    let every = all(steps);
    for (position, step) in every.iter().enumerate() {
        if !pattern!(r"^[A-Za-z_][A-Za-z0-9_]{0,47}$").is_match(&step.id) {
            checker
                .faults
                .push(format!("The step id {:?} must be letters, digits and `_`.", step.id));
        } else if every[..position].iter().any(|other| other.id == step.id) {
            checker.faults.push(format!("Two steps have the id `{}`.", step.id));
        }
    }

    checker.steps(steps);
    checker.references("The output", output);
    checker.faults
}

struct Checker<'a> {
    inputs: &'a Value,
    /// The steps whose results can be seen from here.
    earlier: Vec<&'a str>,
    loops: u32,
    faults: Vec<String>,
}

impl<'a> Checker<'a> {
    fn steps(&mut self, steps: &'a [Step]) {
        for step in steps {
            let place = format!("The step `{}`", step.id);
            self.require(
                step.retry <= MOST_RETRIES,
                &place,
                &format!("may retry at most {MOST_RETRIES} times"),
            );
            match &step.action {
                Action::Tool { args, .. } => self.references(&place, args),
                Action::Transform { value, code } => {
                    self.require(
                        value.is_null() != code.is_empty(),
                        &place,
                        "needs either `value` or `code`",
                    );
                    self.references(&place, value);
                    pattern!(r"\$\.steps\.\w+")
                        .find_iter(code)
                        .for_each(|path| self.reference(&place, path.as_str()));
                }
                Action::Notify { title, text, .. } => {
                    self.references(&place, &json!([title, text]))
                }
                Action::Ask { prompt } => self.references(&place, &json!(prompt)),
                Action::Loop { over, steps, .. } => {
                    self.require(step.retry == 0, &place, "can't retry, which would repeat what is done: let the steps inside it retry");
                    self.references(&place, over);
                    let outside = self.earlier.len();
                    self.loops += 1;
                    self.steps(steps);
                    self.loops -= 1;
                    self.earlier.truncate(outside);
                }
                Action::Branch { test, then, otherwise } => {
                    self.require(step.retry == 0, &place, "can't retry, which would repeat what is done: let the steps inside it retry");
                    let is_known = match test {
                        Value::String(text) => {
                            pattern!(r"^(?:\$[.\[]|\{\{[^}]*\}\}$)").is_match(text)
                        }
                        _ => {
                            test.is_boolean()
                                || COMPARISONS.iter().any(|known| test["op"] == *known)
                        }
                    };
                    self.require(
                        is_known,
                        &place,
                        &format!(
                            "needs as its `if` one reference, or `left`, `right` and an `op`, one of {}",
                            COMPARISONS.join(" ")
                        ),
                    );
                    self.references(&place, test);
                    self.steps(then);
                    self.steps(otherwise);
                }
            }
            self.earlier.push(&step.id);
        }
    }

    fn references(&mut self, place: &str, value: &Value) {
        match value {
            Value::String(path) if path.starts_with("$.") || path.starts_with("$[") => {
                self.reference(place, path)
            }
            Value::String(text) => {
                for found in pattern!(r"\{\{\s*(.*?)\s*\}\}").captures_iter(text) {
                    self.reference(place, &found[1]);
                }
            }
            Value::Array(items) => items.iter().for_each(|item| self.references(place, item)),
            Value::Object(fields) => fields.values().for_each(|item| self.references(place, item)),
            _ => {}
        }
    }

    fn reference(&mut self, place: &str, path: &str) {
        let start = pattern!(r#"^\$\.(\w+)(?:\.(\w+)|\[['"](\w+)['"]\])?"#)
            .captures(path)
            .filter(|_| JsonPath::parse(path).is_ok());
        let Some(start) = start else {
            return self.faults.push(format!(
                "{place} has `{path}`, which is no JSONPath such as $.steps.ID.field."
            ));
        };
        let fault = match (&start[1], start.get(2).or(start.get(3)).map(|name| name.as_str())) {
            ("steps", Some(id)) if !self.earlier.contains(&id) => {
                format!("but no step `{id}` comes before it, outside any loop that has ended")
            }
            ("input", Some(name)) if self.inputs["properties"].get(name).is_none() => {
                format!("but the input schema has no `{name}`")
            }
            ("item" | "index", _) if self.loops == 0 => "but is in no loop".to_owned(),
            ("steps" | "input" | "item" | "index" | "previous" | "date" | "time", _) => return,
            _ => "but a path starts with input, steps, item, index, previous, date or time"
                .to_owned(),
        };
        self.faults.push(format!("{place} refers to {path}, {fault}."));
    }

    fn require(&mut self, holds: bool, place: &str, otherwise: &str) {
        self.faults.extend((!holds).then(|| format!("{place} {otherwise}.")));
    }
}

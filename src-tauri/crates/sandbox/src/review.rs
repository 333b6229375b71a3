//! Checks a script, and says in plain words what it may do, for the user to accept or decline.

mod form;

use errand_agent::ToolSpec;
use serde::Serialize;
use similar::TextDiff;
use ts_rs::TS;

use crate::runner::Ending;
use crate::source::Source;
use crate::{Action, Destination, Sandbox, Script, ScriptKind, flow};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Review {
    /// As it would be kept.
    pub script: Script,
    pub hash: String,
    /// An error among them means that it can't be kept.
    pub findings: Vec<Finding>,
    pub permissions: Vec<String>,
    pub cost: String,
    /// Some of its tools would ask before they run.
    pub would_ask: bool,
    /// This very version is saved, and may use its tools without asking.
    pub is_unasked: bool,
    /// From the version that was accepted last, if this one differs from it.
    pub diff: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Finding {
    pub is_error: bool,
    pub message: String,
    /// In the script's `code`.
    pub line: Option<usize>,
}

/// What a script is checked against.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Known {
    /// Every tool but the saved scripts.
    pub tools: Vec<ToolSpec>,
    /// Names that a saved script can neither take nor call.
    pub reserved: Vec<String>,
    /// The accepted version of each saved script.
    pub scripts: Vec<Script>,
}

impl Review {
    /// Its errors as one text, if it has any.
    pub fn errors(&self) -> Option<String> {
        errors(&self.findings)
    }
}

fn errors(findings: &[Finding]) -> Option<String> {
    let errors: Vec<&str> = findings
        .iter()
        .filter(|finding| finding.is_error)
        .map(|finding| finding.message.as_str())
        .collect();
    (!errors.is_empty()).then(|| errors.join("\n"))
}

#[derive(Default)]
struct Findings(Vec<Finding>);

impl Findings {
    fn add(&mut self, is_error: bool, line: Option<usize>, message: String) {
        self.0.push(Finding { is_error, message, line });
    }

    fn error(&mut self, message: impl Into<String>) {
        self.add(true, None, message.into());
    }
}

impl Sandbox {
    /// What keeps code that is to be run once from running, as one text.
    pub async fn faults(&self, script: &Script) -> Option<String> {
        let mut findings = Findings::default();
        self.check_code(script, false, &mut findings).await;
        errors(&findings.0)
    }

    pub async fn review(&self, mut script: Script, known: &Known) -> Review {
        let mut findings = Findings::default();
        complete_uses(&mut script, known);
        form::check(&script, known, &mut findings);
        self.check_code(&script, true, &mut findings).await;
        let cost = self.cost(&script, &mut findings);
        let earlier =
            known.scripts.iter().find(|other| other.name == script.name && **other != script);
        let tools = || known.tools.iter().filter(|tool| script.uses.contains(&tool.name));
        let would_ask = tools()
            .any(|tool| !tool.read_only || tool.server.is_some() || tool.name == "fetch_url");
        if would_ask && script.schedule.is_some() {
            findings.add(false, None, "Nobody can approve a call on a schedule, so it works there only if it may use its tools without asking.".to_owned());
        }
        Review {
            is_unasked: false,
            hash: script.hash(),
            findings: findings.0,
            permissions: permissions(&script, known),
            cost,
            would_ask,
            diff: earlier.map(|earlier| {
                TextDiff::from_lines(earlier.to_text(), script.to_text()).unified_diff().to_string()
            }),
            script,
        }
    }

    async fn check_code(&self, script: &Script, is_kept: bool, findings: &mut Findings) {
        let mut is_forbidden = false;
        for (step, code) in script.sources() {
            let source = Source::new(&code);
            let mut add = |is_error, line, what: &str| match step.as_str() {
                "" => findings.add(is_error, Some(line), format!("Line {line} {what}.")),
                step => findings.add(
                    is_error,
                    None,
                    format!("Line {line} of the step `{step}` {what}."),
                ),
            };
            for (line, word) in source.forbidden() {
                is_forbidden = true;
                add(
                    true,
                    line,
                    &format!(
                        "uses `{word}`, which is not allowed: a script has no imports, no eval, and no way out but its tools"
                    ),
                );
            }
            for (line, tool) in source.tools().into_iter().filter(|_| is_kept) {
                match script.kind {
                    ScriptKind::Tool if script.uses.iter().any(|name| name == tool) => {}
                    ScriptKind::Tool => {
                        add(true, line, &format!("calls `{tool}`, which is not declared in `uses`"))
                    }
                    _ => add(true, line, "calls a tool, which handlers and transforms can't"),
                }
            }
            if source.is_a_definition() {
                add(
                    true,
                    1,
                    "defines a function that nothing calls: the code is a function's body, so leave the `function` around it out",
                );
            }
            source.computed_tool().into_iter().for_each(|line| {
                add(false, line, "picks a tool as it runs. It can still call only those listed")
            });
            source.endless_loop().into_iter().for_each(|line| {
                add(
                    false,
                    line,
                    "has an unbounded loop. The limits will end it if it doesn't end itself",
                )
            });
        }
        // An import is a syntax error too, and one message is enough.
        if !is_forbidden
            && !script.sources().is_empty()
            && let Err(ending) = self.compile(script).await
        {
            let line = if let Ending::Threw { line, .. } = &ending {
                line.filter(|_| script.kind != ScriptKind::Flow)
            } else {
                None
            };
            findings.add(true, line, ending.describe(script));
        }
    }

    fn cost(&self, script: &Script, findings: &mut Findings) -> String {
        let source = Source::new(&script.code);
        let named = source.tools().len() as u64 + u64::from(source.computed_tool().is_some());
        let most = match script.kind {
            ScriptKind::Flow => flow::most_calls(&script.steps),
            _ => Some(named).filter(|named| *named == 0 || !source.has_loop()),
        };
        let limit = self.limits.calls;
        if script.kind == ScriptKind::Flow && most.is_none() {
            findings.add(
                false,
                None,
                "A loop that makes calls is unbounded: it has no `limit`.".to_owned(),
            );
        }
        match most {
            Some(0) => "It makes no calls.".to_owned(),
            Some(1) => "It makes about one call a run.".to_owned(),
            Some(most) if most <= limit.into() => {
                format!("It makes up to about {most} calls a run.")
            }
            Some(most) => format!("It could make {most} calls a run, and is ended after {limit}."),
            None => format!("It may make calls in a loop, up to the limit of {limit} a run."),
        }
    }
}

/// What a script may call narrows at each nesting, so it has to list what the scripts that it calls use.
fn complete_uses(script: &mut Script, known: &Known) {
    if script.kind == ScriptKind::Flow {
        let steps = flow::all(&script.steps).into_iter();
        script.uses = steps
            .filter_map(|step| {
                if let Action::Tool { tool, .. } = &step.action { Some(tool.clone()) } else { None }
            })
            .collect();
    }
    let called = known
        .scripts
        .iter()
        .filter(|other| other.name != script.name && script.uses.contains(&other.name));
    let theirs: Vec<String> = called.flat_map(|other| other.uses.clone()).collect();
    script.uses.extend(theirs);
    script.uses.sort();
    script.uses.dedup();
}

fn permissions(script: &Script, known: &Known) -> Vec<String> {
    let tool = |name: &String| match known.tools.iter().find(|tool| tool.name == *name) {
        Some(ToolSpec { title, server: Some(server), .. }) => format!(
            "Use “{title}” on the server {server}, which gets whatever the script sends it."
        ),
        Some(tool) if tool.name == "fetch_url" => {
            "Fetch web pages, whose addresses can carry data away.".to_owned()
        }
        Some(ToolSpec { title, read_only: true, .. }) => {
            format!("Use “{title}”, which changes nothing.")
        }
        Some(ToolSpec { title, .. }) => format!("Use “{title}”, which changes things."),
        None => format!("Run the saved script {name}."),
    };
    let signal = |name: &String| {
        match name.as_str() {
        "user_message" => "Read each message that you send, and add to it, rewrite it or block it.".to_owned(),
        "tool_call" => "Read each tool call before it runs, and rewrite or block it. If it fails, the call is blocked.".to_owned(),
        "tool_result" => "Read each tool's result, and add to it, rewrite it or block it.".to_owned(),
        "reply" => "Read each reply, and rewrite or block it.".to_owned(),
        other => format!("React to the signal “{other}” from other handlers."),
    }
    };
    let steps = flow::all(&script.steps).into_iter().filter_map(|step| match step.action {
        Action::Notify { to: Destination::Chat, .. } => Some("Write in the chat."),
        Action::Notify { to: Destination::Desktop, .. } => Some("Show desktop notifications."),
        Action::Notify { to: Destination::Library, .. } => {
            Some("Add to the Library's latest results.")
        }
        Action::Ask { .. } => Some("Send text to your model."),
        _ => None,
    });
    let schedule = script.schedule.iter().map(|schedule| {
        format!("Run by itself every {} at {}, while Errand is open.", schedule.every, schedule.at)
    });
    let mut all = Vec::new();
    for permission in script
        .uses
        .iter()
        .map(tool)
        .chain(script.on.iter().map(signal))
        .chain(steps.map(str::to_owned))
        .chain(schedule)
    {
        all.extend((!all.contains(&permission)).then_some(permission));
    }
    if all.is_empty() {
        all.push("Only compute, and keep values of its own. It can reach nothing else.".to_owned());
    }
    all
}

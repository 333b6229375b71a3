//! Checks all of a script but its JavaScript.

use errand_agent::Signal;

use super::{Findings, Known};
use crate::{Action, Script, ScriptKind, flow};

pub(super) fn check(script: &Script, known: &Known, findings: &mut Findings) {
    let Script { kind, name, .. } = script;
    let others = known
        .scripts
        .iter()
        .filter(|other| other.name != *name || other.kind != *kind)
        .map(|other| &other.name);
    if !Script::is_legal_name(name) {
        findings.error("The name must start with a letter, and have up to 64 letters, digits, `-` and single `_`.");
    } else if known
        .tools
        .iter()
        .map(|tool| &tool.name)
        .chain(&known.reserved)
        .chain(others)
        .any(|taken| taken.eq_ignore_ascii_case(name))
    {
        findings.error(format!(
            "The name `{name}` is taken by an existing tool or script. Choose another."
        ));
    }
    if script.description.trim().is_empty() {
        findings.error("It needs a description.");
    }
    for tool in script.uses.iter().filter(|tool| *tool != name) {
        let is_saved = known
            .scripts
            .iter()
            .any(|other| other.name == *tool && other.kind != ScriptKind::Handler);
        if known.reserved.contains(tool) {
            findings.error(format!("A saved script can't use `{tool}`."));
        } else if !is_saved && known.tools.iter().all(|other| other.name != *tool) {
            findings.error(format!("It uses `{tool}`, and there is no such tool."));
        }
    }
    let schema = script.schema();
    match jsonschema::validator_for(&schema) {
        Err(error) => findings.error(format!("The input schema is not valid: {error}.")),
        Ok(_) if !schema.is_object() || schema.get("type").is_some_and(|kind| kind != "object") => {
            findings.error("The input schema must be that of an object.")
        }
        Ok(_)
            if schema.get("properties").is_none()
                && schema
                    .as_object()
                    .is_some_and(|keys| keys.values().any(|value| value.get("type").is_some())) =>
        {
            findings.error("The input schema must have its arguments under `properties`.");
        }
        Ok(validator) => {
            let args = script.schedule.as_ref().map(|schedule| schedule.args.clone().into());
            args.iter().filter_map(|args| validator.validate(args).err()).for_each(|error| {
                findings
                    .error(format!("The schedule's `args` don't fit the input schema: {error}."))
            });
        }
    }
    let is_flow = *kind == ScriptKind::Flow;
    let misfits = [
        ("code", !script.code.is_empty(), !is_flow),
        ("on", !script.on.is_empty(), *kind == ScriptKind::Handler),
        ("steps", !script.steps.is_empty(), is_flow),
        ("uses", !script.uses.is_empty() && *kind == ScriptKind::Handler, false),
        ("schedule", script.schedule.is_some() && !is_flow, false),
    ];
    for (field, is_there, _) in
        misfits.into_iter().filter(|(_, is_there, belongs)| is_there != belongs)
    {
        findings.error(format!(
            "A {} {} `{field}`.",
            format!("{kind:?}").to_lowercase(),
            if is_there { "has no" } else { "needs" }
        ));
    }
    if script
        .schedule
        .as_ref()
        .is_some_and(|schedule| schedule.next_after(jiff::civil::DateTime::default()).is_none())
    {
        findings.error(
            "The schedule needs `every`, as `day` or a weekday's name, and `at`, such as 08:00.",
        );
    }
    let is_raised = |name: &String| {
        known
            .scripts
            .iter()
            .chain([script])
            .any(|other| other.code.contains("raise") && other.code.contains(name.as_str()))
    };
    for name in
        script.on.iter().filter(|name| !Signal::NAMES.contains(&name.as_str()) && !is_raised(name))
    {
        findings.add(false, None, format!("No handler raises `{name}`, so it would never react to that. Errand's own signals are {}.", Signal::NAMES.join(", ")));
    }
    for step in flow::all(&script.steps) {
        if let Action::Tool { tool, args } = &step.action
            && !args.is_string()
        {
            let required = known
                .tools
                .iter()
                .filter(|known| known.name == *tool)
                .filter_map(|tool| tool.input_schema["required"].as_array())
                .flatten();
            for name in
                required.filter_map(|name| name.as_str()).filter(|name| args.get(name).is_none())
            {
                findings.error(format!(
                    "The step `{}` lacks the argument `{name}` of {tool}.",
                    step.id
                ));
            }
        }
    }
    if is_flow && !script.steps.is_empty() {
        flow::faults(&script.steps, &script.output, &schema)
            .into_iter()
            .for_each(|fault| findings.error(fault));
    }
}

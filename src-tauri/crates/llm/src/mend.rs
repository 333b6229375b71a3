//! Reads in a refusal what the request has to do differently.

use errand_agent::ToolSpec;
use errand_platform::pattern;
use regex::Regex;
use serde_json::Value;

use crate::body::{Images, Plan, mark};
use crate::failure::Refusal;
use crate::notebook::{ESSENTIAL_FIELDS, Quirk};

/// A smaller number in an error is something else.
pub(crate) const LIKELY_LIMITS: std::ops::RangeInclusive<u64> = 256..=100_000_000;

pub(crate) enum Remedy {
    /// The plan has changed, and is worth sending.
    Resend,
    /// Some tool's schema is at fault, and the refusal doesn't say which.
    FindTool,
    None,
}

/// The size of the context, if an overflow names it.
pub(crate) fn context_in(refusal: &Refusal) -> Option<u64> {
    number(
        pattern!(
            r#"(?:maximum context length (?:is|of)|context length is only|"n_ctx"\s*:|context (?:size|length) \(|tokens >|`max_new_tokens` must be <=)\s*([\d,]*\d)"#
        ),
        &refusal.text,
    )
}

pub(crate) fn mend(plan: &mut Plan, sent: &Value, refusal: &Refusal) -> Remedy {
    let (text, is_invalid) = (refusal.text.as_str(), matches!(refusal.status, 400 | 422));
    if !is_invalid && !matches!(refusal.status, 404 | 413 | 415 | 500 | 501)
        || text.contains("degraded")
    {
        return Remedy::None;
    }
    let tools = plan.tools();
    let sends = |field: &str| {
        sent["messages"]
            .as_array()
            .into_iter()
            .flatten()
            .any(|message| message.get(field).is_some())
    };
    let wants_reasoning = pattern!(r"reasoning_content.{0,80}(?:passed back|missing|required)|(?:missing|requires?).{0,40}reasoning_content").is_match(text);
    let quirks = [
        (Quirk::NoEffortWithTools, text.contains("tools with reasoning_effort are not supported")),
        (Quirk::OneCallAtATime, text.contains("single tool-call")),
        (Quirk::NineCharacterIds, pattern!(r"length of 9|tool.call.id.{0,80}(?:\b9\b|nine)").is_match(text)),
        (Quirk::NoTools, !tools.is_empty() && pattern!(r"enable-auto-tool-choice|--jinja|not support (?:tools|function)|support tool use|(?:tools?|function calling)[\w ]{0,12} not supported|unsupported parameter.{0,8}tools").is_match(text)),
        (Quirk::NoImages, plan.has_images() && pattern!(r"not (?:a )?multimodal|(?:not|no endpoints.{0,20}) support.{0,30}(?:image|vision|multimodal)|(?:image|vision|multimodal).{0,40}(?:not |un|only )(?:supported|enabled)|content.{0,40}(?:must|should) be a (?:valid )?string").is_match(text)),
        (Quirk::MaxCompletionTokens, sent.get("max_tokens").is_some() && pattern!(r"use .{0,3}max_completion_tokens").is_match(text)),
        (Quirk::NeedsReasoning, wants_reasoning),
        (Quirk::RefusesReasoning, is_invalid && !wants_reasoning && ["reasoning_content", "reasoning_details", "reasoning"].iter().any(|field| sends(field) && names(text, field))),
    ];
    if let Some((quirk, _)) =
        quirks.into_iter().find(|(quirk, is_shown)| *is_shown && !plan.lessons.has(*quirk))
    {
        plan.lessons.quirks.insert(quirk);
        plan.images = if quirk == Quirk::NoImages { Images::None } else { plan.images };
        return Remedy::Resend;
    }
    // These images are at fault and not the model, so nothing but their size is learnt.
    let image_bytes = plan.image_bytes();
    if image_bytes > 0 && (refusal.status == 413 || text.contains("image")) {
        if refusal.status == 413 {
            plan.lessons.refused_image_bytes = Some(image_bytes);
        }
        while plan.image_bytes() == image_bytes {
            plan.images = plan.images.fewer();
        }
        return Remedy::Resend;
    }
    let ceiling = pattern!(
        r"max_(?:completion_)?tokens.{0,120}?(?:less than or equal to|at most|<=|not exceed|maximum(?: value)? (?:of|is)|between 1 and|\[1,)\s*([\d,]*\d)"
    );
    if let Some(limit) = number(ceiling, text).filter(|limit| *limit < plan.output_limit()) {
        plan.lessons.output = Some(limit);
        return Remedy::Resend;
    }
    if !tools.is_empty()
        && (is_invalid
            && pattern!(r"schema|tools[.\[]\d|function\.parameters|grammar").is_match(text)
            || text.contains("unhashable type"))
    {
        let position = pattern!(r"tools[.\[](\d+)")
            .captures(text)
            .and_then(|found| found[1].parse::<usize>().ok());
        let quoted = |tool: &&&ToolSpec| {
            ["'", "`", "\\\""]
                .iter()
                .any(|quote| text.contains(&format!("{quote}{}{quote}", tool.name.to_lowercase())))
        };
        let Some(tool) =
            position.and_then(|position| tools.get(position)).or_else(|| tools.iter().find(quoted))
        else {
            return Remedy::FindTool;
        };
        plan.lessons.refused_tools.insert(mark(tool), tool.name.clone());
        return Remedy::Resend;
    }
    if !is_invalid {
        return Remedy::None;
    }
    // The user's own fields come last in the body, and are the likeliest to be strange.
    let optional = || {
        let fields = sent.as_object().into_iter().flat_map(|fields| fields.keys().rev());
        fields.filter(|field| {
            !ESSENTIAL_FIELDS.contains(&field.as_str())
                && !plan.lessons.refused_fields.contains(*field)
        })
    };
    let is_about_a_field = pattern!(r"extra inputs|extra_forbidden|unknown (?:field|parameter)|unrecognized|unsupported parameter").is_match(text);
    let is_named = |field: &&String| {
        names(text, field)
            || sent[field]
                .as_object()
                .is_some_and(|inner| inner.keys().any(|key| key.contains('_') && names(text, key)))
    };
    let named = optional().find(is_named).or_else(|| {
        optional()
            .find(|field| *field == "reasoning_effort" && text.contains("not support thinking"))
    });
    match named
        .or_else(|| optional().find(|field| is_about_a_field && !field.starts_with("max_")))
        .cloned()
    {
        Some(field) => {
            plan.lessons.refused_fields.insert(field);
            Remedy::Resend
        }
        None => Remedy::None,
    }
}

/// Whether `text` has `field` as a whole word.
fn names(text: &str, field: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .any(|word| word.eq_ignore_ascii_case(field))
}

fn number(pattern: &Regex, text: &str) -> Option<u64> {
    pattern.captures(text)?[1]
        .replace(',', "")
        .parse()
        .ok()
        .filter(|number| LIKELY_LIMITS.contains(number))
}

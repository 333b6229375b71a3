//! Direct mode: plain requests and slash commands, answered with no model. It stands where a model
//! would, so its calls pass the same gate and draw the same cards.

mod files;
mod folders;
mod memory;
mod organize;
mod patterns;
mod places;
mod readers;
mod reminders;
mod request;
mod search;
mod sums;
#[cfg(test)]
mod tests;
mod time;
mod trips;
mod weather;
mod words;

use std::path::Path;

use async_trait::async_trait;
use errand_agent::{Chunk, Completion, Message, Model, Part, ProposedCall, Request, ToolSpec};
use errand_problem::Result;
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use crate::servers::catalog;
use crate::typed_arguments::{argument_names, tool_arguments, usage};

/// The `model` of a reply made with none.
pub const DIRECT_MODE: &str = "direct mode";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct SlashCommand {
    /// Without the slash.
    pub name: String,
    /// What follows the name; brackets mark what is optional.
    pub usage: String,
    pub description: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Suggestion {
    pub text: &'static str,
    /// The tool that it runs.
    pub tool: &'static str,
    pub needs_network: bool,
}

/// Each name, with its usage and its description.
const COMMANDS: &[(&str, &str, &str)] = &[
    ("weather", "[place] [day]", "The weather and the forecast"),
    ("places", "what [near place]", "Find places on a map"),
    ("trip", "[from place to] stop; stop", "Plan a route through some stops"),
    ("search", "words", "Search the web"),
    ("fetch", "address", "Read a web page"),
    ("calc", "expression", "Calculate or convert"),
    ("time", "[place]", "The time here or elsewhere"),
    ("files", "[folder]", "List files"),
    ("read", "file", "Show a file"),
    ("find", "words", "Search in your files"),
    ("create", "file [text]", "Create a file"),
    ("edit", "file text", "Replace a file's text"),
    ("delete", "file", "Delete a file"),
    ("remember", "fact", "Remember a fact in every chat"),
    ("forget", "fact", "Forget a remembered fact"),
    ("history", "words", "Search past chats"),
    ("help", "", "What works with no model"),
];

const MODEL_WORK: &str = r"summari[sz]e|summary|sum up|tl;?dr|translate|proofread";
const UNCLEAR_EDIT: &str = "I didn't change anything, since that could mean more than one thing. Say it like one of these:\n\n\
    - Add eggs to shopping.txt\n- Replace milk with eggs in shopping.txt\n- Overwrite shopping.txt with eggs";

/// It refers to an earlier turn, which direct mode doesn't read.
const REPEATING: &str =
    "^(?:do|repeat|run) (?:this|that|it)(?: again)? (?:every|each|daily|weekly|monthly)";

const SUGGESTIONS: &[Suggestion] = &[
    Suggestion { text: "Weather in São Paulo", tool: "get_weather", needs_network: true },
    Suggestion {
        text: "Coffee near Kreuzberg, Berlin",
        tool: "find_locations",
        needs_network: true,
    },
    Suggestion { text: "Search for tide tables", tool: "web_search", needs_network: true },
    Suggestion {
        text: "Create file notes.md with hello",
        tool: "create_file",
        needs_network: false,
    },
    Suggestion { text: "What is 17% of 240?", tool: "calculator", needs_network: false },
    Suggestion { text: "Time in Tokyo", tool: "current_time", needs_network: false },
    Suggestion { text: "List my files", tool: "list_files", needs_network: false },
];

/// The built-in ones, and one for each saved tool and flow.
pub(crate) fn commands(saved: Vec<ToolSpec>) -> Vec<SlashCommand> {
    let own = COMMANDS.iter().map(|(name, usage, description)| {
        [name, usage, description].map(|text| (*text).to_owned())
    });
    let is_saved = |name: &str| saved.iter().any(|tool| tool.name.eq_ignore_ascii_case(name));
    let own =
        Vec::from_iter(own.filter(|[name, ..]| is_fixed(&format!("/{name}")) || !is_saved(name)));
    let saved = saved.into_iter().filter(|tool| !is_fixed(&format!("/{}", tool.name)));
    let saved =
        saved.map(|tool| [tool.name.clone(), usage(&argument_names(&tool)), tool.description]);
    own.into_iter()
        .chain(saved)
        .map(|[name, usage, description]| SlashCommand { name, usage, description })
        .collect()
}

/// Those that would work now.
pub(crate) fn suggestions(is_offline: bool, workspace: &Path) -> Vec<Suggestion> {
    let has_notes = workspace.join("notes.md").exists();
    let works = |suggestion: &&Suggestion| {
        !(suggestion.needs_network && is_offline || suggestion.tool == "create_file" && has_notes)
    };
    SUGGESTIONS.iter().filter(works).cloned().collect()
}

pub(crate) struct Direct {
    /// A model is set up, although it isn't being used.
    pub(crate) has_model: bool,
    /// The saved tools and flows, each of which is a command.
    pub(crate) saved: Vec<ToolSpec>,
}

#[async_trait]
impl Model for Direct {
    async fn complete(
        &self,
        request: Request<'_>,
        emit: &(dyn Fn(Chunk) + Sync),
    ) -> Result<Completion> {
        emit(Chunk::Model(DIRECT_MODE.to_owned()));
        let mut completion = Completion::default();
        completion.needs_no_text = true;
        let asked = request.history.last().map(Message::text).unwrap_or_default();
        let is_file = |part: &Part| matches!(part, Part::Attachment(_));
        let has_file = request.history.last().is_some_and(|asked| asked.parts.iter().any(is_file));
        let understood =
            match self.saved_command(&asked).map(|(tool, rest)| (tool, tool_arguments(tool, rest)))
            {
                Some((tool, Ok(arguments))) => Some((tool.name.as_str(), arguments.into())),
                Some((tool, Err(fault))) => {
                    emit(Chunk::Text(format!(
                        "The command {fault}. Write it as `/{} {}`.",
                        tool.name,
                        usage(&argument_names(tool))
                    )));
                    return Ok(completion);
                }
                // "What is this?" is about the file, and no question for the web.
                None => understand(&asked)
                    .filter(|(tool, _)| !has_file || *tool != "web_search" || is_built_in(&asked)),
            };
        let wants_server =
            !has_file && wants_server(&asked, understood.as_ref().map(|(tool, _)| *tool));
        let understood = if wants_server {
            Some(("suggest_server", json!({ "need": asked })))
        } else {
            understood
        };
        match understood {
            // A call that ran, for a model that then failed too, is not made twice.
            Some((tool, _))
                if request.reply.calls().any(|call| {
                    call.name == tool && call.state != errand_agent::CallState::Cancelled
                }) => {}
            Some((tool, arguments)) => {
                completion.calls.push(ProposedCall::new(tool, arguments.to_string()))
            }
            None => emit(Chunk::Text(self.help(&asked, has_file))),
        }
        Ok(completion)
    }

    fn speaks_for_user(&self) -> bool {
        true
    }
}

impl Direct {
    pub(crate) fn is_command(&self, text: &str) -> bool {
        is_built_in(text) || self.saved_command(text).is_some()
    }

    fn saved_command<'a>(&self, text: &'a str) -> Option<(&ToolSpec, &'a str)> {
        let (name, rest) = name_and_rest(text).filter(|_| !is_fixed(text))?;
        Some((self.saved.iter().find(|tool| tool.name.eq_ignore_ascii_case(name))?, rest.trim()))
    }

    fn help(&self, asked: &str, has_file: bool) -> String {
        let add_a_model = if self.has_model {
            ""
        } else {
            " Add a model's key in Settings, or set `NVIDIA_API_KEY`."
        };
        let opening = match split_command(asked) {
            Some((("help", ..), _)) => "Direct mode needs no model.",
            Some(((name, usage, _), _)) => {
                return format!("Write it as `/{name} {usage}`.");
            }
            None if has_file || patterns::has(asked, MODEL_WORK) => {
                return format!(
                    "This needs a model: direct mode can't summarise, translate or answer from a file.{add_a_model}"
                );
            }
            None if files::names_a_file(asked)
                && patterns::has(asked, "edit|update|change|set|modify|rewrite|reset|replace") =>
            {
                return UNCLEAR_EDIT.to_owned();
            }
            None if patterns::has(asked, REPEATING) => {
                return "To repeat a request, choose **Repeat this…** under its reply, or write it out: \"Every Monday at 9, weather in Oslo\".".to_owned();
            }
            None if patterns::has(
                asked,
                "help|what can you do|what do you do|^(?:hi|hello|hey)",
            ) =>
            {
                "Direct mode needs no model."
            }
            None => "I didn't understand that: this is direct mode, with no model.",
        };
        let examples: String =
            SUGGESTIONS.iter().map(|suggestion| format!("- {}\n", suggestion.text)).collect();
        let commands: Vec<String> =
            COMMANDS.iter().map(|(name, ..)| format!("`/{name}`")).collect();
        let closing = if self.has_model {
            ""
        } else {
            "\n\nFor anything else, add a model's key in Settings, or set `NVIDIA_API_KEY`."
        };
        format!(
            "{opening} It takes plain requests like these:\n\n{examples}\nIt can also read, edit, move and delete files, sort a folder by type or year, give directions, plan a trip, set a reminder, and has the commands {}.{closing}",
            commands.join(", ")
        )
    }
}

/// Scripts had the names of the other commands before those were built in, and keep them.
fn is_fixed(text: &str) -> bool {
    split_command(text)
        .is_some_and(|((name, ..), _)| !["remember", "forget", "history", "trip"].contains(&name))
}

fn is_built_in(text: &str) -> bool {
    split_command(text).is_some()
}

/// Whether a request is about an app of the user's, which `tool` would only mistake for something else.
fn wants_server(asked: &str, tool: Option<&str>) -> bool {
    const FOR_THE_WEB: &str =
        "^google|search (?:the web|the internet|online|for)|look up|how (?:to|do|can)|why";
    let is_unmet = match tool {
        None => !patterns::has(asked, MODEL_WORK),
        Some("web_search") => patterns::has(asked, "my|i") && !patterns::has(asked, FOR_THE_WEB),
        Some("read_file") => !files::names_a_file(asked),
        Some(_) => false,
    };
    is_unmet && name_and_rest(asked).is_none() && !catalog::matching(asked).is_empty()
}

/// The tool and its arguments.
fn understand(text: &str) -> Option<(&'static str, Value)> {
    match split_command(text) {
        Some(((name, ..), rest)) => readers::command(name, rest),
        None if patterns::has(text, REPEATING) => None,
        None => readers::understand(text),
    }
}

fn split_command(text: &str) -> Option<((&'static str, &'static str, &'static str), &str)> {
    let (name, rest) = name_and_rest(text)?;
    Some((*COMMANDS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name))?, rest))
}

fn name_and_rest(text: &str) -> Option<(&str, &str)> {
    let text = text.trim().strip_prefix('/')?;
    Some(text.split_once(char::is_whitespace).unwrap_or((text, "")))
}

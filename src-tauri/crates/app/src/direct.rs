//! Direct mode: plain requests and slash commands, answered with no model. It stands where a model
//! would, so its calls pass the same gate and draw the same cards.

mod phrases;
mod request;
#[cfg(test)]
mod tests;

use async_trait::async_trait;
use errand_agent::{Chunk, Completion, Message, Model, ProposedCall, Request};
use errand_problem::Result;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::App;

/// The `model` of a reply made with none.
pub const DIRECT_MODE: &str = "direct mode";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct SlashCommand {
    /// Without the slash.
    pub name: &'static str,
    /// What follows the name; brackets mark what is optional.
    pub usage: &'static str,
    pub description: &'static str,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Suggestion {
    pub text: &'static str,
    /// The tool that it runs.
    pub tool: &'static str,
    pub needs_network: bool,
}

const fn command(
    name: &'static str,
    usage: &'static str,
    description: &'static str,
) -> SlashCommand {
    SlashCommand { name, usage, description }
}

const COMMANDS: &[SlashCommand] = &[
    command("weather", "[place] [day]", "The weather and the forecast"),
    command("places", "what [near place]", "Find places on a map"),
    command("search", "words", "Search the web"),
    command("fetch", "address", "Read a web page"),
    command("calc", "expression", "Calculate or convert"),
    command("time", "[place]", "The time here or elsewhere"),
    command("files", "[folder]", "List files"),
    command("read", "file", "Show a file"),
    command("find", "words", "Search in your files"),
    command("create", "file [text]", "Create a file"),
    command("edit", "file text", "Replace a file's text"),
    command("delete", "file", "Delete a file"),
    command("help", "", "What works with no model"),
];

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

impl App {
    /// The slash commands, which work with or without a model.
    pub async fn list_commands(&self) -> Result<Vec<SlashCommand>> {
        Ok(COMMANDS.to_vec())
    }

    /// Requests that work now with no key. In offline mode those that need the network are left out.
    pub async fn list_suggestions(&self) -> Result<Vec<Suggestion>> {
        let is_offline = self.status().await?.offline;
        let has_notes = self.workspace().join("notes.md").exists();
        let works = |suggestion: &&Suggestion| {
            !(suggestion.needs_network && is_offline
                || suggestion.tool == "create_file" && has_notes)
        };
        Ok(SUGGESTIONS.iter().filter(works).cloned().collect())
    }
}

pub(crate) struct Direct {
    /// A model is set up, although it isn't being used.
    pub(crate) has_model: bool,
}

#[async_trait]
impl Model for Direct {
    async fn complete(
        &self,
        request: Request<'_>,
        emit: &(dyn Fn(Chunk) + Sync),
    ) -> Result<Completion> {
        emit(Chunk::Model(DIRECT_MODE.to_owned()));
        let mut completion = Completion { needs_no_text: true, ..Completion::default() };
        let asked = request.history.last().map(Message::text).unwrap_or_default();
        match understand(&asked) {
            // A call that ran, for a model that then failed too, is not made twice.
            Some((tool, _))
                if request.reply.calls().any(|call| {
                    call.name == tool && call.state != errand_agent::CallState::Cancelled
                }) => {}
            Some((tool, arguments)) => completion.calls.push(ProposedCall {
                id: None,
                name: tool.to_owned(),
                arguments: arguments.to_string(),
            }),
            None => emit(Chunk::Text(self.help(&asked))),
        }
        Ok(completion)
    }
}

impl Direct {
    fn help(&self, asked: &str) -> String {
        let opening = match split_command(asked) {
            Some((SlashCommand { name: "help", .. }, _)) => "Direct mode needs no model.",
            Some((SlashCommand { name, usage, .. }, _)) => {
                return format!("Write it as `/{name} {usage}`.");
            }
            None if asked.to_lowercase().contains("help") => "Direct mode needs no model.",
            None => "I didn't understand that: this is direct mode, with no model.",
        };
        let examples: String =
            SUGGESTIONS.iter().map(|suggestion| format!("- {}\n", suggestion.text)).collect();
        let commands: Vec<String> =
            COMMANDS.iter().map(|command| format!("`/{}`", command.name)).collect();
        let closing = if self.has_model {
            ""
        } else {
            "\n\nFor anything else, add a model's key in Settings, or set `NVIDIA_API_KEY`."
        };
        format!(
            "{opening} It takes plain requests like these:\n\n{examples}\nIt can also read, edit and delete files, and has the commands {}.{closing}",
            commands.join(", ")
        )
    }
}

pub(crate) fn is_command(text: &str) -> bool {
    split_command(text).is_some()
}

/// The tool and its arguments.
fn understand(text: &str) -> Option<(&'static str, Value)> {
    match split_command(text) {
        Some((command, rest)) => request::understand(&format!("/{} {rest}", command.name)),
        None => request::understand(text),
    }
}

fn split_command(text: &str) -> Option<(&'static SlashCommand, &str)> {
    let text = text.trim().strip_prefix('/')?;
    let (name, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    Some((COMMANDS.iter().find(|command| command.name.eq_ignore_ascii_case(name))?, rest))
}

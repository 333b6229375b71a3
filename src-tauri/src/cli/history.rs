//! `errand history`

use clap::Subcommand;
use errand_agent::{Attachment, Message, Part, Role, Status};
use errand_app::{App, Chat};
use errand_problem::Result;

use crate::Exit;
use crate::output::{Output, local_time, word};
use crate::turn::{call_line, event_line};

#[derive(Subcommand)]
pub(crate) enum History {
    /// List the chats, the newest first
    List,
    /// Print a chat
    Show { id: String },
}

impl History {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        match self {
            Self::List => {
                output.list(&app.list_chats().await?, "There are no chats yet.", |listing| {
                    let chat = &listing.summary;
                    [
                        chat.id.clone(),
                        local_time(chat.updated_at),
                        format!("{} messages", chat.message_count),
                        chat.title.clone() + &remark(chat.status),
                    ]
                })?
            }
            Self::Show { id } => output.show(&app.open_chat(id).await?, transcript)?,
        }
        Ok(Exit::Success)
    }
}

fn transcript(chat: &Chat) -> String {
    let messages: Vec<String> = chat.messages.iter().map(message).collect();
    format!("# {}\n\n{}", chat.summary.title, messages.join("\n\n"))
}

fn message(message: &Message) -> String {
    let author = if message.role == Role::User {
        "You"
    } else {
        message.model.as_deref().unwrap_or("Errand")
    };
    let heading =
        format!("## {author}, {}{}", local_time(message.created_at), remark(message.status));
    let parts = message.parts.iter().filter_map(|part| match part {
        Part::Text { text } => Some(text.clone()),
        Part::ToolCall(call) => {
            Some(match call.result.as_ref().filter(|result| !result.is_error) {
                Some(result) => format!(
                    "{}\n  {}",
                    call_line(call),
                    result.to_text().trim_end().replace('\n', "\n  ")
                ),
                None => call_line(call),
            })
        }
        Part::Attachment(Attachment { name, .. }) => Some(format!("[attached] {name}")),
        Part::Notice { text } => Some(format!("[note] {text}")),
        Part::Summary(_) => Some("[older messages were summarised for the model]".to_owned()),
        Part::Script(event) => event_line(event),
        Part::Error(problem) => Some(format!("[error] {problem}")),
        _ => None,
    });
    std::iter::once(heading).chain(parts).collect::<Vec<_>>().join("\n\n")
}

fn remark(status: Status) -> String {
    if status == Status::Done { String::new() } else { format!(" ({})", word(status)) }
}

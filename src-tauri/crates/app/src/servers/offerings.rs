//! Servers' resources, which become attachments, and their prompts, which become messages.

use std::collections::BTreeMap;
use std::time::Duration;

use errand_agent::{Attachment, Content, Role};
use errand_mcp::{McpClient, Prompt, Resource, ServerState};
use errand_problem::{Code, Problem, Result};
use futures::future::join_all;
use serde::Serialize;
use ts_rs::TS;

use super::Servers;
use crate::config::Config;
use crate::history::Draft;
use crate::{attachments, typed_arguments};

/// A menu doesn't wait longer than this for one server.
const LIST_TIMEOUT: Duration = Duration::from_secs(5);

/// What the running servers offer, and why any of them could not say.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Offered<T> {
    pub items: Vec<T>,
    pub problems: Vec<Problem>,
}

impl Servers {
    pub async fn list_resources(&self) -> Result<Offered<Resource>> {
        self.gather(|client| async move { client.list_resources().await }).await
    }

    /// Each is the slash command `/SERVER:NAME`.
    pub async fn list_prompts(&self) -> Result<Offered<Prompt>> {
        self.gather(|client| async move { client.list_prompts().await }).await
    }

    pub async fn attach_resource(&self, server: String, uri: String) -> Result<Vec<Attachment>> {
        self.sync_servers().await?;
        let contents = self.hub.client(&server)?.read_resource(&uri).await?;
        if contents.is_empty() {
            return Err(Problem::new(
                Code::NotFound,
                format!("The resource {uri} is empty."),
                "Choose another.",
            ));
        }
        let parts = contents.into_iter().map(|content| attached(&self.config, content, &uri));
        Ok(futures::future::try_join_all(parts).await?.concat())
    }

    /// The message that a prompt makes, for the user to send.
    pub async fn get_prompt(
        &self,
        server: String,
        name: String,
        arguments: BTreeMap<String, String>,
    ) -> Result<Draft> {
        self.sync_servers().await?;
        let messages = self.hub.client(&server)?.get_prompt(&name, &arguments).await?;
        let is_dialogue = messages.iter().any(|(role, _)| *role == Role::Assistant);
        let (mut draft, mut paragraphs) = (Draft::default(), Vec::new());
        for (role, content) in messages {
            match content {
                Content::Text { text } if is_dialogue => {
                    paragraphs.push(format!("{role:?}: {text}"))
                }
                Content::Text { text }
                | Content::Resource { uri: text, text: None, data: None, .. } => {
                    paragraphs.push(text)
                }
                content => draft.attachments.extend(attached(&self.config, content, &name).await?),
            }
        }
        draft.text = paragraphs.join("\n\n");
        Ok(draft)
    }

    /// Replaces a text of the form `/SERVER:PROMPT ARGUMENTS` by what that prompt makes.
    pub(crate) async fn expand_prompt(&self, mut draft: Draft) -> Result<Draft> {
        let Some((server, rest)) =
            draft.text.trim().strip_prefix('/').and_then(|command| command.split_once(':'))
        else {
            return Ok(draft);
        };
        let Ok(client) = self.sync_servers().await.and_then(|()| self.hub.client(server)) else {
            return Ok(draft);
        };
        let prompts = client.list_prompts().await?;
        let typed = |prompt: &&Prompt| {
            rest.strip_prefix(&prompt.name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
        };
        let prompt = prompts.iter().find(typed).ok_or_else(|| {
            let names: Vec<&str> = prompts.iter().map(|prompt| prompt.name.as_str()).collect();
            let fix = if names.is_empty() {
                "It has none at all.".to_owned()
            } else {
                format!("Use one of {}.", names.join(", "))
            };
            Problem::new(Code::NotFound, format!("The server `{server}` has no such prompt."), fix)
        })?;
        let arguments = arguments_for(prompt, rest[prompt.name.len()..].trim())?;
        let made = self.get_prompt(server.to_owned(), prompt.name.clone(), arguments).await?;
        draft.text = made.text;
        draft.attachments.extend(made.attachments);
        Ok(draft)
    }

    async fn gather<T, F: Future<Output = Result<Vec<T>>>>(
        &self,
        list: impl Fn(McpClient) -> F,
    ) -> Result<Offered<T>> {
        self.sync_servers().await?;
        let running = self
            .hub
            .clients()
            .into_iter()
            .filter(|client| matches!(client.state(), ServerState::Ready { .. }));
        let lists = running.map(|client| {
            let too_slow = Problem::new(
                Code::Server,
                format!("The server `{}` is slow to answer.", client.name()),
                "Try again.",
            );
            let answer = errand_platform::awake::timeout(LIST_TIMEOUT, list(client));
            async { answer.await.unwrap_or(Err(too_slow)) }
        });
        let mut offered = Offered { items: Vec::new(), problems: Vec::new() };
        for list in join_all(lists.collect::<Vec<_>>()).await {
            match list {
                Ok(items) => offered.items.extend(items),
                Err(problem) => offered.problems.push(problem),
            }
        }
        Ok(offered)
    }
}

async fn attached(config: &Config, content: Content, source: &str) -> Result<Vec<Attachment>> {
    match content {
        Content::Resource { uri, mime_type, text: Some(text), .. } => attachments::checked(
            Attachment::text(uri, mime_type.unwrap_or_else(|| "text/plain".to_owned()), text),
        )
        .map(|only| vec![only]),
        Content::Resource { uri, data: Some(data), .. } => {
            attachments::from_base64(config, uri, data).await
        }
        Content::Image { data, .. } => {
            attachments::from_base64(config, source.to_owned(), data).await
        }
        _ => Err(Problem::invalid(
            format!("{source} holds something that a model can't be sent."),
            "Choose another.",
        )),
    }
}

fn arguments_for(prompt: &Prompt, text: &str) -> Result<BTreeMap<String, String>> {
    let names = |only_required: bool| {
        Vec::from_iter(
            prompt
                .arguments
                .iter()
                .filter(|argument| argument.required || !only_required)
                .map(|argument| &*argument.name),
        )
    };
    typed_arguments::named_values(&names(false), &names(true), text).map_err(|fault| {
        let fix = format!(
            "Write it as /{}:{} {}, with quotes around spaces.",
            prompt.server,
            prompt.name,
            typed_arguments::usage(&names(false))
        );
        Problem::invalid(format!("The prompt {fault}."), fix)
    })
}

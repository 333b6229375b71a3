//! What the loop needs from a language model.

use async_trait::async_trait;
use errand_problem::Result;

use crate::message::{Message, Usage};
use crate::tool::ToolSpec;

#[async_trait]
pub trait Model: Send + Sync {
    /// Answers one round, passing text to `emit` as it arrives. Stop drops this future.
    async fn complete(
        &self,
        request: Request<'_>,
        emit: &(dyn Fn(Chunk) + Sync),
    ) -> Result<Completion>;
}

#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Request<'a> {
    pub instructions: &'a str,
    /// The chat up to and including the user's message.
    pub history: &'a [Message],
    /// The turn so far.
    pub reply: &'a Message,
    pub tools: &'a [ToolSpec],
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chunk {
    /// The model that is answering.
    Model(String),
    Text(String),
    Reasoning {
        text: String,
        field: Option<&'static str>,
    },
    /// This round's text so far was reasoning: some models send only the closing tag.
    TextWasReasoning,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Completion {
    pub calls: Vec<ProposedCall>,
    /// The output limit ended the round.
    pub cut_short: bool,
    /// The calls' results are the answer, so having no text is no failure.
    pub needs_no_text: bool,
    pub usage: Option<Usage>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProposedCall {
    pub id: Option<String>,
    pub name: String,
    /// JSON, if the model got it right.
    pub arguments: String,
}

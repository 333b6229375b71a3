//! Sends a turn's signals to its handlers, and applies what they answer.

use serde_json::Value;

use crate::handlers::{REPLY, Signal, USER_MESSAGE};
use crate::message::{Attachment, Message, Part, Role};
use crate::result::ToolResult;
use crate::script::{HandlerAct, ScriptEvent};
use crate::turn::Turn;

/// The sum of what handlers did about one signal.
#[derive(Default)]
pub(crate) struct Reaction {
    pub(crate) context: Vec<String>,
    pub(crate) rewrite: Option<Value>,
    pub(crate) block: Option<String>,
}

impl Reaction {
    fn of<'a>(acts: impl IntoIterator<Item = &'a HandlerAct>) -> Self {
        let mut reaction = Self::default();
        for HandlerAct { handler, signal, origin, context, rewrite, block, .. } in acts {
            reaction.context.extend(
                context.iter().map(|text| format!("[Context from the handler {handler}: {text}]")),
            );
            if signal == origin {
                reaction.rewrite =
                    rewrite.as_ref().map(|(_, new)| new.clone()).or(reaction.rewrite);
            }
            // Blocking a raised signal blocks what it was raised for.
            reaction.block = block
                .as_ref()
                .map(|reason| format!("Blocked by the handler {handler}: {reason}"))
                .or(reaction.block);
        }
        reaction
    }

    fn stored_in(message: &Message, origin: &str) -> Self {
        Self::of(acts_in(message, origin))
    }

    /// The text that takes the place of the signal's own, if any does.
    fn new_text(&self) -> Option<String> {
        self.block.clone().or_else(|| self.rewrite.as_ref()?.as_str().map(str::to_owned))
    }

    /// Nothing of a result that was rewritten or blocked is kept.
    pub(crate) fn apply_to(self, result: &mut ToolResult) {
        if let Some(text) = self.new_text() {
            *result = ToolResult {
                is_error: result.is_error || self.block.is_some(),
                outcome_unknown: result.outcome_unknown,
                ..ToolResult::text(text)
            };
        }
        result.context.extend(self.context);
    }
}

fn acts_in<'a>(message: &'a Message, origin: &'a str) -> impl Iterator<Item = &'a HandlerAct> {
    message.parts.iter().filter_map(move |part| match part {
        Part::Script(ScriptEvent::Handler(act)) if act.origin == origin => Some(&**act),
        _ => None,
    })
}

impl Turn {
    /// Runs the handlers, and shows in the reply what they did.
    pub(crate) async fn signal(&self, signal: Signal<'_>, call: Option<&str>) -> Reaction {
        let Some(handlers) = &self.handlers else { return Reaction::default() };
        let acts = handlers.react(signal).await;
        let reaction = Reaction::of(&acts);
        for mut act in acts {
            act.call = call.map(str::to_owned);
            if let (Signal::ToolResult { .. }, Some((before, _))) = (signal, &mut act.rewrite) {
                // It may have been rewritten to keep a secret out of the history.
                *before = Value::Null;
            }
            self.reply.push(Part::Script(ScriptEvent::Handler(Box::new(act))));
        }
        reaction
    }

    /// Signals the user's message, unless this reply is being resumed. Tells whether it may go to the model.
    pub(crate) async fn signal_message(&self) -> bool {
        let is_new =
            |reply: &Message| reply.parts.iter().all(|part| matches!(part, Part::Notice { .. }));
        if let Some(message) = self.history.last().filter(|_| self.reply.with_message(is_new)) {
            self.signal(Signal::UserMessage { text: &message.text() }, None).await;
        }
        self.reply.with_message(|reply| Reaction::stored_in(reply, USER_MESSAGE).block.is_none())
    }

    /// Signals the reply's last text.
    pub(crate) async fn signal_reply(&self) {
        let last = self.reply.with_message(|reply| {
            reply.parts.iter().enumerate().rev().find_map(|(index, part)| {
                if let Part::Text { text } = part { Some((index, text.clone())) } else { None }
            })
        });
        let Some((index, text)) = last else { return };
        if let Some(text) = self.signal(Signal::Reply { text: &text }, None).await.new_text() {
            self.reply.replace(index, Part::Text { text });
        }
    }

    /// The history as handlers have made it for the model. What the user wrote stays stored as it was.
    pub(crate) fn handled_history(&self) -> Vec<Message> {
        let mut history = self.history.clone();
        for (position, message) in
            history.iter_mut().enumerate().filter(|(_, message)| message.role == Role::User)
        {
            let before = position
                .checked_sub(1)
                .map(|before| Reaction::stored_in(&self.history[before], REPLY).context);
            let own = match self.history.get(position + 1) {
                Some(reply) => Reaction::stored_in(reply, USER_MESSAGE),
                None => self.reply.with_message(|reply| Reaction::stored_in(reply, USER_MESSAGE)),
            };
            if let Some(text) = own.new_text() {
                message
                    .parts
                    .retain(|part| own.block.is_none() && !matches!(part, Part::Text { .. }));
                message.parts.push(Part::Text {
                    text: if text.trim().is_empty() { "[empty]".to_owned() } else { text },
                });
            }
            let context = before.into_iter().flatten().chain(own.context);
            message.parts.extend(context.map(|text| {
                Part::Attachment(Attachment::text("from a handler", "text/plain", text))
            }));
        }
        history
    }
}

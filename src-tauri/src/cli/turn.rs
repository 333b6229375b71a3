//! Follows one turn in the terminal, for `ask` and `chat`.

use clap::Args;
use errand_agent::{ApprovalRequest, CallState, Decision, Message, Part, Status, ToolCall, Update};
use errand_app::{Answer, App, DIRECT_MODE, Event, Question, QuestionKind};
use errand_platform::text::clip;
use errand_problem::{Code, Problem, Result};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::output::{self, Output, note};
use crate::{Exit, terminal};

const SHOWN_CHARS: usize = 200;

#[derive(Args)]
pub(crate) struct TurnFlags {
    /// Go on with this chat
    #[arg(long, value_name = "ID")]
    pub(crate) chat: Option<String>,
    /// Use this model
    #[arg(long)]
    pub(crate) model: Option<String>,
    /// Allow this many tool rounds in a turn [default: 50]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub(crate) max_rounds: Option<u32>,
    /// Run plain requests with the built-in tools, and no model
    #[arg(long, conflicts_with = "model")]
    pub(crate) direct: bool,
    /// Answer approval questions with "allow once"
    #[arg(long, short)]
    pub(crate) yes: bool,
}

pub(crate) struct Follower<'a> {
    app: &'a App,
    events: UnboundedReceiver<Event>,
    output: Output,
    yes: bool,
    /// The part whose text is being printed, and whether its line is still open.
    printing: Option<(usize, bool)>,
}

impl<'a> Follower<'a> {
    /// Make it before starting the turn, so that it misses nothing.
    pub(crate) fn new(app: &'a App, flags: &TurnFlags, output: Output) -> Self {
        if let Some(problem) = app.server_file_problem() {
            note(&format!("Going on without MCP servers. {problem}"));
        }
        Self { app, events: app.subscribe(), output, yes: flags.yes, printing: None }
    }

    /// Prints the turn to its end. Ctrl+C stops it.
    pub(crate) async fn follow(&mut self, chat: &str) -> Result<Exit> {
        let app = self.app;
        let reply = tokio::select! {
            reply = self.print_events(true) => reply,
            () = terminal::interrupted() => {
                app.stop(chat.to_owned()).await?;
                self.print_events(false).await
            }
        }?;
        self.end_line()?;
        self.printing = None;
        match (reply.status, reply.parts.last()) {
            (Status::Done, _) if reply.model.as_deref() == Some(DIRECT_MODE) => {
                return self.print_cards(&reply);
            }
            (Status::Done, _) => return Ok(Exit::Success),
            (Status::Failed, Some(Part::Error(problem))) => {
                output::report(problem);
                if matches!(problem.code, Code::Network | Code::Offline | Code::Service) {
                    note("Plain requests also work in direct mode, with no model: pass --direct.");
                }
            }
            (Status::RoundLimit, _) => note(
                "The turn reached its limit of tool rounds. Ask it to go on, or raise --max-rounds.",
            ),
            (Status::OutputLimit, _) => {
                note("The model reached its output limit. Ask it to go on.")
            }
            _ => note("Stopped."),
        }
        Ok(Exit::Failure)
    }

    /// With no model to put them into words, the results are the answer.
    fn print_cards(&self, reply: &Message) -> Result<Exit> {
        let done: Vec<_> = reply
            .calls()
            .filter(|call| call.state == CallState::Done)
            .filter_map(|call| call.result.as_ref())
            .collect();
        if !self.output.json {
            done.iter().try_for_each(|result| output::print_line(&result.to_text()))?;
            note("Answered in direct mode, with no model.");
        }
        Ok(if done.is_empty() { Exit::Failure } else { Exit::Success })
    }

    async fn print_events(&mut self, is_running: bool) -> Result<Message> {
        while let Some(event) = self.events.recv().await {
            if self.output.json && event.chat().is_some() {
                output::print_json(&event)?;
            }
            match event {
                Event::Update(change) if !self.output.json => self.print_update(change.update)?,
                Event::Question { chat, question } if is_running => {
                    self.answer(chat, question).await?
                }
                Event::Finished { message, .. } => return Ok(message),
                _ => {}
            }
        }
        Err(Problem::internal("a turn never finished"))
    }

    fn print_update(&mut self, update: Update) -> Result<()> {
        match update {
            Update::Text { index, text } => {
                if self.printing.is_some_and(|(earlier, _)| earlier != index) {
                    self.end_line()?;
                    output::print("\n")?;
                }
                self.printing = Some((index, !text.ends_with('\n')));
                output::print(&text)?;
            }
            Update::Part { part: Part::ToolCall(call), .. } if call.result.is_some() => {
                self.end_line()?;
                note(&call_line(&call));
            }
            _ => {}
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        let was_open = self.printing.as_mut().is_some_and(|(_, is_open)| std::mem::take(is_open));
        if was_open { output::print("\n") } else { Ok(()) }
    }

    async fn answer(&mut self, chat: String, question: Question) -> Result<()> {
        self.end_line()?;
        let answer = match question.kind {
            QuestionKind::Approval { calls } => {
                Answer::Approval { decisions: self.decide(&calls).await? }
            }
        };
        self.app.answer(chat, question.id, answer).await
    }

    async fn decide(&self, calls: &[ApprovalRequest]) -> Result<Vec<Decision>> {
        if self.yes {
            return Ok(vec![Decision::Once; calls.len()]);
        }
        if !terminal::is_interactive() {
            note(
                "There is no terminal to ask in, so the answer is no. Pass --yes to allow tool calls.",
            );
            return Ok(vec![Decision::Deny; calls.len()]);
        }
        for call in calls {
            note(&format!("\n{} {:#}", call.name, call.arguments));
            call.preview.iter().for_each(|preview| note(&preview.diff));
        }
        let each = if calls.len() > 1 { ", [e]ach on its own" } else { "" };
        if let Some(decision) =
            ask(&format!("Allow? [y]es, for this [c]hat, [a]lways, [N]o{each}: ")).await?
        {
            return Ok(vec![decision; calls.len()]);
        }
        let mut decisions = Vec::new();
        for (number, call) in (1..).zip(calls) {
            decisions.push(
                ask(&format!("{number}. {}? [y/c/a/N]: ", call.name))
                    .await?
                    .unwrap_or(Decision::Deny),
            );
        }
        Ok(decisions)
    }
}

/// None asks for each call on its own.
async fn ask(prompt: &str) -> Result<Option<Decision>> {
    loop {
        let answer = terminal::read_line(prompt).await?.unwrap_or_default();
        return Ok(match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => Some(Decision::Once),
            "c" | "chat" => Some(Decision::Chat),
            "a" | "always" => Some(Decision::Always),
            "" | "n" | "no" => Some(Decision::Deny),
            "e" | "each" => None,
            _ => continue,
        });
    }
}

pub(crate) fn call_line(call: &ToolCall) -> String {
    let line = format!(
        "[{}] {} {}",
        output::word(call.state),
        call.name,
        clip(&call.arguments.to_string(), SHOWN_CHARS)
    );
    match &call.result {
        Some(result) if matches!(call.state, CallState::Failed | CallState::Unknown) => {
            format!("{line}\n  {}", clip(&result.to_text(), 3 * SHOWN_CHARS))
        }
        _ => line,
    }
}

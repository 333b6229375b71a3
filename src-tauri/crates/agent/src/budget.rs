//! Makes each request fit the model's context: by clipping what is long, and summarising what is old.

mod read_more;
mod summary;
mod view;

use errand_problem::{Code, Problem, Result};

use crate::message::{Message, Part, Summary};
use crate::model::{Limits, Model};
use crate::reply::Reply;
pub(crate) use read_more::ReadMore;
pub use view::MAX_TOOL_IMAGES;
use view::{Caps, View};

/// Less room than this for the answer is none.
const LEAST_OUTPUT: u64 = 128;
/// How often the caps are tightened before giving up.
const MOST_SQUEEZES: u32 = 16;
const NO_SUMMARY: &str = "The model could not summarise the older messages, so this time it was sent only their starts. \
    Errand tries again with your next message.";

/// What one turn has learnt of how much fits.
pub(crate) struct Budget {
    /// Set by an overflow that did not name a smaller context.
    ceiling: u64,
    /// The endpoint's count of tokens, in hundredths of ours.
    density: u64,
    recent_messages: Option<usize>,
    /// The model gave no summary, and is not asked again before the next turn.
    has_summary_failed: bool,
}

/// The chat as it is sent.
pub(crate) struct Fitted {
    pub(crate) history: Vec<Message>,
    pub(crate) reply: Message,
    /// The whole request, by our count.
    pub(crate) size: u64,
    pub(crate) output_limit: u64,
    pub(crate) is_request_clipped: bool,
}

impl Budget {
    pub(crate) fn new(recent_messages: Option<usize>) -> Self {
        Self { ceiling: u64::MAX, density: 100, recent_messages, has_summary_failed: false }
    }

    pub(crate) fn within(&self, limits: Limits) -> Limits {
        Limits { context: limits.context.min(self.ceiling), ..limits }
    }

    pub(crate) fn calibrate(&mut self, ours: u64, theirs: u64) {
        self.density = (theirs.saturating_mul(100) / ours.max(1)).clamp(100, 400);
    }

    /// After an overflow that taught the model nothing, assumes that a quarter less would have fitted.
    pub(crate) fn lower(&mut self, refused: &Fitted) {
        self.ceiling = (self.as_theirs(refused.size) + refused.output_limit) * 3 / 4;
    }

    fn as_theirs(&self, ours: u64) -> u64 {
        ours * self.density / 100
    }

    /// `fixed` is the size of the instructions and tools. A summary that it needs is added to the reply.
    pub(crate) async fn fit(
        &mut self,
        history: &[Message],
        reply: &Reply,
        model: &dyn Model,
        limits: Limits,
        fixed: u64,
        has_tools: bool,
    ) -> Result<Fitted> {
        let reserve = limits.output.min(limits.context / 4);
        let room = ((limits.context - reserve) * 100 / self.density).saturating_sub(fixed);
        let mut caps = Caps {
            can_read_on: has_tools,
            counts_all_reasoning: limits.needs_all_reasoning,
            ..Caps::for_context(limits.context)
        };
        let recent_messages = self.recent_messages;
        let look = |caps, excerpts: Option<&Summary>| {
            reply.with_message(|reply| View::new(history, reply, recent_messages, caps, excerpts))
        };

        let mut view = look(caps, None);
        let (summary_size, mut excerpts) = ((room / 6).clamp(LEAST_OUTPUT, 2_000), None);
        if view.size() > room * 9 / 10
            && let Some(old) = view.oldest(room / 3, summary_size)
        {
            let piece_size = (limits.context * 100 / self.density / 2).max(LEAST_OUTPUT);
            let summary = match self.has_summary_failed {
                false => summary::write(model, reply, &old, piece_size, summary_size).await?,
                true => None,
            };
            self.has_summary_failed = summary.is_none();
            match summary {
                Some(summary) => drop(reply.push(Part::Summary(summary))),
                None if view.size() > room => {
                    reply.notify(NO_SUMMARY.to_owned());
                    excerpts = Some(summary::excerpts(&old, room / 2));
                }
                None => {}
            }
            view = look(caps, excerpts.as_ref());
        }
        for _ in 0..MOST_SQUEEZES {
            if view.size() > room {
                caps = caps.tighter();
                view = look(caps, excerpts.as_ref());
            }
        }
        let size = fixed + view.size();
        // The twentieth is for being wrong.
        let left = limits.context.saturating_sub(self.as_theirs(size) * 21 / 20);
        if left < LEAST_OUTPUT.min(limits.output) {
            return Err(Problem::new(
                Code::ContextFull,
                format!(
                    "The request needs about {size} tokens, and the model's context holds {}.",
                    limits.context
                ),
                "Choose a model with a larger context, shorten the instructions, or start a new chat.",
            ));
        }
        let is_request_clipped = view.is_request_clipped();
        let (history, reply) = view.into_messages();
        Ok(Fitted {
            history,
            reply,
            size,
            is_request_clipped,
            output_limit: left.min(limits.output),
        })
    }
}

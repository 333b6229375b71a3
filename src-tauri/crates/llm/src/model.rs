//! Chat completions that see a request through: with another model, another shape, or another try.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{Chunk, Completion, Limits, Model, Request, Retry};
use errand_platform::retry::Backoff;
use errand_problem::{Code, Problem, Result};
use parking_lot::Mutex;

use crate::assembler::{Answer, Assembler};
use crate::body::{self, Dialect, Images, Plan};
use crate::failure::{Failure, Refusal};
use crate::mend::{Remedy, remedy};
use crate::notebook::{Lesson, Lessons, Notebook, Quirk, Scratch};
use crate::overlap::Overlap;
use crate::trials::Trials;
use crate::walk::Walk;
use crate::{Choice, Endpoint, ollama, stream, too_large};

/// Assumed until a setting or an overflow says otherwise.
const DEFAULT_CONTEXT: u64 = 128_000;
/// What Ollama gives a model on most computers, for a version that doesn't tell.
const OLLAMA_CONTEXT: u64 = 4_096;
/// A server that was never reached is likelier to be off than to be having a bad moment.
const RETRIES_IF_NEVER_REACHED: u32 = 2;
/// A model that gets a call wrong this often is not having bad luck.
const RETRIES_OF_A_BAD_CALL: u32 = 3;
const TRIES_BEFORE_A_STAND_IN: u32 = 2;
const MOST_MENDS: usize = 30;

/// How long a request is waited for, and how often it is tried again.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Patience {
    pub retries: u32,
    pub backoff: Backoff,
    /// Replies that succeed can sit in a queue for minutes first.
    pub silence: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        let backoff = Backoff {
            first: Duration::from_millis(500),
            factor: 2.0,
            longest: Duration::from_secs(30),
        };
        Self { retries: 10, backoff, silence: Duration::from_secs(300) }
    }
}

pub struct OpenAiModel {
    pub(crate) endpoint: Endpoint,
    choice: Choice,
    pub dialect: Dialect,
    pub patience: Patience,
    pub notebook: Arc<dyn Notebook>,
    /// The model that the server last knew, which is tried first from then on.
    working: Mutex<Option<String>>,
    /// The images that the server took last, so that those it refused are not sent again in each round.
    images: Mutex<Images>,
    trials: Trials,
}

type Emit<'a> = &'a (dyn Fn(Chunk) + Sync);

impl OpenAiModel {
    pub fn new(endpoint: Endpoint, choice: Choice) -> Self {
        Self {
            endpoint,
            choice,
            dialect: Dialect::default(),
            patience: Patience::default(),
            notebook: Arc::new(Scratch::default()),
            working: Mutex::default(),
            images: Mutex::new(Images::All),
            trials: Trials::default(),
        }
    }

    fn candidates(&self) -> Vec<String> {
        match &self.choice {
            Choice::Only(model) => vec![model.clone()],
            Choice::FirstOf(preferred) => {
                self.working.lock().iter().chain(preferred).cloned().collect()
            }
        }
    }

    pub(crate) fn walk(&self) -> Walk<'_> {
        Walk::new(&self.endpoint, self.candidates())
    }

    /// Asks one model, and again in another shape for as long as its refusals say which.
    async fn ask(
        &self,
        request: Request<'_>,
        model: &str,
        emit: Emit<'_>,
    ) -> Result<Answer, Failure> {
        let known = self.lessons(model);
        let mut plan = Plan {
            request,
            model,
            dialect: self.dialect,
            settings: self.notebook.settings(model),
            images: match request.reply.calls().next() {
                _ if known.has(Quirk::NoImages) => Images::None,
                Some(_) => *self.images.lock(),
                None => Images::All,
            },
            lessons: known,
        };
        // The latest images always get a try, since the refusal may have had another cause.
        if plan.images == Images::All
            && plan.lessons.refused_image_bytes.is_some_and(|refused| plan.image_bytes() >= refused)
        {
            plan.images = Images::Latest;
        }
        let mut mends = 0..MOST_MENDS;
        let outcome = loop {
            let body = plan.body();
            match self.send(&plan, &body, emit).await {
                Err(Failure::Refused(refusal))
                    if mends.next().is_some() && self.mend(&mut plan, &body, &refusal).await => {}
                outcome => break outcome,
            }
        };
        match &outcome {
            Ok(_) => {
                if !plan.lessons.has(Quirk::NoImages) && !request.is_aside {
                    *self.images.lock() = plan.images;
                }
                self.trials.note_success(&*self.notebook, model);
            }
            Err(Failure::Refused(refusal)) if refusal.is_overflow() => {
                *self.working.lock() = Some(model.to_owned());
                if let Some(tokens) = too_large::context_in(&refusal.text) {
                    self.trials.begin(model, Lesson::Context(tokens), refusal);
                }
            }
            Err(failure) if failure.is_temporary() => {}
            Err(_) => self.trials.abandon(model),
        }
        outcome
    }

    /// Changes the plan as the refusal asks, and tells whether it is worth sending again.
    async fn mend(&self, plan: &mut Plan<'_>, sent: &serde_json::Value, refusal: &Refusal) -> bool {
        self.trials.note_refusal(plan.model, refusal);
        let lesson = match remedy(plan, sent, refusal) {
            Some(Remedy::Try(lesson)) => Some(lesson),
            Some(Remedy::FindTool(suspect)) => {
                self.find_refused_tool(plan, suspect, refusal.status).await
            }
            Some(Remedy::FewerImages) => {
                let bytes = plan.image_bytes();
                while plan.image_bytes() == bytes {
                    plan.images = plan.images.fewer();
                }
                if !refusal.is_overflow() {
                    return true;
                }
                Some(Lesson::ImageBytes(bytes))
            }
            None => None,
        };
        let Some(lesson) = lesson else { return false };
        if lesson == Lesson::Quirk(Quirk::NoImages) {
            plan.images = Images::None;
        }
        plan.lessons.add(lesson.clone());
        self.trials.begin(plan.model, lesson, refusal);
        true
    }

    fn lessons(&self, model: &str) -> Lessons {
        self.trials.lessons(&*self.notebook, model)
    }

    async fn send(
        &self,
        plan: &Plan<'_>,
        body: &serde_json::Value,
        emit: Emit<'_>,
    ) -> Result<Answer, Failure> {
        let (name, silence) = (&self.endpoint.name, self.patience.silence);
        let response =
            stream::patiently(name, silence, self.endpoint.send("chat/completions", Some(body)))
                .await??;
        // What an earlier try wrote stays until this one has something to put in its place.
        let notices = plan.notices().into_iter().map(Chunk::Notice);
        let mut opening =
            Some([Chunk::Restart, Chunk::Model(plan.model.to_owned())].into_iter().chain(notices));
        let mut has_text = false;
        let mut pass_on = |chunk: Chunk| {
            opening.take().into_iter().flatten().for_each(emit);
            match &chunk {
                Chunk::Text(text) => has_text |= !text.trim().is_empty(),
                Chunk::TextWasReasoning => has_text = false,
                _ => {}
            }
            emit(chunk);
        };
        let assembler =
            Assembler::new(plan.tools()).continuing(plan.request.reply.cut_off_text().is_some());
        let mut overlap = Overlap::new(plan.request.reply);
        let mut receive = |chunk| overlap.push(chunk, &mut pass_on);
        let mut answer = stream::read(name, response, assembler, silence, &mut receive).await?;
        overlap.release(&mut pass_on);
        // The text may have been whole after all.
        answer.completion.needs_no_text = overlap.was_repeated;
        has_text |= overlap.was_repeated;
        if let Some(problem) = answer.flaw {
            return Err(problem.into());
        }
        if !has_text && answer.completion.calls.is_empty() && !answer.completion.cut_short {
            return Err(Failure::Empty);
        }
        opening.into_iter().flatten().for_each(emit);
        Ok(answer)
    }

    /// The request was made to fit `from`, so it has to be made again for a model whose context is smaller.
    fn moved(&self, from: &str, to: String) -> Result<String> {
        let context = |model| self.known_context(model).unwrap_or(DEFAULT_CONTEXT);
        if context(&to) >= context(from) {
            return Ok(to);
        }
        let problem = Problem::new(
            Code::ContextFull,
            format!("The request was not made to fit {to}."),
            "Retry.",
        );
        *self.working.lock() = Some(to);
        Err(problem)
    }

    fn known_context(&self, model: &str) -> Option<u64> {
        self.notebook
            .settings(model)
            .context_size
            .into_iter()
            .chain(self.lessons(model).context)
            .min()
    }

    /// Some servers answer to any name with the one model that they have.
    async fn real_name(&self, asked: String, reported: Option<String>) -> String {
        let is_first_answer = matches!(self.choice, Choice::FirstOf(_))
            && self.working.lock().as_ref() != Some(&asked);
        match reported.filter(|reported| is_first_answer && !reported.starts_with(&asked)) {
            Some(reported)
                if self
                    .endpoint
                    .models()
                    .await
                    .is_ok_and(|listed| listed.contains(&reported) && !listed.contains(&asked)) =>
            {
                reported
            }
            _ => asked,
        }
    }

    /// Waits before another try, or tells that there is to be none.
    async fn pause(
        &self,
        failure: &Failure,
        model: &str,
        number: u32,
        limit: u32,
        emit: Emit<'_>,
    ) -> bool {
        // Jitter keeps chats that failed together from coming back together.
        let backoff = self.patience.backoff;
        let jittered = |pause: Duration| pause.mul_f64(0.75 + fastrand::f64() / 2.0);
        let backoff = Backoff {
            first: jittered(backoff.first),
            longest: jittered(backoff.longest),
            ..backoff
        };
        let Some(pause) = backoff
            .pause(number - 1, failure.retry_after())
            .filter(|_| failure.is_temporary() && number <= limit)
        else {
            return false;
        };
        let at = jiff::Timestamp::now().as_millisecond()
            + i64::try_from(pause.as_millis()).unwrap_or_default();
        emit(Chunk::Retry(Retry::new(
            number,
            limit,
            at,
            failure.explain(&self.endpoint, Some(model)),
        )));
        tokio::time::sleep(pause).await;
        true
    }
}

#[async_trait]
impl Model for OpenAiModel {
    async fn complete(
        &self,
        request: Request<'_>,
        emit: &(dyn Fn(Chunk) + Sync),
    ) -> Result<Completion> {
        let mut walk = self.walk();
        let mut model = walk.next().await?;
        let (mut retries, mut was_reached) = (0, self.working.lock().is_some());
        loop {
            let failure = match self.ask(request, &model, emit).await {
                Ok(Answer { completion, model: reported, .. }) => {
                    let model = self.real_name(model, reported).await;
                    emit(Chunk::Model(model.clone()));
                    *self.working.lock() = Some(model);
                    return Ok(completion);
                }
                Err(failure) => failure,
            };
            was_reached |= !matches!(failure, Failure::Unreachable(_));
            if failure.is_model_gone() && matches!(self.choice, Choice::FirstOf(_)) {
                let next = walk.next().await?;
                model = self.moved(&model, next)?;
                continue;
            }
            retries += 1;
            let is_unproven =
                matches!(self.choice, Choice::FirstOf(_)) && self.working.lock().is_none();
            if is_unproven
                && failure.is_model_down()
                && retries % TRIES_BEFORE_A_STAND_IN == 0
                && retries <= self.patience.retries
                && let Some(next) = walk.stand_in().await
            {
                model = self.moved(&model, next)?;
                continue;
            }
            let limit = self.patience.retries.min(match was_reached {
                false => RETRIES_IF_NEVER_REACHED,
                true if failure.is_bad_call() => RETRIES_OF_A_BAD_CALL,
                true => u32::MAX,
            });
            if !self.pause(&failure, &model, retries, limit, emit).await {
                return Err(failure.explain(&self.endpoint, Some(&model)));
            }
        }
    }

    async fn limits(&self) -> Option<Limits> {
        let model = match self.candidates().into_iter().next() {
            None if self.dialect == Dialect::Ollama => self.walk().next().await.unwrap_or_default(),
            first => first.unwrap_or_default(),
        };
        let (settings, lessons) = (self.notebook.settings(&model), self.lessons(&model));
        let context = match self.known_context(&model) {
            Some(context) => context,
            None if self.dialect == Dialect::Ollama => {
                ollama::context(&self.endpoint, &model, self.patience.silence)
                    .await
                    .unwrap_or(OLLAMA_CONTEXT)
            }
            None => DEFAULT_CONTEXT,
        };
        let mut limits = Limits::new(context, body::output_limit(&settings, &lessons));
        limits.takes_tools = !lessons.has(Quirk::NoTools);
        limits.needs_all_reasoning = lessons.has(Quirk::NeedsReasoning);
        Some(limits)
    }
}

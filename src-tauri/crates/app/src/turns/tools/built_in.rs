//! The built-in server: a child like any other, except that each call tells it what it may reach.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{
    Arguments, CallContext, Message, Preview, Rehearsal, Tool, ToolGroup, ToolResult, ToolSource,
    ToolSpec,
};
use errand_mcp::ServerState;
use errand_platform::text::clip;
use errand_problem::{Code, Problem, Result};
use errand_toolbox::{
    Caller, Card, Held, KnownPlaces, Mode, Scope, ScopeSource, Service, files_seen,
};
use serde::Deserialize;

use super::Tools;
use super::provenance::Provenance;
use crate::config::GooglePlaces;

const MAX_REQUEST_CHARS: usize = 2_000;
const MAX_KNOWN_PLACE_LISTS: usize = 100;
pub(super) const ORGANIZE: &str = "organize_files";
pub(super) const PLAN_TRIP: &str = "plan_trip";

pub(super) struct Toolbox(pub(super) Tools);

#[async_trait]
impl ScopeSource for Toolbox {
    async fn scope(&self, tool: &str) -> Result<Scope> {
        let Tools { files, web, config, .. } = &self.0;
        let mut scope =
            Scope::new(files.reachable().await?, web.for_call(Service::for_tool(tool)).await?);
        scope.program = Some(config.program().to_owned());
        scope.indexes = Some(files.search_indexes());
        Ok(scope)
    }
}

#[async_trait]
impl ToolSource for Toolbox {
    async fn tools(&self) -> Vec<Arc<dyn Tool>> {
        let specs = self.0.servers.toolbox().offered_tools().await;
        specs
            .into_iter()
            .map(|spec| {
                Arc::new(BuiltIn { tools: self.0.clone(), spec, applies: None }) as Arc<dyn Tool>
            })
            .collect()
    }

    fn outage(&self) -> Option<Problem> {
        let toolbox = self.0.servers.toolbox();
        let cause = match toolbox.state() {
            ServerState::Starting => "They are taking too long.".to_owned(),
            state => state.problem()?.message.clone(),
        };
        if !toolbox.known_tools().is_empty() {
            return None;
        }
        Some(Problem::new(
            Code::Server,
            format!("The built-in tools could not be started. {cause}"),
            "Restart Errand. If that doesn't help, install it again.",
        ))
    }
}

pub(super) struct BuiltIn {
    pub(super) tools: Tools,
    pub(super) spec: ToolSpec,
    /// The rehearsal whose changes it makes, if that is its job.
    pub(super) applies: Option<Rehearsal>,
}

#[async_trait]
impl Tool for BuiltIn {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    fn spec_for_model(&self) -> ToolSpec {
        errand_toolbox::spec_for_model(&self.spec)
    }

    fn group(&self) -> Option<ToolGroup> {
        errand_toolbox::group_of(&self.spec.name)
    }

    /// An address of the model's own making could carry the chat's contents away.
    async fn is_safe(&self, arguments: &Arguments, context: &CallContext) -> bool {
        if self.fetches() {
            self.provenance(arguments, context).await != Provenance::Model
        } else {
            let does_nothing =
                self.is_plan() && context.preview.as_ref().is_some_and(|plan| plan.rows.is_empty());
            self.spec.read_only
                || does_nothing
                || self.applies.as_ref().is_some_and(|held| !held.needs_approval())
        }
    }

    fn can_be_held_back(&self) -> bool {
        !self.spec.read_only && self.applies.is_none()
    }

    async fn preview(
        &self,
        arguments: &Arguments,
        context: &CallContext,
    ) -> Result<Option<Preview>, ToolResult> {
        if self.spec.read_only {
            return Ok(None);
        }
        let result = self.send(arguments, Mode::Preview, context).await?;
        let preview = result.structured.as_ref().and_then(|value| Preview::deserialize(value).ok());
        preview.map(Some).ok_or(result)
    }

    async fn call(&self, arguments: Arguments, context: &CallContext) -> ToolResult {
        self.run(arguments, context).await.unwrap_or_else(ToolResult::from)
    }
}

impl BuiltIn {
    async fn run(&self, arguments: Arguments, context: &CallContext) -> Result<ToolResult> {
        // Only someone who saw the diff, or a model that may build on it, relies on the file being as it was.
        let mode = context
            .preview
            .as_ref()
            .filter(|_| context.approved || context.is_by_model())
            .map_or(Mode::Run, |preview| Mode::RunIfUnchanged(preview.hash.clone()));
        let mut result = self.send(&arguments, mode, context).await?;
        if self.can_be_held_back() && context.rehearsal.is_some() && !result.is_error {
            result.excerpt =
                Some(Box::new(ToolResult::text("Held back until the script has ended.")));
        } else if context.depth > 0 {
            let offset = arguments.get("offset").and_then(|offset| offset.as_u64()).unwrap_or(0);
            let page = Card::of(&result).and_then(|card| card.first_page(offset as usize));
            result.excerpt = page.map(|card| Box::new(card.into()));
        }
        if let Some(Card::Places(card)) = Card::of(&result)
            && card.source.service == Service::GooglePlaces
            && self.tools.config.settings()?.google_places != GooglePlaces::Details
        {
            result.stand_in = Some(Box::new(
                Card::Places(card.without_details(text(&arguments, "location"))).into(),
            ));
        }
        Ok(result)
    }

    /// Sends the call, and again for each folder that it needs and the user then grants.
    async fn send(
        &self,
        arguments: &Arguments,
        mode: Mode,
        context: &CallContext,
    ) -> Result<ToolResult> {
        loop {
            let result = self.send_once(arguments, mode.clone(), context).await?;
            let is_outside =
                result.problem().is_some_and(|problem| problem.code == Code::NotGranted);
            if !is_outside
                || !context.waiting(self.tools.offer_folder(&context.chat, arguments)).await?
            {
                return Ok(result);
            }
        }
    }

    async fn send_once(
        &self,
        arguments: &Arguments,
        mode: Mode,
        context: &CallContext,
    ) -> Result<ToolResult> {
        let mut scope = Toolbox(self.tools.clone()).scope(&self.spec.name).await?;
        (scope.mode, scope.caller) = (mode, self.caller(context));
        // Undo is found through the chat, so a call outside one saves nothing.
        scope.undo = self
            .tools
            .running
            .get(&context.chat)
            .filter(|running| running.is_stored)
            .map(|_| (self.tools.history.undo_folder(), context.call.clone()));
        scope.left_out.clone_from(&context.left_out);
        scope.held = self.held(context)?;
        if self.spec.name == PLAN_TRIP {
            scope.known_places = self.known_places(context).await;
        }
        if !self.spec.read_only {
            scope.undo_limit = Some(self.tools.config.settings()?.undo.checked()?.bytes());
        }
        let (name, arguments) = match self.applies {
            Some(_) => (
                ORGANIZE,
                &Arguments::from_iter([("operations".to_owned(), serde_json::json!([]))]),
            ),
            None => (self.spec.name.as_str(), arguments),
        };
        scope.web.url_is_trusted = self.fetches()
            && (context.approved || self.provenance(arguments, context).await == Provenance::Typed);
        let scope = serde_json::to_value(scope).map_err(|_| {
            Problem::invalid(
                "The name of a folder is not valid Unicode.",
                "Rename it, or use another.",
            )
        })?;
        let meta = Arguments::from_iter([(Scope::META_KEY.to_owned(), scope)]);
        Ok(self
            .tools
            .servers
            .toolbox()
            .for_call(context)
            .call_tool_with_meta(name, arguments.clone(), meta)
            .await)
    }

    fn held(&self, context: &CallContext) -> Result<Option<Held>> {
        let folder = |rehearsal: &Rehearsal| rehearsal.folder().map(ToOwned::to_owned);
        Ok(match (&self.applies, &context.rehearsal) {
            (Some(own), _) => folder(own).map(Held::Apply),
            (_, Some(rehearsal)) if self.can_be_held_back() => {
                let parent = self.tools.files.rehearsal_folder();
                errand_platform::files::create_private_folder(&parent)?;
                Some(Held::Join(rehearsal.folder_in(&parent)?.to_owned()))
            }
            (_, rehearsal) => rehearsal.as_ref().and_then(folder).map(Held::Join),
        })
    }

    fn is_plan(&self) -> bool {
        self.spec.name == ORGANIZE || self.applies.is_some()
    }

    fn caller(&self, context: &CallContext) -> Caller {
        if context.depth > 0 {
            Caller::Script
        } else if !context.is_by_model() {
            Caller::User
        } else {
            let calls =
                if self.spec.name == "edit_file" { context.seen_calls() } else { Vec::new() };
            Caller::Model {
                seen: files_seen(&calls),
                request: clip(&context.request(), MAX_REQUEST_CHARS),
            }
        }
    }

    fn fetches(&self) -> bool {
        self.spec.name == "fetch_url"
    }

    async fn provenance(&self, arguments: &Arguments, context: &CallContext) -> Provenance {
        Provenance::of(text(arguments, "url"), &self.messages(context).await)
    }

    async fn known_places(&self, context: &CallContext) -> Vec<KnownPlaces> {
        let mut messages = self.messages(context).await;
        self.tools.history.unstored().restore(&mut messages);
        let calls = messages.iter().rev().flat_map(|message| message.calls().rev());
        let calls = calls.filter(|call| matches!(call.name.as_str(), "find_locations" | PLAN_TRIP));
        let cards = calls.filter_map(|call| Card::of(call.result.as_ref()?));
        cards.flat_map(KnownPlaces::on).take(MAX_KNOWN_PLACE_LISTS).collect()
    }

    /// A call made outside any chat has none.
    async fn messages(&self, context: &CallContext) -> Vec<Message> {
        let chat = context.chat.clone();
        let stored = self.tools.history.with_store(move |store| store.light_messages(&chat, 0));
        stored.await.unwrap_or_default()
    }
}

pub(super) fn text<'a>(arguments: &'a Arguments, name: &str) -> &'a str {
    arguments.get(name).and_then(|value| value.as_str()).unwrap_or_default()
}

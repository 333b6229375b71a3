//! The one registry, and calls made with no model.

use std::sync::Arc;

use errand_agent::{
    CallState, Change, Decision, Message, Role, Tool, ToolCall, ToolRegistry, ToolResult, ToolSpec,
    Turn, Unattended,
};
use errand_problem::{Code, Problem, Result};
use errand_store::ChatOptions;

use crate::App;
use crate::scripts::{Authoring, ChatHandlers, SavedTools};
use crate::toolbox::Toolbox;
use crate::turns::take;

impl App {
    /// Every tool that a model would be offered now.
    pub async fn list_tools(&self) -> Result<Vec<ToolSpec>> {
        self.sync_servers_or_go_on().await;
        Ok(self.registry("").tools().await.iter().map(|tool| tool.spec().clone()).collect())
    }

    /// Calls a tool with JSON arguments. Asking for it is the user's approval, but a rule that denies it still holds.
    pub async fn call_tool(&self, name: String, arguments: String) -> Result<ToolResult> {
        let call =
            self.users_own_turn().call_requested(self.find_tool(&name).await?, arguments).await?;
        Ok(call.result.unwrap_or_default())
    }

    /// Starts such a call as a turn that is stored nowhere. `run` is any new id: it stands for the chat in
    /// the turn's events, and in `answer` and `stop`.
    pub async fn try_tool(&self, run: String, name: String, arguments: String) -> Result<()> {
        let tool = self.find_tool(&name).await?;
        self.launch_call(run, tool, arguments)
    }

    pub(crate) fn launch_call(
        &self,
        run: String,
        tool: Arc<dyn Tool>,
        arguments: String,
    ) -> Result<()> {
        if self.live(&run).is_some() {
            return Err(Problem::new(
                Code::Busy,
                "That call is still running.",
                "Wait for it, or stop it.",
            ));
        }
        self.launch(run, None, None, Message::new(Role::Assistant, Vec::new()), |mut turn| {
            self.equip(&mut turn, &ChatOptions::default());
            async move {
                match turn.call_requested(tool, arguments).await {
                    Ok(_) => turn.reply.snapshot().0,
                    Err(problem) => turn.finish(Err(problem)).await,
                }
            }
        });
        Ok(())
    }

    /// Runs a read-only built-in call again in its place: Retry on its error, or Reload on its card.
    pub async fn repeat_call(&self, chat: String, call: String) -> Result<ToolCall> {
        let (lock, messages) = self
            .with_store(move |store| Ok((take(store, &chat)?, store.light_messages(&chat, 0)?)))
            .await?;
        let refusal =
            || Problem::invalid("That call can't be repeated.", "Ask for it in a new message.");
        let mut message = messages
            .into_iter()
            .find(|message| message.calls().any(|own| own.id == call))
            .ok_or_else(refusal)?;
        let (position, old) =
            message.calls_mut().find(|(_, own)| own.id == call).ok_or_else(refusal)?;
        let has_run = matches!(old.state, CallState::Done | CallState::Failed);
        let tool = self
            .built_in_tools()
            .find(&old.name)
            .await
            .filter(|tool| has_run && tool.spec().read_only)
            .ok_or_else(refusal)?;

        let mut turn = self.users_own_turn();
        turn.chat = lock.chat().to_owned();
        let new = turn.call_requested(tool, old.arguments.to_string()).await?;
        if let Some(result) =
            new.result.as_ref().filter(|result| result.is_error && old.state == CallState::Done)
        {
            // A failed reload must not take the card's place.
            return Err(result
                .problem()
                .unwrap_or_else(|| Problem::new(Code::Service, result.to_text(), "Try again.")));
        }
        (old.state, old.result, old.duration_ms) = (new.state, new.result, new.duration_ms);
        let repeated = old.clone();
        let change = Change::new(&message, [position]);
        self.0.unstored.keep(&change);
        self.with_store(move |store| store.save(&lock, &change)).await.map(|()| repeated)
    }

    /// For a call that the user asked for by name, with nobody to ask about anything more.
    pub(crate) fn users_own_turn(&self) -> Turn {
        let mut turn = Turn::new(Vec::new(), Arc::new(Unattended(Decision::Deny)));
        self.equip(&mut turn, &ChatOptions::default());
        turn
    }

    /// Gives a turn the gate, the handlers, and the tools that its chat has not switched off.
    pub(crate) fn equip(&self, turn: &mut Turn, options: &ChatOptions) {
        let (servers, tools) = (options.servers_off.clone(), options.tools_off.clone());
        let mut registry = self.registry(&turn.chat);
        registry.retain(move |tool| {
            !tools.contains(&tool.name)
                && !tool.server.as_ref().is_some_and(|server| servers.contains(server))
        });
        (turn.gate, turn.tools) = (self.gate(), Some(registry));
        turn.handlers = Some(Arc::new(ChatHandlers::new(
            self.clone(),
            turn.chat.clone(),
            options.handlers_off.clone(),
        )));
    }

    fn registry(&self, chat: &str) -> ToolRegistry {
        let mut registry = self.own_tools(chat);
        registry.add_source(self.0.hub.clone());
        registry
    }

    /// All but the servers' tools.
    pub(crate) fn own_tools(&self, chat: &str) -> ToolRegistry {
        let mut registry = self.built_in_tools();
        registry.add_source(Arc::new(Authoring { app: self.clone(), chat: chat.to_owned() }));
        registry.add_source(Arc::new(SavedTools(self.clone())));
        registry
    }

    pub(crate) async fn find_tool(&self, name: &str) -> Result<Arc<dyn Tool>> {
        let found = if name.contains("__") {
            self.sync_servers().await?;
            self.0.hub.find(name).await?
        } else {
            // It may call a server's tools in turn.
            self.sync_servers_or_go_on().await;
            self.own_tools("").find(name).await
        };
        let unknown = || {
            Problem::new(
                Code::NotFound,
                format!("There is no tool named `{name}`."),
                "Choose one from the list of tools (`errand tools list`).",
            )
        };
        found.ok_or_else(|| self.registry("").why_missing(name).unwrap_or_else(unknown))
    }

    fn built_in_tools(&self) -> ToolRegistry {
        let mut registry = ToolRegistry::default();
        registry.add_source(Arc::new(Toolbox(self.clone())));
        // Offered first, these two draw a small model's calls away from the right tool.
        errand_toolbox::native::register(&mut registry);
        registry
    }
}

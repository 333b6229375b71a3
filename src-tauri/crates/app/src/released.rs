//! The methods that `App` had when it was released. Each forwards to its owner, and this list never grows.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use errand_agent::{Attachment, Effect, MessageId, Subject, ToolCall, ToolResult, ToolSpec};
use errand_problem::{Problem, Result};
use jiff::civil::DateTime;
use serde_json::Value;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::*;

macro_rules! forward {
    ($(async $owner:ident.$name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        impl App {$(
            #[doc = concat!("The same as `app.", stringify!($owner), "().", stringify!($name), "(…)`.")]
            pub async fn $name(&self, $($argument: $kind),*) $(-> $result)? {
                self.$owner().$name($($argument),*).await
            }
        )*}
    };
    ($($owner:ident.$name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        impl App {$(
            #[doc = concat!("The same as `app.", stringify!($owner), "().", stringify!($name), "(…)`.")]
            pub fn $name(&self, $($argument: $kind),*) $(-> $result)? {
                self.$owner().$name($($argument),*)
            }
        )*}
    };
}

forward! {
    config.data_folder() -> &Path;
    config.webview_folder() -> PathBuf;
    config.start_logging();
    config.zoom() -> f64;
    events.announce_menu(item: &str);
    events.subscribe() -> UnboundedReceiver<Event>;
    history.history_to_import() -> Option<PathBuf>;
    servers.server_file_problem() -> Option<Problem>;
}

forward! {
    async config.open_link(url: String) -> Result<()>;
    async config.set_chat_settings(settings: ChatSettings) -> Result<()>;
    async config.preferences() -> Result<Preferences>;
    async config.set_home_location(place: String) -> Result<()>;
    async config.set_google_places(choice: GooglePlaces) -> Result<()>;
    async config.set_offline(offline: bool) -> Result<()>;
    async config.set_zoom(zoom: f64) -> Result<()>;
    async keys.list_keys() -> Result<KeyList>;
    async keys.set_key(name: String, value: String, keep: Keep) -> Result<()>;
    async keys.import_keys_from(path: &Path) -> Result<Vec<ImportedKey>>;
    async keys.remove_key(name: String) -> Result<()>;
    async history.show_message(chat: String, message: MessageId) -> Result<u32>;
    async history.fork_chat(chat: String, message: MessageId) -> Result<String>;
    async history.search(text: String, chat: Option<String>, before: Option<MessageId>, count: u32) -> Result<Vec<Hit>>;
    async history.rename_chat(chat: String, title: String) -> Result<()>;
    async history.save_folder(folder: Folder) -> Result<String>;
    async history.remove_folder(folder: String) -> Result<()>;
    async history.save_draft(chat: Option<String>, draft: Draft) -> Result<()>;
    async history.load_draft(chat: Option<String>) -> Result<Draft>;
    async history.list_backups() -> Result<Backups>;
    async history.newest_good_backup() -> Result<Option<Backup>>;
    async history.back_up() -> Result<PathBuf>;
    async history.back_up_into(folder: PathBuf) -> Result<PathBuf>;
    async history.back_up_daily() -> Result<()>;
    async history.choose_backup_folder() -> Result<()>;
    async history.export_history(chat: Option<String>, format: ExportFormat, output: impl Write + Send + 'static) -> Result<()>;
    async history.import_history(path: PathBuf) -> Result<ImportReport>;
    async history.import_chats(offered: bool) -> Result<Option<ImportReport>>;
    async history.start_tour() -> Result<String>;
    async history.list_rules() -> Result<Vec<RuleView>>;
    async history.remove_rule(subject: Subject, chat: Option<String>) -> Result<()>;
    async providers.list_providers() -> Result<Vec<ProviderView>>;
    async providers.add_provider(name: String, url: String) -> Result<String>;
    async providers.remove_provider(provider: String) -> Result<()>;
    async providers.set_base_url(provider: String, url: String) -> Result<()>;
    async providers.find_local_servers() -> Result<Vec<LocalServer>>;
    async providers.set_preferred_models(provider: String, models: Option<Vec<String>>) -> Result<()>;
    async providers.list_models(provider: String) -> Result<Vec<String>>;
    async providers.check_key(provider: String) -> Result<KeyCheck>;
    async providers.find_working_model(provider: String) -> Result<String>;
    async providers.model_settings(provider: String, model: String) -> Result<ModelView>;
    async providers.set_model_settings(provider: String, model: String, settings: ModelSettings) -> Result<()>;
    async servers.list_resources() -> Result<Offered<Resource>>;
    async servers.list_prompts() -> Result<Offered<Prompt>>;
    async servers.attach_resource(server: String, uri: String) -> Result<Vec<Attachment>>;
    async servers.get_prompt(server: String, name: String, arguments: BTreeMap<String, String>) -> Result<Draft>;
    async servers.list_server_sources() -> Result<Vec<AppList>>;
    async servers.preview_servers(source: ServerSource) -> Result<Vec<ImportedServer>>;
    async servers.add_servers(source: ServerSource, choices: Vec<ServerChoice>, keep: Keep) -> Result<Vec<ImportedServer>>;
    async servers.list_servers() -> Result<Vec<ServerView>>;
    async servers.connect_servers(only: Option<&str>) -> Result<Vec<ServerView>>;
    async servers.save_server(previous: Option<String>, name: String, transport: Transport, keep: Keep) -> Result<()>;
    async servers.remove_server(name: String) -> Result<()>;
    async servers.set_server_enabled(name: String, enabled: bool) -> Result<()>;
    async servers.restart_server(name: String) -> Result<()>;
    async servers.server_log(name: String) -> Result<Vec<LogLine>>;
    async servers.server_details(name: String) -> Result<ServerDetails>;
    async servers.sign_in(name: String) -> Result<Option<Problem>>;
    async servers.cancel_sign_in() -> Result<()>;
    async servers.sign_out(name: String) -> Result<()>;
    async library.list_scripts() -> Result<Vec<ScriptView>>;
    async library.list_templates() -> Result<Vec<Template>>;
    async library.remove_script(name: String) -> Result<()>;
    async library.set_script_enabled(name: String, enabled: bool) -> Result<()>;
    async library.set_script_paused(name: String, paused: bool) -> Result<()>;
    async library.order_handlers(names: Vec<String>) -> Result<()>;
    async library.script_versions(name: String) -> Result<Vec<ScriptVersion>>;
    async library.script_runs(name: String) -> Result<Vec<ScriptRun>>;
    async library.latest_results() -> Result<Vec<FlowResult>>;
    async web.map_image(path: &str, query: &str) -> Result<Vec<u8>>;
    async web.list_services() -> Result<Vec<ToolService>>;
    async web.test_service(tool: String) -> Result<()>;
    async files.attach_file(path: &Path) -> Result<Attachment>;
    async files.announce_dropped(paths: Vec<PathBuf>);
    async files.file_state(call: String, path: String) -> Result<FileState>;
    async files.open_file(path: String) -> Result<()>;
    async files.save_file_as(path: String) -> Result<Option<String>>;
    async files.undo_call(call: String) -> Result<()>;
    async files.undo_turn(chat: String) -> Result<Vec<Result<PathBuf>>>;
    async files.grant_folder() -> Result<()>;
    async files.revoke_folder(folder: String) -> Result<()>;
    async turns.choose_model(provider: String, model: Option<String>) -> Result<()>;
    async turns.edit_message(chat: String, message: MessageId, draft: Draft) -> Result<()>;
    async turns.regenerate(chat: String, message: MessageId, model: Option<ModelChoice>) -> Result<()>;
    async turns.list_chats() -> Result<Vec<ChatListing>>;
    async turns.list_chats_in(place: Place, offset: u32, count: u32) -> Result<ChatList>;
    async turns.open_chat(chat: String) -> Result<Chat>;
    async turns.open_chat_page(chat: String, end: Option<u32>, count: u32) -> Result<Chat>;
    async turns.file_chat(chat: String, filing: Filing) -> Result<()>;
    async turns.delete_chat(chat: String) -> Result<()>;
    async turns.empty_trash() -> Result<()>;
    async turns.queue_message(chat: String, draft: Draft) -> Result<()>;
    async turns.restore_backup(backup: Option<PathBuf>) -> Result<Option<PathBuf>>;
    async turns.answer(chat: String, question: String, answer: Answer) -> Result<()>;
    async turns.try_script(run: String, script: Value, arguments: String) -> Result<()>;
    async turns.try_tool(run: String, name: String, arguments: String) -> Result<()>;
    async turns.send(chat: Option<String>, text: String) -> Result<String>;
    async turns.send_draft(chat: Option<String>, draft: Draft) -> Result<String>;
    async turns.resume(chat: String) -> Result<()>;
    async turns.resume_direct(chat: String) -> Result<()>;
    async turns.stop(chat: String) -> Result<()>;
    async tools.list_suggestions() -> Result<Vec<Suggestion>>;
    async tools.set_rule(subject: Subject, effect: Effect) -> Result<()>;
    async tools.review_script(script: Value) -> Result<Review>;
    async tools.keep_script(script: Value, hash: String, unasked: bool) -> Result<()>;
    async tools.serve_tools() -> Result<()>;
    async tools.serve_tools_and_scripts() -> Result<()>;
    async tools.list_tools() -> Result<Vec<ToolSpec>>;
    async tools.call_tool(name: String, arguments: String) -> Result<ToolResult>;
    async tools.repeat_call(chat: String, call: String) -> Result<ToolCall>;
    async jobs.run_due_flows(now: DateTime) -> Result<()>;
    async jobs.watch();
    async health.doctor(online: bool) -> Vec<Check>;
    async health.status() -> Result<AppStatus>;
}

impl App {
    /// The same as [`Tools::serve_tools_to_parent`].
    pub async fn serve_tools_to_parent() -> Result<()> {
        Tools::serve_tools_to_parent().await
    }
}

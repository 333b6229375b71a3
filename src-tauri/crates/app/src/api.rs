//! The commands that the page may run. This one list makes both the dispatcher and the TypeScript types.

#[cfg(test)]
mod bindings;

use std::collections::BTreeMap;
use std::path::PathBuf;

use errand_agent::{Attachment, Effect, MessageId, Subject, ToolCall, ToolSpec};
use errand_problem::{Problem, Result};
use errand_toolbox::Units;
use serde::Deserialize;
use serde_json::Value;

use crate::providers::ModelLessons;
use crate::*;

macro_rules! commands {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        impl App {
            /// Runs the method named `command`, with an object of its arguments.
            pub async fn request(&self, command: &str, arguments: Value) -> Result<Value> {
                match command {
                    $(stringify!($name) => {
                        #[derive(Deserialize)]
                        struct Arguments { $($argument: $kind),* }
                        // The cause is left out, since it would quote an argument, which may be a key.
                        let wrong = |_| Problem::internal(concat!("wrong arguments for ", stringify!($name)));
                        let Arguments { $($argument),* } = serde_json::from_value(arguments).map_err(wrong)?;
                        let result: $result = Box::pin(self.$name($($argument),*)).await?;
                        serde_json::to_value(result).map_err(Problem::internal)
                    })*
                    _ => Err(Problem::internal(format!("there is no command {command}"))),
                }
            }
        }

        #[cfg(test)]
        fn declare_commands(bindings: &mut bindings::Bindings) {
            $(
                let arguments = [$((stringify!($argument), bindings.name::<$kind>())),*];
                bindings.command::<$result>(stringify!($name), &arguments);
            )*
        }
    };
}

commands! {
    status() -> AppStatus;
    finish_setup() -> ();
    set_offline(offline: bool) -> ();
    set_max_rounds(rounds: u32) -> ();
    open_link(url: String) -> ();
    load_image(url: String) -> String;
    set_zoom(zoom: f64) -> ();
    set_theme(theme: Theme) -> ();

    list_chats_in(place: Place, offset: u32, count: u32) -> ChatList;
    open_chat_page(chat: String, end: Option<u32>, count: u32) -> Chat;
    search(text: String, chat: Option<String>, before: Option<MessageId>, count: u32) -> Vec<Hit>;
    search_titles(text: String, count: u32) -> Vec<Hit>;
    show_message(chat: String, message: MessageId) -> u32;
    edit_message(chat: String, message: MessageId, draft: Draft) -> ();
    regenerate(chat: String, message: MessageId, model: Option<ModelChoice>) -> ();
    fork_chat(chat: String, message: MessageId) -> String;
    file_chat(chat: String, filing: Filing) -> ();
    empty_trash() -> ();
    list_folders() -> Vec<Folder>;
    save_folder(folder: Folder) -> String;
    remove_folder(folder: String) -> ();
    save_draft(chat: Option<String>, draft: Draft) -> ();
    load_draft(chat: Option<String>) -> Draft;
    queue_message(chat: String, draft: Draft) -> ();
    unqueue_message(chat: String, id: i64) -> ();
    rename_chat(chat: String, title: String) -> ();
    delete_chat(chat: String) -> ();
    send_draft(chat: Option<String>, draft: Draft) -> String;
    read_attachment(name: String, data: String) -> Attachment;
    set_chat_options(chat: String, options: ChatOptions) -> ();
    resume(chat: String) -> ();
    resume_direct(chat: String) -> ();
    stop(chat: String) -> ();
    answer(chat: String, question: String, answer: Answer) -> ();

    export_chats(chat: Option<String>, format: ExportFormat) -> Option<PathBuf>;
    import_chats(offered: bool) -> Option<ImportReport>;
    import_folder() -> Option<ImportReport>;
    start_tour() -> String;
    list_backups() -> Backups;
    newest_good_backup() -> Option<Backup>;
    back_up() -> PathBuf;
    choose_backup_folder() -> ();
    restore_backup(backup: Option<PathBuf>) -> Option<PathBuf>;
    restore_history(backup: Option<PathBuf>) -> RestoreReport;

    list_providers() -> Vec<ProviderView>;
    list_models(provider: String) -> Vec<String>;
    choose_model(provider: String, model: Option<String>) -> ();
    set_base_url(provider: String, url: String) -> ();
    check_key(provider: String) -> KeyCheck;
    add_provider(name: String, url: String) -> String;
    remove_provider(provider: String) -> ();
    find_local_servers() -> Vec<LocalServer>;
    find_working_model(provider: String) -> String;
    set_preferred_models(provider: String, models: Option<Vec<String>>) -> ();
    model_settings(provider: String, model: String) -> ModelView;
    set_model_settings(provider: String, model: String, settings: ModelSettings) -> ();
    list_lessons(provider: String) -> Vec<ModelLessons>;
    forget_lessons(provider: String, model: String) -> ();
    chat_settings() -> ChatSettings;
    set_chat_settings(settings: ChatSettings) -> ();

    file_state(call: String, path: String) -> FileState;
    open_file(path: String) -> ();
    reveal_file(path: String) -> ();
    save_file_as(path: String) -> Option<String>;
    undo_call(call: String) -> ();
    grant_folder() -> ();
    revoke_folder(folder: String) -> ();

    preferences() -> Preferences;
    set_home_location(place: String) -> ();
    set_units(units: Option<Units>) -> ();
    set_searxng_url(url: String) -> ();
    set_google_places(choice: GooglePlaces) -> ();
    list_services() -> Vec<ToolService>;
    test_service(tool: String) -> ();

    list_keys() -> KeyList;
    set_key(name: String, value: String, keep: Keep) -> ();
    remove_key(name: String) -> ();
    import_keys() -> Option<Vec<ImportedKey>>;

    list_servers() -> Vec<ServerView>;
    save_server(previous: Option<String>, name: String, transport: Transport, keep: Keep) -> ();
    save_server_with(previous: Option<String>, name: String, transport: Transport, secrets: SecretChoices, keep: Keep) -> ();
    server_values(previous: Option<String>, transport: Transport, secrets: SecretChoices) -> Vec<ServerValue>;
    remove_server(name: String) -> ();
    set_server_enabled(name: String, enabled: bool) -> ();
    restart_server(name: String) -> ();
    server_log(name: String) -> Vec<LogLine>;
    server_details(name: String) -> ServerDetails;
    sign_in(name: String) -> Option<Problem>;
    cancel_sign_in() -> ();
    sign_out(name: String) -> ();
    list_server_sources() -> Vec<AppList>;
    pick_server_file() -> Option<PathBuf>;
    preview_servers(source: ServerSource) -> Vec<ImportedServer>;
    add_servers(source: ServerSource, choices: Vec<ServerChoice>, keep: Keep) -> Vec<ImportedServer>;
    list_resources() -> Offered<Resource>;
    attach_resource(server: String, uri: String) -> Vec<Attachment>;
    list_prompts() -> Offered<Prompt>;
    get_prompt(server: String, name: String, arguments: BTreeMap<String, String>) -> Draft;

    list_tools() -> Vec<ToolSpec>;
    try_tool(run: String, name: String, arguments: String) -> ();
    repeat_call(chat: String, call: String) -> ToolCall;
    list_commands() -> Vec<SlashCommand>;
    list_suggestions() -> Vec<Suggestion>;

    list_scripts() -> Vec<ScriptView>;
    list_templates() -> Vec<Template>;
    review_script(script: Value) -> Review;
    keep_script(script: Value, hash: String, unasked: bool) -> ();
    try_script(run: String, script: Value, arguments: String) -> ();
    remove_script(name: String) -> ();
    set_script_enabled(name: String, enabled: bool) -> ();
    set_script_paused(name: String, paused: bool) -> ();
    order_handlers(names: Vec<String>) -> ();
    script_versions(name: String) -> Vec<ScriptVersion>;
    script_runs(name: String) -> Vec<ScriptRun>;
    latest_results() -> Vec<FlowResult>;
    read_script(name: String, data: String) -> Script;
    export_script(name: String) -> Option<PathBuf>;
    script_settings() -> ScriptSettings;
    set_script_settings(settings: ScriptSettings) -> ();

    list_rules() -> Vec<RuleView>;
    set_rule(subject: Subject, effect: Effect) -> ();
    remove_rule(subject: Subject, chat: Option<String>) -> ();
}

//! Settings, chats, and the one API that the window and the command line both call.
//!
//! Commands are methods of [`App`]; what happens afterwards comes as [`Event`]s.

mod api;
mod attachments;
mod branches;
mod chats;
mod context;
mod direct;
mod doctor;
mod draft;
mod events;
mod files;
mod history;
mod host;
mod images;

mod instructions;
mod keys;
mod logging;
mod maps;
mod offerings;
mod provenance;
mod providers;
mod questions;
mod queue;
mod rules;
mod scripts;
mod server_import;
mod server_secrets;
mod servers;
mod services;
mod settings;
mod sign_in;
mod state;
mod status;
mod titles;
mod toolbox;
mod tools;
mod turns;
mod unstored;
mod watch;
mod words;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};
use std::time::SystemTime;

use errand_agent::CancellationToken;
use errand_mcp::{Hub, McpClient, Services};
use errand_platform::{Env, Http, Keychain, Paths};
use errand_problem::{Problem, Result};
use errand_store::Store;
use errand_toolbox::TileCache;
use parking_lot::Mutex;

#[doc(hidden)]
pub use attachments::{PDF_READER_COMMAND, read_pdf_for_parent};
pub use branches::ModelChoice;
pub use chats::{Chat, ChatList, ChatListing};
pub use direct::{DIRECT_MODE, SlashCommand, Suggestion};
pub use doctor::{Check, Verdict};
pub use draft::Draft;
pub use errand_llm::{KeyCheck, ModelSettings};
pub use errand_mcp::config::{AppList, Placeholder};
pub use errand_mcp::{
    LogLine, LogSource, OAuthClient, Prompt, RemoteKind, Resource, ServerState, Transport,
};
pub use errand_sandbox::{Review, Script, ScriptKind, Template};
pub use errand_store::{ChatOptions, Filing, Folder, Hit, Place};
pub use events::{Event, ReplyUpdate};
pub use files::FileState;
pub use history::{Backup, Backups, ExportFormat, ImportReport, RestoreReport, Skipped};
pub use host::{Confirmation, Host};
pub use instructions::ChatSettings;
pub use keys::{ImportedKey, Keep, KeyList, KeySource, KeyStatus};
pub use offerings::Offered;
pub use providers::{LocalServer, ModelView, ProviderView};
pub use questions::{Answer, Question, QuestionKind};
pub use queue::Queued;
pub use rules::RuleView;
pub use scripts::{FlowResult, ScriptRun, ScriptSettings, ScriptVersion, ScriptView, Trust};
pub use server_import::{ImportOutcome, ImportedServer, ServerChoice, ServerSource};
pub use server_secrets::{SecretChoices, ServerValue};
pub use servers::{ServerDetails, ServerView};
pub use services::{GooglePlaces, Preferences, ToolService};
pub use status::{AppStatus, Theme};
pub use words::typed;

use events::Events;
use queue::Queue;
use turns::Live;
use unstored::Unstored;

/// What the flags of a command line override.
#[derive(Default)]
#[non_exhaustive]
pub struct Options {
    pub env_file: Option<PathBuf>,
    pub workspace: Option<PathBuf>,
    pub provider: Option<String>,
    pub model: Option<String>,
    pub max_rounds: Option<u32>,
    /// Answer in direct mode even if a model is set up.
    pub direct: bool,
    /// Ask the model for better titles, unless the settings say no.
    pub model_titles: bool,
    /// In place of the process's variables.
    pub env: Option<Env>,
    /// The `errand` program, if it is not beside this one.
    pub program: Option<PathBuf>,
}

/// Cheap to clone. Nothing is opened or started until it is needed.
#[derive(Clone)]
pub struct App(Arc<Inner>);

struct Inner {
    options: Options,
    env: Env,
    /// A `.env` that can't be read may hold anything, so nothing that depends on one goes ahead.
    env_problem: Option<Problem>,
    paths: Paths,
    host: Arc<dyn Host>,
    http: Http,
    keychain: Arc<Keychain>,
    store: tokio::sync::Mutex<Option<Arc<Store>>>,
    history_to_import: OnceLock<Option<PathBuf>>,
    queue: Queue,
    /// When `settings.toml` had last been written, as of the latest look.
    settings_seen: Mutex<Option<SystemTime>>,
    hub: Arc<Hub>,
    /// The `errand` program.
    program: PathBuf,
    toolbox: Mutex<McpClient>,
    tiles: TileCache,
    unstored: Unstored,
    events: Events,
    /// The turns that this program is running, by chat.
    turns: Mutex<HashMap<String, Arc<Live>>>,
    /// Ends the sign-in that is waiting for the browser.
    sign_in: Mutex<CancellationToken>,
}

impl App {
    pub fn new(mut options: Options, host: Arc<dyn Host>) -> Result<Self> {
        let mut env = options.env.take().unwrap_or_else(Env::from_process);
        if let Some(path) = &options.env_file {
            let missing = || Problem::no_file(path);
            env = env.or(Env::read(path)?.ok_or_else(missing)?);
        }
        for path in [&mut options.workspace, &mut options.env_file].into_iter().flatten() {
            *path = Paths::absolute(path)?;
        }
        let paths = Paths::locate(&env)?;
        let home_env = Env::read(&paths.config.join(".env"));
        let env_problem = home_env.as_ref().err().cloned();
        let env = env.or(home_env.ok().flatten().unwrap_or_default());

        let events = Events::default();
        let keychain = Arc::new(Keychain::new(&paths.config));
        // Offline until the settings have been read.
        let http = Http::new(true);
        let mut services = Services::default();
        services.env = env.clone();
        services.keychain = Some(keychain.clone());
        services.http = http.clone();
        services.cache = Some(paths.cache.join("servers"));
        services.on_change = Some(events.announcer(Event::ServersChanged));
        let opener = host.clone();
        services.open_url = Some(Arc::new(move |url| host::open_link(&*opener, url)));
        let program = toolbox::program(&options)?;
        let hub = |app: Weak<Inner>| {
            services.roots = Some(Arc::new(move || {
                app.upgrade().map(|app| Self(app).roots()).unwrap_or_default()
            }));
            Arc::new(Hub::new(services))
        };
        let app = Self(Arc::new_cyclic(|app| Inner {
            toolbox: Mutex::new(toolbox::client(&program, &paths)),
            program,
            sign_in: Mutex::default(),
            tiles: TileCache::new(paths.cache.join("tiles"), maps::TILE_CACHE_BYTES),
            unstored: Unstored::default(),
            hub: hub(app.clone()),
            http,
            store: Default::default(),
            history_to_import: OnceLock::new(),
            queue: Queue::default(),
            settings_seen: Mutex::default(),
            turns: Mutex::default(),
            options,
            env,
            env_problem,
            paths,
            host,
            keychain,
            events,
        }));
        app.guard_keys();
        Ok(app)
    }

    /// Stops every turn, ends every child, and waits for both.
    pub async fn close(&self) {
        self.stop_all().await;
        let toolbox = self.toolbox();
        tokio::join!(self.0.hub.close(), toolbox.close());
    }

    async fn stop_all(&self) {
        let turns: Vec<_> = self.0.turns.lock().values().cloned().collect();
        futures::future::join_all(turns.iter().map(|turn| turn.stop())).await;
    }

    /// Where the window keeps its size and its lock.
    pub fn data_folder(&self) -> &std::path::Path {
        &self.0.paths.data
    }

    /// Where the window's web engine keeps its files.
    pub fn webview_folder(&self) -> PathBuf {
        self.0.paths.cache.join("webview")
    }

    fn env(&self) -> Result<&Env> {
        self.0.env_problem.clone().map_or(Ok(&self.0.env), Err)
    }
}

//! The models and servers that can be downloaded.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;
use std::sync::OnceLock;

use errand_platform::files::read_config;
use errand_platform::pattern;
use errand_platform::text::decimal_size;
use errand_problem::{Code, Problem, Result};
use serde::Deserialize;
use url::Url;

use crate::config::Config;

const ORIGIN_VARIABLE: &str = "ERRAND_URL_MODELS";

#[derive(Deserialize)]
pub(super) struct Catalog {
    /// The best first.
    pub(super) models: Vec<Item>,
    #[serde(default)]
    servers: Vec<Item>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Item {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) url: String,
    pub(super) bytes: u64,
    pub(super) sha256: String,
    pub(super) licence: String,
    #[serde(default)]
    memory_mib: u64,
}

impl Catalog {
    pub(super) fn read(config: &Config) -> Result<Self> {
        let path = config.paths().config.join("models.toml");
        let wrong = |cause: &str| {
            Problem::new(
                Code::Config,
                format!("{} has an error: {cause}.", path.display()),
                "Correct it, or delete it.",
            )
        };
        let own = read_config(&path)?;
        let catalog: Self =
            toml_edit::de::from_str(own.as_deref().unwrap_or(include_str!("models.toml")))
                .map_err(|error| wrong(error.message()))?;
        // Both become names of files.
        let is_plain = |item: &Item| {
            pattern!(r"^[\w][\w.-]*$").is_match(&item.id)
                && pattern!("^[0-9a-fA-F]{64}$").is_match(&item.sha256)
        };
        if catalog.models.iter().chain(&catalog.servers).all(is_plain) {
            Ok(catalog)
        } else {
            Err(wrong("an id or a hash has the wrong form"))
        }
    }

    /// None if there is no build for this computer.
    pub(super) fn server(&self) -> Option<&Item> {
        self.servers.iter().find(|server| server.id == format!("{OS}-{ARCH}"))
    }

    /// The best that this computer's memory holds.
    pub(super) fn recommended(&self) -> Option<&Item> {
        self.models.iter().find(|model| model.memory() <= total_memory())
    }

    /// For a model of this many bytes that did not fit.
    pub(super) fn too_little_memory(&self, what: String, bytes: u64) -> Problem {
        let smaller = self
            .models
            .iter()
            .find(|model| model.bytes < bytes && model.memory() <= total_memory());
        let fix = match smaller {
            Some(model) => format!("Use {}, which is smaller: in Settings, or with `errand models pull {}`.", model.name, model.id),
            None => "No smaller model of Errand's would fit. Use a provider with a key, or a smaller GGUF file of your own.".to_owned(),
        };
        Problem::new(
            Code::ModelUnavailable,
            format!("{what}, and this computer has {}.", decimal_size(total_memory())),
            fix,
        )
    }

    pub(super) fn check_memory(&self, name: &str, bytes: u64, needed: u64) -> Result<()> {
        if needed <= total_memory() {
            Ok(())
        } else {
            Err(self.too_little_memory(
                format!("{name} needs {} of memory", decimal_size(needed)),
                bytes,
            ))
        }
    }
}

impl Item {
    pub(super) fn memory(&self) -> u64 {
        self.memory_mib.saturating_mul(1 << 20)
    }

    pub(super) fn source(&self, config: &Config) -> Result<Url> {
        let wrong = |error| {
            Problem::new(
                Code::Config,
                format!("The address of {} is wrong: {error}.", self.name),
                format!("Check models.toml and {ORIGIN_VARIABLE}."),
            )
        };
        let url = Url::parse(&self.url).map_err(wrong)?;
        config
            .variables()
            .get(ORIGIN_VARIABLE)
            .map_or(Ok(url.clone()), |origin| Url::parse(origin)?.join(url.path()))
            .map_err(wrong)
    }

    /// Another build has another folder.
    pub(super) fn server_folder(&self) -> PathBuf {
        format!("llama.cpp-{}", &self.sha256[..12]).into()
    }
}

/// In bytes. What is free now says little, since systems lend it to their caches.
pub(super) fn total_memory() -> u64 {
    static TOTAL: OnceLock<u64> = OnceLock::new();
    *TOTAL.get_or_init(|| {
        // If it can't be told, no model is refused for it.
        let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
        system.refresh_memory();
        let total =
            system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
        if total == 0 { u64::MAX } else { total }
    })
}

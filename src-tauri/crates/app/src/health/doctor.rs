//! The checks behind `errand doctor`, whose report people paste into bug reports.

use errand_llm::KeyCheck;
use errand_mcp::ServerState;
use errand_platform::text::counted;
use errand_platform::{files, pattern, redact_for_log};
use errand_problem::{Code, Problem, Result};
use errand_toolbox::Service;
use futures::future::join_all;
use serde::Serialize;

use super::Health;
use crate::servers::ServerView;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    pub name: String,
    pub verdict: Verdict,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    Ok,
    /// Something is missing that Errand works without.
    Note,
    Failed,
}

impl Check {
    fn new(name: impl Into<String>, outcome: Result<impl Into<String>>) -> Self {
        let (verdict, detail) = match outcome {
            Ok(detail) => (Verdict::Ok, detail.into()),
            Err(mut problem) => {
                // A server's output, or its answer, may hold anything.
                if let Some((cause, _)) = problem.message.split_once(" Its last output:") {
                    problem.message =
                        format!("{cause} `errand servers logs` shows its last output.");
                }
                problem.message = pattern!(r"(?s)(answered HTTP \d+|refused the request): .*")
                    .replace(&problem.message, "$1.")
                    .into_owned();
                (Verdict::Failed, problem.to_string())
            }
        };
        Self { name: name.into(), verdict, detail: without_private_details(&detail) }
    }

    fn note(name: &str, detail: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict: Verdict::Note,
            detail: without_private_details(&detail.into()),
        }
    }
}

/// Leaves out keys, the user's name in paths, and all of a URL but its scheme and host.
fn without_private_details(text: &str) -> String {
    let text = pattern!(r"(\w+://)(?:[^\s/]*@)?([^\s/?#]+)(?:[/?#]\S*[^\s.,:;)])?")
        .replace_all(&redact_for_log(text), "$1$2")
        .into_owned();
    let home = std::env::home_dir().filter(|home| home.parent().is_some());
    home.map_or(text.clone(), |home| text.replace(&home.display().to_string(), "~"))
}

impl Health {
    /// With `online`, it also makes one small call to the model and to each web service.
    pub async fn doctor(&self, online: bool) -> Vec<Check> {
        let mut checks = vec![
            Check::new(
                "Errand",
                Ok(format!(
                    "{} on {} {}",
                    env!("CARGO_PKG_VERSION"),
                    std::env::consts::OS,
                    std::env::consts::ARCH
                )),
            ),
            Check::new(
                "Settings",
                self.config.settings().map(|_| {
                    if self.config.http().is_offline() {
                        "readable; offline mode is on"
                    } else {
                        "readable"
                    }
                }),
            ),
            Check::new("Folders", self.check_folders()),
            Check::new(
                "History",
                self.history
                    .with_store(|store| store.check().and_then(|()| store.chats()))
                    .await
                    .map(|chats| counted(chats.len(), "chat")),
            ),
            Check::new(
                "Built-in tools",
                self.servers
                    .toolbox()
                    .list_tools()
                    .await
                    .map(|tools| format!("{} served", tools.len())),
            ),
        ];
        checks.extend(
            self.config
                .settings_warning()
                .map(|warning| Check::note("Unknown settings", warning.to_string())),
        );
        checks.push(match self.keys.list_keys().await.map(|list| list.keychain_problem) {
            Ok(Some(problem)) => Check::note("Keychain", problem.to_string()),
            other => Check::new("Keychain", other.map(|_| "available")),
        });
        checks.push(
            self.check_model(online)
                .await
                .unwrap_or_else(|problem| Check::new("Model", Err::<String, _>(problem))),
        );
        checks.extend(self.check_servers().await);
        if online {
            checks.extend(self.check_services().await);
        }
        checks
    }

    fn check_folders(&self) -> Result<String> {
        let paths = &self.config.paths();
        for folder in [&paths.config, &paths.data] {
            files::create_private_folder(folder)?;
            tempfile::tempfile_in(folder)
                .and_then(|mut file| std::io::Write::write_all(&mut file, b"test"))
                .map_err(|error| {
                    Problem::io(format_args!("write in {}", folder.display()), &error)
                })?;
        }
        Ok(format!(
            "settings in {}; history and logs in {}",
            paths.config.display(),
            paths.data.display()
        ))
    }

    async fn check_model(&self, online: bool) -> Result<Check> {
        let provider = self.providers.default_provider(&self.config.settings()?)?;
        if !provider.is_set_up {
            return Ok(Check::note(
                "Model",
                format!(
                    "None is set up, so Errand answers in direct mode. Set {} to add one.",
                    provider.key
                ),
            ));
        }
        let detail =
            match if online { Some(self.providers.check_key(provider.id).await?) } else { None } {
                None => format!("{} is set up; --online tries it", provider.name),
                Some(KeyCheck::Good { model }) => format!("{model} answered"),
                Some(KeyCheck::Unknown { problem }) if problem.code == Code::Service => {
                    return Ok(Check::note(
                        "Model",
                        format!("Could not tell whether the key works. {problem}"),
                    ));
                }
                Some(KeyCheck::Bad { problem } | KeyCheck::Unknown { problem }) => {
                    return Err(problem);
                }
            };
        Ok(Check::new("Model", Ok(detail)))
    }

    async fn check_servers(&self) -> Vec<Check> {
        let servers = match self.servers.connect_servers(None).await {
            Ok(servers) => servers,
            Err(problem) => return vec![Check::new("Servers", Err::<String, _>(problem))],
        };
        let check = |server: ServerView| {
            let name = format!("Server {}", server.name);
            match server.state {
                ServerState::Disabled => Check::note(&name, "switched off"),
                state => Check::new(
                    name,
                    state.problem().cloned().map_or_else(
                        || Ok(format!("{} tools", server.tools.len())),
                        Err::<_, Problem>,
                    ),
                ),
            }
        };
        servers.into_iter().map(check).collect()
    }

    async fn check_services(&self) -> Vec<Check> {
        match self.web.for_call(Service::ALL).await {
            Ok(web) => {
                join_all(web.usable_services().into_iter().map(async |service| {
                    Check::new(service.name(), web.probe(service).await.map(|()| "answered"))
                }))
                .await
            }
            Err(problem) => vec![Check::new("Web services", Err::<String, _>(problem))],
        }
    }
}

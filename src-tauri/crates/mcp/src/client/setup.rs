//! How a server is reached: what its command turns out to be, and whether the user is signed in.

use errand_platform::{redact, redact_for_log};
use errand_problem::{Problem, Result};
use serde::Serialize;
use ts_rs::TS;

use super::Link;
use crate::config::resolve;
use crate::connection::launch;
use crate::remote::Remote;
use crate::{McpClient, Transport};

/// A command as it is started. Secrets are blanked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ResolvedCommand {
    pub program: String,
    pub args: Vec<String>,
    pub folder: String,
    /// The names in its environment, inherited ones included.
    pub variables: Vec<String>,
}

impl McpClient {
    /// None for a remote server. It fails as starting would, and starts nothing.
    pub async fn resolved_command(&self) -> Result<Option<ResolvedCommand>> {
        let mut transport = resolve(&self.server.config, &self.server.services).await?;
        transport.map_secrets_except(&self.server.config.not_secret, |_, _| {
            crate::config::HIDDEN.to_owned()
        });
        let Transport::Stdio { command, args, env, cwd } = transport else { return Ok(None) };
        let launch = launch(&command, &args, &env, cwd.as_deref())?;
        let folder =
            launch.cwd.clone().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        Ok(Some(ResolvedCommand {
            program: redact(&launch.program().await?.display().to_string()),
            args: args.iter().map(|arg| redact_for_log(arg)).collect(),
            folder: folder.display().to_string(),
            variables: launch.variable_names(),
        }))
    }

    pub fn is_signed_in(&self) -> bool {
        self.server.memory.lock().is_signed_in
    }

    /// Signs in through the browser, and connects. Returns why that won't outlast this program, if it won't.
    pub async fn sign_in(&self) -> Result<Option<Problem>> {
        // The server's refusal says where to sign in. Its other failures show again below.
        Self { caller: Default::default(), ..self.clone() }.ready().await.unwrap_or_default();
        let unkept = self.authorize().await?;
        self.ready().await.map(|()| unkept)
    }

    /// Forgets the tokens, and ends the connection that was made with them.
    pub async fn sign_out(&self) -> Result<()> {
        let Some(authorizer) = &self.server.authorizer else { return Ok(()) };
        authorizer.sign_out().await?;
        self.note_signed_in(false).await;
        Ok(())
    }

    pub(super) async fn authorize(&self) -> Result<Option<Problem>> {
        let transport = resolve(&self.server.config, &self.server.services).await?;
        let (Transport::Remote { url, headers, oauth, .. }, Some(authorizer)) =
            (transport, &self.server.authorizer)
        else {
            return Err(Problem::invalid(
                format!("The server `{}` is a command, and has no sign-in.", self.name()),
                "Give it its key in a variable.",
            ));
        };
        if headers.keys().any(|name| name.eq_ignore_ascii_case("authorization")) {
            return Err(Problem::invalid(
                format!(
                    "The server `{}` has a token of its own in an Authorization header.",
                    self.name()
                ),
                "Remove that header to sign in instead.",
            ));
        }
        let remote = Remote::new(&self.server, &url, &headers)?;
        let unkept = authorizer.sign_in(remote.url(), &oauth.unwrap_or_default()).await?;
        self.note_signed_in(true).await;
        Ok(unkept)
    }

    /// A server may offer other tools to those who are signed in, so the connection is made afresh.
    async fn note_signed_in(&self, is_signed_in: bool) {
        self.server.memory.lock().is_signed_in = is_signed_in;
        self.server.remember().await;
        if let Link::Ready(session) = &*self.link.borrow() {
            session.closed.cancel();
        }
        self.server.services.changed();
    }
}

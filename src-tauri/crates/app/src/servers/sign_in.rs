//! Signing in to remote servers, and out again.

use errand_agent::CancellationToken;
use errand_problem::{Code, Problem, Result};

use super::Servers;

impl Servers {
    /// Opens the server's sign-in page in the browser and waits until the user is back. It ends any earlier attempt.
    /// Returns why the sign-in lasts only until Errand quits, if it does.
    pub async fn sign_in(&self, name: String) -> Result<Option<Problem>> {
        self.sync_servers().await?;
        self.keys.keychain().try_again().await;
        let (client, attempt) = (self.hub.client(&name)?, CancellationToken::new());
        std::mem::replace(&mut *self.sign_in.lock(), attempt.clone()).cancel();
        let cancelled = || {
            Err(Problem::new(Code::Declined, "You cancelled signing in.", "Nothing was changed."))
        };
        attempt.run_until_cancelled(client.sign_in()).await.unwrap_or_else(cancelled)
    }

    pub async fn cancel_sign_in(&self) -> Result<()> {
        self.sign_in.lock().cancel();
        Ok(())
    }

    /// Removes the server's tokens from the keychain.
    pub async fn sign_out(&self, name: String) -> Result<()> {
        self.sync_servers().await?;
        match self.hub.status(&name)?.config {
            Some(config) => self.hub.sign_out(&name, &config).await,
            None => self.hub.client(&name).map(drop),
        }
    }
}

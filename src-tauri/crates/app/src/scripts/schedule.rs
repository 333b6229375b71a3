//! Flows that run by themselves.

use std::sync::Arc;

use errand_problem::Result;
use futures::future::join_all;
use jiff::civil::DateTime;

use super::Saved;
use super::running::SavedTool;
use crate::App;

/// Further than any change of time zone: the clock was wrong.
const CLOCK_ERROR_HOURS: i64 = 48;

impl App {
    /// Runs each flow whose time has come by the local time `now`, once however many times it has missed.
    /// A window calls this by itself.
    pub async fn run_due_flows(&self, now: DateTime) -> Result<()> {
        let saved = self.saved_scripts().await?;
        join_all(saved.iter().map(|saved| self.run_if_due(saved, now))).await.into_iter().collect()
    }

    async fn run_if_due(&self, saved: &Saved, now: DateTime) -> Result<()> {
        let (Some(next), seen) = (saved.next_run(), saved.standing.scheduled_until) else {
            return Ok(());
        };
        let was_clock_wrong =
            seen.is_some_and(|seen| seen.duration_since(now).as_hours() > CLOCK_ERROR_HOURS);
        if next > now && !was_clock_wrong {
            return Ok(());
        }
        // The run is claimed before it begins, so that neither a crash nor a second window repeats it.
        let name = saved.name.clone();
        let claim = move |store: &errand_store::Store| {
            store.edit_standing(&name, |standing| {
                standing
                    .scheduled_until
                    .take_if(|until| Some(*until) == seen)
                    .map(|_| standing.scheduled_until = Some(now))
            })
        };
        let is_ours = self.with_store(claim).await?.is_some() && !was_clock_wrong;
        let Some(mut tool) = SavedTool::new(self, saved).filter(|_| is_ours) else { return Ok(()) };
        tool.time = Some(now);
        let args = saved
            .accepted()
            .and_then(|script| script.schedule)
            .map(|schedule| schedule.args)
            .unwrap_or_default();
        let at = jiff::Timestamp::now().as_millisecond();
        let result = self.run_unattended(Arc::new(tool), &args).await;
        if result.is_error {
            let (title, text) = (format!("The flow {} failed", saved.name), result.to_text());
            self.log_unless_run(&saved.name, at, &text).await?;
            if let Err(problem) = self.0.host.notify(&title, &text) {
                tracing::warn!(%problem, "a flow's failure shows only in the Library");
            }
            self.add_result(&saved.name, title, text, true).await?;
        }
        Ok(())
    }
}

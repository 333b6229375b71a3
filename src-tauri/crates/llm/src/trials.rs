//! Lessons on trial. Each shapes the requests of one turn, and is kept for longer only once a retry has proven it.

use std::collections::BTreeMap;
use std::sync::Arc;

use errand_platform::blocking;
use errand_problem::Result;
use parking_lot::Mutex;

use crate::failure::Refusal;
use crate::quirks::{KnownQuirks, Lesson, Lessons};

/// By model.
#[derive(Default)]
pub(crate) struct Trials(Mutex<BTreeMap<String, Vec<Trial>>>);

struct Trial {
    lesson: Lesson,
    /// The words that it answers.
    complaint: String,
    /// It can't be proven, so it ends with the turn.
    is_passing: bool,
}

impl Trials {
    /// Those that are known, and those on trial.
    pub(crate) fn lessons(&self, quirks: &dyn KnownQuirks, model: &str) -> Lessons {
        let mut lessons = quirks.lessons(model);
        for trial in self.0.lock().get(model).into_iter().flatten() {
            lessons.add(trial.lesson.clone());
        }
        lessons
    }

    pub(crate) fn begin(&self, model: &str, lesson: Lesson, refusal: &Refusal) {
        let is_passing = matches!(lesson, Lesson::Affordable(_));
        let trial = Trial { lesson, complaint: refusal.words.clone(), is_passing };
        self.0.lock().entry(model.to_owned()).or_default().push(trial);
    }

    /// A change after which the same complaint comes back may have been a wrong guess. It stays for this turn, since
    /// a server can have one wording for two faults. A size that the server named is no guess.
    pub(crate) fn note_refusal(&self, model: &str, refusal: &Refusal) {
        for trial in self.0.lock().get_mut(model).into_iter().flatten() {
            let is_guess = !matches!(trial.lesson, Lesson::Context(_) | Lesson::ImageBytes(_));
            trial.is_passing |= is_guess && trial.complaint == refusal.words;
        }
    }

    pub(crate) async fn note_success(
        &self,
        quirks: &Arc<dyn KnownQuirks>,
        model: &str,
    ) -> Result<()> {
        let proven: Vec<Trial> = match self.0.lock().get_mut(model) {
            Some(trials) => trials.extract_if(.., |trial| !trial.is_passing).collect(),
            None => Vec::new(),
        };
        if !proven.is_empty() {
            let mut lessons = quirks.lessons(model);
            proven.into_iter().for_each(|trial| lessons.add(trial.lesson));
            let (quirks, model) = (quirks.clone(), model.to_owned());
            blocking(move || {
                quirks.learn(&model, lessons);
                Ok(())
            })
            .await?;
        }
        Ok(())
    }

    pub(crate) fn abandon(&self, model: &str) {
        self.0.lock().remove(model);
    }
}

//! The folder of scripts, read beside what the user has accepted.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use errand_platform::{blocking, files};
use errand_problem::{Code, Problem, Result};
use errand_sandbox::{Script, ScriptKind};
use errand_store::{ScriptFile, Standing};
use jiff::civil::DateTime;

use super::Library;
use crate::events::Event;

const MOST_SCRIPTS: usize = 500;

pub(crate) struct SavedScript {
    /// That of its file.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) script: Result<Script>,
    pub(crate) standing: Standing,
    /// A script that it calls has come to use this tool, which it was not accepted for.
    lacks: Option<String>,
}

impl SavedScript {
    /// The version that was accepted last, whatever its file holds now.
    pub(crate) fn accepted(&self) -> Option<Script> {
        Script::parse(&self.standing.accepted).ok()
    }

    pub(crate) fn runnable(&self) -> Result<&Script> {
        let script = self.script.as_ref().map_err(Clone::clone)?;
        let what = match self.accepted() {
            Some(accepted) if accepted.hash() != script.hash() => {
                "has changed since it was accepted".to_owned()
            }
            Some(_) if self.standing.needs_review => {
                "was not in force in the backup that was restored".to_owned()
            }
            Some(_) if let Some(tool) = &self.lacks => {
                format!("calls a script that now uses {tool}")
            }
            Some(_) => return Ok(script),
            None => "has not been accepted".to_owned(),
        };
        let name = &self.name;
        Err(Problem::new(
            Code::NeedsReview,
            format!("The script {name} {what}, and needs a review."),
            format!("Review it in the Library, or with `errand scripts review {name}`."),
        ))
    }

    pub(crate) fn kind(&self) -> Option<ScriptKind> {
        self.script.as_ref().ok().map(|script| script.kind).or_else(|| Some(self.accepted()?.kind))
    }

    /// It lies in the past if it has been missed.
    pub(crate) fn next_run(&self) -> Option<DateTime> {
        let is_in_force = !self.standing.is_off && !self.standing.is_paused;
        self.accepted()
            .filter(|_| is_in_force)?
            .schedule?
            .next_after(self.standing.scheduled_until?)
    }
}

impl Library {
    /// No database is made just to look for them.
    pub(crate) async fn saved_scripts(&self) -> Result<Vec<SavedScript>> {
        let _reading = self.removal.read().await;
        let paths = self.script_files()?;
        if paths.is_empty() && !self.history.database().is_ok_and(|path| path.exists()) {
            return Ok(Vec::new());
        }
        let library = self.clone();
        self.history.with_store(move |store| Ok(library.read_all(paths, store.standings()?))).await
    }

    fn read_all(
        &self,
        paths: Vec<PathBuf>,
        mut standings: BTreeMap<String, Standing>,
    ) -> Vec<SavedScript> {
        let read = |path: PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let script = files::read_config(&path)
                .and_then(|text| Script::parse(&text.unwrap_or_default()))
                .and_then(|script| match script.name == name {
                    true => Ok(script),
                    false => Err(Problem::invalid(
                        format!("The script in it is named {:?}.", script.name),
                        "Give the file and the script one name.",
                    )),
                });
            let script = script.map_err(|problem| Problem {
                message: format!("{}: {}", path.display(), problem.message),
                ..problem
            });
            SavedScript {
                standing: standings.remove(&name).unwrap_or_default(),
                name,
                path,
                script,
                lacks: None,
            }
        };
        let mut saved: Vec<SavedScript> = paths.into_iter().map(read).collect();
        // A guard must not lapse in silence because its file was moved.
        saved.extend(standings.into_iter().filter_map(|(name, standing)| {
            let path = self.config.scripts_folder().join(Script::parse(&standing.accepted).ok()?.file_name());
            let gone = Problem::new(Code::NotFound, format!("The file of the script {name} is gone."), "Restore one of its versions, or delete it, in the Library or with `errand scripts`.");
            Some(SavedScript { name, path, script: Err(gone), standing, lacks: None })
        }));
        let accepted: Vec<Script> = saved.iter().filter_map(SavedScript::accepted).collect();
        for (saved, own) in saved.iter_mut().filter_map(|saved| {
            accepted.iter().find(|own| own.name == saved.name).map(|own| (saved, own))
        }) {
            let mut theirs = accepted
                .iter()
                .filter(|other| own.uses.contains(&other.name))
                .flat_map(|other| &other.uses);
            saved.lacks = theirs.find(|tool| !own.uses.contains(tool)).cloned();
        }
        saved.sort_by_cached_key(|saved| {
            (saved.kind() == Some(ScriptKind::Handler)).then_some(saved.standing.position)
        });
        saved
    }

    pub(crate) async fn saved_script(&self, name: &str) -> Result<SavedScript> {
        self.saved_scripts().await?.into_iter().find(|saved| saved.name == name).ok_or_else(|| {
            Problem::new(
                Code::NotFound,
                format!("There is no script named `{name}`."),
                "Choose one from the Library (`errand scripts list`).",
            )
        })
    }

    pub(super) async fn write_script(&self, script: &Script) -> Result<()> {
        let (path, saved) =
            (self.config.scripts_folder().join(script.file_name()), self.saved_scripts().await?);
        match saved.iter().find(|saved| saved.name.eq_ignore_ascii_case(&script.name)) {
            Some(other) if other.path != path => {
                return Err(Problem::invalid(
                    format!("{} has that name already.", other.path.display()),
                    "Choose another name, or delete that script.",
                ));
            }
            // A file that says the same keeps its layout and comments.
            Some(same) if same.script.as_ref() == Ok(script) => return Ok(()),
            // The page of versions has only what was accepted, so an edit that never was is set aside.
            Some(edited)
                if path.exists() && edited.script.as_ref().ok() != edited.accepted().as_ref() =>
            {
                let aside =
                    path.with_extension(format!("{}.bak", jiff::Timestamp::now().as_second()));
                std::fs::copy(&path, &aside).map_err(|error| {
                    Problem::io(format_args!("write {}", aside.display()), &error)
                })?;
            }
            None if saved.len() >= MOST_SCRIPTS => {
                return Err(Problem::invalid(
                    format!("The Library has its limit of {MOST_SCRIPTS} scripts."),
                    "Delete one first.",
                ));
            }
            _ => {}
        }
        let text = script.to_text();
        blocking(move || files::write_atomically(&path, text.as_bytes())).await
    }

    pub(super) async fn edit_standing(
        &self,
        name: &str,
        edit: impl FnOnce(&mut Standing) + Send + 'static,
    ) -> Result<()> {
        let name = self.saved_script(name).await?.name;
        self.history.with_store(move |store| store.edit_standing(&name, edit)).await?;
        self.config.events().emit(Event::ScriptsChanged);
        Ok(())
    }

    /// By name. It needs no history, which may be damaged.
    pub(crate) fn script_files_for_restore(&self) -> Result<BTreeMap<String, ScriptFile>> {
        let describe = |path: PathBuf| {
            let script =
                files::read_config(&path).ok().flatten().and_then(|text| Script::parse(&text).ok());
            let guard =
                script.filter(|script| script.on.iter().any(|signal| signal == "tool_call"));
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            (name, guard.map_or(ScriptFile::Other, |guard| ScriptFile::Guard(guard.to_text())))
        };
        Ok(self.script_files()?.into_iter().map(describe).collect())
    }

    /// Changes when a file in the folder does.
    pub(crate) fn scripts_mark(&self) -> Vec<(PathBuf, Option<SystemTime>)> {
        let mark = |path: PathBuf| {
            let changed = path.metadata().and_then(|metadata| metadata.modified()).ok();
            (path, changed)
        };
        self.script_files().unwrap_or_default().into_iter().map(mark).collect()
    }

    fn script_files(&self) -> Result<Vec<PathBuf>> {
        let folder = self.config.scripts_folder();
        let entries = match folder.read_dir().and_then(|entries| {
            entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
        }) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
            entries => entries
                .map_err(|error| Problem::io(format_args!("read {}", folder.display()), &error))?,
        };
        let is_script = |path: &PathBuf| {
            let is_hidden =
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            !is_hidden
                && path.extension().is_some_and(|extension| {
                    ["js", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
                })
        };
        let mut paths: Vec<PathBuf> = entries.into_iter().filter(is_script).collect();
        paths.sort();
        Ok(paths)
    }
}

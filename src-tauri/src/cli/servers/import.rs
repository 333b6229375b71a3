//! `errand servers import`

use std::collections::HashSet;
use std::path::PathBuf;

use errand_app::{
    App, ImportOutcome, ImportedServer, Keep, Placeholder, ServerChoice, ServerSource,
};
use errand_platform::blocking;
use errand_problem::{Code, Problem, Result};

use crate::output::{Output, note, word};
use crate::{Exit, terminal};

pub(super) async fn run(
    app: &App,
    file: Option<PathBuf>,
    preview: bool,
    output: Output,
) -> Result<Exit> {
    let mut report = Vec::new();
    match file {
        Some(path) if path.as_os_str() == "-" => {
            let text = terminal::read_all().await?;
            terminal::turn_to_keyboard();
            report = import(app, ServerSource::Text { text }, preview).await?
        }
        Some(path) => report = import(app, ServerSource::File { path }, preview).await?,
        None => {
            for list in app.servers().list_server_sources().await? {
                note(&format!("{}: {}", list.app, list.path.display()));
                match import(app, ServerSource::File { path: list.path }, preview).await {
                    Ok(more) => report.extend(more),
                    Err(problem) => note(&problem.message),
                }
            }
        }
    }
    if report.is_empty() {
        return Err(Problem::new(
            Code::NotFound,
            "No other app's servers were found.",
            "Name the file to import.",
        ));
    }
    skip_repeated_names(&mut report);
    output.list(&report, "", row)?;
    Ok(if report.iter().any(|server| server.outcome == ImportOutcome::Failed) {
        Exit::Failure
    } else {
        Exit::Success
    })
}

/// Each app's list is previewed by itself, but only the first of a name would be added.
fn skip_repeated_names(report: &mut [ImportedServer]) {
    let mut names = HashSet::new();
    for server in report.iter_mut().filter(|server| server.outcome == ImportOutcome::New) {
        if !names.insert(server.name.clone()) {
            server.outcome = ImportOutcome::Skipped;
            server.detail = "An app above has a server of that name.".to_owned();
        }
    }
}

/// It shows the preview first. At a terminal it then asks for consent, and for what is missing.
async fn import(app: &App, source: ServerSource, preview: bool) -> Result<Vec<ImportedServer>> {
    let found = app.servers().preview_servers(source.clone()).await?;
    if preview || found.iter().all(|server| server.outcome != ImportOutcome::New) {
        return Ok(found);
    }
    found.iter().for_each(|server| note(&row(server).join("  ").replace('\n', " ")));
    if terminal::is_interactive() && !terminal::agrees("Add the new ones?").await? {
        return Ok(found);
    }
    let mut choices = Vec::new();
    for (index, server) in found.into_iter().enumerate() {
        let mut choice = ServerChoice::default();
        let is_asked = server.outcome == ImportOutcome::New && terminal::is_interactive();
        for gap in server.placeholders.into_iter().filter(|_| is_asked) {
            choice.values.insert(gap.variable.clone(), ask_for(&server.name, gap).await?);
        }
        for value in server.values.iter().filter(|value| is_asked && value.warning.is_some()) {
            let question = format!("{}: put `{}` in the keychain?", server.name, value.label);
            choice.secrets.insert(value.label.clone(), terminal::agrees(&question).await?);
        }
        (choice.index, choice.name) = (index, server.name);
        choices.push(choice);
    }
    app.servers().add_servers(source, choices, Keep::Keychain).await
}

async fn ask_for(server: &str, gap: Placeholder) -> Result<String> {
    note(&format!(
        "{server} has `{}` in {}. Type its value, or nothing to leave it as it is.",
        gap.text, gap.place
    ));
    if gap.is_secret {
        blocking(|| {
            rpassword::prompt_password("> ").map_err(|error| Problem::io("read the input", &error))
        })
        .await
    } else {
        Ok(terminal::read_line("> ").await?.unwrap_or_default())
    }
}

fn row(server: &ImportedServer) -> [String; 3] {
    let warnings = server.values.iter().filter_map(|value| value.warning.as_ref());
    let remarks = [&server.detail].into_iter().chain(&server.notes).chain(warnings);
    [word(server.outcome), server.name.clone(), Vec::from_iter(remarks.cloned()).join("  ")]
}

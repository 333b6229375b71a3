//! `errand scripts`

use std::path::{Path, PathBuf};

use clap::Subcommand;
use errand_app::{App, Script, ScriptKind, ScriptView};
use errand_platform::files;
use errand_problem::{Code, Problem, Result};
use serde_json::json;

use crate::output::{Output, local_time, note, word};
use crate::questions::{ScriptConsent, judge};
use crate::tools::Call;
use crate::{Exit, terminal};

#[derive(Subcommand)]
pub(crate) enum Scripts {
    /// List the saved tools, handlers and flows
    List,
    /// Print a script, with what it may do
    Show { name: String },
    /// Review a script's file and keep it. FILE may be - for standard input
    #[command(alias = "import")]
    Add {
        file: PathBuf,
        #[command(flatten)]
        consent: ScriptConsent,
    },
    /// Review a script whose file has changed
    Review {
        name: String,
        #[command(flatten)]
        consent: ScriptConsent,
    },
    /// Open a script in $EDITOR, and review what you make of it
    Edit {
        name: String,
        #[command(flatten)]
        consent: ScriptConsent,
    },
    /// Delete a script, with its versions, values and history
    Remove { name: String },
    /// Print a script's file, which `add` takes
    Export { name: String },
    /// Run a tool or a flow. A handler gets a trial run, with a signal as its JSON
    Run(Call),
    /// Give the script in a file a trial run, and keep nothing. NAME is the file
    Try(Call),
    /// Switch a script on
    Enable { name: String },
    /// Switch a script off
    Disable { name: String },
    /// Pause a flow's schedule
    Pause { name: String },
    /// Let a flow's schedule go on
    Resume { name: String },
    /// Put these handlers first, in this order
    Order {
        #[arg(required = true)]
        names: Vec<String>,
    },
    /// List a script's latest runs
    Runs { name: String },
    /// List a script's accepted versions
    Versions { name: String },
    /// Review an earlier version, and go back to it
    Restore {
        name: String,
        version: usize,
        #[command(flatten)]
        consent: ScriptConsent,
    },
    /// List what flows have had to tell
    Results,
    /// List the templates, or print one to start from
    Template { name: Option<String> },
}

impl Scripts {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        match self {
            Self::List => output.list(
                &app.library().list_scripts().await?,
                "There are no scripts. Start one with `errand scripts template`.",
                row,
            )?,
            Self::Show { name } => {
                let review = app.tools().review_script(json!(saved(app, &name).await?)).await?;
                output.show(&review, |review| {
                    format!(
                        "{}\nIt may:\n- {}\n{}",
                        review.script.to_text(),
                        review.permissions.join("\n- "),
                        review.cost
                    )
                })?;
            }
            Self::Add { file, consent } => keep(app, read(&file).await?, consent).await?,
            Self::Review { name, consent } => keep(app, saved(app, &name).await?, consent).await?,
            Self::Edit { name, consent } => {
                edit(&view(app, &name).await?.path)?;
                keep(app, saved(app, &name).await?, consent).await?;
            }
            Self::Remove { name } => app
                .library()
                .remove_script(name.clone())
                .await
                .map(|()| note(&format!("Removed {name}.")))?,
            Self::Export { name } => output.show(&saved(app, &name).await?, Script::to_text)?,
            Self::Run(call) => {
                let view = view(app, &call.name).await?;
                let off = (!view.is_enabled).then(|| {
                    Problem::invalid(
                        format!("The script {} is switched off.", view.name),
                        "Switch it on with `errand scripts enable`.",
                    )
                });
                view.problem.or(off).map_or(Ok(()), Err)?;
                return call
                    .run(
                        app,
                        view.script
                            .filter(|script| script.kind == ScriptKind::Handler)
                            .map(|script| json!(script)),
                        output,
                    )
                    .await;
            }
            Self::Try(call) => {
                let script = read(Path::new(&call.name)).await?;
                return call.run(app, Some(json!(script)), output).await;
            }
            Self::Enable { name } => app.library().set_script_enabled(name, true).await?,
            Self::Disable { name } => app.library().set_script_enabled(name, false).await?,
            Self::Pause { name } => app.library().set_script_paused(name, true).await?,
            Self::Resume { name } => app.library().set_script_paused(name, false).await?,
            Self::Order { names } => app.library().order_handlers(names).await?,
            Self::Runs { name } => output.list(
                &app.library().script_runs(name).await?,
                "It has not run yet.",
                |run| {
                    let cost = format!(
                        "{} ms, {} KiB, {} calls",
                        run.record.duration_ms,
                        run.record.peak_memory_bytes >> 10,
                        run.record.calls
                    );
                    [
                        local_time(run.at),
                        if run.succeeded { "done" } else { "failed" }.to_owned(),
                        cost,
                        run.summary.clone(),
                    ]
                },
            )?,
            Self::Versions { name } => {
                let versions = app.library().script_versions(name).await?;
                // The newest comes first, whatever the clock said.
                let number = |version| {
                    versions.iter().skip_while(|other| !std::ptr::eq(*other, version)).count()
                };
                output.list(&versions, "No version has been accepted.", |version| {
                    [
                        number(std::ptr::from_ref(version)).to_string(),
                        local_time(version.accepted_at),
                        version.script.description.clone(),
                    ]
                })?;
            }
            Self::Restore { name, version, consent } => {
                let missing = || {
                    Problem::new(
                        Code::NotFound,
                        format!("There is no version {version}."),
                        "Choose one from `errand scripts versions`.",
                    )
                };
                let found = app
                    .library()
                    .script_versions(name)
                    .await?
                    .into_iter()
                    .rev()
                    .nth(version.wrapping_sub(1))
                    .ok_or_else(missing)?;
                keep(app, found.script, consent).await?;
            }
            Self::Results => output.list(
                &app.library().latest_results().await?,
                "There are no results.",
                |result| [local_time(result.at), result.title.clone(), result.text.clone()],
            )?,
            Self::Template { name: None } => {
                output.list(&app.library().list_templates().await?, "", |template| {
                    [
                        template.id.to_owned(),
                        word(template.script.kind),
                        template.script.description.clone(),
                    ]
                })?
            }
            Self::Template { name: Some(name) } => {
                let missing = || {
                    Problem::new(
                        Code::NotFound,
                        format!("There is no template `{name}`."),
                        "Choose one from `errand scripts template`.",
                    )
                };
                let template = app
                    .library()
                    .list_templates()
                    .await?
                    .into_iter()
                    .find(|template| template.id == name)
                    .ok_or_else(missing)?;
                note(template.guide);
                output.show(&template.script, Script::to_text)?;
            }
        }
        Ok(Exit::Success)
    }
}

async fn keep(app: &App, script: Script, consent: ScriptConsent) -> Result<()> {
    let review = app.tools().review_script(json!(script)).await?;
    review
        .errors()
        .map_or(Ok(()), |errors| Err(Problem::invalid(errors, "Correct it, and try again.")))?;
    let declined =
        || Problem::new(Code::Declined, "The script was not accepted.", "Nothing was kept.");
    let unasked = judge(&review, consent).await?.ok_or_else(declined)?;
    app.tools()
        .keep_script(json!(review.script), review.hash, unasked)
        .await
        .map(|()| note(&format!("Kept {}.", review.script.name)))
}

async fn view(app: &App, name: &str) -> Result<ScriptView> {
    let missing = || {
        Problem::new(
            Code::NotFound,
            format!("There is no script named `{name}`."),
            "Choose one from `errand scripts list`.",
        )
    };
    app.library()
        .list_scripts()
        .await?
        .into_iter()
        .find(|view| view.name == name)
        .ok_or_else(missing)
}

async fn saved(app: &App, name: &str) -> Result<Script> {
    let ScriptView { script, problem, .. } = view(app, name).await?;
    script.ok_or_else(|| problem.unwrap_or_else(|| Problem::internal("a script has no text")))
}

async fn read(file: &Path) -> Result<Script> {
    let missing = || Problem::no_file(file);
    Script::parse(&if file.as_os_str() == "-" {
        terminal::read_all().await?
    } else {
        files::read_config(file)?.ok_or_else(missing)?
    })
}

/// The editor needs this terminal, so it is no supervised child.
fn edit(file: &Path) -> Result<()> {
    let editor = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok())
        .unwrap_or_default();
    if editor.trim().is_empty() {
        return Err(Problem::new(
            Code::Config,
            "No editor is set.",
            format!("Set EDITOR, or edit {} and review it.", file.display()),
        ));
    }
    // As Git does, let the shell read its quotes and options.
    let (shell, args) = if cfg!(windows) {
        ("cmd", vec!["/C".to_owned(), editor.clone()])
    } else {
        ("sh", vec!["-c".to_owned(), format!("{editor} \"$0\"")])
    };
    let status = std::process::Command::new(shell)
        .args(args)
        .arg(file)
        .status()
        .map_err(|error| Problem::io(format_args!("run {editor}"), &error))?;
    status.success().then_some(()).ok_or_else(|| {
        Problem::new(
            Code::Config,
            format!("`{editor}` failed ({status})."),
            "Check VISUAL and EDITOR.",
        )
    })
}

fn row(view: &ScriptView) -> [String; 4] {
    let state = match view {
        ScriptView { problem: Some(problem), .. } => {
            if problem.code == Code::NeedsReview { "needs review" } else { "broken" }.to_owned()
        }
        ScriptView { is_enabled: false, .. } => "off".to_owned(),
        ScriptView { is_paused: true, .. } => "paused".to_owned(),
        ScriptView { next_run: Some(time), .. } => format!("next {}", local_time(*time)),
        _ => "ready".to_owned(),
    };
    let state = if view.is_unasked { state + ", unasked" } else { state };
    let about = view
        .script
        .as_ref()
        .map(|script| script.description.clone())
        .or(view.problem.as_ref().map(ToString::to_string));
    [
        view.name.clone(),
        word(view.script.as_ref().map(|script| script.kind)),
        state,
        about.unwrap_or_default(),
    ]
}

//! The served tools. To add one, write a function from its arguments to its card and list it here.

use std::sync::Arc;

use errand_agent::{Arguments, Preview};
use errand_platform::blocking;
use errand_problem::Result;
use futures::FutureExt;
use futures::future::BoxFuture;
use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::files::{self, Change, FileCard};
use crate::{Card, Mode, Scope, Web, schema, web};

pub(crate) fn all() -> Vec<Served> {
    vec![
        changing(
            "create_file",
            "Create a text file, and any missing folders. It never overwrites.",
            false,
            files::create,
        ),
        changing(
            "edit_file",
            "Replace a text file's whole content. Given an extension, it creates the file if it is missing.",
            true,
            files::edit,
        ),
        changing(
            "replace_in_file",
            "Replace an exact piece of text in a file. Prefer it to edit_file for small changes.",
            true,
            files::replace,
        ),
        changing("delete_file", "Delete one file.", true, files::delete),
        reading("read_file", "Read a text file.", files::read),
        reading("list_files", "List a folder's files and folders.", files::list),
        reading(
            "search_files",
            "Find files whose name or text contains a phrase, in any letter case.",
            files::search,
        ),
        online(
            "find_locations",
            "Find places near a location. The user sees them on a map, so don't list them all again.",
            web::find,
        ),
        online(
            "get_weather",
            "Get the weather now and the forecast. The user sees it as a card.",
            web::forecast,
        ),
        online("web_search", "Search the web, and get the top five results.", web::search),
        online("fetch_url", "Get the readable text of a web page.", web::fetch),
    ]
}

pub(crate) enum Outcome {
    Done(Box<Card>),
    Preview(Preview),
}

type Run = Box<dyn Fn(Arguments, Scope) -> BoxFuture<'static, Result<Outcome>> + Send + Sync>;

pub(crate) struct Served {
    pub(crate) definition: Tool,
    pub(crate) run: Run,
}

impl Served {
    fn new<A, C, F>(
        name: &'static str,
        description: &'static str,
        annotations: ToolAnnotations,
        run: impl Fn(A, Scope) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: JsonSchema + DeserializeOwned,
        C: JsonSchema,
        F: Future<Output = Result<Outcome>> + Send + 'static,
    {
        let definition = Tool::new(name, description, schema::input::<A>())
            .with_title(errand_agent::ToolSpec::title_from(name).replace(" url", " page"))
            .with_raw_output_schema(Arc::new(schema::output::<C>()))
            .with_annotations(annotations);
        let run = move |arguments, scope| {
            let call = schema::parse(arguments).map(|arguments| run(arguments, scope));
            async { call?.await }.boxed()
        };
        Self { definition, run: Box::new(run) }
    }
}

/// A tool that asks a web service.
fn online<A, C, F>(name: &'static str, description: &'static str, ask: fn(A, Web) -> F) -> Served
where
    A: JsonSchema + DeserializeOwned + 'static,
    C: JsonSchema + Into<Card>,
    F: Future<Output = Result<C>> + Send + 'static,
{
    let annotations = ToolAnnotations::new().read_only(true).open_world(true);
    Served::new::<A, C, _>(name, description, annotations, move |arguments, scope| {
        ask(arguments, scope.web).map(|card| Ok(Outcome::Done(Box::new(card?.into()))))
    })
}

/// A tool that looks at files.
fn reading<A, C>(
    name: &'static str,
    description: &'static str,
    read: fn(A, &Scope) -> Result<C>,
) -> Served
where
    A: JsonSchema + DeserializeOwned + Send + 'static,
    C: JsonSchema + Into<Card> + 'static,
{
    let annotations = ToolAnnotations::new().read_only(true).open_world(false);
    Served::new::<A, C, _>(name, description, annotations, move |arguments, scope| {
        blocking(move || Ok(Outcome::Done(Box::new(read(arguments, &scope)?.into()))))
    })
}

/// A tool that plans a change to a file, which is then previewed or made.
fn changing<A>(
    name: &'static str,
    description: &'static str,
    destructive: bool,
    plan: fn(A, &Scope) -> Result<Change>,
) -> Served
where
    A: JsonSchema + DeserializeOwned + Send + 'static,
{
    let annotations =
        ToolAnnotations::new().read_only(false).destructive(destructive).open_world(false);
    Served::new::<A, FileCard, _>(name, description, annotations, move |arguments, scope| {
        blocking(move || {
            let _one_at_a_time = files::CHANGING.lock();
            let change = plan(arguments, &scope)?;
            Ok(if scope.mode == Mode::Preview {
                Outcome::Preview(change.preview())
            } else {
                Outcome::Done(Box::new(change.apply(&scope)?.into()))
            })
        })
    })
}

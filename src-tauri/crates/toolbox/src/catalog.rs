//! The served tools. To add one, write a function from its arguments to its card and list it here.

use std::sync::Arc;

use errand_agent::{Arguments, Preview, ToolSpec};
use errand_platform::blocking;
use errand_problem::Result;
use futures::FutureExt;
use futures::future::BoxFuture;
use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::files::{self, Change, FileCard};
use crate::{Card, Mode, Scope, schema, web};

/// Other MCP clients get each whole description, and our model only its first sentence.
/// Run `scripts/errands` after a change to those sentences or to their order.
pub(crate) fn all() -> Vec<Served> {
    vec![
        reading(
            "read_file",
            "Show what is in a file. It reads text, a page at a time.",
            files::read,
        ),
        changing(
            "append_to_file",
            "Add a new item or line at the end of a file. It creates a file that is missing.",
            false,
            files::append,
        ),
        changing(
            "create_file",
            "Create a file and write content into it. It makes any missing folders, and never overwrites.",
            false,
            files::create,
        ),
        changing(
            "edit_file",
            "Replace the whole content of a file. Read all of it first. Given an extension, it creates a file that is missing.",
            true,
            files::edit,
        ),
        changing(
            "replace_in_file",
            "Replace or remove a word or line in a file. The text must match exactly. Prefer it to edit_file for small changes.",
            true,
            files::replace,
        ),
        changing("delete_file", "Delete a file.", true, files::delete),
        reading("list_files", "List the files in a folder.", files::list),
        online(
            "find_locations",
            "Find the nearest shops, restaurants and places, with addresses.",
            web::find,
        ),
        online(
            "get_weather",
            "Get the weather now or later: degrees, wind and rain.",
            web::forecast,
        ),
        online(
            "web_search",
            "Look up facts and news online. It gives the top five results.",
            web::search,
        ),
        online("fetch_url", "Fetch a URL (http://...) and read the page.", web::fetch),
        reading(
            "search_files",
            "Find files by a word in their name or text. It takes a phrase too, in any letter case.",
            files::search,
        ),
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
    pub(crate) fn spec(&self) -> ToolSpec {
        let Tool { name, description, input_schema, annotations, .. } = &self.definition;
        let schema = Arguments::clone(input_schema).into();
        let mut spec = ToolSpec::new(&**name, description.as_deref().unwrap_or_default(), schema);
        spec.read_only =
            annotations.as_ref().is_some_and(|hints| hints.read_only_hint == Some(true));
        spec
    }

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
            .with_title(ToolSpec::title_from(name).replace(" url", " page"))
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
fn online<A, C, F>(name: &'static str, description: &'static str, ask: fn(A, Scope) -> F) -> Served
where
    A: JsonSchema + DeserializeOwned + 'static,
    C: JsonSchema + Into<Card>,
    F: Future<Output = Result<C>> + Send + 'static,
{
    let annotations = ToolAnnotations::new().read_only(true).open_world(true);
    Served::new::<A, C, _>(name, description, annotations, move |arguments, scope| {
        ask(arguments, scope).map(|card| Ok(Outcome::Done(Box::new(card?.into()))))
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
            let change = plan(arguments, &scope)?;
            Ok(if scope.mode == Mode::Preview {
                Outcome::Preview(change.preview())
            } else {
                Outcome::Done(Box::new(change.apply(&scope)?.into()))
            })
        })
    })
}

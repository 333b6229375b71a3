//! The sealed child. It reads a line of JSON and then a file from standard input, and answers in JSON.

use std::error::Error;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::query::Query;
use crate::source::{Options, Source};
use crate::{formats, table};

/// The argument on which the `errand` program is to call [`read_for_parent`].
pub const READER_COMMAND: &str = "document-reader";
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    name: String,
    options: Options,
    query: Option<Query>,
    /// The child has no environment to learn it from.
    locale: Option<String>,
}

impl Request {
    pub(crate) fn new(source: &Source, query: Option<Query>) -> Self {
        let locale = errand_text::locale().map(str::to_owned);
        Self { name: source.name.to_owned(), options: source.options.clone(), query, locale }
    }

    pub(crate) fn to_line(&self) -> String {
        format!("{}\n", serde_json::json!(self))
    }
}

pub fn read_for_parent() -> Result<(), Box<dyn Error>> {
    limit_resources()?;
    let (mut input, mut line, mut bytes) = (io::stdin().lock(), String::new(), Vec::new());
    input.read_line(&mut line)?;
    let Request { name, options, query, locale } = serde_json::from_str(&line)?;
    errand_text::assume_locale(locale);
    errand_platform::process::drop_rights()?;
    input.read_to_end(&mut bytes)?;

    let source = Source { name: &name, bytes: &bytes, options: &options };
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match query {
        Some(query) => {
            let rows = formats::grid(&source).and_then(|grid| table::run(grid, &name, &query));
            serde_json::to_writer(&mut output, &rows)?;
        }
        None => serde_json::to_writer(&mut output, &formats::read(&source))?,
    }
    Ok(output.flush()?)
}

fn limit_resources() -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let memory = cfg!(target_os = "linux").then_some((Resource::Data, 1 << 30));
        // The parent's own limit comes first, so this one ends only an orphan.
        let time = (Resource::Cpu, TIME_LIMIT.as_secs() + 5);
        for (resource, most) in memory.into_iter().chain([time]) {
            let most = Some(getrlimit(resource).maximum.map_or(most, |allowed| allowed.min(most)));
            setrlimit(resource, Rlimit { current: most, maximum: most })?;
        }
    }
    Ok(())
}

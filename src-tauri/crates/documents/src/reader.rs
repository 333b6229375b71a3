//! The one way to read a file. All but plain text goes to a sealed child, since a foreign file can make a parser
//! panic, recurse or inflate without end.

use std::path::{Path, PathBuf};

use errand_platform::process::{Child, Pipes};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::runtime::Handle;

use crate::child::{READER_COMMAND, Request, TIME_LIMIT};
use crate::document::Document;
use crate::formats;
use crate::query::{Query, Rows};
use crate::source::Source;
use crate::unreadable::{Cause, Unreadable};

const MAX_ANSWER_BYTES: usize = 32 << 20;

/// Its methods block, so call them through `errand_platform::blocking`.
pub struct Reader {
    program: PathBuf,
    runtime: Handle,
}

impl Reader {
    /// `program` is `errand`, which is run as the child.
    pub fn new(program: &Path) -> Self {
        Self { program: program.to_owned(), runtime: Handle::current() }
    }

    pub fn read(&self, source: &Source) -> Result<Document, Unreadable> {
        if formats::is_document(source) { self.ask(source, None) } else { formats::plain(source) }
    }

    /// Runs SQL over a CSV file or a sheet.
    pub fn query(&self, source: &Source, query: Query) -> Result<Rows, Unreadable> {
        self.ask(source, Some(query))
    }

    fn ask<T: DeserializeOwned>(
        &self,
        source: &Source,
        query: Option<Query>,
    ) -> Result<T, Unreadable> {
        let request = Request::new(source, query).to_line();
        let answer = self.runtime.block_on(self.exchange(&request, source.bytes))?;
        // A child that has crashed leaves no answer.
        serde_json::from_slice(&answer).unwrap_or_else(|_| Err(Unreadable::damaged()))
    }

    async fn exchange(&self, request: &str, bytes: &[u8]) -> Result<Vec<u8>, Unreadable> {
        let (_child, Pipes { mut stdin, stdout, mut stderr, .. }) =
            Child::spawn_sealed(self.program.clone(), &[READER_COMMAND]).map_err(|problem| {
                let what = format!("was not read. {}", problem.message.trim_end_matches('.'));
                Unreadable::new(&what, "Reinstall Errand.")
            })?;
        let mut answer = Vec::new();
        let exchange = async {
            stdin.write_all(request.as_bytes()).await?;
            stdin.write_all(bytes).await?;
            drop(stdin);
            stdout.take(MAX_ANSWER_BYTES as u64).read_to_end(&mut answer).await
        };
        let mut complaints = Vec::new();
        let both = async {
            // A full pipe would stop the child, so its complaints are read meanwhile.
            let mut drain = std::pin::pin!(stderr.read_to_end(&mut complaints));
            let mut exchange = std::pin::pin!(exchange);
            tokio::select! {
                biased;
                _ = &mut drain => exchange.await,
                length = &mut exchange => length,
            }
        };
        match errand_platform::awake::timeout(TIME_LIMIT, both).await {
            Ok(Ok(MAX_ANSWER_BYTES)) => Err(Unreadable::too_large("its text", MAX_ANSWER_BYTES)),
            Ok(_) if complaints.starts_with(b"memory allocation") => Err(Unreadable::because(
                Cause::TooLarge,
                "takes too much memory to read",
                "Use only the pages or rows that matter.",
            )),
            Ok(_) => Ok(answer),
            Err(_) => Err(Unreadable::because(
                Cause::TooLarge,
                &format!("takes too long to read: the limit is {} seconds", TIME_LIMIT.as_secs()),
                "Use only the pages that matter.",
            )),
        }
    }
}

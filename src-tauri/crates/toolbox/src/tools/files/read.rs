//! `read_file`

use errand_documents::text;
use errand_problem::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::named::{Named, missing};
use super::{FileAction, FileCard, hash};
use crate::Scope;
use crate::paging::{Paging, shorten};

const PAGE_CHARS: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Read {
    #[serde(flatten)]
    file: Named,
    offset: Option<usize>,
    encoding: Option<String>,
}

pub(crate) fn read(arguments: Read, scope: &Scope) -> Result<FileCard> {
    let place = arguments.file.find(scope)?;
    let bytes = place.load()?.ok_or_else(|| missing(&place, scope))?.bytes;
    let encoding = arguments.encoding.as_deref();
    // One stray byte must not hide a whole log. An edit still refuses it, as it would write the mark back.
    let ((text, format), is_exact) = match place.decode(&bytes, encoding) {
        Ok(exact) => (exact, true),
        Err(problem) => {
            let marked = encoding.and_then(|name| text::decode_with_marks(&bytes, name));
            (marked.ok_or(problem)?, false)
        }
    };
    // Before it is cut into pages, or a key might survive in two halves.
    let text = errand_platform::redact(&text);
    let (text, next_offset) =
        Paging::new(arguments.offset, &scope.caller).text(&place.name, &text, PAGE_CHARS)?;
    Ok(FileCard {
        action: FileAction::Read,
        path: place.full.display().to_string(),
        name: place.name,
        size: bytes.len() as u64,
        text: Some(text.to_owned()),
        next_offset,
        hash: is_exact.then(|| hash(&bytes)),
        guessed_encoding: format.guess().map(str::to_owned),
    })
}

impl FileCard {
    pub(crate) fn cut_to_page(&mut self) -> Option<(usize, &mut Option<usize>)> {
        shorten(self.text.as_mut()?, PAGE_CHARS).then_some((PAGE_CHARS, &mut self.next_offset))
    }
}

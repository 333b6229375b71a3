//! The text of each page, in one pass. The library's own function for this walks the whole page tree for every page.

use std::cell::RefCell;
use std::fmt;

use pdf_extract::{
    ConvertToFmt, Document, MediaBox, OutputDev, OutputError, PlainTextOutput, Transform,
};

type Written = Result<(), OutputError>;

/// Stops after the page that takes the text past `most_bytes`.
pub(super) fn read(bytes: &[u8], most_bytes: usize) -> Result<Vec<String>, OutputError> {
    let mut document = Document::load_mem(bytes)?;
    if document.is_encrypted() {
        document.decrypt("")?;
    }
    let page = RefCell::default();
    let mut pages = Pages {
        done: Vec::new(),
        room: most_bytes,
        page: &page,
        output: PlainTextOutput::new(Page(&page)),
    };
    let outcome = pdf_extract::output_doc(&document, &mut pages);
    match outcome {
        Err(error) if pages.done.is_empty() => return Err(error),
        Err(_) => pages.done.push("[The pages after this could not be read.]".to_owned()),
        Ok(()) => {}
    }
    Ok(pages.done)
}

struct Page<'a>(&'a RefCell<String>);

impl fmt::Write for Page<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.borrow_mut().write_str(text)
    }
}

impl ConvertToFmt for Page<'_> {
    type Writer = Self;

    fn convert(self) -> Self {
        self
    }
}

struct Pages<'a> {
    done: Vec<String>,
    room: usize,
    page: &'a RefCell<String>,
    output: PlainTextOutput<Page<'a>>,
}

impl OutputDev for Pages<'_> {
    fn begin_page(
        &mut self,
        number: u32,
        media: &MediaBox,
        art: Option<(f64, f64, f64, f64)>,
    ) -> Written {
        self.output = PlainTextOutput::new(Page(self.page));
        self.output.begin_page(number, media, art)
    }

    fn end_page(&mut self) -> Written {
        let text = self.page.take();
        let room = self.room.checked_sub(text.len());
        self.done.push(text);
        self.room = room.ok_or(fmt::Error)?;
        Ok(())
    }

    fn output_character(
        &mut self,
        place: &Transform,
        width: f64,
        spacing: f64,
        size: f64,
        text: &str,
    ) -> Written {
        self.output.output_character(place, width, spacing, size, text)
    }

    fn begin_word(&mut self) -> Written {
        self.output.begin_word()
    }

    fn end_word(&mut self) -> Written {
        self.output.end_word()
    }

    fn end_line(&mut self) -> Written {
        self.output.end_line()
    }
}

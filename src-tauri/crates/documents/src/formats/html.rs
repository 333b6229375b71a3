//! Web pages, saved or fetched.

use dom_query::{Document as Dom, Selection};
use dom_smoothie::{Config, Readability};
use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, Handlers};
use htmd::options::{BulletListMarker, Options};
use url::Url;

use crate::document::Document;
use crate::source::Source;
use crate::table::{Grid, Value};
use crate::unreadable::Unreadable;

const MAX_NESTING: usize = 2_000;
/// Past this, looking for the article takes too long, and the whole text is given.
const MAX_ARTICLE_ELEMENTS: usize = 30_000;
const START_BYTES: usize = 2_048;

pub(super) fn claims(source: &Source) -> bool {
    // Banks and shops export web pages under these names.
    let may_be_misnamed = source.has_extension(&["", "xls", "doc"]);
    let looks_like_one = || {
        let start = start(source.bytes);
        let start = start.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        ["<!doctype html", "<html", "<table"].iter().any(|tag| start.starts_with(tag))
    };
    source.has_extension(&["html", "htm", "xhtml"]) || may_be_misnamed && looks_like_one()
}

pub(super) fn read(source: &Source) -> Result<Document, Unreadable> {
    let start = start(source.bytes);
    let label = source.options.encoding.as_deref().or_else(|| errand_text::charset(&start));
    let (html, format) =
        errand_text::decode_page(source.bytes, label).ok_or_else(Unreadable::unknown)?;
    let address = source.options.address.as_deref().and_then(|address| Url::parse(address).ok());
    let (title, text) = convert(&html, address.as_ref())?;
    let guessed_encoding = format.guess().map(str::to_owned);
    Ok(Document { title, guessed_encoding, ..Document::new("HTML", "text/html").with_text(text) })
}

/// The title, and the text as Markdown. Of a page with an address, only the article is given, if it has one.
pub(super) fn convert(
    html: &str,
    address: Option<&Url>,
) -> Result<(Option<String>, String), Unreadable> {
    let dom = parse(html)?;
    let title = Some(dom.select_single("title").text().trim().to_owned());
    dom.select("script, style, noscript, template, svg, iframe, [hidden]").remove();
    for picture in dom.select("img").iter() {
        let alt = picture.attr("alt").filter(|alt| !alt.trim().is_empty());
        picture.set_text(&alt.map(|alt| format!("(Picture: {})", alt.trim())).unwrap_or_default());
        picture.rename("span");
    }
    dom.select("sup").prepend_html("^");
    dom.select("table").iter().for_each(|table| prepare_table(&table));
    let body = match address {
        Some(address) => article(dom, address),
        None => dom.select("body").html().to_string(),
    };
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        pad_table_cells: false,
        ..Options::default()
    };
    let strike = |handlers: &dyn Handlers, element: &Element| {
        Some(
            format!("~~{}~~", handlers.walk_children(element.node, element.context).content).into(),
        )
    };
    let converter =
        HtmlToMarkdown::builder().options(options).add_handler(vec!["s", "strike", "del"], strike);
    let text = converter.build().convert(&*body);
    Ok((title.filter(|title| !title.is_empty()), text.map_err(|_| Unreadable::damaged())?))
}

/// Its table with the most rows.
pub(super) fn grid(html: &str) -> Option<Grid> {
    let dom = parse(html).ok()?;
    let tables = dom.select("table").filter(":not(:has(table))");
    let table = tables.iter().max_by_key(|table| table.select("tr").length())?;
    let mut grid = Grid::default();
    for row in table.select("tr").iter() {
        let cells = Vec::from_iter(row.select("td, th").iter().map(|cell| cell.text()));
        grid.push_row(cells.iter().map(|text| Value::Text(text)));
    }
    Some(grid)
}

fn parse(html: &str) -> Result<Dom, Unreadable> {
    if nesting(html) > MAX_NESTING {
        let what = format!("has elements that are nested more than {MAX_NESTING} deep");
        return Err(Unreadable::new(&what, "Open it in a browser."));
    }
    Ok(Dom::from(html))
}

/// The converter keeps only a table that has a header, and knows nothing of cells that span columns.
fn prepare_table(table: &Selection) {
    let rows = table.select("tr");
    let is_for_layout = table.select("table, h1, h2, h3").exists() || rows.length() < 2;
    if is_for_layout || !table.select("td + td, th").exists() {
        return;
    }
    for cell in table.select("[colspan]").nodes() {
        let span = cell.attr("colspan").and_then(|span| span.parse::<usize>().ok()).unwrap_or(1);
        cell.after_html("<td></td>".repeat(span.clamp(1, 50) - 1));
        cell.remove_attr("colspan");
    }
    let first = rows.first();
    if first.select("th").exists() || !table.select("th").exists() {
        first.select("td").rename("th");
    }
}

fn article(dom: Dom, address: &Url) -> String {
    dom.select("nav").remove();
    let base = dom.base_uri().and_then(|base| address.join(&base).ok());
    for link in dom.select("a[href]").iter() {
        let target = link.attr("href").filter(|target| !target.starts_with('#'));
        let target = target.and_then(|target| base.as_ref().unwrap_or(address).join(&target).ok());
        link.remove_all_attrs();
        match target.filter(|target| matches!(target.scheme(), "http" | "https" | "mailto")) {
            Some(target) if !link.text().trim().is_empty() => {
                link.set_attr("href", target.as_str())
            }
            _ => link.rename("span"),
        }
    }
    let everything = dom.select("body").html().to_string();
    let config = Config { max_elements_to_parse: MAX_ARTICLE_ELEMENTS, ..Config::default() };
    let reader = Readability::with_document(dom, Some(address.as_str()), Some(config)).ok();
    let article =
        reader.filter(Readability::is_probably_readable).and_then(|mut it| it.parse().ok());
    article.map_or(everything, |article| article.content.to_string())
}

fn start(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(START_BYTES)]).to_lowercase()
}

/// How deep the tags go, counting only those that need closing. Parsing takes time in proportion to its square.
fn nesting(html: &str) -> usize {
    const CONTAINERS: &str = "div span section article aside nav main header footer figure fieldset details label \
        blockquote center menu pre code table ul ol dl b i u s em strong font small big sub sup svg g";
    let containers: Vec<&str> = CONTAINERS.split_whitespace().collect();
    let (mut open, mut deepest) = (vec![0_usize; containers.len()], 0);
    for name in
        html.split('<').filter_map(|tag| tag.split(|c: char| c.is_whitespace() || c == '>').next())
    {
        let bare = name.trim_matches('/');
        if let Some(kind) = containers.iter().position(|known| bare.eq_ignore_ascii_case(known)) {
            open[kind] =
                if name.starts_with('/') { open[kind].saturating_sub(1) } else { open[kind] + 1 };
            deepest = deepest.max(open.iter().sum());
        }
    }
    deepest
}

//! Pieces of Markdown that several formats write.

/// The first row is the header. Short rows are filled up.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cell = |index| row.get(index).map_or(String::new(), |text: &String| cell(text));
        format!("| {} |", Vec::from_iter((0..width).map(cell)).join(" | "))
    };
    let mut lines = Vec::from_iter(rows.iter().map(line));
    if !lines.is_empty() {
        lines.insert(1, format!("|{}", "---|".repeat(width)));
    }
    lines.join("\n")
}

fn cell(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    Vec::from_iter(lines).join("<br>").replace('|', "\\|")
}

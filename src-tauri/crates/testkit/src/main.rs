//! The test kit as a program.
//!
//!     errand-testkit model [--key KEY]    prints a scripted model's base URL, and serves until its input ends
//!     errand-testkit mcp [FLAG…]          an awkward stdio MCP server

mod awkward;

use errand_testkit::ScriptedModel;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["model"] => serve_model(None),
        ["model", "--key", key] => serve_model(Some(key)),
        ["mcp", flags @ ..] => awkward::serve(flags),
        _ => panic!("usage: errand-testkit model [--key KEY] | mcp [FLAG…]"),
    }
}

fn serve_model(key: Option<&str>) {
    let model = ScriptedModel::with_key(key);
    println!("{}", model.url());
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).unwrap();
}

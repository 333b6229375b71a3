//! A URL or a command line from a README, rewritten as the JSON that it stands for. No shell runs it.

use errand_platform::pattern;
use regex::Captures;
use serde_json::{Value, json};
use url::Url;

/// Programs whose `mcp add` takes a name and then a URL or a command.
const ADDERS: [&str; 3] = ["claude", "codex", "gemini"];
/// Programs that only run the package that follows.
const RUNNERS: &[&str] = &[
    "npx", "uvx", "bunx", "pnpm", "dlx", "pipx", "uv", "run", "node", "deno", "python", "python3",
    "docker", "podman", "cmd", "/c",
];
/// The runners' options whose next word is no package.
const OPTIONS_WITH_VALUES: &[&str] = &[
    "-e",
    "--env",
    "--env-file",
    "-v",
    "--volume",
    "--mount",
    "--name",
    "--network",
    "-w",
    "--with",
    "--python",
    "--directory",
    "-p",
    "--pull",
    "--platform",
    "--project",
    "-u",
];

const MAX_COMMAND_BYTES: usize = 32 << 10;

/// Stand for a space and a backslash while the line is split.
const SPACE: &str = "\u{e000}";
const BACKSLASH: &str = "\u{e001}";

/// A fault completes the sentence "The text …".
pub(super) fn read(text: &str) -> Result<Value, String> {
    if text.len() > MAX_COMMAND_BYTES {
        return Err(format!(
            "is longer than the limit of {} KiB for a command",
            MAX_COMMAND_BYTES >> 10
        ));
    }
    let text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('\u{a0}', " ");
    // What splitting would spoil: continued lines, placeholders with spaces, variables, Windows paths.
    let fragile = pattern!(
        r#"(?<quoted>'[^']*')|(?<continued>[\\^`][ \t]*\n)|<[A-Za-z][\w -]*>|\$(?<variable>[A-Z_][A-Z0-9_]*)|\b[A-Za-z]:\\[^\s"']*"#
    );
    let text = fragile.replace_all(&text, |found: &Captures| match found.name("variable") {
        Some(name) => format!("${{{}}}", name.as_str()),
        None if found.name("quoted").is_some() => found[0].to_owned(),
        None if found.name("continued").is_some() => " ".to_owned(),
        None => found[0].replace(' ', SPACE).replace('\\', BACKSLASH),
    });
    let (mut exported, mut commands, mut unfinished) = (Vec::new(), Vec::new(), String::new());
    for line in text.lines() {
        unfinished = unfinished + line + "\n";
        let command = unfinished.trim().trim_matches('`');
        // A quotation may go on in the next line.
        let Some(words) = shlex::split(command.strip_prefix("$ ").unwrap_or(command)) else {
            continue;
        };
        unfinished.clear();
        let words: Vec<String> =
            words.iter().map(|word| word.replace(SPACE, " ").replace(BACKSLASH, "\\")).collect();
        match words.split_first() {
            Some((first, rest)) if first == "export" => exported.extend_from_slice(rest),
            Some(_) => commands.push([std::mem::take(&mut exported), words].concat()),
            None => {}
        }
    }
    match commands.as_slice() {
        _ if !unfinished.is_empty() => Err("has a quotation mark that is never closed".to_owned()),
        [words] => server(words),
        [] => Err("holds no command".to_owned()),
        _ => {
            Err("holds several commands; give only the one that starts or adds the server"
                .to_owned())
        }
    }
}

fn server(words: &[String]) -> Result<Value, String> {
    if let Some(operator) = words.iter().find(|word| {
        ["&&", "||", "|", ";", ">"].contains(&word.as_str()) || word.starts_with("$env:")
    }) {
        return Err(format!(
            "has `{operator}`, which needs a shell; give only the server's own command"
        ));
    }
    let mut entry = json!({});
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    if let [program, "mcp", ..] = words[..]
        && ADDERS.contains(&program)
    {
        // That program's own option, wherever it stands before `--`.
        let scope = words.windows(2).take_while(|pair| pair[0] != "--").position(|pair| {
            ["-s", "--scope"].contains(&pair[0]) && ["local", "user", "project"].contains(&pair[1])
        });
        scope.into_iter().for_each(|position| drop(words.drain(position..position + 2)));
    }
    while let Some(first) =
        words.first().filter(|word| **word == "env" || assignment(word).is_some())
    {
        assignment(first)
            .into_iter()
            .for_each(|(name, value)| entry["env"][name] = at_home(value).into());
        words.remove(0);
    }
    let parse = |text: &str| {
        serde_json::from_str::<Value>(text)
            .map_err(|error| format!("has JSON with an error: {error}"))
    };
    match words.as_slice() {
        [program, "mcp", "add-json", .., name, json] if ADDERS.contains(program) => {
            Ok(json!({ *name: parse(json)? }))
        }
        [_, "--add-mcp", json] => parse(json),
        [program, "mcp", "add", rest @ ..] if ADDERS.contains(program) => added(rest, entry),
        words => with_target(words, entry),
    }
}

/// The words after `mcp add`.
fn added(words: &[&str], mut entry: Value) -> Result<Value, String> {
    let (mut name, mut target) = (None, Vec::new());
    let mut words = words.iter().copied().peekable();
    while let Some(word) = words.next() {
        let (option, attached) =
            word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
        let mut value = || {
            attached
                .or_else(|| words.next())
                .ok_or_else(|| format!("has no value after `{option}`"))
        };
        match option {
            "--" => target.extend(&mut words),
            "-t" | "--transport" => entry["type"] = value()?.into(),
            "--url" => target.push(value()?),
            "-s" | "--scope" | "--description" | "--timeout" => drop(value()?),
            "--bearer-token-env-var" => entry["bearer_token_env_var"] = value()?.into(),
            "--client-id" => entry["oauth"]["clientId"] = value()?.into(),
            "--callback-port" => entry["oauth"]["callbackPort"] = value()?.into(),
            "--client-secret" => entry["oauth"]["clientSecret"] = "<client secret>".into(),
            "--trust" => entry["trust"] = true.into(),
            "-H" | "--header" => {
                let (header, value) =
                    value()?.split_once(':').ok_or("has a header that is not `NAME: VALUE`")?;
                entry["headers"][header.trim()] = value.trim().into();
            }
            "-e" | "--env" => {
                let first =
                    assignment(value()?).ok_or("has a variable that is not `NAME=VALUE`")?;
                let more = std::iter::from_fn(|| {
                    assignment(words.next_if(|word| assignment(word).is_some())?)
                });
                [first]
                    .into_iter()
                    .chain(more)
                    .for_each(|(name, value)| entry["env"][name] = value.into());
            }
            _ if word.starts_with('-') => {
                return Err(format!("has an option that Errand doesn't know, `{option}`"));
            }
            _ if name.is_none() => name = Some(word),
            _ if is_url(word) => target.push(word),
            _ => target.extend([word].into_iter().chain(&mut words).filter(|word| *word != "--")),
        }
    }
    Ok(json!({ name.ok_or("names no server")?: with_target(&target, entry)? }))
}

fn with_target(words: &[&str], mut entry: Value) -> Result<Value, String> {
    match words {
        [] => return Err("holds no command or URL".to_owned()),
        [url] if is_url(url.trim_start_matches('<')) => {
            entry["url"] =
                url.strip_prefix('<').and_then(|url| url.strip_suffix('>')).unwrap_or(url).into()
        }
        [link] if link.contains("://") => {
            return Err("is another app's own link; give the server's URL or its JSON".to_owned());
        }
        [url] if pattern!(r"^(?:[\w-]+\.)+[a-z]{2,}/").is_match(url) => {
            entry["url"] = format!("https://{url}").into()
        }
        ["npm" | "pip" | "pip3" | "brew" | "cargo", "install" | "i", ..] => {
            return Err("installs the server; give the command that starts it".to_owned());
        }
        [url, ..] if is_url(url) => return Err("has more after its URL".to_owned()),
        [command, args @ ..] => {
            // Docker passes these on from an environment that the server would not otherwise have.
            for pair in args.windows(2).filter(|pair| {
                ["docker", "podman"].contains(command) && ["-e", "--env"].contains(&pair[0])
            }) {
                if !pair[1].contains('=') && entry["env"].get(pair[1]).is_none() {
                    entry["env"][pair[1]] = format!("${{{}}}", pair[1]).into();
                }
            }
            (entry["command"], entry["args"]) =
                ((*command).into(), args.iter().copied().map(at_home).collect());
        }
    }
    Ok(entry)
}

/// A shell would have expanded this.
fn at_home(word: &str) -> String {
    match word.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => format!("${{userHome}}{rest}"),
        None => word.to_owned(),
    }
}

fn is_url(word: &str) -> bool {
    word.starts_with("http://") || word.starts_with("https://")
}

fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// A name for an entry that came with none: its host's or its package's, without the words that all servers share.
pub(super) fn name_for(entry: &Value) -> String {
    if let Some(name) = entry["name"].as_str() {
        return name.to_owned();
    }
    let command = [&entry["url"], &entry["command"]]
        .into_iter()
        .chain(entry["args"].as_array().into_iter().flatten());
    let words: Vec<&str> = command.filter_map(Value::as_str).collect();
    let is_package = |(position, word): &(usize, &&str)| {
        let follows_an_option = position
            .checked_sub(1)
            .is_some_and(|before| OPTIONS_WITH_VALUES.contains(&words[before]));
        !follows_an_option
            && !word.starts_with('-')
            && !RUNNERS.contains(word)
            && !word.starts_with("mcp-remote")
    };
    let source = words.iter().enumerate().find(is_package).map_or("", |(_, word)| word);
    let telling = |piece: &str| {
        let piece =
            piece.trim_start_matches('@').split(['@', ':', '.', '=']).next().unwrap_or_default();
        let words = piece.split(['-', '_']).filter(|word| {
            !["", "mcp", "server", "index", "main", "dist", "build", "src", "api", "www"]
                .contains(word)
        });
        Some(words.collect::<Vec<_>>().join("-")).filter(|name| name.contains(char::is_alphabetic))
    };
    let name = match Url::parse(source).ok().filter(|_| is_url(source)) {
        Some(url) => url.host_str().unwrap_or_default().split('.').find_map(telling),
        None => source.rsplit(['/', '\\']).find_map(telling),
    };
    name.unwrap_or_else(|| "server".to_owned())
}

//! A stdio MCP server that uses the whole protocol: questions, roots, resources, prompts, instructions,
//! a changing tool list, and every kind of result. It notes what it does as the awkward server does.
//!
//! | Flag | Behaviour |
//! |---|---|
//! | `--modern` | speaks revision 2026-07-28, and refuses `initialize` |
//! | `--slow-start` | reads nothing for longer than a client waits for its probe |
//! | `--many` | has 300 more tools, `lookup_0` and on |
//! | `--odd` | has more tools whose names and schemas models refuse |

use std::collections::HashMap;
use std::sync::mpsc::{Sender, channel};
use std::thread::{scope, sleep};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::awkward::{note, reply};

#[derive(Default)]
struct Server<'a> {
    flags: &'a [&'a str],
    has_grown: Mutex<bool>,
    has_link_been_required: Mutex<bool>,
    /// The id of the client's `subscriptions/listen`.
    subscription: Mutex<Option<Value>>,
    /// Our own requests that wait for the client's answer.
    waiting: Mutex<HashMap<String, Sender<Value>>>,
}

pub(crate) fn serve(flags: &[&str]) {
    note(&format!("process {}", std::process::id()));
    let server = &Server { flags, ..Server::default() };
    if server.has("--slow-start") {
        sleep(Duration::from_secs(4));
    }
    scope(|threads| {
        for line in std::io::stdin().lines().map_while(Result::ok) {
            let message: Value = serde_json::from_str(&line).unwrap();
            threads.spawn(move || server.receive(&message));
        }
        std::process::exit(0)
    });
}

impl Server<'_> {
    fn has(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }

    fn receive(&self, message: &Value) {
        let Some(method) = message["method"].as_str() else {
            let waiting = self.waiting.lock().remove(message["id"].as_str().unwrap());
            return waiting.unwrap().send(message["result"].clone()).unwrap();
        };
        if message.get("id").is_none() {
            return note(method);
        }
        if method == "subscriptions/listen" {
            *self.subscription.lock() = Some(message["id"].clone());
            self.notify(
                "notifications/subscriptions/acknowledged",
                json!({ "notifications": message["params"]["notifications"] }),
            );
            return note("subscribed");
        }
        match self.answer(method, &message["params"]) {
            Ok(mut result) => {
                if self.has("--modern") && result["resultType"].is_null() {
                    (result["resultType"], result["ttlMs"], result["cacheScope"]) =
                        ("complete".into(), 60_000.into(), "private".into());
                }
                reply(message, result);
            }
            Err(error) => {
                println!("{}", json!({ "jsonrpc": "2.0", "id": message["id"], "error": error }))
            }
        }
    }

    fn answer(&self, method: &str, params: &Value) -> Result<Value, Value> {
        let mut greeting = json!({
            "capabilities": { "tools": { "listChanged": true }, "resources": {}, "prompts": {} },
            "serverInfo": { "name": "rich", "version": "1" },
            "instructions": "Book tables only for guests who asked.",
        });
        Ok(match (method, self.has("--modern")) {
            ("server/discover", true) => {
                greeting["supportedVersions"] = json!(["2026-07-28"]);
                greeting
            }
            ("initialize", true) => {
                return Err(
                    json!({ "code": -32022, "message": "Unsupported protocol version", "data": { "supported": ["2026-07-28"] } }),
                );
            }
            ("initialize", false) => {
                greeting["protocolVersion"] = "2025-11-25".into();
                greeting
            }
            ("tools/list", _) => json!({ "tools": self.tools() }),
            ("tools/call", _) => self.call(params)?,
            ("resources/list", _) => {
                json!({ "resources": [{ "uri": "notes://menu", "name": "menu", "title": "Today's menu", "mimeType": "text/markdown" }] })
            }
            ("resources/templates/list", _) => {
                json!({ "resourceTemplates": [{ "uriTemplate": "notes://day/{date}", "name": "Notes of a day" }] })
            }
            ("resources/read", _) => {
                json!({ "contents": [{ "uri": params["uri"], "mimeType": "text/markdown", "text": format!("Leek soup, from {}", params["uri"]) }] })
            }
            ("prompts/list", _) => json!({ "prompts": [
                { "name": "plan", "title": "Plan a meal", "description": "Plans a meal for some guests.", "arguments": [{ "name": "dish", "description": "What to cook", "required": true }, { "name": "guests" }] },
            ] }),
            ("prompts/get", _) => json!({ "messages": [
                { "role": "user", "content": text(&format!("Plan {} for {}.", params["arguments"]["dish"].as_str().unwrap(), params["arguments"]["guests"].as_str().unwrap_or("one"))) },
                { "role": "user", "content": { "type": "resource", "resource": { "uri": "notes://pantry", "text": "Leeks, salt" } } },
            ] }),
            _ => return Err(json!({ "code": -32601, "message": "Method not found" })),
        })
    }

    fn tools(&self) -> Vec<Value> {
        let tool = |name: &str, description: &str| json!({ "name": name, "description": description, "inputSchema": { "type": "object" } });
        let mut tools = vec![
            tool("book", "Books a table, asking for the details in a form."),
            tool("connect", "Asks the user to visit a link."),
            tool("connect_first", "Refuses to run until the user has visited a link."),
            tool("roots", "Lists the client's roots."),
            tool("bake", "Reports its progress for two seconds."),
            tool("ponder", "Sends the call back twice with nothing to answer."),
            tool("grow", "Adds a tool."),
            tool("media", "Returns one result of each kind, with an image of 360 KB."),
        ];
        tools.extend(self.has_grown.lock().then(|| tool("grown", "Was added later.")));
        if self.has("--many") {
            let topic = |number| {
                if number == 217 { "the tide tables of a harbour" } else { "a customer's record" }
            };
            tools.extend((0..300).map(|number| {
                tool(
                    &format!("lookup_{number}"),
                    &format!("Looks up {}. {}", topic(number), "It pages. ".repeat(20)),
                )
            }));
        }
        if self.has("--odd") {
            tools.extend(
                ["a.b", "a/b", &"long".repeat(15)].map(|name| tool(name, "Says its name.")),
            );
            let shape = |kind: &str| json!({ "type": "object", "properties": { kind: { "type": "number" } } });
            tools.push(json!({ "name": "draw", "inputSchema": {
                "type": "object",
                "properties": { "shape": { "$ref": "#/$defs/shape" } },
                "$defs": { "shape": { "oneOf": [shape("radius"), shape("side")] } },
            } }));
        }
        tools
    }

    fn call(&self, params: &Value) -> Result<Value, Value> {
        let name = params["name"].as_str().unwrap();
        note(&format!("call {name}"));
        let link = json!({ "mode": "url", "message": "Connect your calendar.", "elicitationId": "e1", "url": params["arguments"]["url"].as_str().unwrap_or("http://127.0.0.1:9/connect") });
        let answer = match name {
            "book" => return Ok(self.ask(params, "elicitation/create", booking_form())),
            "connect" => return Ok(self.ask(params, "elicitation/create", link)),
            "roots" => return Ok(self.ask(params, "roots/list", json!({}))),
            "connect_first"
                if !std::mem::replace(&mut self.has_link_been_required.lock(), true) =>
            {
                return Err(
                    json!({ "code": -32042, "message": "A link is required", "data": { "elicitations": [link] } }),
                );
            }
            "ponder" if params["requestState"] != ".." => {
                return Ok(
                    json!({ "resultType": "input_required", "requestState": format!("{}.", params["requestState"].as_str().unwrap_or_default()) }),
                );
            }
            "media" => return Ok(media()),
            "bake" => {
                for step in 1..=4 {
                    let progress = json!({ "progressToken": params["_meta"]["progressToken"], "progress": step, "total": 4, "message": format!("Tray {step}") });
                    println!(
                        "{}",
                        json!({ "jsonrpc": "2.0", "method": "notifications/progress", "params": progress })
                    );
                    sleep(Duration::from_millis(500));
                }
                "Baked."
            }
            "grow" => {
                *self.has_grown.lock() = true;
                self.notify("notifications/tools/list_changed", json!({}));
                "Grown."
            }
            name => name,
        };
        Ok(json!({ "content": [text(answer)] }))
    }

    /// Asks the client in the way of this era. The tool's result is the client's answer, as JSON.
    fn ask(&self, call: &Value, method: &str, params: Value) -> Value {
        let mut request = json!({ "method": method, "params": params });
        let answer = if !self.has("--modern") {
            let (id, (sender, answer)) = (format!("q{}", fastrand::u32(..)), channel());
            self.waiting.lock().insert(id.clone(), sender);
            (request["jsonrpc"], request["id"]) = ("2.0".into(), id.into());
            println!("{request}");
            answer.recv().unwrap()
        } else if call["requestState"] == "asked" {
            call["inputResponses"]["only"].clone()
        } else {
            return json!({ "resultType": "input_required", "inputRequests": { "only": request }, "requestState": "asked" });
        };
        json!({ "content": [text(&answer.to_string())] })
    }

    /// In the modern era only a subscriber hears it.
    fn notify(&self, method: &str, mut params: Value) {
        match &*self.subscription.lock() {
            Some(id) => params["_meta"] = json!({ "io.modelcontextprotocol/subscriptionId": id }),
            None if self.has("--modern") => return,
            None => {}
        }
        println!("{}", json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }
}

fn text(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn booking_form() -> Value {
    let properties = json!({
        "name": { "type": "string", "title": "Name", "description": "Whose table is it?" },
        "guests": { "type": "integer", "title": "Guests", "minimum": 1, "maximum": 12, "default": 2 },
        "seat": { "type": "string", "title": "Seat", "enum": ["inside", "terrace"] },
        "cake": { "type": "boolean", "title": "Birthday cake" },
    });
    json!({ "mode": "form", "message": "Tell us about your table.", "requestedSchema": { "type": "object", "properties": properties, "required": ["name"] } })
}

fn media() -> Value {
    let mut noise = vec![0; 350 * 350 * 3];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, 350, 350);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&noise).unwrap();
    // A second of silence: 8-bit mono at 8 kHz.
    let sound = [&b"RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x40\x1f\0\0"[..], &[128; 8_000]].concat();
    json!({
        "content": [
            text("One of each."),
            { "type": "image", "mimeType": "image/png", "data": BASE64_STANDARD.encode(picture) },
            { "type": "audio", "mimeType": "audio/wav", "data": BASE64_STANDARD.encode(sound) },
            { "type": "resource", "resource": { "uri": "notes://menu", "mimeType": "text/markdown", "text": "Leek soup" } },
            { "type": "resource_link", "uri": "notes://pantry", "name": "Pantry" },
        ],
        "structuredContent": { "kinds": 5 },
    })
}

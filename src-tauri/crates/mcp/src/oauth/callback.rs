//! The loopback address that the browser comes back to.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::time::Duration;

use errand_platform::text::clip;
use errand_problem::{Code, Problem, Result};
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(300);
const MAX_REQUEST_BYTES: u64 = 64 << 10;

pub(super) struct Callback {
    listener: TcpListener,
    address: String,
}

/// What the browser brought. It waits for its page.
pub(super) struct Answer {
    pub(super) code: String,
    pub(super) issuer: Option<String>,
    browser: TcpStream,
}

impl Callback {
    /// With no port, any free one is taken.
    pub(super) async fn listen(port: Option<u16>) -> Result<Self> {
        let failure = |error| {
            Problem::new(
                Code::Server,
                format!("Could not listen for the browser's answer: {error}."),
                "Close whatever uses the server's `callbackPort`, such as an earlier sign-in.",
            )
        };
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).await.map_err(failure)?;
        let address = format!("http://{}/callback", listener.local_addr().map_err(failure)?);
        Ok(Self { listener, address })
    }

    pub(super) fn address(&self) -> &str {
        &self.address
    }

    /// Waits for the request that has this `state`. Browsers open idle connections and ask for icons, and any
    /// page may try this port, so all else is turned away without ending the wait.
    pub(super) async fn wait(&self, state: &str) -> Result<Answer, String> {
        let mut reading = FuturesUnordered::new();
        let mut deadline = std::pin::pin!(errand_platform::awake::sleep(TIMEOUT));
        loop {
            let (mut browser, mut query): (TcpStream, HashMap<String, String>) = tokio::select! {
                accepted = self.listener.accept() => {
                    reading.push(read_query(accepted.map_err(|error| error.to_string())?.0));
                    continue;
                }
                Some(request) = reading.next() => request,
                () = &mut deadline => return Err(format!("the browser did not come back within {} minutes", TIMEOUT.as_secs() / 60)),
            };
            if query.get("state").map(String::as_str) != Some(state) {
                show(
                    &mut browser,
                    "404 Not Found",
                    "This is not the sign-in that Errand is waiting for.",
                )
                .await;
            } else if let Some(code) = query.remove("code") {
                return Ok(Answer { code, issuer: query.remove("iss"), browser });
            } else {
                show(&mut browser, "200 OK", "You are not signed in. You can close this tab.")
                    .await;
                let words =
                    query.remove("error_description").or(query.remove("error")).unwrap_or_default();
                return Err(format!("it was refused ({})", clip(&words, 200)));
            }
        }
    }
}

impl Answer {
    pub(super) async fn conclude(mut self, is_signed_in: bool) {
        let words = if is_signed_in {
            "You are signed in. You can close this tab and go back to Errand."
        } else {
            "Signing in failed. Errand says why."
        };
        show(&mut self.browser, "200 OK", words).await;
    }
}

/// The query is empty for anything but a whole HTTP request.
async fn read_query(mut stream: TcpStream) -> (TcpStream, HashMap<String, String>) {
    let mut bytes = Vec::new();
    let mut limited = (&mut stream).take(MAX_REQUEST_BYTES);
    while limited.read_buf(&mut bytes).await.is_ok_and(|read| read > 0) {
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&bytes).is_ok_and(|status| status.is_partial()) {
            continue;
        }
        let url = Url::parse(&format!("http://localhost{}", request.path.unwrap_or("/")));
        return (
            stream,
            url.map(|url| url.query_pairs().into_owned().collect()).unwrap_or_default(),
        );
    }
    (stream, HashMap::new())
}

async fn show(browser: &mut TcpStream, status: &str, words: &'static str) {
    let page = format!(
        "<!doctype html><meta charset=utf-8><meta name=color-scheme content=\"light dark\"><title>Errand</title>\
         <p style=\"font:18px system-ui;text-align:center;margin-top:30vh\">{words}</p>"
    );
    let head = format!(
        "HTTP/1.1 {status}\r\ncontent-type: text/html\r\ncontent-length: {}\r\nconnection: close",
        page.len()
    );
    if let Err(error) = browser.write_all(format!("{head}\r\n\r\n{page}").as_bytes()).await {
        tracing::debug!(%error, "the browser left before its page came");
    }
}

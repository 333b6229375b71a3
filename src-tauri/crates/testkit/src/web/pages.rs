//! Web pages for `fetch_url`, under `/pages/`.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect};

use super::{Answer, Request};

pub(super) fn page(request: &Request) -> Answer {
    Ok(match request.path.trim_start_matches("/pages/") {
        "article" => {
            let paragraph = "<p>The sea rises and falls twice a day, pulled by the moon and, more gently, by the sun. Harbours publish the times well ahead, and sailors plan by them.</p>";
            let body = format!(
                "<nav>Home | Shop</nav><article><h2>Why tides turn</h2>{}</article><script>track()</script>",
                paragraph.repeat(6)
            );
            Html(format!("<!doctype html><title>Tides &amp; currents</title><style>p {{ color: red }}</style>{body}")).into_response()
        }
        "latin" => {
            ([("content-type", "text/html")], &b"<meta charset=iso-8859-2><p>\xa3\xf3d\xbc"[..])
                .into_response()
        }
        "long" => ("word ".repeat(5_000) + "The end").into_response(),
        "huge" => "x".repeat(6 << 20).into_response(),
        "deep" => Html("<div>".repeat(20_000)).into_response(),
        "image" => ([("content-type", "image/png")], &b"\x89PNG\0"[..]).into_response(),
        "redirect" => Redirect::temporary(request.parameter("to")?).into_response(),
        "loop" => Redirect::temporary("/pages/loop").into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    })
}

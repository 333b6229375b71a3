//! The URL scheme through which the page gets map images without opening a connection itself.

use errand_app::App;
use tauri::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use tauri::http::{HeaderValue, Request, Response, StatusCode};
use tauri::{Manager, UriSchemeContext, UriSchemeResponder, Wry};

pub(crate) const SCHEME: &str = "errand-map";

pub(crate) fn respond(
    context: UriSchemeContext<'_, Wry>,
    request: Request<Vec<u8>>,
    responder: UriSchemeResponder,
) {
    let app = context.app_handle().state::<App>().inner().clone();
    tauri::async_runtime::spawn(async move {
        let image = app
            .web()
            .map_image(request.uri().path(), request.uri().query().unwrap_or_default())
            .await;
        let status = if image.is_ok() { StatusCode::OK } else { StatusCode::BAD_GATEWAY };
        let mut response = Response::new(image.unwrap_or_default());
        *response.status_mut() = status;
        // Tiles have a cache of ours, and Google's maps may not be stored.
        let headers = [(CONTENT_TYPE, "image/png"), (CACHE_CONTROL, "no-store")];
        response
            .headers_mut()
            .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        responder.respond(response);
    });
}

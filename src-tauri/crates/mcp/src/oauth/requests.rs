//! OAuth's requests, over Errand's own HTTP client, so that offline mode and the proxy hold for them too.

use errand_platform::{Http, read_body};
use rmcp::transport::auth::{OAuthHttpClient, OAuthHttpClientFuture, OAuthHttpRequest};
use url::Url;

const SERVICE: &str = "The sign-in service";
const MAX_BODY_BYTES: usize = 1 << 20;

pub(super) struct Requests {
    pub(super) http: Http,
    pub(super) server: Url,
}

/// Codes and tokens travel unencrypted only on this computer, or for a server that the user set up that way.
pub(super) fn is_safe(url: &Url, server: &Url) -> bool {
    url.scheme() == "https"
        || url.scheme() == "http" && (Http::is_loopback(url) || server.scheme() == "http")
}

impl OAuthHttpClient for Requests {
    fn execute(&self, request: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        Box::pin(async move {
            let (head, body) = request.request.into_parts();
            let url = Url::parse(&head.uri.to_string())?;
            if !is_safe(&url, &self.server) {
                return Err("its sign-in service is not at an https address".into());
            }
            let builder = self.http.request(head.method, &url)?.headers(head.headers).body(body);
            let builder =
                request.timeout.into_iter().fold(builder, reqwest::RequestBuilder::timeout);
            let response = builder.send().await.map_err(|error| Http::explain(SERVICE, error))?;
            let (status, headers) = (response.status(), response.headers().clone());
            let mut answer =
                http::Response::new(read_body(SERVICE, response, MAX_BODY_BYTES).await?);
            (*answer.status_mut(), *answer.headers_mut()) = (status, headers);
            Ok(answer)
        })
    }
}

//! A failed operation, with what may be done about it.

use std::error::Error as _;
use std::io::ErrorKind;
use std::time::Duration;

use errand_platform::{Http, MAX_EVENT_BYTES, redact};
use errand_problem::{Code, Problem};
use rmcp::ServiceError;
use rmcp::model::ErrorCode;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;

/// Our own stand-in for a reply that passed the limit. It is outside the range that JSON-RPC reserves.
pub(crate) const TOO_LARGE: ErrorCode = ErrorCode(-39_016);

#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub(crate) problem: Problem,
    pub(crate) remedy: Remedy,
    /// The request may have reached the server and had its effect.
    pub(crate) may_have_run: bool,
    pub(crate) status: Option<u16>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Remedy {
    None,
    /// It is temporary. The server may have said how long to wait.
    Retry(Option<Duration>),
    /// The connection or the MCP session is gone.
    Reconnect,
}

impl Fault {
    /// `what` completes "The server …".
    pub(crate) fn new(server: &str, what: &str, remedy: Remedy, may_have_run: bool) -> Self {
        let problem = Problem::new(
            Code::Server,
            redact(&format!("The server `{server}` {what}.")),
            "Try again, and check its log if this repeats.",
        );
        Self { problem, remedy, may_have_run, status: None }
    }

    pub(crate) fn timeout(server: &str, time_limit: Duration) -> Self {
        let mut fault = Self::new(
            server,
            &format!("did not answer within {} seconds", time_limit.as_secs_f32()),
            Remedy::Retry(None),
            true,
        );
        "Try again, or raise its `timeoutSeconds`.".clone_into(&mut fault.problem.fix);
        fault
    }

    pub(crate) fn wrong_reply(server: &str) -> Self {
        Self::new(server, "sent a reply of the wrong kind", Remedy::None, true)
    }

    pub(crate) fn sign_in(server: &str, status: u16) -> Self {
        let what = if status == 403 {
            "needs more permissions than you have given it"
        } else {
            "wants you to sign in"
        };
        let fix = format!("Sign in, or run `errand servers login {server}`.");
        Problem::new(Code::SignIn, format!("The server `{server}` {what} (HTTP {status})."), fix)
            .into()
    }

    pub(crate) fn network(server: &str, error: reqwest::Error) -> Self {
        let kinds = std::iter::successors(error.source(), |cause| (*cause).source())
            .filter_map(|cause| cause.downcast_ref::<std::io::Error>());
        let was_cut = kinds.map(std::io::Error::kind).any(|kind| {
            matches!(
                kind,
                ErrorKind::ConnectionRefused
                    | ErrorKind::ConnectionReset
                    | ErrorKind::TimedOut
                    | ErrorKind::UnexpectedEof
                    | ErrorKind::BrokenPipe
            )
        });
        // A name that doesn't resolve, or a bad certificate, won't fix itself.
        let remedy = if error.is_connect() && !was_cut && !error.is_timeout() {
            Remedy::None
        } else {
            Remedy::Retry(None)
        };
        Self {
            remedy,
            may_have_run: !error.is_connect(),
            status: None,
            problem: Http::explain(&format!("`{server}`"), error),
        }
    }

    pub(crate) fn from_status(
        server: &str,
        status: u16,
        retry_after: Option<Duration>,
        words: &str,
    ) -> Self {
        let remedy = if matches!(status, 408 | 409 | 429 | 500..) {
            Remedy::Retry(retry_after)
        } else {
            Remedy::None
        };
        let what =
            format!("answered HTTP {status}{}{words}", if words.is_empty() { "" } else { ": " });
        let mut fault = Self {
            status: Some(status),
            ..Self::new(server, &what, remedy, matches!(status, 409 | 500..))
        };
        match status {
            401 | 403 => "Give it a working token in an Authorization header."
                .clone_into(&mut fault.problem.fix),
            300..=399 | 404 | 405 => "Check its URL, which often ends in /mcp or /sse."
                .clone_into(&mut fault.problem.fix),
            _ => {}
        }
        fault
    }

    pub(crate) fn from_service(server: &str, error: ServiceError) -> Self {
        let closed = || Self::new(server, "stopped before it answered", Remedy::Reconnect, true);
        let too_large = |limit: usize| {
            let what = format!("sent a reply that passes the limit of {} MiB", limit >> 20);
            Self::new(server, &what, Remedy::None, true)
        };
        match error {
            ServiceError::TransportSend(error) => Self::in_transport(&error).unwrap_or_else(closed),
            ServiceError::TransportClosed => closed(),
            ServiceError::Timeout { timeout } => Self::timeout(server, timeout),
            ServiceError::McpError(error) if error.code == TOO_LARGE => too_large(MAX_EVENT_BYTES),
            ServiceError::McpError(error) => Self::new(
                server,
                &format!("refused the request: {}", error.message.trim_end_matches('.')),
                Remedy::None,
                false,
            ),
            ServiceError::ResponseTooLarge { max_line_length } => too_large(max_line_length),
            other => Self::new(
                server,
                &format!("sent a reply that could not be used ({other})"),
                Remedy::None,
                true,
            ),
        }
    }

    /// The fault that one of our own transports gave to rmcp.
    pub(crate) fn in_transport(error: &DynamicTransportError) -> Option<Self> {
        match error.error.downcast_ref() {
            Some(StreamableHttpError::<Self>::Client(fault)) => Some(fault.clone()),
            _ => error.error.downcast_ref().cloned(),
        }
    }
}

/// A problem that came before anything was sent, and that trying again won't fix.
impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self { problem, remedy: Remedy::None, may_have_run: false, status: None }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.problem.fmt(f)
    }
}

impl std::error::Error for Fault {}

#[cfg(test)]
mod tests {
    use reqwest::dns::{Name, Resolve, Resolving};

    use super::*;

    /// Knows no name, and asks nobody.
    struct NoNames;

    impl Resolve for NoNames {
        fn resolve(&self, _name: Name) -> Resolving {
            Box::pin(async { Err(std::io::Error::other("no such host").into()) })
        }
    }

    #[tokio::test]
    async fn a_name_that_does_not_resolve_is_neither_retried_nor_reconnected() {
        let client = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .dns_resolver(NoNames)
            .build()
            .unwrap();
        let fault =
            Fault::network("team", client.get("http://team.invalid/mcp").send().await.unwrap_err());
        assert_eq!((fault.remedy, fault.may_have_run), (Remedy::None, false));
        assert!(fault.problem.message.contains("no such host"), "{fault}");
    }
}

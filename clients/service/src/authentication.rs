//! Who may call. A request passes here before its body is read.
//!
//! The token is what keeps others out. The `Host` check stops a page whose name is rebound to this
//! machine, and the `Origin` check any other page, even one that has come by a token.

use crate::{
    site,
    tokens::{Digest, Grant, Tokens},
};
use futures::future::{Either, Ready, ready};
use http::{
    HeaderMap, Method, StatusCode,
    header::{AUTHORIZATION, HOST, ORIGIN, WWW_AUTHENTICATE},
    uri::Authority,
};
use jsonrpsee::server::{HttpRequest, HttpResponse};
use std::{
    net::IpAddr,
    sync::Arc,
    task::{Context, Poll},
};
use tower::{Layer, Service, layer::layer_fn};

/// Whose call it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Caller {
    /// The web wallet, which acts for the owner.
    Page,
    Program(Grant),
}

/// The tokens that a service accepts.
pub enum Credentials {
    Page(Digest),
    Tokens(Tokens),
}

pub struct Authenticator {
    credentials: Credentials,
    hosts: Vec<String>,
}

type Refusal = (StatusCode, &'static str);

fn header<'a>(headers: &'a HeaderMap, name: &http::HeaderName) -> Option<&'a str> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

impl Authenticator {
    pub fn new(credentials: Credentials, address: IpAddr, mut hosts: Vec<String>) -> Self {
        let own = if address.is_ipv6() { format!("[{address}]") } else { address.to_string() };
        hosts.extend(Some(own).filter(|_| !address.is_unspecified()));
        hosts.extend(["localhost", "127.0.0.1", "[::1]"].map(String::from));
        Self { credentials, hosts }
    }

    pub fn is_for_page(&self) -> bool {
        matches!(self.credentials, Credentials::Page(_))
    }

    pub fn into_layer<S>(self) -> impl Layer<S, Service = Authenticated<S>> + Clone {
        let authenticator = Arc::new(self);
        layer_fn(move |inner| Authenticated { authenticator: authenticator.clone(), inner })
    }

    /// Any port passes, since a tunnel changes it.
    fn check_source(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let is_ours = |host: &&str| {
            let name = host.parse::<Authority>().ok().filter(|_| !host.contains('@'));
            name.is_some_and(|name| {
                self.hosts.iter().any(|it| it.eq_ignore_ascii_case(name.host()))
            })
        };
        let host = header(headers, &HOST).filter(is_ours);
        let host =
            host.ok_or((StatusCode::FORBIDDEN, "this service does not answer to that Host"))?;
        let origin = header(headers, &ORIGIN).and_then(|origin| origin.strip_prefix("http://"));
        let may_call =
            !headers.contains_key(ORIGIN) || (self.is_for_page() && origin == Some(host));
        may_call
            .then_some(())
            .ok_or((StatusCode::FORBIDDEN, "a page of that Origin may not call this service"))
    }

    fn caller(&self, headers: &HeaderMap) -> Result<Caller, Refusal> {
        let authorization = header(headers, &AUTHORIZATION).and_then(|it| it.split_once(' '));
        let shown = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let shown = shown.map_or("", |(_, token)| token.trim());
        let caller = match &self.credentials {
            Credentials::Page(token) => token.is_of(shown).then_some(Caller::Page),
            Credentials::Tokens(tokens) => {
                let unreadable = |_| {
                    (
                        StatusCode::INTERNAL_SERVER_ERROR,
                        "the tokens cannot be read; see `tacit token list`",
                    )
                };
                tokens.grant_of(shown).map_err(unreadable)?.map(Caller::Program)
            }
        };
        caller.ok_or((
            StatusCode::UNAUTHORIZED,
            "a call needs the header `Authorization: Bearer TOKEN`, with a valid token",
        ))
    }

    /// The answer to `request`, unless it goes on to the methods.
    fn answer(&self, request: &mut HttpRequest) -> Result<Option<HttpResponse>, Refusal> {
        self.check_source(request.headers())?;
        if self.is_for_page() && request.method() == Method::GET {
            return site::file(request.uri().path())
                .map(Some)
                .ok_or((StatusCode::NOT_FOUND, "there is no such file"));
        }
        let caller = self.caller(request.headers())?;
        request.extensions_mut().insert(caller);
        Ok(None)
    }
}

/// A service behind an [`Authenticator`].
#[derive(Clone)]
pub struct Authenticated<S> {
    authenticator: Arc<Authenticator>,
    inner: S,
}

impl<S: Service<HttpRequest, Response = HttpResponse>> Service<HttpRequest> for Authenticated<S> {
    type Response = HttpResponse;
    type Error = S::Error;
    type Future = Either<Ready<Result<HttpResponse, S::Error>>, S::Future>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, mut request: HttpRequest) -> Self::Future {
        let answer = self.authenticator.answer(&mut request).unwrap_or_else(|(status, why)| {
            let mut refusal =
                site::response("text/plain; charset=utf-8", format!("{why}\n").into());
            *refusal.status_mut() = status;
            if status == StatusCode::UNAUTHORIZED {
                refusal
                    .headers_mut()
                    .insert(WWW_AUTHENTICATE, http::HeaderValue::from_static("Bearer"));
            }
            Some(refusal)
        });
        match answer {
            Some(answer) => Either::Left(ready(Ok(answer))),
            None => Either::Right(self.inner.call(request)),
        }
    }
}

#[cfg(test)]
#[test]
fn the_page_is_answered_only_at_its_own_name_from_itself_and_with_its_token() {
    let secret = crate::tokens::Secret::random();
    let authenticator =
        Authenticator::new(Credentials::Page(secret.digest()), [127, 0, 0, 1].into(), Vec::new());
    let bearer = format!("Bearer {}", secret.expose());
    let status = |host: &str, origin: Option<&str>, token: &str| {
        let mut request = http::Request::post("/").header(HOST, host).header(AUTHORIZATION, token);
        if let Some(origin) = origin {
            request = request.header(ORIGIN, origin);
        }
        authenticator
            .answer(&mut request.body(Default::default()).unwrap())
            .map_or_else(|it| it.0.as_u16(), |_| 200)
    };
    for host in ["127.0.0.1:80", "LOCALHOST:9", "[::1]:9"] {
        assert_eq!(status(host, Some(&format!("http://{host}")), &bearer), 200);
    }
    for host in ["wallet.example:80", "localhost.example", "wallet.example@localhost", ""] {
        assert_eq!(status(host, None, &bearer), 403, "{host}");
    }
    for origin in
        ["http://127.0.0.1:81", "https://127.0.0.1:80", "http://wallet.example", "null", ""]
    {
        assert_eq!(status("127.0.0.1:80", Some(origin), &bearer), 403, "{origin}");
    }
    for token in ["", "Bearer", "Bearer ", secret.expose(), &bearer[..70]] {
        assert_eq!(status("127.0.0.1:80", None, token), 401);
    }
}

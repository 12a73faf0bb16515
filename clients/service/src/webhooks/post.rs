//! Which addresses may get a message, and one attempt at sending it.

use super::message::Message;
use http::{
    Request, Uri,
    header::{CONTENT_TYPE, USER_AGENT},
};
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::{
    client::legacy::{Client, connect::HttpConnector},
    rt::TokioExecutor,
};
use rustls::{ClientConfig, crypto::ring};
use rustls_platform_verifier::BuilderVerifierExt;
use std::{sync::Arc, time::Duration};
use tacit_wallet::Error;
use url::{Host, Url};

const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_URL_BYTES: usize = 2000;

/// `text` in its usual form, if payments may be told to it. No error quotes it, since it may hold a password.
pub fn checked_url(text: &str) -> Result<String, Error> {
    let refuse = |why: &str| Error::Invalid(format!("a webhook's URL {why}"));
    let url = Url::parse(text.trim()).map_err(|_| refuse("has the form https://HOST/PATH"))?;
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    };
    if url.scheme() != "https" && !(url.scheme() == "http" && is_loopback) {
        return Err(refuse(
            "starts with https://, or with http:// only for this machine's loopback",
        ));
    }
    if !url.username().is_empty() || url.password().is_some() || url.fragment().is_some() {
        return Err(refuse("has no user, password or fragment; its signature shows who sent it"));
    }
    if url.as_str().len() > MAX_URL_BYTES || url.as_str().parse::<Uri>().is_err() {
        return Err(refuse(&format!("has up to {MAX_URL_BYTES} characters that HTTP allows")));
    }
    Ok(url.into())
}

/// It follows no redirect, uses no proxy, and reads no answer's body.
pub struct Poster(Client<hyper_rustls::HttpsConnector<HttpConnector>, String>);

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

impl Poster {
    #[expect(
        deprecated,
        reason = "connections to nodes use ring too; it lacks only post-quantum key exchange"
    )]
    pub fn new() -> Self {
        let tls = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()))
            .with_safe_default_protocol_versions()
            .expect("ring has the default versions")
            .with_platform_verifier()
            .with_no_client_auth();
        let connector = HttpsConnectorBuilder::new()
            .with_tls_config(tls)
            .https_or_http()
            .enable_http1()
            .build();
        Self(Client::builder(TokioExecutor::new()).pool_max_idle_per_host(0).build(connector))
    }

    /// Signs `message` with `key` and sends it. An error says why the endpoint did not take it.
    pub async fn post(&self, url: &str, key: &[u8], message: &Message) -> Result<(), String> {
        let timestamp = chrono::Utc::now().timestamp();
        let request = Request::post(url)
            .header(CONTENT_TYPE, "application/json")
            .header(USER_AGENT, concat!("tacit/", env!("CARGO_PKG_VERSION")))
            .header("webhook-id", &message.id)
            .header("webhook-timestamp", timestamp)
            .header("webhook-signature", message.signature(key, timestamp))
            .body(message.body.clone())
            .map_err(|why| why.to_string())?;
        let answer = tokio::time::timeout(TIMEOUT, self.0.request(request))
            .await
            .map_err(|_| format!("it did not answer within {} seconds", TIMEOUT.as_secs()))?
            .map_err(|why| format!("it cannot be reached: {}", root_cause(&why)))?;
        match answer.status().as_u16() {
            200..=299 => Ok(()),
            status @ 300..=399 => {
                Err(format!("it answered HTTP {status}, and no redirect is followed"))
            }
            status => Err(format!("it answered HTTP {status}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{
        io::{BufRead, BufReader, Write},
        net::TcpListener,
    };

    #[test]
    fn only_loopback_gets_plain_http() {
        for url in [
            "https://erp.example/in?a=1",
            "http://127.0.0.1:80",
            "http://[::1]/",
            "http://LOCALHOST",
        ] {
            assert!(checked_url(url).is_ok(), "{url}");
        }
        for (url, cause) in [
            ("http://erp.example/", "loopback"),
            ("http://localhost.example/", "loopback"),
            ("http://localhost@erp.example/", "loopback"),
            ("ftp://127.0.0.1/", "https://"),
            ("erp.example/in", "the form"),
            ("https://me:hunter2@erp.example/", "password"),
        ] {
            let error = checked_url(url).unwrap_err().to_string();
            assert!(error.contains(cause) && !error.contains("hunter2"), "{url}: {error}");
        }
    }

    #[tokio::test]
    async fn only_a_success_counts_and_its_body_is_not_waited_for() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let answer = move |status: u16| {
            let (mut socket, _) = listener.accept().unwrap();
            BufReader::new(&socket).read_until(0, &mut Vec::new()).unwrap();
            let head = "Location: /elsewhere\r\nContent-Length: 1000000000";
            write!(socket, "HTTP/1.1 {status} Stub\r\n{head}\r\n\r\n").unwrap();
            socket
        };
        let server = std::thread::spawn(move || [307, 500, 200].map(answer));
        let (poster, message) = (Poster::new(), Message { id: "msg_1".into(), body: "\0".into() });
        assert!(poster.post(&url, b"key", &message).await.unwrap_err().contains("no redirect"));
        assert!(poster.post(&url, b"key", &message).await.unwrap_err().contains("HTTP 500"));
        assert_eq!(poster.post(&url, b"key", &message).await, Ok(()));
        server.join().unwrap();
    }
}

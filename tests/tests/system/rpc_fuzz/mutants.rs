//! Sending a request's mutants to one of the test's own ports.

use serde_json::{Value, json};
use std::{
    io::{ErrorKind, Read, Write},
    net::{Shutdown, SocketAddr, TcpStream},
    time::Duration,
};
use tacit_fuzzer::feed;

/// How many mutants there are of each parameter, of each body, and of each whole message.
const ROUNDS: u64 = 8;
pub const TIMEOUT: Duration = Duration::from_secs(120);

type Writer = fn(&[u8]) -> Value;

/// The JSON pointer of each text and number in `value`.
fn leaves(value: &Value, at: &str) -> Vec<String> {
    let below = |(key, inner): (String, &Value)| leaves(inner, &format!("{at}/{key}"));
    match value {
        Value::Array(list) => (0u32..).map(|it| it.to_string()).zip(list).flat_map(below).collect(),
        Value::Object(map) => map.keys().cloned().zip(map.values()).flat_map(below).collect(),
        Value::String(_) | Value::Number(_) => vec![at.into()],
        Value::Bool(_) | Value::Null => Vec::new(),
    }
}

/// The bytes that `leaf` stands for, and how to write others in its place. Hex stays hex and a number a number, so
/// that a mutant gets past the parser of JSON to the handler.
fn content(leaf: &Value) -> (Vec<u8>, Writer) {
    let Some(text) = leaf.as_str() else {
        return (leaf.as_u64().unwrap().to_le_bytes().into(), |bytes| {
            json!(bytes.iter().take(8).rfold(0u64, |high, &low| (high << 8) | u64::from(low)))
        });
    };
    match hex::decode(text.trim_start_matches("0x")) {
        Ok(bytes) if text.starts_with("0x") => {
            (bytes, |bytes| json!(format!("0x{}", hex::encode(bytes))))
        }
        Ok(bytes) if bytes.len() >= 32 => (bytes, |bytes| json!(hex::encode(bytes))),
        _ => (text.into(), |bytes| json!(String::from_utf8_lossy(bytes))),
    }
}

/// Hands `send` copies of `params`, each with one value mutated.
pub fn mutate_params(method: &str, params: &Value, send: impl Fn(&Value)) {
    for pointer in leaves(params, "") {
        let (valid, write) = content(params.pointer(&pointer).unwrap());
        feed(&format!("{method} {pointer}"), ROUNDS, &valid, |bytes| {
            let mut params = params.clone();
            *params.pointer_mut(&pointer).unwrap() = write(bytes);
            send(&params);
        });
    }
}

fn body(method: &str, params: &Value) -> Vec<u8> {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string().into()
}

/// A port that takes JSON-RPC over HTTP.
pub struct Port {
    address: SocketAddr,
    /// What admits a request, as whole lines.
    headers: String,
}

impl Port {
    pub fn at(url: &str, headers: String) -> Self {
        let address = url.rsplit("//").next().unwrap().trim_end_matches('/');
        let address: SocketAddr = address.parse().unwrap();
        assert!(address.ip().is_loopback());
        Self { address, headers }
    }

    fn message(&self, body: &[u8]) -> Vec<u8> {
        let (Self { address, headers }, length) = (self, body.len());
        let head = format!(
            "POST / HTTP/1.1\r\nHost: {address}\r\n{headers}Connection: close\r\n\
             Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n"
        );
        [head.as_bytes(), body].concat()
    }

    /// The server may hang up on a bad message, but must not hang.
    fn exchange(&self, message: &[u8], may_be_incomplete: bool) -> Vec<u8> {
        let (mut socket, mut answer) = (TcpStream::connect(self.address).unwrap(), Vec::new());
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        let _ = socket.write_all(message);
        if may_be_incomplete {
            let _ = socket.shutdown(Shutdown::Write);
        }
        if let Err(error) = socket.read_to_end(&mut answer) {
            assert!(!matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut));
        }
        answer
    }

    /// The answer to a request, or null if it is no JSON.
    pub fn ask(&self, method: &str, params: &Value) -> Value {
        let answer = self.exchange(&self.message(&body(method, params)), false);
        let answer = String::from_utf8_lossy(&answer);
        let json = answer.split_once("\r\n\r\n").unwrap_or_default().1;
        serde_json::from_str(json).unwrap_or_default()
    }

    /// Sends mutants of a request's body, and then of its whole message.
    pub fn mutate_message(&self, method: &str, params: &Value) {
        let valid = body(method, params);
        feed(&format!("{method}'s body"), ROUNDS, &valid, |body| {
            self.exchange(&self.message(body), false);
        });
        feed(&format!("{method}'s message"), ROUNDS, &self.message(&valid), |message| {
            self.exchange(message, true);
        });
    }

    /// Sends a request and every kind of its mutants. Returns the answer to the request itself.
    pub fn fuzz(&self, method: &str, params: &Value) -> Value {
        let answer = self.ask(method, params);
        mutate_params(method, params, |params| _ = self.ask(method, params));
        self.mutate_message(method, params);
        answer
    }
}

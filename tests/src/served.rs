//! Calling the wallet service.

use crate::Machine;
use serde_json::{Value, json};
use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Child,
};

/// `tacit serve` for one wallet. It is killed when dropped.
pub struct Served {
    child: Child,
    pub address: String,
}

impl Served {
    pub fn start(net: &Machine, wallet: &str) -> Self {
        let log = File::options().create(true).append(true).open(net.path().join("serve.log"));
        let mut command = net.command(&format!("--wallet {wallet} serve --listen 127.0.0.1:0"));
        let mut child = command.stderr(log.unwrap()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].take();
        Self { child, address: url.as_str().unwrap().strip_prefix("http://").unwrap().into() }
    }

    pub fn send(&self, headers: &str, method: &str, params: &Value) -> TcpStream {
        let body =
            json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string();
        let mut socket = TcpStream::connect(&self.address).unwrap();
        let rest = format!(
            "Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        write!(socket, "POST / HTTP/1.1\r\n{headers}\r\n{rest}\r\n\r\n{body}").unwrap();
        socket
    }

    pub fn headers(&self, token: &str) -> String {
        format!("Host: {}\r\nAuthorization: Bearer {token}", self.address)
    }

    /// The HTTP status, and the JSON-RPC answer if there is one.
    pub fn ask(&self, headers: &str, method: &str, params: &Value) -> (u16, Value) {
        let mut answer = String::new();
        self.send(headers, method, params).read_to_string(&mut answer).unwrap();
        let body = answer.split_once("\r\n\r\n").unwrap().1;
        (answer[9..12].parse().unwrap(), serde_json::from_str(body).unwrap_or_default())
    }

    #[track_caller]
    pub fn call(&self, token: &str, method: &str, params: Value) -> Value {
        let (_, mut answer) = self.ask(&self.headers(token), method, &params);
        assert!(answer.get("result").is_some(), "{answer}");
        answer["result"].take()
    }

    #[track_caller]
    pub fn refuses(&self, token: &str, method: &str, params: Value, code: i32, cause: &str) {
        let error = &self.ask(&self.headers(token), method, &params).1["error"];
        assert!(
            error["code"] == code && error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

//! A running `battleodds serve`, and a client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value;

use super::Desk;

pub struct Server {
    child: Child,
    pub host: String,
}

pub struct Reply {
    pub status: u16,
    head: String,
    pub body: String,
}

impl Reply {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self {
            status: head[9..12].parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

impl Server {
    pub fn start(desk: &Desk, study: &str) -> Self {
        let mut command = desk.command(&format!("serve --port 0 {study}"));
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            child,
            host: line
                .split("http://")
                .nth(1)
                .unwrap()
                .trim_end_matches('/')
                .to_owned(),
        }
    }

    pub fn open(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    pub fn send(&self, request: &str) -> Reply {
        Reply::read(self.open(request))
    }

    pub fn request(&self, path: &str, body: &str) -> String {
        let (host, length) = (&self.host, body.len());
        format!("POST {path} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n{body}")
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(&format!(
            "GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n",
            self.host
        ))
    }

    pub fn post(&self, path: &str, body: &str) -> Reply {
        self.send(&self.request(path, body))
    }

    pub fn ask(&self, question: &str, state: &Value) -> Reply {
        self.post(&format!("/api/{question}"), &state.to_string())
    }

    pub fn ok(&self, question: &str, state: &Value) -> String {
        let reply = self.ask(question, state);
        assert_eq!(reply.status, 200, "{question}: {}", reply.body);
        reply.body
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

//! Just enough HTTP: one capped request on a connection, and one reply.

use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::ops::Range;
use std::time::{Duration, Instant, SystemTime};

use crate::workbench::Reply;

const MOST_HEAD: usize = 32 << 10;
/// Room for a study at its limit, beside the text that it was read from.
const MOST_BODY: usize = 4 << 20;
/// For a whole request to arrive, or a whole reply to be taken.
const PATIENCE: Duration = Duration::from_secs(10);
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
                      frame-ancestors 'none'; form-action 'none'; base-uri 'none'";

/// How every reply begins.
const VERSION: &str = "HTTP/1.1 ";

#[derive(Debug, Default)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    pub body: Vec<u8>,
}

/// A request, as far as its body.
struct Head {
    request: Request,
    /// Where the body lies among the bytes received.
    body: Range<usize>,
    /// The client sends no body until it is told to.
    waits: bool,
}

pub struct Client {
    stream: TcpStream,
    /// How much of [`VERSION`] has gone ahead of the reply.
    sent: usize,
    /// Whether it asked for headers alone.
    head_only: bool,
    last_probe: Option<Instant>,
}

impl Client {
    pub fn new(stream: TcpStream) -> Self {
        let _ = stream.set_nodelay(true);
        Self {
            stream,
            sent: 0,
            head_only: false,
            last_probe: None,
        }
    }

    pub fn read(&mut self, port: u16) -> Result<Request, Reply> {
        let (deadline, mut bytes) = (Instant::now() + PATIENCE, Vec::new());
        let Head {
            request,
            body,
            waits,
        } = loop {
            more(&mut self.stream, &mut bytes, deadline)?;
            self.head_only = bytes.starts_with(b"HEAD ");
            if let Some(head) = head(&bytes, port)? {
                break head;
            }
        };
        if waits && bytes.len() < body.end {
            let _ = write!(self.stream, "{VERSION}100 Continue\r\n\r\n");
        }
        while bytes.len() < body.end {
            more(&mut self.stream, &mut bytes, deadline)?;
        }
        Ok(Request {
            body: bytes[body].to_vec(),
            ..request
        })
    }

    /// A client that has finished sending looks just like one that has gone, until something is
    /// sent to it. So it gets a letter of its reply early, which only one that has gone refuses.
    pub fn has_left(&mut self) -> bool {
        let _ = self.stream.set_nonblocking(true);
        let peeked = self.stream.peek(&mut [0]);
        let _ = self.stream.set_nonblocking(false);
        match peeked {
            Ok(0) => {}
            Ok(_) => return false,
            Err(error) => return error.kind() != ErrorKind::WouldBlock,
        }
        // There are few letters, so each waits twice as long as the last.
        let wait = Duration::from_millis(100 << self.sent);
        if self.sent < VERSION.len() && self.last_probe.is_none_or(|last| last.elapsed() > wait) {
            if self
                .stream
                .write_all(&VERSION.as_bytes()[self.sent..][..1])
                .is_err()
            {
                return true;
            }
            self.sent += 1;
            self.last_probe = Some(Instant::now());
        }
        !matches!(self.stream.take_error(), Ok(None))
    }

    /// A client that has left needs no reply, so failure is not an error.
    pub fn send(mut self, Reply { status, kind, body }: &Reply) {
        let reason = if *status == 200 { "OK" } else { "Refused" };
        let (date, length) = (httpdate::fmt_http_date(SystemTime::now()), body.len());
        let allow = if *status == 405 {
            "Allow: GET, HEAD, POST\r\n"
        } else {
            ""
        };
        let head = format!(
            "{VERSION}{status} {reason}\r\nDate: {date}\r\n{allow}Content-Type: {kind}\r\n\
             Content-Length: {length}\r\nContent-Security-Policy: {POLICY}\r\n\
             X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\n\
             Connection: close\r\n\r\n"
        );
        let body = if self.head_only { &[] } else { &body[..] };
        let deadline = Instant::now() + PATIENCE;
        for piece in [&head.as_bytes()[self.sent..], body]
            .concat()
            .chunks(64 << 10)
        {
            let left = deadline.saturating_duration_since(Instant::now());
            let ready = self.stream.set_write_timeout(Some(left));
            if ready.and_then(|()| self.stream.write_all(piece)).is_err() {
                return;
            }
        }
        // Closing with a request unread would reset the connection, and lose the refusal.
        let _ = self.stream.shutdown(Shutdown::Write);
        let deadline = Instant::now() + Duration::from_secs(1);
        while more(&mut self.stream, &mut Vec::new(), deadline).is_ok() {}
    }
}

fn more(stream: &mut TcpStream, bytes: &mut Vec<u8>, deadline: Instant) -> Result<(), Reply> {
    let mut piece = [0; 16 << 10];
    // A timeout of zero is an error, which is what a deadline that has passed should be.
    let left = deadline.saturating_duration_since(Instant::now());
    match stream
        .set_read_timeout(Some(left))
        .and_then(|()| stream.read(&mut piece))
    {
        Ok(0) | Err(_) => Err(Reply::refusal(408, "the request never arrived whole")),
        Ok(length) => {
            bytes.extend_from_slice(&piece[..length]);
            Ok(())
        }
    }
}

/// `None` if there is more to come.
fn head(bytes: &[u8], port: u16) -> Result<Option<Head>, Reply> {
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut parsed = httparse::Request::new(&mut headers);
    let start = match parsed
        .parse(bytes)
        .map_err(|_| Reply::refusal(400, "that is not HTTP"))?
    {
        httparse::Status::Complete(start) if start <= MOST_HEAD => start,
        httparse::Status::Partial if bytes.len() <= MOST_HEAD => return Ok(None),
        _ => return Err(Reply::refusal(431, "the request's headers are too long")),
    };
    let all = |name: &str| -> Vec<String> {
        let named = parsed
            .headers
            .iter()
            .filter(|header| header.name.eq_ignore_ascii_case(name));
        named
            .map(|header| String::from_utf8_lossy(header.value).to_lowercase())
            .collect()
    };
    let hosts = all("host");
    let [host] = &hosts[..] else {
        return Err(Reply::refusal(400, "send one Host"));
    };
    // Another site's page, or a name that it has pointed at this machine, must get nothing.
    let own = |host: &str| {
        let name = host
            .strip_suffix(&format!(":{port}"))
            .or((port == 80).then_some(host));
        matches!(name, Some("127.0.0.1" | "localhost"))
    };
    let from_here = all("origin")
        .iter()
        .all(|origin| origin.strip_prefix("http://").is_some_and(own));
    if !(from_here && own(host)) {
        return Err(Reply::refusal(
            403,
            "the workbench answers only its own page",
        ));
    }
    if !all("transfer-encoding").is_empty() {
        return Err(Reply::refusal(411, "send a Content-Length"));
    }
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
    let length = match &all("content-length")[..] {
        [] => 0,
        [length] if is_digits(length) => length.parse().unwrap_or(u64::MAX),
        _ => return Err(Reply::refusal(400, "send one Content-Length, in digits")),
    };
    if length > MOST_BODY as u64 {
        return Err(Reply::refusal(
            413,
            "that is too large: a table, roster or study is at most 1 MiB",
        ));
    }
    let target = parsed.path.unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let request = Request {
        method: parsed.method.unwrap_or_default().to_owned(),
        path: path.to_owned(),
        query: query.to_owned(),
        body: Vec::new(),
    };
    Ok(Some(Head {
        request,
        body: start..start + length as usize,
        waits: parsed.version == Some(1) && all("expect") == ["100-continue"],
    }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::head;

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn only_our_own_host_gets_past_the_head(
            lines in prop::collection::vec("(Host|Origin|Content-Length|X): ?(http://)?(127.0.0.1|localhost|x|-1|9{0,30})(:7|:70|)|\\PC{0,9}", 0..5),
        ) {
            let text = format!("POST / HTTP/1.1\r\n{}\r\n\r\n", lines.join("\r\n"));
            if let Ok(Some(head)) = head(text.as_bytes(), 7) {
                prop_assert!(head.body.len() <= super::MOST_BODY);
                prop_assert!(lines.iter().any(|line| line.starts_with("Host") && line.ends_with(":7")));
            }
        }
    }
}

//! Just enough HTTP: one capped request on a connection, and one reply.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crate::workbench::Reply;

const MOST_HEAD: usize = 32 << 10;
/// Room for a table at its limit, inside a state.
const MOST_BODY: usize = 2 << 20;
/// For a whole request to arrive, or a whole reply to be taken.
const PATIENCE: Duration = Duration::from_secs(10);
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
                      frame-ancestors 'none'; form-action 'none'; base-uri 'none'";

#[derive(Debug, Default)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub body: Vec<u8>,
}

impl Request {
    pub fn read(stream: &mut TcpStream, port: u16) -> Result<Self, Reply> {
        let (deadline, mut bytes) = (Instant::now() + PATIENCE, Vec::new());
        loop {
            more(stream, &mut bytes, deadline)?;
            let Some((mut request, start, length)) = head(&bytes, port)? else {
                continue;
            };
            while bytes.len() < start + length {
                more(stream, &mut bytes, deadline)?;
            }
            request.body = bytes[start..start + length].to_vec();
            return Ok(request);
        }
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

/// The request without its body, where that starts, and its length. `None` if there is more to come.
fn head(bytes: &[u8], port: u16) -> Result<Option<(Request, usize, usize)>, Reply> {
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
    if !(from_here && matches!(&all("host")[..], [host] if own(host))) {
        return Err(Reply::refusal(
            403,
            "the workbench answers only its own page",
        ));
    }
    let length = match &all("content-length")[..] {
        _ if !all("transfer-encoding").is_empty() => None,
        [] => Some(0),
        [length] => length.parse::<u64>().ok(),
        _ => None,
    };
    let length = length.ok_or_else(|| Reply::refusal(411, "send one Content-Length"))?;
    if length > MOST_BODY as u64 {
        return Err(Reply::refusal(
            413,
            "that is too large: a table is at most 1 MiB",
        ));
    }
    let target = parsed.path.unwrap_or_default();
    let (path, _query) = target.split_once('?').unwrap_or((target, ""));
    let request = Request {
        method: parsed.method.unwrap_or_default().to_owned(),
        path: path.to_owned(),
        body: Vec::new(),
    };
    Ok(Some((request, start, length as usize)))
}

/// A client that has left needs no reply, so failure is not an error.
pub fn send(Reply { status, kind, body }: &Reply, stream: &mut TcpStream) {
    let head = format!(
        "HTTP/1.1 {status} {}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
             Content-Security-Policy: {POLICY}\r\nX-Content-Type-Options: nosniff\r\n\
             Cache-Control: no-store\r\nConnection: close\r\n\r\n",
        if *status == 200 { "OK" } else { "Refused" },
        body.len()
    );
    let deadline = Instant::now() + PATIENCE;
    let _ = [head.as_bytes(), body]
        .concat()
        .chunks(64 << 10)
        .try_for_each(|piece| {
            stream.set_write_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
            stream.write_all(piece)
        });
    // Closing with a request unread would reset the connection, and lose the refusal.
    let _ = stream.shutdown(Shutdown::Write);
    let deadline = Instant::now() + Duration::from_secs(1);
    while more(stream, &mut Vec::new(), deadline).is_ok() {}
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
            if let Ok(Some((_, _, length))) = head(text.as_bytes(), 7) {
                prop_assert!(length <= super::MOST_BODY);
                prop_assert!(lines.iter().any(|line| line.starts_with("Host") && line.ends_with(":7")));
            }
        }
    }
}

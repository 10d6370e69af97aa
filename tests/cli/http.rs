//! The workbench's server, as clients other than its page use it.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::time::{Duration, SystemTime};

use super::server::{Reply, Server};
use super::*;

const EDNA: &str = r#"{"mechanic":"edna"}"#;

#[test]
fn head_gets_the_headers_of_get_and_no_body() {
    let server = Server::start(&Desk::new(), "");
    for path in ["/", "/api/form", "/nowhere"] {
        let get = server.get(path);
        let head = server.send(&format!(
            "HEAD {path} HTTP/1.1\r\nHost: {}\r\n\r\n",
            server.host
        ));
        assert_eq!((head.status, head.body.as_str()), (get.status, ""));
        assert_eq!(
            head.header("Content-Length"),
            Some(&*get.body.len().to_string())
        );
    }
    let refused = server.send("HEAD / HTTP/1.1\r\n\r\n");
    assert_eq!((refused.status, refused.body.as_str()), (400, ""));
}

#[test]
fn replies_are_dated_and_a_refused_method_names_the_others() {
    let server = Server::start(&Desk::new(), "");
    let before = SystemTime::now() - Duration::from_secs(1);
    let put = server.send(&format!("PUT / HTTP/1.1\r\nHost: {}\r\n\r\n", server.host));
    assert_eq!(
        (put.status, put.header("Allow")),
        (405, Some("GET, HEAD, POST"))
    );
    for reply in [put, server.get("/")] {
        let date = httpdate::parse_http_date(reply.header("Date").unwrap()).unwrap();
        assert!(before <= date && date <= SystemTime::now());
    }
}

#[test]
fn a_client_that_waits_for_leave_to_send_is_given_it() {
    let server = Server::start(&Desk::new(), "");
    let whole = server.request("/api/odds", EDNA);
    let head = whole.replace(&format!("\r\n{EDNA}"), "Expect: 100-Continue\r\n\r\n");
    let mut stream = server.open(&head);
    let mut leave = [0; 25];
    stream.read_exact(&mut leave).unwrap();
    assert_eq!(&leave, b"HTTP/1.1 100 Continue\r\n\r\n");
    stream.write_all(EDNA.as_bytes()).unwrap();
    assert_eq!(Reply::read(stream).status, 200);
}

#[test]
fn a_client_that_has_finished_sending_gets_its_answer() {
    let server = Server::start(&Desk::new(), "");
    // Enough work to outlast several looks at the client.
    let slow = r#"{"mechanic":"scrud","settings":{"attacker":"100","defender":"100"},
                   "options":{"engine":"simulate","trials":"2000000"}}"#;
    let stream = server.open(&server.request("/api/odds", slow));
    stream.shutdown(Shutdown::Write).unwrap();
    let reply = Reply::read(stream);
    assert_eq!(reply.status, 200, "{}", reply.body);
    assert_eq!(reply.body, server.post("/api/odds", slow).body);
}

//! Connections: a thread each, a few at work at once, and work called off when its client leaves.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::http::{self, Request};
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::workbench::{Reply, Workbench};

const MOST_CONNECTIONS: usize = 256;
const MOST_AT_WORK: usize = 4;
const LONGEST_WORK: Duration = Duration::from_secs(30);
/// How often a connection is looked at while its answer is worked out.
const GLANCE: Duration = Duration::from_millis(100);

pub struct Server {
    listener: TcpListener,
    pub port: u16,
    connections: AtomicUsize,
    at_work: AtomicUsize,
}

/// One of a limited number of places, given back when it is dropped.
struct Place<'a>(&'a AtomicUsize);

impl<'a> Place<'a> {
    fn take(taken: &'a AtomicUsize, most: usize) -> Option<Self> {
        let place = Self(taken);
        (taken.fetch_add(1, Relaxed) < most).then_some(place)
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Watch for AtomicBool {
    fn stopped(&self) -> bool {
        self.load(Relaxed)
    }
}

impl Server {
    pub fn bind(port: u16) -> Result<Self> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .and_then(|l| Ok((l.local_addr()?.port(), l)));
        let action = format!("listen on port {port} (try another with --port)");
        let (port, listener) = bound.map_err(|source| Error::System { action, source })?;
        Ok(Self {
            listener,
            port,
            connections: 0.into(),
            at_work: 0.into(),
        })
    }

    /// Serves until the program ends.
    pub fn run(&self, workbench: &Workbench) {
        thread::scope(|scope| {
            for stream in self.listener.incoming() {
                let Ok(mut stream) = stream else {
                    thread::sleep(GLANCE);
                    continue;
                };
                let Some(place) = Place::take(&self.connections, MOST_CONNECTIONS) else {
                    continue;
                };
                // If no thread can be had, the connection is dropped and the server carries on.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    let _ = stream.set_nodelay(true);
                    let reply = match Request::read(&mut stream, self.port) {
                        Ok(request) if request.method == "GET" => workbench.get(&request.path),
                        Ok(request) if request.method == "POST" => {
                            self.work(workbench, &request, &stream)
                        }
                        Ok(_) => Reply::refusal(405, "use GET or POST"),
                        Err(refusal) => refusal,
                    };
                    http::send(&reply, &mut stream);
                    drop(place);
                });
            }
        });
    }

    fn work(&self, workbench: &Workbench, request: &Request, stream: &TcpStream) -> Reply {
        let deadline = Instant::now() + LONGEST_WORK;
        let unwanted = || Instant::now() > deadline || has_left(stream);
        let _place = loop {
            match Place::take(&self.at_work, MOST_AT_WORK) {
                Some(place) => break place,
                None if unwanted() => {
                    return Reply::refusal(503, "the workbench is busy: try again");
                }
                None => thread::sleep(GLANCE / 10),
            }
        };
        let (stop, (done, finished)) = (AtomicBool::new(false), mpsc::channel::<()>());
        thread::scope(|scope| {
            let worker = scope.spawn(|| {
                let _dropped_when_done = done;
                workbench.answer(&request.path, &request.body, &stop)
            });
            while finished.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                stop.fetch_or(unwanted(), Relaxed);
            }
            worker
                .join()
                .unwrap_or_else(|_| Reply::refusal(500, "the workbench failed on that question"))
        })
    }
}

fn has_left(stream: &TcpStream) -> bool {
    let peeked = stream
        .set_nonblocking(true)
        .and_then(|()| stream.peek(&mut [0]));
    let _ = stream.set_nonblocking(false);
    match peeked {
        Ok(length) => length == 0,
        Err(error) => error.kind() != ErrorKind::WouldBlock,
    }
}

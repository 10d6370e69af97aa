//! Connections: a thread each, a few at work at once, and work called off when its client leaves.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::http::{Client, Request};
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::workbench::{Reply, Workbench};

const MOST_CONNECTIONS: usize = 256;
const MOST_AT_WORK: usize = 4;
const LONGEST_WORK: Duration = Duration::from_secs(120);
/// How often a connection is looked at while its answer is worked out.
const GLANCE: Duration = Duration::from_millis(25);

pub struct Server {
    listener: TcpListener,
    pub port: u16,
    connections: AtomicUsize,
    at_work: AtomicUsize,
    jobs: Mutex<Vec<Arc<Job>>>,
    longest_work: Duration,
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

/// A question that is being answered.
#[derive(Default)]
struct Job {
    /// The query of its request, by which the page asks how far it has got.
    ticket: String,
    done: Mutex<f64>,
    stop: AtomicBool,
}

impl Watch for Job {
    fn advance(&self, share: f64) {
        *lock(&self.done) += share;
    }

    fn stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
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
            jobs: Mutex::default(),
            longest_work: LONGEST_WORK,
        })
    }

    /// Serves until the program ends.
    pub fn run(&self, workbench: &Workbench) {
        thread::scope(|scope| {
            for stream in self.listener.incoming() {
                let Ok(stream) = stream else {
                    thread::sleep(GLANCE);
                    continue;
                };
                let Some(place) = Place::take(&self.connections, MOST_CONNECTIONS) else {
                    continue;
                };
                // If no thread can be had, the connection is dropped and the server carries on.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    let mut client = Client::new(stream);
                    let reply = match client.read(self.port) {
                        Ok(request) => self.reply(workbench, &request, &mut client),
                        Err(refusal) => refusal,
                    };
                    client.send(&reply);
                    drop(place);
                });
            }
        });
    }

    fn reply(&self, workbench: &Workbench, request: &Request, client: &mut Client) -> Reply {
        match request.method.as_str() {
            "GET" | "HEAD" if request.path == "/api/progress" => {
                let jobs = lock(&self.jobs);
                let job = jobs.iter().find(|job| job.ticket == request.query);
                Reply::json(job.map(|job| *lock(&job.done)).into())
            }
            "GET" | "HEAD" => workbench.get(&request.path),
            "POST" => self.work(&request.query, client, &|watch| {
                workbench.answer(&request.path, &request.body, watch)
            }),
            _ => Reply::refusal(405, "use GET, HEAD or POST"),
        }
    }

    fn work(
        &self,
        ticket: &str,
        client: &mut Client,
        answer: &(dyn Fn(&dyn Watch) -> Reply + Sync),
    ) -> Reply {
        let deadline = Instant::now() + self.longest_work;
        let mut unwanted = || Instant::now() > deadline || client.has_left();
        let _place = loop {
            match Place::take(&self.at_work, MOST_AT_WORK) {
                Some(place) => break place,
                None if unwanted() => {
                    return Reply::refusal(503, "the workbench is busy: try again");
                }
                None => thread::sleep(GLANCE),
            }
        };
        let job = Arc::new(Job {
            ticket: ticket.to_owned(),
            ..Job::default()
        });
        lock(&self.jobs).push(job.clone());
        let (done, finished) = mpsc::channel::<()>();
        let answered = thread::scope(|scope| {
            let worker = scope.spawn(|| {
                let _dropped_when_done = done;
                answer(&*job)
            });
            while finished.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                job.stop.fetch_or(unwanted(), Relaxed);
            }
            worker.join()
        });
        lock(&self.jobs).retain(|other| !Arc::ptr_eq(other, &job));
        answered.unwrap_or_else(|_| Reply::refusal(500, "the workbench failed on that question"))
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpStream;

    use super::*;
    use crate::engine::{Engine, Options};
    use crate::mechanics::Mechanic;
    use crate::study::{Grid, Plan, Runner};

    /// No clock stops the work here, so work that is not called off ends in an answer.
    #[test]
    fn abandoned_questions_are_stopped_and_free_their_places() {
        let server = Server {
            longest_work: Duration::from_secs(86_400),
            ..Server::bind(0).unwrap()
        };
        for (engine, attacker, defender) in [
            (Engine::Auto, "150..175", "200"),
            (Engine::Exact, "40..60", "60"),
            (Engine::Simulate, "30..60", "30"),
        ] {
            let grid = Grid::fight(Mechanic::Scrud).set("attacker", attacker);
            let grid = grid.unwrap().set("defender", defender).unwrap();
            let answer = |watch: &dyn Watch| {
                let runner = Runner::new(watch);
                let plan = Plan::watched(&grid, &Options::new().engine(engine), runner.task);
                match plan.and_then(|plan| plan.odds(&runner)) {
                    Ok(_) => Reply::json("answered".into()),
                    Err(error) => Reply::json(error.to_string().into()),
                }
            };
            thread::scope(|scope| {
                for _ in 0..MOST_AT_WORK {
                    drop(TcpStream::connect((Ipv4Addr::LOCALHOST, server.port)).unwrap());
                    let mut gone = Client::new(server.listener.accept().unwrap().0);
                    let (server, answer) = (&server, &answer);
                    scope.spawn(move || {
                        let reply = server.work("", &mut gone, answer);
                        let text = String::from_utf8_lossy(&reply.body);
                        assert!(text.contains("was stopped"), "{engine}: {text:.200}");
                    });
                }
            });
            assert_eq!(server.at_work.load(Relaxed), 0);
        }
    }
}

//! `serve`.

mod http;
mod server;

use self::server::Server;
use super::console::Console;
use super::request::Request;
use crate::error::{Error, Result};
use crate::words::excerpt;
use crate::workbench::Workbench;

/// A port that stays the same lets a bookmark outlive the server.
const USUAL_PORT: u16 = 1991;

pub fn serve(request: &Request, console: &mut Console) -> Result<()> {
    let port = request.text("port").map(|text| {
        text.trim().parse().map_err(|_| {
            Error::setting(
                "port",
                format!("'{}' is not allowed: use 0 to 65535", excerpt(text)),
            )
        })
    });
    let (port, workbench) = (
        port.transpose()?,
        Workbench::serving(request.path("study"))?,
    );
    let server = port.map_or_else(
        || Server::bind(USUAL_PORT).or_else(|_| Server::bind(0)),
        Server::bind,
    )?;
    console.print(format!(
        "The workbench is at http://127.0.0.1:{}/\n",
        server.port
    ))?;
    console.note("Open that address in your browser. Press Ctrl-C here to stop.");
    server.run(&workbench);
    Ok(())
}

//! Serves a folder on localhost, as a static host would.

use std::{fs, path::Path, thread};

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Response, Server};

/// Serves until the program ends, and gives the address.
pub(crate) fn serve(folder: &Path) -> Result<String> {
    let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
    let address = server.server_addr().to_ip().context("the server has no address")?;
    let folder = folder.to_owned();
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let name = request.url().trim_start_matches('/');
            let kind = match name.rsplit('.').next() {
                Some("html") => "text/html",
                Some("js") => "text/javascript",
                _ => "application/octet-stream",
            };
            let file = fs::read(folder.join(name)).ok().filter(|_| !name.contains(".."));
            // A browser that has left needs no answer.
            _ = match file.zip(Header::from_bytes("Content-Type", kind).ok()) {
                Some((bytes, header)) => request.respond(Response::from_data(bytes).with_header(header)),
                None => request.respond(Response::empty(404)),
            };
        }
    });
    Ok(format!("http://{address}"))
}

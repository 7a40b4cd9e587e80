//! HTTP on loopback. What it serves can sign with the player's key, so it answers only its own page.

use std::io::Cursor;
use std::net::Ipv4Addr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{Error, Result, anyhow};
use tiny_http::{Header, Method, Request, Response};

use crate::cli::context::random;
use crate::limits::MAIL_BYTES;
use crate::protocol::Digest;
use crate::store::read_at_most;

/// The largest mail, in base64.
const REQUEST_BYTES: usize = MAIL_BYTES / 2 * 3;
/// As much as a command has.
const STACK_BYTES: usize = 8 << 20;

/// On every reply. The page's own policy cannot forbid a frame around it.
const GUARDS: [(&str, &str); 6] = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
];

type Reply = Response<Cursor<Vec<u8>>>;
type Answer<'a> = &'a (dyn Fn(&[u8]) -> String + Sync);

pub struct Server {
    http: tiny_http::Server,
    /// Such as `127.0.0.1:40123`.
    host: String,
    /// The secret path of the page, to which its requests also go.
    path: String,
    /// A path that leads there once. A browser is started with this one, because other users of
    /// the machine can read a program's arguments.
    ticket: String,
    is_ticket_used: AtomicBool,
    /// Held while a request is carried out.
    turn: Mutex<()>,
}

impl Server {
    /// Listens on a free port.
    pub fn bind() -> Result<Server> {
        let secret_path = || random().map(|bytes| format!("/{}/", hex::encode(&bytes[..16])));
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, 0))
            .map_err(|why| anyhow!("cannot listen on {}: {why}", Ipv4Addr::LOCALHOST))?;
        Ok(Server {
            host: http.server_addr().to_string(),
            http,
            path: secret_path()?,
            ticket: secret_path()?,
            is_ticket_used: AtomicBool::new(false),
            turn: Mutex::new(()),
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}{}", self.host, self.path)
    }

    pub fn ticket_url(&self) -> String {
        format!("http://{}{}", self.host, self.ticket)
    }

    /// Serves until it cannot. Each request has a thread, so that a slow sender holds up nobody.
    pub fn serve(&self, answer: Answer<'_>) -> Error {
        thread::scope(|scope| {
            loop {
                let mut request = match self.http.recv() {
                    Ok(request) => request,
                    Err(why) => return anyhow!("the page can no longer be served: {why}"),
                };
                // If there is no thread or no listener for the reply, the page says so itself.
                let _ =
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                        let reply = self.reply(&mut request, answer);
                        let _ = request.respond(GUARDS.into_iter().fold(reply, with_header));
                    });
            }
        })
    }

    fn reply(&self, request: &mut Request, answer: Answer<'_>) -> Reply {
        let values = |name: &'static str| {
            let named = request.headers().iter().filter(move |header| header.field.equiv(name));
            named.map(|header| header.value.as_str())
        };
        let origin = format!("http://{}", self.host);
        let is_own =
            values("Host").eq([self.host.as_str()]) && values("Origin").all(|it| it == origin);
        // Hashes are compared, so that the time taken tells nothing of a secret.
        let is_at = |path: &str| Digest::of(request.url()) == Digest::of(path);
        if is_own && is_at(&self.ticket) && !self.is_ticket_used.swap(true, Ordering::Relaxed) {
            return with_header(plain(303, ""), ("Location", &self.path));
        }
        if !is_own || !is_at(&self.path) {
            return plain(403, "Open the whole address that `adjutant play` printed.");
        }
        match request.method() {
            Method::Get => typed(crate::page::board(), "text/html; charset=utf-8"),
            Method::Post => match read_at_most(request.as_reader(), REQUEST_BYTES) {
                Ok(body) => {
                    let _turn = self.turn.lock();
                    typed(answer(&body), "application/json")
                }
                Err(why) => plain(413, &format!("That cannot be read: {why}.")),
            },
            _ => plain(405, "Only GET and POST are answered."),
        }
    }
}

fn typed(body: String, kind: &str) -> Reply {
    with_header(Response::from_data(body), ("Content-Type", kind))
}

fn plain(status: u16, words: &str) -> Reply {
    Response::from_string(words).with_status_code(status)
}

fn with_header(reply: Reply, (name, value): (&str, &str)) -> Reply {
    Header::from_bytes(name, value).into_iter().fold(reply, Response::with_header)
}

//! One WebSocket to the arena. It blocks, since an agent has nothing else to do while it waits.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::sync::{Mutex, Once};
use std::thread::sleep;
use std::time::Duration;

use serde::Serialize;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role};
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Error, WebSocket};

/// The fields of a position, in any game.
pub type Fields = serde_json::Map<String, serde_json::Value>;

pub type Message = arena_protocol::Message<'static, String, Fields>;

const RETRY_PAUSE: Duration = Duration::from_millis(250);

/// After this much silence the server is pinged, and after as much again the connection counts as dropped.
const QUIET: Duration = Duration::from_secs(10);

/// The most that a close frame holds.
const MAX_REASON_BYTES: usize = 123;

/// The open connection, for a signal to close.
static CURRENT: Mutex<Option<TcpStream>> = Mutex::new(None);

/// Why a connection ended.
pub(super) enum End {
    /// On purpose, with the reason.
    Closed(String),
    /// In a way that trying again would not fix.
    Failed(String),
    Dropped,
}

pub(super) struct Connection(WebSocket<MaybeTlsStream<TcpStream>>);

impl Connection {
    /// Waits for as long as the server is not up.
    pub fn open(url: &str) -> Result<Self, End> {
        close_on_signal();
        let mut announced = false;
        let socket = loop {
            match tungstenite::connect(url) {
                Ok((socket, _)) => break socket,
                Err(error) if may_pass(&error) => {
                    if !std::mem::replace(&mut announced, true) {
                        eprintln!(
                            "Waiting for the arena at {} (start one with `arena serve`)",
                            without_query(url)
                        );
                    }
                    sleep(RETRY_PAUSE);
                }
                Err(Error::Http(response)) => {
                    let body = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
                    return Err(End::Failed(format!("the server answered {}: {body}", response.status())));
                }
                Err(error) => {
                    return Err(End::Failed(format!(
                        "cannot use the address {:?} ({error}); write ws://HOST:PORT",
                        without_query(url)
                    )));
                }
            }
        };
        if let MaybeTlsStream::Plain(stream) = socket.get_ref() {
            stream.set_read_timeout(Some(QUIET)).map_err(|_| End::Dropped)?;
            *CURRENT.lock().expect("no holder panics") = stream.try_clone().ok();
        }
        Ok(Self(socket))
    }

    pub fn send(&mut self, message: &impl Serialize) {
        let text = serde_json::to_string(message).expect("messages have string keys");
        // What the server said last is still to be read, and the reading then finds the failure too.
        let _ = self.0.send(text.into());
    }

    /// `None` where nothing has come, and it is not to wait.
    pub fn receive(&mut self, waits: bool) -> Result<Option<Message>, End> {
        self.set_blocking(waits);
        let received = self.read(waits);
        self.set_blocking(true);
        received
    }

    fn set_blocking(&self, blocks: bool) {
        if let MaybeTlsStream::Plain(stream) = self.0.get_ref() {
            let _ = stream.set_nonblocking(!blocks);
        }
    }

    fn read(&mut self, waits: bool) -> Result<Option<Message>, End> {
        let mut pinged = false;
        loop {
            match self.0.read() {
                Ok(tungstenite::Message::Text(text)) => {
                    return serde_json::from_str(&text).map(Some).map_err(|error| {
                        End::Failed(format!("cannot read the server's message ({error}): {text}"))
                    });
                }
                Ok(tungstenite::Message::Close(Some(CloseFrame { code, reason }))) => {
                    let _ = self.0.flush();
                    let on_purpose = [CloseCode::Normal, CloseCode::Away].contains(&code);
                    return Err(if on_purpose {
                        End::Closed(reason.to_string())
                    } else {
                        End::Failed(reason.to_string())
                    });
                }
                Ok(_) => pinged = false,
                Err(Error::Io(error)) if error.kind() == ErrorKind::Interrupted => {}
                Err(Error::Io(error)) if !waits && error.kind() == ErrorKind::WouldBlock => return Ok(None),
                Err(Error::Io(error))
                    if !pinged && [ErrorKind::WouldBlock, ErrorKind::TimedOut].contains(&error.kind()) =>
                {
                    pinged = true;
                    self.0.send(tungstenite::Message::Ping(Default::default())).map_err(|_| End::Dropped)?;
                }
                Err(_) => return Err(End::Dropped),
            }
        }
    }

    /// Leaves permanently.
    pub fn close(&mut self) {
        self.close_because("");
    }

    /// Leaves permanently, with a cause for the room to show.
    pub fn close_because(&mut self, cause: &str) {
        if self.0.close(farewell(cause)).is_ok() {
            // Closing with messages unread would reset the connection, and might lose the farewell.
            while self.0.read().is_ok() {}
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // An agent that panics is not coming back, so its opponent should not wait for it.
        if std::thread::panicking() {
            self.close();
        }
        CURRENT.lock().expect("no holder panics").take();
    }
}

/// Code 1000, which tells the server not to hold the seat.
fn farewell(cause: &str) -> Option<CloseFrame> {
    let reason = cause[..cause.floor_char_boundary(MAX_REASON_BYTES)].into();
    Some(CloseFrame { code: CloseCode::Normal, reason })
}

fn may_pass(error: &Error) -> bool {
    use tungstenite::error::{ProtocolError, UrlError};
    // A proxy answers so while the arena behind it is down.
    let is_behind_proxy =
        matches!(error, Error::Http(response) if (502..=504).contains(&response.status().as_u16()));
    is_behind_proxy
        || matches!(
            error,
            Error::Io(_)
                | Error::Url(UrlError::UnableToConnect(_))
                | Error::Protocol(ProtocolError::HandshakeIncomplete)
        )
}

/// A query may hold a secret.
fn without_query(url: &str) -> &str {
    url.split_once('?').map_or(url, |(address, _)| address)
}

/// Makes Ctrl-C and SIGTERM give the seat up, even while the agent thinks.
fn close_on_signal() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // This fails where the program has a handler of its own, which is then the one to keep.
        let _ = ctrlc::try_set_handler(|| {
            if let Some(stream) = CURRENT.lock().expect("no holder panics").take() {
                let _ = WebSocket::from_raw_socket(stream, Role::Client, None).close(farewell(""));
            }
            std::process::exit(130);
        });
    });
}

//! One WebSocket to the arena. It blocks, since an agent has nothing else to do while it waits.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::thread::sleep;
use std::time::Duration;

use serde::Serialize;
use tungstenite::error::{ProtocolError, UrlError};
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Error, WebSocket};

/// The fields of a position, in any game.
pub type Fields = serde_json::Map<String, serde_json::Value>;

pub type Message = arena_protocol::Message<'static, String, Fields>;

type Socket = WebSocket<MaybeTlsStream<TcpStream>>;

const RETRY_PAUSE: Duration = Duration::from_millis(250);

/// After this much silence the server is pinged, and after as much again the connection counts as dropped.
const QUIET: Duration = Duration::from_secs(10);

/// The most that a close frame holds.
const MAX_REASON_BYTES: usize = 123;

/// The open connection, for a signal to close.
static CURRENT: Mutex<Option<Arc<Mutex<Socket>>>> = Mutex::new(None);

/// Why a connection ended.
pub(super) enum End {
    /// On purpose, with the reason.
    Closed(String),
    /// In a way that trying again would not fix.
    Failed(String),
    Dropped,
}

pub(super) struct Connection {
    /// It is not locked while the agent waits or thinks, so that a signal can always close it.
    socket: Arc<Mutex<Socket>>,
    /// What the socket runs on, to wait for.
    tcp: TcpStream,
}

impl Connection {
    /// Waits for as long as the server is not up.
    pub fn open(url: &str) -> Result<Self, End> {
        close_on_signal();
        #[cfg(feature = "tls")]
        choose_cryptography();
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
                Err(error) => return Err(End::Failed(explain(&error, without_query(url)))),
            }
        };
        let tcp = match socket.get_ref() {
            MaybeTlsStream::Plain(tcp) => tcp,
            #[cfg(feature = "tls")]
            MaybeTlsStream::Rustls(tls) => &tls.sock,
            _ => return Err(End::Failed("wss:// needs the feature `tls`, and no other kind of TLS".into())),
        };
        let tcp = tcp.try_clone().map_err(|_| End::Dropped)?;
        tcp.set_read_timeout(Some(QUIET)).map_err(|_| End::Dropped)?;
        let socket = Arc::new(Mutex::new(socket));
        *lock(&CURRENT) = Some(socket.clone());
        Ok(Self { socket, tcp })
    }

    pub fn send(&mut self, message: &impl Serialize) {
        let text = serde_json::to_string(message).expect("messages have string keys");
        // What the server said last is still to be read, and the reading then finds the failure too.
        let _ = lock(&self.socket).send(text.into());
    }

    /// `None` where nothing has come, and it is not to wait.
    pub fn receive(&mut self, waits: bool) -> Result<Option<Message>, End> {
        let mut pinged = false;
        loop {
            match self.read(waits) {
                Ok(tungstenite::Message::Text(text)) => {
                    return serde_json::from_str(&text).map(Some).map_err(|error| {
                        End::Failed(format!("cannot read the server's message ({error}): {text}"))
                    });
                }
                Ok(tungstenite::Message::Close(Some(CloseFrame { code, reason }))) => {
                    let _ = lock(&self.socket).flush();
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
                    let ping = tungstenite::Message::Ping(Default::default());
                    lock(&self.socket).send(ping).map_err(|_| End::Dropped)?;
                }
                Err(_) => return Err(End::Dropped),
            }
        }
    }

    fn read(&self, waits: bool) -> Result<tungstenite::Message, Error> {
        loop {
            match self.read_what_has_come() {
                Err(Error::Io(error)) if waits && error.kind() == ErrorKind::WouldBlock => {
                    self.tcp.peek(&mut [0])?
                }
                read => return read,
            };
        }
    }

    fn read_what_has_come(&self) -> Result<tungstenite::Message, Error> {
        let mut socket = lock(&self.socket);
        self.tcp.set_nonblocking(true)?;
        let read = socket.read();
        self.tcp.set_nonblocking(false)?;
        read
    }

    /// Leaves permanently.
    pub fn close(&mut self) {
        self.close_because("");
    }

    /// Leaves permanently, with a cause for the room to show.
    pub fn close_because(&mut self, cause: &str) {
        if lock(&self.socket).close(farewell(cause)).is_ok() {
            // Closing with messages unread would reset the connection, and might lose the farewell.
            while self.read(true).is_ok() {}
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // An agent that panics is not coming back, so its opponent should not wait for it.
        if std::thread::panicking() {
            self.close();
        }
        lock(&CURRENT).take();
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Code 1000, which tells the server not to hold the seat.
fn farewell(cause: &str) -> Option<CloseFrame> {
    let reason = cause[..cause.floor_char_boundary(MAX_REASON_BYTES)].into();
    Some(CloseFrame { code: CloseCode::Normal, reason })
}

/// rustls would panic if an agent's other crates gave it two kinds to choose from. An agent's own choice stands.
#[cfg(feature = "tls")]
#[allow(
    deprecated,
    reason = "ring has no post-quantum ciphers, but it is much quicker to compile than aws-lc"
)]
fn choose_cryptography() {
    let _ = rustls::crypto::ring::default_provider().install_default();
}

fn may_pass(error: &Error) -> bool {
    match error {
        // A proxy answers so while the arena behind it is down.
        Error::Http(response) => (502..=504).contains(&response.status().as_u16()),
        // TLS has failed, or there are no certificates to trust.
        Error::Io(error) => ![ErrorKind::InvalidData, ErrorKind::NotFound].contains(&error.kind()),
        Error::Url(UrlError::UnableToConnect(_)) | Error::Protocol(ProtocolError::HandshakeIncomplete) => {
            true
        }
        _ => false,
    }
}

fn explain(error: &Error, address: &str) -> String {
    match error {
        Error::Http(response) => {
            let body = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            format!("the server answered {}: {body}", response.status())
        }
        Error::Io(cause) => format!(
            "cannot make a secure connection to {address} ({cause}). If the server has no TLS, write ws://. To trust \
             its certificate, name the authority's file in SSL_CERT_FILE"
        ),
        Error::Url(UrlError::TlsFeatureNotEnabled) => {
            "wss:// needs the feature `tls` of arena-agents".to_owned()
        }
        _ => format!("cannot use the address {address:?} ({error}); write ws://HOST:PORT or wss://HOST"),
    }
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
            let current = lock(&CURRENT).take();
            // It stays locked, or the agent would read the server's answer and exit in its own way.
            let mut socket = current.as_deref().map(lock);
            let _ = socket.as_mut().map(|socket| socket.close(farewell("")));
            std::process::exit(130);
        });
    });
}

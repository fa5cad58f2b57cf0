//! A client's WebSocket, to which sending never waits.

use std::io::ErrorKind;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use arena_protocol::{ErrorCode, Fault, Message};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_util::task::TaskTracker;
pub use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Bytes, Error, Message as Received, WebSocket};

use super::frame::{Frame, encode};
use super::stream::Stream;

pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// A client with this much waiting for it, beyond what the system buffers, has stopped reading.
const MAX_BACKLOG_BYTES: usize = 1024 * 1024;

/// How long a closing connection gets to take its last messages.
const LINGER: Duration = Duration::from_secs(2);

/// The most that a close frame holds.
const MAX_REASON_BYTES: usize = 123;

/// How a connection ended.
#[derive(Debug)]
pub enum Departure {
    /// With close code 1000, which means that it will not come back.
    Left,
    /// The same, with a reason, such as the exception that ended the agent.
    Stopped(String),
    /// Any other way, which may be an accident.
    Dropped(&'static str),
    /// It sent a frame after which nothing more can be read.
    Broke(CloseCode, Fault),
    /// A GTP engine behind a pipe refused a command, or gave an answer that makes no sense.
    EngineFailed(Fault),
}

impl Departure {
    pub const NOT_READING: Self = Self::Dropped("it stopped reading its messages");

    pub fn too_large() -> Self {
        let limit = format!("a message may be at most {} KiB", MAX_MESSAGE_BYTES / 1024);
        Self::Broke(CloseCode::Size, ErrorCode::BadMessage.because(limit))
    }
}

pub struct Socket {
    websocket: WebSocket<Stream>,
    /// Whether the socket holds no whole frame, and so is not worth asking until more has come.
    needs_bytes: bool,
    /// Where closing goes on, so that the server can wait for it before it exits.
    tasks: TaskTracker,
}

impl Socket {
    /// Takes a connection after its handshake, with whatever was read beyond that.
    pub fn new(tcp: TcpStream, read_ahead: Vec<u8>, tasks: TaskTracker) -> Self {
        let config = WebSocketConfig::default()
            // Enough for most moves. Each connection keeps this much, and zeroes it before each read.
            .read_buffer_size(256)
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_frame_size(Some(MAX_MESSAGE_BYTES));
        let websocket =
            WebSocket::from_partially_read(Stream::new(tcp), read_ahead, Role::Server, Some(config));
        Self { websocket, needs_bytes: false, tasks }
    }

    /// Keeps the system from buffering megabytes of old updates for a client that would rather skip them.
    pub fn limit_send_buffer(&self) {
        let _ = socket2::SockRef::from(&self.websocket.get_ref().tcp).set_send_buffer_size(64 * 1024);
    }

    /// Queues a message, which goes out as the socket is polled.
    pub fn send(&mut self, frame: Frame) {
        self.websocket.get_mut().queue(frame.into_bytes());
    }

    /// Ready once everything queued is with the system.
    pub fn poll_flush(&mut self, cx: &mut Context) -> Poll<()> {
        self.websocket.get_mut().poll_send(cx)
    }

    /// The next message, text or binary. Pings are answered on the way.
    pub fn poll_receive(&mut self, cx: &mut Context) -> Poll<Result<Bytes, Departure>> {
        loop {
            if self.websocket.get_ref().unsent_len() > MAX_BACKLOG_BYTES {
                return Poll::Ready(Err(Departure::NOT_READING));
            }
            if self.needs_bytes {
                let _ = self.poll_flush(cx);
                ready!(self.websocket.get_mut().poll_readable(cx));
            }
            let read = self.websocket.read();
            self.needs_bytes =
                matches!(&read, Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock);
            return Poll::Ready(Err(match read {
                Ok(Received::Text(text)) => return Poll::Ready(Ok(text.into())),
                Ok(Received::Binary(bytes)) => return Poll::Ready(Ok(bytes)),
                Ok(Received::Close(Some(frame))) if frame.code == CloseCode::Normal => {
                    match frame.reason.trim() {
                        "" => Departure::Left,
                        cause => Departure::Stopped(cause.replace(char::is_control, " ")),
                    }
                }
                Ok(Received::Close(_)) => Departure::Dropped("it closed the connection"),
                Ok(_) => continue,
                Err(_) if self.needs_bytes => continue,
                Err(Error::Capacity(_)) => Departure::too_large(),
                Err(Error::Utf8(_)) => Departure::Broke(
                    CloseCode::Invalid,
                    ErrorCode::BadMessage.because("a text message must be UTF-8"),
                ),
                Err(_) => Departure::Dropped("its connection dropped"),
            }));
        }
    }

    /// Sends the error, and closes with it as the reason.
    pub fn refuse(mut self, code: CloseCode, fault: Fault) {
        let reason = fault.message.clone();
        self.send(encode(&<Message>::Error(fault)));
        self.close(code, &reason);
    }

    /// Ends the connection as fits the way that the client ended it.
    pub fn close_after(self, departure: Departure) {
        match departure {
            Departure::Left | Departure::Stopped(_) => self.close(CloseCode::Normal, ""),
            Departure::Dropped(cause) => self.close(CloseCode::Policy, cause),
            Departure::Broke(code, fault) => self.refuse(code, fault),
            Departure::EngineFailed(fault) => self.refuse(CloseCode::Policy, fault),
        }
    }

    /// Sends what is queued and closes, in a task of its own.
    pub fn close(mut self, code: CloseCode, reason: &str) {
        let frame =
            CloseFrame { code, reason: reason[..reason.floor_char_boundary(MAX_REASON_BYTES)].into() };
        // Where the client closed first, this queues the reply that is due.
        let _ = self.websocket.close(Some(frame));
        let mut stream = self.websocket.into_inner();
        self.tasks.spawn(tokio::time::timeout(LINGER, async move {
            std::future::poll_fn(|cx| stream.poll_send(cx)).await;
            // Dropping a socket with data unread resets it, and the client may then never see the reason.
            let _ = stream.tcp.shutdown().await;
            let _ = tokio::io::copy(&mut stream.tcp, &mut tokio::io::sink()).await;
        }));
    }
}

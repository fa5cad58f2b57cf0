//! A client's WebSocket, to which sending never waits.

use std::collections::VecDeque;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use arena_protocol::{ErrorCode, Fault, Message};
use futures_util::{SinkExt, StreamExt};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
pub use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Bytes, Error, Message as Frame, Utf8Bytes};
use tokio_util::task::TaskTracker;

pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// A client with this much waiting for it, beyond what the system buffers, has stopped reading.
const MAX_BACKLOG_BYTES: usize = 1024 * 1024;

/// How long a closing connection gets to take its last messages.
const LINGER: Duration = Duration::from_secs(2);

/// The most that a close frame holds.
const MAX_REASON_BYTES: usize = 123;

pub type Socket = WebSocketStream<TcpStream>;

/// A serialised message, which is cheap to clone.
pub type Text = Utf8Bytes;

pub fn encode(message: &Message) -> Text {
    // Room for most states, which spares growing the buffer three times for each.
    let mut bytes = Vec::with_capacity(768);
    serde_json::to_writer(&mut bytes, message).expect("messages have string keys");
    bytes.try_into().expect("JSON is UTF-8")
}

/// How a connection ended.
#[derive(Debug)]
pub enum Departure {
    /// With close code 1000: for good.
    Left,
    /// Any other way, which may be an accident.
    Dropped(&'static str),
    /// It sent a frame after which nothing more can be read.
    Broke(CloseCode, Fault),
}

impl Departure {
    pub const NOT_READING: Self = Self::Dropped("it stopped reading its messages");

    pub fn too_large() -> Self {
        let limit = format!("a message may take up to {} KiB", MAX_MESSAGE_BYTES / 1024);
        Self::Broke(CloseCode::Size, ErrorCode::BadMessage.because(limit))
    }
}

pub struct Link {
    socket: Socket,
    backlog: VecDeque<Text>,
    backlog_bytes: usize,
    needs_flush: bool,
    /// Where closing goes on, so that the server can wait for it before it exits.
    tasks: TaskTracker,
}

impl Link {
    pub fn new(socket: Socket, tasks: TaskTracker) -> Self {
        Self { socket, backlog: VecDeque::new(), backlog_bytes: 0, needs_flush: false, tasks }
    }

    /// Keeps the system from buffering megabytes of old updates for a client that would rather skip them.
    pub fn limit_send_buffer(&self) {
        let _ = socket2::SockRef::from(self.socket.get_ref()).set_send_buffer_size(64 * 1024);
    }

    /// Queues a message, which goes out as the link is polled.
    pub fn send(&mut self, text: Text) {
        self.backlog_bytes += text.len();
        self.backlog.push_back(text);
    }

    /// Ready once everything queued is with the system. A failure is left for reading to find, since the client's
    /// last messages, and its close code, may still be unread.
    pub fn poll_flush(&mut self, cx: &mut Context) -> Poll<()> {
        while !self.backlog.is_empty() {
            let is_open = ready!(self.socket.poll_ready_unpin(cx)).is_ok();
            let text = self.backlog.pop_front().unwrap_or_default();
            self.backlog_bytes -= text.len();
            self.needs_flush |= is_open && self.socket.start_send_unpin(Frame::Text(text)).is_ok();
        }
        if self.needs_flush {
            let _ = ready!(self.socket.poll_flush_unpin(cx));
            self.needs_flush = false;
        }
        Poll::Ready(())
    }

    /// The next message, text or binary. Pings are answered on the way.
    pub fn poll_receive(&mut self, cx: &mut Context) -> Poll<Result<Bytes, Departure>> {
        if self.backlog_bytes > MAX_BACKLOG_BYTES {
            return Poll::Ready(Err(Departure::NOT_READING));
        }
        loop {
            return Poll::Ready(Err(match ready!(self.socket.poll_next_unpin(cx)) {
                Some(Ok(Frame::Text(text))) => return Poll::Ready(Ok(text.into())),
                Some(Ok(Frame::Binary(bytes))) => return Poll::Ready(Ok(bytes)),
                Some(Ok(Frame::Close(Some(frame)))) if frame.code == CloseCode::Normal => Departure::Left,
                Some(Ok(Frame::Close(_))) => Departure::Dropped("it closed the connection"),
                Some(Ok(_)) => continue,
                Some(Err(Error::Capacity(_))) => Departure::too_large(),
                Some(Err(Error::Utf8(_))) => Departure::Broke(
                    CloseCode::Invalid,
                    ErrorCode::BadMessage.because("a text message must be UTF-8"),
                ),
                Some(Err(_)) | None => Departure::Dropped("its connection dropped"),
            }));
        }
    }

    /// Sends the error, and closes with it as the reason.
    pub fn refuse(mut self, code: CloseCode, fault: Fault) {
        let reason = fault.message.clone();
        self.send(encode(&Message::Error(fault)));
        self.close(code, &reason);
    }

    /// Ends the connection as fits the way that the client ended it.
    pub fn see_off(self, departure: Departure) {
        match departure {
            Departure::Left => self.close(CloseCode::Normal, ""),
            Departure::Dropped(cause) => self.close(CloseCode::Policy, cause),
            Departure::Broke(code, fault) => self.refuse(code, fault),
        }
    }

    /// Sends what is queued and closes, in a task of its own.
    pub fn close(mut self, code: CloseCode, reason: &str) {
        let frame =
            CloseFrame { code, reason: reason[..reason.floor_char_boundary(MAX_REASON_BYTES)].into() };
        self.tasks.clone().spawn(tokio::time::timeout(LINGER, async move {
            std::future::poll_fn(|cx| self.poll_flush(cx)).await;
            // Where the client closed first this fails, and the flush sends the reply that is due.
            let _ = self.socket.close(Some(frame)).await;
            let _ = self.socket.flush().await;
            // Dropping a socket with data unread resets it, and the client may then never see the reason.
            let stream = self.socket.get_mut();
            let _ = stream.shutdown().await;
            let _ = tokio::io::copy(stream, &mut tokio::io::sink()).await;
        }));
    }
}

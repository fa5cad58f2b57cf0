//! A seat's connection to a task that speaks for a program with no WebSocket.

use std::task::{Context, Poll};

use tokio::sync::mpsc;
use tungstenite::Bytes;

use super::frame::Frame;
use super::socket::Departure;

/// More messages than the longest game has: a program with this many waiting has stopped reading.
const MAX_BACKLOG: usize = 4096;

/// The table's end. Dropping it tells the other end to close.
pub struct Pipe {
    outgoing: mpsc::Sender<Frame>,
    incoming: mpsc::Receiver<Result<Bytes, Departure>>,
    overflowed: bool,
}

/// The program's end.
pub struct PipeEnd {
    pub from_table: mpsc::Receiver<Frame>,
    pub to_table: mpsc::Sender<Result<Bytes, Departure>>,
}

impl Pipe {
    pub fn new() -> (Self, PipeEnd) {
        let ((outgoing, from_table), (to_table, incoming)) = (mpsc::channel(MAX_BACKLOG), mpsc::channel(1));
        (Self { outgoing, incoming, overflowed: false }, PipeEnd { from_table, to_table })
    }

    pub fn send(&mut self, frame: Frame) {
        self.overflowed |= matches!(self.outgoing.try_send(frame), Err(mpsc::error::TrySendError::Full(_)));
    }

    pub fn poll_receive(&mut self, cx: &mut Context) -> Poll<Result<Bytes, Departure>> {
        if self.overflowed {
            return Poll::Ready(Err(Departure::NOT_READING));
        }
        self.incoming
            .poll_recv(cx)
            .map(|item| item.unwrap_or(Err(Departure::Dropped("it closed its output"))))
    }
}

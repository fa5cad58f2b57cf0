//! A TCP stream as tungstenite sees it: one that is read only when it is ready, and that takes any write at once.
//!
//! tokio-tungstenite would copy each message for each socket, and pass each wake-up through wakers of its own.

use std::io::{self, ErrorKind, Read, Write};
use std::mem::take;
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_util::bytes::{Buf, Bytes, BytesMut};

pub struct Stream {
    pub tcp: TcpStream,
    is_readable: bool,
    /// Our frames and tungstenite's own, in order, so that a pong never lands inside a message.
    unsent: Bytes,
}

impl Stream {
    pub fn new(tcp: TcpStream) -> Self {
        Self { tcp, is_readable: false, unsent: Bytes::new() }
    }

    /// Once it is ready, one read may follow.
    pub fn poll_readable(&mut self, cx: &mut Context) -> Poll<()> {
        self.tcp.poll_read_ready(cx).map(|_| self.is_readable = true)
    }

    pub fn unsent_len(&self) -> usize {
        self.unsent.len()
    }

    /// A lone frame is not copied, and several go out in one write.
    pub fn queue(&mut self, frame: Bytes) {
        if self.unsent.is_empty() {
            self.unsent = frame;
        } else {
            let mut joined = BytesMut::from(take(&mut self.unsent));
            joined.extend_from_slice(&frame);
            self.unsent = joined.freeze();
        }
    }

    /// Ready once everything queued is with the system. A failure is left for reading to find, since the client's
    /// last messages, and its close code, may still be unread.
    pub fn poll_send(&mut self, cx: &mut Context) -> Poll<()> {
        while !self.unsent.is_empty() {
            match ready!(Pin::new(&mut self.tcp).poll_write(cx, &self.unsent)) {
                Ok(sent) if (1..self.unsent.len()).contains(&sent) => self.unsent.advance(sent),
                _ => self.unsent = Bytes::new(),
            }
        }
        Poll::Ready(())
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(buffer);
        // Unlike `try_read`, this learns from a short read that there is no more, which saves a system call.
        if take(&mut self.is_readable)
            && let Poll::Ready(read) =
                Pin::new(&mut self.tcp).poll_read(&mut Context::from_waker(Waker::noop()), &mut buffer)
        {
            return read.map(|()| buffer.filled().len());
        }
        Err(ErrorKind::WouldBlock.into())
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.queue(Bytes::copy_from_slice(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

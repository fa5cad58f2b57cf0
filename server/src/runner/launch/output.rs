//! What an agent prints, of which only the end is kept.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::record::printable;

/// For each agent in each game.
const KEPT_BYTES: usize = 16 * 1024;

/// Reading rests for a moment after this much, so that a flood holds up the agent that makes it, and no other game.
const BURST_BYTES: usize = 256 * 1024;
const REST: Duration = Duration::from_millis(1);

/// A short line costs about as much to read as this many bytes of a long one.
const LEAST_COST: usize = 256;

#[derive(Clone, Default)]
pub struct Output(Arc<Mutex<Tail>>);

#[derive(Default)]
struct Tail {
    bytes: VecDeque<u8>,
    dropped: usize,
    /// How much has been read since the last rest.
    burst: usize,
}

impl Output {
    /// Reads a stream to its end.
    pub async fn collect(self, mut stream: impl AsyncRead + Unpin) {
        let mut buffer = vec![0; KEPT_BYTES];
        while let Ok(length @ 1..) = stream.read(&mut buffer).await {
            self.keep(&buffer[..length]).await;
        }
    }

    pub async fn keep(&self, bytes: &[u8]) {
        if self.append(bytes) {
            tokio::time::sleep(REST).await;
        }
    }

    /// Returns whether a rest is due.
    fn append(&self, bytes: &[u8]) -> bool {
        let mut tail = self.lock();
        tail.bytes.extend(bytes);
        let excess = tail.bytes.len().saturating_sub(KEPT_BYTES);
        tail.bytes.drain(..excess);
        tail.dropped += excess;
        let burst = tail.burst + bytes.len().max(LEAST_COST);
        tail.burst = burst % BURST_BYTES;
        burst >= BURST_BYTES
    }

    /// All that is kept since the last call.
    pub fn take(&self) -> String {
        let Tail { mut bytes, dropped, .. } = std::mem::take(&mut *self.lock());
        let text = printable(&String::from_utf8_lossy(bytes.make_contiguous()));
        if dropped == 0 { text } else { format!("[{dropped} earlier bytes are left out]\n{text}") }
    }

    fn lock(&self) -> MutexGuard<'_, Tail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

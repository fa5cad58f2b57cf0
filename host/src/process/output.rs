//! What an agent prints, of which only the end is kept.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use arena_results::record::printable;
use tokio::io::{AsyncRead, AsyncReadExt};

/// The variable that gives an agent [`MARK`]. Our Python library prints that once it is done with a game.
/// Released Python libraries read it, so it cannot change.
pub const MARK_VARIABLE: &str = "ARENA_GAME_OVER_MARK";

/// An escape sequence, for which a terminal shows nothing.
pub const MARK: &str = "\x1b_game over\x1b\\";

/// For each agent in each game, and again for what it prints after the game.
const KEPT_BYTES: usize = 16 * 1024;

/// Reading rests for a moment after this much, so that a flood holds up the agent that makes it, and no other game.
const BURST_BYTES: usize = 256 * 1024;
const REST: Duration = Duration::from_millis(1);

/// A short line costs about as much to read as this many bytes of a long one.
const LEAST_COST: usize = 256;

#[derive(Clone, Default)]
pub struct Output(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    /// What belongs to the last game, though it came after that was stored.
    late: Tail,
    current: Tail,
    has_marks: bool,
    /// How much has been read since the last rest.
    burst: usize,
}

#[derive(Clone, Default)]
struct Tail {
    bytes: VecDeque<u8>,
    dropped: usize,
}

impl Output {
    /// Reads a stream to its end.
    pub async fn collect(self, mut stream: impl AsyncRead + Unpin) {
        let mut buffer = vec![0; KEPT_BYTES];
        while let Ok(length @ 1..) = stream.read(&mut buffer).await {
            let mut bytes = &buffer[..length];
            // A mark is written at once, so only a flood can split it between two reads.
            while let Some(at) = bytes.windows(MARK.len()).position(|part| part == MARK.as_bytes()) {
                self.keep(&bytes[..at]).await;
                self.end_game();
                self.lock().has_marks = true;
                bytes = &bytes[at + MARK.len()..];
            }
            self.keep(bytes).await;
        }
    }

    pub async fn keep(&self, bytes: &[u8]) {
        let is_rest_due = {
            let mut kept = self.lock();
            kept.current.append(bytes);
            let burst = kept.burst + bytes.len().max(LEAST_COST);
            kept.burst = burst % BURST_BYTES;
            burst >= BURST_BYTES
        };
        if is_rest_due {
            tokio::time::sleep(REST).await;
        }
    }

    /// Lets the readers take what is in their pipes. In the first turn the runtime sees it, and in the second they run.
    pub async fn catch_up() {
        tokio::task::yield_now().await;
        tokio::task::yield_now().await;
    }

    /// Whether the agent says itself where each game's output ends.
    pub fn has_marks(&self) -> bool {
        self.lock().has_marks
    }

    /// Gives all that has come so far to the game that has ended.
    pub fn end_game(&self) {
        let mut kept = self.lock();
        let Tail { mut bytes, dropped } = std::mem::take(&mut kept.current);
        kept.late.append(bytes.make_contiguous());
        kept.late.dropped += dropped;
    }

    /// What [`Self::end_game`] has set aside.
    pub fn take_late(&self) -> String {
        std::mem::take(&mut self.lock().late).text()
    }

    /// All else that is kept since the last call.
    pub fn take(&self) -> String {
        std::mem::take(&mut self.lock().current).text()
    }

    /// The same, which stays where it is.
    pub fn so_far(&self) -> String {
        self.lock().current.clone().text()
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tail {
    fn append(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
        let excess = self.bytes.len().saturating_sub(KEPT_BYTES);
        self.bytes.drain(..excess);
        self.dropped += excess;
    }

    fn text(mut self) -> String {
        let text = printable(&String::from_utf8_lossy(self.bytes.make_contiguous()));
        if self.dropped == 0 {
            text
        } else {
            format!("[{} earlier bytes are left out]\n{text}", self.dropped)
        }
    }
}

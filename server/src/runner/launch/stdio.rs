//! Carries the protocol's messages, one a line, between a seat and a program's standard input and output.

use std::time::Duration;

use futures_util::StreamExt;
use tokio::io::{AsyncRead, AsyncWriteExt};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc;
use tokio_util::bytes::Bytes;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use crate::platform::has_unread_input;
use crate::table::{Departure, MAX_MESSAGE_BYTES, PipeEnd, Text};

/// There is no hello, so the program counts as `started` once it has read its first `setup`.
pub async fn bridge(stdin: ChildStdin, stdout: ChildStdout, pipe: PipeEnd, started: super::Started) {
    tokio::join!(feed(stdin, pipe.from_table, started), listen(stdout, pipe.to_table));
}

/// Ends, and so closes the program's input, when the table lets go of it.
async fn feed(mut stdin: ChildStdin, mut messages: mpsc::Receiver<Text>, started: super::Started) {
    let mut started = Some(started);
    while let Some(message) = messages.recv().await {
        if stdin.write_all(&[message.json(), b"\n"].concat()).await.is_err() {
            return;
        }
        if let Some(started) = started.take() {
            while has_unread_input(&stdin) {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
            let _ = started.send(Ok(()));
        }
    }
}

async fn listen(stdout: ChildStdout, table: mpsc::Sender<Result<Bytes, Departure>>) {
    let mut lines = lines(stdout);
    // Reading goes on when the table no longer listens, so that the program's last words cannot block or kill it.
    while let Some(line) = lines.next().await {
        if !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty()) {
            let _ = table.send(line.map_err(|_| Departure::too_large())).await;
        }
    }
}

/// Unlike `read_line`, this is bounded, and loses nothing when it is cancelled.
pub(super) fn lines<R: AsyncRead>(stdout: R) -> FramedRead<R, AnyDelimiterCodec> {
    FramedRead::new(
        stdout,
        AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), MAX_MESSAGE_BYTES),
    )
}

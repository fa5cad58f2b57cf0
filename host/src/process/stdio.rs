//! Carries the protocol's messages, one a line, between a seat and a program's standard input and output.

use std::time::Duration;

use futures_util::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::bytes::Bytes;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use super::{Output, Process, Started, java};
use crate::connection::{Departure, Frame, MAX_MESSAGE_BYTES, PipeEnd};
use crate::platform::has_unread_input;

/// How long a Java virtual machine gets to die, once it has begun to say why.
const CRASH_REPORT_TIME: Duration = Duration::from_secs(5);

/// Returns the task that writes to the program. There is no hello, so it counts as `started` once it has read its
/// first `setup`.
pub fn bridge(
    process: &mut Process,
    (stdin, stdout): (ChildStdin, ChildStdout),
    pipe: PipeEnd,
    started: Started,
) -> JoinHandle<()> {
    process.read_with(|output| listen(stdout, output, pipe.to_table));
    tokio::spawn(feed(stdin, pipe.from_table, started))
}

/// Ends, and so closes the program's input, when the table lets go of it.
async fn feed(mut stdin: ChildStdin, mut messages: mpsc::Receiver<Frame>, started: Started) {
    let mut started = Some(started);
    while let Some(message) = messages.recv().await {
        if stdin.write_all(&[message.json(), b"\n"].concat()).await.is_err() {
            return;
        }
        if let Some(started) = started.take() {
            while has_unread_input(&stdin) {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
            let _ = started.send(());
        }
    }
}

/// A line that is no message is also kept as output, since it may say why the program cannot start.
async fn listen(stdout: ChildStdout, output: Output, table: mpsc::Sender<Result<Bytes, Departure>>) {
    // Unlike `read_line`, this is bounded, and loses nothing when it is cancelled.
    let codec = AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), MAX_MESSAGE_BYTES);
    let mut lines = FramedRead::new(stdout, codec);
    let keep = async |line: &[u8]| output.keep(&[line, b"\n"].concat()).await;
    // Reading goes on when the table no longer listens, so that the program's last words cannot block or kill it.
    while let Some(line) = lines.next().await {
        if let Ok(line) = &line {
            match line.trim_ascii() {
                [] => continue,
                [b'{', ..] => {}
                _ => keep(line).await,
            }
            if java::is_log_line(line) {
                continue;
            } else if java::begins_crash_report(line) {
                let report = async {
                    while let Some(Ok(line)) = lines.next().await {
                        keep(&line).await;
                    }
                };
                if timeout(CRASH_REPORT_TIME, report).await.is_ok() {
                    return;
                }
            }
        }
        let _ = table.send(line.map_err(|_| Departure::too_large())).await;
    }
}

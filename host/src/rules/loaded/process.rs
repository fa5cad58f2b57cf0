//! One process that answers each line of JSON with another.

use std::collections::VecDeque;
use std::process::Stdio;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures_util::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};
use tracing::info;

use super::failure::{Failure, FailureKind};
use super::line::Line;
use crate::platform::{Exit, Family};

/// It keeps a `state` within the 1 MiB that WebSocket clients commonly accept.
const MAX_REPLY_BYTES: usize = 640 << 10;

const KEPT_LINES: usize = 20;
const MAX_PRINTED_BYTES: u64 = 1000;

/// For the exit status and the last output of a process that has closed its pipe.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// How long a reply may take.
#[derive(Clone, Copy)]
pub enum Patience {
    AtMost(Duration),
    /// The time begins again whenever the process says that it is still working.
    WhileWorking(Duration),
}

/// Dropping it kills it, and all that it started.
pub struct Process {
    child: Child,
    _family: Family,
    input: ChildStdin,
    replies: FramedRead<ChildStdout, AnyDelimiterCodec>,
    printed: Printed,
    error_reader: JoinHandle<()>,
}

impl Process {
    pub fn spawn(mut command: Command) -> Result<Self, Failure> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let cannot_start =
            |error| Failure::new(FailureKind::Lost, format!("their process cannot be started: {error}"));
        let (mut child, family) = Family::spawn(&mut command).map_err(cannot_start)?;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(cannot_start(std::io::ErrorKind::BrokenPipe.into()));
        };
        let codec = AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), MAX_REPLY_BYTES);
        let printed = Printed::default();
        let error_reader = tokio::spawn(printed.clone().read(errors));
        Ok(Self {
            child,
            _family: family,
            input,
            replies: FramedRead::new(output, codec),
            printed,
            error_reader,
        })
    }

    /// After a failure of the kind `Lost`, the process is of no more use.
    pub async fn ask<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        patience: Patience,
    ) -> Result<T, Failure> {
        let (Patience::AtMost(limit) | Patience::WhileWorking(limit)) = patience;
        let mut deadline = Instant::now() + limit;
        let mut line = serde_json::to_vec(request).map_err(Failure::fault)?;
        line.push(b'\n');
        self.printed.clear();
        // If this fails, the reading below finds out why.
        let _ = timeout_at(deadline, self.input.write_all(&line)).await;
        loop {
            let line = match timeout_at(deadline, self.replies.next()).await {
                Ok(Some(Ok(line))) => line,
                Ok(Some(Err(_))) => {
                    let cause = format!(
                        "a position's actions, views and pictures may have up to {} KiB of JSON",
                        MAX_REPLY_BYTES >> 10
                    );
                    return Err(Failure::new(FailureKind::Lost, cause));
                }
                Ok(None) => return Err(self.exit().await),
                Err(_) => return Err(self.lost(format!("they gave no answer within {} s", limit.as_secs()))),
            };
            match Line::read(&line) {
                Line::Printed => self.printed.add(&line),
                Line::Working if matches!(patience, Patience::AtMost(_)) => {}
                Line::Working => deadline = Instant::now() + limit,
                Line::Reply(reply) => return reply,
            }
        }
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    async fn exit(&mut self) -> Failure {
        let status = timeout(LAST_WORDS, self.child.wait()).await.ok().and_then(Result::ok);
        let _ = timeout(LAST_WORDS, &mut self.error_reader).await;
        let how = status.map_or("closed its output".to_owned(), |status| Exit::Status(status).to_string());
        self.lost(format!("their process {how}"))
    }

    fn lost(&self, cause: String) -> Failure {
        Failure::new(FailureKind::Lost, cause).with_output(&self.printed.text())
    }
}

/// The last lines that the process has printed.
#[derive(Clone, Default)]
struct Printed(Arc<Mutex<VecDeque<String>>>);

impl Printed {
    /// It never stops reading, so a `print` never blocks the rules.
    async fn read(self, errors: ChildStderr) {
        let (mut errors, mut line) = (BufReader::new(errors), Vec::new());
        while let Ok(1..) = (&mut errors).take(MAX_PRINTED_BYTES).read_until(b'\n', &mut line).await {
            self.add(&line);
            line.clear();
        }
    }

    fn add(&self, line: &[u8]) {
        let line = String::from_utf8_lossy(line.trim_ascii_end()).into_owned();
        info!("the rules print: {line}");
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() == KEPT_LINES {
            lines.pop_front();
        }
        lines.push_back(line);
    }

    fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    fn text(&self) -> String {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).make_contiguous().join("\n")
    }
}

//! Tells an engine's responses from all else that it prints.

use arena_host::process::Output;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::sync::{mpsc, oneshot};

/// A longer line, such as a progress bar, is read in pieces. No answer to our commands comes near it.
const PIECE_BYTES: u64 = 4096;

/// The first line of an answer (`=`), or of a refusal (`?`).
pub type Response = Result<String, String>;

/// Reads an engine's standard output to its end. A response begins with `=` or `?`, alone or before a space, and
/// ends with an empty line. Whatever is not the first line of an `awaited` response goes to `output`.
pub async fn listen(
    stdout: impl AsyncRead + Unpin,
    output: Output,
    mut awaited: mpsc::Receiver<oneshot::Sender<Response>>,
) {
    let mut stdout = BufReader::new(stdout);
    let (mut unfinished, mut starts_line) = (None::<(Response, Vec<u8>)>, true);
    while let Some(piece) = next_piece(&mut stdout).await {
        let is_line = starts_line && piece.ends_with(b"\n");
        starts_line = piece.ends_with(b"\n");
        if is_line
            && piece.trim_ascii().is_empty()
            && let Some((response, _)) = unfinished.take()
        {
            let _ = awaited.try_recv().map(|asker| asker.send(response));
        } else if is_line
            && unfinished.is_none()
            && !awaited.is_empty()
            && let Some(response) = first_line(&piece)
        {
            unfinished = Some((response, piece));
        } else {
            output.keep(&piece).await;
        }
    }
    if let Some((_, line)) = unfinished {
        output.keep(&[&line[..], b"[this response did not end with an empty line]\n"].concat()).await;
    }
}

async fn next_piece(stdout: impl AsyncBufRead + Unpin) -> Option<Vec<u8>> {
    let mut piece = Vec::new();
    let length = stdout.take(PIECE_BYTES).read_until(b'\n', &mut piece).await.ok()?;
    (length > 0).then_some(piece)
}

/// Our commands have no ids, so neither have their responses.
fn first_line(line: &[u8]) -> Option<Response> {
    let text = |rest| String::from_utf8_lossy(rest).trim().to_owned();
    match line {
        [b'=', gap, rest @ ..] if gap.is_ascii_whitespace() => Some(Ok(text(rest))),
        [b'?', gap, rest @ ..] if gap.is_ascii_whitespace() => Some(Err(text(rest))),
        _ => None,
    }
}

//! Takes an upload onto the disk and into the queue, or says why not.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use arena_results::ids;
use arena_results::league::{Fact, Outcome, TeamFacts, Upload};
use arena_results::report::count;
use bytesize::ByteSize;
use futures_util::{Stream, StreamExt};
use jiff::{SignedDuration, Timestamp};
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, timeout_at};
use tracing::info;

use super::League;
use super::state::State;

/// Of one team.
const MOST_WAITING: usize = 3;

const DAY: SignedDuration = SignedDuration::from_hours(24);
const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const LONGEST_TRANSFER: Duration = Duration::from_secs(30 * 60);

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the staff has disabled your team")]
    Disabled,
    #[error("the deadline has passed; it was {}", in_utc(*.0))]
    Late(Timestamp),
    #[error("you may make {} in 24 hours; the next one is allowed at {}", count(*.0 as u64, "upload"), in_utc(*.1))]
    TooOften(usize, Timestamp),
    #[error("{MOST_WAITING} of your uploads are waiting for their check; try again when one is done")]
    TooManyWaiting,
    #[error("your team is sending another upload right now")]
    Busy,
    #[error("an upload may have at most {}", ByteSize(*.0))]
    TooLarge(u64),
    #[error("the upload is empty; send a zip, tar or tar.gz")]
    Empty,
    #[error("the upload stopped before its end, so it does not count")]
    CutOff,
    #[error("the server's disk is full, so the upload was not taken; tell the staff")]
    DiskFull,
    #[error(transparent)]
    Failed(#[from] anyhow::Error),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Failed(error.into()),
        }
    }
}

fn in_utc(time: Timestamp) -> impl std::fmt::Display {
    time.strftime("%Y-%m-%d %H:%M:%S UTC")
}

impl State {
    /// Fails if the team may no longer change what plays for it.
    pub fn ensure_open(&self, team: &TeamFacts, now: Timestamp) -> Result<(), Refusal> {
        match self.deadline(team) {
            _ if team.is_disabled => Err(Refusal::Disabled),
            Some(deadline) if now > deadline => Err(Refusal::Late(deadline)),
            _ => Ok(()),
        }
    }

    /// Rejected ones count too, since each takes a check.
    fn recent_uploads(&self, team: &str, now: Timestamp) -> impl Iterator<Item = &Upload> {
        self.ledger
            .uploads(team)
            .iter()
            .rev()
            .take_while(move |upload| now.duration_since(upload.received_at) < DAY)
    }

    pub fn uploads_left(&self, team: &str, now: Timestamp) -> usize {
        self.file.league.uploads_per_day.saturating_sub(self.recent_uploads(team, now).count())
    }

    pub fn ensure_can_upload(&self, name: &str, now: Timestamp) -> Result<(), Refusal> {
        self.ensure_open(self.team(name).ok_or(Refusal::Disabled)?.1, now)?;
        let most = self.file.league.uploads_per_day;
        if let Some(oldest) = self.recent_uploads(name, now).nth(most - 1) {
            return Err(Refusal::TooOften(most, oldest.received_at + DAY));
        }
        let waiting = self.ledger.queue.iter().filter(|upload| upload.team == name);
        if waiting.count() < MOST_WAITING { Ok(()) } else { Err(Refusal::TooManyWaiting) }
    }
}

/// A team's right to send, which one transfer has at a time.
struct Sending(Arc<League>, String);

impl Drop for Sending {
    fn drop(&mut self) {
        self.0.state().sending.remove(&self.1);
    }
}

/// Once this has returned the upload, it survives whatever ends the league. `size` is what the sender has announced.
pub async fn receive<Chunk: AsRef<[u8]>, E>(
    league: &Arc<League>,
    team: String,
    size: Option<u64>,
    body: &mut (impl Stream<Item = Result<Chunk, E>> + Unpin),
) -> Result<Upload, Refusal> {
    let (sending, most) = {
        let mut state = league.state();
        let most = state.file.league.upload_size;
        state.ensure_can_upload(&team, Timestamp::now())?;
        if size > Some(most) {
            return Err(Refusal::TooLarge(most));
        } else if !state.sending.insert(team.clone()) {
            return Err(Refusal::Busy);
        }
        (Sending(Arc::clone(league), team.clone()), most)
    };
    let ensure_room = |bytes| if league.folder.has_room_for(bytes) { Ok(()) } else { Err(Refusal::DiskFull) };
    ensure_room(size.unwrap_or(0))?;
    let id = ids::secret();
    let (file, path) = league.folder.create_archive(&id)?;
    let (mut file, mut bytes, last_moment) =
        (tokio::fs::File::from_std(file), 0, Instant::now() + LONGEST_TRANSFER);
    let patience = || last_moment.min(Instant::now() + LONGEST_SILENCE);
    while let Some(chunk) = timeout_at(patience(), body.next()).await.map_err(|_| Refusal::CutOff)? {
        let chunk = chunk.map_err(|_| Refusal::CutOff)?;
        bytes += chunk.as_ref().len() as u64;
        if bytes > most {
            return Err(Refusal::TooLarge(most));
        }
        ensure_room(chunk.as_ref().len() as u64)?;
        file.write_all(chunk.as_ref()).await?;
    }
    if bytes == 0 {
        return Err(Refusal::Empty);
    }
    let upload = Upload { id, team, received_at: Timestamp::now(), bytes, outcome: Outcome::Waiting };
    file.flush().await?;
    file.sync_all().await?;
    let keep = move |league: &League| {
        league.change_now(|state| {
            state.ensure_can_upload(&upload.team, upload.received_at)?;
            Ok::<_, Refusal>(vec![Fact::Upload(upload.clone())].into())
        })?;
        path.keep().map_err(anyhow::Error::from)?;
        drop(sending);
        info!("{} has uploaded {}", upload.team, ByteSize(bytes));
        Ok(upload)
    };
    league.blocking(keep).await?
}

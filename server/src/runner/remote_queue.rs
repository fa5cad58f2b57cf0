//! Where a remote entry waits between its games: at a table of its own, which answers its pings and lets it resume.

use std::sync::Arc;

use arena_host::connection::CloseCode;
use arena_host::lobby::{Arrival, Token};
use arena_host::table::{Occupant, Profile, Readiness, RunnerTable, TableHandle, Transport};
use arena_protocol::ErrorCode;
use tokio::sync::{Notify, mpsc, oneshot, watch};

use super::start_failure::StartCause;

/// A game slot's request for the entry: its table, and where to say how to give the entry back.
type SeatRequest = (TableHandle, oneshot::Sender<ReturnPath>);

/// Held by the game slot at which a remote entry plays. The entry goes back through it.
pub type ReturnPath = oneshot::Sender<Occupant>;

#[derive(Clone)]
pub struct RemoteQueue {
    pub profile: Profile,
    is_ready: watch::Receiver<bool>,
    calls: mpsc::Sender<SeatRequest>,
}

impl RemoteQueue {
    /// The queue and its task, which sees the entry off once the queue is dropped.
    /// `changed` is told whenever the entry becomes ready to play.
    pub fn open(
        profile: Profile,
        token: Token,
        table: RunnerTable,
        changed: Arc<Notify>,
    ) -> (Self, impl Future<Output = ()>) {
        let ((tell_ready, is_ready), (calls, call_receiver)) = (watch::channel(false), mpsc::channel(1));
        let task =
            QueueTask { profile: profile.clone(), token, table, calls: call_receiver, tell_ready, changed };
        (Self { profile, is_ready, calls }, task.run())
    }

    /// Whether the entry is connected, and neither playing nor still thinking.
    pub fn is_ready(&self) -> bool {
        *self.is_ready.borrow()
    }

    /// Sends the entry to a game slot's table. `None` if it is not ready.
    pub async fn call(&self, table: &TableHandle) -> Option<ReturnPath> {
        let (reply, return_path) = oneshot::channel();
        self.calls.send((table.clone(), reply)).await.ok()?;
        return_path.await.ok()
    }
}

struct QueueTask {
    profile: Profile,
    token: Token,
    table: RunnerTable,
    calls: mpsc::Receiver<SeatRequest>,
    tell_ready: watch::Sender<bool>,
    changed: Arc<Notify>,
}

impl QueueTask {
    async fn run(mut self) {
        let key = self.profile.key.clone();
        loop {
            let readiness = self.table.readiness(&key).await;
            if readiness == Readiness::Done {
                self.dismiss("all games have been played").await;
            }
            let is_ready = readiness == Readiness::Ready;
            self.tell_ready.send_replace(is_ready);
            self.changed.notify_one();
            tokio::select! {
                _ = self.table.until(&key, move |now| (now == Readiness::Ready) != is_ready) => {}
                Some(arrival) = self.token.arrivals.recv() => self.admit(arrival).await,
                call = self.calls.recv() => {
                    let Some(call) = call else { return self.dismiss("the tournament has stopped").await };
                    self.tell_ready.send_replace(false);
                    if is_ready && let Some(occupant) = self.table.unseat(&key).await {
                        self.lend(occupant, call).await;
                    }
                }
            }
        }
    }

    async fn dismiss(&self, reason: &'static str) {
        self.table.dismiss_all_but(Vec::new(), reason).await;
    }

    /// The latest connection takes the place of any other, which may be dead without anyone knowing.
    async fn admit(&self, Arrival { socket, resumable, game, games }: Arrival) {
        if let Err(cause) = StartCause::check_game(game, &self.table.handle.game) {
            return socket.refuse(CloseCode::Policy, ErrorCode::RoomMismatch.because(cause));
        }
        self.dismiss("another connection has used this token").await;
        let profile = Profile { resumable, ..self.profile.clone() };
        self.table.handle.join(Occupant::new(profile, Transport::Socket(socket), games)).await;
    }

    /// Ends once the game slot is done with the entry.
    async fn lend(&mut self, occupant: Occupant, (slot, reply): SeatRequest) {
        let (resumable, (return_path, mut returned)) = (occupant.profile.resumable, oneshot::channel());
        slot.join(occupant).await;
        let _ = reply.send(return_path);
        // It has started again and cannot resume, so it waits here until its old game is over.
        let mut restarted = None;
        let occupant = loop {
            tokio::select! {
                occupant = &mut returned => break occupant,
                Some(arrival) = self.token.arrivals.recv() => match resumable && arrival.resumable {
                    true => slot.resume(self.profile.key.clone(), Transport::Socket(arrival.socket)).await,
                    false => restarted = Some(arrival),
                },
            }
        };
        if let Ok(occupant) = occupant {
            self.table.handle.join(occupant).await;
        }
        if let Some(arrival) = restarted {
            self.admit(arrival).await;
        }
    }
}

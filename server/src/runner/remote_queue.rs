//! Where a remote entry waits between its games: at a table of its own, which answers its pings and lets it resume.

use std::sync::Arc;

use arena_protocol::ErrorCode;
use tokio::sync::{Notify, mpsc, oneshot, watch};

use super::start_failure::StartCause;
use crate::connection::CloseCode;
use crate::lobby::{Arrival, Token};
use crate::table::{Occupant, Profile, Readiness, Table, TableHandle, Transport};

/// A game slot's request for the entry: its table, and where to say how to give the entry back.
type Call = (TableHandle, oneshot::Sender<ReturnPath>);

/// Held by the game slot at which a remote entry plays. The entry goes back through it.
pub type ReturnPath = oneshot::Sender<Occupant>;

pub struct RemoteQueue {
    pub profile: Profile,
    is_ready: watch::Receiver<bool>,
    calls: mpsc::Sender<Call>,
}

impl RemoteQueue {
    /// The queue and its task, which sees the entry off once the queue is dropped.
    /// `changed` is told whenever the entry becomes ready to play.
    pub fn open(
        profile: Profile,
        token: Token,
        table: (Table, TableHandle),
        changed: Arc<Notify>,
    ) -> (Self, impl Future<Output = ()>) {
        let ((tell_ready, is_ready), (calls, call_receiver)) = (watch::channel(false), mpsc::channel(1));
        let task = QueueTask {
            profile: profile.clone(),
            token,
            table: table.0,
            handle: table.1,
            calls: call_receiver,
            tell_ready,
            changed,
        };
        (Self { profile, is_ready, calls }, task.run())
    }

    /// Whether the entry is connected, and neither playing nor still thinking.
    pub fn is_ready(&self) -> bool {
        *self.is_ready.borrow()
    }

    /// Sends the entry to a game slot's table, which must be served meanwhile. `None` where it is not ready.
    pub async fn call(&self, table: &TableHandle) -> Option<ReturnPath> {
        let (reply, return_path) = oneshot::channel();
        self.calls.send((table.clone(), reply)).await.ok()?;
        return_path.await.ok()
    }
}

struct QueueTask {
    profile: Profile,
    token: Token,
    table: Table,
    handle: TableHandle,
    calls: mpsc::Receiver<Call>,
    tell_ready: watch::Sender<bool>,
    changed: Arc<Notify>,
}

impl QueueTask {
    async fn run(mut self) {
        let key = self.profile.key.clone();
        loop {
            if self.table.readiness(&key) == Readiness::Done {
                self.table.dismiss_all_but(&[], "all games are played");
            }
            let is_ready = self.table.readiness(&key) == Readiness::Ready;
            self.tell_ready.send_replace(is_ready);
            self.changed.notify_one();
            tokio::select! {
                () = self.table.serve_until(|table| (table.readiness(&key) == Readiness::Ready) != is_ready) => {}
                Some(arrival) = self.token.arrivals.recv() => self.admit(arrival),
                call = self.calls.recv() => {
                    let Some(call) = call else { return self.table.dismiss_all_but(&[], "the tournament has stopped") };
                    if let Some(occupant) = is_ready.then(|| self.table.unseat(&key)).flatten() {
                        self.tell_ready.send_replace(false);
                        self.lend(occupant, call).await;
                    }
                }
            }
        }
    }

    /// The latest connection takes the place of any other, which may be dead without anyone knowing.
    fn admit(&mut self, Arrival { socket, resumable, game, games }: Arrival) {
        if let Err(cause) = StartCause::check_game(game, &self.handle.game) {
            return socket.refuse(CloseCode::Policy, ErrorCode::RoomMismatch.because(cause));
        }
        self.table.dismiss_all_but(&[], "another connection has used this token");
        self.table.add_occupant(Occupant::new(
            Profile { resumable, ..self.profile.clone() },
            Transport::Socket(socket),
            games,
        ));
    }

    /// Ends once the game slot is done with the entry.
    async fn lend(&mut self, occupant: Occupant, (slot, reply): Call) {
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
        occupant.into_iter().for_each(|occupant| self.table.add_occupant(occupant));
        restarted.into_iter().for_each(|arrival| self.admit(arrival));
    }
}

//! The task that keeps one spectator up to date. It fetches an update only when the last one has gone out, so a
//! slow spectator skips some and holds nothing up.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;

use arena_protocol::Fault;
use tokio::sync::watch;

use super::Site;
use super::hello::CheckedHello;
use crate::connection::{CloseCode, Departure, Frame, Socket, encode};
use crate::lobby::{Directory, STOPPING};
use crate::referee::Message;
use crate::referee::request::Request;
use crate::rules::Step;
use crate::table::{RoomKind, TableHandle, no_room_update};

/// What a spectator follows: one room, or else the newest of a game.
pub struct Target {
    room: Option<String>,
    /// Shown while there is no such room.
    start: Arc<dyn Step>,
    is_in_event: bool,
}

impl Target {
    /// Opens the room first, where the spectator asked to see two built-in agents.
    pub async fn find(
        site: &Site,
        CheckedHello { mut destination, agents, .. }: CheckedHello,
    ) -> Result<Self, Fault> {
        site.lobby.prepare(&mut destination).await?;
        let start = destination.game_request.start(&site.lobby.usual)?;
        let room = match agents {
            Some(agents) => Some(site.lobby.show(agents, destination, RoomKind::Exhibition).await?),
            None => destination.room,
        };
        Ok(Self { room, start, is_in_event: site.lobby.event.is_some() })
    }

    fn table(&self, directory: &Directory) -> Option<TableHandle> {
        match &self.room {
            Some(code) => directory.room(code).cloned(),
            None => directory.newest_first(Some(self.start.game())).next().map(|(_, table)| table.clone()),
        }
    }
}

pub async fn serve(site: &Site, mut socket: Box<Socket>, target: Target) {
    socket.limit_send_buffer();
    let mut feed = Feed { target, directory: site.lobby.directory.clone(), followed: None };
    let ending: Result<(), Departure> = async {
        let mut update = Some(feed.first().await);
        while let Some(frame) = update {
            socket.send(frame);
            let sent = poll_fn(|cx| match answer_pings(&mut socket, cx) {
                Poll::Ready(departure) => Poll::Ready(Err(departure)),
                Poll::Pending => socket.poll_flush(cx).map(Ok),
            });
            site.stop.run_until_cancelled(sent).await.transpose()?;
            update = tokio::select! {
                update = feed.next() => update,
                departure = poll_fn(|cx| answer_pings(&mut socket, cx)) => return Err(departure),
            };
        }
        Ok(())
    }
    .await;
    match ending {
        Ok(()) => socket.close(CloseCode::Away, STOPPING),
        Err(departure) => socket.close_after(departure),
    }
}

/// A spectator has nothing else to say. Reading also finds its departure.
fn answer_pings(socket: &mut Socket, cx: &mut std::task::Context) -> Poll<Departure> {
    loop {
        match std::task::ready!(socket.poll_receive(cx)) {
            Ok(message) if matches!(Request::read(&message), Request::Ping) => {
                socket.send(encode(&Message::Pong { request_number: 0 }));
            }
            Ok(_) => {}
            Err(departure) => return Poll::Ready(departure),
        }
    }
}

struct Feed {
    target: Target,
    directory: watch::Receiver<Directory>,
    /// It is kept after the room has closed, until another takes its place.
    followed: Option<(TableHandle, watch::Receiver<Option<Frame>>)>,
}

impl Feed {
    async fn first(&mut self) -> Frame {
        self.follow_target();
        let current = self.current().await;
        let Target { room, start, is_in_event } = &self.target;
        current.unwrap_or_else(|| no_room_update(room.clone(), &**start, *is_in_event))
    }

    /// Waits for a change. `None` once the lobby has closed.
    async fn next(&mut self) -> Option<Frame> {
        loop {
            let room_changes = async { self.followed.as_mut()?.1.changed().await.ok() };
            // The room comes first, so that its result is shown before the feed moves on.
            let has_changed = tokio::select! {
                biased;
                Some(()) = room_changes => true,
                lobby = self.directory.changed() => lobby.ok().map(|()| self.follow_target())?,
            };
            // A room that its people have left for long is not the newest any more.
            if self.followed.as_ref().is_some_and(|(table, _)| !table.is_listed()) {
                self.follow_target();
            }
            if has_changed && let Some(update) = self.current().await {
                return Some(update);
            }
        }
    }

    /// Returns whether there is another room to follow now.
    fn follow_target(&mut self) -> bool {
        let table = self.target.table(&self.directory.borrow_and_update());
        let Some(table) = table.filter(|table| self.followed.as_ref().is_none_or(|(old, _)| old != table))
        else {
            return false;
        };
        let changes = table.watch();
        self.followed = Some((table, changes));
        true
    }

    async fn current(&mut self) -> Option<Frame> {
        let (table, changes) = self.followed.as_mut()?;
        let update = table.update().await;
        update.or_else(|| changes.borrow_and_update().clone())
    }
}

//! A running arena: the store's writer, the lobby and the ports.

use std::path::Path;
use std::sync::Arc;
use std::thread;

use anyhow::{Result, anyhow};
use arena_results::store::{Store, Writer};
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::api::{self, KeptResults, Pool, RunEnding, Stores};
use super::http::RequestHandler;
use super::{Access, Port, Site, router};
use crate::lobby::{Lobby, Settings};

/// Where a server listens, and to whom.
pub struct Address {
    /// The agents' port comes first.
    pub ports: Vec<Port>,
    pub access: Access,
    /// Where other machines can reach the page, if they can.
    pub share_url: Option<String>,
}

pub struct Server {
    pub lobby: Lobby,
    pub writer: Writer,
    /// The agents' port, and the page's.
    pub ports: [u16; 2],
    pub share_url: Option<String>,
    site: Arc<Site>,
    listeners: JoinSet<()>,
    lobby_task: JoinHandle<()>,
    writer_thread: thread::JoinHandle<()>,
    /// The tasks that hold a WebSocket, which [`Self::stop`] waits for.
    pub sockets: TaskTracker,
    stop: CancellationToken,
}

impl Server {
    /// With no `db`, nothing is kept.
    pub fn start(settings: Settings, db: Option<&Path>, address: Address) -> Result<Self> {
        let open = || db.map_or_else(Store::empty, Store::open);
        Ok(Self::start_with(settings, open()?, Stores::kept(open)?, address, None))
    }

    /// It shows of the store only what the league's `routes` do. Its first port is for its own agents alone.
    pub fn start_league(
        settings: Settings,
        db: &Path,
        address: Address,
        routes: api::Routes,
    ) -> Result<Self> {
        let open = || Store::open(db);
        Ok(Self::start_with(settings, open()?, Stores::kept(open)?, address, Some(routes)))
    }

    /// It only shows the store, which must not be outdated. Nobody can play on it.
    pub fn start_read_only(settings: Settings, db: &Path, address: Address) -> Result<Self> {
        Ok(Self::start_with(settings, Store::empty()?, Stores::ReadOnly(db.to_owned()), address, None))
    }

    fn start_with(
        settings: Settings,
        written: Store,
        read: Stores,
        Address { ports, access, share_url }: Address,
        league: Option<api::Routes>,
    ) -> Self {
        let is_league = league.is_some();
        let (writer, writer_thread) = Writer::start(written);
        let (stop, sockets) = (CancellationToken::new(), TaskTracker::new());
        let (lobby, lobby_task) = Lobby::new(settings, writer.clone(), stop.clone());
        let numbers = [ports.first(), ports.last()].map(|port| port.map_or(0, |port| port.number));
        let site = Arc::new(Site {
            lobby: lobby.clone(),
            pool: Pool::new(read),
            kept: KeptResults::default(),
            writer: writer.downgrade(),
            analyses: api::analysis_queue(),
            run_ending: watch::Sender::new(None),
            access,
            is_league,
            agent_port: numbers[0],
            share_url: share_url.clone(),
            sockets: sockets.clone(),
            stop: stop.clone(),
        });
        let router = router(Arc::clone(&site), api::with_rooms(league.unwrap_or_else(api::store_routes)));
        let handler = |index| RequestHandler {
            router: router.clone(),
            tokens: lobby.tokens.clone(),
            limits_connections: lobby.event.is_none() || is_league && index > 0,
        };
        let listeners = ports.into_iter().zip(0..).map(|(port, index)| port.serve(handler(index))).collect();

        let lobby_task = tokio::spawn(lobby_task);
        Self {
            lobby,
            writer,
            ports: numbers,
            share_url,
            site,
            listeners,
            lobby_task,
            writer_thread,
            sockets,
            stop,
        }
    }

    /// Tells the pages that are open, and any that open later, how this server's event ended and with what result.
    pub async fn announce(&self, ending: RunEnding) -> Result<()> {
        // The result must include all that is on its way to the store, also from tasks that have yet to start.
        tokio::task::yield_now().await;
        let _ = self.writer.change(|_| Ok(())).await;
        api::announce(&self.site, ending).await
    }

    /// Aborts and stores the games in its rooms, closes every socket with the reason, and closes the store.
    pub async fn stop(mut self) -> Result<()> {
        self.listeners.shutdown().await;
        self.stop.cancel();
        self.lobby_task.await?;
        self.sockets.close();
        self.sockets.wait().await;
        drop((self.site, self.writer));
        let closed = tokio::task::spawn_blocking(move || self.writer_thread.join());
        closed.await?.map_err(|_| anyhow!("the thread that writes to the database failed"))
    }
}

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use arena_agents::parse_duration;
use arena_host::installation;
use arena_host::lobby::{Destination, Settings};
use arena_host::platform::Interruptions;
use arena_host::platform::quote;
use arena_host::rules::{BuiltInAgent, Step};
use arena_host::runtime::block_on;
use arena_host::table::RoomKind;
use arena_host::web::Server;
use arena_protocol::Seated;
use arena_results::store::Store;
use arena_results::time_control::{GameClock, TimeControl, parse_limit};
use clap::Args;
use tempfile::TempDir;
use tracing::info;

use super::args::{GameArgs, StoreArgs};
use super::event_server::INTERRUPTED_AGAIN;
use super::listen::{ListenArgs, USUAL_PORTS};
use super::stdout::stdout;

/// Evenly enough matched to be worth watching, and light on the processor.
const DEMO_AGENTS: [&str; 2] = ["minimax", "mcts"];

/// The name of a store's copy in its temporary folder.
const COPY: &str = "arena.db";

/// Run the referee and the viewer
#[derive(Args)]
#[command(after_help = "Example: arena serve --demo --game go --option size=13")]
pub struct Serve {
    /// The port for agents; 0 means any free port
    #[arg(long, default_value_t = USUAL_PORTS[0])]
    port: u16,
    /// A second port, for the page. Agents and pages can use either port
    #[arg(long, value_name = "PORT", default_value_t = USUAL_PORTS[1])]
    viewer_port: u16,
    #[command(flatten)]
    listen: ListenArgs,
    #[command(flatten)]
    game: GameArgs,
    /// The minimum time between moves, so that people can follow. It does not count on any clock
    #[arg(long, value_name = "TIME", default_value = "300ms", value_parser = parse_duration)]
    pace: Duration,
    /// The time between games
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = parse_duration)]
    pause: Duration,
    /// The time limit for each move [default: none]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    move_time: Option<Duration>,
    /// Each player's time for a game, and its increment, such as 1m+1s [default: none]
    #[arg(long, value_name = "TIME+TIME")]
    clock: Option<GameClock>,
    /// Let built-in agents play in the room "demo"
    #[arg(long)]
    demo: bool,
    /// Only show the stored games, and write nothing to the database. Nobody can play
    #[arg(long, conflicts_with_all = ["demo", "pace", "pause", "move_time", "clock"])]
    read_only: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        // Each agent takes a file descriptor, and the usual limit is only 1,024, or 256 on macOS.
        let _ = rlimit::increase_nofile_limit(u64::MAX);
        let usual = self.game.start()?;
        // One thread carries tens of thousands of moves a second, and each costs less than it would on several.
        block_on(&tokio::runtime::Builder::new_current_thread().enable_all().build()?, self.serve(usual))
    }

    async fn serve(self, usual: Arc<dyn Step>) -> Result<()> {
        let time = TimeControl { move_time: self.move_time, clock: self.clock };
        if let Some(start) =
            usual.loaded().filter(|start| start.rules.can_search() && time.allowance().is_some())
        {
            // If no search can start, the first game that needs one says why.
            let _ = start.rules.warm_up(1).await;
        }
        let demo_agents = Seated::from_fn(usual.game().seats(), |seat| {
            let can_play = |name: &&str| BuiltInAgent::new(&*usual, name, 0).is_ok();
            DEMO_AGENTS[seat as usize..].iter().copied().find(can_play).unwrap_or("random").to_owned()
        });
        let settings = Settings { usual, time, pace: self.pace, pause: self.pause, event: None };
        let address = self.listen.bind(self.port, Some(self.viewer_port))?;
        let mut interruptions = Interruptions::catch()?;
        tokio::spawn(arena_host::time::watch_for_stalls());
        let copy = if self.read_only { self.upgraded_copy()? } else { None };
        let server = match &copy {
            Some(folder) => Server::start_read_only(settings, &folder.path().join(COPY), address),
            None if self.read_only => Server::start_read_only(settings, &self.store.db, address),
            None => Server::start(settings, Some(&self.store.db), address),
        }?;
        if self.demo {
            let room = Destination { room: Some("demo".to_owned()), ..Destination::default() };
            let shown = server.lobby.show(demo_agents, room, RoomKind::Private).await;
            shown.map_err(|fault| anyhow!(fault.message))?;
        }
        // Whoever started the server may have closed its output, which is no reason to stop.
        let _ = self.welcome(&server);

        interruptions.next().await;
        info!("shutting down");
        tokio::select! {
            stopped = server.stop() => stopped,
            () = interruptions.next() => Err(anyhow!(INTERRUPTED_AGAIN)),
        }
    }

    /// A store of an older version cannot be shown as it is, and a read-only server must not upgrade it.
    fn upgraded_copy(&self) -> Result<Option<TempDir>> {
        self.store.ensure_exists()?;
        let store = Store::open_read_only(&self.store.db)?;
        if !store.is_outdated()? {
            return Ok(None);
        }
        let copy = || {
            let folder = tempfile::tempdir()?;
            store.copy_to(&folder.path().join(COPY)).map(|()| folder)
        };
        let folder =
            copy().context("cannot copy the database, which is from an older version, to the temp folder")?;
        note!("The database is from an older version, so this shows a temporary copy of it as it is now.");
        Ok(Some(folder))
    }

    fn welcome(&self, server: &Server) -> std::io::Result<()> {
        let [agents, page] = server.ports.map(|port| self.listen.own_address(port));
        let others = server.share_url.as_deref().unwrap_or("cannot connect; use --host 0.0.0.0 to let them");
        if self.read_only {
            return write!(
                stdout(),
                "Board Arena shows {}, and writes nothing to it.

  Stored games     http://{page}
  Other machines   {others}

Ctrl-C stops the arena.
",
                self.store.db.display()
            );
        }
        let game = server.lobby.usual.game();
        let (title, agent) = (game.title(), if game.native().is_some() { "minimax" } else { "random" });
        let flags = [
            (!game.is_solo()).then(|| " --opponent random".to_owned()),
            (agents != "localhost:8765").then(|| format!(" --url ws://{agents}")),
        ];
        let flags: String = flags.into_iter().flatten().collect();
        let (place, command) = sample_command(&format!("{agent}-agent"), &flags);
        write!(
            stdout(),
            "Board Arena is up, with {title} as its default game.

  Watch and play   http://{page}
  Agents           ws://{agents}
  Other machines   {others}
  Database         {}

Next, open the page. Then try an agent, {place}in another terminal:

  {command}

Ctrl-C stops the arena.
",
            self.store.db.display()
        )
    }
}

/// Where and how to run a sample agent.
fn sample_command(name: &str, flags: &str) -> (&'static str, String) {
    match installation::sample(name) {
        _ if which::which(name).is_ok() => ("", format!("{name}{flags}")),
        Some(path) => ("", format!("{}{flags}", quote(&path.to_string_lossy()))),
        None => {
            let dashes = if flags.is_empty() { "" } else { " --" };
            ("from the project's folder ", format!("cargo run --release --bin {name}{dashes}{flags}"))
        }
    }
}

use std::io::{ErrorKind, Write, stdout};
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use arena_agents::parse_duration;
use clap::Args;
use tracing::{info, warn};

use super::args::{GameArgs, StoreArgs};
use super::signals::Interruptions;
use crate::lobby::{Destination, Settings};
use crate::referee::{GameClock, TimeControl, parse_limit};
use crate::table::RoomKind;
use crate::web::{self, Access, Address, AllowedOrigin, Port, Server};

/// Evenly enough matched to be worth watching, and light on the processor.
const DEMO_AGENTS: [&str; 2] = ["minimax", "mcts"];

/// Run the referee and the viewer
#[derive(Args)]
#[command(after_help = "Example: arena serve --demo --game go --option size=13")]
pub struct Serve {
    /// The address to listen on; 0.0.0.0 lets other machines in [default: loopback]
    #[arg(long)]
    host: Option<String>,
    /// The port for agents; 0 takes any that is free
    #[arg(long, default_value_t = 8765)]
    port: u16,
    /// A second port, for the page. Both serve everything
    #[arg(long, value_name = "PORT", default_value_t = 8080)]
    viewer_port: u16,
    /// Let pages from this origin connect, and answer to its host name
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<AllowedOrigin>,
    /// The address at which others reach the page, behind a proxy or in a container; a loopback one says that they cannot
    #[arg(long, value_name = "URL", env = "ARENA_PUBLIC_URL")]
    public_url: Option<url::Url>,
    #[command(flatten)]
    game: GameArgs,
    /// The least time between moves, so that people can follow; charged to no clock
    #[arg(long, value_name = "TIME", default_value = "300ms", value_parser = parse_duration)]
    pace: Duration,
    /// The time between games
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = parse_duration)]
    pause: Duration,
    /// The limit for each move [default: none]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    move_time: Option<Duration>,
    /// Each player's time for a game, and its increment, such as 1m+1s [default: none]
    #[arg(long, value_name = "TIME+TIME")]
    clock: Option<GameClock>,
    /// Have two built-in agents play in the room "demo"
    #[arg(long)]
    demo: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        // Each agent takes a file descriptor, and the usual limit is only 1,024, or 256 on macOS.
        let _ = rlimit::increase_nofile_limit(u64::MAX);
        // One thread carries tens of thousands of moves a second, and each costs less than it would on several.
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(self.serve())
    }

    async fn serve(self) -> Result<()> {
        let time = TimeControl { move_time: self.move_time, clock: self.clock };
        let settings = Settings { usual: self.game.start()?, time, pace: self.pace, pause: self.pause };
        let host = self.host.as_deref().unwrap_or("localhost");
        let addresses =
            web::addresses(host).with_context(|| format!("cannot find the address of --host {host:?}"))?;
        let ports = self.bind(host, &addresses)?;
        let public = self.public_url.iter().map(|url| AllowedOrigin::Site(url.origin()));
        let access = Access {
            loopback_only: addresses.iter().all(IpAddr::is_loopback),
            allowed: self.allow_origin.iter().cloned().chain(public).collect(),
        };
        let share_url = self.share_url(&addresses, ports[ports.len() - 1].number);
        let mut interruptions = Interruptions::catch()?;
        let server = Server::start(settings, Some(&self.store.db), Address { ports, access, share_url })?;
        if self.demo {
            let room = Destination { room: Some("demo".to_owned()), ..Destination::default() };
            let shown = server.lobby.show(DEMO_AGENTS.map(String::from), room, RoomKind::Private).await;
            shown.map_err(|fault| anyhow!(fault.message))?;
        }
        // Whoever started the server may have closed its output, which is no reason to stop.
        let _ = self.welcome(&server, &addresses);

        interruptions.next().await;
        info!("shutting down");
        tokio::select! {
            stopped = server.stop() => stopped,
            () = interruptions.next() => Err(anyhow!("interrupted again before the last games were stored")),
        }
    }

    /// The agents' port, and then the viewer's if it is to be had.
    fn bind(&self, host: &str, addresses: &[IpAddr]) -> Result<Vec<Port>> {
        let mut ports = vec![Port::bind(addresses, self.port).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => anyhow!(
                "port {} is in use, perhaps by another arena; stop that, or choose a --port",
                self.port
            ),
            _ => anyhow!("cannot listen on {host}, port {}: {error}", self.port),
        })?];
        if self.viewer_port != ports[0].number {
            match Port::bind(addresses, self.viewer_port) {
                Ok(port) => ports.push(port),
                Err(error) => warn!(
                    "cannot use port {} ({error}), so the page is on {} alone",
                    self.viewer_port, ports[0].number
                ),
            }
        }
        Ok(ports)
    }

    fn share_url(&self, addresses: &[IpAddr], port: u16) -> Option<String> {
        if let Some(url) = &self.public_url {
            return url
                .host()
                .filter(|host| !web::is_loopback(&host.to_owned()))
                .map(|_| url.as_str().trim_end_matches('/').to_owned());
        }
        let mut reachable = addresses.to_vec();
        if addresses.iter().any(IpAddr::is_unspecified) {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
            reachable = interfaces
                .filter(|interface| interface.is_oper_up() && !interface.is_link_local())
                .map(|interface| interface.ip())
                .collect();
        }
        let address =
            reachable.into_iter().filter(|address| !address.is_loopback()).min_by_key(IpAddr::is_ipv6)?;
        Some(format!("http://{}", SocketAddr::new(address, port)))
    }

    fn welcome(&self, server: &Server, addresses: &[IpAddr]) -> std::io::Result<()> {
        let [agents, page] = server.ports.map(|port| match addresses {
            [only] => SocketAddr::new(*only, port).to_string(),
            _ => format!("localhost:{port}"),
        });
        let url_flag =
            if agents == "localhost:8765" { String::new() } else { format!(" --url ws://{agents}") };
        let others = server.share_url.as_deref().unwrap_or("cannot connect; --host 0.0.0.0 lets them");
        let title = server.lobby.usual.kind().about().title;
        write!(
            stdout(),
            "Board Arena is up, with {title} as its usual game.

  Watch and play   http://{page}
  Agents           ws://{agents}
  Other machines   {others}
  Store            {}

Next, open the page. Then try an agent, from the project's folder in another terminal:

  cargo run --release --bin minimax-agent -- --opponent random{url_flag}

Ctrl-C stops the arena.
",
            self.store.db.display()
        )
    }
}

//! What `match`, `tournament`, `rate` and `check` share: the server on which their games are played.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use arena_agents::parse_duration;
use arena_games::AnyGame;
use clap::Args;

use super::args::jobs_or_processors;
use super::listen::{ListenArgs, USUAL_PORTS};
use crate::event::Plan;
use crate::lobby::Settings;
use crate::platform::Interruptions;
use crate::referee::TimeControl;
use crate::runner::{Contest, Director, Ending, Stage};
use crate::store::Store;
use crate::table::RoomKind;
use crate::web::Server;

pub const INTERRUPTED_AGAIN: &str = "interrupted again before the last games were stored";

#[derive(Args, Default)]
pub struct RunArgs {
    /// How many games to play at once [default: one for each processor]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Serve the viewer while the games are played
    #[arg(long)]
    pub watch: bool,
    /// The port for --watch [default: 8080]
    #[arg(long, value_name = "PORT", requires = "watch")]
    viewer_port: Option<u16>,
    /// The least time between moves, so that people can follow; charged to no clock [default: none]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pace: Option<Duration>,
}

impl RunArgs {
    /// Only one of a game's two agents thinks at a time, so each game takes one processor.
    pub fn jobs(&self) -> usize {
        jobs_or_processors(self.jobs)
    }

    pub fn pace(&self) -> Duration {
        self.pace.unwrap_or_default()
    }

    /// Lets a page that watches, and asks every second, see how the event ended.
    pub async fn linger(&self, ending: Ending) -> Ending {
        if self.watch && ending == Ending::Finished {
            tokio::time::sleep(Duration::from_secs(3)).await;
        }
        ending
    }

    /// Stores the plan of a match or a rating, and plays its games.
    pub fn play(
        &self,
        contest: &Contest,
        plan: &Plan,
        db: &Path,
        director: &mut impl Director,
    ) -> Result<Ending> {
        contest.warnings().iter().for_each(|warning| note!("warning: {warning}"));
        let store = Store::open(db)?;
        let is_new = store.plan(&contest.event)?.is_none();
        store.put_plan(&contest.event, plan)?;
        let ending = self.with_server(
            &contest.start,
            Some((db, &contest.event)),
            (&ListenArgs::default(), 0),
            async |server, interruptions| {
                let stage = Stage::new(contest.clone(), RoomKind::Match, server, self.jobs(), self.watch);
                Ok(self.linger(stage.run(server, director, interruptions.next()).await?).await)
            },
        );
        if is_new && ending.is_err() {
            // After a mistyped command, `last` should still be the event before.
            let _ = store.drop_plan_if_unplayed(&contest.event);
        }
        ending
    }

    /// Runs `work` beside a server for an event, which is given with its store. With none, nothing is stored.
    pub fn with_server<T>(
        &self,
        start: &AnyGame,
        event: Option<(&Path, &str)>,
        (listen, port): (&ListenArgs, u16),
        work: impl AsyncFnOnce(&Server, &mut Interruptions) -> Result<T>,
    ) -> Result<T> {
        // Agents inherit the limit, and some languages start slowly under a huge one, so it is raised only as needed.
        let _ = rlimit::increase_nofile_limit(4096 + 32 * self.jobs() as u64);
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(self.jobs() + 8)
            .build()?;
        let outcome = runtime.block_on(async {
            let mut interruptions = Interruptions::catch()?;
            let settings = Settings {
                usual: start.clone(),
                time: TimeControl::default(),
                pace: self.pace(),
                pause: Duration::ZERO,
                event: Some(event.map_or("check", |(_, id)| id).to_owned()),
            };
            let server = Server::start(
                settings,
                event.map(|(db, _)| db),
                listen.bind(port, self.watch.then_some(self.viewer_port.unwrap_or(USUAL_PORTS[1])))?,
            )?;
            if self.watch {
                note!("Watch at http://{}", listen.own_address(server.ports[1]));
            }
            let mut second = Interruptions::catch()?;
            let work_and_stop = async {
                let outcome = work(&server, &mut interruptions).await;
                let stopped = server.stop().await;
                outcome.and_then(|value| stopped.map(|()| value))
            };
            tokio::select! {
                outcome = work_and_stop => outcome,
                // Another program may keep the store locked for good.
                () = async { second.next().await; second.next().await } => bail!(INTERRUPTED_AGAIN),
            }
        });
        // A built-in agent may still be thinking about a game that was cut short.
        runtime.shutdown_background();
        outcome
    }
}

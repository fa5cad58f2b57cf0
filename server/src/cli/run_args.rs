//! What `match`, `tournament`, `rate` and `check` share: the server on which their games are played.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use arena_agents::parse_duration;
use arena_host::lobby::Settings;
use arena_host::platform::Interruptions;
use arena_host::rules::Step;
use arena_host::table::RoomKind;
use arena_host::web::{RunEnding, Server};
use arena_results::event::Plan;
use arena_results::store::Store;
use arena_results::time_control::TimeControl;
use clap::{ArgGroup, Args};

use super::args::jobs_or_processors;
use super::event_server::EventServer;
use super::listen::{ListenArgs, USUAL_PORTS};
use crate::runner::{Cores, Ending, Entrant, EventConfig, Runner, Scheduler};

/// How long the viewer of a finished event stays up, for a page that is still loading and a script that asks each second.
const LINGER: Duration = Duration::from_secs(3);

#[derive(Args, Default)]
#[command(group(ArgGroup::new("viewer").multiple(true)))]
pub struct RunArgs {
    /// How many games to play at once [default: one for each CPU core, or as many as the limit `cpus` allows]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Serve the viewer while the games are played
    #[arg(long, group = "viewer")]
    watch: bool,
    /// Like --watch, but keep serving after the result is printed, until Ctrl-C
    #[arg(long, group = "viewer")]
    keep_serving: bool,
    /// The port for --watch [default: 8080]
    #[arg(long, value_name = "PORT", requires = "viewer")]
    viewer_port: Option<u16>,
    /// The minimum time between moves, so that people can follow. It does not count on any clock [default: none]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pace: Option<Duration>,
}

impl RunArgs {
    /// Only one of a game's two agents thinks at a time, so each game takes one processor.
    pub fn jobs(&self) -> usize {
        jobs_or_processors(self.jobs)
    }

    /// Fails if the agents' `cpus` do not fit this machine.
    pub fn cores(&self, entrants: &[Arc<Entrant>], start: &dyn Step) -> Result<Cores> {
        Cores::divide(entrants, start.game().seats().len(), self.jobs.map(usize::from))
    }

    pub fn pace(&self) -> Duration {
        self.pace.unwrap_or_default()
    }

    pub fn is_watched(&self) -> bool {
        self.watch || self.keep_serving
    }

    /// Stores the plan of an event that has no file, and plays its games.
    pub fn play(
        &self,
        config: &EventConfig,
        entrants: &[Arc<Entrant>],
        plan: &Plan,
        db: &Path,
        scheduler: &mut impl Scheduler,
    ) -> Result<Run> {
        Entrant::warnings(entrants)
            .into_iter()
            .chain(config.seed_warning())
            .for_each(|warning| note!("warning: {warning}"));
        let cores = self.cores(entrants, &*config.start)?;
        let store = Store::open(db)?;
        let is_new = store.plan(&config.event)?.is_none();
        store.put_plan(&config.event, plan)?;
        let run = self.run_event(
            &config.start,
            (db, &config.event),
            (&ListenArgs::default(), 0),
            async |server, interruptions| {
                let runner =
                    Runner::new(config.clone(), RoomKind::Match, server, self.jobs(), self.is_watched())
                        .with_cores(cores);
                tokio::select! {
                    ready = runner.set_up_folders(entrants) => ready?,
                    () = interruptions.next() => return Ok(Ending::Interrupted),
                }
                runner.run(server, scheduler, interruptions.next()).await
            },
        );
        if is_new && run.is_err() {
            // After a mistyped command, `last` should still be the event before.
            let _ = store.drop_plan_if_unplayed(&config.event);
        }
        run
    }

    /// Has `play` play an event, which is given with its store, and tells the open pages how it ended.
    pub fn run_event(
        &self,
        start: &Arc<dyn Step>,
        event: (&Path, &str),
        listen: (&ListenArgs, u16),
        play: impl AsyncFnOnce(&Server, &mut Interruptions) -> Result<Ending>,
    ) -> Result<Run> {
        let (mut event_server, page) = self.open(start, Some(event), listen)?;
        let ending = event_server.run(async |server, interruptions| {
            let ending = play(server, interruptions).await;
            if self.is_watched() {
                let told = match ending {
                    Ok(Ending::Finished) => RunEnding::Finished,
                    Ok(Ending::Interrupted) => RunEnding::Interrupted,
                    Err(_) => RunEnding::Failed,
                };
                server.announce(told).await?;
            }
            ending
        });
        match ending {
            Ok(ending @ Ending::Finished) if self.is_watched() => {
                Ok(Run { ending, viewer: Some((event_server, page)), keep_serving: self.keep_serving })
            }
            ending => {
                event_server.close(ending).map(|ending| Run { ending, viewer: None, keep_serving: false })
            }
        }
    }

    /// Runs `work` beside a server for an event, which is given with its store. With none, nothing is stored.
    pub fn with_server<T>(
        &self,
        start: &Arc<dyn Step>,
        event: Option<(&Path, &str)>,
        listen: (&ListenArgs, u16),
        work: impl AsyncFnOnce(&Server, &mut Interruptions) -> Result<T>,
    ) -> Result<T> {
        let (mut event_server, _) = self.open(start, event, listen)?;
        let outcome = event_server.run(work);
        event_server.close(outcome)
    }

    /// With the address of its page.
    fn open(
        &self,
        start: &Arc<dyn Step>,
        event: Option<(&Path, &str)>,
        (listen, port): (&ListenArgs, u16),
    ) -> Result<(EventServer, String)> {
        let settings = Settings {
            usual: start.clone(),
            time: TimeControl::default(),
            pace: self.pace(),
            pause: Duration::ZERO,
            event: Some(event.map_or("check", |(_, id)| id).to_owned()),
        };
        let viewer_port = self.is_watched().then_some(self.viewer_port.unwrap_or(USUAL_PORTS[1]));
        let start = || Server::start(settings, event.map(|(db, _)| db), listen.bind(port, viewer_port)?);
        let event_server = EventServer::start(self.jobs(), start)?;
        let page = format!("http://{}", listen.own_address(event_server.server.ports[1]));
        if self.is_watched() {
            note!("Watch at {page}");
        }
        Ok((event_server, page))
    }
}

/// An event whose games are over. Its command prints the result, and then closes it.
#[must_use]
pub struct Run {
    pub ending: Ending,
    /// The server and its address, where it is still up to show a finished event.
    viewer: Option<(EventServer, String)>,
    keep_serving: bool,
}

impl Run {
    /// For a run that another follows, which needs the viewer's port.
    pub fn close_at_once(self) -> Result<()> {
        self.viewer.map_or(Ok(()), |(event_server, _)| event_server.close(Ok(())))
    }

    pub fn close(self) -> Result<()> {
        let Some((mut event_server, page)) = self.viewer else { return Ok(()) };
        if self.keep_serving {
            note!("Still serving at {page}; Ctrl-C stops.");
        }
        let outcome = event_server.run(async |_, interruptions| {
            tokio::select! {
                () = interruptions.next() => Ok(()),
                () = tokio::time::sleep(LINGER), if !self.keep_serving => Ok(()),
            }
        });
        event_server.close(outcome)
    }
}

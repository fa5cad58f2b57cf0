use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use arena_agents::parse_duration;
use arena_host::lobby::Settings;
use arena_host::web::Server;
use arena_results::failure::Code;
use arena_results::formats::csv;
use arena_results::report::{clipped, count};
use arena_results::time_control::TimeControl;
use clap::Args;

use super::args::StoreArgs;
use super::event_server::EventServer;
use super::listen::{ListenArgs, USUAL_PORTS};
use super::stdout::stdout;
use super::{new, usage};
use crate::collect::{Collection, ROSTER};
use crate::league::{self, LeagueOptions, LeagueRecords};
use crate::runner::limit_values;
use crate::runner::tournament::TournamentFile;

/// Run a league for a whole term: teams upload their agents, and see where they stand
///
/// It serves until it is stopped. Run the same command again to continue.
#[derive(Args)]
#[command(after_help = "Examples:
  arena league class.toml
  arena league class.toml --links
  arena league class.toml --collect .")]
pub struct League {
    /// The tournament file
    file: PathBuf,
    /// Print a CSV with each team's secret link and the staff's, and exit
    #[arg(long)]
    links: bool,
    /// Write each team's active version to this folder, as `arena collect` does, and exit
    #[arg(long, value_name = "DIR", conflicts_with = "links")]
    collect: Option<PathBuf>,
    /// How many games to play at once [default: as many as the limit `cpus` allows, minus one for checking uploads]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// The minimum time between moves, so that people can follow. It does not count on any clock [default: none]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pace: Option<Duration>,
    /// The most memory for agents that are kept paused between their games, such as 4GiB. 0 keeps none [default: half
    /// of the free memory]
    #[arg(long, value_name = "SIZE", value_parser = limit_values::idle_memory)]
    idle_memory: Option<u64>,
    /// The port for the pages and for uploads [default: 8080]
    #[arg(long)]
    port: Option<u16>,
    /// The same as --port. With both, the league is on both
    #[arg(long, value_name = "PORT")]
    viewer_port: Option<u16>,
    #[command(flatten)]
    listen: ListenArgs,
    /// Let other machines connect without https. Anybody on the network can then read the links and the uploads
    #[arg(long)]
    allow_http: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl League {
    pub fn run(self) -> Result<()> {
        let file = TournamentFile::read_league(&self.file).map_err(|error| Code::BadFile.because(error))?;
        file.warnings.iter().for_each(|warning| note!("warning: {warning}"));
        match &self.collect {
            Some(folder) => self.collect(&file, folder),
            None if self.links => self.print_links(&file),
            None => self.serve(file),
        }
    }

    fn serve(&self, file: TournamentFile) -> Result<()> {
        if self.listen.is_unencrypted() && !self.allow_http {
            return Err(usage(
                "other machines would send their secret links and their code without encryption. Put the league behind \
                 a proxy with TLS and give its address, as in --public-url https://arena.example.edu, or else add --allow-http",
            ));
        }
        let (kits, teams) = (new::league_kits(&file)?, count(file.teams().count() as u64, "team"));
        let options = LeagueOptions {
            jobs: self.jobs.map(usize::from),
            pace: self.pace.unwrap_or_default(),
            idle_memory: self.idle_memory,
        };
        let league = league::League::open(file, &self.file, &self.store.db, options)?;
        let config = &league.config;
        let settings = Settings {
            usual: Arc::clone(&config.start),
            time: TimeControl::default(),
            pace: config.pace,
            pause: Duration::ZERO,
            event: Some(config.event.clone()),
        };
        let mut server = EventServer::start(league.cores.blocks, || {
            let address =
                self.listen.bind_for_league(self.port.unwrap_or(self.page_port()), self.viewer_port)?;
            Server::start_league(settings, &self.store.db, address, league::routes(&league, kits))
        })?;
        let outcome = server.run(async |server, interruptions| {
            let url = self.listen.page_url(server.ports[1]);
            league.serve_at(&url)?;
            let games = count(league.cores.jobs.unwrap_or(1) as u64, "game");
            note!("League {}: {teams} at {}, with up to {games} at once", config.event, config.start);
            note!("The league is at {url}\nAdd --links to this command to print each team's secret link. Ctrl-C stops.");
            tokio::select! {
                biased;
                () = interruptions.next() => {}
                () = league.run(server) => {}
            }
            Ok(())
        });
        server.close(outcome)
    }

    fn page_port(&self) -> u16 {
        self.viewer_port.or(self.port).unwrap_or(USUAL_PORTS[1])
    }

    fn print_links(&self, file: &TournamentFile) -> Result<()> {
        let store = self.store.open()?;
        if store.league_facts(&file.league_id())?.is_empty() {
            note!(
                "{} had no league of {}, so these links are for a new one. If yours has begun, give its --db.",
                self.store.db.display(),
                file.name
            );
        }
        let records = LeagueRecords::read(file, &store, &self.store.db)?;
        let is_given =
            self.page_port() != 0 && (self.listen.is_given() || self.port.or(self.viewer_port).is_some());
        let last = records.ledger.league.url.clone().filter(|_| !is_given);
        let url = last.unwrap_or_else(|| self.listen.page_url(self.page_port()));
        if url.starts_with("http://localhost") {
            note!(
                "These links work only on this machine. For others, give the league's address with --public-url."
            );
        }
        let mut out = stdout();
        for [name, link] in [["name", "link"].map(String::from)].into_iter().chain(records.links(file, &url))
        {
            out.write_all(&csv::row([csv::text(&name), link].iter())?)?;
        }
        Ok(())
    }

    fn collect(&self, file: &TournamentFile, folder: &Path) -> Result<()> {
        self.store.ensure_exists()?;
        let store = self.store.open()?;
        let none =
            format!("{} has no league of {}; use --db to name another", self.store.db.display(), file.name);
        ensure!(!store.league_facts(&file.league_id())?.is_empty(), Code::NotFound.because(none));
        let records = LeagueRecords::read(file, &store, &self.store.db)?;
        let listed = |names: Vec<&str>| (!names.is_empty()).then(|| clipped(&names.join(", "), 300));
        let names = || file.teams().map(|team| team.name.as_str());
        let is_disabled = |name: &&str| records.ledger.team(name).is_some_and(|team| team.is_disabled);
        let has_waiting = |name: &&str| records.ledger.queue.iter().any(|upload| upload.team == *name);
        if let Some(teams) = listed(names().filter(has_waiting).filter(|name| !is_disabled(name)).collect()) {
            anyhow::bail!(
                "uploads of {teams} have not been checked yet, and they count. Let the league run until its queue is empty"
            );
        }
        let frozen = records.frozen(file);
        Collection::open(folder, file.roster_encoding)
            .and_then(|mut collection| collection.add_frozen(&frozen))
            .with_context(|| format!("cannot collect into {}", folder.display()))?;

        let missing = frozen.iter().filter(|team| team.version.is_none()).map(|team| team.name);
        let warnings = [
            ("have no accepted upload, so they get a score of 0", missing.collect()),
            ("are disabled in the league, and are collected too", names().filter(is_disabled).collect()),
            ("can still upload, so their versions may change", records.open_teams(file)),
        ];
        for (what, teams) in warnings {
            listed(teams).inspect(|teams| note!("warning: these teams {what}: {teams}"));
        }
        let versions = count(frozen.iter().filter(|team| team.version.is_some()).count() as u64, "version");
        let roster = folder.join(ROSTER);
        Ok(writeln!(
            stdout(),
            "Collected {versions}. The roster is {}.",
            roster.strip_prefix(".").unwrap_or(&roster).display()
        )?)
    }
}

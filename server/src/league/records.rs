//! What is stored of the league that a file stands for. It can be read while the league runs.

use std::path::Path;

use anyhow::{Result, ensure};
use arena_results::failure::Code;
use arena_results::league::{Fact, LeagueRatings, Ledger};
use arena_results::store::Store;
use jiff::Timestamp;

use super::folder::LeagueFolder;
use crate::collect::{Commands, Frozen};
use crate::runner::tournament::TournamentFile;

pub struct LeagueRecords {
    pub(super) id: String,
    pub(super) folder: LeagueFolder,
    pub ledger: Ledger,
    /// With those that are fixed, and no game yet.
    pub(super) ratings: LeagueRatings,
}

impl LeagueRecords {
    /// A league that is new is stored now.
    pub fn read(file: &TournamentFile, store: &Store, db: &Path) -> Result<Self> {
        let (id, ranked_by) = (file.league_id(), file.start.game().kind().ranked_by);
        let (mut ledger, mut ratings) =
            (Ledger::default(), LeagueRatings::new(ranked_by, file.league.goal(ranked_by)));
        for fact in store.league_facts(&id)? {
            match fact {
                Fact::Rating(fixed) => ratings.fix(&fixed),
                fact => ledger.apply(fact),
            }
        }
        let (path, is_new) = (LeagueFolder::path_of(db, &id)?, ledger.league.key_digest.is_empty());
        let lost = format!(
            "{} does not have this league's links and uploads; restore it from the same backup as the database",
            path.display()
        );
        ensure!(is_new || LeagueFolder::has_key(&path), Code::NotFound.because(&lost));
        let folder = LeagueFolder::open(path)?;
        if is_new {
            ensure!(
                !folder.has_versions(),
                Code::NotFound.because(format!(
                    "{} has a league's uploads, but {} does not know them; restore the database, or move that folder away to start again",
                    folder.path.display(),
                    db.display()
                ))
            );
            (ledger.league.game, ledger.league.key_digest) = (file.start.to_string(), folder.key_digest());
            store.put_league_facts(&id, &[Fact::League(ledger.league.clone())], None)?;
        }
        ensure!(ledger.league.key_digest == folder.key_digest(), Code::NotFound.because(&lost));
        ensure!(
                ledger.league.game == file.start.to_string(),
                Code::Changed.because(format!(
                    "this league plays {}, and the file now says {}. Put that back, or give the file another `id` to start a new league",
                    ledger.league.game, file.start
                ))
            );
        Ok(Self { id, folder, ledger, ratings })
    }

    /// Each team's name and link, and then the staff's.
    pub fn links(&self, file: &TournamentFile, url: &str) -> Vec<[String; 2]> {
        let row = |team: Option<&str>| {
            [team.unwrap_or("staff").to_owned(), self.folder.link(url, team, &self.ledger)]
        };
        file.teams().map(|team| row(Some(&team.name))).chain([row(None)]).collect()
    }

    pub fn frozen<'a>(&self, file: &'a TournamentFile) -> Vec<Frozen<'a>> {
        let teams = file.teams().map(|team| {
            let version = self.ledger.active(&team.name).map(|(upload, version)| {
                (
                    self.folder.files(&upload.id),
                    Commands { command: version.command.clone(), setup: version.setup.clone() },
                )
            });
            Frozen { name: &team.name, people: &team.settings.team, version }
        });
        teams.collect()
    }

    /// The teams that can still upload.
    pub fn open_teams<'a>(&self, file: &'a TournamentFile) -> Vec<&'a str> {
        let is_open = |name: &&str| {
            let own = self.ledger.team(name);
            let deadline = own.and_then(|team| team.deadline).or(file.league.deadline);
            own.is_none_or(|team| !team.is_disabled)
                && deadline.is_none_or(|deadline| Timestamp::now() <= deadline)
        };
        file.teams().map(|team| team.name.as_str()).filter(is_open).collect()
    }
}

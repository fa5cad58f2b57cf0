//! A running league as it stands.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use arena_results::ids;
use arena_results::league::{Fact, LeagueRatings, Ledger, Matchmaker, TeamFacts, Version, pseudonyms};
use jiff::Timestamp;

use super::checking::Progress;
use super::folder::LeagueFolder;
use crate::runner::tournament::{Entry, Submission, TournamentFile, Workspace};
use crate::runner::{Agent, Entrant};

/// Whom a link signs in.
#[derive(Clone, Debug, PartialEq)]
pub enum Visitor {
    Team(String),
    Staff,
}

/// Why a player could not start.
pub struct Bench {
    /// It may quote the player's output.
    pub problem: String,
    /// When it is tried again; `None` for never.
    pub until: Option<Instant>,
}

pub struct State {
    pub file: Arc<TournamentFile>,
    pub ledger: Ledger,
    pub ratings: LeagueRatings,
    pub matchmaker: Matchmaker,
    /// Whether the next games are chosen only after the ratings have taken in the last ones.
    pub awaits_fit: bool,
    /// Whether no game is under way, and none is wanted.
    pub is_resting: bool,
    pub games: u64,
    pub next_pair: u32,
    /// The staff's agents and the teams' active versions, by their numbers in the ratings.
    pub entrants: BTreeMap<usize, Arc<Entrant>>,
    /// By the same numbers.
    pub benched: HashMap<usize, Bench>,
    /// The uploads that are being checked, by their ids.
    pub checking: HashMap<String, Progress>,
    /// The teams that are sending an upload.
    pub sending: HashSet<String>,
    /// What is wrong with the league itself, by the part that has met it.
    pub problems: BTreeMap<&'static str, String>,
    pub installed: Option<String>,
    /// By the digest of the link's secret, so that the time of a lookup tells nothing of it.
    visitors: HashMap<u128, Visitor>,
    entrants_made: usize,
}

impl State {
    pub fn new(
        file: TournamentFile,
        ledger: Ledger,
        mut ratings: LeagueRatings,
        matchmaker: Matchmaker,
        (games, next_pair): (u64, u32),
        staff: &[Arc<Entrant>],
    ) -> Self {
        let enter = |entrant: &Arc<Entrant>| {
            let digest = match &entrant.agent {
                // It stays the same anchor when the teams' time limit changes.
                Agent::BuiltIn(name) => ids::digits(ids::hash(name), 16),
                _ => entrant.digest.clone().unwrap_or_default(),
            };
            (
                ratings.enter(&entrant.name, &digest),
                Arc::new(Entrant { digest: Some(digest), ..(**entrant).clone() }),
            )
        };
        let entrants = staff.iter().map(enter).collect();
        let (benched, checking, sending, problems, installed, visitors) = Default::default();
        Self {
            file: Arc::new(file),
            ledger,
            ratings,
            matchmaker,
            awaits_fit: true,
            is_resting: false,
            games,
            next_pair,
            entrants,
            benched,
            checking,
            sending,
            problems,
            installed,
            visitors,
            entrants_made: staff.len(),
        }
    }

    /// Those of the roster that are not stored yet.
    pub fn new_teams(&self) -> impl Iterator<Item = &Entry> {
        self.file.teams().filter(|team| self.ledger.team(&team.name).is_none())
    }

    /// What the new teams need.
    pub fn missing_facts(&self) -> Vec<Fact> {
        let taken: HashSet<_> = self.ledger.teams().map(|team| &team.pseudonym).collect();
        let is_free = |name: &String| {
            !taken.contains(name) && self.file.entries.iter().all(|entry| entry.name != *name)
        };
        let fact = |(team, pseudonym): (&Entry, _)| {
            Fact::Team(TeamFacts { name: team.name.clone(), pseudonym, ..TeamFacts::default() })
        };
        self.new_teams().zip(pseudonyms().filter(is_free)).map(fact).collect()
    }

    /// Takes the file as it is now. Each team's agent starts again, under its new settings.
    pub fn take_file(&mut self, file: TournamentFile) {
        self.ratings.goal = file.league.goal(file.start.game().kind().ranked_by);
        self.file = Arc::new(file);
        self.entrants.retain(|&player, _| self.ratings[player].is_staff());
    }

    pub fn apply(&mut self, facts: Vec<Fact>, folder: &LeagueFolder, workspace: &Arc<Workspace>) {
        for fact in facts {
            match fact {
                Fact::Rating(fixed) => self.ratings.fix(&fixed),
                fact => self.ledger.apply(fact),
            }
        }
        let link = |team: Option<&str>| ids::hash(folder.secret(team, &self.ledger));
        let teams = self.teams().map(|(_, team)| (link(Some(&team.name)), Visitor::Team(team.name.clone())));
        self.visitors = teams.chain([(link(None), Visitor::Staff)]).collect();
        self.enter_active_versions(folder, workspace);
        // A version that a team has gone back to may have a fixed rating, which the next fit frees.
        (self.ratings.is_stale, self.awaits_fit, self.is_resting) = (true, true, false);
    }

    fn enter_active_versions(&mut self, folder: &LeagueFolder, workspace: &Arc<Workspace>) {
        let playing = self.teams().filter(|(_, team)| !team.is_disabled);
        let versions: Vec<_> =
            playing.filter_map(|(entry, team)| Some((entry.name.clone(), team.active?))).collect();
        let mut before = std::mem::take(&mut self.entrants);
        self.entrants.extend(before.extract_if(.., |&player, _| self.ratings[player].is_staff()));
        for (name, version) in versions {
            let player = self.ratings.enter(&name, &Version::digest(version));
            match before
                .remove(&player)
                .map_or_else(|| self.new_entrant(&name, version, folder, workspace), Ok)
            {
                Ok(entrant) => _ = self.entrants.insert(player, entrant),
                Err(error) => {
                    _ = self
                        .benched
                        .insert(player, Bench { problem: format!("{error:#}"), until: Some(Instant::now()) })
                }
            }
        }
    }

    fn new_entrant(
        &mut self,
        name: &str,
        number: u32,
        folder: &LeagueFolder,
        workspace: &Arc<Workspace>,
    ) -> Result<Arc<Entrant>> {
        self.entrants_made += 1;
        let ((team, _), (upload, version)) =
            self.team(name).zip(self.ledger.version(name, number)).context("it is not stored")?;
        let entry =
            team.with_files(&folder.files(&upload.id), &version.command, &version.setup, &*self.file.start);
        let entry = entry.map_err(anyhow::Error::msg)?;
        let entrant =
            Submission::prepared(self.entrants_made, &entry, &folder.version(&upload.id), workspace)?;
        let (alias, digest) = (Some(self.public_name(name).to_owned()), Some(Version::digest(number)));
        Ok(Arc::new(Entrant { alias, digest, ..entrant }))
    }

    /// Those of the roster, in its order.
    pub fn teams(&self) -> impl Iterator<Item = (&Entry, &TeamFacts)> {
        self.file.teams().filter_map(|entry| Some((entry, self.ledger.team(&entry.name)?)))
    }

    pub fn team(&self, name: &str) -> Option<(&Entry, &TeamFacts)> {
        self.file.teams().find(|entry| entry.name == name).zip(self.ledger.team(name))
    }

    pub fn visitor(&self, secret: &str) -> Option<Visitor> {
        self.visitors.get(&ids::hash(secret)).cloned()
    }

    pub fn public_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.ledger.team(name).filter(|_| self.file.league.pseudonyms).map_or(name, |team| &team.pseudonym)
    }

    /// `None` for a real name that is hidden.
    pub fn name_behind<'a>(&'a self, public_name: &'a str) -> Option<&'a str> {
        let team = self.ledger.teams().find(|team| self.public_name(&team.name) == public_name);
        team.map(|team| &*team.name).or(self.ledger.team(public_name).is_none().then_some(public_name))
    }

    pub fn deadline(&self, team: &TeamFacts) -> Option<Timestamp> {
        team.deadline.or(self.file.league.deadline)
    }

    /// The number in the ratings.
    pub fn player(&self, team: &str, version: u32) -> Option<usize> {
        self.ratings.find(team, &Version::digest(version))
    }

    /// The players that can be given a game now.
    pub fn ready_players(&self) -> Vec<usize> {
        let is_back = |bench: &Bench| bench.until.is_some_and(|until| until <= Instant::now());
        self.entrants.keys().copied().filter(|player| self.benched.get(player).is_none_or(is_back)).collect()
    }

    /// How many blocks of cores the games and the checks have, or wait for.
    pub fn blocks_in_use(&self) -> usize {
        self.matchmaker.under_way().len() + self.checking.len()
    }

    /// Shows the staff how a part of the league has fared, and logs a problem that is new.
    pub fn note(&mut self, part: &'static str, outcome: Result<()>) {
        let Err(error) = outcome else { return drop(self.problems.remove(part)) };
        let problem = format!("{part}: {error:#}");
        if self.problems.insert(part, problem.clone()).as_ref() != Some(&problem) {
            tracing::error!("{problem}");
        }
    }
}

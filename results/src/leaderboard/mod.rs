//! Ratings over all the stored games of one game. Only agents that can be compared are rated together.

mod player;

use std::borrow::{Borrow, BorrowMut};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use arena_games::Options;
use arena_protocol::Seated;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use self::player::Player;
use crate::event::Plan;
use crate::record::{GameName, Record};
use crate::stats::{Crosstable, Measure, Rating, Standing, ranked};

#[derive(Default)]
pub struct Leaderboard {
    /// In place of names it has the keys of `agents`.
    results: Crosstable,
    /// The same of games that are ranked by score, by their options and rules. Those need no games to connect agents.
    scores: BTreeMap<String, Crosstable>,
    agents: HashMap<String, Agent>,
}

/// A player under one set of options, and one version of a loaded game's rules.
struct Agent {
    player: Player,
    options: Options,
    digest: Option<String>,
    last_played: Option<Timestamp>,
}

/// Agents that games connect, directly or through the ladder's levels.
pub struct Group {
    pub options: Options,
    /// Of a loaded game's rules.
    pub digest: Option<String>,
    pub games: u64,
    /// The best first.
    pub rows: Vec<Row>,
}

/// docs/api.md describes each field.
#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub standing: Standing,
    #[serde(flatten)]
    player: Player,
    #[serde(flatten)]
    on_ladder: Option<LadderRating>,
}

#[derive(Clone, Copy, Serialize)]
struct LadderRating {
    ladder_elo: f64,
    ladder_elo_low: f64,
    ladder_elo_high: f64,
}

impl Leaderboard {
    /// `plan` is that of the game's event, if the store has it.
    pub fn add(&mut self, record: &Record, plan: Option<&Plan>) {
        let players = Seated::from_fn(record.players.seats(), |seat| Player::of(record, seat, plan));
        let Some(players) = players.all().filter(|_| !record.void) else { return };
        let digest = record.rules.as_ref().map(|rules| &rules.digest);
        let keys = players.map(|player| {
            let key = json!([player.name, player.source, player.version, record.options, digest]).to_string();
            let new = || Agent {
                player: player.clone(),
                options: record.options.clone(),
                digest: digest.cloned(),
                last_played: None,
            };
            let agent = self.agents.entry(key.clone()).or_insert_with(new);
            agent.last_played = agent.last_played.max(record.started_at);
            key
        });
        let results = match record.game.is_ranked_by_score() {
            true => self.scores.entry(json!([record.options, digest]).to_string()).or_default(),
            false => &mut self.results,
        };
        results.add_as(record, &keys);
    }

    pub fn agents(&self) -> usize {
        self.results.agents()
    }

    pub fn games(&self) -> u64 {
        self.results.games + self.scores.values().map(|results| results.games).sum::<u64>()
    }

    /// The one with the most agents first.
    pub fn groups(&self, game: &GameName) -> Vec<Group> {
        // The levels were measured under the game's own options.
        let measured = game.start(&Options::new()).map(|start| start.options().clone()).ok();
        let known_elo = |key: &str| {
            let agent = Some(&self.agents[key]).filter(|agent| Some(&agent.options) == measured.as_ref())?;
            agent.player.ladder_elo(game.native()?)
        };
        let (parts, keep_names) =
            (self.results.connected(|key| known_elo(key).is_some()), self.name_keepers());
        let mut groups: Vec<_> = parts
            .iter()
            .chain(self.scores.values())
            .filter_map(|part| self.group(part, known_elo, &keep_names))
            .collect();
        groups.sort_by_key(|group| Reverse((group.rows.len(), group.games)));
        groups
    }

    fn group(
        &self,
        results: &Crosstable,
        known_elo: impl Fn(&str) -> Option<f64>,
        keep_names: &HashSet<&str>,
    ) -> Option<Group> {
        let on_ladder = results.ratings_on_scale(known_elo);
        let mut standings = results.standings();
        if let Some(ratings) = on_ladder.as_ref().filter(|_| results.connected(|_| false).len() > 1) {
            // Only the ladder connects its parts, so the games alone say nothing of how those stand to one another.
            let mean = standings.iter().map(|own| ratings[own.name.as_str()].elo).sum::<f64>()
                / standings.len() as f64;
            for standing in &mut standings {
                let Rating { elo, margin } = ratings[standing.name.as_str()];
                standing.measure = Measure::elo(Rating { elo: elo - mean, margin }.figures());
            }
        }
        let Agent { options, digest, .. } = &self.agents[&standings.first()?.name];
        let rows = standings.into_iter().map(|standing| {
            let (key, player) = (standing.name.as_str(), self.agents[&standing.name].player.clone());
            let on_ladder = on_ladder.as_ref().map(|ratings| {
                let [ladder_elo, ladder_elo_low, ladder_elo_high] = ratings[key].figures();
                LadderRating { ladder_elo, ladder_elo_low, ladder_elo_high }
            });
            let name = if keep_names.contains(key) { player.name.clone() } else { player.longer_name() };
            Row { standing: Standing { name, ..standing }, player, on_ladder }
        });
        Some(Group {
            options: options.clone(),
            digest: digest.clone(),
            games: results.games,
            rows: ranked(rows.collect(), |row| (true, row.measure().figures()[0])),
        })
    }

    /// The keys of those who go by their bare names. Of several versions, that is the one which played last.
    fn name_keepers(&self) -> HashSet<&str> {
        let mut agents: Vec<_> = self.agents.iter().collect();
        agents.sort_by_key(|&(key, agent)| (agent.player.source, Reverse(agent.last_played), key));
        let mut taken = HashSet::new();
        agents.retain(|(_, agent)| {
            taken.insert((&agent.player.name, json!([agent.options, agent.digest]).to_string()))
        });
        agents.into_iter().map(|(key, _)| key.as_str()).collect()
    }
}

impl Row {
    /// What it is ranked by.
    pub fn measure(&self) -> Measure {
        match self.on_ladder {
            Some(rating) => Measure::elo([rating.ladder_elo, rating.ladder_elo_low, rating.ladder_elo_high]),
            None => self.standing.measure,
        }
    }
}

impl Borrow<Standing> for Row {
    fn borrow(&self) -> &Standing {
        &self.standing
    }
}

impl BorrowMut<Standing> for Row {
    fn borrow_mut(&mut self) -> &mut Standing {
        &mut self.standing
    }
}

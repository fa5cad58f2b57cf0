//! All that a league stores beside its games. Each [`Fact`] replaces the one that had its key.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::stats::Rating;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Fact {
    League(LeagueFacts),
    Team(TeamFacts),
    Upload(Upload),
    Rating(FixedRating),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeagueFacts {
    /// With its options. It cannot change.
    pub game: String,
    /// Of the key from which the links are made. The key itself is never in the database.
    pub key_digest: String,
    /// Where it was last served.
    pub url: Option<String>,
    pub is_paused: bool,
    /// How often the staff's link was replaced.
    pub replaced_links: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TeamFacts {
    pub name: String,
    pub pseudonym: String,
    pub replaced_links: u32,
    /// In place of the league's.
    pub deadline: Option<Timestamp>,
    pub is_disabled: bool,
    /// The number of the version that plays.
    pub active: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Upload {
    /// It also names its folder, so no other team may learn it.
    pub id: String,
    pub team: String,
    pub received_at: Timestamp,
    pub bytes: u64,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Waiting,
    /// With the cause, in one line.
    Rejected(String),
    Accepted(Version),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Version {
    /// It counts a team's accepted uploads from 1.
    pub number: u32,
    /// As a roster has them.
    pub command: String,
    pub setup: String,
    /// The bytes of its files, or `None` once they are deleted.
    pub disk: Option<u64>,
}

/// A rating that later games do not move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FixedRating {
    pub name: String,
    pub digest: String,
    /// `None` frees it again.
    pub rating: Option<Rating>,
}

impl Fact {
    pub fn key(&self) -> String {
        match self {
            Self::League(_) => "league".to_owned(),
            Self::Team(team) => format!("team/{}", team.name),
            Self::Upload(upload) => format!("upload/{}", upload.id),
            Self::Rating(fixed) => format!("rating/{}/{}", fixed.digest, fixed.name),
        }
    }
}

impl Upload {
    pub fn version(&self) -> Option<&Version> {
        if let Outcome::Accepted(version) = &self.outcome { Some(version) } else { None }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.outcome, Outcome::Waiting)
    }
}

impl Version {
    /// What stands for a version in the `digests` of its games.
    pub fn digest(number: u32) -> String {
        format!("v{number}")
    }

    /// `None` for the digest of a staff's agent, which has 16 characters.
    pub fn number_in(digest: &str) -> Option<u32> {
        digest.strip_prefix('v')?.parse().ok()
    }
}

/// The facts as they stand, but for the ratings.
#[derive(Default)]
pub struct Ledger {
    pub league: LeagueFacts,
    /// Also those that have left the roster.
    teams: HashMap<String, TeamFacts>,
    /// By team, the oldest first.
    uploads: HashMap<String, Vec<Upload>>,
    /// Those that have no verdict yet, the oldest first.
    pub queue: Vec<Upload>,
}

impl Ledger {
    pub fn apply(&mut self, fact: Fact) {
        match fact {
            Fact::League(league) => self.league = league,
            Fact::Team(team) => _ = self.teams.insert(team.name.clone(), team),
            Fact::Upload(upload) => {
                self.queue.retain(|waiting| waiting.id != upload.id);
                self.queue.extend(upload.is_waiting().then(|| upload.clone()));
                let own = self.uploads.entry(upload.team.clone()).or_default();
                match own.iter().rposition(|known| known.id == upload.id) {
                    Some(index) => own[index] = upload,
                    None => own.push(upload),
                }
            }
            Fact::Rating(_) => {}
        }
    }

    pub fn team(&self, name: &str) -> Option<&TeamFacts> {
        self.teams.get(name)
    }

    pub fn teams(&self) -> impl Iterator<Item = &TeamFacts> {
        self.teams.values()
    }

    /// The oldest first.
    pub fn uploads(&self, team: &str) -> &[Upload] {
        self.uploads.get(team).map_or(&[], Vec::as_slice)
    }

    /// The oldest first.
    pub fn versions(&self, team: &str) -> impl DoubleEndedIterator<Item = (&Upload, &Version)> {
        self.uploads(team).iter().filter_map(|upload| Some((upload, upload.version()?)))
    }

    pub fn version(&self, team: &str, number: u32) -> Option<(&Upload, &Version)> {
        self.versions(team).rfind(|(_, version)| version.number == number)
    }

    pub fn active(&self, team: &str) -> Option<(&Upload, &Version)> {
        self.version(team, self.team(team)?.active?)
    }

    /// The bytes of a team's versions, and of its uploads that wait.
    pub fn disk(&self, team: &str) -> u64 {
        let bytes = |upload: &Upload| match &upload.outcome {
            Outcome::Waiting => upload.bytes,
            Outcome::Rejected(_) => 0,
            Outcome::Accepted(version) => version.disk.unwrap_or(0),
        };
        self.uploads(team).iter().map(bytes).sum()
    }
}

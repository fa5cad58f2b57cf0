//! The parts of answers that several routes share.

use arena_host::web::api::{Error, Result};
use arena_results::league::{Outcome, TeamFacts, Upload, Version};
use arena_results::stats::Measure;
use jiff::Timestamp;
use serde::Serialize;

use crate::league::checking::Stage;
use crate::league::state::State;
use crate::runner::tournament::Entry;

#[derive(Default, Serialize)]
pub struct RatingView {
    games: u64,
    forfeits: u64,
    #[serde(flatten)]
    measure: Option<Measure>,
    settled: bool,
}

#[derive(Serialize)]
pub struct Standing<'a> {
    pub rank: usize,
    name: &'a str,
    #[serde(skip)]
    pub real_name: &'a str,
    version: u32,
    #[serde(flatten)]
    rating: RatingView,
}

#[derive(Serialize)]
pub struct VersionView<'a> {
    version: u32,
    received_at: Timestamp,
    #[serde(flatten)]
    rating: RatingView,
    kept: bool,
    problem: Option<&'a str>,
}

#[derive(Serialize)]
pub struct UploadView<'a> {
    id: &'a str,
    team: &'a str,
    received_at: Timestamp,
    bytes: u64,
    #[serde(flatten)]
    state: UploadState<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
enum UploadState<'a> {
    Waiting { place: usize },
    Setup,
    Check,
    Accepted { version: u32 },
    Rejected { problem: &'a str },
}

impl State {
    pub(super) fn named_team(&self, name: &str) -> Result<(&Entry, &TeamFacts)> {
        self.team(name).ok_or_else(|| Error::not_found(format!("there is no team {name:?}")))
    }

    pub(super) fn rating_view(&self, player: usize) -> RatingView {
        let (own, measure) = (&self.ratings[player], self.ratings.measure(player));
        RatingView {
            games: own.games,
            forfeits: own.forfeits,
            measure,
            settled: self.ratings.is_settled(player),
        }
    }

    /// Equals stand in the order of their public names, since any other order would hint at the real ones.
    pub(super) fn standings(&self) -> Vec<Standing<'_>> {
        let teams = self.teams().filter(|(_, team)| !team.is_disabled);
        let rows = teams.filter_map(|(_, TeamFacts { name, active, .. })| {
            let (version, rating) = ((*active)?, self.rating_view(self.player(name, (*active)?)?));
            Some(Standing { rank: 0, name: self.public_name(name), real_name: name, version, rating })
        });
        let key = |row: &Standing| {
            let measure = row.rating.measure.filter(|_| row.rating.games > 0);
            measure.map_or(f64::NEG_INFINITY, |measure| measure.figures()[0])
        };
        let (mut rows, mut rank) = (Vec::from_iter(rows), 1);
        rows.sort_by(|a, b| key(b).total_cmp(&key(a)).then(a.name.cmp(b.name)));
        for equals in rows.chunk_by_mut(|a, b| key(a) == key(b)) {
            equals.iter_mut().for_each(|row| row.rank = rank);
            rank += equals.len();
        }
        rows
    }

    pub(super) fn version_view(&self, (upload, version): (&Upload, &Version)) -> VersionView<'_> {
        let player = self.player(&upload.team, version.number);
        VersionView {
            version: version.number,
            received_at: upload.received_at,
            rating: player.map(|player| self.rating_view(player)).unwrap_or_default(),
            kept: version.disk.is_some(),
            problem: player.and_then(|player| self.benched.get(&player)).map(|bench| &*bench.problem),
        }
    }

    pub(super) fn upload_view<'a>(&self, upload: &'a Upload) -> UploadView<'a> {
        let stage =
            |upload: &Upload| self.checking.get(&upload.id).map_or(Stage::Waiting, |progress| progress.stage);
        let state = match (&upload.outcome, stage(upload)) {
            (Outcome::Accepted(version), _) => UploadState::Accepted { version: version.number },
            (Outcome::Rejected(problem), _) => UploadState::Rejected { problem },
            (Outcome::Waiting, Stage::Setup) => UploadState::Setup,
            (Outcome::Waiting, Stage::Check) => UploadState::Check,
            (Outcome::Waiting, Stage::Waiting) => {
                let ahead = self.queue().take_while(|other| other.id != upload.id);
                UploadState::Waiting {
                    place: 1 + ahead.filter(|other| stage(other) == Stage::Waiting).count(),
                }
            }
        };
        let Upload { id, team, received_at, bytes, .. } = upload;
        UploadView { id, team, received_at: *received_at, bytes: *bytes, state, log: None }
    }
}

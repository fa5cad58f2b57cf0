//! What a league does by itself beside games and checks: it fits the ratings, follows its file, and frees disk.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use arena_results::event::{EntryPlan, Pairings, Plan, TournamentPlan};
use arena_results::league::{Fact, Outcome, Upload, Version};
use tracing::info;

use super::League;
use super::folder::delete;
use super::state::State;
use crate::runner::tournament::TournamentFile;
use crate::runner::{Cores, Entrant};

const PERIOD: Duration = Duration::from_secs(1);

pub async fn keep_ratings(league: &Arc<League>) {
    let mut changes = league.changes.subscribe();
    loop {
        if !league.state().awaits_fit {
            let _ = changes.changed().await;
            continue;
        }
        let outcome = league.blocking(fit).await.flatten();
        league.update(|state| {
            state.awaits_fit = state.ratings.is_stale;
            state.note("a rating cannot be stored", outcome);
        });
    }
}

fn fit(league: &League) -> Result<()> {
    let fit = league.state().ratings.fit();
    let fitted = fit.run();
    let mut state = league.state();
    state.ratings.take(fitted);
    let to_fix = state.ratings.to_fix(&Vec::from_iter(state.entrants.keys().copied()));
    drop(state);
    if to_fix.is_empty() {
        return Ok(());
    }
    league.change_now(|_| Ok(Vec::from_iter(to_fix.into_iter().map(Fact::Rating)).into()))
}

pub async fn keep_files(league: &Arc<League>) {
    let (mut dates, mut plan) = (dates_of(&league.state().file), None);
    loop {
        let now = dates_of(&league.state().file);
        if std::mem::replace(&mut dates, now) != dates {
            let outcome = league.blocking(read_file_again).await.flatten();
            league.state().note("the changes in the league's file are not used", outcome);
        }
        let outcome = league.blocking(store_new_teams).await.flatten();
        league.state().note("new teams cannot be stored", outcome);
        let outcome = league.blocking(delete_old_versions).await.flatten();
        league.state().note("old versions cannot be deleted", outcome);

        let now = Plan::Tournament(league.state().plan());
        if plan.as_ref() != Some(&now) {
            let put = move |league: &League| {
                league.store().put_league_plan(&league.config.event, &now).map(|()| now)
            };
            plan = league.blocking(put).await.flatten().ok();
        }
        tokio::time::sleep(PERIOD).await;
    }
}

fn dates_of(file: &TournamentFile) -> Vec<Option<SystemTime>> {
    file.sources.iter().map(|path| path.metadata().and_then(|own| own.modified()).ok()).collect()
}

/// The games and the checks that are under way go on.
fn read_file_again(league: &League) -> Result<()> {
    let mut file = TournamentFile::read_league(&league.path)?;
    let before = Arc::clone(&league.state().file);
    let rules = |file: &TournamentFile| {
        (file.start.to_string(), file.start.game().label().map(|label| label.digest.clone()))
    };
    let cores = |file: &TournamentFile| Cores::need(&file.league_limits(), file.start.game().seats().len());
    let staff = |file: &TournamentFile| {
        let staff = file.entries.iter().filter(|entry| entry.settings.panel);
        Vec::from_iter(
            staff.map(|own| (own.name.clone(), own.settings.builtin.clone(), own.settings.command.clone())),
        )
    };
    ensure!(
        file.league_id() == league.config.event
            && rules(&file) == rules(&before)
            && cores(&file) == cores(&before)
            && staff(&file) == staff(&before),
        "a change of the id, the game, the staff's agents, cpus or ponder needs a restart of the league"
    );
    file.start = Arc::clone(&before.start);
    info!("the league's file has changed, and has {} teams", file.teams().count());
    // With no facts, the teams' agents are entered again at once, even on a full disk.
    league.update(|state| {
        state.take_file(file);
        state.apply(Vec::new(), &league.folder, &league.workspace);
    });
    Ok(())
}

fn store_new_teams(league: &League) -> Result<()> {
    if league.state().new_teams().next().is_none() {
        return Ok(());
    }
    league.change_now(|state| Ok(state.missing_facts().into()))
}

/// Of each team that is over its `team_disk`, the oldest version that is not in use.
fn delete_old_versions(league: &League) -> Result<()> {
    if league.state().versions_to_delete().is_empty() {
        return Ok(());
    }
    let mut deleted = Vec::new();
    league.change_now(|state| {
        deleted = state.versions_to_delete();
        anyhow::Ok(Vec::from_iter(deleted.iter().cloned().map(Fact::Upload)).into())
    })?;
    Ok(deleted.iter().try_for_each(|upload| delete(&league.folder.version(&upload.id)))?)
}

impl State {
    fn versions_to_delete(&self) -> Vec<Upload> {
        let of_team = |name: &str, active: Option<u32>| {
            let versions = || self.ledger.versions(name);
            (versions().filter_map(|(_, version)| version.disk).sum::<u64>() > self.file.league.team_disk)
                .then_some(())?;
            let (upload, version) =
                versions().find(|(_, version)| version.disk.is_some() && Some(version.number) != active)?;
            let mut playing = self.matchmaker.under_way().iter().flat_map(|players| players.iter());
            let is_playing = playing.any(|&player| Some(player) == self.player(name, version.number));
            let outcome = Outcome::Accepted(Version { disk: None, ..version.clone() });
            (!is_playing).then(|| Upload { outcome, ..upload.clone() })
        };
        self.ledger.teams().filter_map(|team| of_team(&team.name, team.active)).collect()
    }

    /// It lets the other commands find the league's games and rules.
    fn plan(&self) -> TournamentPlan {
        let entry = |(&player, entrant): (&usize, &Arc<Entrant>)| EntryPlan {
            name: entrant.name.clone(),
            digest: self.ratings[player].digest.clone(),
            panel: self.ratings[player].is_staff(),
            ..EntryPlan::default()
        };
        let usual = self.file.plan(&[]);
        TournamentPlan {
            given_title: Some(format!("{} (league)", usual.given_title.as_ref().unwrap_or(&usual.title))),
            // That name stands for the file's tournament.
            id: None,
            format: Pairings::RoundRobin,
            is_league: true,
            schedule: None,
            entries: self.entrants.iter().map(entry).collect(),
            ..usual
        }
    }
}

//! Finds each active version's worst moves, on cores that nothing else wants.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use arena_host::platform::limits::pin_at_start;
use arena_host::process::Process;
use tokio::process::Command;

use super::League;
use super::state::State;

/// Enough to find blunders, in a second or two for a game.
const EFFORT: &str = "0.3";
const LONGEST_ANALYSIS: Duration = Duration::from_secs(10 * 60);

impl League {
    pub(super) fn why_no_analysis(&self) -> Option<String> {
        self.config.start.game().why_no_analysis().map(|why| format!("this game {why}"))
    }
}

pub async fn analyze_defeats(league: &Arc<League>) {
    if league.why_no_analysis().is_some() {
        return;
    }
    let is_spare =
        |state: &State| state.blocks_in_use() < league.cores.blocks && !state.ledger.league.is_paused;
    // By player: how many of its defeats are done.
    let (mut changes, mut done) = (league.changes.subscribe(), HashMap::new());
    loop {
        let next = Some(league.state()).filter(|state| is_spare(state)).and_then(|state| {
            done.retain(|player, _| state.entrants.contains_key(player));
            let teams = state.entrants.keys().filter(|&&player| !state.ratings[player].is_staff());
            let due = teams.filter_map(|&player| {
                let count = done.get(&player).copied().unwrap_or(0);
                Some((count, player, state.ratings[player].defeats.get(count)?.clone()))
            });
            due.min()
        });
        let Some((count, player, game)) = next else {
            let _ = changes.changed().await;
            continue;
        };
        let cores_are_wanted = async {
            while is_spare(&league.state()) {
                let _ = changes.changed().await;
            }
        };
        tokio::select! {
            outcome = analyze(league, game) => {
                done.insert(player, count + 1);
                league.state().note("a game cannot be analysed", outcome);
            }
            () = cores_are_wanted => {}
        }
    }
}

/// In a process of its own, which can be kept to its cores with all that it starts, and be killed at once.
async fn analyze(league: &Arc<League>, game: String) -> Result<()> {
    let id = game.clone();
    if league.blocking(move |league| league.store().analysis_depth(&id)).await??.is_some() {
        return Ok(());
    }
    let cores = league.cores.take().await;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["analyze", &game, "--effort", EFFORT, "--jobs", "1", "--db"]).arg(&league.db);
    pin_at_start(&mut command, &cores.cores);
    let mut process = Process::spawn(command)?;
    let is_done = process.finish(LONGEST_ANALYSIS).await.is_some_and(|exit| exit.is_success());
    anyhow::ensure!(is_done, "game {game}: {}", process.output.take().trim());
    Ok(())
}

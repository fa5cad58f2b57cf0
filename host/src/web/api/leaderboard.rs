use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use arena_games::Options;
use arena_results::leaderboard::{Group, Leaderboard};
use arena_results::record::GameName;
use arena_results::report::PrintedStanding;
use arena_results::store::{Cursor, Filter};
use axum::Json;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::kept::{Basis, Fit};
use super::{Error, Job, Parameters, Result, Worker, named_game, page_size};

/// So many groups are listed, each with so many of its names.
const MOST_GROUPS: usize = 50;
const MOST_NAMES: usize = 3;

#[derive(Deserialize)]
pub struct LeaderboardQuery {
    game: Option<String>,
    group: Option<usize>,
    limit: Option<u32>,
    #[serde(default)]
    offset: usize,
}

#[derive(Default)]
pub(super) struct Ratings {
    cursor: Cursor,
    leaderboard: Leaderboard,
    fit: Option<Fit<Vec<Group>>>,
}

#[derive(Serialize)]
struct GroupSummary<'a> {
    group: usize,
    options: &'a Options,
    #[serde(skip_serializing_if = "Option::is_none")]
    digest: Option<&'a str>,
    games: u64,
    total: usize,
    names: Vec<&'a str>,
}

pub async fn leaderboard(
    worker: Worker,
    Parameters(query): Parameters<LeaderboardQuery>,
) -> Result<Response> {
    let (limit, site, name) = (page_size(query.limit)?, Arc::clone(&worker.site), query.game.clone());
    let find = move |job: &Job| {
        name.as_deref().map_or(Ok(site.lobby.usual.game()), |name| named_game(&site, job, name))
    };
    let game = worker.run(find).await?;
    let mut ratings = worker.site.kept.leaderboards.lock(game.to_string()).await;
    worker.answer(move |job| page(ratings.groups(job, &game)?, &game, &query, limit).map(Json)).await
}

fn page(groups: &[Group], game: &GameName, query: &LeaderboardQuery, limit: u32) -> Result<Value> {
    let number = query.group.unwrap_or(1);
    let group = number.checked_sub(1).and_then(|index| groups.get(index));
    if group.is_none() && number != 1 {
        return Err(Error::bad(format!("group must be from 1 to {}", groups.len().max(1))));
    }
    let rows = group.map_or(&[][..], |group| &group.rows);
    let shown: Vec<_> = rows.iter().skip(query.offset).take(limit as usize).collect();
    let printed = shown.iter().map(|row| PrintedStanding::with_measure(&row.standing, row.measure()));
    let summaries =
        groups.iter().zip(1..=MOST_GROUPS).map(|(Group { options, digest, games, rows }, group)| {
            let names = rows.iter().take(MOST_NAMES).map(|row| row.standing.name.as_str()).collect();
            GroupSummary {
                group,
                options,
                digest: digest.as_deref(),
                games: *games,
                total: rows.len(),
                names,
            }
        });
    Ok(json!({
        "game": game,
        "ranked_by": rows.first().map_or(game.kind().ranked_by, |row| row.measure().ranked_by()),
        "group": number,
        "options": group.map(|group| &group.options),
        "games": group.map_or(0, |group| group.games),
        "total": rows.len(),
        "standings": shown,
        "printed": printed.collect::<Vec<_>>(),
        "groups": summaries.collect::<Vec<_>>(),
        "total_groups": groups.len(),
    }))
}

impl Ratings {
    fn groups(&mut self, job: &Job, game: &GameName) -> Result<&[Group]> {
        if self.cursor.is_stale(job.store)? {
            *self = Self::default();
        }
        let filter = Filter { game: Some(game.clone()), ..Filter::default() };
        let mut plans = HashMap::new();
        self.cursor.read_on(job.store, filter, |record| {
            let plan = match record.event.clone().map(|event| plans.entry(event)) {
                Some(Entry::Occupied(known)) => known.into_mut(),
                Some(Entry::Vacant(new)) => {
                    let plan = job.store.plan(new.key())?;
                    new.insert(plan)
                }
                None => &None,
            };
            self.leaderboard.add(record, plan.as_ref());
            Ok(())
        })?;
        let basis =
            Basis { agents: self.leaderboard.agents(), games: self.leaderboard.games(), is_final: false };
        Fit::get(&mut self.fit, job, basis, || Ok(self.leaderboard.groups(game))).map(Vec::as_slice)
    }
}

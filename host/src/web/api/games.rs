use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use arena_results::event::{Counted, Counting};
use arena_results::formats::{Exporter, Format};
use arena_results::record::{Record, Shown, Summary};
use arena_results::store::{Filter, ResultFilter};
use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

use super::plans::Plans;
use super::replay::{self, ReplayQuery};
use super::{Error, Job, Named, Parameters, Result, Worker, events, named_game, page_size};

#[derive(Deserialize)]
pub struct GamesQuery {
    game: Option<String>,
    event: Option<String>,
    player: Option<String>,
    opponent: Option<String>,
    result: Option<ResultFilter>,
    counts: Option<bool>,
    limit: Option<u32>,
    before: Option<i64>,
}

#[derive(Default, Serialize)]
struct Games {
    games: Vec<Counted<Summary>>,
    next: Option<i64>,
    previous: Option<i64>,
}

pub async fn list(worker: Worker, Parameters(query): Parameters<GamesQuery>) -> Result<Response> {
    let GamesQuery { game, event, player, opponent, result, counts, limit, before } = query;
    let limit = page_size(limit)?;
    if player.is_none() && matches!(result, Some(ResultFilter::Won | ResultFilter::Lost)) {
        return Err(Error::bad("a result of won or lost needs a player"));
    }
    if player.is_none() && opponent.is_some() {
        return Err(Error::bad("an opponent needs a player"));
    }
    let filter = Filter { game: None, event, player, opponent, result, before, after: None };
    let site = Arc::clone(&worker.site);
    let answer = move |job: &Job| {
        let event = filter.event.as_deref().map(|name| job.store.event_id(name)).transpose()?.flatten();
        let game = game.as_deref().map(|name| named_game(&site, job, name)).transpose()?;
        let filter = Filter { game, event: event.or_else(|| filter.event.clone()), ..filter.clone() };
        let mut history = History { job, plans: &site.kept.plans, rules: HashMap::new(), wanted: counts };
        history.page(filter, limit).map(Json)
    };
    worker.answer(answer).await
}

struct History<'a> {
    job: &'a Job<'a>,
    plans: &'a Plans,
    /// By event.
    rules: HashMap<String, Counting>,
    /// The query's `counts`.
    wanted: Option<bool>,
}

impl History<'_> {
    fn page(&mut self, filter: Filter, limit: u32) -> Result<Games> {
        let (store, mut last) = (self.job.store, None);
        let mut page = Games { previous: self.previous(filter.clone(), limit)?, ..Games::default() };
        for game in store.newest_first(store.bounded(filter)?, Some(limit + 1)) {
            let (number, record) = game?;
            let Some(game) = self.listed(&record)? else { continue };
            if page.games.len() == limit as usize {
                page.next = last;
                break;
            }
            page.games.push(game);
            last = Some(number);
        }
        Ok(page)
    }

    /// The `before` of the page of newer games; `None` where that is the first page.
    fn previous(&mut self, filter: Filter, limit: u32) -> Result<Option<i64>> {
        let (Some(before), store) = (filter.before, self.job.store) else { return Ok(None) };
        let mut rest =
            store.bounded(Filter { before: None, after: Some(before.saturating_sub(1)), ..filter })?;
        let mut newer = Vec::new();
        while newer.len() <= limit as usize {
            let Some(&last) = store.first_numbers(&rest, limit + 1)?.last() else { break };
            for game in store.newest_first(Filter { before: Some(last + 1), ..rest.clone() }, None) {
                let (number, record) = game?;
                newer.extend(self.listed(&record)?.map(|_| number));
            }
            rest.after = Some(last);
        }
        newer.sort_unstable();
        Ok(newer.get(limit as usize).copied())
    }

    /// `None` for a game that is not wanted.
    fn listed(&mut self, record: &Record) -> Result<Option<Counted<Summary>>> {
        let counts = match record.event.clone().map(|event| self.rules.entry(event)) {
            Some(Entry::Occupied(known)) => Some(known.get().of(record)),
            Some(Entry::Vacant(new)) => {
                let rule = self.plans.of(self.job, new.key())?.counting();
                Some(new.insert(rule).of(record))
            }
            None => None,
        };
        let is_wanted = self.wanted.is_none() || self.wanted == counts.map(|counts| counts.counts);
        Ok(is_wanted.then(|| Counted { game: record.summary(), counts }))
    }
}

pub async fn replay(
    worker: Worker,
    Named(id): Named,
    Parameters(query): Parameters<ReplayQuery>,
) -> Result<Response> {
    let (site, shown) = (Arc::clone(&worker.site), events::shown_of_game(&worker, &id).await?);
    let answer = move |job: &Job| {
        let (record, analyzed) = (stored(job, &id)?, job.store.analysis_depth(&id)?.is_some());
        let plan = record.event.as_deref().map(|event| site.kept.plans.of(job, event)).transpose()?;
        let counts = plan.map(|plan| plan.counting().of(&record));
        replay::replay(&site, job, (record, shown), analyzed, counts, query)
    };
    worker.answer(answer).await
}

#[derive(Clone, Copy, Deserialize)]
pub struct DownloadQuery {
    #[serde(default)]
    format: Format,
}

pub async fn download(
    worker: Worker,
    Named(id): Named,
    Parameters(query): Parameters<DownloadQuery>,
) -> Result<Response> {
    if events::shown_of_game(&worker, &id).await? != Shown::Everything {
        let cause = "this game is secret until its event is finished, since every entry plays the same seeds";
        return Err(Error::Status(StatusCode::FORBIDDEN, cause.into()));
    }
    worker.answer(move |job| record_file(job, &stored(job, &id)?, query)).await
}

pub fn record_file(job: &Job, record: &Record, DownloadQuery { format }: DownloadQuery) -> Result<Response> {
    if !format.holds(&record.game) {
        return Err(Error::bad(format!("{format} cannot contain {} games", record.game)));
    }
    job.go_slow_if(replay::is_bulky(record))?;
    let mut file = Vec::new();
    Exporter::new(format, &mut file).and_then(|mut exporter| exporter.write(record))?;
    let name = format!("attachment; filename=\"{}-{}.{}\"", record.game, record.id, format.extension());
    Ok(([(CONTENT_TYPE, "text/plain; charset=utf-8".to_owned()), (CONTENT_DISPOSITION, name)], file)
        .into_response())
}

pub(super) fn stored(job: &Job, id: &str) -> Result<Record> {
    let record = job.store.game(id)?.ok_or_else(|| Error::not_found(format!("there is no game {id:?}")))?;
    // What agents print is for whoever ran them, not for everyone who can reach the page.
    Ok(Record { output: None, ..record })
}

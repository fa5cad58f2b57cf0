//! `check --positions`: how many of the saved positions an agent gets right.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arena_agents::Clock;
use arena_games::GameKind;
use arena_host::rules::loaded::SHIPPED;
use arena_host::rules::{self, Step};
use arena_results::failure::Code;
use arena_results::report::{check_command, count, forfeit_in_brief};
use arena_results::saved_positions::{Judgement, SavedPosition, SavedPositions};
use serde::Serialize;
use serde_json::json;

use super::Check;
use super::findings::ALL_LINES;
use crate::cli::stdout::stdout;
use crate::cli::{args, usage};
use crate::runner::check::problem;
use crate::runner::check::{Positions, Trial};

const CAUSE_CHARS: usize = 200;

/// docs/analysis.md describes each field.
#[derive(Serialize)]
struct Tried {
    position: String,
    ok: bool,
    #[serde(rename = "move")]
    played: Option<String>,
    best: Option<String>,
    forfeit: Option<String>,
}

pub fn read_positions(path: &Path) -> Result<SavedPositions> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    SavedPositions::read(file).with_context(|| path.display().to_string())
}

pub fn run(check: &Check, path: &Path) -> Result<()> {
    let saved = read_positions(path)?;
    let first = saved.list().first().with_context(|| format!("{} has no positions", path.display()))?;
    let start = start_of(check, first)?;
    let positions = saved.list().iter().map(|own| {
        let position = start.after_opening(&own.position);
        position.with_context(|| format!("{}: in the position {:?}", path.display(), own.position))
    });
    let positions = positions.collect::<Result<Vec<_>>>()?;

    let (mut tried, clock) = (Vec::<Tried>::new(), Clock::default());
    let outcome = check.try_on(&start, &Positions::given(&positions), async |trial| {
        let index = tried.len();
        let own = judge(trial, saved.list()[index].clone(), Arc::clone(&positions[index]), &clock).await?;
        check.show(&own.line(index + 1));
        tried.push(own);
        Ok(())
    });
    clock.stop();
    let (name, findings) = outcome?;

    let arguments = check.arguments(&*start);
    let problem = problem(&findings, Some(&arguments), ALL_LINES);
    let (right, total) = (tried.iter().filter(|own| own.ok).count(), positions.len());
    if check.json {
        let summary = json!({
            "agent": name, "ok": right == total, "starts": findings.start_failure.is_none(),
            "right": right, "total": total, "positions": tried, "problem": problem,
        });
        writeln!(stdout(), "{summary}")?;
    }
    let first_wrong = findings.trials.iter().zip(&tried).find(|(_, own)| !own.ok);
    let again = first_wrong.map(|(trial, own)| check_command(&arguments, &trial.record, &own.position));
    let again = again.map(|command| format!("Try the first wrong one again:\n  {command}"));
    problem.or(again).inspect(|advice| check.show(&format!("\n{advice}")));
    check.show(&format!("\n{name} gets {right} of {} right.", count(total as u64, "position")));
    ensure!(right == total, Code::CheckFailed.because(format!("{name} failed the check")));
    Ok(())
}

/// A file never says which code to run, since it may be anybody's.
fn start_of(check: &Check, first: &SavedPosition) -> Result<Arc<dyn Step>> {
    let game = first.game.as_str();
    let kind = game.parse::<GameKind>().ok();
    let named = check.game.named.as_deref().or((kind.is_some() || SHIPPED.contains(&game)).then_some(game));
    let named = named.ok_or_else(|| {
        usage(format!(
            "the positions need the rules of {game}; name them with --game, as in --game {game}.py"
        ))
    })?;
    let options: Vec<_> = first.options.clone().into_iter().chain(check.game.options.clone()).collect();
    let start = args::start(named, &options)?;
    let is_same = start.game().as_str() == kind.map_or(game, |kind| kind.name());
    is_same.then_some(start).ok_or_else(|| usage(format!("the positions are of {game}, not of {named}")))
}

async fn judge(trial: &Trial, saved: SavedPosition, position: Arc<dyn Step>, clock: &Clock) -> Result<Tried> {
    let mut tried = Tried {
        position: trial.position(),
        ok: false,
        played: None,
        best: saved.best.clone(),
        forfeit: None,
    };
    let Some(played) = trial.answers().next().map(|own| own.played.to_owned()) else {
        return Ok(Tried {
            forfeit: Some(forfeit_in_brief(&trial.record, trial.seat, CAUSE_CHARS)),
            ..tried
        });
    };
    tried.played = Some(played.clone());
    let clock = clock.clone();
    let judging = tokio::task::spawn_blocking(move || {
        saved.judge(position.mover(), &played, |mv, effort| rules::appraise(&*position, mv, effort, &clock))
    });
    let Judgement { is_right, best } =
        judging.await?.with_context(|| format!("in the position {:?}", tried.position))?;
    Ok(Tried { ok: is_right, best: Some(best), ..tried })
}

impl Tried {
    fn line(&self, number: usize) -> String {
        let [played, best] = [&self.played, &self.best].map(|mv| mv.as_deref().unwrap_or_default());
        match &self.forfeit {
            Some(cause) => format!("FAIL   position {number}: {cause}"),
            None if !self.ok => format!("WRONG  position {number}: {played}, but {best} is better"),
            None if played == best => format!("ok     position {number}: {played}"),
            None => format!("ok     position {number}: {played}, which is about as good as {best}"),
        }
    }
}

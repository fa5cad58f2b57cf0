use std::fmt;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use arena_agents::parse_option;
use arena_host::rules::Step;
use arena_host::rules::loaded::check::{self, Figures, Finding};
use arena_host::rules::loaded::{FailureKind, Position};
use arena_results::failure::Code;
use arena_results::record::{figure, printable};
use arena_results::report::{clipped, count, fixed};
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::stdout::stdout;
use super::{args, usage};

/// Unless -n is given, it stops after this many games or this much time.
const USUAL_GAMES: usize = 1000;
const USUAL_TIME: Duration = Duration::from_secs(10);

/// With fewer playouts a second, `hard` takes several seconds for a move.
const SLOW_PLAYOUTS: f64 = 500.0;

const MAX_MOVES_CHARS: usize = 2000;

/// Find the faults in a game's rules, by playing random games
///
/// It shows the shortest game that it finds with a fault, and then exits with 1. If there is none, it prints how long
/// the games are, how many actions they offer, who wins them, and how fast the rules are.
#[derive(Args)]
#[command(after_help = "Examples:
  arena check-game my_game.py
  arena check-game hex --option size=7 -n 100")]
pub struct CheckGame {
    /// A Python file, one of the arena's Python games, openspiel:NAME or stdio:COMMAND
    #[arg(required_unless_present = "flag")]
    game: Option<String>,
    /// The same, as the other commands take it
    #[arg(long = "game", id = "flag", value_name = "GAME", conflicts_with = "game", hide = true)]
    game_flag: Option<String>,
    /// An option of the game, such as size=7
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    options: Vec<(String, Value)>,
    /// How many games to play [default: 1000, or as many as it can in 10 s]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: Option<u32>,
    /// The random seed. With --position, it is the seed of that game
    #[arg(long, default_value = "1", allow_hyphen_values = true)]
    seed: String,
    /// Play only these moves, show what the rules print, and show the position after them
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true, conflicts_with = "games")]
    pub position: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl CheckGame {
    pub fn run(self) -> Result<()> {
        let named = self.game.as_deref().or(self.game_flag.as_deref()).unwrap_or_default();
        let start = args::start(named, &self.options)?;
        let start = start
            .loaded()
            .with_context(|| format!("{named} is a native game, so it has no file to check"))?;
        let outcome = match &self.position {
            Some(moves) => check::given_game(start, &self.seed, moves).map(|end| self.position_text(&end)),
            None => self.random_games(start).map(|figures| self.figures_text(start, &figures)),
        };
        match outcome {
            Ok(text) => Ok(writeln!(stdout(), "{text}")?),
            Err(finding) if finding.failure.kind == FailureKind::Refused => Err(usage(format!(
                "in --position, move {} is not valid",
                finding.moves.split_whitespace().count()
            ))),
            Err(finding) => {
                let _ = writeln!(stdout(), "{}", self.finding_text(start, &finding));
                bail!(Code::CheckFailed.because(format!("the rules of {} have a fault", start.game())))
            }
        }
    }

    fn random_games(&self, start: &Position) -> Result<Figures, Box<Finding>> {
        let began = Instant::now();
        check::random_games(start, &self.seed, |played| match self.games {
            Some(games) => played < games as usize,
            None => played < USUAL_GAMES && began.elapsed() < USUAL_TIME,
        })
    }

    fn finding_text(&self, start: &Position, Finding { failure, moves, before }: &Finding) -> String {
        if self.json {
            let (problem, details) = (&failure.message, failure.details.join("\n"));
            return json!({ "game": start.game(), "ok": false, "problem": problem, "position": moves, "details": details }).to_string();
        }
        let plies = moves.split_whitespace().count() as u64;
        let game = match plies {
            0 => "It happens at the start of a game.".to_owned(),
            _ => format!("It happens after {}: {}", count(plies, "move"), clipped(moves, MAX_MOVES_CHARS)),
        };
        let diagram = before.as_ref().map(Position::diagram).filter(|diagram| !diagram.is_empty());
        let diagram =
            diagram.map(|diagram| format!("\nBefore the last move:\n{diagram}")).unwrap_or_default();
        format!("FAIL  {}\n\n{game}\n{diagram}\n{}", failure.message, failure.details.join("\n"))
    }

    fn position_text(&self, end: &Position) -> String {
        if self.json {
            return json!({ "game": end.game(), "ok": true, "valid_actions": end.actions, "payoffs": end.payoffs() }).to_string();
        }
        let next = match end.payoffs() {
            Some(payoffs) => format!("The game is over, with the payoffs {}.", json!(payoffs)),
            None => format!("{} is to move: {}", end.game().sides()[end.mover()], end.actions.join(" ")),
        };
        format!("{}\n{next}\nThese moves show no fault.", end.diagram())
    }

    fn figures_text(&self, start: &Position, figures: &Figures) -> String {
        let Figures { lengths, actions, wins, .. } = figures;
        let (games, moves) = (lengths.len(), lengths.iter().sum::<usize>());
        let [shortest, longest] =
            [lengths.iter().min(), lengths.iter().max()].map(|length| length.copied().unwrap_or(0));
        let (mean_length, mean_actions) = (moves as f64 / games as f64, actions.0 as f64 / moves as f64);
        let draws = games - wins.0 - wins.1;
        let first_share = (wins.0 as f64 + draws as f64 / 2.0) / games as f64;
        let playouts = check::playouts_a_second(start);
        let (game, warnings) = (start.game(), warnings(start, figures, playouts));
        let payoffs: Vec<_> = game.seats().iter().map(|&seat| Spread::of(&figures.payoffs[seat])).collect();
        if self.json {
            let two_seats = !game.is_solo();
            return json!({
                "game": game, "ok": true, "games": games,
                "length": { "mean": mean_length, "min": shortest, "max": longest },
                "branching": { "mean": mean_actions, "max": actions.1 },
                "wins_by_seat": two_seats.then_some(wins), "draws": two_seats.then_some(draws),
                "payoffs_by_seat": payoffs,
                "playouts_per_second": playouts.map(f64::round), "chance": game.has_chance(),
                "hidden": game.is_hidden(), "seats": game.seats().len(), "warnings": warnings,
            })
            .to_string();
        }
        let (sides, yes_or_no) = (game.sides(), |holds| if holds { "yes" } else { "no" });
        let results = match sides.second.filter(|_| !game.is_ranked_by_score()) {
            Some(second) => format!(
                "  Advantage   {} scores {}% against {second}: {} wins, {draws} draws and {} losses\n",
                sides.first,
                fixed(100.0 * first_share, 0),
                wins.0,
                wins.1
            ),
            None => sides
                .iter()
                .zip(&payoffs)
                .map(|(side, spread)| format!("  Score       {side} gets {spread}\n"))
                .collect(),
        };
        let speed =
            playouts.map(|speed| format!("\n  Speed       mcts makes {} playouts a second", fixed(speed, 0)));
        format!(
            "ok    No fault in {} of {}.

  Length      {} moves on average, from {shortest} to {longest}
  Branching   {} actions on average, and at most {}
{results}  Chance      {}
  Secrets     {}{}{}",
            count(games as u64, "random game"),
            game.title(),
            fixed(mean_length, 1),
            fixed(mean_actions, 1),
            actions.1,
            yes_or_no(game.has_chance()),
            yes_or_no(game.is_hidden()),
            speed.unwrap_or_default(),
            warnings.iter().map(|warning| format!("\n\nwarning: {}", printable(warning))).collect::<String>(),
        )
    }
}

/// A seat's payoffs.
#[derive(Serialize)]
struct Spread {
    mean: f64,
    min: f64,
    max: f64,
}

impl Spread {
    fn of(payoffs: &[f64]) -> Self {
        let [min, max] =
            [f64::min, f64::max].map(|pick| payoffs.iter().copied().reduce(pick).unwrap_or_default());
        Self { mean: payoffs.iter().sum::<f64>() / payoffs.len() as f64, min, max }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on average, from {} to {}", fixed(self.mean, 2), figure(self.min), figure(self.max))
    }
}

/// What is no fault, but is probably not what the author wants.
fn warnings(start: &Position, figures: &Figures, playouts: Option<f64>) -> Vec<String> {
    let (about, game) = (&start.rules.about, start.game());
    let idle = game.seats().iter().filter(|&&seat| !figures.has_moved[seat]);
    let idle = idle.map(|seat| format!("Seat {seat} never moved. Does `apply` set `current_turn`?"));
    let slow = playouts.filter(|&speed| speed < SLOW_PLAYOUTS && !about.evaluates && !game.is_hidden()).map(|_| {
        "The higher levels will take many seconds for each move. With an `evaluate`, they are faster and stronger.".to_owned()
    });
    let same_view = (game.is_hidden() && !figures.has_private_view).then(|| {
        "The game is hidden, but `view` always gives the seats and the spectators the same. Does it use `seat`?".to_owned()
    });
    about.warnings.iter().cloned().chain(idle).chain(same_view).chain(slow).collect()
}

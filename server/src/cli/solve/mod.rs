mod watch;

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Write, stdin};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use arena_agents::Solver;
use arena_games::{AnyGame, Move};
use arena_results::formats::positions::{self, Position};
use arena_results::report::count;
use arena_results::stats::rounded;
use clap::Args;
use clap::builder::{RangedU64ValueParser, TypedValueParser};
use cpu_time::ProcessTime;
use serde::Serialize;

use self::watch::Watch;
use super::args::GameArgs;
use super::usage;
use crate::cli::stdout::stdout;

/// Find a position's exact value and a best move
///
/// The score is for the player to move. In Othello it is the final difference in discs, and the empty squares go to the
/// winner. In Connect Four it is 22 minus the winner's stones at the end, and it is negative for a loss.
#[derive(Args)]
#[command(
    mut_arg("game", super::args::only_native),
    after_help = "Examples:
  arena solve 4453 --game connect4
  arena solve --XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X
  arena solve --file endgames.obf --threads 2 --json"
)]
pub struct Solve {
    /// A list of moves, or for Othello the 64 squares from a1 to h8 (X, O or -) and the side to move
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    position: Vec<String>,
    /// Solve the position on each line of this file. `-` means standard input
    #[arg(long)]
    file: Option<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
    /// How many threads search each position
    #[arg(long, value_name = "N", default_value = "1", value_parser = RangedU64ValueParser::<usize>::new().range(1..=256).try_map(NonZeroUsize::try_from))]
    threads: NonZeroUsize,
    /// Print JSON, a line for each position
    #[arg(long)]
    json: bool,
    /// Taken like other commands' --db, and not used
    #[arg(long, value_name = "PATH", hide = true)]
    db: Option<PathBuf>,
}

/// Puts a space before each argument of `solve` that begins like a board, so that none is taken for a flag. Clap's
/// own way to allow that would take the flags after it for parts of the position.
pub fn shield_boards(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<_> = arguments.collect();
    if arguments.get(1).is_some_and(|command| command == "solve") {
        let is_board = |text: &&str| text.starts_with('-') && positions::is_board(text);
        for argument in &mut arguments {
            if let Some(board) = argument.to_str().filter(is_board) {
                *argument = format!(" {board}").into();
            }
        }
    }
    arguments
}

#[derive(Serialize)]
struct Solved {
    score: i32,
    best: Option<String>,
    nodes: u64,
    seconds: f64,
    cpu_seconds: f64,
}

impl Solve {
    pub fn run(self) -> Result<()> {
        let start = self.game.native_start(
            "cannot be solved, since only native games have solvers; `arena analyze` gives estimates",
        )?;
        let mut solver = Solver::new(start.kind(), self.threads).ok_or_else(|| {
            usage(format!(
                "{} is too large to solve; `arena analyze` gives estimates",
                start.kind().about().title
            ))
        })?;
        Watch::over(move |watch| {
            let mut solve = |label: String, position: Position| {
                position.warnings.iter().for_each(|warning| note!("warning: {label}{warning}"));
                let answer = answer(&mut solver, &position, watch, &label)?;
                let line = if self.json {
                    serde_json::to_string(&answer)?
                } else {
                    label + &sentence(&position, &answer)
                };
                Ok(writeln!(stdout(), "{line}")?)
            };
            let Some(path) = &self.file else {
                return solve(
                    String::new(),
                    Position::parse(&start, &self.position.join(" ")).map_err(usage)?,
                );
            };
            // A bad line is better met now than after hours. A pipe can be read only once, and is answered as it comes.
            if path != Path::new("-") && path.is_file() {
                each_position(path, &start, |_, _| Ok(()))?;
            }
            each_position(path, &start, solve)
        })
    }
}

/// `take` is given each position of a file, after a label that names its line.
fn each_position(
    path: &Path,
    start: &AnyGame,
    mut take: impl FnMut(String, Position) -> Result<()>,
) -> Result<()> {
    let (name, file): (_, Box<dyn Read>) = if path == Path::new("-") {
        ("standard input".to_owned(), Box::new(stdin()))
    } else {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        (path.display().to_string(), Box::new(file))
    };
    let mut positions = positions::read(file, start).peekable();
    positions.peek().with_context(|| format!("{name} holds no position"))?;
    positions.try_for_each(|(line, position)| {
        take(format!("line {line}: "), position.with_context(|| format!("{name}, line {line}"))?)
    })
}

fn answer(solver: &mut Solver, position: &Position, watch: &Watch, label: &str) -> Result<Solved> {
    let (game, began, cpu) = (&position.game, Instant::now(), ProcessTime::try_now()?);
    let (solution, nodes) = watch.search(label, |effort| (solver.solve(game, effort), effort.nodes()));
    let solution = solution.context("interrupted")?;
    let best = if position.must_pass() { Some(Move::PASS) } else { solution.best };
    Ok(Solved {
        score: if position.mover == game.turn() { solution.score } else { -solution.score },
        best: best.map(|mv| game.notation(mv)),
        nodes,
        seconds: rounded(began.elapsed().as_secs_f64(), 6),
        cpu_seconds: rounded(cpu.try_elapsed()?.as_secs_f64(), 6),
    })
}

fn sentence(position: &Position, Solved { score, best, nodes, seconds, .. }: &Solved) -> String {
    let mover = position.game.kind().about().sides[position.mover];
    let (result, score) = match score {
        1.. => ("wins", format!("+{score}")),
        0 => ("draws", score.to_string()),
        _ => ("loses", score.to_string()),
    };
    match best {
        Some(best) => {
            format!(
                "{mover} to move {result}: score {score}, best {best} ({}, {seconds:.2} s)",
                count(*nodes, "node")
            )
        }
        None => format!("The game is over, and {mover} {result}: score {score}"),
    }
}

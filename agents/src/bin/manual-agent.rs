//! Lets a person play from the terminal.

use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use arena_agents::games::{AnyGame, Game, MARKS, Move};
use arena_agents::{Choice, Generalist, Join, NamedChoice, NamedTurn, Turn};
use clap::Parser;

/// Play in a Board Arena from the terminal
///
/// Type a move as the board labels it (f5) or as numbers from 0 (5 4), or type pass, resign or quit.
#[derive(Parser)]
#[command(name = "manual-agent", version)]
struct Args {
    #[command(flatten)]
    join: Join,
}

const MOST_LISTED: usize = 40;

struct Person;

impl Generalist for Person {
    fn choose<G: Game>(&mut self, turn: &Turn<G>) -> Choice {
        print!("\n{}", turn.game.diagram(true));
        describe(turn);
        loop {
            match ask().to_lowercase().as_str() {
                "quit" => return Choice::Leave,
                "resign" => return Choice::Resign,
                text => match read(turn.game, text).map(|mv| (mv, turn.game.check(mv))) {
                    Some((mv, Ok(()))) => return mv.into(),
                    Some((_, Err(reason))) => println!("{text} is illegal: {reason}."),
                    None => {
                        println!("{text:?} is not a move. Try {}, resign or quit.", example(turn.position))
                    }
                },
            }
        }
    }

    fn choose_named(&mut self, NamedTurn { position, moves, clock }: &NamedTurn) -> Option<NamedChoice> {
        let actions = position.action_names();
        print!("\n{}\nYou are {}.", position.diagram(), MARKS[position.current_turn?]);
        moves.split_whitespace().last().inspect(|last| print!(" The last move was {last}."));
        clock.time_left().inspect(|time| print!(" You have {:.0} s.", time.as_secs_f64()));
        let more = if actions.len() > MOST_LISTED { " ..." } else { "" };
        println!("\nYour moves: {}{more}", actions[..actions.len().min(MOST_LISTED)].join(" "));
        loop {
            let text = ask();
            let exact = actions.iter().find(|&action| *action == text);
            match exact.or_else(|| actions.iter().find(|action| action.eq_ignore_ascii_case(&text))) {
                Some(action) => return Some(NamedChoice::Play(action.clone())),
                None if text.eq_ignore_ascii_case("quit") => return Some(NamedChoice::Leave),
                None if text.eq_ignore_ascii_case("resign") => return Some(NamedChoice::Resign),
                None => println!("{text:?} is not a legal move. Try {}, resign or quit.", actions.first()?),
            }
        }
    }
}

/// The next line, or `quit` at the end of the input.
fn ask() -> String {
    print!("Your move: ");
    let mut line = Vec::new();
    if !matches!(io::stdout().flush().and_then(|()| io::stdin().lock().read_until(b'\n', &mut line)), Ok(1..))
    {
        println!();
        return "quit".to_owned();
    }
    String::from_utf8_lossy(&line).trim().to_owned()
}

/// Reads the game's notation, or else the move's fields as numbers.
fn read(game: &AnyGame, text: &str) -> Option<Move> {
    let numbers = text.split([' ', ',']).filter(|word| !word.is_empty()).map(|word| word.parse().ok());
    let fields = numbers.collect::<Option<Vec<u8>>>().filter(|fields| fields.len() > 1);
    game.read_move(text).or_else(|| Move::from_fields(&fields?))
}

fn example<G: Game>(position: &G) -> String {
    position.legal_moves().next().map(|mv| position.notation(mv)).unwrap_or_default()
}

fn describe<G: Game>(turn: &Turn<G>) {
    let seat = turn.position.turn();
    print!("\nYou are {} ({}), and may play at each +.", G::ABOUT.sides[seat], MARKS[seat]);
    if let Some(score) = turn.position.score() {
        print!(" The board score is {} to {}.", score[seat], score[!seat]);
    }
    match turn.game.moves().last() {
        Some(&(mover, mv)) if mover != seat => print!(" The last move was {}.", turn.game.notation(mv)),
        Some(_) => print!(" Your opponent could not move."),
        None => {}
    }
    if let Some(time) = turn.clock.time_left() {
        print!(" You have {:.0} s.", time.as_secs_f64());
    }
    println!();
}

fn main() -> ExitCode {
    let mut join = Args::parse().join;
    join.human = true;
    arena_agents::run_any(Person, &join)
}

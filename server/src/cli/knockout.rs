//! A knockout in the terminal.

use std::io::{BufRead, IsTerminal, stderr, stdin};

use arena_results::event::Bracket;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

/// Gets a message each time that Enter is pressed. `None` unless somebody can both see the question and answer it.
pub fn round_key() -> Option<UnboundedReceiver<()>> {
    (stdin().is_terminal() && stderr().is_terminal()).then(|| {
        let (pressed, presses) = unbounded_channel();
        std::thread::spawn(move || {
            stdin().lock().split(b'\n').map_while(Result::ok).try_for_each(|_| pressed.send(()))
        });
        presses
    })
}

pub fn announcement(bracket: &Bracket, round: usize, awaits_key: bool) -> String {
    let ties: String = bracket.0[round].iter().map(|tie| format!("\n  {tie}")).collect();
    let question = if awaits_key { "\nPress Enter to start this round." } else { "" };
    format!("{}:{ties}{question}", bracket.round_name(round))
}

//! The processes of a game's launched agents: the CPU time of each move, and who is paused.

use std::task::{Context, Poll};
use std::time::Instant;

use arena_games::{BySeat, Seat};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::Table;
use crate::platform::Usage;
use crate::process::Control;
use crate::referee::Ruling;

pub(super) struct Processes {
    controls: BySeat<Option<Control>>,
    turn: Turn,
}

enum Turn {
    /// No launched agent is to move.
    None,
    /// The mover reads what came during its pause. It has yet to be sent its state, and its clock does not run.
    Waking(BoxFuture<'static, ()>),
    /// With what the mover had used at the start.
    Thinking { seat: Seat, ply: usize, before: Usage },
}

impl Processes {
    /// `None` where there are none.
    pub fn new(controls: BySeat<Option<Control>>) -> Option<Self> {
        let processes = Self { controls, turn: Turn::None };
        (processes.each().count() > 0).then_some(processes)
    }

    /// Ready once the mover has woken. [`Table::start_thinking`] must be next.
    pub fn poll_waking(&mut self, cx: &mut Context) -> Poll<()> {
        if let Turn::Waking(waking) = &mut self.turn { waking.poll_unpin(cx) } else { Poll::Pending }
    }

    fn each(&self) -> impl Iterator<Item = &Control> + use<'_> {
        Seat::BOTH.into_iter().filter_map(|seat| self.controls[seat].as_ref())
    }
}

impl Table {
    /// Lets only the mover run, and sends the new turn's state.
    pub(super) fn hand_over(&mut self, now: Instant) {
        let Some(current) = &mut self.current else { return };
        let Some(processes) = &mut current.processes else { return self.send_state(0..=1, now) };
        if current.referee.thinking_for(now).is_none() {
            // The rules have yet to give the first position, or could not.
            processes.each().for_each(Control::end_turn);
            return self.follow_ruling(&Ruling::Nothing, now);
        }
        let mover = current.referee.step().mover();
        processes.controls[!mover].iter().for_each(Control::end_turn);
        let Some(waking) = processes.controls[mover].as_ref().and_then(Control::begin_turn) else {
            return self.start_thinking();
        };
        processes.turn = Turn::Waking(waking.boxed());
        current.referee.hold_clock(now);
    }

    /// The mover's clock starts only now, so that it does not pay for the arena's work on any process.
    pub(super) fn start_thinking(&mut self) {
        let Some(current) = &mut self.current else { return };
        let Some(processes) = &mut current.processes else { return };
        let (seat, ply) = (current.referee.step().mover(), current.referee.step().plies());
        let before = processes.controls[seat].as_ref().map(Control::usage);
        processes.turn = before.map_or(Turn::None, |before| Turn::Thinking { seat, ply, before });
        let now = super::now();
        current.referee.start_clock(now);
        self.send_state(0..=1, now);
    }

    /// If this ruling has ended a turn, notes what the mover used, and pauses it. Between games, nobody is paused.
    pub(super) fn follow_ruling(&mut self, ruling: &Ruling, now: Instant) {
        let Some(current) = &mut self.current else { return };
        let (Some(processes), referee) = (&mut current.processes, &mut current.referee) else { return };
        if *ruling != Ruling::NewTurn && referee.thinking_for(now).is_some() {
            return;
        }
        let is_over = referee.verdict().is_some();
        match std::mem::replace(&mut processes.turn, Turn::None) {
            Turn::None => {}
            Turn::Waking(_) => referee.forget_unanswered(),
            Turn::Thinking { seat, ply, before } => {
                let Some(control) = &processes.controls[seat] else { return };
                let usage = if is_over { control.exact_usage() } else { control.usage() };
                referee.note_usage(ply, usage.since(before));
                if !is_over {
                    control.end_turn();
                }
            }
        }
        if is_over {
            current.processes.take().iter().flat_map(Processes::each).for_each(Control::resume);
        }
    }
}

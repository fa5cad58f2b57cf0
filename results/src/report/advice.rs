//! What to do about a forfeit.

use arena_games::Seat;
use arena_protocol::Reason;

use super::Symptom;
use crate::record::{Cause, Record};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Advice {
    SilentAfterError,
    TooSlow,
    TooSlowOrSilent,
    MachineWasBusy,
    StayPaused,
    SwapCoordinates,
    NameTheGame,
    SendOnlyJson,
    CheckTheEngine,
    PlayAValidAction,
    ExitedBeforeMoving,
    ExitedNormally,
    ReadTheOutput,
}

impl Advice {
    pub fn on(record: &Record, loser: Seat) -> Self {
        let has_code_error = Symptom::CodeError.is_in(record.output_of(loser));
        let has_moved = record.chosen_moves().any(|(_, mover)| mover == loser);
        match (record.cause, record.reason) {
            (Some(Cause::LateAnswer), _) => Self::TooSlow,
            (Some(Cause::WaitedForCpu), _) if !has_code_error => Self::MachineWasBusy,
            (Some(Cause::RanWhilePaused), _) => Self::StayPaused,
            (Some(Cause::SwappedCoordinates), _) => Self::SwapCoordinates,
            (Some(Cause::OtherGame), _) => Self::NameTheGame,
            (Some(Cause::NotJson), _) => Self::SendOnlyJson,
            (Some(Cause::GtpFailure), _) => Self::CheckTheEngine,
            (Some(Cause::NormalExit), _) if !has_code_error && !has_moved => Self::ExitedBeforeMoving,
            (Some(Cause::NormalExit), _) => Self::ExitedNormally,
            (_, Reason::Timeout) if has_code_error => Self::SilentAfterError,
            (_, Reason::Timeout) => Self::TooSlowOrSilent,
            (_, Reason::IllegalMove) => Self::PlayAValidAction,
            _ => Self::ReadTheOutput,
        }
    }

    /// It names a tournament's settings by their keys in its file, and those of other games by their flags.
    pub fn text(self, record: &Record) -> String {
        let [move_time, clock, restart, game, options] = match record.digests {
            Some(_) => ["`move_time`", "`clock`", "`restart = true`", "`game`", "`options`"],
            None => ["--move-time", "--clock", "--restart", "--game", "--option"],
        };
        match self {
            Self::SilentAfterError => "It seems that it had an error, and then never answered.".into(),
            Self::TooSlow => format!("Make it think for less time, or give it more with {move_time}."),
            Self::TooSlowOrSilent => format!(
                "It was too slow ({move_time} and {clock} set the limits), or it never answers: \
                 did its `deliberate` return None, or is its output not flushed?"
            ),
            Self::MachineWasBusy => format!(
                "Other programs had the CPU, so it may not be at fault. Play fewer games at once with -j, or give it more time with {move_time}."
            ),
            Self::StayPaused => "It may think only on its own turn. It must not arrange to be woken, as by SIGCONT.".into(),
            Self::SwapCoordinates => "Its x and y may be swapped: an action is [x, y], but the board is board[y][x].".into(),
            Self::NameTheGame => format!("It is written for another game; name that with {game}."),
            Self::SendOnlyJson => "Send only JSON. A stdio: agent must print anything else to standard error.".into(),
            Self::CheckTheEngine => format!("Is it an engine for this game, with these rules? See {game} and {options}."),
            Self::PlayAValidAction => "Answer with one of the state's valid_actions, without changing it.".into(),
            Self::ExitedBeforeMoving => format!(
                "It exited before its first move. Is it written for {}? If it plays only one game and exits, use {restart}.",
                record.game
            ),
            Self::ExitedNormally => {
                "Its output should show the exception. An SI2 agent logs one as \"Connection lost\", and exits with 0.".into()
            }
            Self::ReadTheOutput => "Its output should show why.".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use arena_protocol::Seated;

    use super::*;

    #[test]
    fn advice_follows_from_the_cause_and_never_from_the_words_of_the_detail() {
        let advice = |reason, cause, output: &str| {
            let detail = Some("it sent \"--game status 0 not JSON are x and y swapped?\"".to_owned());
            let output = Some(Seated::two(output.to_owned(), String::new()));
            let empty = Record::empty(String::new(), Seated::default(), "othello".into());
            Advice::on(&Record { reason, cause, detail, output, ..empty }, Seat::One)
        };
        assert_eq!(advice(Reason::IllegalMove, None, ""), Advice::PlayAValidAction);
        assert_eq!(advice(Reason::IllegalMove, Some(Cause::Unknown), ""), Advice::PlayAValidAction);
        assert_eq!(advice(Reason::IllegalMove, Some(Cause::OtherGame), ""), Advice::NameTheGame);
        assert_eq!(advice(Reason::Crash, None, ""), Advice::ReadTheOutput);
        assert_eq!(advice(Reason::Crash, Some(Cause::NormalExit), ""), Advice::ExitedBeforeMoving);
        assert_eq!(advice(Reason::Crash, Some(Cause::NormalExit), "Traceback"), Advice::ExitedNormally);
        assert_eq!(advice(Reason::Timeout, None, ""), Advice::TooSlowOrSilent);
        assert_eq!(advice(Reason::Timeout, None, "Traceback"), Advice::SilentAfterError);
        assert_eq!(advice(Reason::Timeout, Some(Cause::LateAnswer), "Traceback"), Advice::TooSlow);
    }
}

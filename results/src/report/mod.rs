//! An event in words, tables and plots. Nothing here prints or writes: it makes text.

mod advice;
mod agent_output;
mod analysis;
mod bracket;
mod conclusion;
mod duel;
mod figures;
mod forfeit;
mod grades;
mod interval_plot;
mod losses;
mod markdown;
mod match_report;
mod plots;
mod project;
mod rating_report;
mod repeating;
mod score_match;
mod score_rating;
mod scores;
mod sheets;
mod standings;
mod table;
mod team_page;
mod tournament_report;
mod tuning;

pub use self::agent_output::{LINES_SHOWN, Symptom, last_words, output_and_advice};
pub use self::analysis::{LOSSES_LEGEND, VALUES_LEGEND, marks_by_player, moves_table};
pub use self::conclusion::Conclusion;
pub use self::duel::{MatchSummary, results_table, verdict};
pub use self::forfeit::{Forfeits, check_command, describe_forfeit, forfeit_in_brief, output_of};
pub use self::losses::Losses;
pub use self::match_report::MatchReport;
pub use self::project::{AgentBrief, EventBrief, project_files};
pub use self::rating_report::{PlaceFigures, RatingReport};
pub use self::repeating::{game_flags, python_file};
pub use self::score_match::ScoreMatch;
pub use self::score_rating::ScoreRating;
pub use self::sheets::{moves_header, moves_rows};
pub use self::standings::{EventSummary, PrintedStanding, fixed, signed};
pub use self::table::Table;
pub use self::team_page::{Highlight, TeamPage};
pub use self::tournament_report::{MOST_COLUMNS, TournamentReport};
pub use self::tuning::TuningReport;

/// `1 game`, `2 games`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// At most this many characters of a text, with an ellipsis where there were more.
pub fn clipped(text: &str, most: usize) -> String {
    format!("{text:.most$}{}", if text.chars().nth(most).is_some() { "…" } else { "" })
}

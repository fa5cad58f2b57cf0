//! The files that teachers and students type.

use std::path::Path;

use encoding_rs::UTF_8;

use super::Parser;
use crate::runner::read_agent_folder;
use crate::runner::tournament::{RosterFile, TournamentFile};

const AGENT: &str =
    "# My agent\ncommand = \"stdio:./bot --book 'a b'\"\nsetup = [\"cc\", \"-o\", \"bot\", \"bot.c\"]\n";

const TOURNAMENT: &str = r#"game = "go"
options = { size = 9 }
format = "panel"
games = 20
roster = "teams.csv"
[defaults]
move_time = "5s"
memory = "2GiB"
[[agents]]
name = "own"
command = ["python", "a b.py"]
env = { DEPTH = "6" }
[[agents]]
name = "staff"
builtin = "level4"
panel = true
"#;

const ROSTER: &str = "Class of 2027\nName;Command;Move Time;clock;remote;members;Nr\n\
                      ada;\"python 'a.py'\";2s;1m+1s;;\"Ada, Al\";07\nbo;;;;yes;;\n";

const LEAGUE_TOP: &str = r#"roster = "teams.csv"
agents = [{ name = "easy", builtin = "easy", panel = true }]
defaults = { sandbox = true, cpus = 1, processes = 8, disk = "1MiB", total_memory = "1GiB" }
[league]
"#;

const LEAGUE_KEYS: [&str; 2] = [
    "deadline = 2027-03-01T23:59:00Z\nuploads_per_day = 10\nupload_size = \"100MiB\"\nteam_disk = \"1.5 GB\"\n",
    "deadline = \"2027-03-01 23:59+01:00\"\nsetup_network = true\npseudonyms = false\nmargin_of_error = 2.5\nmax_games = 40\n",
];

pub fn parsers() -> Vec<Parser> {
    vec![
        Parser::new("arena-toml", &[AGENT], |file| {
            in_folder(&[("arena.toml", file)], |folder| read_agent_folder(folder).is_ok())
        }),
        Parser::new("tournament", &[TOURNAMENT], |file| tournament(file, ROSTER.as_bytes())),
        Parser::new("roster", &[ROSTER], roster),
        Parser::new("league", &LEAGUE_KEYS, league),
    ]
}

pub fn in_folder(files: &[(&str, &[u8])], accepts: impl Fn(&Path) -> bool) -> bool {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    accepts(folder.path())
}

fn tournament(file: &[u8], roster: &[u8]) -> bool {
    let files = [("class.toml", file), ("teams.csv", roster)];
    in_folder(&files, |folder| TournamentFile::read(&folder.join("class.toml")).is_ok())
}

/// `collect` can add a team to it, and read it again.
fn roster(roster: &[u8]) -> bool {
    let is_edited = in_folder(&[("teams.csv", roster)], |folder| {
        let path = folder.join("teams.csv");
        let Ok(mut roster) = RosterFile::open(&path, UTF_8) else { return false };
        let row = roster.add_row("late");
        roster.set(row, "dir", "submissions/late");
        let Ok(Some(text)) = roster.changed_text() else { return false };
        std::fs::write(&path, text).unwrap();
        RosterFile::open(&path, UTF_8).map(|_| true).unwrap()
    });
    tournament(TOURNAMENT.as_bytes(), roster) & is_edited
}

fn league(keys: &[u8]) -> bool {
    let files = [("class.toml", &[LEAGUE_TOP.as_bytes(), keys].concat()[..]), ("teams.csv", b"name\nada\n")];
    in_folder(&files, |folder| TournamentFile::read_league(&folder.join("class.toml")).is_ok())
}

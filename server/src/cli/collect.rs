use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use arena_results::record::printable;
use arena_results::report::{Table, count};
use bytesize::ByteSize;
use clap::Args;
use encoding_rs::Encoding;
use serde_json::json;

use super::stdout::stdout;
use crate::collect::{Collection, ROSTER, Source, Status, Team};
use crate::runner::parse_encoding;

/// Unpack a class's submissions into a folder for each team, and write the roster. It runs none of their code
#[derive(Args)]
#[command(after_help = "Example: arena collect moodle.zip --out my_class")]
pub struct Collect {
    /// A zip from Moodle or Canvas, a folder of archives, or a folder of git clones
    source: PathBuf,
    /// Where to write submissions/ and teams.csv. Your edits to teams.csv are kept
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Refuse a submission that is larger than this when unpacked
    #[arg(long, value_name = "SIZE", default_value = "500MiB", value_parser = size)]
    max_size: u64,
    /// The encoding in which you have saved teams.csv, such as windows-1252
    #[arg(long, value_name = "NAME", default_value = "UTF-8", value_parser = parse_encoding)]
    roster_encoding: &'static Encoding,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn size(text: &str) -> Result<u64, &'static str> {
    let size =
        text.parse::<ByteSize>().ok().filter(|size| (ByteSize::kb(1)..=ByteSize::gib(7)).contains(size));
    size.map(|size| size.as_u64()).ok_or("write a size from 1KiB to 7GiB with its unit, such as 500MiB")
}

impl Collect {
    pub fn run(self) -> Result<()> {
        let out = self.out.canonicalize().unwrap_or_default();
        let is_in_the_way = |source: PathBuf| source == out || source.starts_with(out.join("submissions"));
        ensure!(
            !self.source.canonicalize().is_ok_and(is_in_the_way),
            "{} is where the teams' folders are written; move it, or name another --out",
            self.source.display()
        );
        let mut source = Source::open(&self.source, &out)?;
        let teams = Collection::open(&self.out, self.roster_encoding)?.add(&mut source, self.max_size);
        let teams = teams.with_context(|| format!("cannot collect {}", self.source.display()))?;
        if self.json {
            return Ok(writeln!(stdout(), "{}", json!({ "teams": teams, "skipped": source.skipped }))?);
        }
        source
            .skipped
            .iter()
            .for_each(|path| note!("warning: {} belongs to no team, so it was skipped", printable(path)));
        self.print(&teams)
    }

    fn print(&self, teams: &[Team]) -> Result<()> {
        let mut out = stdout();
        let with = |status| teams.iter().filter(move |team| team.status == status);
        let [new, changed, unchanged, refused] =
            [Status::New, Status::Changed, Status::Unchanged, Status::Refused]
                .map(|status| with(status).count());
        let all = count(teams.len() as u64, "team");
        writeln!(out, "{all}: {new} new, {changed} changed, {unchanged} unchanged, {refused} refused.")?;
        if changed > 0 {
            let names: Vec<_> = with(Status::Changed).map(|team| team.name.as_str()).collect();
            writeln!(out, "Changed: {}. Their earlier files are in the folder replaced.", names.join(", "))?;
        }
        let mut table = Table::new(["team", "result", "problem"]);
        for (team, problem) in teams.iter().filter_map(|team| Some((team, team.problem.clone()?))) {
            let result = if team.status == Status::Refused { "refused" } else { "no command" };
            table.push([team.name.clone(), result.to_owned(), problem]);
        }
        let roster = self.out.join(ROSTER);
        let roster = roster.strip_prefix(".").unwrap_or(&roster).display();
        if table.is_empty() {
            return Ok(writeln!(out, "The roster is {roster}.")?);
        }
        Ok(writeln!(
            out,
            "\n{table}\n\nA team with no command does not play. You can write its command in {roster}."
        )?)
    }
}

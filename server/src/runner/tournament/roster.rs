//! A roster: a spreadsheet's CSV, whose columns are an agent's keys.

use arena_results::event::Team;

use super::settings::{FIRST_KEYS, KEYS, MEMBERS};
use crate::runner::toml_values::likely_meant;

/// The cells of one row that are not empty, by key.
pub struct Row {
    pub line: usize,
    pub cells: Vec<(&'static str, String)>,
    /// From its other cells.
    pub team: Team,
}

#[derive(Default)]
pub struct Roster {
    pub rows: Vec<Row>,
    /// Each with its line.
    pub errors: Vec<(usize, String)>,
    /// Columns that are no key, such as students' numbers.
    pub others: Vec<String>,
    /// The lines whose `members` may have been split where they should not.
    pub doubtful_members: Vec<usize>,
}

/// `Move Time` is `move_time`.
pub fn key_of(heading: &str) -> String {
    heading
        .to_lowercase()
        .split([' ', '-', '_'])
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// The reader takes quotes as text where a space comes before them, as in `a, "b"`.
fn unquoted(cell: &str) -> &str {
    let within = cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    within.filter(|within| cell.starts_with(' ') && !within.contains('"')).unwrap_or(cell).trim()
}

/// The rows that are not empty, each with its line.
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut line, mut counted) = (1, 0);
    let rows = reader.into_records().flatten().map(move |record| {
        // The reader's position is before any blank lines that it skipped.
        let start = record.position().map_or(counted, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches('\n').len();
        line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
        (line, record.iter().map(|cell| unquoted(cell).to_owned()).collect::<Vec<_>>())
    });
    rows.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}

/// Without what a spreadsheet or a web page adds unseen.
pub fn plain_text(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ").replace('\u{200b}', "")
}

/// The header is the first row with a `name` column, which also tells the delimiter. Any title above it is skipped.
pub fn find_header(text: &str) -> Option<(u8, (usize, Vec<String>))> {
    let is_header = |cells: &[String]| cells.iter().any(|cell| key_of(cell) == "name");
    let headers = b",;\t".map(|delimiter| {
        rows(text, delimiter).find(|(_, cells)| is_header(cells)).map(|header| (delimiter, header))
    });
    headers.into_iter().flatten().min_by_key(|(_, (line, _))| *line)
}

pub fn read(text: &str) -> Roster {
    let text = &plain_text(text);
    let Some((delimiter, (header_line, header))) = find_header(text) else {
        let error =
            "no row has a column called name; the header names the columns: name, command, dir and so on";
        return Roster { errors: vec![(1, error.to_owned())], ..Roster::default() };
    };

    let mut roster = Roster::default();
    let keys = roster.read_header(header_line, &header);
    for (line, cells) in rows(text, delimiter).filter(|&(line, _)| line > header_line) {
        if cells.iter().skip(keys.len()).any(|cell| !cell.is_empty()) {
            let error = format!(
                "the row has more cells than the header; put a cell that contains {:?} in double quotes",
                char::from(delimiter)
            );
            roster.errors.push((line, error));
        } else if keys.iter().zip(&cells).any(|(key, cell)| key.is_some() && cell.contains('\n')) {
            roster
                .errors
                .push((line, "a cell runs over several lines; is a double quote not closed?".to_owned()));
        } else if cells != header {
            let team = roster.read_team(line, &header, &keys, &cells);
            let cells = keys
                .iter()
                .zip(cells)
                .filter_map(|(key, cell)| key.zip(Some(cell).filter(|cell| !cell.is_empty())));
            roster.rows.push(Row { line, cells: cells.collect(), team });
        }
    }
    roster
}

impl Roster {
    fn read_team(&mut self, line: usize, header: &[String], keys: &[Option<&str>], cells: &[String]) -> Team {
        let mut team = Team::default();
        for (index, heading) in header.iter().enumerate().filter(|&(index, _)| keys[index].is_none()) {
            let cell = cells.get(index).cloned().unwrap_or_default();
            if key_of(heading) == MEMBERS {
                self.doubtful_members.extend(Team::may_be_one_member(&cell).then_some(line));
                team.members.extend(Team::members_in(&cell));
            } else if !heading.is_empty() {
                team.columns.push((heading.clone(), cell));
            }
        }
        team
    }

    fn read_header(&mut self, line: usize, header: &[String]) -> Vec<Option<&'static str>> {
        let mut keys = Vec::new();
        for heading in header {
            let written = key_of(heading);
            let key = KEYS.into_iter().find(|&key| key == written);
            match (key, likely_meant(&written, &KEYS[..FIRST_KEYS])) {
                (Some(key), _) if keys.contains(&Some(key)) => {
                    self.errors.push((line, format!("there are two columns called {key}")))
                }
                // Beside a column with the right name, one with a like name is something else.
                (None, Some(meant)) if header.iter().all(|other| key_of(other) != meant) => {
                    self.errors.push((line, format!("there is no key {heading:?}; did you mean {meant}?")));
                }
                (None, _) if !heading.is_empty() && written != MEMBERS => self.others.push(heading.clone()),
                _ => {}
            }
            keys.push(key);
        }
        keys
    }
}

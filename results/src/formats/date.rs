//! The dates of SGF and PGN games.

use jiff::Timestamp;
use jiff::tz::Offset;

/// No record is older, so an earlier year is a placeholder such as 0001.
const FIRST_YEAR: i16 = 100;

/// The start of the first day of `2020-07-25,26` or `2020.07.25`. Other orders are ambiguous.
pub fn midnight(written: &str, warnings: &mut Vec<String>) -> Option<Timestamp> {
    // In SGF a comma begins another date, so `2020-07,08` is two months and no day.
    let first = written.split_once(',').map(|(first, _)| first).filter(|first| first.contains('-'));
    let first = first.unwrap_or(written);
    let year = |time| Offset::UTC.to_datetime(time).year();
    let start = whole_date(first);
    match start {
        Some(start) if !(FIRST_YEAR..=year(Timestamp::now()) + 1).contains(&year(start)) => {
            warnings.push(format!("the date {written:.32} is kept, though its year is unlikely"));
        }
        None if !first.split(',').all(leaves_out_the_day) => {
            warnings.push(format!(
                "the date {written:.32} cannot be read and is left out; write it as 2020-07-25"
            ));
        }
        _ => {}
    }
    start
}

fn whole_date(date: &str) -> Option<Timestamp> {
    let mut parts = date.split(|c: char| !c.is_ascii_digit());
    let year = parts.next().filter(|year| year.len() == 4)?;
    format!("{year}-{:0>2}-{:0>2}T00:00:00Z", parts.next()?, parts.next()?).parse().ok()
}

/// Both formats allow a date that is known only in part: `1985`, `2020-07`, `2025.??.??`.
fn leaves_out_the_day(date: &str) -> bool {
    let known = date.trim().trim_end_matches(['?', '.', '-']);
    match known.split(['.', '-']).collect::<Vec<_>>()[..] {
        [""] => true,
        [year] => year.len() == 4 && year.parse::<u16>().is_ok(),
        [year, month] => {
            leaves_out_the_day(year) && month.parse().is_ok_and(|month: u8| (1..=12).contains(&month))
        }
        _ => false,
    }
}

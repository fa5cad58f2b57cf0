//! How far a run has come, on standard error: a bar in a terminal, and otherwise a plain line now and then.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use arena_results::record::Record;
use arena_results::report::{Forfeits, count};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::stderr;

pub const LINE_PERIOD: Duration = Duration::from_secs(5);
pub const BAR_PERIOD: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: Option<ProgressBar>,
    total: Option<u64>,
    jobs: u64,
    began: Instant,
    /// How many games there were before this run, once its first has told.
    done_before: Option<u64>,
    next_showing: Instant,
}

impl Progress {
    pub fn new(total: Option<u64>, jobs: usize) -> Self {
        let bar = std::io::stderr().is_terminal().then(|| {
            let template = if total.is_some() {
                "{spinner} {bar:20} {prefix}\n  {msg}"
            } else {
                "{spinner} {prefix}\n  {msg}"
            };
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar =
                ProgressBar::new(total.unwrap_or(0)).with_style(style).with_finish(ProgressFinish::AndClear);
            bar.enable_steady_tick(BAR_PERIOD);
            bar.with_prefix("starting")
        });
        Self {
            bar,
            total,
            jobs: jobs as u64,
            began: Instant::now(),
            done_before: None,
            next_showing: Instant::now(),
        }
    }

    pub fn set_total(&mut self, total: u64) {
        if self.total.replace(total) != Some(total) {
            self.change_bar(move |bar| bar.set_length(total));
        }
    }

    /// Called after each game. `standing` is asked only where it is shown, which for quick games is seldom.
    pub fn show(&mut self, done: u64, standing: impl FnOnce() -> String) {
        let now = Instant::now();
        if now < self.next_showing && Some(done) != self.total {
            return;
        }
        let (began, done_before) = (self.began, *self.done_before.get_or_insert(done.saturating_sub(1)));
        let games = match self.total {
            // The first games end together, however many run at once, so they tell too little of the rate.
            Some(total) if done < total && done - done_before >= self.jobs => {
                let left = (now - began).mul_f64((total - done) as f64 / (done - done_before) as f64);
                format!("{done}/{total} games, {} left", HumanDuration(left))
            }
            Some(total) => format!("{done}/{total} games"),
            None => count(done, "game"),
        };
        let standing = standing();
        if self.bar.is_none() {
            self.note(&format!("{games}; {standing}"));
        }
        self.change_bar(move |bar| {
            bar.set_position(done);
            bar.set_prefix(games);
            bar.set_message(standing);
        });
        self.next_showing = now + if self.bar.is_some() { BAR_PERIOD } else { LINE_PERIOD };
    }

    /// Counts a game's forfeits, and tells of each that is the first of its kind.
    pub fn note_forfeits(&self, forfeits: &mut Forfeits, record: &Record) {
        for loser in forfeits.add(record) {
            self.note(&format!(
                "{} forfeited game {} (later forfeits like it are only counted): {}",
                record.players[loser],
                record.id,
                record.detail.as_deref().unwrap_or_default()
            ));
        }
    }

    /// A line that stays.
    pub fn note(&self, line: &str) {
        let (line, bar) = (line.to_owned(), self.bar.clone());
        stderr::line_later(move || {
            let print = || note!("{line}");
            bar.map_or_else(print, |bar| bar.suspend(print));
        });
    }

    /// A bar draws itself when it is changed, which blocks on a terminal that is paused.
    fn change_bar(&self, change: impl FnOnce(&ProgressBar) + Send + 'static) {
        if let Some(bar) = self.bar.clone() {
            stderr::try_later(move || change(&bar));
        }
    }
}

impl Drop for Progress {
    /// What is printed next comes after its lines.
    fn drop(&mut self) {
        self.change_bar(ProgressBar::finish_and_clear);
        stderr::flush();
    }
}

//! How far a run has come, on standard error: a bar in a terminal, and otherwise a plain line now and then.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

const LINE_PERIOD: Duration = Duration::from_secs(5);
const BAR_PERIOD: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: Option<ProgressBar>,
    total: Option<u64>,
    /// When this run began, and how many games there were by then.
    began: (Instant, u64),
    next_showing: Instant,
}

impl Progress {
    pub fn new(done: u64, total: Option<u64>) -> Self {
        let bar = stderr().is_terminal().then(|| {
            let template =
                if total.is_some() { "{spinner} {bar:20} {wide_msg}" } else { "{spinner} {wide_msg}" };
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(total.unwrap_or(0))
                .with_style(style)
                .with_position(done)
                .with_finish(ProgressFinish::AndClear);
            bar.enable_steady_tick(BAR_PERIOD);
            bar.with_message("playing the first game")
        });
        Self { bar, total, began: (Instant::now(), done), next_showing: Instant::now() }
    }

    /// `standing` is asked only where it is shown, which for quick games is seldom.
    pub fn show(&mut self, done: u64, standing: impl FnOnce() -> String) {
        let now = Instant::now();
        if now < self.next_showing && Some(done) != self.total {
            return;
        }
        let (began, done_before) = self.began;
        let line = match self.total {
            Some(total) if done < total && done > done_before => {
                let left = (now - began).mul_f64((total - done) as f64 / (done - done_before) as f64);
                format!("{done}/{total} games, {} left; {}", HumanDuration(left), standing())
            }
            Some(total) => format!("{done}/{total} games; {}", standing()),
            None => format!("{}; {}", crate::report::count(done, "game"), standing()),
        };
        match &self.bar {
            Some(bar) => {
                bar.set_position(done);
                bar.set_message(line);
            }
            None => self.note(&line),
        }
        self.next_showing = now + if self.bar.is_some() { BAR_PERIOD } else { LINE_PERIOD };
    }

    /// A line that stays.
    pub fn note(&self, line: &str) {
        // Nobody may be reading, which is no reason to stop the games.
        let print = || drop(writeln!(stderr(), "{line}"));
        self.bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
    }
}

//! Watches searches from another thread: shows how a long one is getting on, and ends it on Ctrl-C.

use std::io::{IsTerminal, stderr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use arena_agents::{Clock, Effort};
use arena_host::platform::Interruptions;
use arena_results::failure::Code;
use indicatif::{HumanCount, ProgressBar, ProgressFinish};

use crate::cli::progress::{BAR_PERIOD, LINE_PERIOD};

/// A search that is over sooner than this is never shown.
const QUIET: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Watch {
    clock: Clock,
    search: Mutex<Option<Search>>,
}

struct Search {
    label: String,
    effort: Arc<Effort>,
    began: Instant,
    next_showing: Instant,
    /// In a terminal, once the search is shown. Dropping it clears its line.
    spinner: Option<ProgressBar>,
}

impl Watch {
    /// Runs `work` on a thread of its own, which is not waited for after Ctrl-C: it may be blocked in reading.
    pub fn over(work: impl FnOnce(&Self) -> Result<()> + Send + 'static) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let watch = Arc::new(Self::default());
        let outcome = runtime.block_on(async {
            let (mut interruptions, shared) = (Interruptions::catch()?, Arc::clone(&watch));
            let mut work = tokio::task::spawn_blocking(move || work(&shared));
            loop {
                tokio::select! {
                    outcome = &mut work => return outcome?,
                    () = interruptions.next() => return Err(anyhow!(Code::Interrupted.because("interrupted"))),
                    () = tokio::time::sleep(BAR_PERIOD) => watch.current().iter_mut().for_each(Search::show),
                }
            }
        });
        watch.clock.stop();
        *watch.current() = None;
        runtime.shutdown_background();
        outcome
    }

    pub fn search<T>(&self, label: &str, search: impl FnOnce(&Effort) -> T) -> T {
        let (effort, began) = (Arc::new(Effort::new(&self.clock)), Instant::now());
        *self.current() = Some(Search {
            label: label.to_owned(),
            effort: Arc::clone(&effort),
            began,
            next_showing: began + QUIET,
            spinner: None,
        });
        let found = search(&effort);
        *self.current() = None;
        found
    }

    fn current(&self) -> MutexGuard<'_, Option<Search>> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Search {
    fn show(&mut self) {
        let now = Instant::now();
        if now < self.next_showing {
            return;
        }
        let (nodes, seconds) = (HumanCount(self.effort.nodes()), (now - self.began).as_secs());
        let line = format!("{}{nodes} nodes in {seconds} s so far; Ctrl-C stops", self.label);
        if stderr().is_terminal() {
            let spinner = || ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
            let spinner = self.spinner.get_or_insert_with(spinner);
            spinner.set_message(line);
            spinner.tick();
        } else {
            note!("{line}");
            self.next_showing = now + LINE_PERIOD;
        }
    }
}

//! Starts, drives and stops the server of a command that plays games.

use anyhow::{Result, bail};
use arena_host::platform::Interruptions;
use arena_host::runtime::block_on;
use arena_host::web::Server;
use arena_results::failure::Code;
use tokio::runtime::Runtime;

pub const INTERRUPTED_AGAIN: &str = "interrupted again before the last games were stored";

/// A server, and the runtime that drives it during each call.
pub struct EventServer {
    pub server: Server,
    interruptions: Interruptions,
    second_interruption: SecondInterruption,
    runtime: Runtime,
}

impl EventServer {
    /// For so many games at once.
    pub fn start(jobs: usize, start: impl FnOnce() -> Result<Server>) -> Result<Self> {
        // Agents inherit the limit, and some languages start slowly under a huge one, so it is raised only as needed.
        let _ = rlimit::increase_nofile_limit(4096 + 32 * jobs as u64);
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(jobs + 8)
            .build()?;
        let context = runtime.enter();
        let (interruptions, second_interruption) = (Interruptions::catch()?, SecondInterruption::catch()?);
        tokio::spawn(arena_host::time::watch_for_stalls());
        let server = start()?;
        drop(context);
        Ok(Self { server, interruptions, second_interruption, runtime })
    }

    pub fn run<T>(&mut self, work: impl AsyncFnOnce(&Server, &mut Interruptions) -> Result<T>) -> Result<T> {
        block_on(
            &self.runtime,
            self.second_interruption.cuts_short(work(&self.server, &mut self.interruptions)),
        )
    }

    /// Stops the server. An error in `outcome` comes before one in that.
    pub fn close<T>(mut self, outcome: Result<T>) -> Result<T> {
        let stopped = block_on(&self.runtime, self.second_interruption.cuts_short(self.server.stop()));
        // A built-in agent may still be thinking about a game that was cut short.
        self.runtime.shutdown_background();
        outcome.and_then(|value| stopped.map(|()| value))
    }
}

/// A second Ctrl-C ends any wait, since another program may keep the database locked for ever.
struct SecondInterruption {
    interruptions: Interruptions,
    count: u8,
}

impl SecondInterruption {
    fn catch() -> Result<Self> {
        Ok(Self { interruptions: Interruptions::catch()?, count: 0 })
    }

    async fn cuts_short<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let second_interruption = async {
            while self.count < 2 {
                self.interruptions.next().await;
                self.count += 1;
            }
        };
        tokio::select! {
            outcome = work => outcome,
            () = second_interruption => bail!(Code::Interrupted.because(INTERRUPTED_AGAIN)),
        }
    }
}

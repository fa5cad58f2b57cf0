//! Games whose rules run in a process of their own: a Python class, or a program in any language.
//!
//! - `source`: where the rules are, and the commands that run them
//! - `process`, `line`: the JSON lines to and from one process
//! - `rules`: what the rules say of themselves, and their processes
//! - `request`: a game as they are asked about it
//! - `position`: a game as a [`Step`](super::Step)
//! - `choices`: other options and openings
//! - `agent`, `analysis`: what the searching processes do
//! - `check`: `arena check-game`
//! - `scripted`: a game with no process, for fuzzing

mod agent;
mod analysis;
pub mod check;
mod choices;
mod failure;
mod line;
mod position;
mod process;
mod request;
mod rules;
mod scripted;
mod source;

use std::sync::LazyLock;

use tokio::runtime::{Builder, Handle};

pub use self::agent::LoadedAgent;
pub use self::failure::{Failure, FailureKind};
pub use self::position::Position;
pub use self::rules::Rules;
pub use self::scripted::scripted;
pub use self::source::{SHIPPED, Source};

/// All processes are talked to from this one thread. It is not the referee's, so large replies delay no native game.
pub static RUNTIME: LazyLock<Handle> = LazyLock::new(|| {
    let runtime =
        Builder::new_current_thread().enable_all().build().expect("a runtime needs only a few files");
    let handle = runtime.handle().clone();
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    handle
});

/// Starts the work on that thread. It goes on even if nobody waits, so no process is left halfway through a reply.
fn in_background<T: Send + 'static>(
    work: impl Future<Output = Result<T, Failure>> + Send + 'static,
) -> impl Future<Output = Result<T, Failure>> {
    let task = RUNTIME.spawn(work);
    async { task.await.unwrap_or_else(|_| Err(Failure::fault("the arena had an internal error"))) }
}

/// The same for a thread that may block.
fn wait_for<T: Send + 'static>(
    work: impl Future<Output = Result<T, Failure>> + Send + 'static,
) -> Result<T, Failure> {
    pollster::block_on(tokio::task::unconstrained(in_background(work)))
}

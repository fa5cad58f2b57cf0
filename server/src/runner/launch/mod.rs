//! Agents as processes: naming, starting, listening to and ending them.

mod gtp;
mod output;
mod platform;
mod process;
mod program;
mod stdio;

pub use self::gtp::bridge as gtp_bridge;
pub use self::platform::{is_out_of_resources, quote};
pub use self::process::Process;
pub use self::program::{Program, Wire};
pub use self::stdio::bridge as stdio_bridge;

/// Told once an agent is ready to play, or why it cannot.
pub type Started = tokio::sync::oneshot::Sender<Result<(), String>>;

//! Agents as processes: naming, starting, listening to and ending them.

mod confinement;
pub mod gtp;
mod java;
mod mounts;
mod output;
mod process;
mod program;
mod proxy;
mod sandbox;
mod stdio;

pub use self::confinement::Confinement;
pub use self::output::Output;
pub use self::process::Process;
pub use self::program::{Program, SeatAddress, Wire};
pub use self::sandbox::{Network, Sandbox};
pub use self::stdio::bridge as stdio_bridge;

/// Told once an agent is ready to play.
pub type Started = tokio::sync::oneshot::Sender<()>;

/// Inside a sandbox: runs an agent, carries its connection to `socket`, and returns its exit status.
pub fn relay(socket: &std::path::Path, argv: &[std::ffi::OsString]) -> std::io::Result<u8> {
    crate::platform::relay_inwards(socket, sandbox::PORT, argv)
}

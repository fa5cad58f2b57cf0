//! Agents as programs: naming them, and making the commands that start them.

mod confinement;
pub mod gtp;
pub mod limit_values;
mod mounts;
mod program;
mod proxy;
mod sandbox;

pub use self::confinement::{Confinement, SetupLimits};
pub use self::program::{AGENT_FILE, Folder, Program, SeatAddress, Wire, folder_name};
pub use self::sandbox::{HELD_BACK, Network, Sandbox};

/// Inside a sandbox: runs an agent, carries its connection to `socket`, and returns its exit status.
pub fn relay(socket: &std::path::Path, argv: &[std::ffi::OsString]) -> std::io::Result<u8> {
    arena_host::platform::relay_inwards(socket, sandbox::PORT, argv)
}

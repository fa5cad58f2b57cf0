//! All that the arena does differently on Unix and on Windows.

mod activity;
mod exit;
mod free_memory;
#[cfg_attr(not(target_os = "linux"), path = "no_limits.rs")]
pub mod limits;
mod proc;
#[cfg(unix)]
mod relay;
mod tree;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use arena_results::platform::{join, make_writable, quote};

pub use self::activity::is_at_work;
pub use self::exit::Exit;
pub use self::free_memory::free_memory;
pub use self::tree::{Footprint, Tree, Usage, adopt_orphans, can_pause};
#[cfg(windows)]
pub use self::windows::*;
#[cfg(unix)]
pub use self::{relay::*, unix::*};

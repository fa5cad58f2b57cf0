//! All that the arena does differently on Unix and on Windows.

mod activity;
mod exit;
#[cfg(unix)]
mod relay;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use arena_results::platform::{make_writable, quote};

pub use self::activity::is_at_work;
pub use self::exit::Exit;
#[cfg(windows)]
pub use self::windows::*;
#[cfg(unix)]
pub use self::{relay::*, unix::*};

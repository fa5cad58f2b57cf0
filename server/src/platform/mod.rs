//! All that the arena does differently on Unix and on Windows.

mod activity;
mod file_id;
#[cfg(unix)]
mod relay;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use self::activity::is_at_work;
pub use self::file_id::file_id;
#[cfg(windows)]
pub use self::windows::*;
#[cfg(unix)]
pub use self::{relay::*, unix::*};

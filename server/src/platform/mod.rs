//! All that the arena does differently on Unix and on Windows.

mod file_id;
#[cfg(unix)]
mod relay;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use self::file_id::file_id;
#[cfg(windows)]
pub use self::windows::*;
#[cfg(unix)]
pub use self::{relay::*, unix::*};

//! All that the arena does differently on Unix and on Windows.

#[cfg(unix)]
mod relay;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(windows)]
pub use self::windows::*;
#[cfg(unix)]
pub use self::{relay::*, unix::*};

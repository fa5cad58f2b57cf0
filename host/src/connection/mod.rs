//! Carries messages to and from one client, over a WebSocket or a pipe. It knows nothing of games.

mod frame;
mod pipe;
mod socket;
mod stream;

pub use self::frame::{Frame, encode};
pub use self::pipe::{Pipe, PipeEnd};
pub use self::socket::{CloseCode, Departure, MAX_MESSAGE_BYTES, Socket};

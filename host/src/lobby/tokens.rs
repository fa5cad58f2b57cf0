//! Secrets by which the runner's agents find their own seats.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arena_protocol::ErrorCode;
use arena_results::record::GameName;
use tokio::sync::mpsc;

use crate::connection::{CloseCode, Socket};

/// A connection that bore a token's secret, and what matters of its hello.
pub struct Arrival {
    pub socket: Box<Socket>,
    pub resumable: bool,
    pub game: Option<GameName>,
    pub games: Option<NonZeroU32>,
}

#[derive(Clone, Default)]
pub struct Tokens(Arc<Mutex<HashMap<String, mpsc::Sender<Arrival>>>>);

/// Good until it is dropped.
pub struct Token {
    pub secret: String,
    pub arrivals: mpsc::Receiver<Arrival>,
    tokens: Tokens,
}

impl Tokens {
    pub fn issue(&self, secret: String) -> Token {
        let (sender, arrivals) = mpsc::channel(4);
        self.lock().insert(secret.clone(), sender);
        Token { secret, arrivals, tokens: self.clone() }
    }

    pub fn is_valid(&self, secret: &str) -> bool {
        self.lock().contains_key(secret)
    }

    /// Hands a connection to whoever holds the token, or turns it away.
    pub fn redeem(&self, secret: &str, arrival: Arrival) {
        let refused = match self.lock().get(secret) {
            Some(sender) => sender.try_send(arrival).err().map(|error| error.into_inner()),
            None => Some(arrival),
        };
        if let Some(Arrival { socket, .. }) = refused {
            socket.refuse(
                CloseCode::Policy,
                ErrorCode::Unauthorized.because("this token is not valid for any seat"),
            );
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, mpsc::Sender<Arrival>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.tokens.lock().remove(&self.secret);
    }
}

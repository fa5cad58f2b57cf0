//! Secrets by which the runner's agents find their own seats.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arena_games::GameKind;
use arena_protocol::ErrorCode;
use tokio::sync::mpsc;

use crate::table::{CloseCode, Link};

/// A connection that bore a ticket's secret, and what matters of its hello.
pub struct Arrival {
    pub link: Box<Link>,
    pub resumable: bool,
    pub game: Option<GameKind>,
    pub games: Option<NonZeroU32>,
}

#[derive(Clone, Default)]
pub struct Tickets(Arc<Mutex<HashMap<String, mpsc::Sender<Arrival>>>>);

/// Good until it is dropped.
pub struct Ticket {
    pub secret: String,
    pub arrivals: mpsc::Receiver<Arrival>,
    tickets: Tickets,
}

impl Tickets {
    pub fn issue(&self, secret: String) -> Ticket {
        let (door, arrivals) = mpsc::channel(4);
        self.lock().insert(secret.clone(), door);
        Ticket { secret, arrivals, tickets: self.clone() }
    }

    pub fn is_valid(&self, secret: &str) -> bool {
        self.lock().contains_key(secret)
    }

    /// Hands a connection to whoever holds the ticket, or turns it away.
    pub fn redeem(&self, secret: &str, arrival: Arrival) {
        let refused = match self.lock().get(secret) {
            Some(door) => door.try_send(arrival).err().map(|error| error.into_inner()),
            None => Some(arrival),
        };
        if let Some(Arrival { link, .. }) = refused {
            link.refuse(CloseCode::Policy, ErrorCode::Unauthorized.because("no seat waits for this token"));
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, mpsc::Sender<Arrival>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.tickets.lock().remove(&self.secret);
    }
}

//! What the players of a room say, and who may read it.

use std::collections::VecDeque;
use std::time::Instant;

use arena_protocol::{ChatLine, ErrorCode};

use super::rate_limit::RateLimit;
use super::{RoomKind, Table};
use crate::referee::Message;

const LINES_KEPT: usize = 50;

#[derive(Default)]
pub(super) struct Chat(VecDeque<ChatLine>);

impl Chat {
    /// 0 while nothing has been said.
    pub fn last_id(&self) -> u64 {
        self.0.back().map_or(0, |line| line.id)
    }

    fn add(&mut self, name: String, text: String) {
        let id = self.last_id() + 1;
        if self.0.len() == LINES_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(ChatLine { id, name, text });
    }

    fn lines_after(&self, id: u64) -> Vec<ChatLine> {
        self.0.iter().filter(|line| line.id > id).cloned().collect()
    }
}

impl Table {
    pub(super) fn say(&mut self, index: usize, text: String, now: Instant) {
        let speaker = &mut self.occupants[index];
        if !speaker.chat.spend(now) {
            let limit =
                format!("chat is limited to {} lines at once, and then one a second", RateLimit::BURST);
            return self.send_error(index, ErrorCode::RateLimited.because(limit), now);
        }
        let name = speaker.name().to_owned();
        if let Some(opponent) = self.opponent_of_mut(index) {
            opponent.send(&Message::Chat { name: name.clone(), text: text.clone() });
        }
        self.chat.add(name, text);
        (0..self.occupants.len()).for_each(|index| self.send_chat_log(index));
        self.spectators.notify();
    }

    pub(super) fn spectators_chat(&self) -> Vec<ChatLine> {
        let is_private = self.room.kind == RoomKind::Unlisted || self.room.kind.hides_players_text();
        if is_private { Vec::new() } else { self.chat.lines_after(0) }
    }

    /// In an unlisted room, gives a person what has been said since they joined.
    pub(super) fn send_chat_log(&mut self, index: usize) {
        let occupant = &mut self.occupants[index];
        if self.room.kind == RoomKind::Unlisted && occupant.is_human() {
            occupant.send(&Message::ChatLog { lines: self.chat.lines_after(occupant.joined_after_line) });
        }
    }
}

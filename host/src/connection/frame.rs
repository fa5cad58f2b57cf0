//! A message as it is sent: serialised and framed once, however many sockets it goes to.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};
use tokio_util::bytes::{Buf, Bytes};
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Data, OpCode};

/// Of a frame from a server, which has no mask.
const LONGEST_HEADER: usize = 10;

/// It is cheap to clone.
#[derive(Clone)]
pub struct Frame {
    bytes: Bytes,
    header_len: usize,
}

impl Frame {
    pub fn json(&self) -> &[u8] {
        &self.bytes[self.header_len..]
    }

    pub(super) fn into_bytes(self) -> Bytes {
        self.bytes
    }
}

pub fn encode(message: &impl Serialize) -> Frame {
    // Room for most states, which spares growing the buffer three times for each.
    let mut bytes = Vec::with_capacity(768);
    bytes.extend([0; LONGEST_HEADER]);
    message
        .serialize(&mut Serializer::with_formatter(&mut bytes, WholeRows))
        .expect("messages have string keys");

    let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
    let json_len = (bytes.len() - LONGEST_HEADER) as u64;
    let header_len = header.len(json_len);
    let start = LONGEST_HEADER - header_len;
    header.format(json_len, &mut &mut bytes[start..]).expect("there is room for it");
    let mut bytes = Bytes::from(bytes);
    bytes.advance(start);
    Frame { bytes, header_len }
}

/// Compact JSON, in which a board's row takes one write and not two for each cell.
struct WholeRows;

impl Formatter for WholeRows {
    fn write_byte_array<W: Write + ?Sized>(&mut self, writer: &mut W, numbers: &[u8]) -> io::Result<()> {
        let mut row = [b','; 64];
        let end = 2 * numbers.len();
        if !(1..row.len()).contains(&end) || numbers.iter().any(|&number| number > 9) {
            return CompactFormatter.write_byte_array(writer, numbers);
        }
        row.chunks_exact_mut(2).zip(numbers).for_each(|(pair, number)| pair[1] = b'0' + number);
        (row[0], row[end]) = (b'[', b']');
        writer.write_all(&row[..=end])
    }
}

#[cfg(test)]
mod tests {
    use arena_games::{AnyGame, GameKind, Options, Seat};
    use arena_protocol::{Message, State, TimeLeft};
    use tungstenite::WebSocket;
    use tungstenite::protocol::Role;

    use super::*;

    #[test]
    fn a_client_reads_the_plain_json_of_a_message_of_any_length() {
        let starts: Vec<_> =
            GameKind::ALL.iter().map(|&kind| AnyGame::new(kind, &Options::new()).unwrap()).collect();
        let large =
            AnyGame::new("go".parse().unwrap(), &Options::from_iter([("size".into(), 19.into())])).unwrap();
        let states = starts.iter().chain([&large]).map(|game| {
            Message::State(State {
                game: game.kind(),
                options: Default::default(),
                first_player: Seat::One,
                turn_id: 1,
                moves: Some("".into()),
                time: TimeLeft::default(),
                position: game.snapshot(),
            })
        });
        // A header grows at 126 bytes and at 64 KiB.
        let chats = (60..130)
            .chain(65_490..65_520)
            .map(|len| Message::Chat { name: "é".into(), text: "x".repeat(len) });
        for message in states.chain(chats) {
            let (text, plain) = (encode(&message), serde_json::to_string(&message).unwrap());
            assert_eq!(text.json(), plain.as_bytes());
            let mut client =
                WebSocket::from_raw_socket(io::Cursor::new(text.into_bytes().to_vec()), Role::Client, None);
            assert_eq!(client.read().unwrap(), plain.into());
        }
    }
}

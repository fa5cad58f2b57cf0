use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use arena_games::AnyGame;
use tungstenite::client::IntoClientRequest;
use tungstenite::http::HeaderName;
use tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use super::{TIMEOUT, Value, has, json, list, text, with};

/// An agent, a person or a spectator.
pub struct Client {
    socket: WebSocket<TcpStream>,
    /// The last `setup` that it read.
    pub setup: Value,
    /// The last `state` that it read.
    pub state: Value,
}

/// Connecting and sending.
impl Client {
    /// The error is the HTTP status of a refusal. Whatever `Host` says, it connects to `address`.
    pub fn connect(address: SocketAddr, path: &str, headers: &[(&str, &str)]) -> Result<Self, u16> {
        let mut request = format!("ws://{address}{path}").into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(name.parse::<HeaderName>().unwrap(), value.parse().unwrap());
        }
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream.set_write_timeout(Some(TIMEOUT)).unwrap();
        let config = WebSocketConfig::default().read_buffer_size(4096);
        match tungstenite::client::client_with_config(request, stream, Some(config)) {
            Ok((socket, _)) => Ok(Self { socket, setup: Value::Null, state: Value::Null }),
            Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status().as_u16()),
            Err(error) => panic!("no handshake: {error}"),
        }
    }

    /// Says an agent's hello, and reads the `setup`.
    #[track_caller]
    pub fn join(mut self, hello: Value) -> Self {
        self.send(with(json!({"client": "agent"}), &hello));
        self.expect("setup");
        self
    }

    pub fn wait_up_to(&self, time: Duration) {
        self.socket.get_ref().set_read_timeout(Some(time)).unwrap();
    }

    /// Returns whether it could be sent.
    pub fn try_send(&mut self, frame: impl Into<Message>) -> bool {
        self.socket.send(frame.into()).is_ok()
    }

    #[track_caller]
    pub fn send(&mut self, message: impl ToString) {
        assert!(self.try_send(message.to_string()), "the connection is closed");
    }

    /// Sends an action that has no fields.
    #[track_caller]
    pub fn act(&mut self, action: &str) {
        self.send(json!({"action": action}));
    }

    /// The message for a move in text notation, as an answer to the last `state`.
    pub fn answer(&self, notation: &str) -> Value {
        let kind = text(&self.setup["game"]).parse().unwrap();
        let game = AnyGame::new(kind, self.setup["options"].as_object().unwrap()).unwrap();
        self.answer_with(&json!(game.read_move(notation).unwrap().fields()))
    }

    /// The message for one of the `valid_actions`. Only a `protocol` client echoes the `turn_id`.
    pub fn answer_with(&self, action: &Value) -> Value {
        let numbers = action.as_array().map_or(std::slice::from_ref(action), Vec::as_slice);
        let mut answer = json!({"action": if numbers.is_empty() { "pass" } else { "move" }});
        for (field, number) in list(&self.setup["action_fields"]).iter().zip(numbers) {
            answer[text(field)] = number.clone();
        }
        if self.setup["resume_key"].is_string() {
            answer["turn_id"] = self.state["turn_id"].clone();
        }
        answer
    }

    #[track_caller]
    pub fn play(&mut self, notation: &str) {
        self.send(self.answer(notation));
    }

    /// Closes with this code, and waits until the server has seen it.
    pub fn close(mut self, code: u16) {
        self.socket.close(Some(CloseFrame { code: code.into(), reason: "".into() })).unwrap();
        while self.socket.read().is_ok() {}
    }

    /// Drops the connection with no close frame. Returns the `setup`, with which to resume.
    pub fn cut(self) -> Value {
        self.setup
    }
}

/// Reading.
impl Client {
    #[track_caller]
    pub fn next(&mut self) -> Value {
        let frame = self.frame();
        self.note(frame)
    }

    /// The very next message, which must be of this type.
    #[track_caller]
    pub fn expect(&mut self, kind: &str) -> Value {
        let message = self.next();
        assert_eq!(message["type"], kind, "in {message}");
        message
    }

    /// Skips to the next message of this type.
    #[track_caller]
    pub fn until(&mut self, kind: &str) -> Value {
        self.sees(json!({"type": kind}))
    }

    /// Skips to the next message that has the fields of this pattern.
    #[track_caller]
    pub fn sees(&mut self, pattern: Value) -> Value {
        loop {
            let message = self.next();
            if has(&message, &pattern) {
                return message;
            }
        }
    }

    /// Reads the `setup` and the first `state` of a game.
    #[track_caller]
    pub fn next_game(&mut self) -> Value {
        self.expect("setup");
        self.expect("state")
    }

    /// All that comes before the answer to a ping, by when the table has dealt with all that this client sent.
    #[track_caller]
    pub fn pending(&mut self) -> Vec<Value> {
        assert!(self.try_send(Message::Ping("there?".into())));
        let mut messages = Vec::new();
        loop {
            match self.frame() {
                Message::Pong(_) => return messages,
                frame => messages.push(self.note(frame)),
            }
        }
    }

    #[track_caller]
    pub fn assert_quiet(&mut self) {
        assert_eq!(json!(self.pending()), json!([]));
    }

    /// Skips to the close frame, and returns its code and reason.
    #[track_caller]
    pub fn closed(mut self) -> (u16, String) {
        loop {
            if let Message::Close(Some(CloseFrame { code, reason })) = self.frame() {
                return (code.into(), reason.to_string());
            }
        }
    }

    pub fn is_to_move(&self) -> bool {
        self.state["current_turn"] == self.setup["player_id"]
    }

    /// Answers each of its turns with the first valid action, and returns the `game_over`.
    #[track_caller]
    pub fn play_game(&mut self) -> Value {
        loop {
            let message = self.next();
            match text(&message["type"]) {
                "state" if self.is_to_move() => self.send(self.answer_with(&message["valid_actions"][0])),
                "game_over" => return message,
                "error" => panic!("{message}"),
                _ => {}
            }
        }
    }

    #[track_caller]
    fn frame(&mut self) -> Message {
        match self.socket.read() {
            Ok(frame) => frame,
            Err(error) => panic!("no message came: {error}"),
        }
    }

    #[track_caller]
    fn note(&mut self, frame: Message) -> Value {
        let Message::Text(json) = frame else { panic!("expected a message, not {frame:?}") };
        let message: Value = json.parse().unwrap();
        match text(&message["type"]) {
            "setup" => self.setup = message.clone(),
            "state" => self.state = message.clone(),
            _ => {}
        }
        message
    }
}

/// Has each of the pair read the `setup` and the first `state` of a game.
#[track_caller]
pub fn next_game(pair: &mut [Client; 2]) {
    for agent in pair {
        agent.next_game();
    }
}

/// Has whoever is to move play each of these moves. Returns what each of the pair is sent after the last.
#[track_caller]
pub fn play_moves(pair: &mut [Client; 2], moves: &str) -> [Value; 2] {
    let mut replies = [Value::Null, Value::Null];
    for notation in moves.split_whitespace() {
        pair.iter_mut().find(|agent| agent.is_to_move()).unwrap().play(notation);
        replies = [pair[0].next(), pair[1].next()];
    }
    replies
}

/// Plays a game out, with moves that depend only on the position. Returns all that each of the pair is sent, from
/// the present `state` to the `game_over`.
#[track_caller]
pub fn play_out(pair: &mut [Client; 2]) -> [Vec<Value>; 2] {
    let mut seen = pair.each_ref().map(|agent| vec![agent.state.clone()]);
    while seen[0].last().unwrap()["type"] == "state" {
        let mover = pair.iter_mut().find(|agent| agent.is_to_move()).unwrap();
        let actions = list(&mover.state["valid_actions"]);
        mover.send(mover.answer_with(&actions[text(&mover.state["moves"]).len() % actions.len()]));
        for (agent, seen) in pair.iter_mut().zip(&mut seen) {
            seen.push(agent.next());
        }
    }
    seen
}

/// Has the one at this index resign, and returns each one's `game_over`.
#[track_caller]
pub fn resign(pair: &mut [Client; 2], index: usize) -> [Value; 2] {
    pair[index].act("resign");
    [pair[0].expect("game_over"), pair[1].expect("game_over")]
}

//! The lines that a loaded game's rules send.

use std::sync::Arc;

use arena_games::Seat;
use arena_host::connection::encode;
use arena_host::rules::loaded::scripted;
use arena_host::rules::{Step, Viewer};
use arena_protocol::Reason;
use arena_results::record::{Record, Shown, winner_by};

use super::{Parser, records};

const GAMES: [&str; 4] = [
    r#"{"name":"nim","digest":"a1","title":"Nim","sides":["A","B"],"options":{"n":2},"choices":{"n":[2,3]},"warnings":["w"]}
a print
{"working":true}
{"current_turn":1,"valid_actions":["a1","b1"],"view":{"board":[[0,"K"],[1,null]]},"drawing":{"board_style":"hexagons","pieces":{"K":{"seat":1,"text":"K","fill":"red"}},"edge_colours":{"top":1}}}
{"current_turn":2,"payoffs":[1,0],"view":{"score":[1,0.5]}}"#,
    r#"{"name":"bet","digest":"a1","hidden":true,"chance":true,"ranked_by":"score"}
{"current_turn":2,"valid_actions":["call"],"forfeit_scores":[-1,-1],"seat_views":[{"card":1},{"card":2}]}
{"current_turn":1,"payoffs":[2,-2]}"#,
    r#"{"name":"walk","digest":"a1","seats":1,"reads_actions":true}
{"current_turn":1,"valid_actions":["N"],"written_actions":[{"go":"N"}],"forfeit_scores":[-9],"setup":{"map":[1]},"view":{"score":0}}
{"current_turn":1,"payoffs":[5]}"#,
    r#"{"name":"nim","digest":"a1"}
{"current_turn":1,"valid_actions":["1"]}
{"error":"it broke","traceback":"line 1","later_moves":"1 2","refused":true,"bad_options":"n","bad_message":"x"}"#,
];

const PICTURES: [&str; 2] = [
    r##"{"picture":[{"shape":"rect","x":0,"y":0,"width":2,"height":1.5,"radius":0.1,"fill":"#444","action":"a"},{"shape":"circle","x":1,"y":1,"radius":0.4,"stroke":2,"stroke_width":1}]}"##,
    r#"{"seat_pictures":[[{"shape":"line","x1":0,"y1":0,"x2":1,"y2":1},{"shape":"polygon","points":[[0,0],[1,0],[0,1]]}],[{"shape":"text","x":0,"y":0,"text":"A","size":1}]]}"#,
];

pub fn parsers() -> Vec<Parser> {
    vec![Parser::new("rules", &GAMES, plays), Parser::new("picture", &PICTURES, picture)]
}

fn picture(drawing: &[u8]) -> bool {
    let start = br#"{"name":"art","digest":"a1","hidden":true}
{"current_turn":1,"valid_actions":["a"],"drawing":"#;
    plays(&[start, drawing, b"}\n", br#"{"current_turn":1,"payoffs":[0,0]}"#].concat())
}

/// Each position can be sent to everybody, and a finished game can be imported.
fn plays(lines: &[u8]) -> bool {
    let positions = scripted(lines);
    for position in &positions {
        let player = |&seat: &Seat| Viewer::Player { seat, id: seat, is_person: true };
        let players = position.game().seats().iter().map(player);
        for viewer in players.chain([Shown::Public, Shown::Everything].map(Viewer::Spectator)) {
            encode(&position.view(viewer));
        }
        position.diagram();
    }
    if let Some((last, payoffs)) = positions.last().and_then(|last| Some((last, last.payoffs()?))) {
        let record = last.record("a1".into(), last.game().sides().map(|&side| side.to_owned()));
        let rules = last.game().label().map(Arc::clone);
        let (times_ms, info) = (vec![0; last.plies()], vec![None; last.plies()]);
        records::check(&Record {
            rules,
            winner: winner_by(&payoffs),
            reason: Reason::Finished,
            times_ms,
            info,
            ..record
        });
    }
    !positions.is_empty()
}

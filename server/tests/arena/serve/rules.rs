//! The rules, as far as they show on the wire.

use crate::support::*;

/// A pair that has had all but the last few of these Othello moves as its opening, and those that are left.
fn othello_near_the_end(arena: &Arena, moves: &str, left: usize) -> ([Client; 2], Vec<String>) {
    let (opening, rest) = moves.split_at(moves.len() - 2 * left);
    (arena.pair(json!({"opening": opening})), (0..left).map(|nth| rest[2 * nth..][..2].to_owned()).collect())
}

#[test]
fn othello_at_32_to_32_is_a_draw() {
    let arena = Arena::start("");
    let moves = "d3c3e6f6g6e3f5d6c5b4d7g5c4c7e2h6h5e1b5c8f7b6a6d2d8f4a3h7g3e7\
                 h4g7f2c6c1g2h2f3b8b3f8d1h8h3c2g1a4h1g4a5b2b1a7b7a1a2f1a8g8e8";
    let (mut pair, last) = othello_near_the_end(&arena, moves, 1);
    assert_has!(play_moves(&mut pair, &last[0])[0], {
        "type": "game_over", "message": "Draw (32-32)!", "winner": null, "reason": "finished", "score": [32, 32],
        "scores": {"1": 0, "2": 0},
    });
}

#[test]
fn othello_ends_when_a_side_is_wiped_out() {
    let arena = Arena::start("");
    let [over, _] = play_moves(&mut arena.pair(json!({})), "e6 f4 e3 f6 g5 d6 e7 f5 c5");
    assert_has!(over, {"type": "game_over", "winner": 1, "reason": "finished", "score": [13, 0]});
}

#[test]
fn the_turn_stays_when_an_othello_side_is_skipped_twice_running() {
    let arena = Arena::start("");
    let moves = "f5d6c3g5g6f3g4c4c5f6e3h7g3b2f4c6b3h4c2b4g7h8e6d1g8d2b6h3h2\
                 f7e8g2f2e7a4f1e1b5a2d7e2a7c7d3b7c8f8g1h6a6h5a3c1d8b8h1b1";
    let (mut pair, last) = othello_near_the_end(&arena, moves, 2);
    for notation in last {
        for state in play_moves(&mut pair, &notation) {
            assert_has!(state, {"current_turn": 2, "skipped": 1});
            assert!(!list(&state["valid_actions"]).is_empty() && !text(&state["moves"]).contains("pass"));
        }
    }
}

#[test]
fn connect_four_takes_columns_and_pieces_fall() {
    let arena = Arena::start("--game connect-four");
    let mut pair = arena.pair(json!({"opening": "11111"}));
    pair[1].send(json!({"action": "move", "column": 0}));
    let state = pair[1].expect("state");
    assert_has!(state, {"valid_actions": [1, 2, 3, 4, 5, 6], "last_move": [0, 0], "score": null});
    assert_eq!(state["board"][5], json!([1, 0, 0, 0, 0, 0, 0]));
}

#[test]
fn ultimate_tic_tac_toe_goes_on_after_a_won_sub_board_sends_to_itself() {
    let arena = Arena::start("--game uttt");
    let [state, _] = play_moves(&mut arena.pair(json!({})), "a2 a5 b6 f8 g4 c1 g1 b1 e1 d2 a4 a1 h1");
    assert_has!(state, {
        "type": "state", "macro_board": [[2, 0, 0], [0, 0, 0], [0, 0, 0]], "active_macro": [0, 1], "current_turn": 2,
    });
    assert_eq!(state["board"][0][7], 1);
}

#[test]
fn go_counts_every_stone_as_alive() {
    let arena = Arena::start("--game go --option size=5 --option komi=0.5");
    let mut pair = arena.pair(json!({}));
    assert_has!(pair[0].state, {"can_pass": true, "captures": [0, 0], "komi": 0.5});
    let [over, _] = play_moves(&mut pair, "C1 A1 C2 pass C3 pass C4 pass C5 pass pass");
    let row = [0, 0, 1, 1, 1];
    assert_has!(over, {"winner": 1, "score": [15, 1.5], "ownership": [row, row, row, row, [2, 0, 1, 1, 1]]});
}

#[test]
fn go_passes_for_a_player_with_no_legal_point_and_that_pass_counts() {
    let arena = Arena::start("--game go");
    let all_but_three = "B1 C1 D1 E1 A2 B2 C2 D2 E2 A3 B3 D3 E3 A4 B4 C4 D4 E4 A5 B5 C5 D5";
    let mut pair = arena.pair(json!({"options": {"size": 5, "black": all_but_three, "first": 1}}));
    assert_has!(play_moves(&mut pair, "C3")[1], {"moves": "C3 pass", "skipped": 2, "current_turn": 1});
    let record = arena.record(&play_moves(&mut pair, "pass")[0]);
    assert_has!(record, {"moves": "C3 pass pass", "movers": [1, 2, 1], "winner": 1, "reason": "finished"});
    assert_eq!(["times_ms", "info", "positions"].map(|key| list(&record[key]).len()), [3, 3, 4]);
}

#[test]
fn white_moves_first_after_a_handicap() {
    let arena = Arena::start("--game go --option handicap=2");
    let [ada, bo] = arena.pair(json!({}));
    assert_has!(ada.state, {"first_player": 1, "current_turn": 2, "moves": ""});
    assert!(bo.is_to_move());
}

/// The moves of a 9×9 record that has no variations.
fn go_moves(sgf: &str) -> String {
    let points = sgf.split(';').filter_map(|node| node.strip_prefix("B[").or(node.strip_prefix("W[")));
    let notation = |point: &str| match *point.as_bytes() {
        [x @ b'a'..=b'i', y, ..] => format!("{}{} ", b"ABCDEFGHJ"[usize::from(x - b'a')] as char, b'j' - y),
        _ => "pass ".to_owned(),
    };
    points.map(notation).collect()
}

#[test]
fn the_four_ko_verdicts_hold_for_people_and_agents_alike() {
    let Some(data) = std::env::var_os("ARENA_REFERENCE_DATA") else {
        return eprintln!("skipped: ARENA_REFERENCE_DATA is not set");
    };
    let arena = Arena::start("--game go");
    for (record, notation, legal_under) in [
        (25811, "C9", &["simple", "situational"][..]),
        (31446, "J2", &["simple", "situational"]),
        (994, "G5", &["simple"]),
        (58273, "C9", &[]),
    ] {
        let file = std::path::Path::new(&data).join(format!("go/gnugo-cgos-{record}.sgf"));
        let moves = go_moves(&std::fs::read_to_string(file).unwrap());
        for (ko, human) in
            ["simple", "situational", "positional"].into_iter().flat_map(|ko| [(ko, false), (ko, true)])
        {
            let room = format!("{record}-{ko}-{human}");
            let mut pair = arena.pair(json!({"room": room, "options": {"ko": ko}, "human": human}));
            play_moves(&mut pair, &moves);
            let mover = pair.iter_mut().find(|client| client.is_to_move()).unwrap();
            let answer = mover.answer(notation);
            let is_offered = list(&mover.state["valid_actions"]).contains(&json!([answer["x"], answer["y"]]));
            assert_eq!(is_offered, legal_under.contains(&ko), "in {room}");
            mover.send(answer);
            if is_offered {
                mover.expect("state");
            } else {
                assert_says!(mover.expect("error")["message"], notation, "ko");
            }
        }
    }
}

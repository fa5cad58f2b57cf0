//! Game after game: seats swap, while ids and the series score stay with the agents.

use crate::support::*;

/// A message as the other player would be sent it, worked out from the protocol's words alone.
fn exchanged(message: &Value) -> Value {
    fn other(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(other).collect(),
            _ if value == 1 || value == 2 => json!(3 - number(value)),
            _ => value.clone(),
        }
    }

    let mut message = message.clone();
    for (key, value) in message.as_object_mut().unwrap() {
        match key.as_str() {
            "board" | "macro_board" | "ownership" | "current_turn" | "first_player" | "skipped"
            | "winner" => {
                *value = other(value);
            }
            "score" | "captures" => *value = json!([value[1], value[0]]),
            _ => {}
        }
    }
    message
}

#[test]
fn an_agent_in_the_other_seat_sees_the_players_exchanged_in_every_game() {
    let arena = Arena::start("");
    let differs_by_game = json!({"turn_id": null, "game_id": null, "scores": null, "message": null});
    for game in ["othello", "connect-four", "tic-tac-toe", "ultimate-tic-tac-toe", "go"] {
        let options = (game == "go").then(|| json!({"size": 5}));
        let mut pair = arena.pair(json!({"room": game, "game": game, "options": options}));
        let [first, same] = play_out(&mut pair);
        assert_eq!(first, same);
        next_game(&mut pair);
        let [second, same] = play_out(&mut pair);
        assert_eq!(second, same);

        assert_eq!(first.len(), second.len());
        for (first, second) in first.iter().zip(&second) {
            assert_eq!(with(exchanged(first), &differs_by_game), with(second.clone(), &differs_by_game));
        }
        let (by_seats, over) = (first.last().unwrap(), second.last().unwrap());
        assert_has!(arena.record(over), {
            "players": ["bo", "ada"], "board": by_seats["board"], "winner": by_seats["winner"],
            "score": by_seats["score"],
        });
    }
}

#[test]
fn an_si2_agent_that_keeps_its_opponents_id_plays_both_games_equally_well() {
    let arena = Arena::start("--game ttt");
    let mut pair = arena.pair(json!({}));
    // Its only idea is to block the top row, where it sees two marks of that id.
    let opponent = 3 - number(&pair[0].setup["player_id"]);
    for moves in ["c3 a1 b3 b1", "a1 c3 b1"] {
        play_moves(&mut pair, moves);
        assert!(pair[0].is_to_move());
        assert_eq!(pair[0].state["board"][0], json!([opponent, opponent, 0]));
        resign(&mut pair, 0);
        next_game(&mut pair);
    }
}

#[test]
fn seats_swap_and_the_score_follows_the_agents() {
    let arena = Arena::start("--game ttt");
    let mut pair = arena.pair(json!({}));
    let (win, draw) = ("a1 a2 b1 b2 c1", "a1 b2 c3 b1 b3 a3 c1 c2 a2");
    for (first_player, moves, message, scores) in [
        (1, win, "Player 1 Wins!", [1, 0]),
        (2, win, "Player 2 Wins!", [1, 1]),
        (1, draw, "Draw!", [1, 1]),
        (2, win, "Player 2 Wins!", [1, 2]),
    ] {
        assert_has!(pair[0].setup, {"player_id": 1, "first_player": first_player});
        assert_has!(pair[1].setup, {"player_id": 2, "first_player": first_player});
        for over in play_moves(&mut pair, moves) {
            assert_has!(over, {"type": "game_over", "message": message, "scores": {"1": scores[0], "2": scores[1]}});
        }
        next_game(&mut pair);
    }
}

#[test]
fn the_message_is_exchanged_too() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({"opening": "e6 f4 e3 f6 g5 d6 e7 f5"}));
    assert_eq!(play_moves(&mut pair, "c5")[0]["message"], "Player 1 Wins (13-0)!");
    next_game(&mut pair);
    assert_eq!(play_moves(&mut pair, "c5")[0]["message"], "Player 2 Wins (0-13)!");
}

#[test]
fn no_two_turns_on_a_server_share_an_id() {
    let arena = Arena::start("--game ttt");
    let mut pairs = ["a", "b"].map(|room| arena.pair(json!({"room": room})));
    let seen = pairs.iter_mut().flat_map(|pair| play_out(pair)[0].clone());
    let ids: Vec<_> = seen.filter_map(|message| message["turn_id"].as_u64()).collect();
    assert!(ids.len() >= 10);
    assert_eq!(ids.iter().collect::<std::collections::HashSet<_>>().len(), ids.len());
}

#[test]
fn the_losing_agent_disconnects_and_comes_back() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({"room": "lab"}));
    play_moves(&mut pair, "f5 d6");
    let [ada, mut bo] = pair;
    ada.close(1000);
    let _ada = arena.agent(json!({"room": "lab", "name": "ada"}));
    let over = bo.until("game_over");
    assert_has!(arena.record(&over), {"players": ["ada", "bo"], "moves": "f5 d6", "winner": 2, "reason": "disconnect"});
    assert_eq!(bo.next_game()["moves"], "");
}

use crate::support::*;

fn chat(text: impl Into<Value>) -> Value {
    json!({"action": "chat", "text": text.into()})
}

#[test]
fn chat_reaches_the_opponent_and_spectators_but_not_its_sender() {
    let arena = Arena::start("");
    let [mut ada, mut bo] = arena.pair(json!({}));
    let line = "<b>good</b> 碁\n\"game\"";
    bo.send(chat(line));
    assert_eq!(ada.next(), json!({"type": "chat", "name": "bo", "text": line}));
    assert_has!(arena.spectator(json!({})).next(), {"chat": [{"id": 1, "name": "bo", "text": line}]});
    bo.assert_quiet();
}

#[test]
fn bad_chat_is_refused_and_is_no_strike() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({}));
    for (line, cause) in [(chat("碁".repeat(501)), "500"), (chat(7), "text"), (chat(()), "text")] {
        pair[0].send(line);
        assert_says!(pair[0].expect("error")["message"], cause);
    }
    pair[0].send(chat("碁".repeat(500)));
    pair[1].expect("chat");
    assert_eq!(play_moves(&mut pair, "f5")[0]["moves"], "f5");
}

#[test]
fn a_flood_of_chat_is_limited_and_holds_no_move_up() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({}));
    (0..200).for_each(|_| pair[0].send(chat("spam")));
    let (errors, heard) = (pair[0].pending(), pair[1].pending());
    assert!(!errors.is_empty() && errors.iter().all(|error| error["code"] == "rate_limited"));
    assert!(heard.len() >= 20 && errors.len() + heard.len() == 200);
    assert_eq!(play_moves(&mut pair, "f5")[0]["moves"], "f5");
}

#[test]
fn spectators_get_the_last_50_lines() {
    let arena = Arena::start("");
    let _host = arena.agent(json!({"room": "lab"}));
    for _ in 0..3 {
        let mut guest = arena.agent(json!({"room": "lab"}));
        (0..20).for_each(|_| guest.send(chat("hi")));
        guest.close(1000);
    }
    let update = arena.spectator(json!({})).next();
    let ids: Vec<_> = list(&update["chat"]).iter().map(|line| number(&line["id"])).collect();
    assert_eq!(ids, Vec::from_iter(11..=60));
}

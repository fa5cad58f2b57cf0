//! The HTTP routes.

use arena_games::Illegal;

use crate::support::*;

/// One field of every item of a list, fetched two at a time.
fn paged(arena: &Arena, name: &str, field: &str) -> Vec<Vec<Value>> {
    let (mut pages, mut before) = (Vec::new(), String::new());
    loop {
        let page = arena.get(&format!("/api/{name}?limit=2{before}"));
        pages.push(list(&page[name]).iter().map(|item| item[field].clone()).collect());
        if page["next"].is_null() {
            return pages;
        }
        before = format!("&before={}", page["next"]);
    }
}

#[test]
fn healthz_says_ok() {
    let reply = Arena::start("").request("GET", "/healthz", &[]);
    assert_eq!((reply.status, reply.body.as_str()), (200, "ok"));
}

#[test]
fn the_page_is_served_under_a_policy_and_revalidated() {
    let arena = Arena::start("");
    let page = arena.request("GET", "/", &[]);
    let header = |name| page.headers[name].to_str().unwrap();
    assert_eq!(header("content-type"), "text/html; charset=utf-8");
    assert_says!(header("content-security-policy"), "default-src 'self'");
    assert_eq!(arena.request("GET", "/", &[("if-none-match", header("etag"))]).status, 304);
    for (path, status) in
        [("/nothing", 404), ("/../Cargo.toml", 404), ("/%2e%2e/Cargo.toml", 404), ("/ws", 400)]
    {
        assert_eq!(arena.request("GET", path, &[]).status, status, "for {path}");
    }
}

#[test]
fn server_describes_what_is_on_offer() {
    let arena = Arena::start("--game go --option size=13");
    let mut offer = arena.get("/api/server");
    // A game that is added later has its own tests.
    offer["games"].as_array_mut().unwrap().truncate(5);
    assert_has!(offer, {
        "version": env!("CARGO_PKG_VERSION"), "default_game": "go", "agent_port": arena.port, "share_url": null,
        "games": [
            {"name": "othello", "title": "Othello", "sides": ["Black", "White"], "start": {"score": [2, 2]}},
            {"name": "connect-four", "action_fields": ["column"], "algorithms": ["random", "greedy", "minimax", "mcts", "max"]},
            {"name": "tic-tac-toe", "ladder": ["level1", "level2", "level3", "level4", "level5", "level6", "level7", "level8"]},
            {"name": "ultimate-tic-tac-toe"},
            {"name": "go", "options": {"size": 13}},
        ],
    });
    let shared = Arena::start("--public-url https://arena.example/");
    assert_eq!(shared.get("/api/server")["share_url"], "https://arena.example");
}

#[test]
fn every_opponent_on_offer_can_be_had_with_the_options_on_offer() {
    let arena = Arena::start("");
    for game in list(&arena.get("/api/server")["games"]) {
        for name in ["levels", "ladder", "algorithms"].into_iter().flat_map(|key| list(&game[key])) {
            let mut ada =
                arena.agent(json!({"game": game["name"], "options": game["options"], "opponent": name}));
            assert_has!(ada.next_game(), game["start"]);
            assert_eq!(&ada.setup["opponent"], name);
        }
    }
}

#[test]
fn rooms_are_listed_newest_first_in_pages() {
    let arena = Arena::start("");
    assert_eq!(arena.get("/api/rooms"), json!({"rooms": [], "total": 0, "next": null}));
    let _agents = [("a", "go"), ("b", "ttt"), ("c", "go"), ("d", "ttt")]
        .map(|(room, game)| arena.agent(json!({"room": room, "game": game})));
    assert_eq!(paged(&arena, "rooms", "room"), [["d", "c"], ["b", "a"]]);
    let page = arena.get("/api/rooms?game=go&limit=1");
    assert_has!(page, {"total": 2, "rooms": [arena.spectator(json!({"room": "c"})).next()]});
}

#[test]
fn a_rooms_game_can_be_replayed_while_it_is_played_and_after() {
    let arena = Arena::start("--pause 1h");
    let mut pair = arena.pair(json!({"room": "lab"}));
    let [state, _] = play_moves(&mut pair, "f5 d6");
    assert_has!(arena.get("/api/rooms/LAB/game"), {
        "moves": "f5 d6", "movers": [1, 2], "winner": null, "reason": "unknown",
        "positions": [{"score": [2, 2]}, {"last_move": [5, 4]}, {"board": state["board"]}],
    });
    let [over, _] = resign(&mut pair, 0);
    assert_eq!(arena.get("/api/rooms/lab/game"), arena.record(&over));
}

#[test]
fn games_are_listed_newest_first_in_pages_and_filtered() {
    let arena = Arena::start("--game ttt --pause 1h");
    let pair = |room: &str| arena.pair(json!({"room": room}));
    let [first, _] = play_moves(&mut pair("a"), "a1 a2 b1 b2 c1");
    let [draw, _] = play_moves(&mut pair("b"), "a1 b2 c3 b1 b3 a3 c1 c2 a2");
    let [second, _] =
        resign(&mut arena.pair_of(json!({"game": "go"}), json!({"game": "go", "name": "c&y"})), 0);
    let [mut ada, _] = pair("d");
    let forfeit = ada.until("game_over");
    let mut person = arena.agent(json!({"opponent": "random", "human": true}));
    person.next_game();
    person.act("restart");
    let aborted = person.expect("game_over");

    let [first, draw, second, forfeit, aborted] =
        [first, draw, second, forfeit, aborted].map(|over| over["game_id"].clone());
    assert_eq!(json!(paged(&arena, "games", "id")), json!([[aborted, forfeit], [second, draw], [first]]));
    for (query, ids) in [
        ("game=go", json!([second])),
        ("player=c%26y", json!([second])),
        ("player=%27+OR+1--", json!([])),
        ("result=first", json!([forfeit, first])),
        ("result=second", json!([second])),
        ("result=draw", json!([draw])),
        ("result=forfeit", json!([forfeit])),
        ("result=aborted", json!([aborted])),
        ("player=ada&result=won", json!([forfeit, first])),
        ("player=ada&result=lost", json!([second])),
        ("player=bo&result=lost&game=ttt", json!([forfeit, first])),
    ] {
        let page = arena.get(&format!("/api/games?{query}"));
        assert_eq!(
            list(&page["games"]).iter().map(|game| game["id"].clone()).collect::<Value>(),
            ids,
            "for {query}"
        );
    }
    assert_has!(arena.get("/api/games?result=draw"), {
        "games": [{"game": "tic-tac-toe", "players": ["ada", "bo"], "plies": 9, "winner": null, "reason": "finished"}],
    });
}

#[test]
fn a_replay_holds_each_position_that_the_players_saw() {
    let arena = Arena::start("");
    let [seen, _] = play_out(&mut arena.pair(json!({})));
    let replay = arena.record(seen.last().unwrap());
    let positions = list(&replay["positions"]);
    assert_has!(json!(seen), positions);
    assert!(list(&replay["movers"]).iter().zip(&seen).all(|(mover, state)| *mover == state["current_turn"]));
    for from in [10, positions.len() - 1, positions.len(), 1000] {
        let rest = arena.get(&format!("/api/games/{}?from={from}", text(&replay["id"])));
        assert_eq!(list(&rest["positions"]), positions.get(from..).unwrap_or_default());
    }
}

#[test]
fn a_record_downloads_as_it_exports() {
    let arena = Arena::start("--pause 1h");
    let [over, _] = resign(&mut arena.pair(json!({})), 0);
    let id = text(&over["game_id"]);
    let file = arena.request("GET", &format!("/api/games/{id}/record"), &[]);
    assert_eq!(file.body, arena.folder.output("export"));
    assert_eq!(file.headers["content-disposition"], format!("attachment; filename=\"othello-{id}.jsonl\""));
}

#[test]
fn preview_says_what_a_move_would_do() {
    let arena = Arena::start("");
    let preview = |query: &str| arena.get(&format!("/api/preview?{query}"));
    assert_eq!(preview("move=a1"), json!({"legal": false, "reason": Illegal::NO_FLIP.0}));
    assert_has!(preview("moves=f5&move=d6"), {"legal": true, "over": false, "position": {"score": [3, 3]}});
    assert_has!(preview("moves=f5"), {"legal": true, "over": false, "position": {"score": [4, 1]}});
    assert_has!(preview("game=go&options=%7B%22size%22:5%7D&moves=C3+pass&move=pass"), {
        "over": true, "winner": 1, "position": {"score": [25, 6.5], "ownership": vec![[1; 5]; 5]},
    });
}

#[test]
fn preview_starts_from_the_servers_options() {
    let arena = Arena::start("--game go --option size=13");
    assert_has!(arena.get("/api/preview?move=N13"), {"legal": true, "position": {"last_move": [12, 0]}});
}

#[test]
fn a_bad_request_gets_a_4xx_status_and_the_cause() {
    let arena = Arena::start("");
    let _waiting = arena.agent(json!({"room": "lab"}));
    for (path, status, cause) in [
        ("nothing", 404, "no such route"),
        ("rooms?limit=0", 400, "1 to 200"),
        ("rooms?before=x", 400, "before"),
        ("rooms?game=chess", 400, "chess"),
        ("rooms/nowhere/game", 404, "nowhere"),
        ("rooms/lab/game", 404, "no game"),
        ("games?limit=201", 400, "1 to 200"),
        ("games?limit=-1", 400, "limit"),
        ("games?result=great", 400, "result"),
        ("games?result=won", 400, "player"),
        ("games/nonesuch", 404, "nonesuch"),
        ("games/%ff", 400, "UTF-8"),
        ("games/nonesuch?from=-1", 400, "from"),
        ("games/nonesuch/record", 404, "nonesuch"),
        ("games/nonesuch/record?format=xml", 400, "jsonl"),
        ("preview?move=jump", 400, "jump"),
        ("preview?moves=a1&move=f5", 400, "a1"),
        ("preview?options=5&move=f5", 400, "options"),
        ("preview?game=go&options=%7B%22size%22:99%7D&move=A1", 400, "size"),
    ] {
        let Reply { status: given, body, .. } = arena.request("GET", &format!("/api/{path}"), &[]);
        assert_eq!(given, status, "for {path}");
        assert_says!(body.parse::<Value>().unwrap()["error"], cause);
    }
    assert_eq!(arena.request("DELETE", "/api/games/nonesuch", &[]).status, 405);
}

/// Stores a game of tic-tac-toe for each of these, which give some of its fields.
fn store_games(arena: &Arena, games: impl IntoIterator<Item = Value>) {
    let unplayed = json!({
        "format": 1, "game": "tic-tac-toe", "options": {}, "players": ["ada", "bo"], "moves": "", "opening_plies": 0,
        "winner": 1, "reason": "resign", "board": [[0, 0, 0], [0, 0, 0], [0, 0, 0]], "times_ms": [], "info": [],
    });
    let lines: String =
        games.into_iter().map(|game| format!("{}\n", with(unplayed.clone(), &game))).collect();
    std::fs::write(arena.folder.store().with_file_name("games.jsonl"), lines).unwrap();
    arena.folder.output("import games.jsonl");
}

#[test]
fn names_are_found_in_any_letter_case_while_the_filter_stays_exact() {
    let arena = Arena::start("");
    let pairings = [["João", "ADAM"], ["ada", "Ada"], ["adb", "ad_"], ["bo", "adam"]];
    store_games(&arena, pairings.map(|players| json!({"id": players[1], "players": players})));
    for (query, names) in [
        ("prefix=aDa", json!(["Ada", "ada", "ADAM", "adam"])),
        ("prefix=aDa&limit=2", json!(["Ada", "ada"])),
        ("prefix=JO%C3%83O", json!(["João"])),
        ("prefix=ad_", json!(["ad_"])),
        ("prefix=%25", json!([])),
    ] {
        assert_eq!(arena.get(&format!("/api/players?{query}"))["players"], names, "{query}");
    }
    assert_eq!(arena.get("/api/games?player=ADA")["games"], json!([]));
}

#[test]
fn previous_leads_back_through_the_same_pages() {
    let arena = Arena::start("");
    store_games(
        &arena,
        (0..40).map(|number| {
            let event = if number % 2 == 0 { "long".to_owned() } else { format!("short{number}") };
            let game = json!({"id": format!("game{number}"), "event": event, "pair": number});
            if number % 3 == 0 { with(game, &json!({"winner": null, "reason": "unknown"})) } else { game }
        }),
    );
    for (path, key, total) in [
        ("games?player=bo", "games", 40),
        ("games?event=long&counts=true", "games", 13),
        ("games?event=long&counts=false&player=ada", "games", 7),
        ("events?", "events", 21),
    ] {
        let page = |before: &Value| {
            let before = before.as_i64().map(|number| format!("&before={number}")).unwrap_or_default();
            arena.get(&format!("/api/{path}&limit=3{before}"))
        };
        let mut pages = vec![page(&Value::Null)];
        while let Some(newer) = pages.last().filter(|page| !page["next"].is_null()) {
            let older = page(&newer["next"]);
            assert_eq!(page(&older["previous"])[key], newer[key], "{path}");
            pages.push(older);
        }
        assert_eq!(pages.iter().map(|page| list(&page[key]).len()).sum::<usize>(), total, "{path}");
    }
    assert_has!(arena.get("/api/events/long"), {"state": "imported", "games": 13, "set_aside": 7});
}

#[test]
fn a_server_with_no_event_has_no_run_to_follow() {
    assert_eq!(Arena::start("").request("GET", "/api/run", &[]).status, 404);
}

//! A stored game is listed, exported and reported without its rules.

use super::*;

/// A match of four games, which then becomes one of a game that no rules know.
fn unknown_match() -> Folder {
    let folder = Folder::new();
    folder.output("match greedy random -n 4 --game ttt");
    let rename =
        "UPDATE games SET game = 'nim', board = 'null', moves = '3 1 2', opening_plies = 0, movers = '112',
                      times_ms = '[100, 300, 7]', info = '[null, null, null]';
                  UPDATE events SET plan = json_set(plan, '$.conditions.game', 'nim')";
    folder.sqlite().execute_batch(rename).unwrap();
    folder.import("--game connect4", "4453");
    folder
}

fn names(games: &[Value]) -> Vec<&str> {
    games.iter().map(|game| text(&game["game"])).collect()
}

#[test]
fn it_fails_no_listing() {
    let folder = unknown_match();
    let newest_first = ["connect-four", "nim", "nim", "nim", "nim"];
    assert_eq!(names(list(&folder.output("games --json").parse().unwrap())), newest_first);
    // An export begins with the games that have no time.
    assert_eq!(names(&folder.records()), newest_first);
    assert_eq!(folder.export("csv").lines().count(), 6);
    assert_eq!(folder.run("export --format transcript").stdout, "# arena: connect-four\n4453\n");
    // The games are played side by side, so any of them may have started first.
    let greedy_first = folder.records().into_iter().find(|game| game["players"][0] == "greedy").unwrap();
    let id = text(&greedy_first["id"]);
    let shown = folder.output(&format!("games {id}")).split_whitespace().collect::<Vec<_>>().join(" ");
    assert_says!(shown, "1 greedy 3 100 2 greedy 1 300 3 random 2 7");

    let arena = Arena::start_in(&folder, "");
    assert_eq!(names(list(&arena.get("/api/games")["games"])), newest_first);
    assert_eq!(names(list(&arena.get("/api/events")["events"])), ["nim"]);
    assert_has!(arena.get("/api/events/last"), {"game": "nim", "games": 4, "state": "finished"});
    assert_has!(arena.get("/api/leaderboard"), {"games": 0});
}

#[test]
fn a_report_knows_who_moved_from_the_record_alone() {
    let folder = unknown_match();
    folder.output("report last --out report");
    let sheet = std::fs::read_to_string(folder.store().with_file_name("report").join("moves.csv")).unwrap();
    let rows: Vec<Vec<_>> = sheet.lines().map(|line| line.split(',').collect()).collect();
    let seat = rows[0].iter().position(|&name| name == "seat").unwrap();
    assert_eq!(rows[1..].iter().map(|row| row[seat]).collect::<String>(), "112".repeat(4));
}

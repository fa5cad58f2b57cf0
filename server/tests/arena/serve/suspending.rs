//! Time in which the server does not run is on nobody's clock.

use rustix::process::Signal;

use crate::support::*;

#[test]
fn an_answer_that_waits_for_a_suspended_server_is_in_time() {
    for limit in ["--move-time 3s", "--clock 3s"] {
        let arena = Arena::start(limit);
        let mut pair = arena.pair(json!({}));
        arena.signal(Signal::STOP);
        think(200);
        pair[0].play("f5");
        think(3500);
        arena.signal(Signal::CONT);
        pair.iter_mut().for_each(|agent| assert_eq!(agent.expect("state")["moves"], "f5"));
        assert_eq!(play_moves(&mut pair, "d6 c3")[0]["moves"], "f5 d6 c3");

        // The clocks run again.
        let over = pair[0].until("game_over");
        assert_has!(over, {"reason": "timeout", "winner": 1});
        assert!(number(&arena.record(&over)["times_ms"][0]) < 3000);
    }
}

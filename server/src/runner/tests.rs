use std::sync::mpsc;

use arena_games::{AnyGame, Options, Seat};
use arena_host::lobby::Settings;
use arena_host::rules::native;
use arena_host::web::{Access, Address};
use arena_protocol::Seated;
use tokio::task::{JoinHandle, spawn_blocking};

use super::*;

/// Plays a pair between two entrants, and meanwhile prepares a third, which then plays the first.
struct Growing {
    config: EventConfig,
    first: Arc<Entrant>,
    queue: Vec<ScheduledGame>,
    newcomer: Option<JoinHandle<Arc<Entrant>>>,
    /// The newcomer's thread is blocked until this tells it that two games are stored.
    progress: mpsc::Sender<()>,
    played: Vec<String>,
}

impl Scheduler for Growing {
    fn next(&mut self) -> Result<Next> {
        Ok(match self.queue.pop() {
            Some(game) => Next::Play(vec![game]),
            None if self.newcomer.is_some() => Next::Wait,
            None => Next::Done,
        })
    }

    async fn prepare(&mut self) -> Result<()> {
        let Some(newcomer) = &mut self.newcomer else { return std::future::pending().await };
        let newcomer = newcomer.await?;
        self.newcomer = None;
        self.queue.extend(ScheduledGame::pair(0, Seated::two(&self.first, &newcomer), &self.config.start));
        Ok(())
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        self.played.push(format!("{} {}", record.players.first, record.players[Seat::Two]));
        let _ = self.progress.send(());
        Ok(())
    }
}

#[tokio::test]
async fn a_scheduler_brings_a_new_entrant_while_games_are_played() {
    let start = native(AnyGame::new("ttt".parse().unwrap(), &Options::new()).unwrap());
    let (time, pace, pause, event) = Default::default();
    let settings = Settings { usual: Arc::clone(&start), time, pace, pause, event };
    let address = Address {
        ports: Vec::new(),
        access: Access { loopback_only: true, allowed: Vec::new() },
        share_url: None,
    };
    let server = Server::start(settings, None, address).unwrap();
    let config = EventConfig::new("league".to_owned(), start, 1, pace);

    let (progress, stored_games) = mpsc::channel();
    let newcomer = spawn_blocking(move || {
        assert_eq!(stored_games.iter().take(2).count(), 2);
        Entrant::untimed(2, "easy")
    });
    let (first, second) = (Entrant::untimed(0, "random"), Entrant::untimed(1, "greedy"));
    let queue = ScheduledGame::pair(0, Seated::two(&first, &second), &config.start);
    let mut scheduler = Growing {
        config: config.clone(),
        first,
        queue,
        newcomer: Some(newcomer),
        progress,
        played: Vec::new(),
    };

    // A run that is watched plays at tables.
    let runner = Runner::new(config, RoomKind::Tournament, &server, 1, true);
    assert_eq!(runner.run(&server, &mut scheduler, std::future::pending()).await.unwrap(), Ending::Finished);
    assert_eq!(scheduler.played, ["greedy random", "random greedy", "easy random", "random easy"]);
}

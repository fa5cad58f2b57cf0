//! Measures an agent's processes, pauses them, and sees that they stay paused.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::platform::{Footprint, Tree, Usage};
use crate::time;

/// The time between two looks at a paused agent. It doubles from the first of these to the second.
const LOOKS: (Duration, Duration) = (Duration::from_millis(2), Duration::from_millis(32));

/// Python's `websockets` closes its connection if it has not read the answer to a ping within 20 s. So a paused agent
/// catches up with its messages this often, and before its turn.
const CATCH_UP_EVERY: Duration = Duration::from_secs(5);

/// For that, it may use the CPU for this fraction of the time since it last did.
const CATCH_UP_DIVISOR: u32 = 50;

/// A shorter one could not be measured.
const SHORTEST_CATCH_UP: Duration = Duration::from_millis(4);

/// On a busy machine, it waits for a CPU for at most this many times as long as it may use one.
const CATCH_UP_PATIENCE: u32 = 10;

const POLL: Duration = Duration::from_millis(1);

/// A pause is not instant: a system call that has begun runs to its end, and a `fork` gives a child that runs until
/// the next look. So this much use is forgiven, and each pause gives some of it back.
const FORGIVEN: Credit = Credit { user: Duration::from_millis(100), cpu: Duration::from_secs(1) };
const FORGIVEN_PER_PAUSE: Credit = Credit { user: Duration::from_millis(1), cpu: Duration::from_millis(10) };

/// The longest system calls free memory, which takes less than this fraction of the time that it took to fill.
const FREEING_DIVISOR: u32 = 8;

/// It is cheap to clone.
#[derive(Clone)]
pub struct Control {
    /// Whether the agent may run during its opponent's turn.
    pub may_ponder: bool,
    state: Arc<Mutex<State>>,
    /// Cancelled once it has used the CPU while paused.
    caught: CancellationToken,
}

struct State {
    tree: Tree,
    is_paused: bool,
    /// What it had used at the last look, pause or resumption, and when that was.
    seen: (Usage, Instant),
    credit: Credit,
    caught_up_at: Instant,
    watcher: Option<AbortOnDropHandle<()>>,
}

/// As in [`Usage`].
struct Credit {
    user: Duration,
    cpu: Duration,
}

impl Control {
    pub(super) fn new(tree: Tree, may_ponder: bool) -> Self {
        let now = time::now();
        let seen = (Usage::default(), now);
        let state =
            State { tree, is_paused: false, seen, credit: FORGIVEN, caught_up_at: now, watcher: None };
        Self { may_ponder, state: Arc::new(Mutex::new(state)), caught: CancellationToken::new() }
    }

    pub fn usage(&self) -> Usage {
        self.lock().tree.usage()
    }

    pub fn exact_usage(&self) -> Usage {
        self.lock().tree.exact_usage()
    }

    pub fn footprint(&self) -> Footprint {
        self.lock().tree.footprint()
    }

    /// Pauses an agent that may not ponder.
    pub fn end_turn(&self) {
        if !self.may_ponder {
            self.pause(self.clone().watch_off_turn());
        }
    }

    /// Pauses an agent that has no game. It is killed if it runs all the same.
    pub fn pause_idle(&self) {
        let control = self.clone();
        self.pause(async move {
            control.watch(Duration::MAX).await;
            control.kill();
        });
    }

    pub fn resume(&self) {
        self.lock().watcher = None;
        self.go();
    }

    /// Resumes it for its turn. If it has messages to catch up with first, returns the wait for that.
    pub fn begin_turn(&self) -> Option<impl Future<Output = ()> + use<>> {
        let was_paused = self.lock().watcher.is_some();
        self.resume();
        was_paused.then(|| self.catch_up()).flatten()
    }

    /// Ends once it has used the CPU while paused.
    pub async fn caught(&self) {
        self.caught.cancelled().await;
    }

    pub fn is_caught(&self) -> bool {
        self.caught.is_cancelled()
    }

    /// A paused process that has left its group would otherwise stay for ever.
    pub(super) fn kill(&self) {
        let mut state = self.lock();
        state.watcher = None;
        state.tree.kill();
    }

    fn pause(&self, watcher: impl Future<Output = ()> + Send + 'static) {
        let mut state = self.lock();
        if state.watcher.is_none() {
            state.stop();
            state.watcher = Some(AbortOnDropHandle::new(tokio::spawn(watcher)));
        }
    }

    async fn watch_off_turn(self) {
        loop {
            self.watch(CATCH_UP_EVERY).await;
            if self.is_caught() {
                return;
            } else if let Some(catch_up) = self.catch_up() {
                self.go();
                catch_up.await;
                self.lock().stop();
            }
        }
    }

    /// Ends after this long, or once it is caught.
    async fn watch(&self, limit: Duration) {
        let (began, mut wait) = (Instant::now(), LOOKS.0);
        while began.elapsed() < limit && !self.is_caught() {
            sleep(wait).await;
            if !self.lock().look(wait == LOOKS.0) {
                self.caught.cancel();
            }
            wait = LOOKS.1.min(wait * 2);
        }
    }

    fn go(&self) {
        let mut state = self.lock();
        if std::mem::take(&mut state.is_paused) {
            if !state.look(false) {
                self.caught.cancel();
            }
            state.tree.resume();
        }
    }

    /// Waits until it is idle, or has had its share of the CPU.
    fn catch_up(&self) -> Option<impl Future<Output = ()> + use<>> {
        let (control, began, mut state) = (self.clone(), time::now(), self.lock());
        let share = (began - state.caught_up_at).min(2 * CATCH_UP_EVERY) / CATCH_UP_DIVISOR;
        if share < SHORTEST_CATCH_UP {
            return None;
        }
        state.caught_up_at = began;
        let before = state.tree.usage_of_listed();
        Some(async move {
            // Between two looks, the arena answers any ping.
            let mut idle_looks = 0;
            while idle_looks < 2 && time::now() - began < share * CATCH_UP_PATIENCE {
                sleep(POLL).await;
                let tree = &mut control.lock().tree;
                idle_looks = if tree.is_running() { 0 } else { idle_looks + 1 };
                if tree.usage_of_listed().since(before).cpu >= share {
                    break;
                }
            }
        })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn stop(&mut self) {
        self.tree.pause();
        let usage = self.tree.usage_of_listed();
        let freeing = usage.since(self.seen.0).cpu / FREEING_DIVISOR;
        self.credit = Credit {
            user: FORGIVEN.user.min(self.credit.user + FORGIVEN_PER_PAUSE.user),
            cpu: FORGIVEN.cpu.min(self.credit.cpu + FORGIVEN_PER_PAUSE.cpu + freeing),
        };
        (self.is_paused, self.seen) = (true, (usage, time::now()));
    }

    /// Pauses again whatever may be running, and says whether all that it has used is forgiven.
    fn look(&mut self, is_first: bool) -> bool {
        let ((before, then), now) = (self.seen, time::now());
        let mut usage = self.tree.usage_of_listed();
        let user = usage.since(before).user;
        if is_first || usage.cpu != before.cpu {
            self.tree.pause();
            usage = self.tree.usage_of_listed();
        }
        self.seen = (usage, now);
        // A job that was suspended is resumed with all its processes.
        if time::has_stalled_since(then) {
            return true;
        }
        let left =
            self.credit.user.checked_sub(user).zip(self.credit.cpu.checked_sub(usage.since(before).cpu));
        left.map(|(user, cpu)| self.credit = Credit { user, cpu }).is_some()
    }
}

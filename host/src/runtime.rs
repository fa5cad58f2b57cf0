//! Drives the thread that all tables share.

use std::pin::{Pin, pin};

use tokio::runtime::Runtime;

/// As [`Runtime::block_on`]. That is generic, so its loop would be compiled in the caller's crate, unoptimised.
pub fn block_on<T>(runtime: &Runtime, work: impl Future<Output = T>) -> T {
    fn drive(runtime: &Runtime, work: Pin<&mut dyn Future<Output = ()>>) {
        runtime.block_on(work);
    }

    let mut outcome = None;
    drive(runtime, pin!(async { outcome = Some(work.await) }));
    outcome.expect("the work has ended")
}

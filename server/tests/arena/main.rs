//! Tests of the real `arena` binary, through its commands, sockets, HTTP and its database.
//!
//! Those with `patience` in their names sit through the referee's real waits, for up to 150 s. `-- --skip patience`
//! leaves them out.

#[macro_use]
mod support;

mod records;
mod serve;

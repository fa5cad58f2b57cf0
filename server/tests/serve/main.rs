//! Tests of the real `arena` binary, through sockets, HTTP and its store.
//!
//! Those with `patience` in their names sit through the referee's real waits, for up to 150 s; `-- --skip patience` leaves them out.

#[macro_use]
mod support;

mod access;
mod analysis;
mod api;
mod chat;
mod clocks;
mod commands;
mod faults;
mod hello;
mod info;
mod load;
mod logs;
mod pairing;
mod patience;
mod people;
mod queues;
mod resume;
mod rooms;
mod rules;
mod series;
mod spectators;
#[cfg(unix)]
mod stopping;
mod store;
#[cfg(unix)]
mod suspending;

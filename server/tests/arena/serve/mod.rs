//! `arena serve`, as agents, people and pages use it.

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

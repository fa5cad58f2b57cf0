//! The proxy variables of an agent that connects to its seat.
//!
//! One with `ws://localhost:8765` built in must go to `ws_proxy`, which is the arena, so `no_proxy` may not name
//! that host. One that reads `SERVER_URI` must not go to the user's `http_proxy`, so `no_proxy` must cover that
//! address. Both hold where loopback is written as a network: Python's `websockets` does not understand that form,
//! and `websocket-client`, `requests`, curl and Go do. For the rest, the address is also there with its port.

use tokio::process::Command;

use super::sandbox;

const NO_PROXY: [&str; 2] = ["no_proxy", "NO_PROXY"];
const PROXIES: [&str; 6] =
    ["http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
const LOOPBACK_HOSTS: [&str; 5] = ["localhost", "127.0.0.1", "::1", "[::1]", "0.0.0.0"];

/// Leads an agent to the arena's `port`. `given` looks up the variables that it would otherwise have.
pub fn redirect(command: &mut Command, port: u16, secret: &str, given: impl Fn(&str) -> Option<String>) {
    let no_proxy = NO_PROXY.into_iter().filter_map(given).find(|hosts| !hosts.is_empty()).unwrap_or_default();
    let hosts = || no_proxy.split(',').map(str::trim).filter(|host| !host.is_empty());
    // To bypass every proxy is to have none.
    if hosts().any(|host| host == "*") {
        PROXIES.into_iter().for_each(|name| _ = command.env_remove(name));
    }
    let own = format!("127.0.0.1:{port}");
    let kept: Vec<_> =
        hosts().filter(|host| !covers_built_in_address(host)).chain(["127.0.0.0/8", &own]).collect();
    command.envs(NO_PROXY.map(|name| (name, kept.join(","))));
    command.env("ws_proxy", format!("http://{secret}:x@{own}"));
}

/// A sandbox reaches no proxy, though its entry's `env` may name one for the `setup`.
pub fn bypass(command: &mut Command) {
    command.envs(NO_PROXY.map(|name| (name, LOOPBACK_HOSTS[..3].join(","))));
}

fn covers_built_in_address(host: &str) -> bool {
    let host = host.trim_start_matches('.').to_ascii_lowercase();
    let host = host.strip_suffix(&format!(":{}", sandbox::PORT)).unwrap_or(&host);
    host == "*" || LOOPBACK_HOSTS.contains(&host)
}

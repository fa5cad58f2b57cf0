use std::net::{Ipv4Addr, SocketAddr};
use std::process::{Child, ChildStderr, Stdio};

use ureq::http::{HeaderMap, Request};

use super::log::Log;
use super::{Client, Folder, TIMEOUT, Value, json, next_game, text, with};

/// A running `arena serve`, which is killed when this is dropped.
pub struct Arena {
    process: Child,
    pub folder: Folder,
    pub stdout: Log,
    pub log: Log,
    pub port: u16,
    pub viewer_port: u16,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Arena {
    /// On free ports, and with no pace or pause unless the flags set them.
    pub fn start(flags: &str) -> Self {
        Self::start_in(&Folder::new(), flags)
    }

    pub fn start_in(folder: &Folder, flags: &str) -> Self {
        let (mut arena, log) = Self::spawn(folder, flags);
        arena.log = Log::follow(log);
        arena
    }

    /// With its log in a pipe that nobody reads yet.
    pub fn start_unread(flags: &str) -> (Self, ChildStderr) {
        Self::spawn(&Folder::new(), flags)
    }

    fn spawn(folder: &Folder, flags: &str) -> (Self, ChildStderr) {
        let mut command = folder.command(&format!("serve {flags}"));
        for flag in ["--port", "--viewer-port", "--pace", "--pause"] {
            if !flags.contains(flag) {
                command.args([flag, "0"]);
            }
        }
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stdout = Log::follow(process.stdout.take().unwrap());
        let (log, stderr) = (Log::follow(std::io::empty()), process.stderr.take().unwrap());
        let mut arena = Self { process, folder: folder.clone(), stdout, log, port: 0, viewer_port: 0 };
        [arena.port, arena.viewer_port] = ["ws://", "http://"]
            .map(|scheme| arena.stdout.line(scheme).rsplit(':').next().unwrap().parse().unwrap());
        (arena, stderr)
    }

    #[cfg(target_os = "linux")]
    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    pub fn address(&self) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, self.port).into()
    }

    /// A WebSocket on which nothing has been said.
    pub fn connect(&self, path: &str) -> Client {
        Client::connect(self.address(), path, &[]).unwrap()
    }

    /// An agent that has said this hello, and read its first `setup`.
    #[track_caller]
    pub fn agent(&self, hello: Value) -> Client {
        self.connect("/").join(hello)
    }

    /// Ada and then Bo, who both say this hello. Each has read the `setup` and the first `state` of their game.
    #[track_caller]
    pub fn pair(&self, hello: Value) -> [Client; 2] {
        self.pair_of(hello.clone(), hello)
    }

    #[track_caller]
    pub fn pair_of(&self, ada: Value, bo: Value) -> [Client; 2] {
        let ada = self.agent(with(json!({"name": "ada"}), &ada));
        let mut pair = [ada, self.agent(with(json!({"name": "bo"}), &bo))];
        next_game(&mut pair);
        pair
    }

    /// Takes this agent's seat on a new connection.
    #[track_caller]
    pub fn resume(&self, setup: &Value) -> Client {
        self.agent(json!({"protocol": 1, "resume_key": setup["resume_key"]}))
    }

    pub fn spectator(&self, hello: Value) -> Client {
        let mut spectator = self.connect("/");
        spectator.send(with(json!({"client": "frontend"}), &hello));
        spectator
    }

    /// The `error` with which this hello is turned away.
    #[track_caller]
    pub fn refusal(&self, hello: Value) -> Value {
        let mut client = self.connect("/");
        client.send(with(json!({"client": "agent"}), &hello));
        let error = client.expect("error");
        let (code, reason) = client.closed();
        assert_eq!(code, 1008);
        assert!(!reason.is_empty() && text(&error["message"]).starts_with(&reason), "{reason:?} for {error}");
        error
    }

    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)]) -> Reply {
        let mut request =
            Request::builder().method(method).uri(format!("http://127.0.0.1:{}{path}", self.viewer_port));
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let config = ureq::config::Config::builder().proxy(None).http_status_as_error(false);
        let http = config.timeout_global(Some(TIMEOUT)).build().new_agent();
        let (head, mut body) = http.run(request.body(()).unwrap()).unwrap().into_parts();
        Reply { status: head.status.as_u16(), headers: head.headers, body: body.read_to_string().unwrap() }
    }

    /// The JSON at a route that must answer with 200.
    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        let Reply { status, body, .. } = self.request("GET", path, &[]);
        assert_eq!(status, 200, "{path} said: {body}");
        body.parse().unwrap()
    }

    /// The stored game that a `game_over` tells of.
    #[track_caller]
    pub fn record(&self, game_over: &Value) -> Value {
        self.get(&format!("/api/games/{}", text(&game_over["game_id"])))
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.process), signal).unwrap();
    }

    /// Sends a signal, and waits for the exit status.
    #[cfg(unix)]
    pub fn stop(&mut self, signal: rustix::process::Signal) -> Option<i32> {
        self.signal(signal);
        self.process.wait().unwrap().code()
    }

    /// Stops the server, so that it writes out the lines that still wait.
    #[cfg(unix)]
    pub fn whole_log(mut self) -> Vec<String> {
        self.stop(rustix::process::Signal::TERM);
        self.kill()
    }

    /// As `kill -9` does. Returns the log, but for any lines that had yet to be written.
    pub fn kill(&mut self) -> Vec<String> {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        self.log.all()
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _ = self.process.kill();
        } else {
            // A task that panics takes only its room down, which a test might otherwise miss.
            assert_eq!(self.kill().iter().find(|line| line.contains("panicked")), None);
        }
    }
}

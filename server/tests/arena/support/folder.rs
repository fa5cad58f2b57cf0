use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use tempfile::TempDir;

use super::Value;

/// A temporary folder in which commands run, so that its `arena.db` is their store.
#[derive(Clone)]
pub struct Folder(Arc<TempDir>);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(Arc::new(TempDir::new().unwrap()))
    }

    pub fn store(&self) -> PathBuf {
        self.0.path().join("arena.db")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    /// Stores the game of a transcript's line, and returns its id.
    #[track_caller]
    pub fn import(&self, flags: &str, moves: &str) -> String {
        self.write("game.txt", moves);
        self.output(&format!("import game.txt {flags}"));
        super::text(&self.json_lines("games --json --limit 1")[0][0]["id"]).to_owned()
    }

    pub fn sqlite(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.store()).unwrap()
    }

    /// The names of its files, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `arena` with these words, and with none of the variables that would change what it does.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.env_remove("ARENA_DB").env_remove("ARENA_PUBLIC_URL").env_remove("RUST_LOG");
        command
    }

    pub fn run(&self, words: &str) -> Outcome {
        Outcome::of(&mut self.command(words))
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn output(&self, words: &str) -> String {
        let Outcome { status, stdout, stderr } = self.run(words);
        assert_eq!(status, 0, "`arena {words}` said: {stderr}");
        stdout
    }

    /// The complaint of a command that must fail with this status.
    #[track_caller]
    pub fn failure(&self, words: &str, expected: i32) -> String {
        let Outcome { status, stdout, stderr } = self.run(words);
        assert_eq!((status, stdout.as_str()), (expected, ""), "`arena {words}` said: {stderr}");
        stderr
    }

    /// The lines of a command's output, each as JSON.
    #[track_caller]
    pub fn json_lines(&self, words: &str) -> Vec<Value> {
        self.output(words).lines().map(|line| line.parse().unwrap()).collect()
    }

    /// The stored games, oldest first.
    #[track_caller]
    pub fn records(&self) -> Vec<Value> {
        self.json_lines("export")
    }
}

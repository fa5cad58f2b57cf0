//! From a command line to a process that can find its seat.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use arena_host::installation;
use arena_host::platform::limits::pin_at_start;
use arena_host::platform::{join, limit_memory, quote, split};
use arena_host::process::{java, output};
use arena_results::limits::AgentLimits;
use serde::Serialize;
use tokio::process::Command;

use super::{Confinement, Network, Sandbox, proxy, sandbox};

/// How a program plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Wire {
    /// It connects to the arena.
    Socket,
    /// The same messages, one a line.
    Stdio,
    /// The Go Text Protocol.
    Gtp,
}

/// Files that are run by an interpreter, for which a program's name says little.
const SCRIPTS: [(&str, &str); 6] =
    [("py", "python"), ("js", "node"), ("mjs", "node"), ("jar", "java -jar"), ("java", "java"), ("sh", "sh")];

/// The file that makes a folder an agent.
pub const AGENT_FILE: &str = "arena.toml";

/// Leaves room for what tells two agents of one name apart.
const MAX_DEFAULT_NAME_CHARS: usize = 48;

/// A larger script is not read to find out what it imports.
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub struct Program {
    pub wire: Wire,
    /// Never empty.
    pub argv: Vec<String>,
    /// Where it runs, as an absolute path.
    pub dir: PathBuf,
    /// In a tournament.
    pub confinement: Option<Confinement>,
    /// A game's Python file that it may import. Nothing else is in that folder.
    pub rules: Option<PathBuf>,
    /// If its command comes from an `arena.toml`.
    pub folder: Option<Folder>,
}

/// The rest of what an `arena.toml` says.
#[derive(Clone, Debug, Default)]
pub struct Folder {
    /// Empty for none.
    pub setup: Vec<String>,
}

/// Where a program finds its seat.
#[derive(Clone, Copy)]
pub enum SeatAddress<'a> {
    /// It has pipes, or is no agent.
    None,
    Port {
        port: u16,
        secret: &'a str,
    },
    /// From a sandbox, through this Unix socket.
    Relay(&'a Path),
    /// The address of an arena that has not started it.
    Elsewhere(&'a str),
}

impl Program {
    /// Reads a command line, which may begin with `stdio:` or `gtp:`.
    pub fn parse(line: &str, dir: PathBuf) -> Result<Self, String> {
        let (wire, line) = Wire::split(line);
        // A path with spaces that was quoted for the shell, but not a second time for us.
        let argv = if dir.join(line).is_file() { Ok(vec![line.to_owned()]) } else { split(line) };
        Self::new(wire, argv.map_err(|cause| format!("cannot read the command {line:?}: {cause}"))?, dir)
    }

    pub fn new(wire: Wire, argv: Vec<String>, dir: PathBuf) -> Result<Self, String> {
        if argv.first().is_none_or(String::is_empty) {
            Err("the command is empty".to_owned())
        } else {
            Ok(Self { wire, argv, dir, confinement: None, rules: None, folder: None })
        }
    }

    /// What to call it where the user does not say: its folder, its script, or else its program.
    pub fn name(&self) -> String {
        if self.folder.is_some() {
            return folder_name(&self.dir);
        }
        let script = self.argv.iter().find(|word| interpreter(word).is_some());
        let after_flag = self
            .argv
            .windows(2)
            .find(|pair| ["-m", "--bin"].contains(&pair[0].as_str()))
            .map(|pair| &pair[1]);
        let name = match (script, after_flag) {
            (None, Some(module)) => module.rsplit('.').next().unwrap_or_default().into(),
            _ => Path::new(script.unwrap_or(&self.argv[0])).file_stem().unwrap_or_default().to_string_lossy(),
        };
        as_name(&name)
    }

    /// As it could be typed into a shell.
    pub fn command_line(&self) -> String {
        join(&self.argv)
    }

    /// As [`Self::parse`] would take it.
    pub fn as_named(&self) -> String {
        let prefix = match self.wire {
            Wire::Socket => "",
            Wire::Stdio => "stdio:",
            Wire::Gtp => "gtp:",
        };
        format!("{prefix}{}", self.command_line())
    }

    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.confinement.as_ref()?.sandbox.as_ref()
    }

    /// Whether its command names a Python script or module that mentions `board_arena`.
    pub fn imports_our_library(&self) -> bool {
        let modules =
            self.argv.windows(2).filter(|pair| pair[0] == "-m").map(|pair| pair[1].replace('.', "/") + ".py");
        let scripts = self.argv.iter().filter(|word| word.ends_with(".py")).cloned().chain(modules);
        scripts
            .map(|script| self.dir.join(script))
            .filter(|path| {
                path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() < MAX_SCRIPT_BYTES)
            })
            .any(|path| {
                std::fs::read(path).is_ok_and(|code| String::from_utf8_lossy(&code).contains("board_arena"))
            })
    }

    /// Its limit, in bytes.
    pub fn memory(&self) -> Option<u64> {
        self.confinement.as_ref()?.memory
    }

    pub fn limits(&self) -> AgentLimits {
        self.confinement.as_ref().map(|confinement| confinement.limits).unwrap_or_default()
    }

    /// Whether it has both a sandbox and limits.
    pub fn is_supervised(&self) -> bool {
        self.sandbox().is_some() && !self.limits().is_off()
    }

    /// The command that starts it, or why there is none.
    pub fn command(&self, address: SeatAddress) -> Result<Command, String> {
        let uri = match address {
            SeatAddress::None => None,
            SeatAddress::Port { port, secret } => Some(format!("ws://127.0.0.1:{port}/?token={secret}")),
            SeatAddress::Relay(_) => Some(format!("ws://127.0.0.1:{}/", sandbox::PORT)),
            SeatAddress::Elsewhere(uri) => Some(uri.to_owned()),
        };
        let mut words =
            self.confinement.iter().flat_map(|confinement| &confinement.wrapper).chain(&self.argv);
        let executable = self.executable(words.next().unwrap_or(&self.argv[0]))?;
        let rules_folder = self.rules.as_deref().and_then(Path::parent);
        let mut command = match (self.sandbox(), address) {
            (None, _) => Command::new(executable),
            (Some(sandbox), SeatAddress::Relay(socket)) => {
                sandbox.command(&executable, Network::Seat(socket), rules_folder, self.limits())
            }
            (Some(sandbox), _) if self.confinement.as_ref().is_some_and(Confinement::has_network) => {
                sandbox.command(&executable, Network::Shared, rules_folder, self.limits())
            }
            (Some(sandbox), _) => sandbox.command(&executable, Network::None, rules_folder, self.limits()),
        };
        command.args(words.map(|word| uri.as_ref().map_or(word.clone(), |uri| word.replace("{uri}", uri))));
        // bubblewrap itself is not sandboxed, and in the agent's folder it might load the agent's libraries.
        command.current_dir(if self.sandbox().is_some() { Path::new("/") } else { &self.dir });
        self.set_environment(&mut command, address, uri);
        if let Some(bytes) = self.memory() {
            limit_memory(&mut command, bytes);
        }
        if self.is_supervised() {
            Sandbox::hold_back_loader_variables(&mut command);
        }
        if let Some(cores) = self.confinement.as_ref().and_then(|confinement| confinement.cores.as_ref()) {
            pin_at_start(&mut command, cores);
        }
        if let Some(bytes) = self.memory().into_iter().chain(self.limits().total_memory).min() {
            let own = self.variable(java::OPTIONS_VARIABLE).unwrap_or_default();
            command.env(java::OPTIONS_VARIABLE, format!("{} {own}", java::options_for(bytes)).trim_end());
        }
        Ok(command)
    }

    fn set_environment(&self, command: &mut Command, address: SeatAddress, uri: Option<String>) {
        if let Some(confinement) = &self.confinement {
            command.env_clear().envs(confinement.environment());
        }
        command.env("PYTHONUNBUFFERED", "1").env("PYTHONPATH", self.python_path());
        command.envs(self.sandbox().into_iter().flat_map(|_| Sandbox::ENVIRONMENT));
        command.envs(self.confinement.iter().flat_map(|confinement| &confinement.env));
        self.offer_rules(command);
        if let Some(uri) = uri {
            command.env("SERVER_URI", uri);
        }
        if matches!(address, SeatAddress::Port { .. } | SeatAddress::Relay(_)) {
            command.env(output::MARK_VARIABLE, output::MARK);
        }
        match address {
            SeatAddress::None | SeatAddress::Elsewhere(_) => {}
            SeatAddress::Port { port, secret } => {
                proxy::redirect(command, port, secret, |name| self.variable(name))
            }
            SeatAddress::Relay(_) => proxy::bypass(command),
        }
    }

    /// Puts the rules first on the `PYTHONPATH`, whoever has set that, and names their file for our library.
    fn offer_rules(&self, command: &mut Command) {
        let Some((folder, name)) = self.rules.as_ref().and_then(|file| file.parent().zip(file.file_name()))
        else {
            return;
        };
        let folder = if self.sandbox().is_some() { Path::new(sandbox::RULES) } else { folder };
        let others =
            command.as_std().get_envs().find(|&(key, _)| key == "PYTHONPATH").and_then(|(_, paths)| paths);
        let paths = env::join_paths(
            std::iter::once(folder.to_owned()).chain(others.into_iter().flat_map(env::split_paths)),
        );
        command
            .env("PYTHONPATH", paths.unwrap_or_else(|_| folder.into()))
            .env("ARENA_RULES", folder.join(name));
    }

    /// As the user has set it for this program: in a tournament by `env`, and elsewhere in the shell.
    fn variable(&self, name: &str) -> Option<String> {
        match &self.confinement {
            Some(confinement) => confinement.env.get(name).cloned(),
            None => env::var(name).ok(),
        }
    }

    /// Looks in the arena's installation, then on the `PATH` as a shell does, and then in the agent's folder.
    fn executable(&self, name: &str) -> Result<PathBuf, String> {
        let own_path = self.confinement.as_ref().and_then(|confinement| confinement.env.get("PATH"));
        if own_path.is_none()
            && let Some(installed) = installation::program(name).map_err(|error| error.to_string())?
        {
            return Ok(installed);
        }
        let path = own_path.map(OsString::from).or_else(|| env::var_os("PATH"));
        let find = |name: &Path| which::which_in(name, path.as_ref(), &self.dir).ok();
        find(name.as_ref()).or_else(|| find(&self.dir.join(name))).ok_or_else(|| {
            if Path::new(name).ends_with(AGENT_FILE) {
                format!("{name} is not a program; name the folder that it is in")
            } else if self.dir.join(name).is_dir() && self.confinement.is_none() && self.folder.is_none() {
                format!("there is no program called {name}, and the folder of that name has no {AGENT_FILE}")
            } else if self.dir.join(name).is_file() {
                let remedy = interpreter(name).map_or("make it executable".to_owned(), |runner| {
                    format!("write \"{runner} {}\"", quote(name))
                });
                format!("{name} is not executable; {remedy}")
            } else if name == "python" && find("python3".as_ref()).is_some() {
                "there is no program called python here; write python3".to_owned()
            } else {
                format!("there is no program called {name}, on the PATH or in the agent's folder")
            }
        })
    }

    /// `python agents/a.py` cannot import `agents` without this.
    fn python_path(&self) -> OsString {
        let inherited =
            env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty() && self.confinement.is_none());
        let paths = std::iter::once(self.dir.clone()).chain(inherited.iter().flat_map(env::split_paths));
        env::join_paths(paths).unwrap_or_else(|_| ".".into())
    }
}

impl Wire {
    /// Takes a `stdio:` or `gtp:` off the front of a command.
    pub fn split(command: &str) -> (Self, &str) {
        match command.trim().split_once(':') {
            Some(("stdio", rest)) => (Self::Stdio, rest.trim()),
            Some(("gtp", rest)) => (Self::Gtp, rest.trim()),
            _ => (Self::Socket, command.trim()),
        }
    }
}

/// The default name of the agent in this folder.
pub fn folder_name(dir: &Path) -> String {
    let dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    let name = as_name(dir.file_name().unwrap_or_default().to_string_lossy().trim());
    if name.is_empty() { "agent".to_owned() } else { name }
}

fn as_name(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(MAX_DEFAULT_NAME_CHARS).collect()
}

fn interpreter(file: &str) -> Option<&'static str> {
    let extension = Path::new(file).extension()?;
    SCRIPTS.iter().find(|(known, _)| extension == *known).map(|&(_, interpreter)| interpreter)
}

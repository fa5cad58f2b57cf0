//! What a sandboxed agent may see, as arguments for bubblewrap. Nothing is there unless it is named here.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use arena_host::platform::limits::is_root;
use arena_results::limits::AgentLimits;
use tokio::process::Command;

use super::mounts::{Mounts, TEMP_FOLDERS};

/// The port on the sandbox's own loopback. It is the one that course agents have built in.
pub const PORT: u16 = 8765;

const WORK: &str = "/agent";
const HELPERS: &str = "/run/arena";
pub const RULES: &str = "/run/arena/rules";
const ARENA: &str = "/run/arena/arena";
const SOCKET: &str = "/run/arena/seat";

/// A user namespace would have no other user to become. The agent gets one once it is that user.
const UNTIL_ROOT_IS_DROPPED: &str = "--unshare-ipc --unshare-pid --unshare-net --unshare-uts --unshare-cgroup-try \
    --cap-drop ALL --cap-add CAP_SETUID --cap-add CAP_SETGID";

/// Goes before the name of a variable that only the agent itself may get.
pub const HELD_BACK: &str = "ARENA_HELD_BACK_";

/// The system's programs, and what they need of `/etc`. The rest of that holds secrets where the teacher is root.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /sys/devices/system/cpu /etc/alternatives \
    /etc/ld.so.cache /etc/ld.so.conf /etc/ld.so.conf.d /etc/localtime /etc/passwd /etc/group /etc/hosts \
    /etc/nsswitch.conf /etc/resolv.conf /etc/ssl/certs /etc/ssl/openssl.cnf /etc/pki/tls/certs /etc/pki/ca-trust \
    /etc/crypto-policies /etc/fonts /etc/mime.types";

/// Folders of `/etc` that languages name after their versions.
const LANGUAGES: [&str; 3] = ["java", "python", "mono"];

/// Folders of a home that hold a teacher's data and credentials beside their programs.
const PERSONAL: [&str; 2] = [".local", ".cargo"];

#[derive(Clone, Debug)]
pub struct Sandbox {
    pub bwrap: PathBuf,
    /// This program, which relays the agent's connection from within.
    pub arena: PathBuf,
    /// A private folder that holds `work`, the agent's own, and `tmp`.
    pub scratch: PathBuf,
    /// A private folder whose path is short enough for a socket.
    pub sockets: PathBuf,
    /// More to be seen, read-only.
    pub exposed: Vec<PathBuf>,
    /// Real paths that are never to be seen, even within what is: the store's folder, the teacher's home, and the teams' folders.
    pub hidden: Vec<PathBuf>,
}

/// What a sandbox can reach.
pub enum Network<'a> {
    None,
    /// The agent's seat, through this socket.
    Seat(&'a Path),
    /// Whatever the machine can, as installing packages needs.
    Shared,
}

impl Sandbox {
    /// The variables that make the scratch space the agent's home.
    pub const ENVIRONMENT: [(&str, &str); 3] = [("HOME", "/tmp"), ("TMPDIR", "/tmp"), ("PYTHONPATH", WORK)];

    /// A command that runs `executable`, to which its arguments are still to be added. `rules` is the folder with a
    /// game's file.
    pub fn command(
        &self,
        executable: &Path,
        network: Network,
        rules: Option<&Path>,
        limits: AgentLimits,
    ) -> Command {
        let mut command = Command::new(&self.bwrap);
        let limits = (!limits.is_off()).then(|| serde_json::json!(limits).to_string());
        if let Some(limits) = &limits {
            // The supervisor needs a mount namespace, which AppArmor may allow only bubblewrap to make.
            command.args(["--dev-bind", "/", "/", "--cap-add", "ALL", "--die-with-parent", "--"]);
            command
                .arg(&self.arena)
                .args(["supervise", limits])
                .arg(&self.scratch)
                .arg("--")
                .arg(&self.bwrap);
        }
        let namespaces = if limits.is_some() && is_root() {
            UNTIL_ROOT_IS_DROPPED
        } else {
            "--unshare-all --cap-drop ALL"
        };
        command.args(namespaces.split_whitespace());
        command.args(["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]);
        let (work, tmp) = (self.scratch.join("work"), self.scratch.join("tmp"));
        for (outside, inside) in [(&work, WORK)].into_iter().chain(TEMP_FOLDERS.map(|inside| (&tmp, inside)))
        {
            command.arg("--bind").arg(outside).arg(inside);
        }
        let own = executable.strip_prefix(&work).map(|within| Path::new(WORK).join(within));
        // A program in the agent's own folder may be a link to anywhere, so it decides nothing of what is seen.
        let mut mounts = self.mounts(own.is_err().then_some(executable));
        mounts.keep_links_out_of(&tmp);
        command.args(mounts.arguments()).args(["--dir", HELPERS, "--ro-bind"]).arg(&self.arena).arg(ARENA);
        if let Some(folder) = rules {
            command.arg("--ro-bind").arg(folder).arg(RULES);
        }
        match network {
            Network::None => &mut command,
            Network::Seat(socket) => command.arg("--ro-bind").arg(socket).arg(SOCKET),
            Network::Shared => command.arg("--share-net"),
        };
        // Where the teacher is root, /proc/sys would otherwise be writable, with no capability at all.
        command.args([
            "--remount-ro",
            "/proc",
            "--remount-ro",
            "/dev",
            "--remount-ro",
            "/",
            "--chdir",
            WORK,
            "--",
        ]);
        if let Network::Seat(_) = network {
            command.args([ARENA, "relay", SOCKET, "--"]);
        }
        if let Some(limits) = &limits {
            command.args([ARENA, "restrict", limits, "--"]);
        }
        command.arg(own.as_deref().unwrap_or(executable));
        command
    }

    /// Renames the variables that could load an agent's libraries into the helpers that enforce its limits.
    pub fn hold_back_loader_variables(command: &mut Command) {
        let variables = command.as_std().get_envs();
        let variables =
            variables.filter_map(|(name, value)| Some((name.to_str()?.to_owned(), value?.to_owned())));
        for (name, value) in variables.filter(|(name, _)| name.starts_with("LD_")).collect::<Vec<_>>() {
            command.env(format!("{HELD_BACK}{name}"), value).env_remove(name);
        }
    }

    fn mounts(&self, executable: Option<&Path>) -> Mounts {
        let etc = std::fs::read_dir("/etc").into_iter().flatten().flatten();
        let languages = etc.filter(|entry| {
            LANGUAGES.iter().any(|name| entry.file_name().to_string_lossy().starts_with(name))
        });
        // A script such as `pip` needs its interpreter, and one of the agent's own will most likely start Python.
        let programs = executable
            .map(Path::to_owned)
            .into_iter()
            .chain(executable.and_then(interpreter))
            .chain(which::which("python3"))
            .flat_map(|program| base_python(&program).into_iter().chain([program]));
        let shown = SYSTEM
            .split_whitespace()
            .map(PathBuf::from)
            .chain(languages.map(|entry| entry.path()))
            .chain(self.exposed.iter().cloned())
            .chain(programs.flat_map(|program| self.installation(program)));
        Mounts::new(shown, &self.hidden)
    }

    /// A program and what it needs around it: for `~/venv/bin/python`, that environment and the Python that it
    /// links to.
    fn installation(&self, program: PathBuf) -> Vec<PathBuf> {
        let links = std::iter::successors(Some(program.clone()), |link| {
            Some(link.parent()?.join(link.read_link().ok()?))
        });
        // Where `bin` is itself a link, it may lead into an installation, or only into a folder of scripts.
        let real = program.canonicalize().ok().and_then(|real| prefix(&real));
        let prefixes = links
            .take(8)
            .filter_map(|link| prefix(&link))
            .chain(real.filter(|real| real.join("lib").is_dir()));
        prefixes.filter(|prefix| self.may_show(prefix)).chain([program]).collect()
    }

    /// A folder that holds something hidden or personal is no installation, by whichever name it is reached.
    fn may_show(&self, prefix: &Path) -> bool {
        let Ok(real) = prefix.canonicalize() else { return false };
        let is_personal = |name: &&str| {
            let own = std::env::home_dir().and_then(|home| home.join(name).canonicalize().ok());
            prefix.ends_with(name) || real.ends_with(name) || own.is_some_and(|own| own.starts_with(&real))
        };
        !self.hidden.iter().any(|hidden| hidden.starts_with(&real)) && !PERSONAL.iter().any(is_personal)
    }
}

/// The folder that a program is installed in, as `/opt/x` for `/opt/x/bin/program`.
fn prefix(program: &Path) -> Option<PathBuf> {
    let folder = program.parent().filter(|folder| folder.ends_with("bin") || folder.ends_with("shims"))?;
    folder.parent().map(Path::to_owned)
}

/// The Python that a virtual environment takes its standard library from, which its own may be a copy of.
fn base_python(program: &Path) -> Option<PathBuf> {
    let settings = std::fs::read_to_string(prefix(program)?.join("pyvenv.cfg")).ok()?;
    let (_, home) =
        settings.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == "home")?;
    Some(Path::new(home.trim()).join("python3"))
}

/// The program that a script's `#!` line names.
fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut line = String::new();
    BufReader::new(File::open(script).ok()?.take(256)).read_line(&mut line).ok()?;
    Some(PathBuf::from(line.strip_prefix("#!")?.split_whitespace().next()?)).filter(|path| path.is_absolute())
}

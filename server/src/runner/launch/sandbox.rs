//! What a sandboxed agent may see, as arguments for bubblewrap. Nothing is there unless it is named here.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use tokio::process::Command;

/// The port on the sandbox's own loopback. It is the one that course agents have built in.
pub const PORT: u16 = 8765;

const WORK: &str = "/agent";
const ARENA: &str = "/run/arena/arena";
const SOCKET: &str = "/run/arena/seat";

/// The system's programs, and what they need of `/etc`. The rest of that holds secrets where the teacher is root.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /sys/devices/system/cpu /etc/alternatives \
    /etc/ld.so.cache /etc/ld.so.conf /etc/ld.so.conf.d /etc/localtime /etc/passwd /etc/group /etc/hosts \
    /etc/nsswitch.conf /etc/resolv.conf /etc/ssl/certs /etc/ssl/openssl.cnf /etc/pki/tls/certs /etc/pki/ca-trust \
    /etc/crypto-policies /etc/fonts /etc/mime.types";

/// Folders of `/etc` that languages name after their versions.
const LANGUAGES: [&str; 3] = ["java", "python", "mono"];

#[derive(Clone, Debug)]
pub struct Sandbox {
    pub bwrap: PathBuf,
    /// This program, which relays the agent's connection from within.
    pub arena: PathBuf,
    /// A private folder that holds `work`, the agent's own, and `tmp`.
    pub scratch: PathBuf,
    /// More to be seen, read-only.
    pub exposed: Vec<PathBuf>,
    /// Never to be seen, even within what is: the store's folder, the teacher's home, and the teams' folders.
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

    /// A command that runs `executable`, to which its arguments are still to be added.
    pub fn command(&self, executable: &Path, network: Network) -> Command {
        let mut command = Command::new(&self.bwrap);
        command.args([
            "--unshare-all",
            "--cap-drop",
            "ALL",
            "--die-with-parent",
            "--new-session",
            "--proc",
            "/proc",
            "--dev",
            "/dev",
        ]);
        let (work, tmp) = (self.scratch.join("work"), self.scratch.join("tmp"));
        for (outside, inside) in [(&work, WORK), (&tmp, "/tmp"), (&tmp, "/dev/shm")] {
            command.arg("--bind").arg(outside).arg(inside);
        }
        let own = executable.strip_prefix(&work).map(|within| Path::new(WORK).join(within));
        // A program in the agent's own folder may be a link to anywhere, so it decides nothing of what is seen.
        command
            .args(self.mounts(own.is_err().then_some(executable)))
            .arg("--ro-bind")
            .arg(&self.arena)
            .arg(ARENA);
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
        command.arg(own.as_deref().unwrap_or(executable));
        command
    }

    fn mounts(&self, executable: Option<&Path>) -> Vec<OsString> {
        let etc = std::fs::read_dir("/etc").into_iter().flatten().flatten();
        let languages = etc.filter(|entry| {
            LANGUAGES.iter().any(|name| entry.file_name().to_string_lossy().starts_with(name))
        });
        let mut shown: Vec<PathBuf> =
            SYSTEM.split_whitespace().map(PathBuf::from).chain(languages.map(|entry| entry.path())).collect();
        // A script such as `pip` needs its interpreter, and one of the agent's own will most likely start Python.
        let programs = executable
            .map(Path::to_owned)
            .into_iter()
            .chain(executable.and_then(interpreter))
            .chain(which::which("python3"));
        shown.extend(
            self.exposed.iter().cloned().chain(programs.flat_map(|program| self.installation(&program))),
        );
        shown.retain(|path| path.exists());
        shown.sort();
        shown.dedup_by(|inner, outer| {
            inner.starts_with(&*outer) && !self.hidden.iter().any(|hidden| inner.starts_with(hidden))
        });

        // What is hidden is covered where it would show, which for a link such as /lib is under the link's name.
        let covered = shown.iter().flat_map(|path| {
            let real = path.canonicalize().unwrap_or_default();
            self.hidden.iter().filter_map(move |hidden| Some(path.join(hidden.strip_prefix(&real).ok()?)))
        });
        // The deeper mount comes later and so wins, and at the same depth the cover does.
        let mut mounts: Vec<_> =
            covered.map(|path| (path, true)).chain(shown.iter().map(|path| (path.clone(), false))).collect();
        mounts.sort();
        mounts.dedup();
        let mut arguments: Vec<OsString> = Vec::new();
        for (path, is_cover) in &mounts {
            arguments.extend(if *is_cover {
                vec!["--tmpfs".into(), path.into()]
            } else {
                vec!["--ro-bind".into(), path.into(), path.into()]
            });
        }
        let covers = mounts.iter().filter(|(_, is_cover)| *is_cover);
        arguments.extend(covers.flat_map(|(path, _)| ["--remount-ro".into(), path.into()]));
        arguments
    }

    /// What a program needs around it: for `~/venv/bin/python`, that environment and the Python that it links to.
    /// A folder that holds something hidden is no installation, and then only the program itself is shown.
    fn installation(&self, program: &Path) -> Vec<PathBuf> {
        let links = std::iter::successors(Some(program.to_owned()), |link| {
            Some(link.parent()?.join(link.read_link().ok()?))
        });
        let around = |file: PathBuf| {
            let is_installed = file
                .parent()
                .and_then(Path::file_name)
                .is_some_and(|folder| folder == "bin" || folder == "shims");
            let prefix = file
                .ancestors()
                .nth(2)
                .and_then(|prefix| prefix.canonicalize().ok())
                .filter(|_| is_installed);
            // ~/.local and ~/.cargo hold a teacher's data and credentials beside their programs.
            let is_safe = |prefix: &PathBuf| {
                !self.hidden.iter().any(|hidden| hidden.starts_with(prefix))
                    && ![".local", ".cargo"].iter().any(|name| prefix.ends_with(name))
            };
            prefix.filter(is_safe).unwrap_or(file)
        };
        links.take(8).map(around).collect()
    }
}

/// The program that a script's `#!` line names.
fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut line = String::new();
    BufReader::new(File::open(script).ok()?.take(256)).read_line(&mut line).ok()?;
    Some(line.strip_prefix("#!")?.split_whitespace().next()?.into())
}

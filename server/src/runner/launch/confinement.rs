//! The limits under which a tournament runs code that nobody has read.

use std::any::Any;
use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use arena_results::limits::AgentLimits;
use url::Url;

use super::sandbox::Sandbox;

/// What a program needs in order to be found and to run. Keys and tokens, which shells often hold, are not here.
const INHERITED: &str = "PATH HOME USER LOGNAME LANG LANGUAGE LC_ALL LC_CTYPE TZ TMPDIR JAVA_HOME VIRTUAL_ENV \
    CONDA_PREFIX PYENV_ROOT PYENV_VERSION RUSTUP_HOME LD_LIBRARY_PATH \
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERPROFILE APPDATA LOCALAPPDATA";

/// And what installing packages needs on a university's network.
const INHERITED_BY_SETUP: &str = "SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE PIP_CERT NODE_EXTRA_CA_CERTS \
    http_proxy https_proxy no_proxy HTTP_PROXY HTTPS_PROXY NO_PROXY";

/// Each would otherwise start a thread for every core, and take time from the other games.
const THREAD_COUNTS: &str = "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS NUMEXPR_NUM_THREADS \
    VECLIB_MAXIMUM_THREADS NUMBA_NUM_THREADS RAYON_NUM_THREADS";

/// With `cpus`, they keep a pool of workers from having one for each core of the machine.
const CORE_COUNTS: [&str; 2] = ["PYTHON_CPU_COUNT", "LOKY_MAX_CPU_COUNT"];

/// Keeps pip's advice to upgrade from being the last line of a setup that fails.
const QUIET_PIP: &str = "PIP_DISABLE_PIP_VERSION_CHECK";

/// Enough to install PyTorch, or to compile on every core.
const SETUP_PROCESSES: u64 = 512;
const SETUP_MEMORY: u64 = 4 << 30;

#[derive(Clone, Copy, Debug)]
pub struct SetupLimits {
    pub has_network: bool,
    /// In bytes, with the agent's own files.
    pub disk: u64,
}

impl Default for SetupLimits {
    fn default() -> Self {
        Self { has_network: true, disk: 16 << 30 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// The tournament file's, which override any other.
    pub env: BTreeMap<String, String>,
    /// In bytes, for each process.
    pub memory: Option<u64>,
    pub limits: AgentLimits,
    /// The words that go before the command.
    pub wrapper: Vec<String>,
    pub sandbox: Option<Sandbox>,
    /// The folder of which the agent's is a copy.
    pub original: Option<PathBuf>,
    pub is_setup: bool,
    pub setup: SetupLimits,
    /// Where it starts, once it has a game slot and if it has `cpus`.
    pub cores: Option<Vec<usize>>,
    /// Keeps its copy from being deleted.
    pub _workspace: Option<Arc<dyn Any + Send + Sync>>,
}

impl Confinement {
    /// That of its `setup`, which writes to the disk, and needs more than an agent does.
    pub fn of_setup(self) -> Self {
        let limits = if self.sandbox.is_none() || self.limits.is_off() {
            AgentLimits::default()
        } else {
            AgentLimits {
                processes: self.limits.processes.max(Some(SETUP_PROCESSES)),
                total_memory: self.limits.total_memory.max(Some(SETUP_MEMORY)),
                disk: Some(self.setup.disk),
                cpus: self.cores.as_ref().map(Vec::len),
                share_files: true,
                ..AgentLimits::default()
            }
        };
        Self { is_setup: true, memory: None, limits, ..self }
    }

    pub fn has_network(&self) -> bool {
        self.is_setup && self.setup.has_network
    }

    /// Lets a plain `pip install` find the wheels in the exposed folders, and not wait for a network that it lacks.
    fn pip_variables(&self) -> Vec<(&'static str, OsString)> {
        let Some(sandbox) = self.sandbox.as_ref().filter(|_| self.is_setup && !self.has_network()) else {
            return Vec::new();
        };
        let folders = sandbox.exposed.iter().filter(|path| path.is_dir());
        let links: Vec<_> = folders.flat_map(Url::from_file_path).map(String::from).collect();
        vec![("PIP_NO_INDEX", "1".into()), ("PIP_FIND_LINKS", links.join(" ").into())]
    }

    /// The environment that it starts from, in place of the arena's own.
    pub(super) fn environment(&self) -> impl Iterator<Item = (&'static str, OsString)> {
        let names = INHERITED
            .split_whitespace()
            .chain(INHERITED_BY_SETUP.split_whitespace().filter(|_| self.has_network()));
        let inherited = names.filter_map(|name| Some((name, env::var_os(name)?)));
        let cores = self.limits.cpus.map(|cpus| CORE_COUNTS.map(|name| (name, cpus.to_string().into())));
        inherited.chain(cores.into_iter().flatten()).chain(self.pip_variables()).chain(
            THREAD_COUNTS
                .split_whitespace()
                .chain(self.is_setup.then_some(QUIET_PIP))
                .map(|name| (name, "1".into())),
        )
    }
}

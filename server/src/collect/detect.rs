//! Finds how to start a submission, by reading its files. Where there are several candidates, it does not guess.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use arena_host::platform::{join, quote};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::unpack::archive_stem;
use crate::runner::tournament::{INSTALL_REQUIREMENTS, REQUIREMENTS, fits_a_cell};
use crate::runner::{AGENT_FILE, ensure_own_programs, python, read_agent_folder};

const MAX_SOURCE_BYTES: u64 = 256 << 10;
const MAX_SOURCES: usize = 500;
const MAX_NAMES_SHOWN: usize = 5;

const SOCKET_MARKS: [&str; 7] = [
    "BaseAgent",
    "SERVER_URI",
    "ws://",
    "import websocket",
    "from websocket",
    "new WebSocket",
    "newWebSocket",
];
const STDIO_MARKS: [&str; 3] = ["stdin", "System.in", "input()"];

/// A team's cells in the roster. Either may be empty.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Commands {
    pub command: String,
    pub setup: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Python,
    JavaScript,
    Java,
    C,
}

impl Language {
    fn of(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1 {
            "py" => Some(Self::Python),
            "js" | "mjs" | "cjs" => Some(Self::JavaScript),
            "java" => Some(Self::Java),
            "c" => Some(Self::C),
            _ => None,
        }
    }
}

pub fn is_code(name: &str) -> bool {
    name == AGENT_FILE || Language::of(name).is_some()
}

struct SourceFile {
    /// From the team's folder, with `/`.
    path: String,
    language: Language,
    text: String,
    /// The names of the files that it has in quotes after `import`, `require` or `#include`.
    includes: HashSet<String>,
}

impl SourceFile {
    fn new(path: String, language: Language, text: String) -> Self {
        let lines = text
            .lines()
            .filter(|line| ["import", "from", "require", "include"].iter().any(|word| line.contains(word)));
        let quoted = lines.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        let includes = quoted.filter(|path| path.contains('.')).filter_map(|path| path.rsplit('/').next());
        Self { includes: includes.map(str::to_owned).collect(), path, language, text }
    }

    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    fn stem(&self) -> &str {
        self.name().rsplit_once('.').unwrap_or_default().0
    }

    fn has(&self, marks: &[&str]) -> bool {
        marks.iter().any(|mark| self.text.contains(mark))
    }

    fn is_included(&self, all: &[Self]) -> bool {
        let mut others =
            all.iter().filter(|other| other.path != self.path && other.language == self.language);
        others.any(|other| other.includes.contains(self.name()) || other.includes.contains(self.stem()))
    }

    fn is_a_program(&self, all: &[Self]) -> bool {
        let mut lines = self.text.lines();
        match self.language {
            Language::Python => lines.any(|line| {
                let callee = line.split_once('(').unwrap_or_default().0;
                let calls_main = !callee.contains([' ', '\t', '#']) && line.contains('(');
                (line.starts_with("if") && line.contains("__main__"))
                    || (line.starts_with("for ") && line.contains("stdin"))
                    || line.starts_with("while ")
                    || (calls_main && ["main", "run"].iter().any(|name| line.contains(&format!("{name}("))))
            }),
            Language::JavaScript => !self.is_included(all),
            Language::Java => self.has(&["void main(", "void main ("]),
            Language::C => lines.any(|line| {
                let words: Vec<_> = line.split_once('(').unwrap_or_default().0.split_whitespace().collect();
                matches!(words[..], ["int" | "void", "main"] | ["main"])
            }),
        }
    }

    /// `stdio:` or nothing. Its own text decides, or else that of the team's other files.
    fn prefix(&self, all: &[Self]) -> &'static str {
        let others = all.iter().filter(|other| other.language == self.language);
        let uses = |marks: &[&str]| others.clone().any(|other| other.has(marks));
        let is_stdio = !self.has(&SOCKET_MARKS)
            && (self.has(&STDIO_MARKS)
                || (!uses(&SOCKET_MARKS) && (uses(&STDIO_MARKS) || self.language != Language::Python)));
        if is_stdio { "stdio:" } else { "" }
    }

    /// As a word of a command, which must not look like a flag or like javac's `@file`.
    fn word(&self) -> String {
        quote(&format!("{}{}", if self.path.starts_with(['-', '@']) { "./" } else { "" }, self.path))
    }
}

/// The error says why there is no command. Empty cells leave it to the tournament to read the `arena.toml`.
pub fn commands(folder: &Path) -> Result<Commands, String> {
    let fits = |found: &Commands| fits_a_cell(&found.command) && fits_a_cell(&found.setup);
    if folder.join(AGENT_FILE).is_file() {
        let program = read_agent_folder(folder)
            .map_err(|error| format!("{error:#}").replace(&format!("{}/", folder.display()), ""))?;
        let own_setup = join(program.folder.iter().flat_map(|own| &own.setup));
        let setup = if own_setup.is_empty() { python_setup(folder) } else { own_setup };
        let own = Commands { command: program.as_named(), setup };
        // In the roster, `gtp:` for a game that has no GTP would stop the whole tournament.
        let is_plain = fits(&own) && !own.command.starts_with("gtp:");
        // A roster's commands are trusted as the teacher's, so a tournament must judge any other path itself.
        let is_safe = ensure_own_programs(&program, std::iter::empty(), &[folder.to_owned()]).is_ok();
        return Ok(if is_plain && is_safe { own } else { Commands::default() });
    }
    let files = files(folder);
    let sources = sources(folder, &files)?;
    let found = commands_for(only_program(&sources, &files)?, &sources, &files, folder);
    if fits(&found) { Ok(found) } else { Err("its files' names cannot be written in a roster".to_owned()) }
}

/// Without tests, hidden files and installed packages.
fn files(folder: &Path) -> Vec<String> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let stem = name.split('.').next().unwrap_or_default();
        let is_test = stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with("Test");
        let others =
            ["", "test", "tests", "conftest", "node_modules", "site-packages", "board_arena", "CMakeFiles"];
        !(is_test || name.contains(".test.") || name == "setup.py" || others.contains(&stem))
    });
    let paths = walk.flatten().filter(|entry| entry.file_type().is_file());
    paths
        .filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_str()?.replace('\\', "/")))
        .collect()
}

fn sources(folder: &Path, files: &[String]) -> Result<Vec<SourceFile>, String> {
    let code: Vec<_> = files.iter().filter_map(|path| Some((path, Language::of(path)?))).collect();
    if code.len() > MAX_SOURCES {
        return Err(format!("it has more than {MAX_SOURCES} source files, and no {AGENT_FILE}"));
    }
    let read = |(path, language): (&String, Language)| {
        let mut bytes = Vec::new();
        let read = File::open(folder.join(path))
            .and_then(|file| file.take(MAX_SOURCE_BYTES).read_to_end(&mut bytes));
        read.map_err(|error| format!("cannot read {path:?}: {error}"))?;
        Ok(SourceFile::new(path.clone(), language, encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    };
    code.into_iter().map(read).collect()
}

fn only_program<'a>(sources: &'a [SourceFile], files: &[String]) -> Result<&'a SourceFile, String> {
    let mut programs: Vec<_> = sources.iter().filter(|source| source.is_a_program(sources)).collect();
    if programs.is_empty() {
        programs.extend(sources.iter().filter(|source| source.language == Language::Python));
    }
    // A script that trains or plots does not talk to the arena.
    let talks = |source: &SourceFile| source.has(&SOCKET_MARKS) || source.has(&STDIO_MARKS);
    if programs.iter().any(|program| talks(program)) {
        let usual = ["main", "__main__", "agent", "run", "index"];
        programs.retain(|program| talks(program) || usual.contains(&program.stem().to_lowercase().as_str()));
    }
    let archives: Vec<_> = files.iter().filter(|path| archive_stem(path).is_some()).collect();
    match programs[..] {
        [only] => Ok(only),
        [_, ..] => {
            Err(format!("it has several programs: {}", listed(programs.iter().map(|program| &program.path))))
        }
        [] if !archives.is_empty() => Err(format!("it has only archives: {}", listed(archives))),
        [] if files.is_empty() => Err("it has no program".to_owned()),
        [] => Err(format!("it has no program in Python, Java, C or JavaScript, only {}", listed(files))),
    }
}

fn listed<'a>(paths: impl IntoIterator<Item = &'a String>) -> String {
    let mut paths = paths.into_iter().map(String::as_str);
    let shown: Vec<_> = paths.by_ref().take(MAX_NAMES_SHOWN).collect();
    shown.join(", ") + if paths.next().is_some() { " and more" } else { "" }
}

fn commands_for(main: &SourceFile, sources: &[SourceFile], files: &[String], folder: &Path) -> Commands {
    let compiled = || {
        let helpers = sources.iter().filter(|other| {
            other.language == main.language && !other.is_a_program(sources) && !other.is_included(sources)
        });
        std::iter::once(main).chain(helpers).map(SourceFile::word).collect::<Vec<_>>().join(" ")
    };
    let (command, setup) = match main.language {
        // A module with relative imports cannot be run as a script.
        Language::Python if main.path.contains('/') && main.has(&["from ."]) => {
            let module = main.path.trim_end_matches(".py").replace('/', ".");
            (format!("{} -m {}", python(), quote(&module)), python_setup(folder))
        }
        Language::Python => (format!("{} {}", python(), main.word()), python_setup(folder)),
        Language::JavaScript => {
            let has_packages = folder.join("package.json").is_file() && !folder.join("node_modules").exists();
            let setup = if has_packages { "npm install --omit=dev --no-audit" } else { "" };
            // Node 20 has its own WebSocket only with this flag.
            let is_built_in = main.has(&["new WebSocket"]) && !main.has(&["'ws'", "\"ws\""]);
            let flag = if is_built_in { "--experimental-websocket " } else { "" };
            (format!("node {flag}{}", main.word()), setup.to_owned())
        }
        Language::Java => {
            let package =
                main.text.lines().find_map(|line| line.trim().strip_prefix("package ")?.split_once(';'));
            let class =
                package.map(|(name, _)| format!("{}.", name.trim())).unwrap_or_default() + main.stem();
            let jars = files.iter().map(String::as_str).filter(|path| path.ends_with(".jar"));
            let class_path: Vec<_> = std::iter::once("build").chain(jars).collect();
            let class_path = quote(&class_path.join(if cfg!(windows) { ";" } else { ":" }));
            (
                format!("java -cp {class_path} {}", quote(&class)),
                format!("javac -encoding UTF-8 -cp {class_path} -d build {}", compiled()),
            )
        }
        Language::C => {
            let compiler = if cfg!(windows) { "gcc" } else { "cc" };
            let program = if folder.join("agent").is_dir() { "agent.exe" } else { "agent" };
            (format!("./{program}"), format!("{compiler} -O2 -o {program} {} -lm", compiled()))
        }
    };
    Commands { command: format!("{}{command}", main.prefix(sources)), setup }
}

fn python_setup(folder: &Path) -> String {
    if folder.join(REQUIREMENTS).is_file() { INSTALL_REQUIREMENTS.to_owned() } else { String::new() }
}

//! The files of an entry: what its digest covers, and what its private copy holds.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_host::platform::{copy_link, make_writable};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::runner::launch::Program;

/// Room for a folder with PyTorch installed in it.
const MAX_BYTES: u64 = 8 << 30;
const MAX_FILES: usize = 200_000;

/// What appears in a folder merely from looking at it or running it.
const LITTER: [&str; 4] = [".git", "__pycache__", ".DS_Store", "Thumbs.db"];

/// By extension, or by name if a file has none.
const CODE_AND_MODELS: &str = "c cc cjs cpp cs go h hpp hs java jl js kt lua makefile mjs ml py pyx rb rs scala sh \
    swift toml ts zig h5 keras npy npz onnx pickle pkl pt pth safetensors";

pub struct EntryFiles {
    root: PathBuf,
    /// Relative to the root, with each folder before what it holds.
    paths: Vec<(PathBuf, fs::FileType)>,
}

impl EntryFiles {
    /// All that a folder holds, but for litter and whatever `is_ours`, such as the store.
    pub fn folder(root: &Path, is_ours: impl Fn(&Path) -> bool) -> Result<Self> {
        let walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
        let (mut paths, mut bytes) = (Vec::new(), 0);
        for entry in walk.filter_entry(|entry| {
            !LITTER.iter().any(|name| entry.file_name() == *name) && !is_ours(entry.path())
        }) {
            let entry = entry?;
            let metadata = entry.path().symlink_metadata()?;
            bytes += metadata.len();
            ensure!(
                paths.len() < MAX_FILES && bytes <= MAX_BYTES,
                "it may contain up to {MAX_FILES} files and {} GiB",
                MAX_BYTES >> 30
            );
            paths.push((entry.path().strip_prefix(root)?.to_owned(), metadata.file_type()));
        }
        Ok(Self { root: root.to_owned(), paths })
    }

    /// What makes an agent that the command line names what it is. Its folder may also hold logs, reports and the
    /// database, so only code and models count there.
    pub fn of(program: &Program) -> Result<Self> {
        let Some(folder) = &program.folder else { return Ok(Self::named(&program.dir, &program.argv)) };
        let built = build_products(&program.dir, &folder.setup, &program.argv[0]);
        let is_left_out = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_installed = name == "node_modules" || path.join("pyvenv.cfg").exists();
            name.starts_with('.') || is_installed || built.iter().any(|built| built == path)
        };
        let mut files = Self::folder(&program.dir, is_left_out)?;
        // With a setup, the command may name a file that the setup makes.
        let named = Self::named(&program.dir, if folder.setup.is_empty() { &program.argv } else { &[] });
        files.paths.retain(|(path, _)| {
            let kind = path.extension().or(path.file_name()).unwrap_or_default();
            CODE_AND_MODELS.split_whitespace().any(|known| kind.eq_ignore_ascii_case(known))
        });
        files.paths.extend(named.paths);
        Ok(files)
    }

    /// The files that these words of a command name.
    pub fn named(root: &Path, words: &[String]) -> Self {
        let file = |word: &String| {
            Some((word.into(), root.join(word).metadata().ok().filter(fs::Metadata::is_file)?.file_type()))
        };
        Self { root: root.to_owned(), paths: words.iter().filter_map(file).collect() }
    }

    /// Of each file's name and content, and not of where the folder is or of its dates.
    pub fn digest(&self) -> Result<u128> {
        let fingerprint = |(path, kind): &(PathBuf, fs::FileType)| {
            let full = self.root.join(path);
            let content = if kind.is_symlink() {
                full.read_link().map(|target| target.into_os_string().into_encoded_bytes())
            } else {
                hash(&full)
            };
            Ok((
                path.to_string_lossy().replace('\\', "/"),
                content.with_context(|| format!("cannot read {}", full.display()))?,
            ))
        };
        // Reading anything else, such as a named pipe, might never end.
        self.paths
            .iter()
            .filter(|(_, kind)| kind.is_file() || kind.is_symlink())
            .map(fingerprint)
            .collect::<Result<Vec<_>>>()
            .map(arena_results::ids::hash)
    }

    pub fn copy_to(&self, folder: &Path) -> io::Result<()> {
        let is_within = |path: &Path| path.is_relative() && path.iter().all(|part| part != "..");
        for (path, kind) in self.paths.iter().filter(|(path, _)| is_within(path)) {
            let (from, to) = (self.root.join(path), folder.join(path));
            fs::create_dir_all(if kind.is_dir() { &to } else { to.parent().unwrap_or(folder) })?;
            if kind.is_symlink() {
                copy_link(&from, &to)?;
            } else if kind.is_file() {
                fs::copy(&from, &to).and_then(|_| make_writable(&to))?;
            }
        }
        Ok(())
    }
}

/// Where a `setup` that runs in `dir` usually leaves what it builds, for a command whose first word is `program`.
pub fn build_products(dir: &Path, setup: &[String], program: &str) -> Vec<PathBuf> {
    let mut names = if setup.is_empty() { Vec::new() } else { vec!["build".to_owned(), "target".to_owned()] };
    if setup.windows(2).any(|pair| pair[0] == "-o" && dir.join(&pair[1]) == dir.join(program)) {
        names.extend([program.to_owned(), format!("{program}.exe")]);
    }
    names.iter().map(|name| dir.join(name)).collect()
}

fn hash(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), [0; 64 * 1024]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.finalize().to_vec()),
            length => hasher.update(&buffer[..length]),
        }
    }
}

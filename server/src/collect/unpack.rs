//! Writes files that nobody has read into a folder: from a zip, a tar or another folder. It never writes outside that
//! folder, makes no links, and stops at a limit.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use arena_host::platform::make_executable;
use arena_results::record::composed;
use bytesize::ByteSize;
use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;
use zip::ZipArchive;

const MAX_FILES: usize = 50_000;
const MAX_DEPTH: usize = 64;
const MAX_PATH_BYTES: usize = 1024;

/// What is left out of a tar must still be read. With that, it may be this many times the limits.
const TAR_ALLOWANCE: u64 = 8;
/// The `tar` crate holds a file's headers in memory.
const MAX_TAR_HEADER_BYTES: u64 = 1 << 20;

const LITTER: [&str; 7] = ["__MACOSX", ".git", "__pycache__", ".DS_Store", "Thumbs.db", ".venv", "venv"];
/// A folder that has one of these is an environment from the team's own machine.
const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

pub type Zip = ZipArchive<BufReader<File>>;

/// Why a submission was not unpacked. Only `Disk` is the machine's fault.
#[derive(Debug, thiserror::Error)]
pub enum UnpackError {
    #[error("it names the path {0:?}, which is outside its folder")]
    Outside(String),
    #[error("{0:?} is a link or a device, and only files and folders are allowed")]
    Link(String),
    #[error("it is larger than {} when unpacked", ByteSize(*.0))]
    TooLarge(u64),
    #[error("it has more than {MAX_FILES} files")]
    TooManyFiles,
    #[error("it has a path of more than {MAX_DEPTH} folders or {MAX_PATH_BYTES} bytes")]
    LongPath,
    #[error("its archive has a password")]
    Encrypted,
    #[error("{0:?} is not a zip, tar or tar.gz archive; pack it as a zip")]
    OtherFormat(String),
    #[error("it is damaged or cannot be read: {0}")]
    Unreadable(String),
    #[error("cannot write the files: {0}")]
    Disk(io::Error),
}

impl From<io::Error> for UnpackError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::ReadOnlyFilesystem => {
                Self::Disk(error)
            }
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

impl From<zip::result::ZipError> for UnpackError {
    fn from(error: zip::result::ZipError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

type Result<T> = std::result::Result<T, UnpackError>;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Folder,
    File { is_executable: bool },
    Link,
}

impl Kind {
    fn file(mode: u32) -> Self {
        Self::File { is_executable: mode & 0o100 != 0 }
    }
}

/// The names in a path from an archive. Some Windows programs write backslashes.
pub fn parts(path: &str) -> Vec<&str> {
    path.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect()
}

pub fn leads_outside(path: &str) -> bool {
    let has_drive = path.as_bytes().get(1) == Some(&b':') || (cfg!(windows) && path.contains(':'));
    path.starts_with(['/', '\\']) || has_drive || parts(path).contains(&"..")
}

pub fn is_litter(name: &str) -> bool {
    LITTER.contains(&name) || name.starts_with("._")
}

pub fn is_environment(folder: &Path) -> bool {
    ENVIRONMENT_MARKS.iter().any(|mark| folder.join(mark).exists())
}

/// The name without its ending, if it is named like an archive of any format.
pub fn archive_stem(name: &str) -> Option<&str> {
    let endings = [".zip", ".tar.gz", ".tgz", ".tar", ".rar", ".7z", ".tar.xz", ".tar.bz2"];
    let lower = name.to_ascii_lowercase();
    endings.iter().find_map(|ending| lower.strip_suffix(ending)).map(|stem| &name[..stem.len()])
}

/// The virtual environments among an archive's paths.
#[derive(Default)]
struct Environments(HashSet<String>);

impl Environments {
    fn note(&mut self, path: &str) {
        let parts = parts(path);
        let mark = parts.iter().position(|part| ENVIRONMENT_MARKS.contains(part));
        self.0.extend(mark.map(|depth| parts[..depth].join("/")));
    }

    fn hold(&self, parts: &[&str]) -> bool {
        // `python -m venv .` puts the team's own files in the environment's folder, so that folder itself stays.
        let is_installed = |name: &str| {
            let folders = ["bin", "etc", "include", "lib", "lib64", "scripts", "share"];
            ENVIRONMENT_MARKS.contains(&name)
                || folders.iter().any(|folder| name.eq_ignore_ascii_case(folder))
        };
        (0..parts.len()).any(|depth| is_installed(parts[depth]) && self.0.contains(&parts[..depth].join("/")))
    }
}

/// Unpacks one submission. All its archives, also those inside others, share the limits.
pub struct Unpacker {
    max_bytes: u64,
    bytes: u64,
    files: usize,
}

impl Unpacker {
    pub fn new(max_bytes: u64) -> Self {
        Self { max_bytes, bytes: 0, files: 0 }
    }

    /// Its first bytes tell the format, since people rename archives.
    pub fn archive(&mut self, path: &Path, to: &Path) -> Result<()> {
        let mut start = Vec::new();
        let mut file = File::open(path)?;
        (&file).take(512).read_to_end(&mut start)?;
        file.rewind()?;
        if start.starts_with(b"PK") {
            let mut zip = ZipArchive::new(BufReader::new(file))?;
            let names = zip.file_names().map(|name| Ok(name?.into_owned())).collect::<Result<Vec<_>>>()?;
            self.zip_members(&mut zip, &names.into_iter().enumerate().collect::<Vec<_>>(), to)
        } else if start.starts_with(b"\x1f\x8b") {
            self.tar(|| Ok(MultiGzDecoder::new(File::open(path)?)), to)
        } else if start.get(257..262) == Some(b"ustar") {
            self.tar(|| File::open(path).map(BufReader::new), to)
        } else {
            Err(UnpackError::OtherFormat(path.file_name().unwrap_or_default().to_string_lossy().into_owned()))
        }
    }

    /// Each member is an index in the zip, and the path to give it.
    pub fn zip_members(&mut self, zip: &mut Zip, members: &[(usize, String)], to: &Path) -> Result<()> {
        let mut environments = Environments::default();
        members.iter().for_each(|(_, path)| environments.note(path));
        for (index, path) in members {
            let Some(target) = target(path, &environments, to)? else { continue };
            if zip.by_index_raw(*index)?.encrypted() {
                return Err(UnpackError::Encrypted);
            }
            let mut member = zip.by_index(*index)?;
            let kind = match member.unix_mode().unwrap_or_default() {
                _ if member.is_symlink() => Kind::Link,
                _ if member.is_dir() => Kind::Folder,
                mode => Kind::file(mode),
            };
            self.write(path, &target, kind, member.size(), &mut member)?;
        }
        Ok(())
    }

    fn tar<R: Read>(&mut self, open: impl Fn() -> io::Result<R>, to: &Path) -> Result<()> {
        let (mut environments, max_bytes) = (Environments::default(), self.max_bytes);
        read_tar(open()?, max_bytes, |path, _, _, _| {
            environments.note(path);
            Ok(())
        })?;
        read_tar(open()?, max_bytes, |path, kind, size, content| match target(path, &environments, to)? {
            Some(target) => self.write(path, &target, kind, size, content),
            None => Ok(()),
        })
    }

    /// Copies a file or a folder, which gets the path `name` in `to`.
    pub fn copy(&mut self, from: &Path, name: &str, to: &Path) -> Result<()> {
        let mut environments = Environments::default();
        let mut walk = WalkDir::new(from).follow_root_links(false).into_iter();
        while let Some(entry) = walk.next() {
            let entry = entry.map_err(io::Error::from)?;
            let within = entry.path().strip_prefix(from).unwrap_or(entry.path());
            let path = format!("./{name}/{}", within.to_string_lossy());
            let is_folder = entry.file_type().is_dir();
            let Some(target) = target(&path, &environments, to)? else {
                if is_folder {
                    walk.skip_current_dir();
                }
                continue;
            };
            if entry.file_type().is_file() {
                let kind =
                    Kind::File { is_executable: which::which(std::path::absolute(entry.path())?).is_ok() };
                let mut file = File::open(entry.path())?;
                self.write(&path, &target, kind, file.metadata()?.len(), &mut file)?;
            } else {
                let marks = ENVIRONMENT_MARKS.iter().filter(|mark| entry.path().join(mark).exists());
                marks.for_each(|mark| environments.note(&format!("{path}/{mark}")));
                let kind = if is_folder { Kind::Folder } else { Kind::Link };
                self.write(&path, &target, kind, 0, &mut io::empty())?;
            }
        }
        Ok(())
    }

    fn write(
        &mut self,
        path: &str,
        target: &Path,
        kind: Kind,
        size: u64,
        content: &mut dyn Read,
    ) -> Result<()> {
        let folder = if kind == Kind::Folder { target } else { target.parent().unwrap_or(target) };
        self.files += 1 + folder.ancestors().take_while(|folder| !folder.exists()).count();
        let room = self.max_bytes - self.bytes;
        match kind {
            Kind::Link => return Err(UnpackError::Link(parts(path).join("/"))),
            _ if self.files > MAX_FILES => return Err(UnpackError::TooManyFiles),
            _ if size > room => return Err(UnpackError::TooLarge(self.max_bytes)),
            _ => fs::create_dir_all(folder)?,
        }
        let Kind::File { is_executable } = kind else { return Ok(()) };
        // An archive can state a false size.
        if io::copy(&mut content.take(size.saturating_add(1)), &mut File::create(target)?)? != size {
            return Err(UnpackError::Unreadable(format!("{path:?} does not have its stated size")));
        }
        self.bytes += size;
        if is_executable {
            make_executable(target)?;
        }
        Ok(())
    }
}

/// Where a path goes, or `None` if it is left out. An environment is full of links, so this comes before refusing those.
fn target(path: &str, environments: &Environments, to: &Path) -> Result<Option<PathBuf>> {
    let parts = parts(path);
    if path.len() > MAX_PATH_BYTES || parts.len() > MAX_DEPTH {
        return Err(UnpackError::LongPath);
    }
    if leads_outside(path) {
        return Err(UnpackError::Outside(path.to_owned()));
    }
    let is_left_out = parts.iter().any(|part| is_litter(part))
        || parts.windows(2).any(|pair| pair == ["node_modules", ".bin"])
        || environments.hold(&parts);
    Ok((!is_left_out).then(|| to.join(&*composed(&parts.join("/")))))
}

/// Calls `visit` with each member's path, kind, size and content.
fn read_tar(
    reader: impl Read,
    max_bytes: u64,
    mut visit: impl FnMut(&str, Kind, u64, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    let (allowed, total) = (Cell::new(MAX_TAR_HEADER_BYTES), Cell::new(0));
    let mut archive = tar::Archive::new(Metered { reader, allowed: &allowed, total: &total });
    for (number, member) in archive.entries()?.enumerate() {
        let mut member = member?;
        let (header, size) = (member.header(), member.size());
        if size.saturating_add(total.get()) / TAR_ALLOWANCE > max_bytes {
            return Err(UnpackError::TooLarge(max_bytes));
        }
        if number as u64 / TAR_ALLOWANCE > MAX_FILES as u64 {
            return Err(UnpackError::TooManyFiles);
        }
        allowed.set(size.saturating_add(MAX_TAR_HEADER_BYTES));
        let kind = match header.entry_type() {
            // `git archive` stores the commit's id in one.
            tar::EntryType::XGlobalHeader => None,
            tar::EntryType::Directory => Some(Kind::Folder),
            tar::EntryType::Regular => Some(Kind::file(header.mode()?)),
            _ => Some(Kind::Link),
        };
        if let Some(kind) = kind {
            let path = String::from_utf8_lossy(&member.path_bytes()).into_owned();
            visit(&path, kind, size, &mut member)?;
        }
    }
    Ok(())
}

/// A reader that fails once it has given the bytes that it is `allowed`.
struct Metered<'a, R> {
    reader: R,
    allowed: &'a Cell<u64>,
    total: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        let left = self.allowed.get().checked_sub(length as u64);
        self.allowed.set(left.ok_or_else(|| io::Error::other("a header is too long"))?);
        self.total.set(self.total.get() + length as u64);
        Ok(length)
    }
}

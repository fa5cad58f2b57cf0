//! What students hand in.

use std::io::{Cursor, Write};

use encoding_rs::UTF_8;
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Parser;
use super::files::in_folder;
use crate::collect::{self, Collection, Source};

const MAX_BYTES: u64 = 4096;

/// A listing has a file on each line: its path, a tab, and its text. A fuzzer can change these much more easily than the
/// bytes of an archive, which have checksums.
const UPLOADS: [&str; 3] = [
    "top/arena.toml\tcommand = \"stdio:python a/b.py\"\ntop/a/b.py\tprint(input())",
    "src/Bot.java\tpackage a.b; class Bot { public static void main(String[] args) {} }\n__MACOSX/._a\t\nvenv/pyvenv.cfg\t",
    "bot.c\tint main(void) { return 0; }\nMakefile\tbot: bot.c",
];

const CLASSES: [&str; 2] = [
    "Zoë Ray_12_assignsubmission_file/bot.py\tif __name__ == '__main__': main()\nBo_13_assignsubmission_file_/a/package.json\t{\"main\":\"a.js\"}\nBo_13_assignsubmission_file_/a/a.js\tplay()",
    "rayzoe_LATE_12_34_bot-1.py\tfrom board_arena import *\nbo_13_35_requirements.txt\tnumpy\nteam/env/pyvenv.cfg\t",
];

pub fn parsers() -> Vec<Parser> {
    let listing = UPLOADS[0].as_bytes();
    let archives = [zip(listing, CompressionMethod::Deflated), tar(listing), gzip(&tar(listing))];
    vec![
        Parser::new("archive", &archives, upload),
        Parser::new("upload", &UPLOADS, |listing| {
            upload(&zip(listing, CompressionMethod::Stored)) & upload(&tar(listing))
        }),
        Parser::new("class-zip", &CLASSES, |listing| class(&zip(listing, CompressionMethod::Stored))),
    ]
}

fn upload(archive: &[u8]) -> bool {
    in_folder(&[("archive", archive)], |folder| {
        let to = folder.join("files");
        std::fs::create_dir(&to).unwrap();
        let is_unpacked = collect::unpack_archive(&folder.join("archive"), &to, MAX_BYTES).is_ok();
        assert_eq!(folder.read_dir().unwrap().count(), 2, "it has written outside its folder");
        is_unpacked && collect::commands(&to).is_ok()
    })
}

/// No team's files may make `collect` fail for the class, now or when it is run again.
fn class(archive: &[u8]) -> bool {
    in_folder(&[("class.zip", archive)], |folder| {
        let out = folder.join("out");
        let mut source = Source::open(&folder.join("class.zip"), &out).unwrap();
        if source.owners().is_empty() {
            return false;
        }
        let mut collect = || Collection::open(&out, UTF_8).unwrap().add(&mut source, MAX_BYTES).unwrap();
        let (first, again) = (collect(), collect());
        assert_eq!(first.len(), again.len());
        assert_eq!(folder.read_dir().unwrap().count(), 2, "it has written outside its folder");
        first.iter().any(|team| team.problem.is_none())
    })
}

fn files(listing: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    listing.split(|&byte| byte == b'\n').map(|line| {
        let mut parts = line.splitn(2, |&byte| byte == b'\t');
        (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
    })
}

fn zip(listing: &[u8], method: CompressionMethod) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files(listing) {
        let options = SimpleFileOptions::default().compression_method(method);
        if zip.start_file(String::from_utf8_lossy(path), options).is_ok() {
            zip.write_all(text).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn tar(listing: &[u8]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, text) in files(listing) {
        let mut header = tar::Header::new_gnu();
        // `set_path` would refuse the paths that matter most.
        header.as_old_mut().name.iter_mut().zip(path).for_each(|(place, &byte)| *place = byte);
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        header.set_cksum();
        tar.append(&header, text).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

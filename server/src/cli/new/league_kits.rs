//! The starter kits that a league offers for download.

use std::io::{Cursor, Write};
use std::sync::Arc;

use anyhow::Result;
use clap::ValueEnum;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::kit::{Kit, KitFile, Language, is_path};
use super::readme::readme;
use crate::league;
use crate::runner::tournament::TournamentFile;

const FOLDER: &str = "my_agent";

pub fn league_kits(file: &TournamentFile) -> Result<Vec<league::KitArchive>> {
    // A file of the teacher's, such as a map, is not on a student's machine.
    let mut options = file.options.clone();
    options.retain(|_, value| {
        !value.as_str().is_some_and(|text| is_path(&file.folder.join(text).to_string_lossy()))
    });
    let pack = |&language: &Language| {
        let kit = Kit { language, start: Arc::clone(&file.start), options: options.clone() };
        let mut files = kit.files();
        files.push(KitFile::new("README.md", "", readme(&kit, FOLDER, &files)));
        let rules = kit
            .rules_file()
            .filter(|(name, _)| files.iter().all(|file| !file.name.eq_ignore_ascii_case(name)));
        files.extend(rules.map(|(name, code)| KitFile::new(&name, "", code)));
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for KitFile { name, content, .. } in files {
            zip.start_file(format!("{FOLDER}/{name}"), SimpleFileOptions::default())?;
            zip.write_all(&content)?;
        }
        let language =
            language.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        Ok(league::KitArchive { language, zip: zip.finish()?.into_inner().into() })
    };
    Language::value_variants().iter().map(pack).collect()
}

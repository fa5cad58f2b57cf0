//! Reads a tournament file and reports every mistake in it with its line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use arena_games::{GameKind, Options};
use arena_host::rules::loaded::Source;
use arena_host::rules::{BadChoice, Step, start_of};
use arena_results::event::{MAX_GAMES, Openings, Pairings};
use arena_results::limits::AgentLimits;
use arena_results::record::checked_name;
use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::entries::{Entry, MAX_FILE_BYTES, Reader};
use super::league_keys::LeagueKeys;
use super::seeding::KnockoutKeys;
use super::settings::Settings;
use crate::runner::named_openings;
use crate::runner::text_file::{TomlFile, parse_encoding};
use crate::runner::toml_values::text;

const DEFAULT_GAMES: u32 = 20;
const MAX_TITLE_CHARS: usize = 200;

type Keys = BTreeMap<Spanned<String>, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    id: Option<Spanned<Value>>,
    title: Option<Spanned<String>>,
    game: Option<Spanned<String>>,
    options: Option<Spanned<Options>>,
    #[serde(default)]
    format: Pairings,
    top: Option<Spanned<u32>>,
    seeding: Option<Spanned<String>>,
    tie_break: Option<Spanned<u32>>,
    games: Option<Spanned<u32>>,
    #[serde(default)]
    seed: u64,
    openings: Option<PathBuf>,
    roster: Option<PathBuf>,
    roster_encoding: Option<Spanned<String>>,
    #[serde(default)]
    defaults: Keys,
    #[serde(default)]
    agents: Vec<Spanned<Keys>>,
    #[serde(default)]
    league: Keys,
}

pub struct TournamentFile {
    /// With no folder before it.
    pub name: String,
    /// Keeps it apart from other tournaments whose files have this name.
    pub id: Option<String>,
    pub title: Option<String>,
    /// What its paths are relative to, as an absolute path.
    pub folder: PathBuf,
    /// The file itself and its roster, as absolute paths.
    pub sources: Vec<PathBuf>,
    pub roster_encoding: &'static Encoding,
    pub start: Arc<dyn Step>,
    /// Those that the file gives.
    pub options: Options,
    pub format: Pairings,
    pub knockout: Option<KnockoutKeys>,
    /// For each pairing. In a solo game, it is the number of seeds.
    pub pairs: u32,
    pub seed: u64,
    pub openings: Openings,
    pub entries: Vec<Entry>,
    pub league: LeagueKeys,
    /// In a league: a team that has only the `[defaults]`.
    pub usual_team: Option<Entry>,
    pub warnings: Vec<String>,
}

impl TournamentFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_for(path, false)
    }

    /// The entries that are not the staff's are teams, and need only a name.
    pub fn read_league(path: &Path) -> Result<Self> {
        Self::read_for(path, true)
    }

    fn read_for(path: &Path, is_league: bool) -> Result<Self> {
        let file = TomlFile::read(path, MAX_FILE_BYTES)?;
        let place = |offset| file.place(offset);
        let written: Written = file.parse()?;

        let folder_as_given = path.parent().unwrap_or(path);
        let beside = |other: &Path| folder_as_given.join(other);
        let game = written.game.as_ref().map_or(GameKind::default().name(), |game| game.get_ref());
        let options = written.options.as_ref().map(|options| options.get_ref().clone()).unwrap_or_default();
        let start = start_of(game, folder_as_given, &options).map_err(|error| {
            let of_options = written
                .options
                .as_ref()
                .filter(|_| matches!(error.downcast_ref(), Some(BadChoice::Options(_))));
            let span = of_options.map(Spanned::span).or(written.game.as_ref().map(Spanned::span));
            error.context(place(span.map_or(0, |span| span.start)))
        })?;
        if let Some(games) = written.games.as_ref().filter(|games| !(1..=MAX_GAMES).contains(games.get_ref()))
        {
            return Err(anyhow!("{}: games must be from 1 to {MAX_GAMES}", place(games.span().start)));
        }
        let id = written
            .id
            .as_ref()
            .map(|id| read_id(id.get_ref()).with_context(|| place(id.span().start)))
            .transpose()?;
        let title = (written.title.as_ref())
            .map(|title| read_title(title.get_ref()).with_context(|| place(title.span().start)))
            .transpose()?;
        let numbers = [written.top, written.tie_break];
        let knockout = KnockoutKeys::read(written.format, &start.game(), numbers, written.seeding, place)?;
        let mut reader = Reader::new(beside(".".as_ref()).canonicalize()?, Arc::clone(&start), is_league);
        let located = |keys: &Keys| {
            keys.iter()
                .map(|(key, value)| (place(key.span().start), key.get_ref().clone(), value.clone()))
                .collect()
        };
        reader.defaults = reader.apply(Settings::default(), located(&written.defaults));
        reader.read_league(located(&written.league));
        let usual_team = reader.usual_team().map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        for agent in &written.agents {
            reader.add(place(agent.span().start), located(agent.get_ref()));
        }
        let mut roster_encoding = UTF_8;
        if let Some(roster) = &written.roster {
            let encoding = written.roster_encoding.as_ref().map(|name| {
                parse_encoding(name.get_ref())
                    .map_err(|cause| anyhow!("{}: {cause}", place(name.span().start)))
            });
            roster_encoding = encoding.transpose()?.unwrap_or(UTF_8);
            reader.add_roster(&beside(roster), roster_encoding)?;
        }
        let Reader { folder, entries, league, mut warnings, .. } =
            reader.finish(written.format).with_context(|| format!("cannot run {}", path.display()))?;

        warnings.extend(other_copies_warning(&*start, &entries));

        Ok(Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            id,
            title,
            folder,
            sources: written
                .roster
                .iter()
                .map(|roster| beside(roster))
                .chain([path.to_owned()])
                .flat_map(|source| source.canonicalize())
                .collect(),
            roster_encoding,
            format: written.format,
            knockout,
            pairs: written
                .games
                .map_or(DEFAULT_GAMES, Spanned::into_inner)
                .div_ceil(start.game().seats().len() as u32),
            seed: written.seed,
            openings: named_openings(
                written.openings.as_deref().unwrap_or("auto".as_ref()),
                folder_as_given,
                &*start,
            )?,
            start,
            options,
            entries,
            league,
            usual_team,
            warnings,
        })
    }

    /// The entries that are not the staff's.
    pub fn teams(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.settings.panel)
    }

    /// Those of the programs that a league may run, with two teams that are yet to join.
    pub fn league_limits(&self) -> Vec<AgentLimits> {
        let entries = self.entries.iter().chain(&self.usual_team).chain(&self.usual_team);
        entries.filter(|entry| entry.settings.builtin.is_none()).map(|entry| entry.settings.limits).collect()
    }
}

/// Python looks in a script's own folder first, so such an entry searches with its own rules.
fn other_copies_warning(start: &dyn Step, entries: &[Entry]) -> Option<String> {
    let (name, code) = start.rules_file()?;
    let text = |code: &[u8]| {
        String::from_utf8_lossy(code).trim_start_matches('\u{feff}').trim().replace("\r\n", "\n")
    };
    let has_other = |entry: &&Entry| {
        let copy = entry.settings.dir.as_ref().map(|dir| dir.join(name)).filter(|copy| copy.is_file());
        matches!(copy.map(Source::file), Some(Ok(Source::File { code: own, .. })) if text(&own) != text(code))
    };
    let names: Vec<_> = entries.iter().filter(has_other).map(|entry| entry.name.as_str()).collect();
    (!names.is_empty()).then(|| {
        format!(
            "these entries have a {} that differs from the tournament's, and may import theirs: {}",
            name.display(),
            names.join(", ")
        )
    })
}

fn read_title(title: &str) -> Result<String> {
    let title = title.trim();
    ensure!(
        (1..=MAX_TITLE_CHARS).contains(&title.chars().count()) && !title.contains(char::is_control),
        "title must be one line of 1 to {MAX_TITLE_CHARS} characters"
    );
    Ok(title.to_owned())
}

fn read_id(value: &Value) -> Result<String> {
    let id = text(value).and_then(|text| checked_name(&text)).map_err(|cause| anyhow!("id: {cause}"))?;
    ensure!(
        !id.is_empty() && !id.eq_ignore_ascii_case("last"),
        "id cannot be {id:?}; write a name such as \"monday\""
    );
    Ok(id)
}

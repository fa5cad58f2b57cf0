//! What a team should know before it starts: the limits, what is installed, and the starter kits.

use std::sync::Arc;

use arena_host::web::api::{Error, Parameters, Result};
use arena_results::report::count;
use arena_results::time_control::written;
use axum::body::Bytes;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use bytesize::ByteSize;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::sign_in::ReadTeam;
use crate::league::installed::lacks_tool;
use crate::runner::tournament::{Entry, LeagueKeys};
use crate::runner::{DEFAULT_START_TIME, time_control};

pub struct KitArchive {
    pub language: String,
    pub zip: Bytes,
}

type Kits = Extension<Arc<Vec<KitArchive>>>;

pub async fn describe(
    Extension(league): Shared,
    Extension(kits): Kits,
    ReadTeam(name): ReadTeam,
) -> Result<Json<Value>> {
    let state = league.state();
    let limits = limits(state.named_team(&name)?.0, &state.file.league);
    // A team would work on such a kit at home, and only then see it rejected.
    let cannot_run = |language| state.installed.as_ref().is_some_and(|text| lacks_tool(text, language));
    let languages = kits.iter().map(|kit| kit.language.as_str()).filter(|language| !cannot_run(language));
    Ok(Json(json!({ "limits": limits, "installed": state.installed, "kits": Vec::from_iter(languages) })))
}

fn limits(Entry { settings, .. }: &Entry, keys: &LeagueKeys) -> Vec<(&'static str, String)> {
    let (time, limits) = (time_control(settings.move_time, settings.clock), settings.limits);
    let size = |bytes| ByteSize(bytes).to_string().replace(".0 ", " ");
    let yes_or_no = |is_so| Some(if is_so { "yes" } else { "no" }.to_owned());
    let all = [
        ("Time for a move", time.move_time.map(written)),
        ("Clock for a game", time.clock.map(|clock| clock.to_string())),
        ("Time to start", Some(written(settings.start_time.unwrap_or(DEFAULT_START_TIME)))),
        ("CPU", limits.cpus.map(|cpus| count(cpus as u64, "core"))),
        ("Thinking during the opponent's turn", yes_or_no(!limits.no_ponder)),
        ("Memory of all processes", limits.total_memory.map(size)),
        ("Memory of one process", settings.memory.map(size)),
        ("Processes and threads", limits.processes.map(|most| most.to_string())),
        ("Files that it may write in a game", limits.disk.map(size)),
        ("Time for the setup", settings.setup_time.map(written)),
        ("Network during the setup", yes_or_no(keys.setup_network)),
        ("Size of an upload", Some(size(keys.upload_size))),
        ("Uploads in 24 hours", Some(keys.uploads_per_day.to_string())),
        ("Disk for all your versions", Some(size(keys.team_disk))),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

#[derive(Deserialize)]
pub struct KitQuery {
    lang: Option<String>,
}

pub async fn kit(
    Extension(kits): Kits,
    Parameters(KitQuery { lang }): Parameters<KitQuery>,
) -> Result<Response> {
    let kit =
        kits.iter().find(|kit| lang.as_ref().is_none_or(|lang| kit.language.eq_ignore_ascii_case(lang)));
    let KitArchive { language, zip } =
        kit.ok_or_else(|| Error::not_found("there is no starter kit in that language"))?;
    let name = format!("attachment; filename=\"my_agent-{language}.zip\"");
    Ok(([(CONTENT_TYPE, "application/zip"), (CONTENT_DISPOSITION, &name)], zip.clone()).into_response())
}

//! A team's side of a league: it packs a folder, uploads it, and follows its check.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use arena_results::record::printable;
use bytesize::ByteSize;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ureq::http::Response;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use url::Url;
use walkdir::WalkDir;

use crate::collect::{is_environment, is_litter};
use crate::runner::read_agent_folder;
use crate::runner::tournament::build_products;

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Client {
    /// With no secret in it.
    pub site: String,
    authorization: String,
    http: ureq::Agent,
}

#[derive(Deserialize)]
pub struct TeamState {
    pub name: String,
    pub refusal: Option<String>,
    pub upload_size: u64,
    pub active: Option<u32>,
}

#[derive(Deserialize)]
pub struct UploadState {
    pub id: String,
    pub state: String,
    pub place: Option<usize>,
    pub version: Option<u32>,
    pub problem: Option<String>,
    #[serde(default)]
    pub log: String,
}

/// The league did not answer, as while it is started again.
#[derive(Debug, thiserror::Error)]
#[error("cannot reach the league at {0}: {1}")]
pub struct Unreachable(String, String);

impl Client {
    /// An error never repeats the link.
    pub fn new(link: &str) -> Result<Self, &'static str> {
        let url = Url::parse(link.trim().trim_matches(['<', '>', '"']))
            .ok()
            .filter(|url| url.scheme().starts_with("http"));
        let url = url.ok_or("the link must begin with https:// or http://")?;
        let secret = url.fragment().filter(|secret| !secret.is_empty());
        let secret = secret.ok_or("the link has no secret after its #. Copy all of it from the staff's message, and put it in quotes")?;
        let own_roots = (url.scheme() == "https")
            .then(rustls_native_certs::load_native_certs)
            .into_iter()
            .flat_map(|found| found.certs);
        let roots: Vec<_> = own_roots.map(|root| Certificate::from_der(&root).to_owned()).collect();
        #[allow(
            deprecated,
            reason = "ring has no post-quantum ciphers, but it is much quicker to compile than aws-lc"
        )]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::from(roots))
            .unversioned_rustls_crypto_provider(cryptography);
        let is_local = url.host().is_some_and(|host| arena_host::web::is_loopback(&host.to_owned()));
        let http = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(ureq::Proxy::try_from_env().filter(|_| !is_local))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(PATIENCE));
        let (site, authorization) = (url.origin().ascii_serialization(), format!("Bearer {secret}"));
        Ok(Self { site, authorization, http: http.build().into() })
    }

    pub fn team(&self) -> Result<TeamState> {
        self.get("team")
    }

    pub fn follow(&self, upload: &str) -> Result<UploadState> {
        self.get(&format!("uploads/{upload}"))
    }

    pub fn upload(&self, archive: File) -> Result<UploadState> {
        let request = self.http.post(format!("{}/api/league/uploads", self.site));
        self.read(request.header("Authorization", &self.authorization).send(archive))
    }

    fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let request = self.http.get(format!("{}/api/league/{path}", self.site));
        let request =
            request.header("Authorization", &self.authorization).config().timeout_global(Some(PATIENCE));
        self.read(request.build().call())
    }

    fn read<T: DeserializeOwned>(&self, response: Result<Response<ureq::Body>, ureq::Error>) -> Result<T> {
        #[derive(Deserialize)]
        struct Refusal {
            error: String,
        }

        let unreachable = |cause: &dyn ToString| Unreachable(self.site.clone(), cause.to_string());
        let mut response = response.map_err(|error| unreachable(&error))?;
        let (status, body) =
            (response.status(), response.body_mut().read_to_vec().map_err(|error| unreachable(&error))?);
        match serde_json::from_slice(&body) {
            _ if (502..=504).contains(&status.as_u16()) => bail!(unreachable(&status)),
            Ok(Refusal { error }) => bail!("{}", printable(&error)),
            _ => serde_json::from_slice(&body)
                .map_err(|_| anyhow!("{} answered {status}, and not as a league does", self.site)),
        }
    }
}

/// An archive is taken as it is. A folder or any other file is packed, without what the league would leave out or build.
pub fn pack(path: &Path, most_bytes: u64) -> Result<File> {
    let cannot_read = |path: &Path| format!("cannot read {}", path.display());
    let ensure_fits = |file: &File| {
        ensure!(
            file.metadata()?.len() <= most_bytes,
            "{} is too large: an upload may have at most {}",
            path.display(),
            ByteSize(most_bytes)
        );
        Ok(())
    };
    let root = path.canonicalize().with_context(|| cannot_read(path))?;
    if root.is_file() && crate::collect::archive_stem(&path.to_string_lossy()).is_some() {
        let archive = File::open(path).with_context(|| cannot_read(path))?;
        return ensure_fits(&archive).map(|()| archive);
    }
    let program = read_agent_folder(&root).ok();
    let built = program
        .and_then(|own| Some(build_products(&root, &own.folder?.setup, &own.argv[0])))
        .unwrap_or_default();
    let files =
        WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            let is_left_out =
                is_litter(&name) || name.starts_with("arena.db") || is_environment(entry.path());
            entry.depth() == 0 || !(is_left_out || built.iter().any(|built| built == entry.path()))
        });
    let mut tar = tar::Builder::new(GzEncoder::new(tempfile::tempfile()?, Compression::default()));
    let (top, mut is_empty) = (if root.is_dir() { &root } else { root.parent().unwrap_or(&root) }, true);
    for entry in files {
        let entry = entry?;
        if entry.file_type().is_file() {
            tar.append_path_with_name(entry.path(), entry.path().strip_prefix(top)?)
                .with_context(|| cannot_read(entry.path()))?;
            ensure_fits(tar.get_ref().get_ref())?;
            is_empty = false;
        }
    }
    ensure!(!is_empty, "{} has no files", path.display());
    let mut archive = tar.into_inner()?.finish()?;
    archive.flush()?;
    archive.rewind()?;
    ensure_fits(&archive).map(|()| archive)
}

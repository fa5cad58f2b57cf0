//! Who may connect. Any web page can make a browser connect to a local server, or rebind its own name to 127.0.0.1,
//! so `Origin` and `Host` are both checked.

use std::net::IpAddr;
use std::str::FromStr;

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};
use url::{Host, Url};

/// A value of `--allow-origin`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AllowedOrigin {
    /// That of a page opened as a file.
    Null,
    Site(url::Origin),
    /// A bare host name: any scheme and port.
    Host(Host),
}

impl FromStr for AllowedOrigin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let origin = match text {
            "null" => Some(Self::Null),
            _ if text.contains("://") => {
                Url::parse(text).ok().map(|url| url.origin()).filter(url::Origin::is_tuple).map(Self::Site)
            }
            _ => Host::parse(text).ok().filter(|_| !text.contains('*')).map(Self::Host),
        };
        origin.ok_or_else(|| {
            "write an origin such as https://example.org:8443, a host name, or null".to_owned()
        })
    }
}

impl AllowedOrigin {
    fn host(&self) -> Option<&Host> {
        match self {
            Self::Site(url::Origin::Tuple(_, host, _)) | Self::Host(host) => Some(host),
            _ => None,
        }
    }

    fn covers(&self, origin: &Self) -> bool {
        self == origin || matches!(self, Self::Host(host) if origin.host() == Some(host))
    }
}

pub struct Access {
    pub loopback_only: bool,
    pub allowed: Vec<AllowedOrigin>,
}

impl Access {
    /// Says why a request is refused, if it is.
    pub fn check(&self, headers: &HeaderMap, any_host: bool) -> Result<(), String> {
        let header = |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let named = header(HOST).unwrap_or_default();
        let host = Url::parse(&format!("http://{named}")).ok().and_then(|url| Some(url.host()?.to_owned()));
        let is_ours = |host: &Host| {
            is_loopback(host) || self.allowed.iter().any(|allowed| allowed.host() == Some(host))
        };
        if self.loopback_only && !any_host && !host.as_ref().is_some_and(is_ours) {
            return Err(format!(
                "this server accepts requests only for localhost, not for {named:?}; see --host and --allow-origin"
            ));
        }
        let Some(page) = header(ORIGIN) else { return Ok(()) };
        let is_welcome = |origin: AllowedOrigin| {
            // All of loopback's names stand for the one machine.
            let is_same_host = |(page, own)| page == own || is_loopback(page) && is_loopback(own);
            origin.host().zip(host.as_ref()).is_some_and(is_same_host)
                || self.allowed.iter().any(|allowed| allowed.covers(&origin))
        };
        if page.parse().is_ok_and(is_welcome) {
            Ok(())
        } else {
            Err(format!(
                "a page from {page:?} may not connect, unless you start the server with that --allow-origin"
            ))
        }
    }
}

pub fn is_loopback(host: &Host) -> bool {
    match host {
        Host::Domain(name) => name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => IpAddr::V6(*address).to_canonical().is_loopback(),
    }
}

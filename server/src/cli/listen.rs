//! Where a server listens, and who may connect.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, anyhow};
use arena_host::web::{self, Access, Address, AllowedOrigin, Port, Server};
use arena_results::failure::Code;
use clap::Args;
use tracing::warn;
use url::Url;

/// For agents, and for the page.
pub const USUAL_PORTS: [u16; 2] = [8765, 8080];

#[derive(Args, Default)]
pub struct ListenArgs {
    /// The address to listen on; 0.0.0.0 lets other machines connect [default: localhost]
    #[arg(long)]
    host: Option<String>,
    /// Let pages from this origin connect, and accept requests for its host name
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<AllowedOrigin>,
    /// The page's address for other people, if the arena is behind a proxy or in a container. A localhost address means
    /// that they cannot reach it
    #[arg(long, value_name = "URL", env = "ARENA_PUBLIC_URL")]
    public_url: Option<Url>,
}

impl ListenArgs {
    /// Takes the agents' port, and the page's if it is to be had: the page is on both.
    pub fn bind(&self, port: u16, page_port: Option<u16>) -> Result<Address> {
        let host = self.host.as_deref().unwrap_or("localhost");
        let addresses =
            web::addresses(host).with_context(|| format!("cannot find the address of --host {host:?}"))?;
        let mut ports = vec![Port::bind(&addresses, port).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => {
                anyhow!(Code::PortInUse.because(format!(
                    "port {port} is in use, perhaps by another arena; stop that, or choose a --port"
                )))
            }
            _ => anyhow!("cannot listen on {host}, port {port}: {error}"),
        })?];
        let port = ports[0].number;
        if let Some(page_port) = page_port.filter(|&page_port| page_port != port) {
            match Port::bind(&addresses, page_port) {
                Ok(bound) => ports.push(bound),
                Err(error) => {
                    warn!("cannot use port {page_port} ({error}), so the page is only on port {port}")
                }
            }
        }
        let public = self.public_url.iter().map(|url| AllowedOrigin::Site(url.origin()));
        let access = Access {
            loopback_only: addresses.iter().all(IpAddr::is_loopback),
            allowed: self.allow_origin.iter().cloned().chain(public).collect(),
        };
        Ok(Address { share_url: self.share_url(&addresses, ports[ports.len() - 1].number), ports, access })
    }

    /// For a league. Its agents get a port of their own on loopback, which no visitor can crowd.
    pub fn bind_for_league(&self, port: u16, other_port: Option<u16>) -> Result<Address> {
        let mut address = self.bind(port, other_port)?;
        address.ports.insert(0, Port::bind(&[Ipv4Addr::LOCALHOST.into()], 0)?);
        Ok(address)
    }

    /// The page's address for the people whom it is for.
    pub fn page_url(&self, port: u16) -> String {
        let public = self.public_url.as_ref().map(|url| url.as_str().trim_end_matches('/').to_owned());
        let shared = || self.share_url(&web::addresses(self.host.as_deref()?).ok()?, port);
        public.or_else(shared).unwrap_or_else(|| format!("http://{}", self.own_address(port)))
    }

    /// Whether the user has said where others find the page.
    pub fn is_given(&self) -> bool {
        self.host.is_some() || self.public_url.is_some()
    }

    /// Whether visitors from other machines would come over plain HTTP.
    pub fn is_unencrypted(&self) -> bool {
        let is_open = |host| web::addresses(host).is_ok_and(|own| !own.iter().all(IpAddr::is_loopback));
        match &self.public_url {
            Some(url) if url.scheme() == "https" => false,
            Some(url) if url.host().is_some_and(|host| !web::is_loopback(&host.to_owned())) => true,
            _ => self.host.as_deref().is_some_and(is_open),
        }
    }

    /// How this machine reaches a port of the server: `localhost:8765`.
    pub fn own_address(&self, port: u16) -> String {
        match self.host.as_deref().map(web::addresses).and_then(Result::ok).as_deref() {
            Some(&[only]) => SocketAddr::new(only, port).to_string(),
            _ => format!("localhost:{port}"),
        }
    }

    /// How agents on other machines reach the server, or else those on this one.
    pub fn agents_url(&self, server: &Server) -> String {
        match (&server.share_url, &self.public_url) {
            (Some(page), Some(_)) => page.replacen("http", "ws", 1),
            (Some(page), None) => format!(
                "{}:{}",
                page.rsplit_once(':').unwrap_or_default().0.replacen("http", "ws", 1),
                server.ports[0]
            ),
            (None, _) => format!("ws://{}", self.own_address(server.ports[0])),
        }
    }

    fn share_url(&self, addresses: &[IpAddr], port: u16) -> Option<String> {
        if let Some(url) = &self.public_url {
            return url
                .host()
                .filter(|host| !web::is_loopback(&host.to_owned()))
                .map(|_| url.as_str().trim_end_matches('/').to_owned());
        }
        let mut reachable = addresses.to_vec();
        if addresses.iter().any(IpAddr::is_unspecified) {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
            reachable = interfaces
                .filter(|interface| interface.is_oper_up() && !interface.is_link_local())
                .map(|interface| interface.ip())
                .collect();
        }
        let address =
            reachable.into_iter().filter(|address| !address.is_loopback()).min_by_key(IpAddr::is_ipv6)?;
        Some(format!("http://{}", SocketAddr::new(address, port)))
    }
}

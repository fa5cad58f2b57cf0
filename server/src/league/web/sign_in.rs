//! Who is asking. A route names what it needs among its arguments, so it cannot run for anybody else.
//!
//! The secret comes in a header and never in a cookie. A browser would send a cookie to every port of this host, and
//! with requests that other pages make.

use std::sync::Arc;

use arena_host::web::api::{Error, Parameters, Result};
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use serde::Deserialize;

use crate::league::League;
use crate::league::state::Visitor;

/// `None` without a valid link.
pub struct Anybody(pub Option<Visitor>);

/// A team, acting for itself.
pub struct Team(pub String);

/// The team whose page is read: by itself, or by the staff.
pub struct ReadTeam(pub String);

pub struct Staff;

fn league(parts: &Parts) -> Result<&Arc<League>> {
    parts.extensions.get().ok_or_else(|| Error::not_found("this server has no league"))
}

fn visitor(parts: &Parts) -> Result<Visitor> {
    let header = parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    let secret = header
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let refuse = |cause: &str| Error::Status(StatusCode::UNAUTHORIZED, cause.to_owned());
    let (_, secret) = secret.ok_or_else(|| refuse("this needs the secret link that the staff gave you"))?;
    let visitor = league(parts)?.state().visitor(secret.trim());
    visitor.ok_or_else(|| {
        refuse("this link is not valid; it may be incomplete, or the staff may have replaced it")
    })
}

fn forbidden(cause: &str) -> Error {
    Error::Status(StatusCode::FORBIDDEN, cause.to_owned())
}

impl<S: Sync> FromRequestParts<S> for Anybody {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Ok(Self(visitor(parts).ok()))
    }
}

impl<S: Sync> FromRequestParts<S> for Team {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        match visitor(parts)? {
            Visitor::Team(_) => {
                ReadTeam::from_request_parts(parts, state).await.map(|ReadTeam(name)| Self(name))
            }
            Visitor::Staff => Err(forbidden("this needs a team's link, and this one is the staff's")),
        }
    }
}

#[derive(Deserialize)]
struct TeamQuery {
    team: Option<String>,
}

impl<S: Sync> FromRequestParts<S> for ReadTeam {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let visitor = visitor(parts)?;
        let Parameters(TeamQuery { team }) = Parameters::from_request_parts(parts, state).await?;
        match (visitor, team) {
            (Visitor::Team(own), None) => Ok(Self(own)),
            (Visitor::Team(own), Some(named)) if named == own => Ok(Self(own)),
            (Visitor::Team(_), Some(_)) => Err(forbidden("a team's link is only for that team")),
            (Visitor::Staff, Some(named)) => Ok(Self(named)),
            (Visitor::Staff, None) => {
                Err(Error::bad("this link is the staff's, and not a team's; name a team with ?team=NAME"))
            }
        }
    }
}

impl<S: Sync> FromRequestParts<S> for Staff {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        if visitor(parts)? == Visitor::Staff {
            Ok(Self)
        } else {
            Err(forbidden("this needs the staff's link"))
        }
    }
}

//! Starts an agent for an arena that runs elsewhere, and carries the messages of a `stdio:` agent to it.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use arena_host::connection::MAX_MESSAGE_BYTES;
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::process::Child;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_util::codec::{FramedRead, LinesCodec};

use super::launch::{SeatAddress, Wire};
use super::setup::{self, DEFAULT_SETUP_TIME};
use super::{Agent, DEFAULT_START_TIME, Entrant};

/// How long the agent gets to save its work, once its input has ended.
const EXIT_GRACE: Duration = Duration::from_secs(5);

pub fn can_connect(agent: &Agent) -> bool {
    matches!(agent, Agent::Program(program) if program.wire != Wire::Gtp)
}

/// Runs the agent until it or the arena is done. What it prints goes to the terminal. `tell` gets lines for the user.
pub async fn play(agent: Agent, url: &str, tell: impl Fn(&str)) -> Result<()> {
    let entrant =
        Arc::new(Entrant { agent: agent.clone(), ..Entrant::clone(&Entrant::untimed(0, &agent.name())) });
    let (Agent::Program(program), name) = (&agent, &entrant.name) else { bail!("it is not a program") };
    let is_stdio = program.wire == Wire::Stdio;
    ensure!(
        !is_stdio || url.starts_with("ws:"),
        "a stdio: agent can connect only to ws://, and not to wss://"
    );
    if let Some(folder) = &program.folder {
        let ready = setup::run(&entrant, program, &folder.setup, DEFAULT_SETUP_TIME, drop).await?;
        ready.map_err(|failure| failure.into_error())?;
    }
    let address = if is_stdio { SeatAddress::None } else { SeatAddress::Elsewhere(url) };
    let mut command = program.command(address).map_err(anyhow::Error::msg)?;
    if is_stdio {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
    }
    let mut child = command.kill_on_drop(true).spawn().with_context(|| format!("{name} cannot start"))?;
    if is_stdio {
        let carried = carry(&mut child, url, tell).await;
        let _ = timeout(EXIT_GRACE, child.wait()).await;
        return carried;
    }
    let status = child.wait().await?;
    ensure!(status.success(), "{name} has failed ({status})");
    Ok(())
}

/// Ends when the arena closes the connection, and then closes the agent's input.
async fn carry(child: &mut Child, url: &str, tell: impl Fn(&str)) -> Result<()> {
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
    // The query may hold a token.
    let arena = url.split('?').next().unwrap_or_default();
    let connected =
        timeout(DEFAULT_START_TIME, tokio_tungstenite::connect_async_with_config(url, None, true)).await;
    let (socket, _) = connected.map_err(anyhow::Error::from).and_then(|connected| Ok(connected?)).map_err(|error| {
        anyhow!("cannot connect to {arena} ({error}). Start an arena with `arena serve`, or name one with --url")
    })?;
    let (mut to_arena, mut from_arena) = socket.split();
    to_arena.send(r#"{"client":"agent"}"#.into()).await?;

    let outwards = async {
        let mut lines = FramedRead::new(output, LinesCodec::new_with_max_length(MAX_MESSAGE_BYTES));
        while let Some(line) = lines.next().await {
            let line = line.context("cannot read the agent's output")?;
            if !line.trim().is_empty() {
                // If the connection has closed, reading from it says why.
                let _ = to_arena.send(line.into()).await;
            }
        }
        bail!("the agent has exited")
    };
    let inwards = async {
        while let Some(Ok(message)) = from_arena.next().await {
            match message {
                Message::Text(text) => {
                    news(&serde_json::from_str(&text).unwrap_or_default()).inspect(|news| tell(news));
                    input
                        .write_all(format!("{text}\n").as_bytes())
                        .await
                        .map_err(|_| anyhow!("the agent has exited"))?;
                }
                Message::Close(Some(frame)) if [CloseCode::Normal, CloseCode::Away].contains(&frame.code) => {
                    return Ok(());
                }
                Message::Close(Some(frame)) => bail!("the arena has closed the connection: {}", frame.reason),
                _ => {}
            }
        }
        bail!("the connection to {arena} was lost")
    };
    tokio::select! {
        biased;
        outcome = inwards => outcome,
        outcome = outwards => outcome,
    }
}

/// What the user should know of a message to the agent.
fn news(message: &Value) -> Option<String> {
    let field = |name: &str| message[name].as_str();
    Some(match field("type")? {
        "setup" => {
            format!("{} is player {} in room {}", field("name")?, message["player_id"], field("room")?)
        }
        "game_over" => format!("Game {}: {}", field("game_id")?, field("message")?),
        "error" => format!("The referee says: {}", field("message")?),
        _ => return None,
    })
}

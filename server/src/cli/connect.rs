use std::io::Write;

use anyhow::{Result, bail};
use arena_games::{AnyGame, GameKind, Options};
use arena_host::platform::Interruptions;
use arena_host::rules::native;
use arena_results::failure::Code;
use arena_results::record::printable;
use clap::Args;
use url::Url;

use super::conditions::{agent_dir, parse_agent, parse_name};
use super::stdout::stdout;
use super::usage;
use crate::runner::{Agent, connect};

/// Start an agent, and connect it to an arena that is running
///
/// With this, a stdio: agent can play people and other agents in `arena serve`. It plays until Ctrl-C, or until it has
/// played --games games.
#[derive(Args)]
#[command(after_help = "Examples:
  arena connect my_agent --room mine
  arena connect \"stdio:./bot\" --opponent easy --games 2")]
pub struct Connect {
    /// A folder with an arena.toml, stdio:COMMAND or a command
    agent: String,
    /// The arena's address
    #[arg(long, env = "SERVER_URI", hide_env_values = true, default_value = "ws://localhost:8765")]
    url: Url,
    /// The name to show and store [default: the name of its folder, script or program]
    #[arg(long, value_parser = parse_name, allow_hyphen_values = true)]
    name: Option<String>,
    /// Join this room, and create it if it does not exist
    #[arg(long, value_name = "CODE")]
    room: Option<String>,
    /// Play this built-in agent, such as random or hard
    #[arg(long, value_name = "NAME")]
    opponent: Option<String>,
    /// Leave after this many games [default: keep playing]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// The game to play, if the agent does not name its own [default: the room's game, or else the server's]
    #[arg(long)]
    game: Option<String>,
}

impl Connect {
    pub fn run(self) -> Result<()> {
        // Only the server knows the game, and only built-in agents and GTP engines would depend on it.
        let any_game = native(AnyGame::new(GameKind::default(), &Options::new())?);
        let agent = parse_agent(&self.agent, &*any_game, &agent_dir(None)?)?;
        if !connect::can_connect(&agent) {
            return Err(usage(
                "a built-in agent or a gtp: engine cannot connect. To play a built-in agent, use --opponent",
            ));
        }
        let url = self.address(&agent)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let mut interruptions = Interruptions::catch()?;
            let tell = |news: &str| drop(writeln!(stdout(), "{}", printable(news)));
            tokio::select! {
                biased;
                () = interruptions.next() => bail!(Code::Interrupted.because("interrupted")),
                outcome = connect::play(agent, url.as_str(), tell) => outcome,
            }
        })
    }

    /// With the choices that a hello could have.
    fn address(&self, agent: &Agent) -> Result<Url> {
        let mut url = self.url.clone();
        if !["ws", "wss"].contains(&url.scheme()) {
            return Err(usage("--url must begin with ws://, as in ws://localhost:8765"));
        }
        let has_name = url.query_pairs().any(|(key, _)| key == "name");
        let choices = [
            ("name", self.name.clone().or_else(|| (!has_name).then(|| agent.name()))),
            ("room", self.room.clone()),
            ("opponent", self.opponent.clone()),
            ("games", self.games.map(|games| games.to_string())),
            ("game", self.game.clone()),
        ];
        let given: Vec<_> = choices.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        let others = self.url.query_pairs().filter(|(key, _)| given.iter().all(|(own, _)| own != key));
        url.query_pairs_mut().clear().extend_pairs(others).extend_pairs(&given);
        Ok(url)
    }
}

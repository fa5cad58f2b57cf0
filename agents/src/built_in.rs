//! The built-in agents, by name.

use std::time::Duration;

use arena_games::{AnyGame, Game, GameKind, Visitor};
use rand::SeedableRng;

use crate::engines::{Careless, Greedy, Mcts, Minimax, Random, Strongest};
use crate::knowledge::Knowledge;
use crate::lineup::Lineup;
use crate::settings::Settings;
use crate::{Agent, Choice, Clock, Rng, Turn};

const ALGORITHMS: [&str; 5] = ["random", "greedy", "minimax", "mcts", "max"];

/// The most that settings may ask for. They bound the memory of a search; its time is the clock's to bound.
pub(crate) const MAX_DEPTH: u64 = 64;
pub(crate) const MAX_NODES: u64 = 1_000_000_000_000;

/// What `max` takes for a move, unless it is given a time or a number of nodes.
const MAX_TIME: Duration = Duration::from_secs(1);

/// A built-in agent for one game.
///
/// ```
/// use arena_agents::games::{AnyGame, Move, Options};
/// use arena_agents::{BuiltIn, Choice, Clock};
///
/// let mut game = AnyGame::new("connect-four".parse()?, &Options::new())?;
/// game.play_text("414141")?;
/// let mut agent = BuiltIn::new(game.kind(), "minimax:depth=3", 1)?;
/// assert!(matches!(agent.choose(&game, &Clock::default()), Some(Choice::Play(mv, _)) if mv == Move::column(3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BuiltIn(Box<Think>);

type Think = dyn FnMut(&AnyGame, &Clock) -> Option<Choice> + Send;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BuiltInError(String);

impl BuiltIn {
    /// From the weakest up. Every game has them, and they are limited by nodes, not by time.
    #[doc(hidden)]
    pub const LADDER: [&str; 8] =
        ["level1", "level2", "level3", "level4", "level5", "level6", "level7", "level8"];

    /// The steps of the ladder that suit people, from the easiest up.
    #[doc(hidden)]
    pub const LEVELS: [&str; 3] = ["easy", "medium", "hard"];

    /// `name` is a level, or an algorithm with its settings, as in `minimax:depth=3,eval=discs`. The same seed
    /// gives the same moves, as long as no clock cuts a search short.
    pub fn new(game: GameKind, name: &str, seed: u64) -> Result<Self, BuiltInError> {
        game.visit(Create { name: &name.to_lowercase(), seed, careless: true }).map_err(BuiltInError)
    }

    /// The same agent without its `random` setting, so that it searches in every position.
    #[doc(hidden)]
    pub fn careful(game: GameKind, name: &str, seed: u64) -> Result<Self, BuiltInError> {
        game.visit(Create { name: &name.to_lowercase(), seed, careless: false }).map_err(BuiltInError)
    }

    /// The algorithms that play this game.
    #[doc(hidden)]
    pub fn algorithms(game: GameKind) -> Vec<&'static str> {
        game.visit(Algorithms)
    }

    /// How far above `random` each step of the [ladder](Self::LADDER) plays this game, in Elo.
    #[doc(hidden)]
    pub fn ladder_elo(game: GameKind) -> [u16; 8] {
        struct Elo;

        impl Visitor for Elo {
            type Output = [u16; 8];

            fn visit<G: Game>(self) -> [u16; 8] {
                Lineup::<G>::get().ladder_elo
            }
        }

        game.visit(Elo)
    }

    /// The same of one agent, where it is `random` or a level.
    #[doc(hidden)]
    pub fn known_elo(game: GameKind, name: &str) -> Option<u16> {
        struct ForPeople;

        impl Visitor for ForPeople {
            type Output = [usize; 3];

            fn visit<G: Game>(self) -> [usize; 3] {
                Lineup::<G>::get().for_people
            }
        }

        let named = Self::LEVELS.into_iter().zip(game.visit(ForPeople));
        let mut levels = Self::LADDER.into_iter().zip(1..).chain(named);
        let level = levels.find(|&(known, _)| known == name).map(|(_, level)| level);
        level.map(|level| Self::ladder_elo(game)[level - 1]).or((name == "random").then_some(0))
    }

    /// `None` where the game is over, or is not the one that this agent was made for.
    pub fn choose(&mut self, game: &AnyGame, clock: &Clock) -> Option<Choice> {
        self.0(game, clock)
    }
}

struct Algorithms;

impl Visitor for Algorithms {
    type Output = Vec<&'static str>;

    fn visit<G: Game>(self) -> Self::Output {
        ALGORITHMS.into_iter().chain(Lineup::<G>::get().specialists.iter().map(|&(name, _)| name)).collect()
    }
}

struct Create<'a> {
    name: &'a str,
    seed: u64,
    careless: bool,
}

impl Visitor for Create<'_> {
    type Output = Result<BuiltIn, String>;

    fn visit<G: Game>(self) -> Self::Output {
        let mut agent = create::<G>(self.name, self.seed, self.careless)?;
        Ok(BuiltIn(Box::new(move |game, clock| Some(agent.choose(&Turn::new(game, clock)?)))))
    }
}

fn create<G: Game>(name: &str, seed: u64, careless: bool) -> Result<Box<dyn Agent<G> + Send>, String> {
    let lineup = Lineup::<G>::get();
    let rng = Rng::seed_from_u64(seed);
    let (algorithm, settings) = name.split_once(':').unwrap_or((name, ""));
    let algorithm = algorithm.trim();
    let known = [&BuiltIn::LEVELS[..], &BuiltIn::LADDER, &Algorithms.visit::<G>()].concat();
    let unknown =
        || format!("{} has no built-in agent {algorithm:?}; it has {}", G::ABOUT.name, known.join(", "));
    let mut settings =
        if known.contains(&algorithm) { Settings::read(algorithm, settings)? } else { return Err(unknown()) };
    let agent: Box<dyn Agent<G> + Send> = match algorithm {
        "random" => Box::new(Random(rng)),
        "greedy" => Box::new(Greedy { evaluate: evaluation(&mut settings)?, rng }),
        "minimax" => {
            let depth = settings.number("depth", MAX_DEPTH)?.map_or(lineup.depth, |depth| depth as u32);
            let nodes = settings.number("nodes", MAX_NODES)?.unwrap_or(MAX_NODES);
            Box::new(Minimax::new(depth, nodes, evaluation(&mut settings)?, rng))
        }
        "mcts" => {
            let playouts = settings.number("playouts", Mcts::MOST_PLAYOUTS.into())?;
            Box::new(Mcts::new(playouts.unwrap_or(1000) as u32, seed))
        }
        "max" => {
            let (time, nodes) = (settings.time("time")?, settings.number("nodes", MAX_NODES)?);
            let time = time.or(nodes.is_none().then_some(MAX_TIME));
            Box::new(Strongest { engine: (lineup.engine)(seed), nodes: nodes.unwrap_or(MAX_NODES), time })
        }
        _ => {
            if let Some(level) = BuiltIn::LEVELS.iter().position(|&level| level == algorithm) {
                create(lineup.ladder[lineup.for_people[level] - 1], seed, careless)?
            } else if let Some(step) = BuiltIn::LADDER.iter().position(|&step| step == algorithm) {
                create(lineup.ladder[step], seed, careless)?
            } else if let Some((_, create)) = lineup.specialists.iter().find(|&&(name, _)| name == algorithm)
            {
                create(rng)
            } else {
                return Err(unknown());
            }
        }
    };
    let agent = match settings.number("random", 100)?.filter(|_| careless) {
        // With the same seed, its random moves would follow the agent's own tie-breaks.
        Some(percent) => {
            Box::new(Careless { agent, percent: percent as u32, random: Random(Rng::seed_from_u64(!seed)) })
        }
        None => agent,
    };
    settings.finish().map(|()| agent)
}

fn evaluation<G: Game>(settings: &mut Settings) -> Result<fn(&G) -> i32, String> {
    let knowledge = Knowledge::<G>::get();
    let wanted = settings.take("eval");
    let found = knowledge.evaluations().find(|&(name, _)| wanted.is_none_or(|wanted| wanted == name));
    found.map(|(_, evaluate)| evaluate).ok_or_else(|| {
        let known: Vec<_> = knowledge.evaluations().map(|(name, _)| name).collect();
        format!("{} has no eval {:?}; it has {}", G::ABOUT.name, wanted.unwrap_or_default(), known.join(", "))
    })
}

//! An agent's place on the ladder: in sentences, as a table, as JSON, and as `report.md`.

use std::fmt::Write;

use anyhow::Result;
use arena_agents::BuiltIn;
use serde::Serialize;
use serde_json::{Value, json};

use super::duel::forfeited;
use super::interval_plot::{self, Interval};
use super::markdown::escape;
use super::{Forfeits, Losses, Table, count, fixed};
use crate::analysis::Review;
use crate::event::Plan;
use crate::record::{GameName, Record};
use crate::stats::{Bracket, Duel, FEWEST_PAIRS, LEVELS, Ladder, Place, Strength, Tally, rounded};

const INTERVAL_METHOD: &str = "The interval contains every strength that a likelihood-ratio test on those pairs, with a \
    Bartlett correction for small samples, does not reject at the 5% level, taking the levels' Elo as exact.";

const BRACKET_METHOD: &str = "The agent counts as stronger or weaker than a level if the 95% interval of its score against \
    that level does not contain one half.";

pub struct RatingReport {
    name: String,
    game: GameName,
    /// `None` where the levels have not been measured.
    ladder: Option<Ladder>,
    plan: Plan,
    /// The agent against each level.
    duels: [Duel; LEVELS],
    forfeits: Forfeits,
    losses: Losses,
}

/// A place on the ladder and its 95% interval, each from 1 to the top level.
#[derive(Serialize)]
pub struct PlaceFigures {
    level: f64,
    level_low: f64,
    level_high: f64,
}

impl RatingReport {
    /// `name` is the rated agent's.
    pub(super) fn new(name: &str, plan: &Plan) -> Self {
        let todays_ladder = plan.game().native().map(BuiltIn::ladder_elo).map(Ladder);
        Self {
            name: name.to_owned(),
            ladder: if let Plan::Rating(plan) = plan { plan.ladder } else { todays_ladder },
            game: plan.game().clone(),
            plan: plan.clone(),
            duels: BuiltIn::LADDER.map(|level| Duel::new([name, level].map(str::to_owned), None)),
            forfeits: Forfeits::default(),
            losses: Losses::default(),
        }
    }

    pub fn add(&mut self, record: &Record, review: Option<&Review>) {
        let is_played = |duel: &&mut Duel| {
            duel.sides.iter().all(|side| record.players.iter().any(|name| *name == side.name))
        };
        if let Some(duel) = self.duels.iter_mut().find(is_played) {
            duel.add(record);
            self.forfeits.add(record);
            self.losses.add(record, review, |name| self.plan.check_arguments(name));
        }
    }

    pub(super) fn so_far(&self) -> String {
        let place = self.place().map(|place| format!(", so far {place}")).unwrap_or_default();
        format!("{} {}{place}", self.name, self.tally())
    }

    fn tally(&self) -> Tally {
        self.duels.iter().map(|duel| duel.tally).sum()
    }

    /// Such as `between level 4 and level 5`; `None` while there are too few pairs.
    fn place(&self) -> Option<String> {
        let Some(ladder) = self.ladder else {
            let Bracket { stronger_than, weaker_than } = self.bracket();
            let sides = [("stronger", stronger_than), ("weaker", weaker_than)];
            let known: Vec<_> = sides
                .iter()
                .filter_map(|(word, level)| Some(format!("{word} than level {}", (*level)?)))
                .collect();
            return (!known.is_empty()).then(|| known.join(" and "));
        };
        Some(match ladder.place(self.rating()?.elo) {
            Place::Level(level) if level < LEVELS as f64 => {
                format!("between level {} and level {}", level.floor(), level.floor() + 1.0)
            }
            Place::Level(top) => format!("as strong as level {top}"),
            beyond => figure(beyond),
        })
    }

    /// The same in numbers.
    pub fn place_figures(&self) -> Option<PlaceFigures> {
        let (ladder, Strength { elo, low, high }) = self.ladder.zip(self.rating())?;
        let [level, level_low, level_high] =
            [elo, low, high].map(|elo| rounded(ladder.place(elo).level(), 2));
        Some(PlaceFigures { level, level_low, level_high })
    }

    /// The agent's results against each level that it met.
    pub fn table(&self) -> Table {
        let header = ["opponent"].into_iter().chain(self.ladder.map(|_| "its Elo"));
        let mut table = Table::new(header.chain(["score", "games", "wins", "draws", "losses"]));
        for (level, tally) in self.met() {
            let score = format!("{}%", fixed(100.0 * tally.points() / tally.games() as f64, 0));
            let counts =
                [tally.games(), tally.wins, tally.draws, tally.losses].map(|count| count.to_string());
            let elo = self.ladder.map(|ladder| ladder.0[level].to_string());
            table.push(
                [BuiltIn::LADDER[level].to_owned()].into_iter().chain(elo).chain([score]).chain(counts),
            );
        }
        table
    }

    /// What qualifies the verdict, and last the verdict itself.
    pub fn sentences(&self) -> Vec<String> {
        let (pairs, counted) =
            (self.duels.iter().map(|duel| duel.pairs.total()).sum::<u64>(), self.counted_pairs());
        let repeats = (counted < pairs).then(|| {
            format!(
                "Pairs of games with exactly the same moves count once, which leaves {counted} of {pairs}."
            )
        });
        let caveats =
            [self.about_levels(), repeats, forfeited(&self.name, &self.forfeits.by_reason(&self.name))];
        caveats.into_iter().flatten().chain([self.verdict()]).collect()
    }

    /// What `rate --json` prints.
    pub fn summary(&self, event: &str) -> Value {
        let figures =
            self.rating().map_or([None; 3], |Strength { elo, low, high }| [elo, low, high].map(Some));
        let [elo, elo_low, elo_high] =
            figures.map(|elo| elo.filter(|elo| elo.is_finite()).map(|elo| rounded(elo, 1)));
        let [level, level_low, level_high] = self
            .place_figures()
            .map_or([None; 3], |place| [place.level, place.level_low, place.level_high].map(Some));
        let levels = self.met().map(|(level, tally)| {
            let Tally { wins, draws, losses } = tally;
            json!({
                "level": level + 1, "elo": self.ladder.map(|ladder| ladder.0[level]),
                "games": tally.games(), "wins": wins, "draws": draws, "losses": losses,
            })
        });
        let tally = self.tally();
        json!({
            "event": event, "game": self.game, "agent": self.name,
            "seed": self.plan.conditions().map(|conditions| conditions.seed),
            "games": tally.games(), "wins": tally.wins, "draws": tally.draws, "losses": tally.losses,
            "verdict": self.place(),
            "level": level, "level_low": level_low, "level_high": level_high,
            "elo": elo, "elo_low": elo_low, "elo_high": elo_high,
            "stronger_than": self.bracket().stronger_than, "weaker_than": self.bracket().weaker_than,
            "levels": levels.collect::<Vec<_>>(),
            "forfeits": self.forfeits.by_reason(&self.name),
        })
    }

    /// Each file's name and text. `analyze` is the command that analyses the event.
    pub fn files(&self, event: &str, analyze: &str) -> Result<Vec<(String, String)>> {
        let mut page = format!("# {} against the ladder\n\n", escape(&self.name));
        self.sentences().iter().rev().try_for_each(|sentence| write!(page, "{}\n\n", escape(sentence)))?;
        let legend = if self.ladder.is_some() { "A level's Elo is its lead over `random`.\n\n" } else { "" };
        write!(page, "## Results\n\n{}\n{legend}", self.table().markdown())?;
        let plot = self.plot()?;
        page.extend(plot.as_ref().map(|_| "![The score against each level](levels.svg)\n\n"));
        page += &self.losses.section(analyze, |name| name == self.name)?;
        page += &self.forfeits.section(|name| self.plan.check_arguments(name));
        page += &self.plan.commands_section();
        let interval = if self.ladder.is_some() { INTERVAL_METHOD } else { BRACKET_METHOD };
        write!(
            page,
            "## Method\n\nThe games were played in pairs, each from an opening drawn from the seed, with the seats swapped, \
             against the levels that earlier pairs had shown to be nearest. {interval} \
             A forfeit counts as a loss.\n\n[games.csv](games.csv) has a row for each game of event {}, and \
             [moves.csv](moves.csv) one for each move. Made by Board Arena {}.\n",
            escape(event),
            env!("CARGO_PKG_VERSION")
        )?;
        let plot = plot.map(|svg| ("levels.svg".to_owned(), svg));
        Ok(self.losses.file()?.into_iter().chain(plot).chain([("report.md".to_owned(), page)]).collect())
    }

    /// Its share of the points against each level with which it has played a whole pair.
    fn plot(&self) -> Result<Option<String>> {
        let row = |(duel, level): (&Duel, &str)| {
            let estimate = duel.counted().estimate()?;
            Some(Interval::new(
                level,
                [estimate.share, estimate.low, estimate.high].map(|share| 100.0 * share),
            ))
        };
        let rows: Vec<_> = self.duels.iter().zip(BuiltIn::LADDER).filter_map(row).collect();
        let title = format!("Score of {} against each level", self.name);
        interval_plot::draw(&title, "share of the points (%)", Some([0.0, 100.0]), &rows)
    }

    /// Its place among the levels, for a plot. Where they have not been measured, only the interval is known.
    pub(super) fn on_ladder(&self) -> Option<Interval> {
        if self.ladder.is_some() {
            let place = self.place_figures()?;
            return Some(Interval::new(&self.name, [place.level, place.level_low, place.level_high]));
        }
        let Bracket { stronger_than, weaker_than } = self.bracket();
        let [low, high] =
            [stronger_than.unwrap_or(1), weaker_than.unwrap_or(LEVELS)].map(|level| level as f64);
        Some(Interval { estimate: None, ..Interval::new(&self.name, [low, low.min(high), high.max(low)]) })
    }

    fn verdict(&self) -> String {
        let (name, games) =
            (&self.name, format!("{} of {}", count(self.tally().games(), "game"), self.game.title()));
        let Some(ladder) = self.ladder else {
            return self.place().map_or_else(
                || {
                    format!(
                        "After {games}, it is not clear whether {name} is stronger or weaker than any level."
                    )
                },
                |place| format!("After {games}, {name} is {place} (with 95% confidence for each level)."),
            );
        };
        let Some((place, Strength { elo, low, high })) = self.place().zip(self.rating()) else {
            return format!(
                "It is too early to place {name} on the ladder: that takes {FEWEST_PAIRS} different pairs, and its {games} make {}.",
                self.counted_pairs()
            );
        };
        let [estimate, low, high] = [elo, low, high].map(|elo| ladder.place(elo));
        let about = match estimate {
            Place::Level(level) if level < LEVELS as f64 => format!(", at about {}", fixed(level, 1)),
            _ => String::new(),
        };
        let interval = match (low, high) {
            (_, Place::Below) | (Place::Above, _) => "with 95% confidence".to_owned(),
            _ => format!("95% interval {} to {}", figure(low), figure(high)),
        };
        format!("After {games}, {name} is {place}{about} ({interval}).")
    }

    fn about_levels(&self) -> Option<String> {
        let Some(Ladder(elo)) = self.ladder else {
            return Some(format!(
                "There is no Elo, because the levels have not been measured in {}.",
                self.game.title()
            ));
        };
        let numbers: Vec<_> = (1..=LEVELS).collect();
        let alike = numbers.chunk_by(|a, b| elo[a - 1] == elo[b - 1]).filter(|run| run.len() > 1);
        let runs: Vec<_> =
            alike.map(|run| run.iter().map(usize::to_string).collect::<Vec<_>>().join(" = ")).collect();
        (!runs.is_empty())
            .then(|| format!("Some levels of this game are equally strong: {}.", runs.join(", ")))
    }

    fn rating(&self) -> Option<Strength> {
        self.ladder?.rating(&self.duels.each_ref().map(Duel::counted))
    }

    fn bracket(&self) -> Bracket {
        Bracket::of(&self.duels.each_ref().map(Duel::counted))
    }

    fn counted_pairs(&self) -> u64 {
        self.duels.iter().map(|duel| duel.counted().total()).sum()
    }

    /// Each level's index, with the agent's results.
    fn met(&self) -> impl Iterator<Item = (usize, Tally)> {
        self.duels.iter().map(|duel| duel.tally).enumerate().filter(|(_, tally)| tally.games() > 0)
    }
}

fn figure(place: Place) -> String {
    match place {
        Place::Below => "below level 1".to_owned(),
        Place::Level(level) => fixed(level, 1),
        Place::Above => format!("above level {LEVELS}"),
    }
}

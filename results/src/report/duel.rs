//! The result of a match, in sentences that can be quoted, as a table, and as JSON.

use std::collections::BTreeMap;

use arena_games::Seat;
use serde::Serialize;

use super::{Table, count, fixed, signed};
use crate::record::GameName;
use crate::stats::{
    Decision, Duel, FEWEST_PAIRS, MOST_REPEATS, Pentanomial, SprtBounds, Stronger, Tally, rounded,
};

/// The verdict, and then what qualifies it.
pub fn verdict(duel: &Duel, game: &GameName) -> Vec<String> {
    let (games, counted) = (duel.tally.games(), duel.counted().total());
    let mut sentences = vec![comparison(duel, &format!("{} of {}", count(games, "game"), game.title()))];
    if duel.extensions > 0 && duel.sprt.is_none() {
        sentences.push(format!("This is verdict number {} for this match, which got more games after each earlier verdict. Each verdict is another chance of an error, so this one is less than 95% sure. To be sure, play a new match with --sprt.", duel.extensions + 1));
    }
    sentences.extend(duel.sides.iter().filter(|side| side.has_changed).map(|side| changed_files(&side.name)));
    if duel.pairs.total() > counted {
        sentences.push(format!(
            "Only {} of the {games} games differ. Pairs of games with exactly the same moves count once, which leaves {} of {}.",
            duel.distinct_games,
            counted,
            duel.pairs.total()
        ));
    }
    sentences.extend(duel.sides.iter().filter_map(|side| forfeited(&side.name, &side.forfeits)));
    sentences.extend(sequential_test(duel));
    sentences
}

pub(super) fn changed_files(name: &str) -> String {
    format!("The files of {name} changed during the match, so this result mixes several versions of it.")
}

/// A sentence on an agent's forfeits, which are counted by reason, if it has any.
pub(super) fn forfeited(name: &str, forfeits: &BTreeMap<String, u64>) -> Option<String> {
    let reasons: Vec<_> = forfeits.iter().map(|(reason, games)| format!("{games} by {reason}")).collect();
    let games = count(forfeits.values().sum(), "game");
    (!reasons.is_empty()).then(|| format!("{name} forfeited {games}: {}.", reasons.join(", ")))
}

fn comparison(duel: &Duel, games: &str) -> String {
    let [a, b] = duel.sides.each_ref().map(|side| &side.name);
    let Some(estimate) = duel.counted().estimate().filter(|_| duel.counted().total() >= FEWEST_PAIRS) else {
        let remedy = match duel.pairs.total() > duel.counted().total() {
            true => {
                "The agents repeat their games, so more games will not help. More openings will: see --openings."
                    .to_owned()
            }
            false => format!(
                "It takes at least {}.",
                count(2 * (FEWEST_PAIRS - duel.counted().total()), "more game")
            ),
        };
        return format!(
            "It is too early to tell whether {a} or {b} is stronger: {a} scored {} in {games}, and a verdict needs {FEWEST_PAIRS} different pairs. {remedy}",
            duel.tally
        );
    };
    let elo = estimate.elo();
    let mirrored = [elo[0], elo[2], elo[1]].map(|elo| elo.map(|elo| -elo));
    let shown = |elo: Option<f64>| elo.map_or("no bound".to_owned(), signed);
    let decided = |stronger, weaker, tally: Tally, [elo, low, high]: [Option<f64>; 3]| {
        let margin = match elo {
            Some(_) => format!("by {} Elo (95% interval {} to {})", shown(elo), shown(low), shown(high)),
            None => format!("by at least {} Elo (with 95% confidence)", shown(low)),
        };
        format!("{stronger} is stronger than {weaker}, {margin}: it scored {tally} in {games}.")
    };
    match duel.stronger() {
        Stronger::A => decided(a, b, duel.tally, elo),
        Stronger::B => decided(b, a, duel.tally.reversed(), mirrored),
        Stronger::Undecided => {
            let outlook = match duel.games_needed() {
                Some(more) => {
                    format!("At this rate it would take about {}.", count(roughly(more), "more game"))
                }
                None => {
                    "They are equal so far. Four times as many games would halve the interval.".to_owned()
                }
            };
            format!(
                "It is not yet clear whether {a} or {b} is stronger: {a} scored {} in {games}, which is {} Elo (95% interval {} to {}). {outlook}",
                duel.tally,
                shown(elo[0]),
                shown(elo[1]),
                shown(elo[2])
            )
        }
    }
}

/// Up, to two digits.
fn roughly(number: u64) -> u64 {
    number.next_multiple_of(10_u64.pow(number.max(1).ilog10().saturating_sub(1)))
}

fn sequential_test(duel: &Duel) -> Option<String> {
    let (sprt, a) = (duel.sprt.as_ref()?, &duel.sides[0].name);
    let SprtBounds { elo0, elo1 } = sprt.bounds;
    // A decision rules one bound out. It does not show that the other is reached.
    let state = match sprt.decision {
        Some(Decision::H1) => {
            format!("between {elo0} and {elo1} Elo accepts H1: {a}'s lead is more than {elo0}")
        }
        Some(Decision::H0) => {
            format!("between {elo0} and {elo1} Elo accepts H0: {a}'s lead is less than {elo1}")
        }
        None if sprt.is_stuck() => {
            format!("stopped undecided, since {MOST_REPEATS} pairs in a row only repeated earlier ones")
        }
        None => format!("between {elo0} and {elo1} Elo is undecided"),
    };
    Some(format!(
        "The SPRT {state} (LLR {} after {}; it stops at ±{}).",
        fixed(sprt.llr, 2),
        count(sprt.pairs.into(), "pair"),
        fixed(SprtBounds::LLR, 2)
    ))
}

/// Each agent's results, in all and by seat, and its time for a move.
pub fn results_table(duel: &Duel, game: &GameName) -> Table {
    table(duel, game, &["mean move", "longest"])
}

/// The same with no times, for games that were read without them.
pub(super) fn untimed_table(duel: &Duel, game: &GameName) -> Table {
    table(duel, game, &[])
}

fn table(duel: &Duel, game: &GameName, time_headings: &[&str]) -> Table {
    let [first, second] = Seat::BOTH.map(|seat| format!("as {}", game.sides()[seat]));
    let mut table = Table::new(
        ["agent", "points", "wins", "draws", "losses", &first, &second].iter().chain(time_headings),
    );
    let of_a = [duel.tally, duel.by_seat[Seat::One], duel.by_seat[Seat::Two]];
    for (side, [all, first, second]) in
        duel.sides.iter().zip([of_a, [of_a[0], of_a[2], of_a[1]].map(Tally::reversed)])
    {
        let times = side
            .timing
            .mean_ms()
            .map(|mean| [format!("{} ms", fixed(mean, 1)), format!("{} ms", side.timing.longest_ms)]);
        let results =
            [all.points().to_string(), all.wins.to_string(), all.draws.to_string(), all.losses.to_string()];
        table.push(
            [side.name.clone()]
                .into_iter()
                .chain(results)
                .chain([first.to_string(), second.to_string()])
                .chain(times.unwrap_or_default().into_iter().take(time_headings.len())),
        );
    }
    table
}

/// What `match --json` prints, all from A's side.
#[derive(Serialize)]
pub struct MatchSummary<'a> {
    event: &'a str,
    game: GameName,
    a: &'a str,
    b: &'a str,
    games: u64,
    distinct_games: u64,
    #[serde(flatten)]
    tally: Tally,
    pairs: Pentanomial,
    counted_pairs: Pentanomial,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    verdict: Stronger,
    games_needed: Option<u64>,
    looks: u32,
    changed: Vec<&'a str>,
    sprt: Option<SprtSummary>,
    forfeits: BySide<&'a BTreeMap<String, u64>>,
    by_seat: [Tally; 2],
    mean_move_ms: BySide<Option<f64>>,
    seed: Option<u64>,
}

#[derive(Serialize)]
struct SprtSummary {
    llr: f64,
    decision: Option<Decision>,
}

#[derive(Serialize)]
struct BySide<T> {
    a: T,
    b: T,
}

impl<'a> MatchSummary<'a> {
    pub fn new(event: &'a str, game: &GameName, seed: Option<u64>, duel: &'a Duel) -> Self {
        let [a, b] = &duel.sides;
        let elo = duel.counted().estimate().map(|estimate| estimate.elo()).unwrap_or_default();
        let [elo, elo_low, elo_high] = elo.map(|elo| elo.map(|elo| rounded(elo, 1)));
        let [mean_a, mean_b] = [a, b].map(|side| side.timing.mean_ms().map(|mean| rounded(mean, 1)));
        Self {
            event,
            game: game.clone(),
            a: &a.name,
            b: &b.name,
            games: duel.tally.games(),
            distinct_games: duel.distinct_games,
            tally: duel.tally,
            pairs: duel.pairs,
            counted_pairs: duel.counted(),
            elo,
            elo_low,
            elo_high,
            verdict: duel.stronger(),
            games_needed: duel.games_needed(),
            looks: duel.extensions + 1,
            changed: duel
                .sides
                .iter()
                .filter(|side| side.has_changed)
                .map(|side| side.name.as_str())
                .collect(),
            sprt: duel
                .sprt
                .as_ref()
                .map(|sprt| SprtSummary { llr: rounded(sprt.llr, 3), decision: sprt.decision }),
            forfeits: BySide { a: &a.forfeits, b: &b.forfeits },
            by_seat: Seat::BOTH.map(|seat| duel.by_seat[seat]),
            mean_move_ms: BySide { a: mean_a, b: mean_b },
            seed,
        }
    }
}

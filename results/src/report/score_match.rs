//! A match in a game that is ranked by score: in sentences, as a table, as JSON, and as `report.md`.

use anyhow::Result;
use serde_json::{Value, json};

use super::duel::{changed_files, forfeited};
use super::plots::Labels;
use super::scores::{ScorePage, means_table, with_interval};
use super::{Forfeits, Table, count};
use crate::event::{MatchPlan, Plan};
use crate::record::Record;
use crate::stats::{FEWEST_PAIRS, Mean, ScoreDuel, Stronger, rounded};

pub struct ScoreMatch {
    pub duel: ScoreDuel,
    pub(super) plan: Plan,
    forfeits: Forfeits,
}

impl ScoreMatch {
    pub(super) fn new(names: [String; 2], plan: &Plan) -> Self {
        Self { duel: ScoreDuel::new(names), plan: plan.clone(), forfeits: Forfeits::default() }
    }

    pub fn add(&mut self, record: &Record) {
        self.duel.add(record);
        self.forfeits.add(record);
    }

    pub(super) fn so_far(&self) -> String {
        let [a, b] = self.names();
        let difference = self.duel.difference().filter(|_| self.duel.has_enough_pairs());
        difference
            .map_or("too early to tell".to_owned(), |mean| format!("{a} minus {b}: {}", with_interval(mean)))
    }

    pub fn table(&self) -> Table {
        means_table("agent", self.duel.sides.iter().map(|side| (side.name.as_str(), &side.scores[..])))
    }

    /// The verdict, and then what qualifies it.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = vec![self.comparison()];
        sentences.extend((!self.duel.differences.is_empty()).then(|| self.pair_by_pair()));
        if let Some(plan) = self.own_plan() {
            sentences.extend((plan.extensions > 0).then(|| {
                format!("This is verdict number {} for this match, which got more games after each earlier verdict. Each verdict is another chance of an error, so this one is less than 95% sure. To be sure, play a new match.", plan.extensions + 1)
            }));
            sentences.extend(plan.changed.iter().map(|name| changed_files(name)));
        }
        sentences.extend(self.duel.sides.iter().filter_map(|side| forfeited(&side.name, &side.forfeits)));
        sentences
    }

    /// What `match --json` prints.
    pub fn summary(&self, event: &str) -> Value {
        let ([a, b], plan) = (&self.duel.sides, self.own_plan());
        let figures = |mean: Option<Mean>| mean.map_or([None; 3], |mean| mean.figures().map(Some));
        let [difference, low, high] = figures(self.duel.difference());
        let [of_a, of_b] = [a, b].map(|side| figures(side.mean()));
        let [time_a, time_b] = [a, b].map(|side| side.timing.mean_ms().map(|mean| rounded(mean, 1)));
        let [better, equal, worse] = self.signs();
        json!({
            "event": event, "game": self.plan.game(), "ranked_by": "score", "a": a.name, "b": b.name,
            "games": self.duel.games,
            "difference": difference, "difference_low": low, "difference_high": high,
            "verdict": self.duel.stronger(),
            "better": better, "equal": equal, "worse": worse,
            "mean": { "a": of_a[0], "b": of_b[0] },
            "mean_low": { "a": of_a[1], "b": of_b[1] },
            "mean_high": { "a": of_a[2], "b": of_b[2] },
            "looks": plan.map_or(0, |plan| plan.extensions) + 1,
            "changed": plan.iter().flat_map(|plan| &plan.changed).collect::<Vec<_>>(),
            "forfeits": { "a": a.forfeits, "b": b.forfeits },
            "mean_move_ms": { "a": time_a, "b": time_b },
            "seed": plan.map(|plan| plan.conditions.seed),
        })
    }

    /// Each file's name and text.
    pub fn files(&self, event: &str) -> Result<Vec<(String, String)>> {
        let [a, b] = self.names();
        let (title, unit) = (format!("Score of {a} minus score of {b}"), format!("{}s", self.unit()));
        let schedule = match self.plan.game().is_solo() {
            true => {
                "Both agents played the same seeds. The difference of their scores on a seed is one sample."
            }
            false => {
                "The games were played in pairs, with the seats swapped. The mean difference of the scores in a pair is one sample."
            }
        };
        let plot = (&self.duel.differences[..], Labels(&title, "difference in a game", &unit));
        let Self { plan, forfeits, duel } = self;
        ScorePage {
            plan,
            sentences: self.sentences(),
            table: self.table(),
            plot,
            sheets: &duel.sides,
            forfeits,
            schedule,
        }
        .files(event)
    }

    fn comparison(&self) -> String {
        let ([a, b], pairs) = (self.names(), self.duel.differences.len() as u64);
        let games = format!("{} of {}", count(self.duel.games, "game"), self.plan.game().title());
        let Some(difference) = self.duel.difference().filter(|_| self.duel.has_enough_pairs()) else {
            let needed = count(FEWEST_PAIRS, self.unit());
            return format!(
                "It is too early to tell whether {a} or {b} is stronger: that takes {needed}, and so far they have finished {pairs}."
            );
        };
        let decided = |stronger, weaker, lead| {
            format!(
                "{stronger} is stronger than {weaker}: in {games}, its mean score is higher by {}.",
                with_interval(lead)
            )
        };
        match self.duel.stronger() {
            Stronger::A => decided(a, b, difference),
            Stronger::B => decided(b, a, difference.negated()),
            Stronger::Undecided => format!(
                "It is not yet clear whether {a} or {b} is stronger: in {games}, {a}'s mean score minus {b}'s is {}. Four times as many games would about halve the interval.",
                with_interval(difference)
            ),
        }
    }

    /// A small lead that is there every time shows in this long before the interval can rule a rare disaster out.
    fn pair_by_pair(&self) -> String {
        let ([a, b], [better, equal, worse]) = (self.names(), self.signs());
        let pairs = count(self.duel.differences.len() as u64, self.unit());
        format!(
            "Of {pairs}, {a} scored more in {better}, {b} scored more in {worse}, and they scored the same in {equal}."
        )
    }

    /// How many differences are above 0, are 0, and are below.
    fn signs(&self) -> [usize; 3] {
        [f64::gt, f64::eq, f64::lt]
            .map(|is| self.duel.differences.iter().filter(|&value| is(value, &0.0)).count())
    }

    fn unit(&self) -> &'static str {
        if self.plan.game().is_solo() { "seed" } else { "pair" }
    }

    fn names(&self) -> [&str; 2] {
        self.duel.sides.each_ref().map(|side| side.name.as_str())
    }

    /// `None` where the games were imported.
    fn own_plan(&self) -> Option<&MatchPlan> {
        if let Plan::Match(plan) = &self.plan { Some(plan) } else { None }
    }
}

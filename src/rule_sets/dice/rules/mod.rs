//! The `dice` game: fair rolls, secrets and cards for a game that is played somewhere else. Its
//! rules are numbered in `docs/dice.md`.

mod audit;
mod bundles;
mod formula;
mod grammar;
mod line;
mod list;
mod private;
mod request;
mod revision_1;
mod secret;
mod table;
mod throw;
mod turn;

use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::fault::{Fault, require};
use crate::limits;
use crate::protocol::{Pledge, Revealed, RevealedKey, Salts};
use crate::rules::{At, Counter, Fact, Mistake, Orders, Revision, RuleSet, Score, ensure, refuse};
use crate::side::Side;
use crate::sorted::SortedMap;
use crate::text::excerpt;

pub use audit::{Uncovered, uncover};
pub use bundles::Part;
pub use formula::{Again, Faces, Formula, Keep, Pool, Rounding, Sign, Test};
pub use line::{AGAIN, Action, Line, VERBS};
pub use list::{List, check_label};
pub use private::{Drawn, Move, Outside, PrivateDeck};
pub use request::{Request, Wanted};
pub use secret::{Content, Secret, Shown};
pub use table::{Deck, Table};
pub use throw::{Fall, Fate, Throw, Value};
pub use turn::{Event, Outcome, Turn};

/// The `rules` of a dice game's scenario.
pub const RULES: &str = "dice";

/// All in which the revisions differ.
struct Grammar {
    read_line: fn(&Rolls, &str) -> Result<Line, Box<Mistake>>,
    write_line: fn(&Line) -> Option<String>,
    read_formula: bundles::ReadFormula,
    /// Whether it has lines that leave something on the table.
    has_secrets: bool,
}

const REVISION_1: Grammar = Grammar {
    read_line: revision_1::read_line,
    write_line: revision_1::write_line,
    read_formula: revision_1::read_formula,
    has_secrets: false,
};

const NEWEST: Grammar = Grammar {
    read_line,
    write_line: |line| Some(line.to_string()),
    read_formula: |text| text.parse(),
    has_secrets: true,
};

fn read_line(rules: &Rolls, text: &str) -> Result<Line, Box<Mistake>> {
    let line: Line = text.parse().map_err(|why: String| refuse("1", why, rules.remedy()))?;
    if let Line::Roll(request) = &line {
        request::check_purpose(&request.purpose).map_err(|why| refuse("2", why, rules.remedy()))?;
    }
    match line.to_string() == text {
        true => Ok(line),
        false => Err(refuse("1", format!("this line is signed as `{line}`"), rules.remedy())),
    }
}

/// The dice game, with one scenario's bundles.
pub struct Rolls {
    /// The revision of the rules that the game is played under.
    pub revision: Revision,
    grammar: Grammar,
    bundles: SortedMap<String, Vec<Part>>,
}

impl Rolls {
    /// The newest rules with no bundle, for rolls outside any game.
    pub fn bare() -> Rolls {
        Rolls { revision: Rolls::REVISION, grammar: NEWEST, bundles: SortedMap::new() }
    }

    /// Each bundle's name, and its rolls in words.
    pub fn bundles(&self) -> impl Iterator<Item = (&str, String)> {
        self.bundles.iter().map(|(name, parts)| {
            let told = parts.iter().map(|(formula, purpose)| format!("{formula} {purpose}"));
            (name.as_str(), told.collect_vec().join(", "))
        })
    }

    /// The rolls of one repeat of a request.
    pub fn parts(&self, wanted: &Wanted) -> Result<Vec<Part>, String> {
        match wanted {
            Wanted::Dice(_) => Ok(wanted.parts().unwrap_or_default()),
            Wanted::Bundle(name) => (self.bundles.get(name).cloned())
                .ok_or_else(|| format!("`{}` is neither a roll nor a bundle", excerpt(name))),
        }
    }

    /// Reads a signed line other than [`AGAIN`].
    pub fn read(&self, line: &str) -> Result<Line, Box<Mistake>> {
        (self.grammar.read_line)(self, line)
    }

    /// A line as this game signs it; none if its revision cannot play it.
    pub fn write_line(&self, line: &Line) -> Option<String> {
        (self.grammar.write_line)(line)
    }

    /// How a request is written.
    pub fn remedy(&self) -> String {
        let bundles = self.bundles.keys().map(|name| format!(", `{name}`")).collect::<String>();
        format!(
            "write what to roll (such as `2d6`, `3d6+1`, `d66`, `4x 2d6`{bundles}) and then what it \
             is for: `2d6 fire on 24.15`"
        )
    }

    /// Those of a turn's lines that start with one of these words.
    fn lines(&self, orders: &[String], verbs: &[&str]) -> Vec<Line> {
        let wanted = orders.iter().filter(|line| verbs.iter().any(|verb| line.starts_with(verb)));
        wanted.filter_map(|line| self.read(line).ok()).collect_vec()
    }
}

impl RuleSet for Rolls {
    const REVISION: Revision = Revision::SECOND;

    type Position = Table;
    type Event = Event;
    /// None without the player's key. All that he knows follows from these and the table.
    type Ledger = Option<Salts>;
    type Secret = ();

    fn load(
        scenario: &serde_json::Value,
        options: &[String],
        revision: Revision,
    ) -> Result<Rolls, Fault> {
        let grammar = if revision == Revision::FIRST { REVISION_1 } else { NEWEST };
        let bundles = bundles::load(scenario, grammar.read_formula)?;
        require(options.is_empty(), || "a dice game has no options".into())?;
        Ok(Rolls { revision, grammar, bundles })
    }

    fn sides(&self) -> [Side; 2] {
        table::SEATS
    }

    fn describe(&self) -> Vec<Fact> {
        let rolls = "any dice, such as 2d6, 3d6+1, d66, 4d6kh3 or 12@3, each with its purpose";
        let more = ("Also".into(), "secret rolls, sealed choices, decks and cups of chits".into());
        let bundles = self.bundles().map(|(name, rolls)| (format!("Bundle {name}"), rolls));
        let facts = [("Rolls".into(), rolls.into())].into_iter();
        facts.chain(self.grammar.has_secrets.then_some(more)).chain(bundles).collect_vec()
    }

    fn length(&self) -> Option<(usize, Side)> {
        None
    }

    fn opening(&self, guest: Side) -> Table {
        Table { first: Some(guest.opponent()), ..Table::bare(guest) }
    }

    /// Secrets stay behind, since a salt belongs to one game.
    fn continuing(&self, position: &Table, guest: Side) -> Table {
        let first = Some(position.first.unwrap_or(position.next));
        Table { first, decks: position.decks.clone(), ..Table::bare(guest) }
    }

    fn validate(&self, position: &Table) -> Result<(), String> {
        let is_bare = *position == Table { first: position.first, ..Table::bare(position.next) };
        ensure(is_bare || self.grammar.has_secrets, || "this game has no decks or secrets".into())?;
        position.validate()
    }

    fn may_amend(&self, before: &Table, after: &Table) -> Result<(), String> {
        ensure(before == after, || {
            "an amendment never changes who moves, a deck or a secret".into()
        })
    }

    fn may_rewind(&self, now: &Table, then: &Table) -> Result<(), String> {
        // Its salt is public by now, so both players would see every card that it ever gave.
        let is_shut = |deck: &&Secret| now.secrets.iter().any(|it| it.pledge == deck.pledge);
        if let Some(deck) = then.secrets.iter().find(|it| it.deck().is_some() && !is_shut(it)) {
            return Err(format!(
                "it would bring back `{}`, which is private no more; go back to before it was made",
                deck.name
            ));
        }
        now.secrets.iter().try_for_each(|secret| {
            let earlier = then.secrets.iter().find(|it| it.pledge == secret.pledge);
            let kept = earlier.map(Secret::draws).unwrap_or_default();
            ensure(kept.starts_with(&secret.draws()), || {
                format!(
                    "it would undo dice or cards that only the {} has seen; he must first `open {}`",
                    secret.owner, secret.name
                )
            })
        })
    }

    fn to_move(&self, position: &Table) -> Option<Side> {
        Some(position.next)
    }

    fn time(&self, _: &Table) -> String {
        String::new()
    }

    fn score(&self, _: &Table) -> Option<Score> {
        None
    }

    fn deploys(&self) -> bool {
        false
    }

    fn counters(&self, _: &Table) -> Vec<Counter> {
        Vec::new()
    }

    fn check(&self, position: &Table, orders: &[String]) -> Result<(), Vec<Mistake>> {
        let (mut turn, mut dice) = (Turn::new(self, position), Dice::from_key(&[0; 32]));
        let mut mistakes = Vec::new();
        for (index, line) in orders.iter().enumerate() {
            let mistake = if position.is_opening() {
                let cause = "step 1 rolls no dice, since an opening can be tried twice";
                Some(refuse("4", cause, "leave this turn empty"))
            } else if line == AGAIN {
                let cause = "`again` keeps the move after one or more requests";
                (index == 0 || index + 1 < orders.len())
                    .then(|| refuse("3", cause, "put it last, or leave it out to pass the move"))
            } else {
                self.read(line).and_then(|line| turn.play(&line, &mut dice)).err()
            };
            mistakes.extend(mistake.map(|mistake| Mistake { at: At::Public(index), ..*mistake }));
            // Stopping here also bounds the work that a long turn of large bundles can cause.
            if turn.is_too_large() {
                break;
            }
        }
        if mistakes.is_empty() { Ok(()) } else { Err(mistakes) }
    }

    fn opens_standing(&self, _: &Table, _: &[String]) -> bool {
        false
    }

    fn resolve(
        &self,
        position: &Table,
        orders: &[String],
        _: &[String],
        dice: &mut Dice,
    ) -> (Table, Vec<Event>) {
        let mut turn = Turn::new(self, position);
        let play = |(place, line): (usize, &String)| {
            let line = self.read(line).ok()?;
            Some(Event { place, outcome: turn.play(&line, dice).ok()?, line })
        };
        let events =
            (1..).zip(orders).filter(|(_, line)| *line != AGAIN).filter_map(play).collect_vec();
        let again = orders.last().is_some_and(|line| line == AGAIN);
        let next = if again { position.next } else { position.next.opponent() };
        (Table { next: position.first.unwrap_or(next), first: None, ..turn.table }, events)
    }

    fn envelope_bytes(&self) -> Option<usize> {
        None
    }

    fn first_ledger(&self, _: Side) -> Option<Salts> {
        None
    }

    fn roll(&self, ledger: &Option<Salts>, _: &Table, _: &mut Dice) -> (Option<Salts>, Vec<()>) {
        (ledger.clone(), Vec::new())
    }

    fn write(
        &self,
        ledger: &Option<Salts>,
        _: &Table,
        _: &Orders,
    ) -> Result<Option<Salts>, Vec<Mistake>> {
        Ok(ledger.clone())
    }

    fn most_pledges(&self) -> usize {
        if self.grammar.has_secrets { limits::SECRETS } else { 0 }
    }

    fn salted_ledger(&self, _: Side, salts: Salts) -> Option<Salts> {
        Some(salts)
    }

    fn pledges(&self, orders: &[String]) -> Vec<Pledge> {
        self.lines(orders, &["secret", "seal", "private"])
            .iter()
            .filter_map(Line::pledge)
            .collect_vec()
    }

    fn openings(&self, orders: &[String]) -> Vec<RevealedKey> {
        let salt = |line| if let Line::Open { salt, .. } = line { Some(salt) } else { None };
        self.lines(orders, &["open"]).into_iter().filter_map(salt).collect_vec()
    }

    /// The public check has held any other opening to all that its owner ever said of it.
    fn exposes_the_past(&self, events: &[Event]) -> bool {
        let opens_deck = |event: &Event| {
            matches!(event.outcome, Outcome::Opened(_, Shown::Hand(_) | Shown::Breach(_)))
        };
        events.iter().any(opens_deck)
    }

    fn audit(
        &self,
        before: &Table,
        events: &[Event],
        salts: &Revealed,
    ) -> Result<bool, Box<Mistake>> {
        let found = uncover(before, events, salts);
        for (event, found) in events.iter().zip(&found) {
            if let Uncovered::Secret(Shown::Breach(why)) = found {
                let rule = if let Line::Seal { .. } = event.line { "7" } else { "9" };
                return Err(Box::new(Mistake {
                    at: At::Public(event.place - 1),
                    ..*refuse(rule, why, "")
                }));
            }
        }
        Ok(!found.iter().any(|found| matches!(found, Uncovered::Shut)))
    }
}

//! What a typed name stands for, in orders and in questions alike, whatever the rules.
//!
//! A rule set lists who bears which names. A whole name beats a part of one, and anybody in the
//! battle beats one who is not. What is still in doubt is refused.

mod bearer;
mod meaning;
pub mod spelling;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use bearer::{Bearer, Fit, Named, Presence, kind_words};
pub use meaning::Meaning;

use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Board, Hex};
use crate::rules::{CounterKind, FormationId, Scope, UnitId};
use crate::side::Side;
use crate::text::excerpt;
use spelling::{bare, key, list, looks_like_hex, slips};

/// Why a name cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {remedy}")]
pub struct Error {
    /// What is wrong.
    pub cause: String,
    /// What to write instead.
    pub remedy: String,
}

impl Error {
    fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        Error { cause: cause.into(), remedy: remedy.into() }
    }
}

impl From<Error> for String {
    fn from(error: Error) -> String {
        error.to_string()
    }
}

/// Where a name is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    /// A side's units and formations, and its words for all of them or all of one arm.
    Own(Side),
    /// A side's units and formations.
    Army(Side),
    /// Those of both sides.
    Armies,
    /// Objectives and the names on the map.
    Places,
    /// Both armies and the places.
    Everything,
}

impl Among {
    fn holds(self, bearer: &Bearer) -> bool {
        let is_place = matches!(bearer.named, Named::Place(_));
        match self {
            Among::Own(side) => !is_place && bearer.side.is_none_or(|own| own == side),
            Among::Army(side) => bearer.side == Some(side),
            Among::Armies => bearer.side.is_some(),
            Among::Places => is_place,
            Among::Everything => is_place || bearer.side.is_some(),
        }
    }
}

/// What a player can ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A unit.
    Unit(UnitId),
    /// A formation.
    Formation(FormationId),
    /// A hex, by its number or as a place.
    Hex(Hex),
}

/// One name of one bearer.
#[derive(Clone, Copy, Debug)]
struct Claim {
    bearer: usize,
    /// The lowest has the name.
    rank: (bool, Fit),
    yields: bool,
}

/// Everything in a position that has a name.
#[derive(Clone, Debug, Default)]
pub struct Names {
    bearers: Vec<Bearer>,
    /// Made at the first look-up, since most scenes are drawn without one.
    claims: OnceLock<BTreeMap<String, Vec<Claim>>>,
}

impl Names {
    /// These, the names on the map, and the words for a whole army and its arms.
    pub fn new(board: &Board, bearers: impl IntoIterator<Item = Bearer>) -> Names {
        let labels = board.places.iter().map(|place| Bearer::label(board, place));
        let bearers = bearers.into_iter().chain(labels).chain(Bearer::arms()).collect_vec();
        Names { bearers, claims: OnceLock::new() }
    }

    /// Every formation, with its army.
    pub fn formations(&self) -> impl Iterator<Item = &Bearer> {
        self.bearers.iter().filter(|it| matches!(it.named, Named::Troops(Scope::Formation(_))))
    }

    fn claims(&self) -> &BTreeMap<String, Vec<Claim>> {
        self.claims.get_or_init(|| {
            let mut claims = BTreeMap::<_, Vec<_>>::new();
            for (index, bearer) in self.bearers.iter().enumerate() {
                for (name, fit, yields) in bearer.names() {
                    let rank = (bearer.presence == Presence::Absent, fit);
                    claims.entry(key(name)).or_default().push(Claim {
                        bearer: index,
                        rank,
                        yields,
                    });
                }
            }
            claims
        })
    }

    /// The bearer of a unit's, a formation's or an arm's name.
    pub fn bearer(&self, scope: Scope) -> Option<&Bearer> {
        self.bearers.iter().find(|bearer| bearer.named == Named::Troops(scope))
    }

    /// Such as `Slack (2-12-13)`.
    pub fn title(&self, scope: Scope) -> String {
        self.bearer(scope).map(Bearer::title).unwrap_or_default()
    }

    /// Those of the `wanted` who have the best claim to a key.
    fn claimants(&self, key: &str, wanted: impl Fn(&Bearer) -> bool) -> Vec<(&Bearer, bool)> {
        let claims = self.claims().get(key).into_iter().flatten();
        let claims = claims.filter(|claim| wanted(&self.bearers[claim.bearer]));
        let best = claims.clone().map(|claim| claim.rank).min();
        let mut claims = claims.filter(|claim| Some(claim.rank) == best).collect_vec();
        claims.dedup_by_key(|claim| claim.bearer);
        claims.into_iter().map(|claim| (&self.bearers[claim.bearer], claim.yields)).collect_vec()
    }

    /// What some words of an order stand for; none if they are no name. Typed exactly, an id means
    /// nothing else.
    pub fn meaning(&self, name: &str, among: Among) -> Option<Result<Meaning<'_>, Error>> {
        let key = key(name);
        let mut found = self.claimants(&key, |bearer| among.holds(bearer) && bearer.id == name);
        if found.is_empty() {
            found = self.claimants(&key, |bearer| among.holds(bearer));
        }
        if found.is_empty() {
            return self.possession(name, &key, among);
        }
        // One army may have a II Corps and the other a 2 Corps.
        let spelt = |bearer: &Bearer| bearer.side.is_none() || bearer.is_spelt(&bare(name));
        Some(Ok(Meaning::new(name, found).prefer(spelt)))
    }

    /// A formation or its leader and then a kind of counter, such as `Hovey's guns`.
    fn possession(
        &self,
        name: &str,
        key: &str,
        among: Among,
    ) -> Option<Result<Meaning<'_>, Error>> {
        let mut words = bearer::KINDS
            .into_iter()
            .flat_map(|kind| kind_words(kind).iter().map(move |word| (kind, *word)));
        let (kind, word, owners) = words.find_map(|(kind, word)| {
            let commands = |bearer: &Bearer| among.holds(bearer) && bearer.commands();
            let owners = self.claimants(key.strip_suffix(word)?, commands);
            (!owners.is_empty()).then_some((kind, word, owners))
        })?;
        let owners = Meaning::new(name, owners)
            .prefer(|owner| owner.formation.is_some_and(|own| !self.arm_of(own, kind).is_empty()));
        Some(owners.formation().and_then(|formation| {
            let units = self.arm_of(formation, kind);
            if units.is_empty() {
                let cause = format!("{} has no {word}", self.title(Scope::Formation(formation)));
                return Err(Error::new(cause, "`adjutant status` lists the units"));
            }
            Ok(Meaning::possession(name, units, !["battery", "wagon", "train"].contains(&word)))
        }))
    }

    /// A formation's counters of one kind. Its parts' guns count only if it has none of its own,
    /// and their leaders, headquarters and wagons never.
    fn arm_of(&self, formation: FormationId, kind: CounterKind) -> Vec<&Bearer> {
        let of_kind = || self.bearers.iter().filter(|unit| unit.kind == Some(kind));
        let own = of_kind().filter(|unit| unit.listed_in == Some(formation)).collect_vec();
        let has_own_guns = kind == CounterKind::Artillery
            && own.iter().any(|unit| unit.presence != Presence::Absent);
        if has_own_guns || !kind.fights() {
            return own;
        }
        of_kind().filter(|unit| unit.serves_in.contains(&formation)).collect_vec()
    }

    /// What a command's argument stands for: a name, or `name@hex`.
    pub fn find(&self, board: &Board, typed: &str, among: Among) -> Result<Meaning<'_>, Error> {
        let typed = typed.trim();
        let no_hex = |why: String| Error::new(excerpt(&why), "`adjutant map` shows the hexes");
        if let Some((name, hex)) = typed.split_once('@') {
            let hex = board.parse(hex.trim()).map_err(no_hex)?;
            let there = self.bearers.iter().filter(|unit| unit.hexes.contains(&hex));
            let there = there.filter(|unit| among.holds(unit)).collect_vec();
            return self.pick(name.trim(), &there, &board.label(hex), among);
        }
        if let Some(meaning) = self.meaning(typed, among) {
            return Ok(meaning?.prefer(|bearer| bearer.id.eq_ignore_ascii_case(typed)));
        }
        // An argument holds nothing but the name, so even the dashes of an id may be left out.
        let letters = bare(typed);
        let spelt = |bearer: &&Bearer| among.holds(bearer) && bearer.is_spelt(&letters);
        let found = self.bearers.iter().filter(spelt);
        let found = found.map(|one| (one, one.presence != Presence::Present)).collect_vec();
        match board.parse(typed) {
            _ if !found.is_empty() => Ok(Meaning::new(typed, found)),
            Err(why) if looks_like_hex(typed) => Err(no_hex(why)),
            _ => Err(self.unknown(typed, among)),
        }
    }

    /// The one unit, formation or hex that a command's argument stands for.
    pub fn subject(&self, board: &Board, typed: &str) -> Result<Subject, Error> {
        let typed = typed.trim();
        let is_id = |one: &Bearer| one.side.is_some() && one.id.eq_ignore_ascii_case(typed);
        if let Some(hex) = board.parse(typed).ok().filter(|_| !self.bearers.iter().any(is_id)) {
            return Ok(Subject::Hex(hex));
        }
        let meaning = self.find(board, typed, Among::Everything)?;
        match meaning.prefer(|one| one.side.is_some()).one()?.in_battle()?.named {
            Named::Troops(Scope::Unit(unit)) => Ok(Subject::Unit(unit)),
            Named::Troops(Scope::Formation(formation)) => Ok(Subject::Formation(formation)),
            Named::Troops(_) => Err(self.unknown(typed, Among::Everything)),
            Named::Place(hex) => Ok(Subject::Hex(hex)),
        }
    }

    /// The one of those in a hex whose name, id or arm begins so; with no name, all of them.
    pub fn pick<'n>(
        &'n self,
        name: &str,
        there: &[&'n Bearer],
        hex: &str,
        among: Among,
    ) -> Result<Meaning<'n>, Error> {
        if there.is_empty() {
            let cause = format!("there is no {}unit in {hex}", side_of(among));
            return Err(Error::new(cause, "name the hex as the turn begins"));
        }
        let typed = key(name);
        if typed.is_empty() {
            return Ok(Meaning::stack(hex, there));
        }
        let known = self.meaning(name, among).and_then(Result::ok);
        let is_named = |unit: &Bearer| known.as_ref().is_some_and(|known| known.covers(unit.named));
        let begins = |unit: &Bearer| {
            let words = unit.kind.map_or(&[][..], kind_words).iter().copied();
            words.chain([&unit.id[..], &unit.name]).any(|word| key(word).starts_with(&typed))
        };
        let found = there.iter().filter(|unit| is_named(unit) || begins(unit));
        let found = found.map(|unit| (*unit, false)).collect_vec();
        if found.is_empty() {
            let titles = list(there.iter().map(|unit| unit.title()), "and");
            let cause = format!("there is no `{}` in {hex}", excerpt(name));
            return Err(Error::new(cause, format!("it holds {titles}")));
        }
        Ok(Meaning::new(name, found).prefer(is_named))
    }

    /// The refusal of a name that nobody bears.
    pub fn unknown(&self, name: &str, among: Among) -> Error {
        let what = match among {
            Among::Places => "place".to_owned(),
            Among::Everything => "unit, formation or place".to_owned(),
            _ => format!("{}unit or formation", side_of(among)),
        };
        let first_word = || self.suggest(name.split_whitespace().next()?, among);
        let remedy = self.suggest(name, among).or_else(first_word);
        Error::new(
            format!("there is no {what} called `{}`", excerpt(name)),
            remedy.unwrap_or("`adjutant status` lists the units".into()),
        )
    }

    /// What a name that is not known was most likely meant to be, as a question.
    pub fn suggest(&self, name: &str, among: Among) -> Option<String> {
        let (typed, mut likely) = (key(name), Vec::new());
        for (known, claims) in self.claims() {
            let begun = (typed.len() >= 3 && known.starts_with(&typed)).then_some(2);
            let Some(slips) = slips(&typed, known).or(begun) else { continue };
            let claims = claims.iter().filter(|claim| among.holds(&self.bearers[claim.bearer]));
            likely.extend(claims.map(|claim| ((slips, claim.rank), claim.bearer)));
        }
        likely.arrange_by(|it| *it);
        likely.dedup();
        let (best, _) = *likely.first()?;
        let likely = likely.iter().filter(|(score, _)| *score == best);
        let titles = likely.map(|(_, bearer)| self.bearers[*bearer].title());
        Some(format!("did you mean {}?", list(titles, "or")))
    }
}

/// Such as `Union `, where only one side is searched.
fn side_of(among: Among) -> String {
    match among {
        Among::Own(side) | Among::Army(side) => format!("{side} "),
        _ => String::new(),
    }
}

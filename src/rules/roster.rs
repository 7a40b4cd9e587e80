//! An order of battle: the cards of any rule set, found by place or by id.

use std::ops::Index;

use super::ensure;
use crate::collect::CollectVec;
use crate::fault::{Fault, require};
use crate::hexmap::Hex;
use crate::limits;
use crate::sorted::SortedMap;

/// A unit's place in the roster, and in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnitId(pub(crate) usize);

/// A formation's place in the roster, and in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FormationId(pub(crate) usize);

/// What does not change in play about a unit or a formation.
pub trait Card {
    /// The id that strict orders use.
    fn id(&self) -> &str;

    /// The formation that the armies list it in; none for an army.
    fn above(&self) -> Option<FormationId>;
}

/// Both armies, with a card `U` for each unit and `F` for each formation.
#[derive(Clone, Debug)]
pub struct Roster<U, F> {
    pub(crate) units: Vec<U>,
    pub(crate) formations: Vec<F>,
    unit_ids: SortedMap<String, UnitId>,
    formation_ids: SortedMap<String, FormationId>,
}

impl<U, F> Index<UnitId> for Roster<U, F> {
    type Output = U;

    fn index(&self, unit: UnitId) -> &U {
        &self.units[unit.0]
    }
}

impl<U, F> Index<FormationId> for Roster<U, F> {
    type Output = F;

    fn index(&self, formation: FormationId) -> &F {
        &self.formations[formation.0]
    }
}

impl<U: Card, F: Card> Roster<U, F> {
    /// Every unit, in the order of battle.
    pub fn units(&self) -> impl Iterator<Item = UnitId> + use<U, F> {
        (0..self.units.len()).map(UnitId)
    }

    /// Every formation, each after the one above it.
    pub fn formations(&self) -> impl Iterator<Item = FormationId> + use<U, F> {
        (0..self.formations.len()).map(FormationId)
    }

    /// The unit with exactly that id.
    pub fn unit(&self, id: &str) -> Result<UnitId, String> {
        self.unit_ids.get(id).copied().ok_or_else(|| format!("no unit has the id `{id}`"))
    }

    /// The formation with exactly that id.
    pub fn formation(&self, id: &str) -> Result<FormationId, String> {
        self.formation_ids.get(id).copied().ok_or_else(|| format!("no formation has the id `{id}`"))
    }

    /// The formations that a unit is listed in, from its own up to its army. Loans made in play
    /// are not seen here.
    pub fn chain(&self, unit: UnitId) -> impl Iterator<Item = FormationId> {
        std::iter::successors(self[unit].above(), |formation| self[*formation].above())
    }

    /// Whether a unit is listed in a formation, at any remove.
    pub fn serves_in(&self, unit: UnitId, formation: FormationId) -> bool {
        self.chain(unit).any(|above| above == formation)
    }

    /// All who are listed in a formation, its leader included.
    pub fn members(&self, formation: FormationId) -> impl Iterator<Item = UnitId> {
        self.units().filter(move |unit| self.serves_in(*unit, formation))
    }

    pub(crate) fn empty() -> Self {
        let (unit_ids, formation_ids) = Default::default();
        Roster { units: Vec::new(), formations: Vec::new(), unit_ids, formation_ids }
    }

    /// Checks the id that a file gives a new unit or formation, given the words that the grammar
    /// keeps.
    pub(crate) fn check_new_id(&self, id: &str, keywords: &[&str]) -> Result<(), Fault> {
        let plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        require(plain && (1..=24).contains(&id.len()), || {
            format!("`{id}` cannot be an id: use up to 24 letters, digits, dashes and points")
        })?;
        require(!keywords.contains(&id) && id.parse::<Hex>().is_err(), || {
            format!("`{id}` means something else in an order: choose another id")
        })?;
        require(!self.unit_ids.contains_key(id) && !self.formation_ids.contains_key(id), || {
            format!("the id `{id}` is used twice")
        })
    }

    /// The formation that a new one names as its parent.
    pub(crate) fn parent_named(&self, id: &str) -> Result<FormationId, String> {
        self.formation(id).map_err(|why| format!("{why} above this one"))
    }

    pub(crate) fn push_formation(&mut self, card: F) -> FormationId {
        let formation = FormationId(self.formations.len());
        self.formation_ids.insert(card.id().to_owned(), formation);
        self.formations.push(card);
        formation
    }

    pub(crate) fn push_unit(&mut self, card: U) -> Result<UnitId, Fault> {
        require(self.units.len() < limits::UNITS, || {
            format!("the armies may have {} counters together", limits::UNITS)
        })?;
        let unit = UnitId(self.units.len());
        self.unit_ids.insert(card.id().to_owned(), unit);
        self.units.push(card);
        Ok(unit)
    }
}

/// The states of another roster's position, in the order of these cards. A card that it lacked is
/// `blank`, and only a state that is blank may lack a card.
pub(crate) fn by_id<S: PartialEq>(
    cards: &[impl Card],
    states: Vec<S>,
    id: impl Fn(&S) -> &str,
    blank: impl Fn(&str) -> S,
) -> Result<Vec<S>, String> {
    let listed = states.len();
    let mut states: SortedMap<_, _> =
        states.into_iter().map(|state| (id(&state).to_owned(), state)).collect();
    ensure(states.len() == listed, || "it lists an id twice".into())?;
    let ordered = cards.iter().map(|card| states.remove(card.id()).unwrap_or(blank(card.id())));
    let ordered = ordered.collect_vec();
    match states.into_iter().find(|(id, state)| *state != blank(id)) {
        Some((id, _)) => Err(format!("`{id}` is in play, and the scenario's armies lack it")),
        None => Ok(ordered),
    }
}

//! All that a name could stand for, narrowed to what it does.

use super::spelling::list;
use super::{Bearer, Error, Named, Presence};
use crate::collect::CollectVec;
use crate::rules::{FormationId, Scope, UnitId};
use crate::text::excerpt;

/// Those who have the best claim to a name; never nobody.
#[derive(Clone, Debug)]
pub struct Meaning<'n> {
    typed: String,
    /// Each, and whether it yields to the others.
    found: Vec<(&'n Bearer, bool)>,
    /// Whether the name is for all of them together.
    plural: bool,
    is_possession: bool,
}

impl<'n> Meaning<'n> {
    pub(super) fn new(typed: &str, found: Vec<(&'n Bearer, bool)>) -> Self {
        Meaning { typed: excerpt(typed), found, plural: false, is_possession: false }
    }

    /// All who stand in a hex.
    pub(super) fn stack(hex: &str, units: &[&'n Bearer]) -> Self {
        let found = units.iter().map(|unit| (*unit, false)).collect_vec();
        Meaning { plural: true, ..Meaning::new(hex, found) }
    }

    /// A formation's counters of one kind; those that are left, if any are.
    pub(super) fn possession(typed: &str, units: Vec<&'n Bearer>, plural: bool) -> Self {
        let found = units.into_iter().map(|unit| (unit, false)).collect_vec();
        Meaning { plural, is_possession: true, ..Meaning::new(typed, found) }
            .prefer(|unit| unit.presence != Presence::Absent)
            .prefer(|unit| unit.presence == Presence::Present)
    }

    /// Whether the name is an owner's and then a kind of counter, such as `Hovey's guns`.
    pub fn is_possession(&self) -> bool {
        self.is_possession
    }

    /// Keeps those that suit, if any does.
    pub fn prefer(mut self, suits: impl Fn(&Bearer) -> bool) -> Self {
        if self.bearers().any(&suits) {
            self.found.retain(|(bearer, _)| suits(bearer));
        }
        self
    }

    /// Everybody who may be meant.
    pub fn bearers(&self) -> impl Iterator<Item = &'n Bearer> + Clone {
        self.found.iter().map(|(bearer, _)| *bearer)
    }

    pub(super) fn covers(&self, named: Named) -> bool {
        self.bearers().any(|bearer| bearer.named == named)
    }

    /// Those who yield to nobody.
    fn foremost(&self) -> Vec<&'n Bearer> {
        let all_yield = self.found.iter().all(|(_, yields)| *yields);
        let kept = self.found.iter().filter(|(_, yields)| all_yield || !yields);
        kept.map(|(bearer, _)| *bearer).collect_vec()
    }

    /// The first of them, if it makes no difference `which` is taken.
    fn agreed<T: PartialEq>(&self, which: impl Fn(&Bearer) -> T) -> Result<&'n Bearer, Error> {
        let found = self.foremost();
        if let Some(first) = found.first()
            && found.iter().all(|other| which(other) == which(first))
        {
            return Ok(first);
        }
        let one_side = found.windows(2).all(|pair| pair[0].side == pair[1].side);
        let titles = found.iter().map(|bearer| match bearer.side.filter(|_| !one_side) {
            Some(side) => format!("the {side} {}", bearer.title()),
            None => bearer.title(),
        });
        let ids = found.iter().map(|bearer| format!("`{}`", bearer.id));
        let cause = format!("`{}` could be {}", self.typed, list(titles, "or"));
        Err(Error::new(cause, format!("write {}", list(ids, "or"))))
    }

    /// The one that is meant.
    pub fn one(&self) -> Result<&'n Bearer, Error> {
        self.agreed(|bearer| bearer.named)
    }

    /// The one that is meant, or all if the name is for several.
    pub fn all(&self) -> Result<Vec<&'n Bearer>, Error> {
        if self.plural { Ok(self.foremost()) } else { Ok(vec![self.one()?]) }
    }

    /// The units that are meant, for a question about an attack. Of those who share a name, troops
    /// and guns on the map come first.
    pub fn units(self) -> Result<Vec<UnitId>, Error> {
        let on_map = self.prefer(|unit| !unit.hexes.is_empty());
        let found = on_map.prefer(|unit| unit.kind.is_some_and(|kind| kind.fights())).all()?;
        let unit = |bearer: &Bearer| match bearer.scope() {
            Some(Scope::Unit(unit)) => Ok(unit),
            _ => Err(Error::new(format!("{} is no unit", bearer.title()), "name its units")),
        };
        found.into_iter().map(unit).collect()
    }

    /// The formation that is meant, by its own name or its leader's.
    pub fn formation(self) -> Result<FormationId, Error> {
        let wholes = self.prefer(|bearer| bearer.formation.is_some());
        let bearer = wholes.agreed(|bearer| bearer.formation.ok_or(bearer.named))?;
        bearer.formation.ok_or_else(|| {
            let cause = format!("{} is not a formation", bearer.title());
            Error::new(cause, "name a corps or a division, or its leader")
        })
    }
}

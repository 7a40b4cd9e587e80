//! Who now serves in which formation.

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::{Field, FormationCard, FormationId, Level, Status, UnitId};

impl<'a> Field<'a> {
    /// What the roster says of a formation.
    pub fn formation(&self, formation: FormationId) -> &'a FormationCard {
        &self.battle.roster[formation]
    }

    /// The formation that this one now serves in.
    pub fn parent(&self, formation: FormationId) -> Option<FormationId> {
        self.parents[formation.0]
    }

    /// The formations that now serve directly in this one.
    pub fn parts(&self, formation: FormationId) -> impl Iterator<Item = FormationId> + '_ {
        self.parts[formation.0].iter().copied()
    }

    /// Whether a formation is a brigade of several units, with a leader of its own.
    pub fn is_led_brigade(&self, formation: FormationId) -> bool {
        let card = self.formation(formation);
        card.level == Level::Brigade && card.leader.is_some()
    }

    /// Whether a formation needs no orders, and its units no radius.
    pub fn is_independent(&self, formation: FormationId) -> bool {
        self.independent[formation.0]
    }

    /// That formation and each above it, up to its army.
    pub fn upwards(&self, formation: FormationId) -> impl Iterator<Item = FormationId> + '_ {
        std::iter::successors(Some(formation), |part| self.parent(*part))
    }

    /// The formation that a unit answers to: its own, unless it is lent to another.
    pub fn posting(&self, unit: UnitId) -> FormationId {
        self.postings[unit.0]
    }

    /// The formations that a unit serves in, from the smallest up.
    pub fn chain(&self, unit: UnitId) -> impl Iterator<Item = FormationId> + '_ {
        let (card, own) = (self.card(unit), self.posting(unit));
        self.upwards(card.alone.filter(|alone| self.parent(*alone) == Some(own)).unwrap_or(own))
    }

    /// Every unit that serves in a formation, on the map or not.
    pub fn members(&self, formation: FormationId) -> impl Iterator<Item = UnitId> + '_ {
        self.members[formation.0].iter().copied()
    }

    /// Those of them that are in none of its parts, single brigades apart.
    pub fn own_units(&self, formation: FormationId) -> Vec<UnitId> {
        self.members(formation).filter(|unit| self.posting(*unit) == formation).collect_vec()
    }

    /// Whether any of a formation is on the map or still to come.
    pub fn in_play(&self, formation: FormationId) -> bool {
        self.members(formation)
            .any(|unit| !matches!(self[unit].status, Status::Absent | Status::Gone))
    }

    /// The counter that stands for a formation's headquarters: its HQ, else its leader, else the
    /// one brigade that it is.
    pub fn headquarters(&self, formation: FormationId) -> Option<UnitId> {
        let card = self.formation(formation);
        card.hq.filter(|hq| self[*hq].status != Status::Absent).or(card.leader).or(card.lone)
    }

    /// Where that counter is.
    pub fn headquarters_hex(&self, formation: FormationId) -> Option<Hex> {
        self[self.headquarters(formation)?].hex
    }
}

impl crate::rules::Chain for Field<'_> {
    fn scopes(&self, unit: UnitId) -> impl Iterator<Item = crate::rules::Scope> {
        use crate::rules::Scope;
        let card = self.card(unit);
        let own = [unit].into_iter().chain(card.detachment_of).map(Scope::Unit);
        own.chain(self.chain(unit).map(Scope::Formation)).chain([Scope::Arm(card.kind)])
    }
}

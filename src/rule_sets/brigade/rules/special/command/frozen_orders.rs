//! Formations that accept no order until a time, unless enemy infantry attacks one of them first.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, each};
use crate::rule_sets::brigade::rules::fire::{Body, Volley};
use crate::rule_sets::brigade::rules::special::{SpecialRule, in_force};
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, FormationId, Roster, UnitId};
use crate::rules::CounterKind;
use crate::scenario::Time;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    formations: Vec<String>,
    until: Time,
}

pub(crate) struct FrozenOrders {
    formations: Vec<FormationId>,
    until: Time,
}

impl File {
    pub fn build(&self, roster: &Roster) -> Result<FrozenOrders, Fault> {
        let formations = each("formations", &self.formations, |id| Ok(roster.formation(id)?))?;
        Ok(FrozenOrders { formations, until: self.until })
    }
}

impl FrozenOrders {
    /// Only an attack lifts it: fire in the attacker's own player-turn, or an assault.
    fn thaw(
        &self,
        rule: &SpecialRule,
        play: &mut Play<'_>,
        mut attackers: impl Iterator<Item = UnitId>,
        target: &Body,
    ) {
        let field = &play.field;
        let by_infantry = attackers.any(|unit| {
            field.card(unit).kind == CounterKind::Infantry
                && field.card(unit).side == field.position.side
        });
        let struck =
            target.units.iter().any(|unit| self.freezes(rule, field, field.card(*unit).formation));
        if by_infantry && struck {
            play.field.position.flags.insert(rule.id.clone());
            play.announce(rule, &target.units, "the attack lifts it");
        }
    }

    fn freezes(&self, rule: &SpecialRule, field: &Field<'_>, formation: FormationId) -> bool {
        let position = &field.position;
        position.time < self.until
            && !position.flags.contains(&rule.id)
            && self.formations.contains(&formation)
    }

    pub fn on_volley(&self, rule: &SpecialRule, play: &mut Play<'_>, volley: &Volley) {
        self.thaw(rule, play, volley.shots.iter().map(|shot| shot.firer.unit), &volley.target);
    }
}

/// The rule that keeps a formation from accepting orders for now.
pub(crate) fn freeze_on<'f>(
    field: &'f Field<'_>,
    formation: FormationId,
) -> Option<&'f SpecialRule> {
    in_force::<FrozenOrders>(field)
        .find_map(|(rule, it)| it.freezes(rule, field, formation).then_some(rule))
}

impl Play<'_> {
    pub(crate) fn note_assault(&mut self, attackers: &Body, defenders: &Body) {
        for (rule, frozen) in in_force::<FrozenOrders>(&self.field).collect_vec() {
            frozen.thaw(rule, self, attackers.units.iter().copied(), defenders);
        }
    }
}

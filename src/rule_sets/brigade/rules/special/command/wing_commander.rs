//! One corps commander set over other corps, for which he may use his initiative.

use serde::Deserialize;

use super::{check_open_to_orders, senior_initiative};
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::command::{Ledger, Plan};
use crate::rule_sets::brigade::rules::{Field, FormationId, Level};
use crate::rules::{Mistake, refuse};
use crate::side::Side;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WingCommander {
    side: Side,
}

impl WingCommander {
    fn covers(&self, field: &Field<'_>, formation: FormationId) -> bool {
        let card = field.formation(formation);
        (card.side, card.level) == (self.side, Level::Corps)
    }

    pub fn vet(
        &self,
        field: &Field<'_>,
        formation: FormationId,
        plan: &Plan,
    ) -> Option<Result<(), String>> {
        let parts = plan.leads().filter(|_| self.covers(field, formation))?;
        let is_here = |id: &&String| {
            field
                .battle
                .roster
                .formation(id)
                .is_ok_and(|corps| field.headquarters_hex(corps).is_some())
        };
        Some(
            parts
                .iter()
                .find(|id| !is_here(id))
                .map_or(Ok(()), |id| Err(format!("{id} is not on the map"))),
        )
    }

    /// A new appointment ends the last, as there is only one wing.
    pub fn appoint(
        &self,
        field: &Field<'_>,
        ledger: &mut Ledger,
        formation: FormationId,
        parts: &[String],
    ) -> Option<Result<(), String>> {
        self.covers(field, formation).then(|| {
            ledger.wing =
                [&field.formation(formation).id].into_iter().chain(parts).cloned().collect_vec();
            Ok(())
        })
    }
}

impl Ledger {
    /// Whether one formation's leader may use his initiative for another, as both now stand.
    pub(crate) fn check_urging(
        &self,
        field: &Field<'_>,
        senior: FormationId,
        junior: FormationId,
    ) -> Result<(), Box<Mistake>> {
        let (card, other) = (field.formation(senior), field.formation(junior));
        if !self
            .wing
            .split_first()
            .is_some_and(|(head, rest)| *head == card.id && rest.contains(&other.id))
        {
            return senior_initiative::check_urging(field, senior, junior);
        }
        let [here, there] =
            [card, other].map(|card| card.leader.and_then(|leader| field[leader].hex));
        if here.is_none() || here != there {
            let cause = format!("the wing's commander is not with the leader of {}", other.name);
            return Err(refuse("booklet", cause, "ride to his hex, and try next turn"));
        }
        check_open_to_orders(field, junior, true)
    }
}

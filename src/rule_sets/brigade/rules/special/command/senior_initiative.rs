//! Corps leaders who may use their initiative for any division whose leader they stand with.

use serde::Deserialize;

use super::check_open_to_orders;
use crate::rule_sets::brigade::rules::special::in_force;
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, UnitId};
use crate::rules::{Mistake, refuse};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SeniorInitiative {
    /// The men, not their posts: a replacement has no such standing.
    leaders: Vec<String>,
}

/// Whether a corps' leader is one of them. His try leaves the division's own leader his.
pub(crate) fn is_partner(field: &Field<'_>, corps: FormationId) -> bool {
    let mut partners = in_force::<SeniorInitiative>(field).flat_map(|(_, it)| &it.leaders);
    let leader = field.formation(corps).leader;
    leader.is_some_and(|leader| partners.any(|name| name == field.name(leader)))
}

/// Whether the leader of a corps may use his initiative for a division, as both now stand.
pub(crate) fn check_urging(
    field: &Field<'_>,
    senior: FormationId,
    division: FormationId,
) -> Result<(), Box<Mistake>> {
    let (card, other) = (field.formation(senior), field.formation(division));
    let entitled = |leader: &UnitId| {
        let by_rule = (other.level, other.army) == (Level::Division, card.army)
            && in_force::<SeniorInitiative>(field)
                .flat_map(|(_, it)| &it.leaders)
                .any(|name| name == field.name(*leader));
        card.level == Level::Corps && (by_rule || (other.separate && other.parent == Some(senior)))
    };
    let Some(leader) = card.leader.filter(entitled) else {
        let cause = format!("the leader of {} cannot act for {}", card.name, other.name);
        return Err(refuse("booklet", cause, "let its own leader try initiative"));
    };
    let there = other.leader.and_then(|junior| field[junior].hex);
    if there.is_none() || there != field[leader].hex {
        let cause = format!("{} is not with the leader of {}", field.name(leader), other.name);
        return Err(refuse("booklet", cause, "ride to his hex, and try next turn"));
    }
    check_open_to_orders(field, division, true)
}

//! A commander who discourages initiative in those under him.

use serde::Deserialize;

use crate::rule_sets::brigade::rules::special::in_force;
use crate::rule_sets::brigade::rules::{Field, FormationId, UnitId, leaders};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AntiInitiative {
    leader: String,
    shift: i8,
}

/// The anti-initiative of the man who now holds a post.
pub(crate) fn initiative_shift(field: &Field<'_>, superior: UnitId) -> i32 {
    let his = in_force::<AntiInitiative>(field).filter(|(_, it)| it.leader == field.name(superior));
    his.map(|(_, it)| i32::from(it.shift)).sum()
}

/// 10.2d and 10.2e: that of all the leaders above a formation's, on the map or not, alive or dead.
pub(crate) fn anti_initiative_over(field: &Field<'_>, formation: FormationId) -> i32 {
    let has_held = |post: UnitId, name: &String| {
        field.name(post) == name
            || field[post].fallen.contains(name)
            || leaders::first_holder(field, post).name == *name
    };
    let posts =
        || field.upwards(formation).skip(1).filter_map(|above| field.formation(above).leader);
    let felt = in_force::<AntiInitiative>(field)
        .filter(|(_, it)| posts().any(|post| has_held(post, &it.leader)));
    felt.map(|(_, it)| i32::from(it.shift)).sum()
}

//! A side whose every morale check is shifted.

use serde::Deserialize;

use crate::rule_sets::brigade::rules::Field;
use crate::rule_sets::brigade::rules::fire::Body;
use crate::rule_sets::brigade::rules::turn::Modifiers;
use crate::side::Side;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Inspiration {
    /// The word for it among modifiers.
    name: String,
    side: Side,
    morale: i8,
}

impl Inspiration {
    pub fn morale_shifts(&self, field: &Field<'_>, body: &Body, all: &mut Modifiers) {
        if body.units.first().is_some_and(|top| field.card(*top).side == self.side) {
            all.add_special(self.name.clone(), self.morale);
        }
    }
}

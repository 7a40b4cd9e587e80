//! Someone who stays at home in a hex, and runs a leader's risk whenever it is fired on.
//!
//! The rule's flag is set once she is hit, and `RULE/killed` as well if she is killed.

use serde::Deserialize;

use crate::fault::{Fault, Within};
use crate::hexmap::{Board, Hex};
use crate::rule_sets::brigade::rules::fire::Volley;
use crate::rule_sets::brigade::rules::special::SpecialRule;
use crate::rule_sets::brigade::rules::turn::{Fate, Play};
use crate::rule_sets::brigade::rules::{Field, Roster, UnitId, leaders};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    name: String,
    hex: String,
    /// Those who may not enter the hex while she is there.
    #[serde(default)]
    bars: String,
}

pub(crate) struct Bystander {
    name: String,
    hex: Hex,
    bars: Vec<UnitId>,
}

impl File {
    pub fn build(&self, board: &Board, roster: &Roster) -> Result<Bystander, Fault> {
        Ok(Bystander {
            name: self.name.clone(),
            hex: board.parse(&self.hex).within("hex")?,
            bars: roster.units_named(&self.bars).within("bars")?,
        })
    }
}

impl Bystander {
    fn is_in(&self, rule: &SpecialRule, field: &Field<'_>, hex: Hex) -> bool {
        hex == self.hex && !field.position.flags.contains(&rule.id)
    }

    pub fn bar(
        &self,
        rule: &SpecialRule,
        field: &Field<'_>,
        unit: UnitId,
        to: Hex,
    ) -> Option<String> {
        (self.is_in(rule, field, to) && self.bars.contains(&unit))
            .then(|| format!("{} lives there", self.name))
    }

    /// Tells of the risk, in place of the roll.
    pub fn warn(&self, rule: &SpecialRule, play: &mut Play<'_>, hex: Hex) {
        if self.is_in(rule, &play.field, hex) {
            play.announce(rule, &[], format!("{} may be hit", self.name));
        }
    }

    pub fn on_volley(&self, rule: &SpecialRule, play: &mut Play<'_>, volley: &Volley) {
        if !self.is_in(rule, &play.field, volley.target.hex) {
            return;
        }
        let (_, roll) = play.two_dice(&format!("bystander {}", rule.id));
        let fate = leaders::fate(&play.field, roll, None);
        let flags = &mut play.field.position.flags;
        flags.extend((fate != Fate::Unhurt).then(|| rule.id.clone()));
        flags.extend((fate == Fate::Killed).then(|| format!("{}/killed", rule.id)));
        let fate = ["unhurt", "wounded", "killed"][fate as usize];
        play.announce(rule, &volley.target.units, format!("roll {roll}, {} is {fate}", self.name));
    }
}

//! Until a time, a side's columns and guns use only road hexes that its infantry has swept in line.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::special::SpecialRule;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, Form, UnitId};
use crate::rules::CounterKind;
use crate::scenario::Time;
use crate::side::Side;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CautiousRoads {
    side: Side,
    until: Time,
}

impl CautiousRoads {
    fn applies(&self, field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
        field.position.time < self.until
            && field.card(unit).side == self.side
            && field.battle.board.cell(hex).is_some_and(|cell| cell.on_road())
    }

    pub fn bar(
        &self,
        rule: &SpecialRule,
        field: &Field<'_>,
        unit: UnitId,
        form: Option<Form>,
        to: Hex,
    ) -> Option<String> {
        let swept = || field.position.noted.get(&rule.id).is_some_and(|hexes| hexes.contains(&to));
        (matches!(form, Some(Form::Column | Form::Limbered))
            && self.applies(field, unit, to)
            && !swept())
        .then(|| {
            format!("before {}, infantry in line must pass through a road hex first", self.until)
        })
    }

    pub fn on_passage(&self, rule: &SpecialRule, play: &mut Play<'_>, unit: UnitId, hexes: &[Hex]) {
        // Whatever its form now, infantry can have entered an unswept road hex only in line.
        if play.field.card(unit).kind == CounterKind::Infantry {
            let swept =
                hexes.iter().filter(|hex| self.applies(&play.field, unit, **hex)).collect_vec();
            for hex in swept {
                play.field.position.noted.entry(rule.id.clone()).or_default().insert(*hex);
            }
        }
    }
}

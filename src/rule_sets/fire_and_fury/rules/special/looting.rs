//! Rule 9.3: the first brigade to come near a camp stops to loot it.

use serde::Deserialize;

use super::Specials;
use crate::collect::CollectVec;
use crate::fault::{Fault, Within, require};
use crate::hexmap::{Board, Hex};
use crate::limits;
use crate::rule_sets::fire_and_fury::rules::Field;
use crate::rule_sets::fire_and_fury::rules::turn::{Event, Play};
use crate::rules::UnitId;
use crate::side::Side;
use crate::sorted::SortedMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    side: Side,
    within: u8,
    #[serde(default)]
    even_if_held: bool,
    camps: SortedMap<String, String>,
}

pub(super) struct Looting {
    /// Whose brigades loot.
    side: Side,
    within: u8,
    /// Whether a camp tempts them while its owners stand in it.
    even_if_held: bool,
    /// Whose camp stands in each hex.
    camps: SortedMap<Hex, String>,
}

impl File {
    pub fn build(self, board: &Board) -> Result<Looting, Fault> {
        let most = limits::SCENARIO_RULES;
        require(self.camps.len() <= most, || format!("list at most {most}")).within("camps")?;
        let camps =
            self.camps.into_iter().map(|(name, hex)| Ok((board.parse(&hex).within(&name)?, name)));
        let camps = camps.collect::<Result<_, Fault>>().within("camps")?;
        Ok(Looting { side: self.side, within: self.within, even_if_held: self.even_if_held, camps })
    }
}

impl Looting {
    pub fn title(&self) -> String {
        format!("{} brigades stop to loot {} camps", self.side, self.camps.len())
    }
}

impl Specials {
    /// Such as `Miller's camp`.
    pub fn camp_name(&self, hex: Hex) -> String {
        let owner = self.looting.as_ref().and_then(|rule| rule.camps.get(&hex));
        owner.map_or("a camp".to_owned(), |owner| format!("{owner}'s camp"))
    }
}

/// The camps that still stand.
pub fn camps(field: &Field<'_>) -> impl Iterator<Item = Hex> {
    let all = field.battle.special.looting.iter().flat_map(|rule| rule.camps.keys().copied());
    all.filter(|camp| !field.position.looted.contains(camp))
}

/// The camps that a unit would stop for in a hex.
pub(crate) fn tempting(field: &Field<'_>, unit: UnitId, hex: Hex) -> impl Iterator<Item = Hex> {
    let card = field.card(unit);
    let rule = field.battle.special.looting.as_ref();
    let rule = rule.filter(|rule| rule.side == card.side && card.arm.is_brigade());
    let reach = rule.map(|rule| field.battle.tables.hexes(rule.within));
    let even_if_held = rule.is_some_and(|rule| rule.even_if_held);
    let near = rule.into_iter().flat_map(|rule| rule.camps.keys().copied());
    near.filter(move |camp| {
        Some(camp.distance(hex)) <= reach
            && !field.position.looted.contains(camp)
            && (even_if_held || !field.is_hostile(*camp, card.side))
    })
}

impl Play<'_> {
    /// A brigade has ended a move in that hex without charging.
    pub(crate) fn loot(&mut self, unit: UnitId, hex: Hex) {
        for camp in tempting(&self.field, unit, hex).collect_vec() {
            self.field.position.looted.insert(camp);
            self.events.push(Event::Looted(unit, self.field.battle.special.camp_name(camp)));
        }
    }
}

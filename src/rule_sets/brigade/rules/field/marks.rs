//! What a player-turn has done that later lines and phases need to know, and no position keeps.

use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::UnitId;
use crate::sorted::{SortedMap, SortedSet};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    /// 12.2: those who have marched at a road's rate.
    pub on_road: SortedSet<UnitId>,
    /// 16.6: how many have come onto the map by each entry.
    pub queues: SortedMap<Hex, u32>,
    /// 23.0: those whose line ended with a close combat, and who may go on.
    pub unfinished: SortedMap<UnitId, Unfinished>,
    /// 21.2: the hexes that a unit has come into, and stayed in.
    pub joined: SortedSet<Hex>,
    /// 12.5: the hexes that a retreat has ended in since stacking was last enforced.
    pub crowded: SortedSet<Hex>,
    /// 23.0a: the hex of the close combat under way. The attackers count as in it, so no retreat
    /// can enter it.
    pub stormed: Option<Hex>,
    /// Those who have been routed or have run since the turn was written.
    pub fled: SortedSet<UnitId>,
    /// 21.2: destroyed brigades whose stragglers gather in a hex.
    pub rebuilding: SortedMap<UnitId, Hex>,
}

/// What is left of a move after a close combat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unfinished {
    pub spent: Mp,
    /// Whether it has entered a zone of control, and so goes on only by another assault.
    pub halted: bool,
}

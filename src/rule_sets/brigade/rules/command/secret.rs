//! What happens in a ledger, for its owner's eyes.

#![allow(missing_docs)]

use super::plan::Plan;
use crate::rule_sets::brigade::rules::FormationId;
use crate::rule_sets::brigade::rules::tables::Reception;
use crate::rule_sets::brigade::rules::turn::Modifiers;

/// A secret happening. It is another type than a public event, so that no report can hold one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Secret {
    /// A roll for attack stoppage, or for the failure of a `defence`, which fails below `needed`.
    Stoppage {
        formation: FormationId,
        dice: [u32; 2],
        modifiers: Modifiers,
        stress: u8,
        needed: u8,
        stopped: bool,
        defence: bool,
    },
    /// A leader's try at initiative.
    Initiative {
        formation: FormationId,
        plan: Plan,
        dice: [u32; 2],
        bonus: u8,
        needed: u8,
        taken: bool,
        loose_cannon: bool,
    },
    /// A senior's try at initiative for a formation, whose own result follows.
    Urged { senior: FormationId, formation: FormationId },
    /// An order that can no longer be accepted, and why.
    Void { formation: FormationId, plan: Plan, why: String },
    /// The opponent's order for a loose cannon takes effect.
    Imposed { formation: FormationId, plan: Plan },
    /// A roll to clear a delay; a long one has a second die.
    Delay {
        formation: FormationId,
        plan: Plan,
        delay: u8,
        die: u32,
        second: Option<u32>,
        cleared: bool,
    },
    /// A roll for an order that has arrived; the modifiers give the table's column, unless that is
    /// `shifted` to the left.
    Arrival {
        formation: FormationId,
        plan: Plan,
        dice: [u32; 2],
        modifiers: Modifiers,
        shifted: bool,
        reception: Reception,
    },
    /// A roll to end the confusion that a distorted order has left.
    Confusion { formation: FormationId, die: u32, cleared: bool },
    /// A part of a command takes a goal, or is lent, as the command takes a new order.
    Detached { formation: FormationId, plan: Plan },
    /// An order that arrived together with a later one, and was dropped.
    Superseded { formation: FormationId, plan: Plan },
    /// An order waits unread, for that reason.
    Frozen { formation: FormationId, plan: Plan, title: String },
    /// What has become of a hidden march, and whether it is `over` without having gone.
    March { formation: FormationId, what: String, over: bool },
    /// A special rule's secret doing.
    Special { title: String, what: String },
    /// A formation has done part of its order; `left` is the rest.
    Progress { formation: FormationId, left: Option<Plan> },
}

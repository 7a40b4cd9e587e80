//! What happens in public, each with its reasons.

#![allow(missing_docs)]

use super::grammar::Claim;
use crate::collect::CollectVec;
use crate::dice::Die;
use crate::fraction::Mp;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::assault::Odds;
use crate::rule_sets::brigade::rules::command::Plan;
use crate::rule_sets::brigade::rules::fire::Volley;
use crate::rule_sets::brigade::rules::tables::{FireResult, MoraleResult};
use crate::rule_sets::brigade::rules::{Form, FormationId, Morale, State, UnitId};
use crate::rules::Modifiers;
use crate::side::Side;

/// Why a volley was fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// In the fire phase.
    FirePhase,
    /// At a unit changing formation in a zone of control.
    ChangeOfForm,
    /// At guns that unlimber near the enemy.
    Unlimbering,
    /// At units that retreat into a zone of control.
    Retreat,
    /// By the defender of a close combat.
    Defence,
    /// By its attacker.
    Attack,
}

/// Why a unit lost points for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    Fire,
    /// It had to retreat and could not.
    NoWayOut,
    /// It was forced off the map.
    OffMap,
    /// Guns left behind in limbering.
    Abandoned,
}

/// Why a unit checked for stragglers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strain {
    Fire,
    ForcedMarch,
    EmergencyRetreat,
}

/// What became of a leader under fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Unhurt,
    Wounded,
    Killed,
}

/// Something that befalls a unit without a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incident {
    /// 15.0c: it has formed line or dismounted after being fired on.
    FormedLine,
    /// Page 37: it ignores "back 1".
    StoodFast,
    /// 24.3: it cannot retreat so far.
    Blocked,
    /// 24.3c: it displaces for friends who retreat through its hex.
    MadeWay,
    /// 24.3d: it is swept along by them.
    SweptAlong,
    /// 17.2b: a part of its line follows another that has retreated.
    Dragged,
    /// 17.2a: its line has collapsed in a rout.
    Collapsed,
    /// 23.0: it was routed already, and so loses a close combat without a roll.
    Overwhelmed,
    /// 12.5: its hex is overstacked.
    Overstacked,
    /// 24.1b: it has not rallied, and runs.
    Flees,
    /// 21.2: its stragglers do not come back after all.
    RecoverySpoilt,
    /// 21.2: a destroyed brigade is on the map again.
    Rebuilt,
    /// 28.2b: a wagon has filled up at the train.
    Reloaded,
    /// 16.6: it was given no line, and comes onto the map all the same.
    BroughtOn,
    /// 25.4c: a leader begins where he was when he took his post.
    TakesPost,
    /// 25.4d: a leader has nobody left to lead.
    NoCommand,
}

/// A volley, its dice, and all that came of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fire {
    pub occasion: Occasion,
    pub volley: Volley,
    pub dice: [Die; 2],
    pub result: FireResult,
    /// The die for a half.
    pub rounding: Option<Die>,
    /// The casualties due, after rounding.
    pub hits: u32,
    pub effects: Vec<Event>,
}

/// A close combat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assault {
    pub attackers: Vec<UnitId>,
    pub defenders: Vec<UnitId>,
    pub from: Hex,
    pub hex: Hex,
    /// The fire, the morale checks and the contest, in order.
    pub course: Vec<Event>,
    /// Whether the attackers ended in the hex.
    pub taken: bool,
}

/// A stack's morale check, made by its top unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoraleCheck {
    pub unit: UnitId,
    pub morale: Morale,
    pub modifiers: Modifiers,
    /// Counted from 1.
    pub row: usize,
    /// Tens, then units.
    pub dice: [Die; 2],
    /// What the table gave; none for a unit in blood lust, which ignores it.
    pub result: Option<MoraleResult>,
}

/// Something that happened in public.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    VariantChosen(String),
    Claimed(Claim),
    /// The opponent wrote a loose cannon's order.
    Imposed(FormationId, Plan),
    EmergencyRetreat(FormationId),
    Paused,
    /// Units moved, turned or changed formation. The path leaves out `from`, which is none for a
    /// unit that entered the map or was deployed; the rest is how the first unit ended.
    Moved {
        units: Vec<UnitId>,
        from: Option<Hex>,
        path: Vec<Hex>,
        spent: Mp,
        form: Option<Form>,
        facing: Option<Direction>,
        extension: Vec<Hex>,
    },
    /// The dice made an order impossible, in whole or in part.
    Lapsed {
        units: Vec<UnitId>,
        reason: String,
    },
    Split {
        unit: UnitId,
        detachment: UnitId,
        points: u8,
    },
    Joined {
        detachment: UnitId,
        unit: UnitId,
    },
    /// A leader or headquarters went to friends: driven off by the enemy, or left alone.
    Displaced {
        unit: UnitId,
        from: Hex,
        to: Hex,
        by_enemy: bool,
    },
    Incident(UnitId, Incident),
    Resupplied(UnitId),
    Fire(Box<Fire>),
    Assault(Box<Assault>),
    /// The roll on the close combat table.
    Contest {
        odds: Odds,
        die: Die,
        doubt: Option<Die>,
        attacker_wins: bool,
    },
    Casualties {
        unit: UnitId,
        points: u32,
        harm: Harm,
    },
    StragglerCheck {
        unit: UnitId,
        strain: Strain,
        morale: Morale,
        /// Whether the table for results of 1 1/2 or more was used.
        heavy: bool,
        modifiers: Modifiers,
        die: Die,
        lost: u32,
    },
    /// Stragglers that a morale result took.
    Straggled {
        unit: UnitId,
        points: u32,
    },
    LowOnAmmunition {
        unit: UnitId,
        hex: Hex,
    },
    /// A unit that was low on ammunition has none left.
    OutOfAmmunition(UnitId),
    /// The side's guns have fired their last round.
    OutOfRounds(Side),
    LeaderCheck {
        leader: UnitId,
        name: String,
        dice: [Die; 2],
        fate: Fate,
    },
    /// That man now holds that leader's post.
    Succeeded {
        leader: UnitId,
        name: String,
        rating: u8,
    },
    GunCheck {
        unit: UnitId,
        die: Die,
        modifiers: Modifiers,
        lost: u32,
    },
    Morale(MoraleCheck),
    StateChanged {
        unit: UnitId,
        from: State,
        to: State,
    },
    Retreated {
        unit: UnitId,
        from: Hex,
        path: Vec<Hex>,
    },
    /// An extended line had too few men left for its hexes.
    Contracted(UnitId),
    Wrecked(UnitId),
    /// A unit was destroyed, or a wagon overrun.
    Destroyed {
        unit: UnitId,
        hex: Option<Hex>,
    },
    Recovery {
        unit: UnitId,
        die: Die,
        modifiers: Modifiers,
        recovered: u32,
    },
    /// A routed unit's roll to rally.
    RallyCheck {
        unit: UnitId,
        die: Die,
        modifiers: Modifiers,
        rallied: bool,
    },
    /// A unit's state improved in the rally phase.
    Rallied {
        unit: UnitId,
        from: State,
        to: State,
    },
    /// A roll for the scenario's force of that number to arrive.
    ArrivalCheck {
        force: usize,
        dice: [Die; 2],
        needed: u32,
    },
    /// The force may enter in the player-turn that follows, at one of those hexes.
    Arrived {
        force: usize,
        die: Option<Die>,
        entries: Vec<Hex>,
    },
    /// The force will never come, as the enemy stands in that hex.
    TurnedBack {
        force: usize,
        hex: Hex,
    },
    /// A corps' stance changed, or was rolled for with that die; or its army paid points.
    Commitment {
        formation: FormationId,
        what: String,
        die: Option<Die>,
    },
    /// A special rule took effect.
    Special {
        title: String,
        units: Vec<UnitId>,
        what: String,
    },
}

impl Event {
    /// This event and all that it contains, in order.
    pub fn with_parts(&self) -> Vec<&Event> {
        let parts = match self {
            Event::Fire(fire) => &fire.effects[..],
            Event::Assault(assault) => &assault.course[..],
            _ => &[],
        };
        [self].into_iter().chain(parts.iter().flat_map(Event::with_parts)).collect_vec()
    }
}

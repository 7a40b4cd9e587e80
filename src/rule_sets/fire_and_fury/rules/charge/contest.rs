//! Rule 7.2: the two sides of a charge, and what each adds to its die.

use std::cmp::Reverse;

use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::fire_and_fury::rules::special::Alarm;
use crate::rule_sets::fire_and_fury::rules::{Arm, Effectiveness, Field, Form, leaders, movement};
use crate::rules::{Modifiers, UnitId};

/// One brigade's charge, before it is fought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Onset {
    /// Who charges.
    pub unit: UnitId,
    /// Where it began its move.
    pub origin: Hex,
    /// The hex that it would take.
    pub hex: Hex,
    /// The brigade, or the battery on its own, that it strikes.
    pub target: UnitId,
    /// Whether it breaks through when it has the choice.
    pub presses_on: bool,
}

/// One side of a charge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Party {
    /// Its units. The first is the largest, whose state counts for all and who takes the losses.
    pub units: Vec<UnitId>,
    /// Its stands.
    pub stands: u32,
    /// What it adds to its die.
    pub modifiers: Modifiers,
}

/// A round of a charge, before its dice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contest {
    /// Those who charge.
    pub attackers: Party,
    /// Those who stand.
    pub defenders: Party,
    /// Where the largest attacker is.
    pub from: Hex,
    /// The hex that it would take.
    pub hex: Hex,
    /// Whether this follows from an earlier charge.
    pub breakthrough: bool,
}

impl Contest {
    /// The attacker's modifiers less the defender's.
    pub fn edge(&self) -> i32 {
        self.attackers.modifiers.total() - self.defenders.modifiers.total()
    }
}

/// A charge's target with the batteries in its hexes; nobody if it has gone.
pub(crate) fn defenders(field: &Field<'_>, target: UnitId) -> Vec<UnitId> {
    let mut units = field[target].hex.map(|_| target).into_iter().collect_vec();
    units.extend(field.guns_with(target).into_iter().filter(|guns| *guns != target));
    units
}

/// A charge as it now stands: fire may have swept its target away, and left his guns.
pub(crate) fn redirected(field: &Field<'_>, onset: Onset) -> Onset {
    let left = field[onset.target].hex.is_none()
        && field.is_hostile(onset.hex, field.card(onset.unit).side);
    Onset { target: field.occupant(onset.hex).filter(|_| left).unwrap_or(onset.target), ..onset }
}

/// The next round of these charges, which have one target; none if either side has gone.
pub(crate) fn contest(field: &Field<'_>, onsets: &[Onset], breakthrough: bool) -> Option<Contest> {
    let table = &field.battle.tables.charge;
    let mut onsets = onsets.iter().filter(|onset| field[onset.unit].hex.is_some()).collect_vec();
    onsets.arrange_by(|onset| Reverse(field.stands(onset.unit)));
    let first = **onsets.first()?;
    let defenders = defenders(field, first.target);
    let chief = *defenders.first()?;
    let attackers = onsets.iter().map(|onset| onset.unit).collect_vec();
    let outflanked = onsets.iter().any(|onset| {
        let contact = field[onset.unit].hex.unwrap_or(onset.origin);
        field.outflanks(onset.origin, chief) && field.outflanks(contact, chief)
    });
    let surprised = field.so_far.alarms.get(&chief) == Some(&Alarm::Surprised);

    let mut attack = party(field, &attackers, &defenders, false, false);
    let card = field.card(first.unit);
    if let Some(value) =
        table.infantry_charging.get(&card.side).filter(|_| card.arm == Arm::Infantry)
    {
        attack.modifiers.add(format!("{} charge", card.side), *value);
    }
    attack.modifiers.add_once(&[(breakthrough, "breakthrough")], table.breakthrough);

    let mut defence = party(field, &defenders, &attackers, surprised, outflanked);
    if !surprised {
        let (name, cover) = movement::cover(field, chief);
        defence.modifiers.add(name, cover.charge);
    }
    let (from, hex) = (field[first.unit].hex?, first.hex);
    Some(Contest { attackers: attack, defenders: defence, from, hex, breakthrough })
}

fn weight(field: &Field<'_>, units: &[UnitId]) -> u32 {
    let stands = |unit: &UnitId| match field.card(*unit).arm {
        Arm::Battery => field.battle.tables.charge.battery_stands,
        _ => field.stands(*unit),
    };
    units.iter().map(stands).map(u32::from).sum()
}

/// Whether a brigade has a second rank, or a brigade in good order straight behind it.
fn is_supported(field: &Field<'_>, unit: UnitId) -> bool {
    let state = &field[unit];
    let behind = state.hex.zip(state.facing).map(|(hex, facing)| hex.step(facing.opposite()));
    let backer = behind.and_then(|hex| field.brigade_at(hex)).is_some_and(|other| {
        field.card(other).side == field.card(unit).side && !field[other].disordered
    });
    backer || matches!(state.form, Some(Form::Supported | Form::Column))
}

fn party(
    field: &Field<'_>,
    units: &[UnitId],
    foes: &[UnitId],
    surprised: bool,
    outflanked: bool,
) -> Party {
    let table = &field.battle.tables.charge;
    let (stands, against) = (weight(field, units), weight(field, foes));
    let mut modifiers = Modifiers::default();
    let any = |holds: &dyn Fn(UnitId) -> bool| !surprised && units.iter().any(|unit| holds(*unit));
    let led = [
        (any(&|unit| leaders::leader_with(field, unit).is_some()), "leader"),
        (any(&|unit| field.card(unit).exceptional), "exceptional brigadier"),
    ];
    modifiers.add_once(&led, table.leader);
    let odds = table
        .outnumbered
        .iter()
        .find(|odds| against * u32::from(odds.ratio[1]) >= stands * u32::from(odds.ratio[0]));
    if let Some(odds) = odds {
        modifiers.add(format!("outnumbered {}:{}", odds.ratio[0], odds.ratio[1]), odds.value);
    }
    let lost = units.iter().filter_map(|unit| field.so_far.lost_to_fire.get(unit));
    let lost: i32 = lost.copied().map(i32::from).sum();
    modifiers.add("stands lost to fire", lost * i32::from(table.stand_lost));
    let chief = units.first().copied().filter(|unit| field.card(*unit).arm.is_brigade());
    if let Some(chief) = chief {
        let state = &field[chief];
        match field.effectiveness(chief) {
            Effectiveness::Fresh => modifiers.add("fresh", table.fresh),
            Effectiveness::Worn => {}
            Effectiveness::Spent => modifiers.add("spent", table.spent),
        }
        modifiers.add_once(&[(state.disordered, "disordered")], table.disordered);
        modifiers.add_once(&[(state.low_ammunition, "low ammunition")], table.low_ammunition);
        let supported = !surprised && !outflanked && is_supported(field, chief);
        modifiers.add_once(&[(supported, "supported")], table.supported);
        modifiers.add_once(&[(field.is_mounted(chief), "mounted")], table.mounted);
    }
    let marching = chief.is_some_and(|chief| field[chief].form == Some(Form::March));
    modifiers.add_once(&[(outflanked, "outflanked"), (marching, "march column")], table.outflanked);
    Party { units: units.to_vec(), stands, modifiers }
}

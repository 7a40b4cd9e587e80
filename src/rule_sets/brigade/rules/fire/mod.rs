//! Section 20: fire combat. Here is the roll for a volley, and what it does.

mod cover;
mod losses;
mod massing;
mod supply;
mod targeting;
mod volley;

pub use cover::Cover;
pub(crate) use cover::{
    has_cover, hour_at_wall, is_among_boulders, is_behind_breastworks, shelter, source,
};
pub(crate) use losses::gun_loss_modifiers;
pub(crate) use losses::stragglers_of;
pub(super) use losses::{check_gun_loss, eliminate, take_stragglers};
pub(crate) use massing::thin_out;
pub use supply::{is_supplied, loads, rounds};
pub(super) use targeting::react;
pub use targeting::{aimed_at, reacting};
pub(crate) use targeting::{
    all_firers, chosen_range, has_shot, hides_guns, is_target, is_worth_firing,
};
pub use volley::{Body, Firer, Halved, NoShot, Shot, Volley};
pub(crate) use volley::{
    body, check_sight, firers, firers_among, is_entrenched, is_flanked, is_sunken, longest_range,
    shelter_name, shot, struck_from,
};

use super::morale::{self, Ordeal, Rear};
use super::procedures::procedures;
use super::tables::FireResult;
use super::turn::{Event, Fire, Harm, Incident, Occasion, Play, Strain};
use super::{Field, Form, State, UnitId, command, leaders, lines, special};
use crate::arrange::Arrange;
use crate::fraction::Parts;
use crate::hexmap::Hex;
use crate::rules::{Choice, Doctrine};
use crate::side::Side;
use crate::sorted::SortedSet;

procedures! { fire:
    /// 13.0a and 13.2: whether another hex lies to the front of a unit in this one.
    pub(crate) fn is_ahead(field: &Field<'_>, unit: UnitId, hex: Hex, other: Hex) -> bool
        = volley::lies_ahead;
    /// 20.1: a firer's points at a range, whatever lies between.
    pub(crate) fn shot_at_range(field: &Field<'_>, firer: Firer, range: u32) -> Result<Shot, NoShot>
        = volley::lone_shot;
    /// 20.0: the total, the shifts and the column.
    pub(crate) fn volley(field: &Field<'_>, shots: Vec<Shot>, target: Body) -> Volley
        = volley::work_out;
    /// The hex that a firer fires on, of those not `spared`: the first that it was told to and
    /// can, or else the best it has.
    pub(crate) fn choose_target(
        field: &Field<'_>, firer: Firer, doctrine: &Doctrine, spared: &SortedSet<Hex>,
    ) -> Option<Hex> = targeting::choose_hex;
    /// The volleys that a side would fire as things stand, if no target gave way and the `resting`
    /// held their fire.
    pub fn likely_volleys(
        field: &Field<'_>, side: Side, doctrine: &Doctrine, resting: &SortedSet<UnitId>,
    ) -> Vec<Volley> = targeting::foresee;
    /// 8.2: one side's fire.
    pub(crate) fn fire_phase(play: &mut Play<'_>, side: Side) = targeting::fire_all;
    /// Rolls a volley and applies it.
    pub fn fire(play: &mut Play<'_>, volley: Volley, occasion: Occasion) = resolve;
    /// 21.1: a light check, for another cause than fire.
    pub(crate) fn check_stragglers(play: &mut Play<'_>, unit: UnitId, strain: Strain)
        = losses::check_light;
    /// 28.2b and 28.4.
    pub(crate) fn resupply(play: &mut Play<'_>, side: Side) = supply::issue;
}

pub(super) use losses::check_marching;

/// The steps of 20.0. In close combat the morale check comes later.
fn resolve(play: &mut Play<'_>, volley: Volley, occasion: Occasion) {
    let in_melee = matches!(occasion, Occasion::Attack | Occasion::Defence);
    if !in_melee && occasion != Occasion::Retreat {
        play.chain_left = morale::LONGEST_CHAIN;
    }
    let (table, target) = (&play.field.battle.tables.fire, &volley.target);
    let purpose = format!("fire on {}", play.field.label(target.hex));
    let (dice, roll) = play.two_dice(&purpose);
    let result = table.columns.rung(volley.column as i32).result(volley.row(roll));
    let due = if let FireResult::Hits(due) = result { due } else { Parts(0) };
    let rounding = due.has_fraction().then(|| play.dice.roll(6, format!("half of {purpose}")));
    let hits =
        due.floor() + u32::from(rounding.is_some_and(|die| die.face >= table.half_rounds_up));
    let ((), effects) = play.nested(|play| {
        supply::spend(play, &volley, roll);
        come_under_fire(play, &volley);
        strike(play, &volley, due, hits);
        if !in_melee {
            unnerve(play, &volley, result, occasion);
        }
    });
    let fire = Fire { occasion, volley, dice, result, rounding, hits, effects };
    play.events.push(Event::Fire(Box::new(fire)));
}

/// What later rules need to know of any fire, whatever its result.
fn come_under_fire(play: &mut Play<'_>, volley: &Volley) {
    for unit in &volley.target.units {
        if play.recovering.remove(unit) {
            play.tell(*unit, Incident::RecoverySpoilt);
        }
    }
    for shot in &volley.shots {
        let (unit, card) = (shot.firer.unit, play.field.card(shot.firer.unit));
        command::note_attack(play, &[unit], &volley.target.units, card.is_troops(), shot.range);
    }
    play.note_volley(volley);
}

/// Steps 6, 8 and 9: casualties, the leaders' rolls and stragglers.
fn strike(play: &mut Play<'_>, volley: &Volley, due: Parts<2>, hits: u32) {
    let target = &volley.target;
    let mut left = hits;
    for unit in target.struck(&play.field) {
        if play.field.card(unit).kind.fights() {
            left -= losses::take_casualties(play, unit, left, Harm::Fire);
        } else if left > 0 {
            // 28.2e: a wagon has one step.
            play.destroy(unit);
            left -= 1;
        }
    }
    let wounds_on = special::sniping_in(&play.field, volley);
    // Juniors roll first, or one who moved up to a fallen senior's post would miss his roll.
    let mut leaders = target.leaders.clone();
    leaders.arrange_by(|leader| play.field.formation(play.field.card(*leader).formation).level);
    for leader in leaders.into_iter().filter(|_| hits > 0) {
        if !special::is_spared(&play.field, leader) {
            play.check_leader(leader, wounds_on);
        }
    }
    if due.0 > 0 {
        losses::check_under_fire(play, volley, due > Parts::whole(1));
    }
}

/// Steps 10 and 11, and what the target may do once the fire is over.
fn unnerve(play: &mut Play<'_>, volley: &Volley, result: FireResult, occasion: Occasion) {
    let target = &volley.target;
    let eased = match result {
        FireResult::Miss => None,
        FireResult::Check(eased) => Some(eased),
        FireResult::Hits(_) => Some(0),
    };
    if let Some(eased) = eased {
        let threats: SortedSet<_> = volley.shots.iter().map(|shot| shot.firer.from).collect();
        let ordeal = Ordeal { flanked: volley.flanked, eased, role: None };
        morale::check(play, target, &ordeal, &Rear::from(Vec::from_iter(threats)));
    }
    for &unit in &target.units {
        lines::shrink(play, unit);
        if occasion != Occasion::ChangeOfForm {
            form_line(play, unit, false);
        }
    }
    if !target.units.is_empty() {
        leaders::leave_the_fallen(play, target.hex);
    }
}

/// 11.3 and 15.0c: a column or riders who have been fired on may form line for nothing. Unless
/// told, they do if the enemy's small arms could reach them, but riders who are `charging` ride on.
pub(super) fn form_line(play: &mut Play<'_>, unit: UnitId, charging: bool) {
    let (field, state) = (&play.field, &play.field[unit]);
    let line = match state.form.filter(|_| state.hex.is_some() && state.state != State::Routed) {
        _ if lines::has_tail(field, state) => return,
        Some(Form::Column) => Form::Line,
        Some(Form::Mounted) => Form::Dismounted,
        _ => return,
    };
    let near = field.gap_to_enemy(unit) <= field.battle.tables.command.engaged_within;
    if play
        .chooses(unit, Choice::FormLine)
        .unwrap_or(near && !(charging && line == Form::Dismounted))
    {
        play.field.change(unit, |unit| unit.form = Some(line));
        play.tell(unit, Incident::FormedLine);
    }
}

//! Page 27's optional rule: breastworks, and the trenches that they grow into.

use serde::{Deserialize, Serialize};

use super::turn::{Claim, Event, Play};
use super::{Battle, Field, Form, FormationId, Optional, Position, UnitId, chain};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rules::{Mistake, ensure, is_default, refuse};
use crate::scenario::Date;
use crate::sorted::SortedSet;

/// The first day on which troops dig.
pub(super) const FIRST_DUG: Date = Date::of(1863, 1, 1);
/// The first on which they need no leader to think of it.
pub(super) const SECOND_NATURE: Date = Date::of(1864, 1, 1);
/// The last on which breastworks stay as they are.
const LAST_WITHOUT_TRENCHES: Date = Date::of(1864, 5, 1);
/// The work that makes a trench of them.
const TRENCH_MINUTES: u16 = 12 * 60;

/// How far a hex's breastworks have got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    /// They are under construction.
    Begun,
    /// They were finished as this player-turn began, and can still be faced.
    Fresh,
    /// They stand, and face that way for good.
    Built,
}

/// A breastwork marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fieldwork {
    /// The middle one of the three hexsides that it covers.
    pub facing: Direction,
    /// How far it has got.
    pub progress: Progress,
    /// The work done toward a trench.
    #[serde(default, skip_serializing_if = "is_default")]
    pub minutes: u16,
}

/// Four hexes, on the brigade maps.
fn working_distance(field: &Field<'_>) -> u32 {
    field.battle.tables.command.engaged_within.saturating_mul(2)
}

fn lines_in(field: &Field<'_>, hex: Hex) -> impl Iterator<Item = UnitId> {
    field.fighters(hex).filter(|unit| field[*unit].form == Some(Form::Line))
}

fn is_undisturbed(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
    field.enemy_distance(field.card(unit).side, hex) >= working_distance(field)
}

/// Item 1: the mover's infantry in a hex that can work there.
fn diggers(field: &Field<'_>, hex: Hex) -> impl Iterator<Item = UnitId> {
    lines_in(field, hex).filter(move |unit| {
        field.card(*unit).side == field.position.side && is_undisturbed(field, *unit, hex)
    })
}

fn permit(field: &Field<'_>, formation: FormationId) -> String {
    format!("page 27/{}", field.formation(formation).id)
}

/// Item 5: one of a unit's leaders has had the initiative, or it has none below its army's.
fn check_permit(field: &Field<'_>, unit: UnitId) -> Result<(), Box<Mistake>> {
    let led = |above: &FormationId| {
        field.formation(*above).leader.is_some() && chain::command_over(field, *above).is_some()
    };
    let permitted = |above| field.position.flags.contains(&permit(field, above));
    match field.chain(unit).find(led).filter(|_| field.battle.plays(Optional::LeadersDig)) {
        Some(above) if !field.chain(unit).any(permitted) => Err(refuse(
            "page 27",
            format!("no leader of {} has thought of digging", field.name(unit)),
            format!("`initiative {} entrench` would allow it", field.formation(above).id),
        )),
        _ => Ok(()),
    }
}

/// The hexes in which a unit can begin breastworks or face them, or why there are none.
pub(crate) fn sites(field: &Field<'_>, unit: UnitId) -> Result<Vec<Hex>, Box<Mistake>> {
    let refused = |why: &str, remedy: &str| {
        Err(refuse("page 27", format!("{} cannot dig: {why}", field.name(unit)), remedy))
    };
    if !field.battle.plays(Optional::Breastworks) {
        return refused("this game has no option `breastworks`", "leave the line out");
    }
    if field.card(unit).side != field.position.side {
        return refused("it is the other side's", "order your own units");
    }
    if field[unit].hex.is_none() || field[unit].form != Some(Form::Line) {
        return refused("only infantry does that begins the turn in line", "form line first");
    }
    let is_open = |hex: &Hex| {
        field.position.fieldworks.get(hex).is_none_or(|work| work.progress != Progress::Built)
    };
    let mut hexes = field[unit].hexes().filter(is_open).collect_vec();
    if hexes.is_empty() {
        return refused("its breastworks stand, and never turn", "leave the line out");
    }
    hexes.retain(|hex| is_undisturbed(field, unit, *hex));
    if hexes.is_empty() {
        let remedy = format!("begin a turn {} hexes or more from him", working_distance(field));
        return refused("the enemy is too near", &remedy);
    }
    Ok(hexes)
}

fn announce(play: &mut Play<'_>, units: &[UnitId], what: String) {
    play.events.push(Event::Special { title: "Breastworks".into(), units: units.to_vec(), what });
}

/// Items 2 and 3: a unit begins breastworks, or faces those that are not yet fixed.
pub(super) fn dig(
    play: &mut Play<'_>,
    unit: UnitId,
    facing: Option<Direction>,
) -> Result<(), Box<Mistake>> {
    for hex in sites(&play.field, unit)? {
        let old = play.field.position.fieldworks.get(&hex).copied();
        if old.is_none() {
            check_permit(&play.field, unit)?;
        }
        let Some(facing) = facing.or(play.field[unit].wing(hex).facing) else { continue };
        let progress = old.map_or(Progress::Begun, |old| old.progress);
        let work = Fieldwork { facing, progress, minutes: 0 };
        if play.field.position.fieldworks.insert(hex, work) != Some(work) {
            let deed = if old.is_some() { "turned" } else { "begun" };
            let what = format!("{deed} in {}, facing {facing}", play.field.label(hex));
            announce(play, &[unit], what);
        }
    }
    Ok(())
}

/// Item 5: takes the claim that a leader has had the initiative, if this is one.
pub(super) fn allow(play: &mut Play<'_>, claim: Claim) -> Option<Result<(), Box<Mistake>>> {
    let Claim::Entrench(formation) = claim else { return None };
    play.field.battle.plays(Optional::LeadersDig).then_some(())?;
    let (card, flag) = (play.field.formation(formation), permit(&play.field, formation));
    play.field.position.flags.insert(flag);
    announce(play, card.leader.as_slice(), format!("{} may dig", card.name));
    Some(Ok(()))
}

/// Item 2: what was begun is finished as a player-turn begins, since nobody moves before its
/// movement phase.
pub(super) fn finish(play: &mut Play<'_>) {
    for (hex, work) in play.field.position.fieldworks.clone() {
        let digger = diggers(&play.field, hex).next();
        if let Some(unit) = digger.filter(|_| work.progress == Progress::Begun) {
            let finished = Fieldwork { progress: Progress::Fresh, ..work };
            play.field.position.fieldworks.insert(hex, finished);
            let what = format!("finished in {}, facing {}", play.field.label(hex), work.facing);
            announce(play, &[unit], what);
        }
    }
}

/// Item 3: a close combat has left a hex without its defenders.
pub(super) fn raze(play: &mut Play<'_>, hex: Hex, defenders: &[UnitId]) {
    if play.field.position.fieldworks.remove(&hex).is_some() {
        announce(play, defenders, format!("lost in {}", play.field.label(hex)));
    }
}

/// What the end of a movement phase does: markers that are left go, and the rest grow deeper.
pub(super) fn tend(play: &mut Play<'_>) {
    if play.field.position.fieldworks.is_empty() {
        return;
    }
    let (mut moved, mut left) = (SortedSet::<UnitId>::new(), Vec::new());
    for event in play.events.iter().flat_map(Event::with_parts) {
        match event {
            Event::Moved { units, from, path, .. } if !path.is_empty() => {
                moved.extend(units);
                left.extend(from.map(|from| (from, units.clone())));
            }
            _ => {}
        }
    }
    let (battle, now) = (play.field.battle, play.field.position.time);
    let deepens = battle.date.is_some_and(|date| date > LAST_WITHOUT_TRENCHES);
    let turn = battle.track.after(now).map_or(0, |next| next.since(now));
    for (hex, mut work) in std::mem::take(&mut play.field.position.fieldworks) {
        let field = &play.field;
        let tended = |unit: UnitId| !moved.contains(&unit) || is_undisturbed(field, unit, hex);
        let stays = match work.progress {
            Progress::Begun => lines_in(field, hex).any(tended),
            Progress::Fresh | Progress::Built => !field.stack(hex).is_empty(),
        };
        if !stays {
            let units = left.iter().find(|(from, _)| *from == hex).map(|(_, units)| &units[..]);
            announce(play, units.unwrap_or_default(), format!("given up in {}", field.label(hex)));
            continue;
        }
        let digger = diggers(field, hex).find(|unit| !moved.contains(unit));
        if work.progress != Progress::Begun {
            work.progress = Progress::Built;
            work.minutes =
                work.minutes.saturating_add(digger.filter(|_| deepens).map_or(0, |_| turn));
        }
        match digger.filter(|_| work.minutes >= TRENCH_MINUTES) {
            Some(unit) => {
                let what = format!("now trenches in {}, facing {}", field.label(hex), work.facing);
                play.field.position.trenches.insert(hex, work.facing);
                announce(play, &[unit], what);
            }
            None => drop(play.field.position.fieldworks.insert(hex, work)),
        }
    }
}

/// Item 4: whether fire from each of these hexes comes only across the three sides of that facing.
fn covers(facing: Direction, hex: Hex, mut from: impl Iterator<Item = Hex>) -> bool {
    from.all(|enemy| hex.sides_toward(enemy).iter().all(|side| facing.front().contains(side)))
}

/// Whether finished breastworks shelter a hex from all of these.
pub(super) fn is_covered(field: &Field<'_>, hex: Hex, from: impl Iterator<Item = Hex>) -> bool {
    let work = field.position.fieldworks.get(&hex);
    work.is_some_and(|work| work.progress != Progress::Begun && covers(work.facing, hex, from))
}

/// Whether trenches that were dug in play do.
pub(super) fn is_trenched(field: &Field<'_>, hex: Hex, from: impl Iterator<Item = Hex>) -> bool {
    field.position.trenches.get(&hex).is_some_and(|facing| covers(*facing, hex, from))
}

/// Checks the markers of a position that these rules did not compute.
pub(super) fn check_markers(battle: &Battle, position: &Position) -> Result<(), String> {
    let mut hexes = position.fieldworks.keys().chain(position.trenches.keys()).peekable();
    ensure(hexes.peek().is_none() || battle.plays(Optional::Breastworks), || {
        "its fieldworks and trenches need the option `breastworks`".into()
    })?;
    ensure(hexes.all(|hex| battle.board.holds(*hex)), || "it has works off the map".into())
}

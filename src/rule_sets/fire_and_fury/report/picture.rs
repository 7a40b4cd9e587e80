//! A position, a step and a draft as a [`Scene`].

use super::names::names;
use crate::collect::CollectVec;
use crate::hexmap::{Hex, Obstacle};
use crate::rule_sets::fire_and_fury::rules::charge::Contest;
use crate::rule_sets::fire_and_fury::rules::fire::{self, Volley};
use crate::rule_sets::fire_and_fury::rules::turn::{Event, Play};
use crate::rule_sets::fire_and_fury::rules::{
    Arm, Battle, Field, Phase, Position, counters, special,
};
use crate::rules::{Orders, UnitId};
use crate::sorted::SortedSet;
use crate::view::words::distinct;
use crate::view::{Arrow, ArrowKind, Beat, Illustrator, Objective, Played, Scene, Zone, ZoneKind};

/// More outlines of command than this make a tangle.
const MOST_RADII: usize = 2;

impl Illustrator for Battle {
    fn scene(&self, position: &Position) -> Option<Scene<'_>> {
        Some(scene(&Field::new(self, position)))
    }

    fn arrows(&self, step: &Played<'_, Self>) -> Vec<Arrow> {
        distinct(Event::flatten(step.events).flat_map(|event| arrows(self, event, ArrowKind::Move)))
    }

    fn beats(&self, step: &Played<'_, Self>) -> Vec<Beat> {
        super::beats::beats(&Field::new(self, step.before), step.events)
    }

    fn dangers(&self, position: &Position, hexes: &[Hex]) -> Vec<(Hex, bool)> {
        let field = Field::new(self, position);
        let enemies = field.troops(position.side.opponent());
        let firers = enemies.flat_map(|unit| fire::firers(&field, unit)).collect_vec();
        let danger = |hex: &Hex| {
            let able = firers.iter().filter(|firer| fire::bears_on(&field, **firer, *hex));
            Some((*hex, able.map(|firer| field.card(firer.unit).arm.is_brigade()).max()?))
        };
        hexes.iter().filter_map(danger).collect_vec()
    }

    fn plan(&self, position: &Position, orders: &Orders) -> Option<Scene<'_>> {
        let mut play = Play::new(self, position);
        if position.phase != Phase::Maneuver || !play.rehearse(&orders.public).is_empty() {
            return self.scene(position);
        }
        let mut scene = scene(&play.field);
        let moves = play.events.iter().flat_map(|event| arrows(self, event, ArrowKind::Plan));
        let (volleys, contests) = (play.volleys(position.side), play.contests());
        let shots = volleys.iter().flat_map(|volley| shots(self, volley));
        let charges = contests.iter().filter_map(|contest| charge(self, contest));
        scene.arrows = distinct(moves.chain(shots).chain(charges));
        scene.zones.extend(zones(&play.field));
        Some(scene)
    }

    fn obstacle(&self, position: &Position, from: Hex, to: Hex) -> Option<Obstacle> {
        fire::obstacle(&Field::new(self, position), from, to)
    }
}

fn scene<'a>(field: &Field<'a>) -> Scene<'a> {
    let battle = field.battle;
    let objectives = battle.victories.iter().filter_map(|victory| victory.occupies).map(|hex| {
        let place = battle.board.places.iter().find(|place| place.hex == hex);
        Objective {
            name: place.map_or_else(|| battle.board.label(hex), |place| place.name.clone()),
            hexes: vec![hex],
            holder: field.occupant(hex).map(|unit| field.card(unit).side),
        }
    });
    Scene {
        title: battle.title.clone(),
        counters: counters::all(field),
        names: names(field),
        objectives: objectives.collect_vec(),
        zones: vec![Zone { kind: ZoneKind::Camp, hexes: special::camps(field).collect_vec() }],
        ..Scene::of(&battle.board)
    }
}

/// The rides of leaders would only hide the arrows of the troops.
fn arrow(battle: &Battle, kind: ArrowKind, unit: UnitId, path: Vec<Hex>) -> Option<Arrow> {
    let card = &battle.roster[unit];
    (card.arm != Arm::Leader && path.len() > 1).then_some(Arrow { kind, side: card.side, path })
}

fn shots(battle: &Battle, volley: &Volley) -> Vec<Arrow> {
    let shots = volley.shots.iter().filter_map(|shot| {
        arrow(battle, ArrowKind::Fire, shot.firer.unit, vec![shot.firer.from?, shot.at])
    });
    shots.collect_vec()
}

fn charge(battle: &Battle, contest: &Contest) -> Option<Arrow> {
    let unit = *contest.attackers.units.first()?;
    arrow(battle, ArrowKind::Assault, unit, vec![contest.from, contest.hex])
}

fn arrows(battle: &Battle, event: &Event, moves: ArrowKind) -> Vec<Arrow> {
    let found = match event {
        Event::Moved(made) => arrow(
            battle,
            moves,
            made.unit,
            made.from.iter().chain(&made.path).copied().collect_vec(),
        ),
        Event::Advanced { unit, path, breakthrough: true } => {
            arrow(battle, moves, *unit, path.clone())
        }
        Event::Retreated { unit, path } => arrow(battle, ArrowKind::Retreat, *unit, path.clone()),
        Event::Charge(round) => charge(battle, &round.contest),
        Event::Fire(fire) => return shots(battle, &fire.volley),
        _ => None,
    };
    found.into_iter().collect_vec()
}

/// The fields of fire of the units that a draft moves, or of the whole side if it moves none, and
/// the reach of their own leaders if those are few.
fn zones(field: &Field<'_>) -> Vec<Zone> {
    let (battle, side) = (field.battle, field.position.side);
    let mut units = field.troops(side).filter(|unit| field.has_moved(*unit)).collect_vec();
    if units.is_empty() {
        units = field.troops(side).collect_vec();
    }
    let longest = battle.tables.fire.ranges.last().map_or(0, |most| battle.tables.hexes(*most));
    let swept = units.iter().flat_map(|unit| fire::firers(field, *unit)).flat_map(|firer| {
        let near = firer.from.into_iter().flat_map(move |from| from.within(longest));
        near.filter(move |hex| battle.board.holds(*hex) && fire::bears_on(field, firer, *hex))
    });
    let hexes = swept.collect::<SortedSet<_>>().into_iter().collect_vec();
    let leaders = units
        .iter()
        .filter_map(|unit| field[battle.roster[field.card(*unit).formation].leader?].hex);
    let posts = Some(distinct(leaders)).filter(|posts| posts.len() <= MOST_RADII);
    let radii = posts.into_iter().flatten().map(|hex| Zone {
        kind: ZoneKind::CommandRadius,
        hexes: battle.command_radius(hex).hexes().to_vec(),
    });
    [Zone { kind: ZoneKind::FieldOfFire, hexes }].into_iter().chain(radii).collect_vec()
}

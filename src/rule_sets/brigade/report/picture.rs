//! A position, a step and a draft as a [`Scene`].

use super::names::names;
use super::story::Story;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{CrossingKind, Hex, Obstacle};
use crate::rule_sets::brigade::rules::turn::{Event, Occasion, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Battle, Field, Position, UnitId, counters, fire, movement, radius, sight, special, victory,
};
use crate::rules::Orders;
use crate::side::Side;
use crate::sorted::SortedSet;
use crate::view::words::distinct;
use crate::view::{
    Arrow, ArrowKind, Barrier, Beat, Illustrator, Objective, Played, Scene, Zone, ZoneKind,
};

impl Illustrator for Battle {
    fn scene(&self, position: &Position) -> Option<Scene<'_>> {
        Some(scene(&Field::new(self, position)))
    }

    fn obstacle(&self, position: &Position, from: Hex, to: Hex) -> Option<Obstacle> {
        sight::obstacle(&Field::new(self, position), None, from, to)
    }

    fn sight_line(&self, position: &Position, from: Hex, to: Hex) -> Vec<[Hex; 2]> {
        sight::line(&Field::new(self, position), from, to)
    }

    fn visibility(&self, position: &Position) -> Option<u32> {
        sight::visibility(&Field::new(self, position))
    }

    fn arrows(&self, step: &Played<'_, Self>) -> Vec<Arrow> {
        let events = step.events.iter().flat_map(Event::with_parts);
        distinct(events.flat_map(|event| arrows(self, event, ArrowKind::Move)))
    }

    fn beats(&self, step: &Played<'_, Self>) -> Vec<Beat> {
        Story::new(self, step).beats()
    }

    fn dangers(&self, position: &Position, hexes: &[Hex]) -> Vec<(Hex, bool)> {
        let field = Field::new(self, position);
        let mut firers = fire::all_firers(&field, position.side.opponent());
        firers.arrange_by(|firer| field.card(firer.unit).is_guns());
        let danger = |hex: &Hex| {
            let first = firers.iter().find(|firer| {
                firer.from.distance(*hex) <= fire::longest_range(&field, firer.unit)
                    && fire::shot(&field, **firer, *hex).is_ok()
            })?;
            Some((*hex, !field.card(first.unit).is_guns()))
        };
        hexes.iter().filter_map(danger).collect_vec()
    }

    fn plan(&self, position: &Position, orders: &Orders) -> Option<Scene<'_>> {
        let Ok(rehearsal) = Rehearsal::of(self, position, &orders.public) else {
            return self.scene(position);
        };
        let (field, side) = (rehearsal.field(), position.side);
        let mut scene = scene(field);
        let [_, (_, if_taken)] = rehearsal.movements();
        let moves =
            rehearsal.events().iter().flat_map(|event| arrows(self, event, ArrowKind::Plan));
        let hopes = if_taken.into_iter().map(|(unit, movement)| {
            let path = rehearsal.before[unit].hex.into_iter().chain(movement.path).collect_vec();
            Arrow { kind: ArrowKind::Plan, side, path }
        });
        let fires = !position.phase.is_deployment() && !rehearsal.is_paused();
        let volleys = fires.then(|| rehearsal.own_volleys());
        let shots = volleys.into_iter().flatten().flat_map(|volley| {
            let to = volley.target.hex;
            let fire = move |from| Arrow { kind: ArrowKind::Fire, side, path: vec![from, to] };
            volley.shots.into_iter().map(move |shot| fire(shot.firer.from))
        });
        scene.arrows = distinct(moves.chain(hopes).chain(shots));
        scene.zones.extend(zones(&rehearsal, side));
        Some(scene)
    }
}

fn scene<'a>(field: &Field<'a>) -> Scene<'a> {
    let battle = field.battle;
    let objectives = battle.objectives.iter().map(|goal| Objective {
        name: goal.name.clone(),
        hexes: goal.hexes.clone(),
        holder: victory::owner(field, goal),
    });
    let barriers = field.specials().iter().filter_map(|rule| {
        let sides = rule.marked_sides();
        (!sides.is_empty()).then(|| Barrier { name: rule.id.clone(), sides })
    });
    let zones = field.specials().iter().filter_map(|rule| rule.playing_area()).map(|area| Zone {
        kind: ZoneKind::OutOfPlay,
        hexes: battle.board.hexes().filter(|hex| !area.contains(*hex)).collect_vec(),
    });
    let mut ground = Scene::of(&battle.board);
    ground.zones.extend(zones);
    Scene {
        title: battle.title.clone(),
        counters: counters::all(field),
        names: names(field),
        objectives: objectives.collect_vec(),
        barriers: barriers
            .chain(bridgework(field))
            .chain(breastworks(field))
            .chain(super::works::barriers(field))
            .collect_vec(),
        casualties: Some(Side::ARMIES.map(|side| victory::casualties(field, side))),
        ..ground
    }
}

fn breastworks(field: &Field<'_>) -> Option<Barrier> {
    let hexes = field.position().breastworks.keys();
    let sides = hexes
        .flat_map(|hex| special::breastwork_sides(field, *hex).map(|side| (*hex, side)))
        .collect_vec();
    (!sides.is_empty()).then(|| Barrier { name: "breastworks".to_owned(), sides })
}

/// The crossings that are no longer as the map prints them.
fn bridgework(field: &Field<'_>) -> impl Iterator<Item = Barrier> {
    let named = [(CrossingKind::Bridge, "broken bridge"), (CrossingKind::Ford, "new bridge")];
    let barriers = named.map(|(kind, name)| {
        let altered = movement::altered_crossings(field).filter(|crossing| crossing.kind == kind);
        Barrier {
            name: name.to_owned(),
            sides: altered.map(|crossing| crossing.side).collect_vec(),
        }
    });
    barriers.into_iter().filter(|barrier| !barrier.sides.is_empty())
}

/// The arrows of one event. The rides of leaders and wagons would only hide those of the troops.
fn arrows(battle: &Battle, event: &Event, moves: ArrowKind) -> Vec<Arrow> {
    let fighter = |units: &[UnitId]| {
        units.iter().map(|unit| &battle.roster[*unit]).find(|card| card.kind.fights())
    };
    let arrow = |kind, units: &[UnitId], path: Vec<Hex>| {
        Some(Arrow { kind, side: fighter(units)?.side, path }).filter(|arrow| arrow.path.len() > 1)
    };
    let found = match event {
        Event::Moved { units, from, path, .. } => {
            arrow(moves, units, from.iter().chain(path).copied().collect_vec())
        }
        Event::Retreated { unit, from, path } => {
            arrow(ArrowKind::Retreat, &[*unit], [&[*from], &path[..]].concat())
        }
        Event::Assault(assault) => {
            arrow(ArrowKind::Assault, &assault.attackers, vec![assault.from, assault.hex])
        }
        Event::Fire(fire) if !matches!(fire.occasion, Occasion::Attack | Occasion::Defence) => {
            let (firers, to) =
                (fire.volley.shots.iter().map(|shot| shot.firer), fire.volley.target.hex);
            return firers
                .filter_map(|firer| arrow(ArrowKind::Fire, &[firer.unit], vec![firer.from, to]))
                .collect_vec();
        }
        _ => None,
    };
    found.into_iter().collect_vec()
}

/// The fields of fire and command radii of the units that a draft gives a move; if it gives none,
/// of the whole side.
fn zones(rehearsal: &Rehearsal<'_>, side: Side) -> Vec<Zone> {
    let field = rehearsal.field();
    let fighters = || field.present(side).filter(|unit| field.card(*unit).kind.fights());
    let mut units = fighters().filter(|unit| rehearsal.has_moved(*unit)).collect_vec();
    if units.is_empty() {
        units = fighters().collect_vec();
    }
    let firers =
        fire::all_firers(field, side).into_iter().filter(|firer| units.contains(&firer.unit));
    let covered = firers.flat_map(|firer| {
        let near = firer.from.within(fire::longest_range(field, firer.unit));
        near.filter(move |hex| {
            field.battle.board.holds(*hex) && fire::shot(field, firer, *hex).is_ok()
        })
    });
    let hexes = covered.collect::<SortedSet<_>>().into_iter().collect_vec();
    let links =
        distinct(units.iter().filter_map(|unit| radius::links(field, *unit).first().copied()));
    let radii = links.into_iter().map(|link| Zone {
        kind: ZoneKind::CommandRadius,
        hexes: radius::hexes_within(field, link),
    });
    [Zone { kind: ZoneKind::FieldOfFire, hexes }].into_iter().chain(radii).collect_vec()
}

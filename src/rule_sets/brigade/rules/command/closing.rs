//! 10.1a and page 28: closing with the enemy, and what allows it.
//!
//! Only an attack order allows an offensive. Under any other, or none, troops may counterattack
//! for their own ground.

use super::Ledger;
use super::binding::bolted;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::{Field, FormationId, UnitId, chain, movement};
use crate::rules::CounterKind;
use crate::sorted::SortedSet;

/// An offensive deed.
#[derive(Clone, Debug)]
pub(super) enum Closing {
    Assault(Hex),
    /// Ending in a hex within small-arms range of these of the enemy's, and nearer them than before.
    Approach(Hex, Vec<Hex>),
    /// Entering an objective that is the enemy's.
    Seizure(Hex),
    /// Entering the hex of an enemy headquarters or wagon that no troops guard.
    Overrun(Hex),
}

impl Closing {
    /// The hex that an attack order would have to name.
    pub fn goal(&self) -> Hex {
        match self {
            Closing::Assault(hex) | Closing::Seizure(hex) | Closing::Overrun(hex) => *hex,
            Closing::Approach(hex, enemies) => {
                enemies.iter().copied().min_by_key(|enemy| hex.distance(*enemy)).unwrap_or(*hex)
            }
        }
    }

    /// The hex of the unit's line that is at fault.
    pub fn hex(&self) -> Hex {
        match self {
            Closing::Approach(hex, _) => *hex,
            _ => self.goal(),
        }
    }

    /// Such as `Slack cannot assault 24.15`.
    pub fn denial(&self, field: &Field<'_>, unit: UnitId) -> String {
        let (name, hex) = (field.name(unit), field.label(self.hex()));
        match self {
            Closing::Assault(_) => format!("{name} cannot assault {hex}"),
            Closing::Approach(..) => {
                format!("{name} cannot close with the enemy by ending in {hex}")
            }
            Closing::Seizure(_) => format!("{name} cannot take the enemy's objective in {hex}"),
            Closing::Overrun(_) => format!("{name} cannot overrun the enemy in {hex}"),
        }
    }
}

/// How a unit closes if it goes by that path and ends in those hexes. `field` is as movement begins.
pub(super) fn by_move(field: &Field<'_>, unit: UnitId, path: &[Hex], end: &[Hex]) -> Vec<Closing> {
    let card = field.card(unit);
    let (enemy, range) = (card.side.opponent(), field.battle.tables.command.engaged_within);
    // A detachment begins with its battery, and a reinforcement at its entry.
    let began = card.detachment_of.filter(|_| field[unit].hex.is_none()).unwrap_or(unit);
    let entry = path.first().copied().filter(|_| field[began].hex.is_none());
    let start = || field[began].hexes().chain(entry);
    let approach = |&hex: &Hex| {
        let nearer = |foe: &Hex| start().all(|from| hex.distance(*foe) < from.distance(*foe));
        let foes = field.held(enemy).within(hex, range).filter(nearer).collect_vec();
        (!foes.is_empty()).then_some(Closing::Approach(hex, foes))
    };
    let objectives = field.battle.objectives.iter().filter(|_| card.kind.fights());
    let seized = objectives.flat_map(|goal| {
        let entered = |hex: &&Hex| path.contains(hex) || end.contains(hex);
        let hexes = goal.hexes.iter().filter(entered).filter(|hex| start().all(|own| own != **hex));
        let held =
            |hex: &&Hex| field.position.control.get(hex).copied().or(goal.held) == Some(enemy);
        hexes.filter(held).map(|hex| Closing::Seizure(*hex))
    });
    let is_prey = |other: &UnitId| {
        let other = field.card(*other);
        other.side == enemy && matches!(other.kind, CounterKind::Hq | CounterKind::Wagon)
    };
    let overruns = |hex: &&Hex| {
        card.kind.fights()
            && field.stack(**hex).iter().any(is_prey)
            && field.holder(**hex).is_none()
            && entry != Some(**hex)
    };
    let overrun = path.iter().chain(end).filter(overruns).map(|hex| Closing::Overrun(*hex));
    end.iter().filter_map(approach).chain(seized).chain(overrun).collect_vec()
}

/// The hexes that a command's troops stand in; its guns', if it has no troops.
pub(super) fn stations(field: &Field<'_>, command: FormationId) -> SortedSet<Hex> {
    let (troops, guns): (Vec<_>, Vec<_>) =
        chain::followers(field, command).partition(|unit| field.card(*unit).is_troops());
    let units = if troops.is_empty() { guns } else { troops };
    units.into_iter().flat_map(|unit| field[unit].hexes()).collect()
}

/// The hexes in which a command took post. Its ground is these and their neighbours.
pub(super) fn posts(field: &Field<'_>, ledger: &Ledger, command: FormationId) -> SortedSet<Hex> {
    match ledger.book(field, command).filter(|book| !book.posts.is_empty()) {
        Some(book) => book.posts.clone(),
        None => {
            let attacked_in = field.position[command].attacked_in.iter().copied();
            stations(field, command).into_iter().chain(attacked_in).collect()
        }
    }
}

/// What one command's order allows its units.
pub(super) struct Licence {
    attacking: bool,
    /// The hexes from its headquarters to where the order sends it.
    route: Vec<Hex>,
    posts: SortedSet<Hex>,
    /// The enemy's hexes that it may counterattack.
    intruders: SortedSet<Hex>,
}

/// The straight way through these points, and the quickest.
fn route(field: &Field<'_>, mut from: Option<Hex>, points: &[Hex]) -> Vec<Hex> {
    let mut hexes = points.to_vec();
    for &to in points {
        if let Some(from) = from.replace(to) {
            hexes.extend(from.between(to).flatten().chain([from]));
            hexes.extend(movement::rides(field, to, from).path(from).into_iter().flatten());
        }
    }
    hexes
}

impl Licence {
    pub fn of(field: &Field<'_>, ledger: &Ledger, command: FormationId) -> Licence {
        let (duty, posts) = (ledger.duty(field, command), posts(field, ledger, command));
        let enemy = field.held(field.formation(command).side.opponent());
        let reach = field.battle.tables.command.engaged_within.saturating_add(1);
        // A division that has just gone on a goal was attacked as a part of its corps.
        let has_attacked = |unit: UnitId| {
            let mut above = field.upwards(command).map(|whole| &field.position[whole]);
            above.any(|state| state.attacked_by.contains(&field.card(unit).id))
        };
        let intruders = posts.iter().flat_map(|&post| {
            let intrudes =
                move |hex: &Hex| post.distance(*hex) <= 1 || field.fighters(*hex).any(has_attacked);
            enemy.within(post, reach).filter(intrudes)
        });
        let starts = bolted(field, command).into_iter().map(|unit| field[unit].hex);
        let mut starts = starts.collect_vec();
        if field.headquarters_hex(command).is_none() {
            // A command that is coming onto the map sets out from its entry.
            starts.extend(
                field
                    .members(command)
                    .find_map(|unit| field[unit].entries.first().map(|entry| Some(*entry))),
            );
            starts.push(None);
        }
        Licence {
            attacking: duty.attacking,
            route: starts
                .into_iter()
                .flat_map(|from| route(field, from, &duty.points))
                .collect_vec(),
            intruders: intruders.collect(),
            posts,
        }
    }

    fn is_on_route(&self, field: &Field<'_>, hex: Hex) -> bool {
        self.route.iter().any(|point| point.distance(hex) <= breadth(field))
    }

    pub fn allows(&self, field: &Field<'_>, closing: &Closing) -> bool {
        let attacked = |hex: Hex| self.attacking && self.is_on_route(field, hex);
        let is_foe = |hex: &Hex| self.intruders.contains(hex) || attacked(*hex);
        let posts_by = |hex: Hex| self.posts.iter().filter(move |post| post.distance(hex) <= 1);
        let gap = |hex: Hex| field.enemy_distance(field.position.side, hex);
        let in_way = |hex: &Hex| self.route.iter().any(|point| point.distance(*hex) <= 1);
        let may_enter = |hex: &Hex| is_foe(hex) || in_way(hex) || posts_by(*hex).next().is_some();
        match closing {
            Closing::Assault(hex) => is_foe(hex),
            // A reserve may fill its own line, but not push that forward.
            Closing::Approach(hex, foes) => {
                foes.iter().any(is_foe)
                    || attacked(*hex)
                    || posts_by(*hex).any(|post| gap(*post) <= gap(*hex))
            }
            Closing::Seizure(hex) => {
                let mut wholes = field.battle.objectives.iter().map(|objective| &objective.hexes);
                may_enter(hex) || wholes.any(|all| all.contains(hex) && all.iter().any(in_way))
            }
            Closing::Overrun(hex) => may_enter(hex),
        }
    }
}

/// How far from its route an order reaches: four hexes, on the brigade maps.
pub(super) fn breadth(field: &Field<'_>) -> u32 {
    field.battle.tables.command.engaged_within.saturating_mul(2)
}

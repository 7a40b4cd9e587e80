//! 1.4: where each unit stands by default, and where it may stand.

use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::fault::{Fault, Within, each, require};
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::battle::{Force, Start, Variant};
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{
    Battle, Field, Form, Formation, FormationId, Level, Phase, Position, Status, Unit, UnitId,
    lines, movement, special,
};
use crate::rules::{CounterKind, Mistake, refuse};
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};

/// How far from its hex a force that may fill an area spreads by default.
const AREA_SPREAD: u32 = 8;

impl Battle {
    /// The position before anyone has deployed, with each side as it stands by default.
    pub(crate) fn set_up(&self, guest: Side) -> Position {
        let roster = &self.roster;
        let formations = roster
            .formations()
            .map(|id| Formation { id: roster[id].id.clone(), ..Formation::default() });
        let units = roster.units().map(|id| Unit { id: roster[id].id.clone(), ..Unit::default() });
        let held = self
            .objectives
            .iter()
            .flat_map(|goal| goal.hexes.iter().filter_map(|hex| Some((*hex, goal.held?))));
        let mut position = Position {
            time: self.track.first(),
            phase: Phase::FirstDeployment,
            side: guest,
            resumes: None,
            ammunition: self.ammunition.clone(),
            variants: SortedSet::new(),
            control: held.collect(),
            flags: SortedSet::new(),
            noted: SortedMap::new(),
            tallies: SortedMap::new(),
            best: SortedMap::new(),
            bridgework: self.bridges_down.iter().copied().collect(),
            fatigue: SortedMap::new(),
            breastworks: SortedMap::new(),
            fieldworks: SortedMap::new(),
            trenches: SortedMap::new(),
            assigned: self.assigned.clone(),
            came: SortedMap::new(),
            formations: formations.map(Into::into).collect_vec(),
            units: units.map(Into::into).collect_vec(),
        };
        for (division, corps) in &self.attached {
            position.formations[division.0].attached_to = Some(roster[*corps].id.clone());
        }
        for (formation, _) in &self.printed_orders {
            let under_army =
                roster[*formation].parent.is_some_and(|parent| roster[parent].level == Level::Army);
            let floats =
                roster[*formation].lone.is_some_and(|unit| roster[unit].traces_to.is_some());
            position.formations[formation.0].on_goal =
                roster[*formation].level != Level::Army && (!under_army || floats);
        }
        let mut field = Field::new(self, &position);
        self.given.iter().for_each(|variant| adopt(&mut field, variant));
        place_forces(&mut field, None);
        special::prepare(&mut field);
        let mut play = Play::new(field, Dice::fixed([]));
        for name in &self.fallen {
            let field = &play.field;
            let holds = |post: &UnitId| {
                field.card(*post).kind == CounterKind::Leader && field.name(*post) == name
            };
            if let Some(post) = roster.units().find(holds) {
                play.lose_leader(post);
            }
        }
        play.field.position
    }

    /// Checks the default set-up, with no variants and with all of them.
    pub(crate) fn check_set_up(&self, opening: &Position) -> Result<(), Fault> {
        let mut field = Field::new(self, opening);
        check_forces(&field)?;
        each("fallen", &self.fallen, |name| {
            let fell = field.position.units.iter().any(|post| post.fallen.contains(name));
            require(fell, || format!("no leader is named `{name}`"))
        })?;
        if self.forces.iter().any(|force| force.variant.is_some()) {
            self.variants.keys().for_each(|name| take_variant(&mut field, name));
            check_forces(&field)?;
        }
        Ok(())
    }
}

/// For each unit, the number of the last force that names it and counts in this game.
fn assignments(field: &Field<'_>) -> Vec<Option<usize>> {
    let mut assigned = vec![None; field.position.units.len()];
    for (number, force) in field.battle.forces.iter().enumerate() {
        if is_in_game(field, force) {
            force.units.iter().for_each(|unit| assigned[unit.0] = Some(number));
        }
    }
    assigned
}

/// The force that a unit sets up or arrives with.
pub fn force_of<'a>(field: &Field<'a>, unit: UnitId) -> Option<&'a Force> {
    let mut forces = field.battle.forces.iter().rev();
    forces.find(|force| is_in_game(field, force) && force.units.binary_search(&unit).is_ok())
}

fn is_in_game(field: &Field<'_>, force: &Force) -> bool {
    let is_chosen = |name: &String| field.position.variants.contains(name);
    force.variant.as_ref().is_none_or(is_chosen)
        && (force.with_variants.is_empty() || force.with_variants.iter().any(is_chosen))
}

fn check_forces(field: &Field<'_>) -> Result<(), Fault> {
    for (unit, number) in field.battle.roster.units().zip(assignments(field)) {
        if let Some(number) = number {
            let force = &field.battle.forces[number];
            let stands = (check_place(field, unit, force))
                .map_err(|refusal| Fault::new(format!("{}; {}", refusal.cause, refusal.remedy)));
            match force.origin {
                (number, Some(line)) => stands.within(line).within("places").within(number),
                (number, None) => stands.within(number),
            }
            .within("forces")?;
        }
    }
    Ok(())
}

fn adopt(field: &mut Field<'_>, variant: &Variant) {
    for (leader, officer) in &variant.officers {
        field.change(*leader, |unit| unit.officer = Some(officer.clone()));
    }
    for formation in &variant.ends_goals {
        field.position.formations[formation.0].on_goal = false;
    }
}

pub(super) fn take_variant(field: &mut Field<'_>, name: &str) {
    if let Some(variant) = field.battle.variants.get(name) {
        field.position.variants.insert(name.to_owned());
        adopt(field, variant);
        field.reorganise();
        place_forces(field, Some(name));
    }
}

/// Gives their default places to the units of the forces that belong to that variant, or to
/// none. Fixed hexes are filled first, and leaders come after the troops they ride with.
fn place_forces(field: &mut Field<'_>, variant: Option<&str>) {
    let battle = field.battle;
    let assigned = battle.roster.units().zip(assignments(field));
    let mut units = assigned.filter_map(|(unit, number)| Some((unit, number?))).collect_vec();
    units.retain(|(_, number)| {
        let force = &battle.forces[*number];
        force.variant.as_deref() == variant
            || force.with_variants.iter().any(|name| Some(&name[..]) == variant)
    });
    units.arrange_by(|(unit, number)| {
        let freedom = match battle.forces[*number].start {
            Start::At(..) | Start::Arrives(_) => 0,
            Start::Within(..) | Start::With(..) | Start::Among(_) | Start::Inside(..) => 1,
            Start::Near(..) | Start::Beside(_) => 2,
            Start::Escorted => 3,
        };
        (freedom, *number, battle.roster[*unit].kind)
    });
    for (unit, number) in units {
        take_post(field, unit, number);
    }
}

fn take_post(field: &mut Field<'_>, unit: UnitId, number: usize) {
    let (force, card) = (&field.battle.forces[number], field.card(unit));
    let marching = matches!(force.start, Start::Arrives(_));
    let form = Form::of(card.kind).map(|forms| {
        force.form.filter(|form| forms.contains(form)).unwrap_or(forms[usize::from(marching)])
    });
    let losses = field.battle.starting_losses(unit, force);
    field.change(unit, |state| {
        state.remove();
        (state.status, state.force) = (Status::Due, Some(number as u32));
        (state.form, state.facing) = (form, form.and(Some(force.facing)));
        if card.kind.fights() {
            (state.casualties, state.stragglers) = losses;
        }
    });
    if card.kind.fights() && field.strength(unit) == 0 {
        return field.change(unit, Unit::remove);
    }
    let hex = match force.start {
        Start::Arrives(_) => None,
        Start::At(hex, _) | Start::With(_, hex) => Some(hex),
        Start::Among(ref hexes) => {
            let open = hexes.iter().copied().filter(|hex| can_stand(field, unit, *hex).is_ok());
            open.min_by_key(|hex| field.fighters(*hex).count())
        }
        Start::Inside(_, centre) => default_place(field, unit, force, centre, AREA_SPREAD),
        Start::Escorted => default_escort(field, unit),
        Start::Beside(ref others) => {
            let troops = others.iter().filter(|other| field.card(**other).is_troops());
            let near = troops.filter_map(|other| field[*other].hex).flat_map(|hex| hex.within(1));
            let open = near.filter(|hex| can_stand(field, unit, *hex).is_ok());
            open.min_by_key(|hex| {
                let guns = field.fighters(*hex).filter(|one| field.card(*one).is_guns()).count();
                (guns, field.holder(*hex).is_none())
            })
        }
        Start::Within(range, centre) => default_place(field, unit, force, centre, range),
        Start::Near(range, other) => {
            field[other].hex.and_then(|centre| default_place(field, unit, force, centre, range))
        }
    };
    if let Some(hex) = hex {
        field.put(unit, hex);
    }
    if let Start::At(_, wings) = &force.start
        && card.is_troops()
    {
        field.change(unit, |unit| unit.extend(wings));
    }
}

/// The best free hex of a zone: troops side by side across their front, guns with troops that
/// have none, and a leader with his own men.
fn default_place(
    field: &Field<'_>,
    unit: UnitId,
    force: &Force,
    centre: Hex,
    range: u32,
) -> Option<Hex> {
    let (card, battle) = (field.card(unit), field.battle);
    // Roads would lead the search far out of the zone.
    let step = |from: Hex, way| {
        (centre.distance(from) <= range + 1).then(|| movement::ride_cost(field, from, way))?
    };
    let rides = battle.board.reach(centre, Mp::whole(4 * range).0, step);
    let own = (field
        .members(card.formation)
        .filter(|other| *other != unit && field.card(*other).is_troops()))
    .filter_map(|other| field[other].hex)
    .collect_vec();
    let middle = force.around.unwrap_or(centre);
    let ahead = middle.step(force.facing).step(force.facing);
    let behind = middle.step(force.facing.opposite()).step(force.facing.opposite());
    let zone = rides.hexes().iter().copied().filter(|hex| centre.distance(*hex) <= range);
    let allowed = |hex: &Hex| {
        !matches!(&force.start, Start::Inside(area, _) if !area.contains(*hex))
            && is_clear_of_enemy(field, force, *hex)
            && can_stand(field, unit, *hex).is_ok()
    };
    zone.filter(allowed).min_by_key(|hex| {
        let same_arm = field
            .fighters(*hex)
            .filter(|other| field.card(*other).is_guns() == card.is_guns())
            .count();
        let alone = !own.is_empty() && !own.contains(hex);
        let off_line = hex.distance(ahead).abs_diff(hex.distance(behind));
        let from_own = force.around.or(own.first().copied()).map_or(0, |to| to.distance(*hex));
        match card.kind {
            CounterKind::Artillery => (same_arm, u32::from(alone), 0),
            CounterKind::Leader if field.formation(card.formation).level < Level::Corps => {
                (0, u32::from(alone), 0)
            }
            _ if card.is_troops() => (same_arm, from_own, off_line),
            _ => (0, 0, 0),
        }
    })
}

fn is_clear_of_enemy(field: &Field<'_>, force: &Force, hex: Hex) -> bool {
    force.clear_of_enemy == 0 || field.enemy_distance(force.side, hex) >= force.clear_of_enemy
}

/// The hexes of the units that a leader commands, his headquarters among them.
fn subordinate_hexes(field: &Field<'_>, leader: UnitId) -> Vec<Hex> {
    let own = field
        .members(field.card(leader).formation)
        .filter(|unit| !matches!(field.card(*unit).kind, CounterKind::Leader | CounterKind::Wagon));
    own.flat_map(|unit| field[unit].hexes()).collect_vec()
}

/// A leader's headquarters, or else the most central of his troops.
fn default_escort(field: &Field<'_>, leader: UnitId) -> Option<Hex> {
    let hq = field.formation(field.card(leader).formation).hq.and_then(|hq| field[hq].hex);
    let hexes = subordinate_hexes(field, leader);
    let centrality = |hex: &Hex| {
        let troops = field.fighters(*hex).any(|unit| field.card(unit).is_troops());
        (!troops, hexes.iter().map(|other| hex.distance(*other)).sum::<u32>())
    };
    hq.or_else(|| hexes.iter().copied().min_by_key(centrality))
}

/// Whether the ground, the enemy and the stacking limit let a unit set up in a hex.
fn can_stand(field: &Field<'_>, unit: UnitId, hex: Hex) -> Result<(), Box<Mistake>> {
    let card = field.card(unit);
    let cell = field.battle.board.cell(hex).filter(|_| field.battle.board.in_play(hex));
    let passable = cell.is_some_and(|cell| {
        cell.on_road()
            || movement::gait(field, unit, field[unit].form).terrain.contains_key(&cell.terrain)
    });
    if !passable || field.stack(hex).iter().any(|other| field.card(*other).side != card.side) {
        let (name, place) = (field.name(unit), field.label(hex));
        let cause = format!("{name} cannot stand in {place}: the ground or the enemy bars it");
        return Err(refuse("1.4", cause, "choose another hex").marking(hex, ""));
    }
    let strength = if field[unit].hex == Some(hex) {
        field.strength_in(unit, hex)
    } else {
        field.strength(unit)
    };
    if field.has_room(hex, &[(unit, strength)]) {
        Ok(())
    } else {
        Err(movement::overstacked(field, unit, hex))
    }
}

/// Whether a unit stands as its force allows.
fn check_place(field: &Field<'_>, unit: UnitId, force: &Force) -> Result<(), Box<Mistake>> {
    let (state, name) = (&field[unit], field.name(unit));
    let within = |range: u32, centre: Option<Hex>| {
        state.hex.is_some()
            && centre.is_some_and(|centre| state.hexes().all(|hex| centre.distance(hex) <= range))
    };
    if state.status == Status::Gone {
        return Ok(());
    }
    let (allowed, remedy) = match &force.start {
        Start::Among(hexes) => {
            let filled = |hex: &Hex| field.stack(*hex).iter().any(|one| force.units.contains(one));
            let labels = hexes.iter().map(|hex| field.label(*hex)).collect_vec();
            let inside = state.hex.is_some() && state.hexes().all(|hex| hexes.contains(&hex));
            let remedy = format!("its force sets up in {}, with none empty", labels.join(", "));
            (inside && hexes.iter().all(filled), remedy)
        }
        Start::Inside(area, _) => (
            state.hex.is_some() && state.hexes().all(|hex| area.contains(hex)),
            format!("set it up in {}", area.label(&field.battle.board)),
        ),
        Start::Beside(others) => (
            (others.iter().filter(|other| field.card(**other).is_troops()))
                .any(|other| field[*other].hexes().any(|hex| within(1, Some(hex)))),
            "set it up with or beside a brigade of the divisions that the scenario names".into(),
        ),
        Start::Escorted => (
            subordinate_hexes(field, unit).into_iter().any(|hex| within(1, Some(hex))),
            "set him up with or beside a unit that he commands".to_owned(),
        ),
        Start::Arrives(_) => (state.hex.is_none(), "it arrives later".to_owned()),
        Start::At(hex, wings) => {
            let wings = if field.card(unit).is_troops() { &wings[..] } else { &[] };
            let printed = [hex].into_iter().chain(wings).map(|hex| field.label(*hex)).collect_vec();
            let remedy = format!(
                "the scenario sets it up in {}, and only its facing is free",
                printed.join(" and ")
            );
            (state.hex == Some(*hex) && state.extension == wings, remedy)
        }
        Start::Within(range, centre) => (
            within(*range, Some(*centre)),
            format!("set it up within {range} hexes of {}", field.label(*centre)),
        ),
        Start::Near(range, other) => (
            within(*range, field[*other].hex),
            format!("set it up within {range} hexes of {}", field.name(*other)),
        ),
        Start::With(formation, _) => (
            is_with(field, unit, *formation),
            format!("set it up with a unit of {}", field.formation(*formation).name),
        ),
    };
    if !allowed {
        return Err(refuse("1.4", format!("{name} cannot set up like that"), remedy));
    }
    if !state.hexes().all(|hex| is_clear_of_enemy(field, force, hex)) {
        let remedy = format!("keep it {} hexes or more from him", force.clear_of_enemy);
        return Err(refuse("1.4", format!("{name} is too near the enemy"), remedy));
    }
    state.hex.map_or(Ok(()), |hex| can_stand(field, unit, hex))?;
    if state.extension.is_empty() {
        Ok(())
    } else {
        lines::check_extension(field, unit, &state.extension)
    }
}

fn is_with(field: &Field<'_>, unit: UnitId, formation: FormationId) -> bool {
    let mut company = field[unit].hex.into_iter().flat_map(|hex| field.fighters(hex));
    company.any(|other| field.chain(other).any(|above| above == formation))
}

/// What is wrong with a side's deployment once all its lines have run, unit by unit.
pub(crate) fn misplaced(field: &Field<'_>, side: Side) -> Vec<(UnitId, Box<Mistake>)> {
    let assigned = field.battle.roster.units().zip(assignments(field));
    let own = assigned.filter_map(|(unit, number)| Some((unit, &field.battle.forces[number?])));
    let own = own.filter(|(_, force)| force.side == side && field.position.resumes.is_none());
    own.filter_map(|(unit, force)| Some((unit, check_place(field, unit, force).err()?)))
        .collect_vec()
}

/// The hexes that a unit could be set up in, with the others where they are.
pub(crate) fn places(field: &Field<'_>, unit: UnitId) -> Vec<Hex> {
    let Some(force) = force_of(field, unit) else { return Vec::new() };
    let board = &field.battle.board;
    let mut hexes: Vec<Hex> = match &force.start {
        Start::At(..) | Start::Arrives(_) => return Vec::new(),
        // Another unit may yet fill the hex that it leaves.
        Start::Among(hexes) => return hexes.clone(),
        Start::Inside(area, _) => board.hexes().filter(|hex| area.contains(*hex)).collect_vec(),
        Start::Within(range, centre) => {
            board.hexes().filter(|hex| centre.distance(*hex) <= *range).collect_vec()
        }
        Start::Near(range, other) => {
            let is_near =
                |hex: &Hex| field[*other].hex.is_some_and(|it| it.distance(*hex) <= *range);
            board.hexes().filter(is_near).collect_vec()
        }
        Start::With(..) | Start::Beside(_) | Start::Escorted => {
            let own = field.present(force.side).flat_map(|other| field[other].hexes());
            own.flat_map(|hex| hex.within(1)).filter(|hex| board.holds(*hex)).collect_vec()
        }
    };
    let mut trial = field.clone();
    hexes.retain(|hex| {
        trial.put(unit, *hex);
        check_place(&trial, unit, force).is_ok()
    });
    hexes
}

//! Rules 2.3 to 2.8 and 3.4: changes of formation, facing, extension and stacking order.

use super::march::Progress;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::movement::{self, Barrier, sections};
use crate::rule_sets::brigade::rules::turn::{Event, Luck, Occasion, Play};
use crate::rule_sets::brigade::rules::{Field, Form, State, Status, Unit, UnitId};
use crate::rules::{Mistake, refuse};

/// Rule 2.7: whether a unit, as it stands and faces, could spread into these hexes. Zones of
/// control are left to the move that does it.
pub(super) fn check_extension(
    field: &Field<'_>,
    unit: UnitId,
    wings: &[Hex],
) -> Result<(), Box<Mistake>> {
    let (state, name) = (&field[unit], field.name(unit));
    let in_line = field.card(unit).is_troops() && state.can_fire();
    let Some(centre) = state.hex.filter(|_| in_line) else {
        let remedy = "only troops in line that are not routed can";
        return Err(refuse("2.7", format!("{name} cannot extend"), remedy));
    };
    let ways = wings.iter().map(|wing| centre.side_to(*wing)).collect_vec();
    let way = match ways[..] {
        [Some(way)] => way,
        [Some(way), Some(other)] if other == way.opposite() => way,
        _ => {
            let here = field.label(centre);
            let remedy = format!("name one hex beside {here}, or two on opposite sides of it");
            return Err(refuse(
                "2.7",
                format!("{name}'s line would not be straight and unbroken"),
                remedy,
            ));
        }
    };
    if state.facing.is_some_and(|facing| facing == way || facing == way.opposite()) {
        let remedy = format!("face {} or {}, or extend to the side", way.turned(1), way.turned(2));
        return Err(refuse("2.7", format!("{name} would face along its own line"), remedy));
    }
    let (parts, least) = (wings.len() as u32 + 1, field.battle.tables.stacking.least_part);
    let strength = field.strength(unit);
    if strength / parts < least {
        let cause = format!("{name} has {strength} strength points, too few for {parts} hexes");
        return Err(refuse("2.7", cause, format!("each hex of a line needs {least}")));
    }
    for (part, (&wing, way)) in (1..).zip(wings.iter().zip([way, way.opposite()])) {
        movement::ground_toll(field, unit, state.form, centre, way, true)
            .map_err(|why| movement::barred(field, unit, wing, why))?;
        if movement::is_shut_out(field, unit, wing) {
            return Err(movement::barred(field, unit, wing, Barrier::Enemy));
        }
        if !field.has_room(wing, &[(unit, (strength + parts - 1 - part) / parts)]) {
            return Err(movement::overstacked(field, unit, wing));
        }
    }
    Ok(())
}

impl Play<'_> {
    /// Rule 3.4.
    pub(super) fn change_form(
        &mut self,
        progress: &mut Progress,
        form: Form,
    ) -> Result<(), Box<Mistake>> {
        let field = &self.field;
        let takes = |unit: UnitId| {
            Form::of(field.card(unit).kind).is_some_and(|forms| forms.contains(&form))
        };
        let changing =
            (0..progress.units.len()).filter(|at| takes(progress.units[*at])).collect_vec();
        if changing.is_empty() {
            let unit = progress.first();
            let remedy = match Form::of(field.card(unit).kind) {
                Some([one, other]) => format!("it can be {} or {}", one.name(), other.name()),
                None => "it has no formations".to_owned(),
            };
            return Err(refuse(
                "2.3",
                format!("`{}` is no formation for {}", form.name(), field.name(unit)),
                remedy,
            ));
        }
        for at in changing {
            let (field, unit) = (&self.field, progress.units[at]);
            let (name, old) = (field.name(unit), field[unit].form);
            if old == Some(form) || field[unit].hex != progress.here() {
                continue;
            }
            if field[unit].state == State::Routed {
                return Err(refuse(
                    "3.8",
                    format!("{name} is routed, and cannot change formation"),
                    "let it rally first",
                ));
            }
            let Some(here) = progress.here() else {
                // Reinforcements come on in whichever formation their owner likes.
                self.field.change(unit, |unit| unit.form = Some(form));
                continue;
            };
            let (cost, most) =
                (movement::gait(field, unit, old).change, movement::allowance(field, unit, old));
            if progress.spent[at] + cost > most {
                let left = most.less(progress.spent[at]);
                let cause =
                    format!("{name} needs {cost} MP to change formation, and has {left} left");
                return Err(refuse("3.4", cause, "move less far, or change next turn")
                    .marking(form.name(), ""));
            }
            progress.spent[at] += cost;
            self.reform(unit, here, form);
        }
        Ok(())
    }

    /// Changes a unit's form. In a zone of control it is fired on, while in the one it marches in.
    fn reform(&mut self, unit: UnitId, here: Hex, form: Form) {
        self.field.change(unit, |unit| {
            unit.contract();
            unit.form = unit.form.filter(|_| form.fires()).or(Some(form));
        });
        if self.luck == Luck::Rolled && self.field.in_enemy_zone(self.field.card(unit).side, here) {
            if form == Form::Limbered {
                self.check_gun_loss(unit);
            }
            self.fire_from_zone(unit, here, Occasion::ChangeOfForm);
        }
        if self.field[unit].hex == Some(here) {
            self.field.change(unit, |unit| unit.form = Some(form));
        }
    }

    /// Rule 2.5.
    pub(super) fn face(
        &mut self,
        progress: &mut Progress,
        direction: Direction,
    ) -> Result<(), Box<Mistake>> {
        let fighters = self.fighters_of(progress, "2.5", "has no facing")?;
        for unit in fighters {
            self.turn_to(unit, direction);
        }
        progress.faced = true;
        Ok(())
    }

    fn turn_to(&mut self, unit: UnitId, direction: Direction) {
        if self.field[unit].facing != Some(direction) {
            self.field.change(unit, |unit| unit.facing = Some(direction));
        }
    }

    /// Whether the unit would look along its own extended line.
    fn is_in_file(&self, unit: UnitId, facing: Direction) -> bool {
        let state = &self.field[unit];
        let way =
            state.hex.zip(state.extension.first()).and_then(|(centre, wing)| centre.side_to(*wing));
        way.is_some_and(|way| way == facing || way == facing.opposite())
    }

    /// Rule 2.5: a stack has one facing, the newcomer's if he was given one and else its own. An
    /// extended line is never turned by others.
    pub(super) fn dress_stack(&mut self, progress: &Progress, here: Hex) {
        let field = &self.field;
        let (own, others): (Vec<_>, Vec<_>) =
            field.fighters(here).partition(|unit| progress.units.contains(unit));
        let model = if progress.faced {
            own.first()
        } else {
            others.iter().find(|unit| field[**unit].can_fire())
        };
        if let Some(facing) = model.and_then(|unit| field[*unit].facing) {
            for &unit in own.iter().chain(&others) {
                if self.field[unit].extension.is_empty() {
                    self.turn_to(unit, facing);
                }
            }
        }
    }

    /// Rule 2.7: an extended line contracts if it turns to look along itself.
    pub(super) fn contract_files(&mut self, progress: &Progress) {
        for &unit in &progress.units {
            if self.field[unit].facing.is_some_and(|facing| self.is_in_file(unit, facing)) {
                self.field.change(unit, Unit::contract);
            }
        }
    }

    fn fighters_of(
        &self,
        progress: &Progress,
        rule: &'static str,
        lack: &str,
    ) -> Result<Vec<UnitId>, Box<Mistake>> {
        let fighters = progress
            .units
            .iter()
            .copied()
            .filter(|unit| self.field.card(*unit).kind.fights())
            .collect_vec();
        if fighters.is_empty() {
            let cause = format!("{} {lack}", self.field.name(progress.first()));
            return Err(refuse(rule, cause, "that is for troops and guns"));
        }
        Ok(fighters)
    }

    /// Rule 2.7.
    pub(super) fn extend(
        &mut self,
        progress: &mut Progress,
        wings: &[Hex],
    ) -> Result<(), Box<Mistake>> {
        let (field, unit) = (&self.field, progress.first());
        check_extension(field, unit, wings)?;
        let pinned = |hex: Hex| movement::is_pinned_in(field, unit, hex);
        let sidles = |wing: &&Hex| {
            pinned(**wing) && !progress.old_wings.contains(wing) && progress.start != Some(**wing)
        };
        if progress.began_pinned
            && progress.here().is_some_and(pinned)
            && let Some(wing) = wings.iter().find(sidles)
        {
            return Err(movement::barred(field, unit, *wing, Barrier::ZoneToZone));
        }
        wings.iter().for_each(|wing| self.overrun(unit, *wing));
        self.field.change(unit, |unit| unit.extend(wings));
        Ok(())
    }

    pub(super) fn contract(&mut self, progress: &Progress) -> Result<(), Box<Mistake>> {
        for unit in self.fighters_of(progress, "2.7", "has no line to contract")? {
            self.field.change(unit, Unit::contract);
        }
        Ok(())
    }

    /// Rule 2.4.
    pub(super) fn take_top(&mut self, progress: &Progress) -> Result<(), Box<Mistake>> {
        for unit in self.fighters_of(progress, "2.4", "has no place in a stack")?.into_iter().rev()
        {
            let field = &self.field;
            let others = field[unit]
                .hexes()
                .flat_map(|hex| field.fighters(hex))
                .filter(|other| *other != unit);
            if let Some(top) = others.map(|other| field[other].depth).min() {
                self.field.change(unit, |unit| unit.depth = top.saturating_sub(1));
            }
        }
        Ok(())
    }

    /// Rule 2.8. A detachment made before its unit has spent a point has a move of its own.
    pub(super) fn split(&mut self, progress: &Progress, points: u8) -> Result<(), Box<Mistake>> {
        let (field, unit) = (&self.field, progress.first());
        let name = field.name(unit);
        let Some(least) = field.battle.tables.stacking.least_detachment else {
            return Err(refuse("2.8", format!("{name} cannot split"), "a battery keeps together"));
        };
        let left = field.strength(unit).saturating_sub(points.into());
        let unused = |other: &UnitId| {
            field.card(*other).detachment_of.is_some() && field[*other].status == Status::Absent
        };
        let spare =
            sections(field, unit).find(unused).filter(|_| u32::from(points).min(left) >= least);
        let Some(detachment) = spare else {
            let remedy = format!("guns split into parts of {least} or more points");
            return Err(refuse("2.8", format!("{name} cannot split off {points} points"), remedy));
        };
        if let Some(here) = progress.here().filter(|here| !field.fits(&[unit], *here)) {
            return Err(movement::overstacked(field, unit, here));
        }
        let model = field[unit].clone();
        self.field.change(unit, |unit| unit.borrowed = unit.borrowed.saturating_sub(points.into()));
        self.field.change(detachment, |part| {
            let (id, casualties) = (std::mem::take(&mut part.id), part.casualties);
            let borrowed = part.borrowed.saturating_add(points.into());
            *part = Unit { id, casualties, borrowed, ..model };
        });
        if progress.spent[0].0 > 0 {
            self.moved.insert(detachment);
        }
        self.events.push(Event::Split { unit, detachment, points });
        Ok(())
    }

    /// Rule 2.8. The whole takes the worse morale of its parts, and has had its move.
    pub(super) fn join(&mut self, progress: &Progress) -> Result<(), Box<Mistake>> {
        let (field, detachment) = (&self.field, progress.first());
        let beside = |other: &UnitId| {
            *other != detachment
                && field[*other].hex == field[detachment].hex
                && field[*other].form == field[detachment].form
        };
        let found = sections(field, detachment)
            .find(beside)
            .filter(|_| field.card(detachment).detachment_of.is_some());
        let Some(unit) =
            found.filter(|_| progress.here().is_some_and(|here| field.fits(&[detachment], here)))
        else {
            let remedy =
                "a detachment joins another part of its unit in the same hex and formation";
            return Err(refuse(
                "2.8",
                format!("{} has nothing to join", field.name(detachment)),
                remedy,
            ));
        };
        let points = i16::try_from(field.strength(detachment)).unwrap_or(i16::MAX);
        let state = field[detachment].state;
        self.field.change(unit, |unit| {
            unit.borrowed = unit.borrowed.saturating_add(points);
            unit.state = unit.state.max(state);
        });
        self.field.change(detachment, |part| {
            part.remove();
            (part.status, part.borrowed) = (Status::Absent, part.borrowed.saturating_sub(points));
        });
        self.moved.insert(unit);
        self.events.push(Event::Joined { detachment, unit });
        Ok(())
    }
}

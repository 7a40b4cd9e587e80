//! One copy of a field on which part of a step is played again and again. Going back costs as much
//! as was changed, however large the armies.

use super::play::Play;
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::rule_sets::brigade::rules::field::Shared;
use crate::rule_sets::brigade::rules::{Field, Formation, Position, Unit, UnitId};
use crate::sorted::SortedSet;

/// How a field differs from the one that a [`Trial`] was made of.
pub(crate) struct Snapshot {
    units: Vec<(UnitId, Shared<Unit>)>,
    formations: Vec<(usize, Shared<Formation>)>,
    /// The position without its units and formations.
    rest: Position,
}

pub(crate) struct Trial<'m, 'a> {
    model: &'m Field<'a>,
    pub play: Play<'a>,
}

impl<'m, 'a> Trial<'m, 'a> {
    pub fn of(model: &'m Field<'a>) -> Self {
        let mut field = model.clone();
        field.checkpoint();
        Trial {
            model,
            play: Play { fires_on_retreats: false, ..Play::new(field, Dice::fixed([])) },
        }
    }

    /// The field as it now is.
    pub fn snapshot(&mut self) -> Snapshot {
        let field = &mut self.play.field;
        let changed: SortedSet<_> = field.units_disturbed().collect();
        let (all, formations) = (
            std::mem::take(&mut field.position.units),
            std::mem::take(&mut field.position.formations),
        );
        let altered = formations
            .iter()
            .zip(&self.model.position.formations)
            .enumerate()
            .filter(|(_, (now, was))| now != was);
        let snapshot = Snapshot {
            units: changed.into_iter().map(|unit| (unit, all[unit.0].clone())).collect_vec(),
            formations: altered.map(|(place, (now, _))| (place, now.clone())).collect_vec(),
            rest: field.position.clone(),
        };
        (field.position.units, field.position.formations) = (all, formations);
        snapshot
    }

    /// Begins again from a snapshot, with these dice and nothing told.
    pub fn restore(&mut self, snapshot: &Snapshot, dice: Dice) {
        let field = &mut self.play.field;
        field.roll_back();
        let (units, mut formations) = (
            std::mem::take(&mut field.position.units),
            std::mem::take(&mut field.position.formations),
        );
        for (now, was) in formations.iter_mut().zip(&self.model.position.formations) {
            if now != was {
                now.clone_from(was);
            }
        }
        for (place, formation) in &snapshot.formations {
            formations[*place].clone_from(formation);
        }
        if field.position != snapshot.rest {
            field.position.clone_from(&snapshot.rest);
        }
        (field.position.units, field.position.formations) = (units, formations);
        for (unit, state) in &snapshot.units {
            field.restore(*unit, state);
        }
        self.play.dice = dice;
        self.play.events.clear();
    }

    /// A unit as it was in a snapshot.
    pub fn unit_in<'s>(&'s self, snapshot: &'s Snapshot, unit: UnitId) -> &'s Unit {
        let changed = snapshot.units.iter().find(|(other, _)| *other == unit);
        changed.map_or(&self.model[unit], |(_, state)| state)
    }
}

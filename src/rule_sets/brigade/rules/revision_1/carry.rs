//! A position of revision 1, as the rulebook's procedures hold it.

use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Battle, Field, Formation, Position, Unit, morale};
use crate::rules::by_id;
use crate::text::excerpt;

impl Battle {
    /// The position for this battle's roster, and what that changes for the players.
    pub(crate) fn carried(&self, old: Position) -> Result<(Position, Vec<String>), String> {
        let roster = &self.roster;
        let unit = |id: &str| Unit { id: id.into(), ..Unit::default() }.into();
        let formation = |id: &str| Formation { id: id.into(), ..Formation::default() }.into();
        let position = Position {
            units: by_id(&roster.units, old.units, |state| &state.id, unit)?,
            formations: by_id(&roster.formations, old.formations, |state| &state.id, formation)?,
            ..old
        };
        self.check_position(&position)?;

        // Revision 1 kept a state of morale for each unit of a stack.
        let mut play = Play::new(Field::new(self, &position), Dice::fixed([]));
        roster.units().for_each(|unit| morale::share_states(&mut play, unit));
        let field = play.field;
        let changed = roster.units().filter(|unit| field[*unit] != position[*unit]);
        let notes = changed.map(|unit| {
            let (name, state) = (field.name(unit), field[unit].worst_state().name());
            format!("{} takes the worst state in its stack (12.4): {state}.", excerpt(name))
        });
        let notes = notes.collect_vec();
        Ok((field.position, notes))
    }
}

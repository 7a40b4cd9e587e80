//! What its orders leave a unit free to do, for those who plan its move.

use std::cell::OnceCell;

use super::binding::{self, bolted};
use super::closing::{self, Closing};
use super::compulsion::Compulsion;
use super::moves::Moves;
use super::obedience::Inspection;
use super::{Ledger, discipline, hidden};
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::procedures::Procedures;
use crate::rule_sets::brigade::rules::turn::Rehearsal;
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Optional, UnitId, chain};

/// One unit's freedom, if its line is the next of a rehearsal.
///
/// It leaves out what depends on later lines: the radius of a unit that is not compelled, for which
/// there is `radius::keeps_radius`, and how hard its command as a whole presses an attack.
pub struct Leeway<'r, 'a> {
    moves: Moves<'r, 'a>,
    pub(crate) unit: UnitId,
    /// The ledger, and the command or army whose order in it binds the unit.
    pub(crate) bound: Option<(&'r Ledger, FormationId)>,
    inspection: OnceCell<Option<Inspection<'r>>>,
    compulsion: OnceCell<Option<Compulsion>>,
}

impl<'r, 'a> Leeway<'r, 'a> {
    /// With no ledger, only what is public binds it.
    pub fn of(rehearsal: &'r Rehearsal<'a>, ledger: Option<&'r Ledger>, unit: UnitId) -> Self {
        let moves = Moves::steady(rehearsal);
        let (field, own) = (moves.before, moves.before.card(unit).formation);
        let army = Some(own).filter(|own| field.formation(*own).level == Level::Army);
        let holder = chain::command_of(field, unit).or(army);
        let bound = ledger.zip(holder).filter(|_| !field.battle.plays(Optional::RadiusOnly));
        Leeway { moves, unit, bound, inspection: OnceCell::new(), compulsion: OnceCell::new() }
    }

    /// Whether it may go by that path, which leaves out its start, and end in those hexes.
    pub fn may_end(&self, path: &[Hex], hexes: &[Hex]) -> bool {
        binding::may_end(self, path, hexes)
    }

    /// Whether it may assault that hex.
    pub fn may_assault(&self, target: Hex) -> bool {
        binding::may_assault(self, target)
    }

    /// The field as movement begins.
    pub(crate) fn field(&self) -> &'r Field<'a> {
        self.moves.before
    }

    pub(in crate::rule_sets::brigade) fn procedures(&self) -> &'static Procedures {
        self.field().procedures()
    }

    fn inspection(&self) -> Option<&Inspection<'r>> {
        let inspect = |(ledger, holder)| Inspection::of(&self.moves, ledger, holder);
        self.inspection.get_or_init(|| self.bound.map(inspect)).as_ref()
    }

    fn allows(&self, deed: &Closing) -> bool {
        let (field, unit) = (self.field(), self.unit);
        discipline::plight(&self.moves, unit).is_none()
            && self
                .inspection()
                .is_none_or(|it| !it.binds(field, unit) || it.allows(field, None, deed))
    }
}

pub(super) fn allows_end(leeway: &Leeway<'_, '_>, path: &[Hex], hexes: &[Hex]) -> bool {
    let (moves, field, unit) = (&leeway.moves, leeway.field(), leeway.unit);
    let met = |compulsion: &Compulsion| compulsion.accepts(moves, hexes);
    let is_bolted = leeway.bound.is_some_and(|(_, holder)| bolted(field, holder).contains(&unit));
    let steering = leeway.inspection().filter(|it| is_bolted && it.steered(moves).contains(&unit));
    let deeds = field.card(unit).kind.fights().then(|| closing::by_move(field, unit, path, hexes));
    deeds.iter().flatten().all(|deed| leeway.allows(deed))
        && leeway.compulsion.get_or_init(|| discipline::compulsion(moves, unit)).iter().all(met)
        && (!field.battle.plays(Optional::HiddenMarches)
            || leeway.inspection().is_none_or(|it| hidden::allows_path(it, moves, unit, path)))
        && steering.is_none_or(|it| {
            it.may_take(moves, unit, path) && it.compulsion(moves, unit, path).iter().all(met)
        })
}

pub(super) fn allows_assault(leeway: &Leeway<'_, '_>, target: Hex) -> bool {
    leeway.allows(&Closing::Assault(target))
}

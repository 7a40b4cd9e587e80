//! Bridges that are destroyed, repaired or built in play.

use crate::hexmap::{Crossing, CrossingKind, Direction, Hex, Hexside};
use crate::rule_sets::brigade::rules::turn::{Action, Luck, March, Play};
use crate::rule_sets::brigade::rules::{Field, State, UnitId, special};
use crate::rules::{Mistake, refuse};

/// Work on a crossing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Break a bridge.
    Destroy,
    /// Mend a broken one.
    Repair,
    /// Bridge a ford.
    Build,
}

impl Job {
    /// Its word in orders.
    pub fn name(self) -> &'static str {
        ["destroy", "repair", "build"][self as usize]
    }
}

/// A hexside as it now is: a broken bridge carries no road, and a bridged ford is a bridge.
pub fn hexside(field: &Field<'_>, hex: Hex, way: Direction) -> Hexside {
    let printed = field.battle.board.cell(hex).map(|cell| cell.side(way)).unwrap_or_default();
    let altered = || {
        let sides = [(hex, way), (hex.step(way), way.opposite())];
        sides.iter().any(|side| field.position.bridgework.contains(side))
    };
    match printed.crossing.filter(|_| altered()) {
        Some(CrossingKind::Bridge) => Hexside { road: None, crossing: None, ..printed },
        Some(CrossingKind::Ford) => Hexside { crossing: Some(CrossingKind::Bridge), ..printed },
        None => printed,
    }
}

/// The bridges that are down, and the fords that are bridged.
pub fn altered_crossings<'a>(field: &Field<'a>) -> impl Iterator<Item = &'a Crossing> {
    let crossings = field.battle.board.crossings.iter();
    crossings.filter(|crossing| field.position.bridgework.contains(&crossing.side))
}

/// The crossing that joins two hexes, and the work that it is open to.
pub(crate) fn job_between<'a>(
    field: &Field<'a>,
    here: Hex,
    there: Hex,
) -> Option<(&'a Crossing, Job)> {
    let crossing = field.battle.board.crossings.iter().find(|crossing| {
        let ends = [crossing.side.0, crossing.side.0.step(crossing.side.1)];
        ends == [here, there] || ends == [there, here]
    })?;
    let job = match (crossing.kind, field.position.bridgework.contains(&crossing.side)) {
        (CrossingKind::Bridge, true) => Job::Repair,
        (CrossingKind::Ford, false) => Job::Build,
        _ => Job::Destroy,
    };
    Some((crossing, job))
}

/// The crossing that a unit would work on from where it stands, if it may.
fn check_job<'a>(
    field: &Field<'a>,
    unit: UnitId,
    job: Job,
    far: Hex,
) -> Result<&'a Crossing, Box<Mistake>> {
    let refused = |why: String, remedy: &str| {
        let cause = format!("{} cannot {} a bridge: {why}", field.name(unit), job.name());
        Err(refuse("booklet", cause, remedy).marking(far, ""))
    };
    let Some((_, terms)) = special::bridging(field) else {
        return refused("this scenario has no such rule".into(), "leave it out");
    };
    match field[unit].hex.and_then(|here| job_between(field, here, far)) {
        None => refused(
            format!("no bridge or ford leads from its hex to {}", field.label(far)),
            "begin the turn at one end, and name the other",
        ),
        Some((_, open)) if open != job => refused(
            "the crossing is not in a state for that".into(),
            &format!("use `{}`", open.name()),
        ),
        _ if !field.card(unit).kind.fights() || field[unit].state == State::Routed => {
            refused("it has no men at hand".into(), "use troops or guns that are not routed")
        }
        _ if job == Job::Build && !terms.is_engineer(unit) => {
            refused("only engineers can".into(), "cross by the ford")
        }
        Some((crossing, _)) => Ok(crossing),
    }
}

impl Play<'_> {
    /// Each unit of a line rolls in turn, until the work is done.
    pub(crate) fn work_on_bridge(
        &mut self,
        march: &March,
        units: &[UnitId],
        job: Job,
        far: Hex,
    ) -> Result<(), Box<Mistake>> {
        if march.actions.iter().skip(1).any(|action| matches!(action, Action::Bridge(..))) {
            let cause =
                format!("{} can work on a bridge only before it moves", self.field.name(units[0]));
            return Err(refuse("booklet", cause, "put that first on the line, and only once"));
        }
        for &unit in units {
            check_job(&self.field, unit, job, far)?;
        }
        let crossing = check_job(&self.field, units[0], job, far)?;
        let Some((rule, terms)) =
            special::bridging(&self.field).filter(|_| self.luck == Luck::Rolled)
        else {
            return Ok(());
        };
        for &unit in units {
            let (dice, needed, bonus) = terms.roll_for(unit, job);
            let purpose = format!("{} bridge", job.name());
            let roll: u32 = (0..dice).map(|_| self.die(&purpose, unit).face).sum();
            let done = roll + bonus >= needed;
            let what = format!(
                "{} {} to {} {}: roll {roll}{}, needs {needed}",
                self.field.name(unit),
                if done { "manages" } else { "fails" },
                job.name(),
                match (&crossing.name[..], crossing.kind) {
                    ("", _) => format!("the bridge to {}", self.field.label(far)),
                    (name, CrossingKind::Ford) => format!("a bridge at {name}"),
                    (name, CrossingKind::Bridge) => name.to_owned(),
                },
                if bonus > 0 { format!(" +{bonus}") } else { String::new() },
            );
            self.announce(rule, &[unit], what);
            if done {
                let altered = &mut self.field.position.bridgework;
                if !altered.remove(&crossing.side) {
                    altered.insert(crossing.side);
                }
                break;
            }
        }
        Ok(())
    }
}

//! A turn's moves as the checks see them: where each unit began, how it went, and where it ended.

use std::sync::{Arc, OnceLock};

use super::setback;
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::radius::{self, Link};
use crate::rule_sets::brigade::rules::turn::{Event, Luck, March, Order, Play, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, FormationId, UnitId, movement};
use crate::rules::{At, Mistake};
use crate::sorted::{SortedMap, SortedSet};

/// What holds as movement begins. Planners ask about one turn hundreds of times, so each part is
/// kept once it has been worked out.
pub(crate) struct Outset<'a> {
    pub(super) field: Arc<Field<'a>>,
    /// The commands in emergency retreat, by choice or not.
    pub(super) retreating: SortedSet<FormationId>,
    strays: OnceLock<SortedMap<UnitId, Link>>,
    /// For each unit, the hexes that it could be compelled to.
    pub(super) reach: Vec<OnceLock<Vec<Hex>>>,
}

impl<'a> Rehearsal<'a> {
    pub(super) fn outset(&self) -> &Outset<'a> {
        self.outset.get_or_init(|| {
            let field = self.play_command_phase();
            Outset {
                retreating: setback::retreating(&field, self.orders().map(|(_, order)| order)),
                strays: OnceLock::new(),
                reach: field.battle.roster.units().map(|_| OnceLock::new()).collect_vec(),
                field: Arc::new(field),
            }
        })
    }
}

impl Outset<'_> {
    /// 10.5a: the link that a unit of the mover's has lost, if it is out of radius.
    pub(super) fn stray(&self, unit: UnitId) -> Option<Link> {
        let all = || radius::strays(&self.field, self.field.position.side);
        self.strays.get_or_init(all).get(&unit).copied()
    }
}

/// A broken rule.
pub(super) struct Breach {
    /// The line at fault; none if the fault is the want of one.
    pub line: Option<usize>,
    pub refusal: Box<Mistake>,
    /// The least line that would supply that want.
    pub mend: Option<March>,
}

impl Breach {
    pub fn on(line: usize, refusal: Box<Mistake>) -> Breach {
        Breach { line: Some(line), refusal, mend: None }
    }

    /// These as mistakes, but only the first on any line.
    pub fn mistakes(all: Vec<Breach>) -> Vec<Mistake> {
        let mut lines = SortedSet::new();
        let first = all.into_iter().filter(|it| it.line.is_none_or(|line| lines.insert(line)));
        first
            .map(|it| Mistake { at: it.line.map_or(At::Turn, At::Public), ..*it.refusal })
            .collect_vec()
    }
}

/// One run of a rehearsal.
pub(super) struct Moves<'r, 'a> {
    pub rehearsal: &'r Rehearsal<'a>,
    pub outset: &'r Outset<'a>,
    /// As movement begins.
    pub before: &'r Field<'a>,
    pub after: &'r Field<'a>,
    lines: SortedMap<UnitId, usize>,
    paths: SortedMap<UnitId, Vec<Hex>>,
}

impl<'r, 'a> Moves<'r, 'a> {
    /// The run in which every assault fails.
    pub fn steady(rehearsal: &'r Rehearsal<'a>) -> Self {
        Moves::of(rehearsal, &rehearsal.steady, rehearsal.lines[0].clone())
    }

    /// The lines that count on an assault's success; none if there is no assault.
    pub fn hopeful(rehearsal: &'r Rehearsal<'a>) -> Option<Self> {
        Some(Moves::of(rehearsal, rehearsal.hopeful.as_ref()?, rehearsal.lines[1].clone()))
    }

    fn of(
        rehearsal: &'r Rehearsal<'a>,
        play: &'r Play<'a>,
        lines: SortedMap<UnitId, usize>,
    ) -> Self {
        let mut paths: SortedMap<_, Vec<_>> = SortedMap::new();
        for event in &play.events {
            let Event::Moved { units, path, .. } = event else { continue };
            units.iter().for_each(|unit| paths.entry(*unit).or_default().extend(path));
        }
        let outset = rehearsal.outset();
        Moves { rehearsal, outset, before: &outset.field, after: &play.field, lines, paths }
    }

    pub fn line(&self, unit: UnitId) -> Option<usize> {
        self.lines.get(&unit).copied()
    }

    /// The units that have a line, each with it.
    pub fn lines(&self) -> impl Iterator<Item = (UnitId, usize)> + '_ {
        self.lines.iter().map(|(unit, line)| (*unit, *line))
    }

    /// The hexes that a unit's line took it through.
    pub fn path(&self, unit: UnitId) -> &[Hex] {
        self.paths.get(&unit).map_or(&[], Vec::as_slice)
    }

    /// Where its own line leaves a counter, before any leader is brought to his troops.
    pub fn sent_to(&self, unit: UnitId) -> Option<Hex> {
        self.path(unit).last().copied().or(self.before[unit].hex)
    }

    pub fn end(&self, unit: UnitId) -> Vec<Hex> {
        self.after[unit].hexes().collect_vec()
    }

    /// The same without the tail of a column (12.2), which only lies where its head has passed.
    pub fn front(&self, unit: UnitId) -> Vec<Hex> {
        let state = &self.after[unit];
        state.hexes().take(if state.can_fire() { usize::MAX } else { 1 }).collect_vec()
    }

    /// 10.5a: whether a unit could be sent to a hex with no breach of its radius, or of that of a
    /// leader whom it would carry along, whether their seniors stay or have moved. No other move is
    /// ever compelled.
    pub fn keeps_radii(&self, unit: UnitId, to: Hex) -> bool {
        let (field, Some(from)) = (self.before, self.before[unit].hex) else { return true };
        let leaders = field.chain(unit).filter_map(|above| field.formation(above).leader);
        let riders = leaders
            .filter(|one| field[*one].hex == Some(from) && radius::rides_with_troops(field, *one));
        let keeps =
            |one| [field, self.after].iter().all(|it| radius::keeps_radius(it, one, from, &[to]));
        riders.chain([unit]).all(keeps)
    }

    /// Each assault of the turn: its line, a unit in it, and the hex.
    pub fn assaults(&self) -> Vec<(usize, UnitId, Hex)> {
        let mut all = Vec::new();
        for (line, order) in self.rehearsal.orders() {
            let Order::March(march) = order else { continue };
            let troops = march.units.iter().filter(|unit| self.before.card(**unit).kind.fights());
            troops.for_each(|unit| all.extend(march.targets().map(|hex| (line, *unit, hex))));
        }
        all
    }

    /// Plays one more line on a copy of the steady run, and gives that if the line is legal.
    pub fn with(&self, march: &March) -> Option<Play<'a>> {
        let mut play = Play::new(self.after.clone(), Dice::fixed([]));
        (play.luck, play.moved) = (Luck::Steady, self.rehearsal.steady.moved.clone());
        for event in &self.rehearsal.steady.events {
            if let Event::Displaced { unit, from, by_enemy: false, .. } = event {
                play.field.put(*unit, *from);
            }
        }
        movement::march(&mut play, march).is_ok().then_some(play)
    }

    /// These moves and the one that [`Moves::with`] has played.
    pub fn and<'p>(&'p self, play: &'p Play<'a>, unit: UnitId) -> Moves<'p, 'a> {
        let mut all = Moves::of(self.rehearsal, play, self.lines.clone());
        all.lines.insert(unit, usize::MAX);
        all.paths.extend(self.paths.clone());
        all
    }
}

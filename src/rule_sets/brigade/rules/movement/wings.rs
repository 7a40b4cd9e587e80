//! 17.0 and 17.2a: the extended lines of a unit that moves. Each goes its own way, by its own
//! points, so only where it ends has to be said.

use super::march::Progress;
use super::party::Party;
use super::{columns, step};
use crate::collect::CollectVec;
use crate::fraction::{Mp, Parts};
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::turn::{Luck, Play};
use crate::rule_sets::brigade::rules::{Field, Form, Part, State, UnitId, leaders, lines};
use crate::rules::{Mistake, refuse};
use crate::sorted::{SortedMap, SortedSet};

/// What a line of orders knows of its units' extended lines.
#[derive(Default)]
pub(super) struct Spread {
    /// Those that the parent has moved off from, and that have yet to be told where to end.
    loose: Vec<(UnitId, Part, Mp)>,
    /// Where the first unit has been in line and free to move since, and what it had spent. A new
    /// extended line may leave it there.
    since: Option<(Hex, Mp)>,
    /// What the parts that have been placed have spent.
    spent: SortedMap<Hex, Mp>,
    /// 14.1: those of them that have entered a zone of control, and so go no further.
    halted: SortedSet<Hex>,
    /// Whether any has come into its parent's hex.
    pub gathered: bool,
}

impl Spread {
    pub fn from(hex: Option<Hex>, spent: Mp) -> Spread {
        Spread { since: hex.map(|hex| (hex, spent)), ..Spread::default() }
    }

    pub fn spent_in(&self, hex: Hex) -> Option<Mp> {
        self.spent.get(&hex).copied()
    }

    pub fn note(&mut self, hex: Hex, spent: Mp) {
        self.spent.insert(hex, spent);
    }

    fn cost_to(&self, field: &Field<'_>, unit: UnitId, from: (Part, Mp), to: Hex) -> Option<Mp> {
        (from.0.hex == to || !self.halted.contains(&from.0.hex)).then_some(())?;
        costs(field, unit, from, Some(to)).get(&to).copied()
    }
}

/// The line is in one hex, from which any new part sets out with the points that the whole has left.
pub(super) fn start_afresh(progress: &mut Progress) {
    let here = progress.here().filter(|_| !progress.halted);
    let gathered = progress.spread.gathered;
    progress.spread = Spread { gathered, ..Spread::from(here, progress.spent[0]) };
}

/// What a part that has spent so much will have spent in each hex that it can get to, as far as
/// a `goal`.
pub(super) fn costs(
    field: &Field<'_>,
    unit: UnitId,
    (part, spent): (Part, Mp),
    goal: Option<Hex>,
) -> SortedMap<Hex, Mp> {
    let line = Form::of(field.card(unit).kind).map(|[line, _]| line);
    let (party, full) = (Party::alone(field, unit, line), step::full_allowance(field, unit, line));
    let most = if part.wing.state == State::Disorganized { full.half() } else { full };
    let reach = party.reach_from(part.hex, &[(part.hex, spent.0)], most, |hex| Some(hex) == goal);
    let ways = Direction::ALL.into_iter().filter(|_| spent.0 == 0);
    let one_hex =
        ways.filter_map(|way| Some((part.hex.step(way), party.step_cost(part.hex, way)?)));
    one_hex
        .chain(reach.hexes().iter().filter_map(|hex| Some((*hex, Parts(reach.cost(*hex)?)))))
        .collect()
}

fn cannot_reach(field: &Field<'_>, unit: UnitId, from: Hex, to: Hex) -> Box<Mistake> {
    let (name, [from, there]) = (field.name(unit), [from, to].map(|hex| field.label(hex)));
    let cause = format!("the part of {name} in {from} cannot reach {there}");
    let remedy = "each part pays for its own way, and none goes from one zone of control into \
                  another: `extend` to hexes that they can reach, or let one `part` assault alone";
    refuse("17.2a", cause, remedy).marking(to, "")
}

/// The extended lines wait off the map while their parents move.
pub(super) fn let_loose(play: &mut Play<'_>, progress: &mut Progress) {
    for &unit in &progress.units {
        if !play.field[unit].extension.is_empty() && lines::tail(&play.field, unit).is_empty() {
            let parts = play.field[unit].parts();
            let spread = &mut progress.spread;
            let before = spread.since.map_or(Mp::default(), |(_, spent)| spent);
            let wings = parts[1..]
                .iter()
                .map(|part| (unit, *part, spread.spent.remove(&part.hex).unwrap_or(before)));
            let wings = wings.collect_vec();
            spread.loose.extend(wings);
            play.field.change(unit, |unit| unit.set_parts(&parts[..1]));
        }
    }
}

fn absorb(play: &mut Play<'_>, unit: UnitId, part: Part) {
    let mut parts = play.field[unit].parts();
    if let Some(parent) = parts.first_mut() {
        parent.absorb(part);
        play.field.change(unit, |unit| unit.set_parts(&parts));
    }
}

/// Loose lines rejoin a parent that the dice have stopped or thrown back, wherever it is.
pub(super) fn rejoin_anyhow(play: &mut Play<'_>, progress: &mut Progress) {
    for (unit, part, _) in std::mem::take(&mut progress.spread.loose) {
        absorb(play, unit, part);
    }
}

/// Loose lines come into their parent's hex. The whole has then spent what the slowest part has.
pub(super) fn gather(play: &mut Play<'_>, progress: &mut Progress) -> Result<(), Box<Mistake>> {
    let loose = std::mem::take(&mut progress.spread.loose);
    for &(unit, part, spent) in &loose {
        let (field, place) = (&play.field, progress.units.iter().position(|one| *one == unit));
        let Some((place, here)) = place.zip(field[unit].hex) else { continue };
        match progress.spread.cost_to(field, unit, (part, spent), here) {
            Some(total) => progress.spent[place] = progress.spent[place].max(total),
            None if play.luck == Luck::Rolled => {}
            None => return Err(cannot_reach(field, unit, part.hex, here)),
        }
        progress.halted |= part.hex != here && step::is_pinned_in(field, unit, here);
        progress.spread.gathered = true;
        absorb(play, unit, part);
    }
    if loose.iter().any(|(unit, ..)| *unit == progress.first()) {
        start_afresh(progress);
    }
    Ok(())
}

/// The same for all the extended lines of these units.
pub(super) fn contract_all(
    play: &mut Play<'_>,
    progress: &mut Progress,
) -> Result<(), Box<Mistake>> {
    columns::close_up(play, progress)?;
    let_loose(play, progress);
    gather(play, progress)
}

pub(super) fn contract(play: &mut Play<'_>, progress: &mut Progress) -> Result<(), Box<Mistake>> {
    super::forms::fighters_of(&play.field, progress, "17.0", "has no line to contract")?;
    contract_all(play, progress)
}

/// Puts the first unit's extended lines in these hexes, in whichever way costs them least. One that
/// is left over rejoins the parent, and one that is lacking comes out of it.
pub(super) fn extend(
    play: &mut Play<'_>,
    progress: &mut Progress,
    hexes: &[Hex],
) -> Result<(), Box<Mistake>> {
    let (field, unit) = (&play.field, progress.first());
    lines::check_extension(field, unit, hexes)?;
    let (held, spread) = (field[unit].parts(), &progress.spread);
    let (parent, before) = (held[0], spread.since.map_or(Mp::default(), |(_, spent)| spent));
    let loose =
        spread.loose.iter().filter(|(of, ..)| *of == unit).map(|(_, part, spent)| (*part, *spent));
    let standing =
        held[1..].iter().map(|part| (*part, spread.spent_in(part.hex).unwrap_or(before)));
    let mut sources = loose.chain(standing).map(Some).collect_vec();
    let new = spread.since.map(|(hex, spent)| (Part { hex, ..parent }, spent));
    sources.resize(sources.len().max(hexes.len()), new);
    let ends = hexes.iter().copied().chain([parent.hex]).take(sources.len()).collect_vec();
    let cost =
        |source: &Option<(Part, Mp)>, end: &Hex| spread.cost_to(field, unit, (*source)?, *end);
    let plans = [sources.clone(), sources.iter().rev().copied().collect_vec()].map(|order| {
        let costs = order.iter().zip(&ends).map(|(source, end)| cost(source, end)).collect_vec();
        (
            costs.iter().filter(|cost| cost.is_none()).count(),
            costs.iter().flatten().copied().sum::<Mp>(),
            order,
            costs,
        )
    });
    let [one, other] = plans;
    let (.., order, costs) = if (other.0, other.1) < (one.0, one.1) { other } else { one };
    let (mut parts, mut paid) = (vec![parent], Vec::new());
    for ((source, cost), &end) in order.into_iter().zip(costs).zip(&ends) {
        let Some(((mut part, _), cost)) = source.zip(cost) else {
            return Err(cannot_reach(
                field,
                unit,
                source.map_or(parent.hex, |(part, _)| part.hex),
                end,
            ));
        };
        if end == parent.hex {
            parts[0].absorb(part);
            progress.spent[0] = progress.spent[0].max(cost);
            progress.halted |= step::is_pinned_in(field, unit, end) && part.hex != end;
            progress.spread.gathered = true;
            // A part that set out from the parent's first hex again would be in two places.
            progress.spread.since = Some((end, progress.spent[0])).filter(|_| !progress.halted);
            continue;
        }
        let settled = field.fighters(end).find(|other| *other != unit && field[*other].can_fire());
        if part.hex != end || !lines::stands_in(field, unit, end) {
            let joins =
                settled.filter(|_| !progress.faced).and_then(|other| field[other].wing(end).facing);
            (part.wing.facing, part.wing.depth) =
                (joins.or(parent.wing.facing), field.bottom(unit, end));
        }
        paid.push((end, cost, part.hex != end));
        parts.push(Part { hex: end, ..part });
    }
    progress.spread.loose.retain(|(of, ..)| *of != unit);
    for (hex, cost, came) in paid {
        leaders::overrun(play, unit, hex);
        progress.spread.note(hex, cost);
        progress
            .spread
            .halted
            .extend((came && step::is_pinned_in(&play.field, unit, hex)).then_some(hex));
        play.field.marks.joined.extend(came.then_some(hex));
    }
    play.field.change(unit, |unit| unit.set_parts(&parts));
    Ok(())
}

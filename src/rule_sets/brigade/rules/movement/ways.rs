//! Every way in which one unit could end its move. The rules compel only moves that are found here,
//! so what is found is part of a revision.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::party::Party;
use super::{Reaction, columns, step, wings};
use crate::collect::CollectVec;
use crate::fraction::{Mp, Parts};
use crate::hexmap::{Direction, Hex, Reach};
use crate::rule_sets::brigade::rules::turn::Action;
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, lines};
use crate::sorted::SortedMap;

/// Where and how a move ends.
#[derive(Clone, Copy, Debug)]
pub struct End {
    /// The hex.
    pub hex: Hex,
    /// The form that the unit is left in.
    pub form: Option<Form>,
    /// The points that it costs.
    pub spent: Mp,
    /// Whether it takes a forced march.
    pub forced: bool,
    /// Whether the unit changes form where that draws fire, or may cost it guns.
    pub exposed: bool,
    /// Whether it is the one hex that any unit may move, whatever it costs.
    one_hex: bool,
    /// Where its extended lines end, if they cannot come into its hex.
    abreast: [Option<Hex>; 2],
    leg: usize,
}

impl End {
    /// Whether all of the unit ends in that one hex, as it must to assault as a whole.
    pub fn is_gathered(self) -> bool {
        self.abreast == [None; 2]
    }

    /// The same for what the unit has in another hex.
    pub(crate) fn moved_to(self, hex: Hex) -> End {
        End { hex, ..self }
    }
}

/// A stretch of a move that is made in one form.
#[derive(Clone, Copy)]
struct Leg {
    /// The unit's hex, or its entry.
    origin: Hex,
    form: Option<Form>,
    /// The leg that it follows, after a change of form.
    after: Option<usize>,
    exposed: bool,
}

/// 17.2a: what it costs each of a unit's extended lines to come to a hex.
#[derive(Default)]
struct Trailing(Vec<SortedMap<Hex, Mp>>);

impl Trailing {
    fn of(field: &Field<'_>, unit: UnitId) -> Trailing {
        let (parts, trailing) = (field[unit].parts(), lines::trailing(field, unit));
        let tail = lines::tail(field, unit);
        let wings =
            parts.into_iter().filter(|part| trailing.contains(&part.hex) && tail.is_empty());
        Trailing(
            wings.map(|part| wings::costs(field, unit, (part, Mp::default()), None)).collect_vec(),
        )
    }

    /// The hexes beside the parent's that they could end in, each as near as can be to its old
    /// place in the line.
    fn abreast(&self, field: &Field<'_>, unit: UnitId, parent: Hex) -> Option<[Option<Hex>; 2]> {
        let (mut ends, from) = ([None; 2], field[unit].hex?);
        let parts = field[unit].extension.len() as u32 + 1;
        for (place, (costs, wing)) in self.0.iter().zip(&field[unit].extension).enumerate().take(2)
        {
            let strength = lines::strength_in(field, unit, place as u32 + 1, parts);
            let is_open = |hex: &Hex| {
                let spread = |other: UnitId| other != unit && field[other].extension.contains(hex);
                costs.contains_key(hex)
                    && !ends.contains(&Some(*hex))
                    && !field.fighters(*hex).any(spread)
                    && field.has_room(*hex, &[(unit, strength)])
            };
            let usual = wing.shifted(from, parent);
            let best = parent.neighbours().filter(is_open).min_by_key(|hex| hex.distance(usual));
            ends[place] = Some(best?);
        }
        Some(ends)
    }

    /// What the slowest pays; none if any cannot get there.
    fn cost(&self, hex: Hex) -> Option<Mp> {
        self.0.iter().try_fold(Mp::default(), |most, costs| Some(most.max(*costs.get(&hex)?)))
    }
}

/// What it costs a unit to draw in its extended lines or its tail on its own hex.
pub(crate) fn gathering(field: &Field<'_>, unit: UnitId, hex: Hex) -> Option<Mp> {
    let tail = lines::tail(field, unit);
    let closing = columns::closing_cost(field, (unit, field[unit].form), hex, tail);
    Some(Trailing::of(field, unit).cost(hex)? + closing)
}

/// What a unit that has spent so much has spent after a change between these forms in a hex, and
/// whether that exposes it; none if it cannot make it.
fn change(
    field: &Field<'_>,
    unit: UnitId,
    (hex, spent): (Hex, Mp),
    forms: [Option<Form>; 2],
) -> Option<(Mp, bool)> {
    let spent = spent + step::gait(field, unit, forms[0]).change;
    (spent <= step::allowance(field, unit, forms[0])).then_some(())?;
    let reaction = super::reaction(field, unit, hex, forms[1]?);
    (reaction != Reaction::Barred)
        .then(|| (super::carry_points(field, unit, spent, forms), reaction == Reaction::Fire))
}

/// A unit's possible moves.
pub struct Ways<'f, 'a> {
    field: &'f Field<'a>,
    unit: UnitId,
    /// The hex beyond which nothing is looked for.
    goal: Option<Hex>,
    /// Whether forced marches and changes of form under fire are among them.
    risky: bool,
    legs: Vec<(Leg, Reach)>,
    /// Their ends, staying where it is among them. Stacking and the radius are not looked at.
    pub ends: Vec<End>,
}

impl<'f, 'a> Ways<'f, 'a> {
    /// The usual ways of a unit that is on the map or ready to enter it: with a change of form
    /// before and after where it can afford one, and at no risk.
    pub fn of(field: &'f Field<'a>, unit: UnitId) -> Self {
        Ways::search(field, unit, None, false, &|_| true)
    }

    /// Those of them that keep to the form that the unit has, or to that of limbered guns.
    pub(crate) fn in_one_form(field: &'f Field<'a>, unit: UnitId) -> Self {
        let kept = |form| form == field[unit].form || form == Some(Form::Limbered);
        let mut ways = Ways::search(field, unit, None, false, &kept);
        ways.ends.retain(|end| end.form == ways.legs[end.leg].0.form);
        ways
    }

    /// The actions that take a unit to a hex in a usual way, if any do.
    pub fn to(field: &'f Field<'a>, unit: UnitId, hex: Hex) -> Option<Vec<Action>> {
        let ways = Ways::search(field, unit, Some(hex), false, &|_| true);
        ways.ends.iter().find(|end| end.hex == hex).map(|end| ways.actions(*end))
    }

    /// All its ways: also by a forced march, and with changes of form under fire or on the road.
    pub fn all(field: &'f Field<'a>, unit: UnitId) -> Self {
        let mut ways = Ways::search(field, unit, None, true, &|_| true);
        let mut least = BTreeMap::new();
        // Each leg may be followed by one in the other form, until that makes no hex cheaper.
        let mut next = 0;
        while let Some(&(leg, _)) = ways.legs.get(next) {
            let changes = ways.ends.iter().filter(|end| {
                end.leg == next && end.form != leg.form && !step::is_pinned_in(field, unit, end.hex)
            });
            let cheaper = |end: &&End| {
                let key = (leg.origin, leg.exposed, end.hex, end.form.is_some_and(Form::fires));
                let known = least.entry(key).or_insert(u32::MAX);
                end.spent.0 < std::mem::replace(known, end.spent.0.min(*known))
            };
            let starts = changes.filter(cheaper).map(|end| (end.hex, end.spent.0)).collect_vec();
            if !starts.is_empty() {
                let form = ways.other_form(leg.form);
                ways.add_leg(Leg { form, after: Some(next), ..leg }, &starts);
            }
            next += 1;
        }
        ways
    }

    fn search(
        field: &'f Field<'a>,
        unit: UnitId,
        goal: Option<Hex>,
        risky: bool,
        sets_out_in: &dyn Fn(Option<Form>) -> bool,
    ) -> Self {
        let state = &field[unit];
        let mut ways = Ways { field, unit, goal, risky, legs: Vec::new(), ends: Vec::new() };
        let forms = [state.form].into_iter().chain(ways.other_form(state.form).map(Some));
        for form in forms.filter(|form| sets_out_in(*form)) {
            let mut set_out = |origin, paid: Mp, exposed| {
                ways.add_leg(Leg { origin, form, after: None, exposed }, &[(origin, paid.0)]);
            };
            match state.hex {
                Some(hex) if form == state.form => set_out(hex, Mp::default(), false),
                Some(hex) => {
                    // 14.1: a part that rejoins its parent in a zone of control stops there.
                    let stopped = risky
                        && !Trailing::of(field, unit).0.is_empty()
                        && step::is_pinned_in(field, unit, hex);
                    let gathered = gathering(field, unit, hex).filter(|_| !stopped);
                    let changed = gathered
                        .and_then(|spent| change(field, unit, (hex, spent), [state.form, form]));
                    // A change of form under the enemy's muskets is worth it only to fire back.
                    if let Some((spent, exposed)) =
                        changed.filter(|(_, exposed)| risky || !(*exposed && state.can_fire()))
                    {
                        set_out(hex, spent, exposed);
                    }
                }
                None => {
                    for entry in super::entries(field, unit) {
                        if let Ok(toll) = step::entry_toll(field, unit, form, entry) {
                            set_out(entry, toll.cost, false);
                        }
                    }
                }
            }
        }
        ways
    }

    /// Adds a leg that may begin in any of these hexes, each with what has been spent by then.
    fn add_leg(&mut self, leg: Leg, starts: &[(Hex, u32)]) {
        let (field, unit, Leg { origin, form, exposed, .. }) = (self.field, self.unit, leg);
        let mut party = Party::alone(field, unit, form);
        if field[unit].hex.is_none() {
            party.enter_by(origin);
        }
        // A forced march is made in one form.
        let hurries = self.risky && leg.after.is_none();
        let (allowance, budget) = (party.most_points(false), party.most_points(hurries));
        let reach = party.reach_from(origin, starts, budget, |hex| Some(hex) == self.goal);
        let other = self.other_form(form);
        // Extended lines come along by their own points, unless it has left line or stays put.
        let trailing = match leg.after.is_none() && form == field[unit].form {
            true => Trailing::of(field, unit),
            false => Trailing::default(),
        };
        let leg_number = self.legs.len();
        let end = |hex, spent| End {
            hex,
            form,
            spent,
            forced: false,
            exposed,
            one_hex: false,
            abreast: [None; 2],
            leg: leg_number,
        };
        for &hex in reach.hexes() {
            let spent = Parts(reach.cost(hex).unwrap_or(0));
            let forced = budget > allowance && spent > allowance && hex != origin;
            let gathered = trailing.cost(hex).map(|slowest| slowest.max(spent));
            let blocked = self.is_road_taken(form, hex);
            let stays = (hex == origin).then_some(spent).or(gathered).filter(|_| !blocked);
            self.ends.extend(stays.map(|spent| End { forced, ..end(hex, spent) }));
            if gathered.is_none() && hex != origin {
                let abreast = trailing.abreast(field, unit, hex);
                self.ends.extend(abreast.map(|abreast| End { abreast, ..end(hex, spent) }));
            }
            // 14.1: whoever enters a zone of control has no points left for a change.
            let stopped = || (hex != origin || !trailing.0.is_empty()) && party.halts_in(hex);
            let changed = gathered
                .filter(|_| other.is_some() && !(self.risky && stopped()))
                .map(|spent| spent + self.closing_cost(leg, &reach, hex))
                .and_then(|spent| change(field, unit, (hex, spent), [form, other]));
            if let Some((spent, fired_on)) = changed.filter(|(_, fired_on)| self.risky || !fired_on)
            {
                self.ends.push(End {
                    form: other,
                    exposed: exposed || fired_on,
                    ..end(hex, spent)
                });
            }
        }
        if starts == [(origin, 0)] {
            for way in Direction::ALL {
                let hex = origin.step(way);
                if reach.cost(hex).is_none_or(|cost| cost > allowance.0)
                    && !super::is_shunned(field, unit, hex)
                    && let Some(abreast) = trailing
                        .cost(hex)
                        .map(|_| [None; 2])
                        .or_else(|| trailing.abreast(field, unit, hex))
                    && !self.is_road_taken(form, hex)
                    && let Some(cost) = party.step_cost(origin, way)
                {
                    self.ends.push(End { one_hex: true, abreast, ..end(hex, cost) });
                }
            }
        }
        self.legs.push((leg, reach));
    }

    /// 12.2: whether the unit might have to come to a hex by road, where another has.
    fn is_road_taken(&self, form: Option<Form>, hex: Hex) -> bool {
        let (field, unit) = (self.field, self.unit);
        field.card(unit).kind.fights()
            && !form.is_some_and(Form::fires)
            && field[unit].hex != Some(hex)
            && step::road_marcher(field, unit, hex).is_some()
    }

    /// 12.2: what it costs a column to close up on a hex of a leg.
    fn closing_cost(&self, leg: Leg, reach: &Reach, hex: Hex) -> Mp {
        let (field, unit) = (self.field, self.unit);
        let strung = lines::road_length(field, unit) > 1 && !leg.form.is_some_and(Form::fires);
        let Some((start, path)) = strung.then(|| reach.trace(hex)).flatten() else {
            return Mp::default();
        };
        let tail = lines::tail(field, unit).iter().copied().filter(|_| leg.after.is_none());
        let wake = path.into_iter().rev().chain([start]).chain(tail).skip(1).collect_vec();
        columns::closing_cost(field, (unit, leg.form), hex, &wake)
    }

    /// The form that the unit could change to from that one.
    fn other_form(&self, form: Option<Form>) -> Option<Form> {
        let steady = self.field[self.unit].state != State::Routed;
        let forms = Form::of(self.field.card(self.unit).kind).filter(|_| steady)?;
        forms.into_iter().find(|other| Some(*other) != form)
    }

    /// The ends that have a `lag`, by that and their `faults` together, and then by their cost.
    /// Faults are dear to find, so they are asked for only when an end could be the next.
    pub fn best_first(
        &self,
        lag: impl Fn(&End) -> Option<u32>,
        faults: impl Fn(&End) -> u32,
    ) -> impl Iterator<Item = End> {
        let unjudged =
            |(number, end): (usize, &End)| Some(Reverse((lag(end)?, end.spent, number, false)));
        let mut queue: BinaryHeap<_> = self.ends.iter().enumerate().filter_map(unjudged).collect();
        std::iter::from_fn(move || {
            loop {
                let Reverse((score, spent, number, judged)) = queue.pop()?;
                if judged {
                    return Some(self.ends[number]);
                }
                let score = score.saturating_add(faults(&self.ends[number]));
                queue.push(Reverse((score, spent, number, true)));
            }
        })
    }

    /// The hexes entered on the way to an end, after the start or the entry.
    pub fn path(&self, end: End) -> Vec<Hex> {
        self.stretches(end).into_iter().flat_map(|(_, path)| path).collect_vec()
    }

    /// The actions that lead to an end; none if the unit is there already.
    pub fn actions(&self, end: End) -> Vec<Action> {
        let (state, mut actions) = (&self.field[self.unit], Vec::new());
        let mut form = state.form;
        for (leg, path) in self.stretches(end) {
            let changes = std::mem::replace(&mut form, leg.form) != leg.form;
            let first = leg.after.is_none();
            actions.extend(form.filter(|_| changes).map(Action::Form));
            actions.extend((first && end.forced).then_some(Action::Force));
            actions.extend((first && state.hex.is_none()).then_some(Action::Enter(leg.origin)));
            actions.extend((!path.is_empty()).then_some(Action::Move(path)));
        }
        actions.extend(end.form.filter(|_| end.form != form).map(Action::Form));
        let wings = end.abreast.into_iter().flatten().collect_vec();
        actions.extend((!wings.is_empty()).then_some(Action::Extend(wings)));
        actions
    }

    /// The legs that lead to an end, in order, each with the hexes entered in it.
    fn stretches(&self, end: End) -> Vec<(Leg, Vec<Hex>)> {
        if end.one_hex {
            return vec![(self.legs[end.leg].0, vec![end.hex])];
        }
        let (mut stretches, mut last) = (Vec::new(), Some((end.leg, end.hex)));
        while let Some((number, hex)) = last {
            let (leg, reach) = &self.legs[number];
            let (start, path) = reach.trace(hex).unwrap_or((hex, Vec::new()));
            stretches.push((*leg, path));
            last = leg.after.map(|earlier| (earlier, start));
        }
        stretches.reverse();
        stretches
    }
}

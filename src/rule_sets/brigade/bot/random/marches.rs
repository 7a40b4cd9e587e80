//! The random player's movement phase.

use super::RandomPlayer;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::command::{Ledger, Leeway};
use crate::rule_sets::brigade::rules::movement::{self, Party};
use crate::rule_sets::brigade::rules::turn::{Action, Condition, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Field, Form, FormationId, Status, UnitId, chain, radius, rally,
};
use crate::rules::CounterKind;
use crate::sorted::SortedSet;

impl RandomPlayer {
    /// Headquarters go first and leaders next, so that the troops know where their radius lies.
    pub(super) fn march(
        &mut self,
        rehearsal: &mut Rehearsal<'_>,
        ledger: &Ledger,
        excused: &SortedSet<FormationId>,
    ) {
        let before = rehearsal.commanded();
        let able = |unit: &UnitId| {
            let scattered = before[*unit].status == Status::Gone && before[*unit].stragglers > 0;
            before.card(*unit).side == before.position().side
                && (scattered || matches!(before[*unit].status, Status::Present | Status::Ready))
        };
        let mut units = before.battle.roster.units().filter(able).collect_vec();
        units.arrange_by(|unit| {
            let kind = before.card(*unit).kind;
            (kind != CounterKind::Hq, kind != CounterKind::Leader, self.picker.below(1_000))
        });
        let mut assaulted = None;
        for unit in units {
            let free = chain::command_of(&before, unit).is_some_and(|it| excused.contains(&it));
            for _ in 0..if self.reckless { 3 } else { 2 } {
                let leeway = Leeway::of(rehearsal, Some(ledger).filter(|_| !free), unit);
                let Some(mut march) = self.line(rehearsal.field(), &leeway, unit) else { break };
                march.condition = self.condition(assaulted, 8);
                let target = march.target();
                if rehearsal.add(Order::March(march)).is_ok() {
                    assaulted = target.or(assaulted);
                    self.sequel(rehearsal, unit, target);
                    break;
                }
            }
        }
    }

    /// Once in so many `chances`, either outcome of an assault on that hex.
    fn condition(&mut self, assaulted: Option<Hex>, chances: usize) -> Option<Condition> {
        let hex = assaulted.filter(|_| self.picker.one_in(chances))?;
        Some(if self.picker.one_in(2) { Condition::Taken(hex) } else { Condition::Held(hex) })
    }

    /// 23.1m: now and then an attacker spends the rest of his points on a line of its own.
    fn sequel(&mut self, rehearsal: &mut Rehearsal<'_>, unit: UnitId, assaulted: Option<Hex>) {
        let Some(condition) = self.condition(assaulted, 3) else { return };
        let from = match condition {
            Condition::Taken(hex) => Some(hex),
            Condition::Held(_) => rehearsal.field()[unit].hex,
        };
        let step = from.map(|hex| Action::Move(vec![hex.step(self.picker.direction())]));
        let march = March { condition: Some(condition), ..March::of(unit, Vec::from_iter(step)) };
        rehearsal.add(Order::March(march)).ok();
    }

    /// Something for a unit to try; none if it is to stand.
    fn line(&mut self, field: &Field<'_>, leeway: &Leeway<'_, '_>, unit: UnitId) -> Option<March> {
        let (card, state) = (field.card(unit), &field[unit]);
        if state.status == Status::Gone {
            let link = *radius::links(field, unit).first()?;
            let hex =
                self.picker.pick(link.hex.within(2).filter(|it| field.battle.board.holds(*it)))?;
            return Some(March::of(unit, vec![Action::Place(hex), Action::Recover]));
        }
        if state.stragglers > 0
            && self.picker.one_in(2)
            && rally::check_recovery(field, unit).is_ok()
        {
            return Some(March::of(unit, vec![Action::Recover]));
        }
        if self.picker.one_in(6) {
            return None;
        }
        let forms = Form::of(card.kind);
        let near = field.gap_to_enemy(unit) < 5;
        let form = forms.map(|forms| forms[usize::from(near == self.picker.one_in(5))]);
        let mut actions = form.map(Action::Form).into_iter().collect_vec();
        let mut here = state.hex.or_else(|| self.picker.pick(movement::entries(field, unit)))?;
        actions.extend(state.hex.is_none().then_some(Action::Enter(here)));
        let forced = form == Some(Form::Column) && self.picker.one_in(6);
        actions.extend(forced.then_some(Action::Force));
        let stands = field.gap_to_enemy(unit) == 1 && self.picker.one_in(2);
        let points = if stands {
            0
        } else if forced {
            10
        } else {
            5
        };
        let path = self.path(field, leeway, (unit, form), here, points);
        let mut parts = if path.is_empty() { state.extension.clone() } else { Vec::new() };
        here = path.last().copied().unwrap_or(here);
        actions.extend((!path.is_empty()).then_some(Action::Move(path)));
        if card.kind.fights() {
            let foe = self.foe(field, leeway, here);
            let way = foe.and_then(|hex| here.side_to(hex)).unwrap_or(self.picker.direction());
            actions.push(Action::Face(way));
            match (foe, self.picker.below(14)) {
                (Some(hex), 0..5) => actions.extend(self.onslaught(field, leeway, hex)),
                (_, 5..7) if card.is_guns() => actions.push(Action::Split(2)),
                (_, 7..9) if card.is_guns() => actions.push(Action::Join),
                (_, roll @ 5..9) => {
                    let (first, gap) = (self.picker.direction(), 1 + self.picker.below(5));
                    parts = vec![here.step(first), here.step(first.turned(gap))];
                    parts.truncate(1 + roll % 2);
                    actions.push(Action::Extend(parts.clone()));
                }
                (_, 9) => actions.push(Action::Top),
                (_, 10) => actions.push(Action::Contract),
                _ => {}
            }
        }
        if !parts.is_empty() && field.procedures().offers_choices {
            parts.push(here);
            actions.extend(self.deeds_of_parts(field, leeway, parts));
        }
        let mut march = March::of(unit, actions);
        let company = state.hex.map_or(&[][..], |hex| field.stack(hex));
        // 23.1e: a leader may come from elsewhere to join an assault.
        let leaders = field.chain(unit).filter_map(|above| field.formation(above).leader);
        let others = company.iter().copied().chain(leaders.filter(|_| march.target().is_some()));
        let companion = self.picker.pick(others.filter(|other| *other != unit));
        march.units.extend(companion.filter(|_| self.picker.one_in(6)));
        Some(march).filter(|march| !march.actions.is_empty())
    }

    /// An enemy beside a hex whom the unit's orders let it assault.
    fn foe(&mut self, field: &Field<'_>, leeway: &Leeway<'_, '_>, from: Hex) -> Option<Hex> {
        let enemy = Some(field.position().side.opponent());
        let foes = from.neighbours().filter(|hex| field.holder(*hex) == enemy);
        self.picker.pick(foes).filter(|hex| leeway.may_assault(*hex))
    }

    /// 23.0: an assault, and perhaps a second try, a second assault or a move after it.
    fn onslaught(&mut self, field: &Field<'_>, leeway: &Leeway<'_, '_>, hex: Hex) -> Vec<Action> {
        let more = match self.picker.below(8) {
            0 => Some(Action::Assault(hex)),
            1 | 2 => self.foe(field, leeway, hex).map(Action::Assault),
            3 => Some(Action::Move(vec![hex.step(self.picker.direction())])),
            _ => None,
        };
        [Action::Assault(hex)].into_iter().chain(more).collect_vec()
    }

    /// 17.2a: what some of the parts in these hexes do by themselves.
    fn deeds_of_parts(
        &mut self,
        field: &Field<'_>,
        leeway: &Leeway<'_, '_>,
        parts: Vec<Hex>,
    ) -> Vec<Action> {
        let mut actions = Vec::new();
        for hex in parts {
            let deed = match (self.foe(field, leeway, hex), self.picker.below(6)) {
                (Some(foe), 0..3) => Action::Assault(foe),
                (_, 3) => Action::Face(self.picker.direction()),
                (_, 4) => Action::Top,
                _ => continue,
            };
            actions.extend([Action::Part(hex), deed]);
        }
        actions
    }

    /// A way to the better of a few hexes that the unit could reach for so many points.
    fn path(
        &mut self,
        field: &Field<'_>,
        leeway: &Leeway<'_, '_>,
        (unit, form): (UnitId, Option<Form>),
        from: Hex,
        points: u32,
    ) -> Vec<Hex> {
        let side = field.card(unit).side;
        let reach = Party::alone(field, unit, form).reach(from, Mp::whole(points), |_| false);
        let draws = if self.reckless { 8 } else { 2 };
        let mut ends = (0..draws).filter_map(|_| self.picker.pick(reach.hexes())).collect_vec();
        if self.reckless {
            ends.arrange_by(|hex| field.enemy_distance(side, **hex));
        }
        let allowed = |hex: &Hex| {
            let path = reach.path(*hex)?;
            (radius::keeps_radius(field, unit, from, &[*hex]) && leeway.may_end(&path, &[*hex]))
                .then_some(path)
        };
        ends.into_iter().find_map(allowed).unwrap_or_default()
    }
}

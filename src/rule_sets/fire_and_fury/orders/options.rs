//! What a unit could do. The search proposes, and the rules' own check of an order judges.

use super::compile::rehearse;
use super::scope::handle;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::orders::options::{Assault, Facing, Fire, Move, Odds, Options, Placeholder, cost};
use crate::orders::{Desk, OrderFile};
use crate::rule_sets::fire_and_fury::report::odds::{fire, hindrance, of_charge};
use crate::rule_sets::fire_and_fury::rules::movement::{self, Allowance};
use crate::rule_sets::fire_and_fury::rules::turn::{self, March, Play};
use crate::rule_sets::fire_and_fury::rules::{Battle, Field, Form, Phase};
use crate::rules::{Scope, UnitId};
use crate::sorted::SortedSet;

pub fn options<'a>(
    battle: &'a Battle,
    desk: &Desk<'_, Battle>,
    files: &[OrderFile],
    unit: UnitId,
    odds: Odds,
) -> Options<'a> {
    let (field, side) = (Field::new(battle, desk.position), desk.position.side);
    let mut options = Options::none(&battle.board, "in");
    options.hindrance = match turn::check_phase(&field) {
        _ if desk.position.phase == Phase::Over => Some("the battle is over".into()),
        Err(refusal) => Some(refusal.cause),
        Ok(()) => (field.card(unit).side != side).then(|| format!("it is the {side} side's move")),
    };
    if options.hindrance.is_some() {
        return options;
    }
    let mut survey = Survey { unit, handle: handle(&field, Scope::Unit(unit)), odds, options };
    let place = Placeholder::after(files, &survey.handle);
    rehearse(battle, desk, &place.files, |turn| {
        let stuck = || Some(movement::allowance(&turn.play.field, &March::of(unit)).err()?.cause);
        survey.options.hindrance = place.refusal(&turn.mistakes).or_else(stuck);
        if survey.options.hindrance.is_none() {
            survey.moves(&turn.play.field);
            survey.facings(&turn.play.field);
            survey.charges(&turn.play);
        }
    });
    // A line that only fires leaves the unit to its formation's lines.
    rehearse(battle, desk, files, |mut turn| {
        turn.play.end_moves();
        survey.fire(&turn.play.field);
    });
    survey.options
}

/// One unit's options, as they are found.
struct Survey<'a> {
    unit: UnitId,
    /// What its lines call it.
    handle: String,
    odds: Odds,
    options: Options<'a>,
}

impl Survey<'_> {
    /// The changes of formation that it may make before and after a move, the fewest first, each
    /// with what it leaves to move with.
    fn changes(&self, field: &Field<'_>) -> Vec<(March, Allowance)> {
        let forms = Form::of(field.card(self.unit).arm).iter().copied().map(Some);
        let forms = [None].into_iter().chain(forms);
        let pairs =
            forms.clone().flat_map(|after| forms.clone().map(move |before| (before, after)));
        let marches = pairs.map(|(before, after)| March { before, after, ..March::of(self.unit) });
        let mut changes = marches
            .filter_map(|march| movement::allowance(field, &march).ok().map(|left| (march, left)))
            .collect_vec();
        changes.arrange_by(|(march, _)| march.before.iter().chain(&march.after).count());
        changes
    }

    fn moves(&mut self, field: &Field<'_>) {
        let mut ended = SortedSet::new();
        for (changes, left) in self.changes(field) {
            let form = changes.after.or(left.form).map(Form::id);
            for (hex, route) in movement::routes(field, self.unit, left.form, left.inches, false) {
                let march = March { path: route.path, ..changes.clone() };
                let idle = march.path.is_empty() && march.before.is_none();
                if !idle
                    && !ended.contains(&(hex, form))
                    && let Some(offer) = self.describe(field, &march, false)
                {
                    ended.insert((hex, form));
                    self.options.offer(offer);
                }
            }
        }
    }

    fn facings(&mut self, field: &Field<'_>) {
        for side in Direction::ALL.into_iter().filter(|way| field[self.unit].facing != Some(*way)) {
            if movement::plan(field, &March { face: Some(side), ..March::of(self.unit) }).is_ok() {
                let line = format!("{} face {side}", self.handle);
                self.options.facings.push(Facing { side, line });
            }
        }
    }

    fn charges(&mut self, play: &Play<'_>) {
        let (field, mut charged) = (&play.field, SortedSet::new());
        for (changes, left) in self.changes(field) {
            let mut cheaper = SortedSet::new();
            for (route, target) in movement::charges(field, self.unit, left.form, left.inches) {
                // A bare `charge` takes the cheapest way, which need not be the one from its own hex.
                let pinned = !cheaper.insert(target);
                let march = March { path: route.path, charge: Some(target), ..changes.clone() };
                let Some(approach) = self.describe(field, &march, pinned) else { continue };
                if charged.insert((target, approach.hex)) {
                    let after = (self.odds == Odds::Counted).then(|| play.after(&march)).flatten();
                    let odds = after.and_then(|after| {
                        let mut contests = after.contests().into_iter();
                        let own = contests.find(|it| it.attackers.units.contains(&self.unit))?;
                        Some(of_charge(&after, &own))
                    });
                    self.options.assaults.push(Assault { target, approach, odds });
                }
            }
        }
    }

    fn fire(&mut self, field: &Field<'_>) {
        let (unit, here) = (self.unit, field[self.unit].hex);
        let enemies = field.troops(field.card(unit).side.opponent());
        let targets = enemies.filter(|enemy| hindrance(field, unit, *enemy).is_none());
        let mut targets =
            targets.filter_map(|enemy| Some((field[enemy].hex?, enemy))).collect_vec();
        targets.arrange_by(|(hex, _)| here.map(|here| here.distance(*hex)));
        for (target, enemy) in targets {
            let odds = (self.odds == Odds::Counted).then(|| fire(field, &[unit], enemy).ok());
            let line = format!("{} fire {}", self.handle, field.card(enemy).id);
            self.options.fire.push(Fire { target, line, odds: odds.flatten() });
        }
    }

    /// An order as a player would type it, if it is legal; `pinned` names its hex even if it stays
    /// there. `move to` asks the same search, and so finds the same path.
    fn describe(&self, field: &Field<'_>, march: &March, pinned: bool) -> Option<Move> {
        // Without a move there is only one place on the line for a change.
        let typable = !march.path.is_empty() || march.after.is_none();
        let made = movement::plan(field, march).ok().filter(|_| typable)?;
        let hex = made.path.last().copied().or(made.from)?;
        let label = |hex: Hex| self.options.board.label(hex);
        let change = |form: Form| match form {
            Form::Limbered => "limber".to_owned(),
            Form::Unlimbered => "unlimber".to_owned(),
            Form::Mounted => "mount".to_owned(),
            Form::Dismounted => "dismount".to_owned(),
            _ => format!("form {}", form.name()),
        };
        let words = [
            Some(self.handle.clone()),
            march.before.map(change),
            (pinned || !made.path.is_empty()).then(|| format!("move to {}", label(hex))),
            march.after.map(change),
            march.charge.map(|target| format!("charge {}", label(target))),
        ];
        Some(Move {
            hex,
            form: march.after.or(march.before).or(field[self.unit].form).map(Form::id),
            path: made.path,
            cost: cost(made.cost),
            risk: None,
            line: words.into_iter().flatten().collect_vec().join(" "),
        })
    }
}

//! What a unit could do. The search proposes, and each proposal is then played as the turn's last
//! line and judged as `check` would judge it.

use super::compile::{Learnt, Turn, rehearse, rehearse_given};
use super::movement::Defaults;
use super::reader::handle;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::{Direction, Hex};
use crate::orders::options::{
    Assault, Facing, Fire, Forbidden, Move, Odds, Options, Placeholder, cost,
};
use crate::orders::{Desk, OrderFile};
use crate::rule_sets::brigade::report::names::names;
use crate::rule_sets::brigade::report::odds::{has_target, shots};
use crate::rule_sets::brigade::rules::command::Ledger;
use crate::rule_sets::brigade::rules::movement::{self, End, Party, Ways};
use crate::rule_sets::brigade::rules::turn::{Action, March, Mark, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Battle, Field, Form, FormationId, Phase, UnitId, fire, radius, special,
};
use crate::rules::{At, Lineup, Mistake, Scope, refuse};
use crate::sorted::{SortedMap, SortedSet};
use crate::view::prospect::Prospect;

pub fn options<'a>(
    battle: &'a Battle,
    desk: &Desk<'_, Battle>,
    files: &[OrderFile],
    unit: UnitId,
    odds: Odds,
) -> Options<'a> {
    let (field, position) = (Field::new(battle, desk.position), desk.position);
    let mut options = Options::none(&battle.board, "MP");
    options.hindrance = match position.phase {
        Phase::Over => Some("the battle is over".into()),
        phase if phase.is_deployment() => Some("nobody moves or fires in the deployment".into()),
        _ => (field.card(unit).side != position.side)
            .then(|| format!("it is the {} side's move", position.side)),
    };
    if options.hindrance.is_some() {
        return options;
    }
    let handle = handle(&names(&field), Scope::Unit(unit));
    let mut survey = Survey { unit, handle, odds, options };
    let place = Placeholder::after(files, &survey.handle);
    rehearse_given(battle, desk, &place.files, Learnt::default(), Some(unit), |turn, defaults| {
        survey.options.hindrance = match turn.rehearsal.is_paused() {
            true => Some("a step that pauses has no moves or fire".into()),
            false => place.refusal(&turn.mistakes),
        };
        if survey.options.hindrance.is_none() {
            let field = turn.rehearsal.field().clone();
            survey.movement(&field, &mut Trial::new(turn, defaults, unit));
        }
    });
    // A line that only fires leaves the unit to its formation's lines and to its orders.
    if field.card(unit).kind.fights() {
        rehearse(battle, desk, files, Learnt::default(), |mut turn| {
            if !turn.rehearsal.is_paused() {
                compel(&mut turn);
                survey.fire(turn.rehearsal.field());
            }
        });
    }
    survey.options
}

/// Adds the compulsory moves, as the draft does.
fn compel(turn: &mut Turn<'_, '_>) {
    turn.compel(&|_| true);
    turn.rehearsal.march_trains();
}

/// A turn in which one unit's line is tried again and again.
struct Trial<'l, 'a> {
    unit: UnitId,
    rehearsal: Rehearsal<'a>,
    ledger: Option<&'l Ledger>,
    excused: SortedSet<FormationId>,
    /// Where the line goes, and its number there.
    mark: Mark,
    line: usize,
    /// The other units' moves that come after it: those by default, and those that are compelled.
    later: Vec<Order>,
    compelled: Vec<Order>,
    /// What is wrong with the turn without the line, and so is no fault of it.
    known: SortedSet<String>,
}

impl<'l, 'a> Trial<'l, 'a> {
    fn new(mut turn: Turn<'l, 'a>, defaults: Defaults<'l>, unit: UnitId) -> Self {
        let (mark, given) = (turn.rehearsal.mark(), turn.rehearsal.orders().count());
        turn.move_by_default(defaults);
        let defaulted = turn.rehearsal.orders().count();
        compel(&mut turn);
        let is_own = |order: &Order| matches!(order, Order::March(it) if it.units.contains(&unit));
        let others = |from: usize, to: usize| {
            let orders =
                turn.rehearsal.orders().take(to).skip(from).map(|(_, order)| order.clone());
            orders.filter(|order| !is_own(order)).collect_vec()
        };
        let mut trial = Trial {
            unit,
            line: given,
            later: others(given, defaulted),
            compelled: others(defaulted, usize::MAX),
            ledger: turn.desk.ledger,
            excused: turn.overridden(),
            rehearsal: turn.rehearsal,
            mark,
            known: SortedSet::new(),
        };
        trial.known = trial.finish().into_iter().map(|mistake| mistake.cause).collect();
        trial
    }

    fn finish(&mut self) -> Vec<Mistake> {
        let mut mistakes = self.rehearsal.finish();
        let breaches = |ledger: &Ledger| ledger.breaches(&self.rehearsal, &self.excused);
        mistakes.extend(self.ledger.into_iter().flat_map(breaches));
        mistakes
    }

    /// Gives the hex that the line leads to. The others' compulsory moves may be found `afresh`.
    fn try_line(&mut self, actions: &[Action], afresh: bool) -> Result<Option<Hex>, Box<Mistake>> {
        self.rehearsal.rewind(&self.mark);
        let line = At::Public(self.line);
        let added = self.rehearsal.add(Order::March(March::of(self.unit, actions.to_vec())));
        added.map_err(|refusal| Mistake { at: line, ..*refusal })?;
        let end = self.rehearsal.field()[self.unit].hex;
        for order in self.later.iter().chain(self.compelled.iter().filter(|_| !afresh)) {
            self.rehearsal.add(order.clone())?;
        }
        if let Some(ledger) = self.ledger.filter(|_| afresh) {
            ledger.compel(&mut self.rehearsal, &self.excused);
        }
        let mistakes = self.finish();
        let is_new = |mistake: &Mistake| mistake.at == line || !self.known.contains(&mistake.cause);
        let first = mistakes.into_iter().filter(is_new).min_by_key(|mistake| mistake.at != line);
        first.map_or(Ok(end), |mistake| Err(Box::new(mistake)))
    }

    /// Strays make for their leader, and he rides with his men, so one's line changes the others'.
    fn sways_the_compelled(&self) -> bool {
        let field = self.rehearsal.field();
        let is_kin = |unit: &UnitId| field.card(*unit).formation == field.card(self.unit).formation;
        let leads = radius::rides_with_troops(field, self.unit);
        self.compelled.iter().any(|order| {
            leads || matches!(order, Order::March(march) if march.units.iter().any(is_kin))
        })
    }

    /// Plays the turn with this as the unit's line, and gives the field that it leaves.
    fn play(&mut self, actions: &[Action]) -> Result<&Field<'a>, Box<Mistake>> {
        // Most lines leave the others' compulsory moves as they were, and those are dear to find.
        let end = match self.try_line(actions, false) {
            Err(mistake) if mistake.at != At::Public(self.line) => self.try_line(actions, true),
            Ok(end)
                if self.sways_the_compelled() && self.rehearsal.field()[self.unit].hex == end =>
            {
                self.try_line(actions, true)
            }
            outcome => outcome,
        }?;
        let field = self.rehearsal.field();
        match end.filter(|_| field[self.unit].hex != end) {
            None => Ok(field),
            Some(hex) => {
                let (name, hex) = (field.name(self.unit), field.label(hex));
                let cause = format!("{name} would not stay in {hex}, which has none of his troops");
                Err(refuse("25.5", cause, "move some of them there on an earlier line"))
            }
        }
    }
}

/// An assault that a unit may have the points for.
struct Charge {
    /// Where it goes in from.
    end: End,
    target: Hex,
    /// The whole line, and what it costs.
    actions: Vec<Action>,
    spent: Mp,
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
    fn movement(&mut self, field: &Field<'_>, trial: &mut Trial<'_, '_>) {
        let (ways, state) = (Ways::all(field, self.unit), &field[self.unit]);
        let mut ends = ways.ends.iter().map(|end| (*end, ways.actions(*end))).collect_vec();
        ends.arrange_by(|(end, actions)| {
            // Other things being equal, it takes its marching form first and its fighting form last.
            let early = matches!(actions.first(), Some(Action::Form(form)) if form.fires());
            let late = matches!(actions.last(), Some(Action::Form(form)) if !form.fires());
            (end.exposed, end.forced, actions.len(), end.spent, early || late)
        });
        let (mut ended, mut assaulted) = (SortedSet::new(), SortedSet::new());
        let (mut refused, mut tried) = (SortedMap::new(), SortedSet::new());
        let mut charges = Vec::new();
        for (end, actions) in ends {
            let offer = self.describe(end, &actions, end.spent);
            let comes_back = !offer.path.is_empty() || (end.form == state.form && end.spent.0 > 0);
            // Room and the radius are the same by whichever way, and in whichever form, it comes.
            let is_shut =
                |why: &Mistake| state.hex != Some(end.hex) && ["12.1", "10.5a"].contains(&why.rule);
            let shut = refused.get(&end.hex).is_some_and(is_shut);
            if (state.hex == Some(end.hex) && comes_back)
                || shut
                || !tried.insert(offer.line.clone())
            {
                continue;
            }
            if end.is_gathered() {
                charges.extend(self.charges(field, end, &actions));
            }
            if actions.is_empty() || ended.contains(&(end.hex, offer.form)) {
                continue;
            }
            match trial.play(&actions) {
                Ok(_) => {
                    ended.insert((end.hex, offer.form));
                    self.options.offer(offer);
                }
                Err(mistake) => _ = refused.entry(end.hex).or_insert(*mistake),
            }
        }
        // A column goes in only where a line cannot.
        charges.arrange_by(|charge| charge.end.form == Some(Form::Column));
        let still =
            ways.ends.iter().find(|end| state.hex == Some(end.hex) && end.form == state.form);
        let apart = still.filter(|_| field.offers_choices() && !state.extension.is_empty());
        for end in apart.into_iter().flat_map(|end| state.hexes().map(|hex| end.moved_to(hex))) {
            charges.extend(self.charges(field, end, &[Action::Part(end.hex)]));
        }
        for charge in charges {
            let key = (charge.target, charge.end.hex, matches!(charge.actions[0], Action::Part(_)));
            if !assaulted.contains(&key) {
                match self.assault(trial, charge) {
                    Ok(()) => _ = assaulted.insert(key),
                    Err(mistake) => _ = refused.entry(key.0).or_insert(*mistake),
                }
            }
        }
        let open = ended.iter().map(|(hex, _)| hex).chain(assaulted.iter().map(|(hex, ..)| hex));
        open.chain(&state.hex).for_each(|hex| _ = refused.remove(hex));
        let forbidden = refused.into_iter().map(|(hex, mistake)| Forbidden { hex, mistake });
        self.options.forbidden = forbidden.collect_vec();
        for side in Direction::ALL.into_iter().filter(|side| state.facing != Some(*side)) {
            let actions = [Action::Face(side)];
            if trial.play(&actions).is_ok() {
                self.options.facings.push(Facing { side, line: self.line(&actions) });
            }
        }
        if self.options.moves.is_empty() && self.options.forbidden.is_empty() {
            let why =
                if special::is_spent(field, self.unit) { "is too worn out" } else { "has no way" };
            self.options.hindrance = Some(format!("{} {why} to move", field.name(self.unit)));
        }
    }

    /// The assaults that it has the points for, from the end that these actions lead to.
    fn charges(&self, field: &Field<'_>, mut end: End, approach: &[Action]) -> Vec<Charge> {
        let (party, card) = (Party::alone(field, self.unit, end.form), field.card(self.unit));
        let formed = card.is_troops() && (end.form != Some(Form::Column) || field.offers_choices());
        let whole = !matches!(approach, [Action::Part(_)]);
        // 17.2a: a line that stays where it is has yet to draw in its parts.
        let gathered = match approach.is_empty() && whole {
            true => movement::gathering(field, self.unit, end.hex),
            false => Some(end.spent),
        };
        let keeps_form = field[self.unit].hex.is_none()
            || !approach.iter().any(|action| matches!(action, Action::Form(_)));
        let charge = |way: Direction| {
            let target = end.hex.step(way);
            (formed && field.holder(target) == Some(card.side.opponent())).then_some(())?;
            let spent = gathered? + party.assault_cost(end.hex, way)?;
            let forced = spent > party.most_points(false) && spent <= party.most_points(keeps_form);
            (forced || spent <= party.most_points(false) || end.spent.0 == 0).then_some(())?;
            let force = (forced && !approach.contains(&Action::Force)).then_some(Action::Force);
            let actions =
                force.into_iter().chain(approach.iter().cloned()).chain([Action::Assault(target)]);
            end.forced = forced;
            Some(Charge { end, target, actions: actions.collect_vec(), spent })
        };
        Direction::ALL.into_iter().filter_map(charge).collect_vec()
    }

    fn assault(&mut self, trial: &mut Trial<'_, '_>, charge: Charge) -> Result<(), Box<Mistake>> {
        let Charge { end, target, actions, spent } = charge;
        let field = trial.play(&actions)?;
        let way = end.hex.side_to(target).filter(|_| self.odds == Odds::Counted);
        let odds = way.map(|way| Prospect::of_assault(field, &[self.unit], end.hex, way));
        let approach = self.describe(end, &actions, spent);
        self.options.assaults.push(Assault { target, approach, odds });
        Ok(())
    }

    fn fire(&mut self, field: &Field<'_>) {
        let Some(here) = field[self.unit].hex.filter(|_| !special::is_spent(field, self.unit))
        else {
            return;
        };
        let (card, enemy) = (field.card(self.unit), field.card(self.unit).side.opponent());
        let hexes = field.present(enemy).flat_map(|unit| field[unit].hexes());
        let targets: SortedSet<_> = hexes.map(|hex| (here.distance(hex), hex)).collect();
        for (_, target) in targets.into_iter().filter(|(_, hex)| has_target(field, enemy, *hex)) {
            let Ok(shots) = shots(field, self.unit, target) else { continue };
            // 20.3c: guns have the choice of a stack's top unit and its guns.
            let mut aims = vec![(field.label(target), false)];
            if card.is_guns() && field.offers_choices() && fire::hides_guns(field, target) {
                let named = |guns: bool| {
                    let unit =
                        field.fighters(target).find(|unit| field.card(*unit).is_guns() == guns)?;
                    Some((field.card(unit).id.clone(), guns))
                };
                aims = [false, true].into_iter().filter_map(named).collect_vec();
            }
            for (name, at_guns) in aims {
                let odds = (self.odds == Odds::Counted).then(|| {
                    let body = fire::aimed_at(field, target, at_guns);
                    Prospect::of_fire(field, &fire::volley(field, shots.clone(), body))
                });
                self.options.fire.push(Fire {
                    target,
                    line: format!("{} fire {name}", self.handle),
                    odds,
                });
            }
        }
    }

    fn describe(&self, end: End, actions: &[Action], spent: Mp) -> Move {
        let entered = actions.iter().flat_map(|action| match action {
            Action::Enter(hex) => std::slice::from_ref(hex),
            Action::Move(path) => path,
            _ => &[],
        });
        Move {
            hex: end.hex,
            form: end.form.map(Form::name),
            path: entered.copied().collect_vec(),
            cost: cost(spent),
            risk: match (end.exposed, end.forced) {
                (true, true) => Some("draws fire as it changes form, and may leave stragglers"),
                (true, false) => Some("draws fire as it changes form"),
                (false, true) => Some("may leave stragglers"),
                (false, false)
                    if end.form == Some(Form::Column)
                        && matches!(actions.last(), Some(Action::Assault(_))) =>
                {
                    Some("cannot fire in column")
                }
                (false, false) => None,
            },
            line: self.line(actions),
        }
    }

    /// As a player would type it. `move to` asks the same search, and so finds the same path.
    fn line(&self, actions: &[Action]) -> String {
        let label = |hex: &Hex| self.options.board.label(*hex);
        let words = actions.iter().filter_map(|action| {
            Some(match action {
                Action::Enter(hex) => format!("enter {}", label(hex)),
                Action::Move(path) => format!("move to {}", label(path.last()?)),
                Action::Form(form) => form.name().trim_end_matches("ed").to_owned(),
                Action::Face(side) => format!("face {side}"),
                Action::Force => "force".to_owned(),
                Action::Extend(wings) => {
                    format!("extend {}", wings.iter().map(label).collect_vec().join(" "))
                }
                Action::Part(hex) => format!("part {}", label(hex)),
                Action::Assault(hex) => format!("assault {}", label(hex)),
                _ => return None,
            })
        });
        [self.handle.clone()].into_iter().chain(words).collect_vec().join(" ")
    }
}

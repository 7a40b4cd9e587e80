//! The movement phase of a typed turn: who moves when, and with whom.

use super::compile::Turn;
use super::manoeuvre::Manoeuvre;
use super::reader::handle;
use super::route::plot;
use super::statement::{Sortie, Statement, Step, covered, share_steps, spell_manoeuvre};
use crate::collect::CollectVec;
use crate::orders::line::Line;
use crate::orders::team::Commanders;
use crate::rule_sets::brigade::report::words::can_be_rebuilt;
use crate::rule_sets::brigade::rules::turn::{Action, Condition, March, Order};
use crate::rule_sets::brigade::rules::{Field, Form, Status, UnitId, movement, rally};
use crate::rules::{CounterKind, Lineup, Mistake, Scope, refuse};
use crate::sorted::SortedSet;

/// Units that move together, and what they do.
type Group = (Vec<UnitId>, Vec<Step>);

/// Lines that say `unless moved`.
pub type Defaults<'l> = Vec<(&'l Line<'l>, &'l Sortie)>;

impl<'l> Turn<'l, '_> {
    /// Tries every line that moves anyone, in the order written, and gives the `unless moved` lines
    /// that are to follow them.
    pub fn movement(&mut self) -> Defaults<'l> {
        let field = self.rehearsal.field().clone();
        let mut commanders = Commanders::default();
        let mut defaults = self.defaults(&field);
        let resting = self.rest();
        // A headquarters that nothing else will move goes first, as the radius is drawn from it.
        let ordered = self.statements.iter().flat_map(|(_, statement)| statement.movers());
        let ordered: SortedSet<_> = ordered.flat_map(|scope| covered(&field, *scope)).collect();
        let leads = |scope: &Scope| match *scope {
            Scope::Unit(unit) => !field.card(unit).kind.fights() && !ordered.contains(&unit),
            _ => false,
        };
        defaults.retain(|(line, sortie)| {
            !sortie.who.iter().all(leads) || self.sortie(line, sortie).is_err()
        });
        self.comply(&|unit| !field.card(unit).kind.fights() && !ordered.contains(&unit));
        let mut assault_refused = false;
        for (number, (line, statement)) in self.statements.iter().enumerate() {
            let units = subjects(&field, statement);
            let title = |unit| self.names.title(Scope::Unit(unit));
            if let Some(mistake) = commanders.order(line, &units, title) {
                self.mistakes.push(mistake);
                continue;
            }
            let outcome = match statement {
                _ if resting.contains(&number) => Ok(()),
                // It may hang on that assault, and cannot be judged until that is mended.
                Statement::Sortie(sortie) if assault_refused && sortie.condition.is_some() => {
                    Ok(())
                }
                Statement::Sortie(sortie) if !sortie.yields => {
                    self.sortie(line, sortie).inspect_err(|_| assault_refused |= sortie.assaults())
                }
                Statement::Manoeuvre { manoeuvre, lasting } => {
                    self.manoeuvre(number, line, manoeuvre, *lasting)
                }
                _ => Ok(()),
            };
            if let Err(refusal) = outcome {
                self.thwarted.extend(units);
                self.refuse(Some(line), *refusal);
            }
        }
        if self.rehearsal.is_paused() {
            self.memo = self.desk.memo.to_vec();
        }
        defaults
    }

    /// 21.2: troops are marked to recover before anyone moves. Gives the statements so played.
    fn rest(&mut self) -> SortedSet<usize> {
        let mut played = SortedSet::new();
        for (number, (line, statement)) in self.statements.iter().enumerate() {
            if let Statement::Sortie(sortie @ Sortie { condition: None, yields: false, .. }) =
                statement
                && matches!(sortie.steps[..], [Step::Do(Action::Recover)])
                && matches!(sortie.who[..], [Scope::Unit(_)])
                && self.sortie(line, sortie).is_ok()
            {
                played.insert(number);
            }
        }
        played
    }

    /// Tries the lines that [`Turn::movement`] has left.
    pub fn move_by_default(&mut self, mut defaults: Defaults<'l>) {
        // One may open the way for another, so those that are refused get a second try.
        defaults.retain(|(line, sortie)| self.sortie(line, sortie).is_err());
        for (line, sortie) in defaults {
            if let Err(refusal) = self.sortie(line, sortie) {
                self.refuse(Some(line), *refusal);
            }
        }
    }

    /// The `unless moved` lines, but for those of units that are told to stand.
    fn defaults(&self, field: &Field<'_>) -> Defaults<'l> {
        let sorties = self.statements.iter().filter_map(|(line, statement)| match statement {
            Statement::Sortie(sortie) if !self.rehearsal.is_paused() => Some((*line, sortie)),
            _ => None,
        });
        let (mut defaults, others): (Vec<_>, Vec<_>) =
            sorties.partition(|(_, sortie)| sortie.yields);
        let standing = others.iter().filter(|(_, sortie)| sortie.steps.is_empty());
        let standing = standing.flat_map(|(_, sortie)| &sortie.who);
        let standing: SortedSet<_> =
            standing.flat_map(|scope| covered(field, *scope)).map(Scope::Unit).collect();
        defaults.retain(|(_, sortie)| !sortie.who.iter().any(|scope| standing.contains(scope)));
        defaults
    }

    /// The units that lines about fewer units than this scope's tell to move or stand.
    fn reserved(&self, scope: Scope) -> SortedSet<UnitId> {
        let field = self.rehearsal.field();
        let narrower = |other: &&Scope| match (scope, **other) {
            (Scope::Unit(_), _) => false,
            (_, Scope::Unit(_)) => true,
            (Scope::Formation(whole), Scope::Formation(part)) => {
                field.upwards(part).skip(1).any(|above| above == whole)
            }
            (_, other) => matches!(other, Scope::Formation(_)),
        };
        let scopes = self.statements.iter().flat_map(|(_, statement)| statement.movers());
        let scopes: SortedSet<_> = scopes.filter(narrower).collect();
        let units = scopes.into_iter().flat_map(|scope| covered(field, *scope));
        units.chain(self.learnt.held.iter().copied()).collect()
    }

    /// Refuses a unit or formation that cannot be given a move now.
    fn check_free(&self, scope: Scope, condition: Option<Condition>) -> Result<(), Box<Mistake>> {
        let (field, name) = (self.rehearsal.field(), self.names.title(scope));
        let mut units = match scope {
            Scope::Unit(unit) => vec![unit],
            Scope::Formation(formation) => field.members(formation).collect_vec(),
            Scope::All | Scope::Arm(_) => return Ok(()),
        };
        let any = |units: &[UnitId], status| units.iter().any(|unit| field[*unit].status == status);
        if !any(&units, Status::Present) && !any(&units, Status::Ready) {
            let due = movement::arrivals_due(field, field.position().side).into_iter();
            let mut due = due.filter(|(.., force)| force.iter().any(|unit| units.contains(unit)));
            let why = match due.next() {
                Some((_, arrival, _)) => format!("has not arrived: it is due at {}", arrival.time),
                None if any(&units, Status::Exited) => "has left the map".to_owned(),
                None if units.iter().any(|unit| can_be_rebuilt(field, *unit)) => {
                    let remedy = "`recover at HEX` gathers its stragglers";
                    return Err(refuse("21.2", format!("{name} has been destroyed"), remedy));
                }
                None if any(&units, Status::Gone) => "has been destroyed".to_owned(),
                None => "is not in this game".to_owned(),
            };
            return Err(refuse("16.6", format!("{name} {why}"), "leave the line out"));
        }
        units.retain(|unit| matches!(field[*unit].status, Status::Present | Status::Ready));
        if condition.is_some() || !units.iter().all(|unit| self.rehearsal.has_moved(*unit)) {
            return Ok(());
        }
        let mut earlier =
            self.rehearsal.orders().zip(&self.sources).filter_map(|((_, order), line)| {
                line.filter(
                    |_| matches!(order, Order::March(march) if march.units.contains(&units[0])),
                )
            });
        let place =
            earlier.next().map_or(String::new(), |line| format!(", on line {}", line.number));
        Err(refuse(
            "16.1",
            format!("{name} has its move already{place}"),
            "put all that it does on one line",
        ))
    }

    fn manoeuvre(
        &mut self,
        number: usize,
        line: &'l Line<'l>,
        manoeuvre: &Manoeuvre,
        lasting: bool,
    ) -> Result<(), Box<Mistake>> {
        if self.desk.position.phase.is_deployment() {
            return Err(refuse(
                "1.4",
                "this is the deployment",
                "set a unit up with `UNIT place HEX`",
            ));
        }
        if self.rehearsal.is_paused() {
            let remedy = "give it in the step after the pause";
            let moves = refuse("R2", "a step that pauses has no moves", remedy);
            // The draft's own lines come back after the pause, so they need not be struck out.
            return if lasting && self.desk.memo.contains(&self.carried(manoeuvre)) {
                Ok(())
            } else {
                Err(moves)
            };
        }
        self.check_free(manoeuvre.who, None)?;
        // Finding the ways is most of the work, so an earlier attempt's serve as far as they can.
        let mut made = self.learnt.sound.remove(&number).unwrap_or_default();
        let known = made.len();
        made.retain(|march| self.rehearsal.add(Order::March(march.clone())).is_ok());
        if known == 0 || made.len() < known {
            let reserved = self.reserved(manoeuvre.who);
            made.extend(manoeuvre.carry_out(&mut self.rehearsal, self.desk.ledger, &reserved));
        }
        self.learnt.sound.insert(number, made);
        self.sources.resize(self.rehearsal.orders().count(), Some(line));
        if lasting && !manoeuvre.has_arrived(self.rehearsal.field()) {
            self.memo.push(self.carried(manoeuvre));
        }
        Ok(())
    }

    /// A manoeuvre as the memo keeps it: by id, which outlasts a leader.
    fn carried(&self, manoeuvre: &Manoeuvre) -> String {
        let field = self.rehearsal.field();
        let id = match manoeuvre.who {
            Scope::Unit(unit) => field.card(unit).id.clone(),
            other => handle(self.names, other),
        };
        format!("{} until arrived", spell_manoeuvre(field, &id, manoeuvre))
    }

    fn sortie(&mut self, line: &'l Line<'l>, sortie: &Sortie) -> Result<(), Box<Mistake>> {
        for (units, steps) in self.parties(sortie)? {
            let otherwise = || sortie.yields.then(|| self.rehearsal.if_not_taken(&units)).flatten();
            let condition = sortie.condition.or_else(otherwise);
            let field = match condition {
                Some(Condition::Taken(_)) => self.rehearsal.hopeful_field(),
                _ => self.rehearsal.field(),
            };
            let (actions, found) = plot(field, &units, &steps)?;
            if !actions.is_empty() {
                let added =
                    self.try_add(Some(line), Order::March(March { condition, units, actions }));
                added.map_err(|why| match found {
                    Some(found) => found.explain(why),
                    None => why,
                })?;
            }
        }
        Ok(())
    }

    /// Who carries out a line together, and what of it: named units by the hex that they begin in,
    /// and each unit of a formation by itself, as far as the steps suit it.
    fn parties(&self, sortie: &Sortie) -> Result<Vec<Group>, Box<Mistake>> {
        let field = self.rehearsal.field();
        let mut parties: Vec<Group> = Vec::new();
        let mut singly = Vec::new();
        let done = |unit: &UnitId| self.rehearsal.has_moved(*unit) || self.thwarted.contains(unit);
        for &scope in &sortie.who {
            if sortie.yields && covered(field, scope).iter().all(done) {
                continue;
            }
            if !sortie.rebuilds() {
                self.check_free(scope, sortie.condition)?;
            }
            if let Scope::Unit(unit) = scope {
                match parties.iter_mut().find(|(units, _)| field[units[0]].hex == field[unit].hex) {
                    Some((units, _)) => units.push(unit),
                    None => parties.push((vec![unit], sortie.steps.clone())),
                }
                continue;
            }
            let reserved = self.reserved(scope);
            for unit in covered(field, scope) {
                let steps = sortie.steps.iter().filter(|step| suits(field, unit, step));
                if field[unit].hex.is_some() && !reserved.contains(&unit) && !done(&unit) {
                    singly.push((vec![unit], steps.cloned().collect_vec()));
                }
            }
        }
        if sortie.assaults() && field.offers_choices() {
            add_riders(field, &mut parties);
        }
        share_steps(field, &mut parties);
        parties.extend(singly);
        Ok(parties)
    }
}

/// 23.1e: leaders who begin elsewhere join the assault of the first troops that are named.
fn add_riders(field: &Field<'_>, parties: &mut Vec<Group>) {
    let leads = |unit: &UnitId| field.card(*unit).kind == CounterKind::Leader;
    if parties.iter().any(|(units, _)| !units.iter().all(leads)) {
        let apart = parties.extract_if(.., |(units, _)| units.iter().all(leads));
        let riders = apart.flat_map(|(units, _)| units).collect_vec();
        parties[0].0.extend(riders);
    }
}

/// The units that a statement gives something to do this turn.
fn subjects(field: &Field<'_>, statement: &Statement) -> Vec<UnitId> {
    let scopes = match statement {
        Statement::Doctrine { instruction, .. } => match instruction.scope {
            Scope::All | Scope::Arm(_) => &[],
            _ => std::slice::from_ref(&instruction.scope),
        },
        other => other.movers(),
    };
    scopes.iter().flat_map(|scope| covered(field, *scope)).collect_vec()
}

/// Whether a step that a whole formation is given means anything to this unit of it.
fn suits(field: &Field<'_>, unit: UnitId, step: &Step) -> bool {
    let forms = Form::of(field.card(unit).kind);
    match step {
        Step::Do(Action::Form(form)) => forms.is_some_and(|forms| forms.contains(form)),
        Step::Do(Action::Recover) => rally::check_recovery(field, unit).is_ok(),
        Step::Do(Action::Contract) => !field[unit].extension.is_empty(),
        _ => forms.is_some(),
    }
}

//! Typed files into a turn: each statement is tried in a rehearsal, and each refusal laid at the
//! line that was typed.

use super::fire::check_aim;
use super::movement::Defaults;
use super::parse::parse;
use super::preview::preview;
use super::statement::{Sortie, Statement, covered};
use crate::collect::CollectVec;
use crate::names::Names;
use crate::orders::line::{self, Line};
use crate::orders::standing::Standing;
use crate::orders::{Compiled, Desk, OrderFile, QuotedMistake};
use crate::rule_sets::brigade::report::names::names;
use crate::rule_sets::brigade::rules::command::{Ledger, SecretOrder};
use crate::rule_sets::brigade::rules::turn::{March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{Battle, FormationId, UnitId};
use crate::rules::{At, Mistake, Orders, RuleSet, Scope};
use crate::sorted::{SortedMap, SortedSet};

/// A statement, and the line that it was typed on.
pub type Typed<'l> = (&'l Line<'l>, Statement);

/// A turn being put together.
pub struct Turn<'l, 'a> {
    pub desk: &'l Desk<'l, Battle>,
    pub names: &'l Names,
    pub statements: &'l [Typed<'l>],
    pub rehearsal: Rehearsal<'a>,
    /// The line that gave each order of the rehearsal; none for one that is added unasked.
    pub sources: Vec<Option<&'l Line<'l>>>,
    pub standing: Standing,
    pub memo: Vec<String>,
    pub mistakes: Vec<QuotedMistake>,
    /// Units whose line was refused. What they then fail to do is no further mistake.
    pub thwarted: SortedSet<UnitId>,
    pub learnt: Learnt,
}

/// What one attempt at a turn hands on to the next.
#[derive(Default)]
pub struct Learnt {
    /// Units that `advance` and `march` leave standing, as the moves found for them were illegal.
    pub held: SortedSet<UnitId>,
    /// The moves of each manoeuvre that had no such fault, by the number of its statement.
    pub sound: SortedMap<usize, Vec<March>>,
}

/// How often a turn is put together before a fault in the moves found for it is shown.
const ATTEMPTS: usize = 6;

pub fn compile(
    battle: &Battle,
    desk: &Desk<'_, Battle>,
    files: &[OrderFile],
) -> Result<Compiled, Vec<QuotedMistake>> {
    let attempt = |learnt| {
        rehearse(battle, desk, files, learnt, |mut turn| {
            let orders = turn.conclude();
            if turn.mistakes.is_empty() {
                return Ok(Compiled { orders, preview: preview(&turn) });
            }
            line::arrange(&mut turn.mistakes, files);
            Err((turn.mistakes, turn.learnt))
        })
    };
    // Radius and orders are judged when all have moved, so a move that the program chose may fail only then.
    // That is no mistake of the player's: the unit stays, and is listed if it is left behind.
    let (mut mistakes, mut learnt) = (Vec::new(), Learnt::default());
    for _ in 0..ATTEMPTS {
        let before = learnt.held.len();
        match attempt(learnt) {
            Ok(compiled) => return Ok(compiled),
            Err(failed) => (mistakes, learnt) = failed,
        }
        if learnt.held.len() == before {
            break;
        }
    }
    Err(mistakes)
}

/// Plays the command phase and the moves of these files, and hands the turn on as it then stands.
pub fn rehearse<T>(
    battle: &Battle,
    desk: &Desk<'_, Battle>,
    files: &[OrderFile],
    learnt: Learnt,
    then: impl FnOnce(Turn<'_, '_>) -> T,
) -> T {
    rehearse_given(battle, desk, files, learnt, None, |mut turn, defaults| {
        turn.move_by_default(defaults);
        turn.comply(&|_| true);
        then(turn)
    })
}

/// The same up to where a further line would be played, with the lines that would come after it.
/// If that line is for a `next` unit, the files' last line holds its place.
pub fn rehearse_given<T>(
    battle: &Battle,
    desk: &Desk<'_, Battle>,
    files: &[OrderFile],
    learnt: Learnt,
    next: Option<UnitId>,
    then: impl for<'l> FnOnce(Turn<'l, '_>, Defaults<'l>) -> T,
) -> T {
    let rehearsal = Rehearsal::new(battle, desk.position);
    let names = names(&rehearsal.before);
    let (mut lines, mut mistakes) = line::read(files);
    // It is not read, as a brigade's leader who is told to stand would halt all his men.
    let placeholder = next.and_then(|unit| Some((lines.pop()?, unit)));
    let mut statements =
        line::statements(&mut lines, &mut mistakes, |line| parse(line, &rehearsal.before, &names));
    statements.extend(placeholder.iter().map(|(line, unit)| {
        let (who, steps) = (vec![Scope::Unit(*unit)], Vec::new());
        (line, Statement::Sortie(Sortie { condition: None, who, steps, yields: false }))
    }));
    crate::orders::carried::drop_overruled(&mut statements, desk.memo, Statement::movers);
    let mut turn = Turn {
        desk,
        names: &names,
        statements: &statements,
        standing: Standing::read(desk.standing, &rehearsal.before),
        rehearsal,
        sources: Vec::new(),
        memo: Vec::new(),
        mistakes,
        thwarted: SortedSet::new(),
        learnt,
    };
    turn.command();
    let defaults = turn.movement();
    then(turn, defaults)
}

impl<'l> Turn<'l, '_> {
    pub fn refuse(&mut self, line: Option<&Line<'_>>, mistake: Mistake) {
        self.mistakes.push(match line {
            Some(line) => line.blame(mistake),
            None => line::omission(mistake),
        });
    }

    pub fn try_add(
        &mut self,
        line: Option<&'l Line<'l>>,
        order: Order,
    ) -> Result<(), Box<Mistake>> {
        self.rehearsal.add(order).map(|()| self.sources.push(line))
    }

    pub fn add(&mut self, line: Option<&'l Line<'l>>, order: Order) {
        if let Err(refusal) = self.try_add(line, order) {
            self.refuse(line, *refusal);
        }
    }

    fn pause(&self) -> Option<&'l Line<'l>> {
        let pauses =
            |(_, statement): &&Typed<'_>| matches!(statement, Statement::Command(Order::Pause));
        self.statements.iter().find(pauses).map(|(line, _)| *line)
    }

    /// The command phase comes first, wherever its lines were typed.
    fn command(&mut self) {
        self.end_silence();
        let owed = self.desk.ledger.map_or(&[][..], |ledger| &ledger.claims);
        owed.iter().for_each(|claim| self.add(None, Order::Claim(*claim)));
        for (line, statement) in self.statements {
            match statement {
                Statement::Command(Order::Pause) => {}
                Statement::Command(Order::Claim(claim)) if owed.contains(claim) => {}
                Statement::Command(order) => self.add(Some(line), order.clone()),
                Statement::Standing(instruction) => self.standing.add(instruction),
                Statement::Rescind(scope) => self.standing.rescind(*scope),
                _ => {}
            }
        }
        self.unmask();
        if let Some(line) = self.pause() {
            self.add(Some(line), Order::Pause);
        }
    }

    /// Adds the fire orders, runs every check that is left, and gives the strict orders.
    fn conclude(&mut self) -> Orders {
        let battle = self.rehearsal.before.battle;
        self.excuse_the_thwarted();
        self.instruct();
        let sealed = self.sealed().collect_vec();
        let orders = Orders {
            public: self
                .rehearsal
                .orders()
                .map(|(_, order)| order.spell(&battle.roster))
                .collect_vec(),
            secret: sealed.iter().map(|(_, order)| order.spell(&battle.roster)).collect_vec(),
            standing: self.standing.spell(battle),
            memo: self.memo.clone(),
        };
        let mut mistakes = self.rehearsal.finish();
        if mistakes.is_empty() && self.mistakes.is_empty() {
            mistakes = battle.check(self.desk.position, &orders.public).err().unwrap_or_default();
        }
        mistakes.extend(self.owner_s_check(&orders, mistakes.is_empty()));
        for mistake in mistakes {
            self.hold_back(mistake.at);
            let line = match mistake.at {
                At::Public(number) => self.sources.get(number).copied().flatten(),
                At::Secret(number) => sealed.get(number).map(|(line, _)| *line),
                At::Standing(_) | At::Turn => None,
            };
            self.refuse(line, mistake);
        }
        orders
    }

    /// Notes the units of a faulty order, if a manoeuvre chose it for them.
    fn hold_back(&mut self, at: At) {
        let At::Public(number) = at else { return };
        let Some(Some(source)) = self.sources.get(number) else { return };
        let chosen = self.statements.iter().position(|(line, statement)| {
            std::ptr::eq(*line, *source) && matches!(statement, Statement::Manoeuvre { .. })
        });
        if let Some((statement, (_, Order::March(march)))) =
            chosen.zip(self.rehearsal.orders().nth(number))
        {
            self.learnt.held.extend(&march.units);
            self.learnt.sound.remove(&statement);
        }
    }

    /// The lines for the envelope.
    pub fn sealed(&self) -> impl Iterator<Item = (&'l Line<'l>, &'l SecretOrder)> + use<'l> {
        self.statements.iter().filter_map(|(line, statement)| match statement {
            Statement::Secret(order) => Some((*line, order)),
            _ => None,
        })
    }

    fn instruct(&mut self) {
        let mut own = Vec::new();
        for (line, statement) in self.statements {
            let Statement::Doctrine { instruction, aimed } = statement else { continue };
            own.push(instruction);
            let added = self.try_add(Some(line), Order::Doctrine(instruction.clone()));
            let units = covered(self.rehearsal.field(), instruction.scope);
            let aimed = *aimed && !units.iter().any(|unit| self.thwarted.contains(unit));
            let aim = |()| if aimed { check_aim(&self.rehearsal, instruction) } else { Ok(()) };
            if let Err(refusal) = added.and_then(aim) {
                self.refuse(Some(line), *refusal);
            }
        }
        if !self.desk.position.phase.is_deployment() && !self.rehearsal.is_paused() {
            for instruction in self.standing.in_play(&self.rehearsal, &own) {
                self.add(None, Order::Doctrine(instruction));
            }
        }
    }

    /// What the ledger has against the turn. If the public orders are not sound it cannot take them
    /// whole, so the sealed orders and the moves are then judged apart.
    fn owner_s_check(&self, orders: &Orders, sound: bool) -> Vec<Mistake> {
        let (field, position) = (self.rehearsal.field(), self.desk.position);
        if let Some(ledger) = self.desk.ledger.filter(|_| sound && self.mistakes.is_empty()) {
            return field.battle.write_checked(ledger, position, orders).err().unwrap_or_default();
        }
        let command = self.rehearsal.orders().zip(&orders.public).filter(|((_, order), _)| {
            matches!(order, Order::Claim(_) | Order::Variant(_) | Order::Pause)
        });
        let public = command.map(|(_, line)| line.clone()).collect_vec();
        let apart = Orders { public, secret: orders.secret.clone(), ..Orders::default() };
        let written =
            field.battle.write(self.desk.ledger.unwrap_or(&Ledger::default()), position, &apart);
        let mut mistakes = written.err().unwrap_or_default();
        mistakes.retain(|mistake| matches!(mistake.at, At::Secret(_)));
        let moves = !position.phase.is_deployment() && self.pause().is_none();
        if let Some(ledger) = self.desk.ledger.filter(|_| moves) {
            mistakes.extend(ledger.breaches(&self.rehearsal, &self.overridden()));
        }
        mistakes
    }

    /// The commands that the turn frees from their orders.
    pub fn overridden(&self) -> SortedSet<FormationId> {
        let overrides =
            self.sealed().filter(|(_, order)| matches!(order, SecretOrder::Override(..)));
        overrides.map(|(_, order)| order.formation()).collect()
    }
}

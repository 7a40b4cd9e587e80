//! Typed files into a turn: each statement is tried on the field, and each refusal laid at the
//! line that was typed.

use super::parse::{Statement, parse};
use super::route::{Errand, Way, escort, places, plot, post};
use super::scope::{covered, handle};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::orders::carried::drop_overruled;
use crate::orders::line::{self, Line};
use crate::orders::reader::Facing;
use crate::orders::standing::{self, Standing, same_matter};
use crate::orders::team::Commanders;
use crate::orders::{Compiled, Desk, OrderFile, QuotedMistake};
use crate::rule_sets::fire_and_fury::report::odds::hindrance;
use crate::rule_sets::fire_and_fury::report::words::{called, names};
use crate::rule_sets::fire_and_fury::report::{self, by_formation};
use crate::rule_sets::fire_and_fury::rules::turn::{self, March, Order, Play};
use crate::rule_sets::fire_and_fury::rules::{
    Arm, Battle, Field, Form, Phase, Status, maneuver, movement,
};
use crate::rules::{Chain, Instruction, Mistake, Orders, Precept, Scope, Target, UnitId, refuse};
use crate::sorted::{SortedMap, SortedSet};
use crate::view::Section;
use crate::view::words::{grouped, line as sentence, section};

/// A formation has arrived when all its brigades are within so many hexes of its goal.
const GATHERED: u32 = 4;

/// A statement, and the line that it was typed on.
type Typed<'l> = (&'l Line<'l>, Statement);

/// A turn being put together.
pub struct Turn<'l, 'a> {
    statements: &'l [Typed<'l>],
    pub play: Play<'a>,
    orders: Vec<Order>,
    standing: Standing,
    memo: Vec<String>,
    pub mistakes: Vec<QuotedMistake>,
    /// The line that told each unit to move or stand.
    ordered: SortedMap<UnitId, &'l Line<'l>>,
    /// Units whose line was refused. What they then fail to do is no further mistake.
    thwarted: SortedSet<UnitId>,
}

pub fn compile(
    battle: &Battle,
    desk: &Desk<'_, Battle>,
    files: &[OrderFile],
) -> Result<Compiled, Vec<QuotedMistake>> {
    rehearse(battle, desk, files, |mut turn| {
        turn.play.end_moves();
        turn.instruct();
        if !turn.mistakes.is_empty() {
            line::arrange(&mut turn.mistakes, files);
            return Err(turn.mistakes);
        }
        let orders = Orders {
            public: turn.orders.iter().map(|order| order.spell(&battle.roster)).collect_vec(),
            secret: Vec::new(),
            standing: turn.standing.spell(battle),
            memo: turn.memo.clone(),
        };
        Ok(Compiled { orders, preview: turn.preview() })
    })
}

/// Plays the moves of these files, and hands the turn on as it then stands.
pub fn rehearse<'a, T>(
    battle: &'a Battle,
    desk: &Desk<'_, Battle>,
    files: &[OrderFile],
    then: impl FnOnce(Turn<'_, 'a>) -> T,
) -> T {
    let play = Play::new(battle, desk.position);
    let known = report::names::names(&play.field);
    let (mut lines, mut mistakes) = line::read(files);
    let mut statements =
        line::statements(&mut lines, &mut mistakes, |line| parse(line, &play.field, &known));
    drop_overruled(&mut statements, desk.memo, Statement::movers);
    let mut turn = Turn {
        statements: &statements,
        standing: in_force(&play.field, desk.standing),
        play,
        orders: Vec::new(),
        memo: Vec::new(),
        mistakes,
        ordered: SortedMap::new(),
        thwarted: SortedSet::new(),
    };
    turn.movement();
    then(turn)
}

/// The standing orders of the last envelope that still have somebody to obey them.
pub fn in_force(field: &Field<'_>, lines: &[String]) -> Standing {
    Standing::of(lines, field.battle, |unit| field[unit].status == Status::Gone)
}

/// Standing orders as a player would type them.
pub fn standing_lines(field: &Field<'_>, standing: &Standing) -> Vec<String> {
    standing::lines(field, &standing.0, |scope| handle(field, scope))
}

/// The units that a statement gives something to do this turn.
fn subjects(field: &Field<'_>, statement: &Statement) -> Vec<UnitId> {
    match *statement {
        Statement::Move { who, .. } => covered(field, who),
        Statement::Doctrine { ref instruction, .. }
            if !matches!(instruction.scope, Scope::All | Scope::Arm(_)) =>
        {
            covered(field, instruction.scope)
        }
        _ => Vec::new(),
    }
}

impl<'l> Turn<'l, '_> {
    fn add(&mut self, order: Order) -> Result<(), Box<Mistake>> {
        self.play.obey(&order).map(|()| self.orders.push(order))
    }

    fn movement(&mut self) {
        let before = self.play.field.clone();
        let mut commanders = Commanders::default();
        for (line, statement) in self.statements {
            let units = subjects(&before, statement);
            if let Some(mistake) = commanders.order(line, &units, |unit| called(&before, unit)) {
                self.mistakes.push(mistake);
                self.thwarted.extend(units);
                continue;
            }
            let Statement::Move { who, errand, lasting } = statement else { continue };
            let outcome = turn::check_phase(&self.play.field).and_then(|()| match *who {
                Scope::Unit(unit) => self.send(line, unit, errand, *lasting),
                _ => self.send_all(line, *who, errand, *lasting),
            });
            match outcome {
                Ok(()) => self.memo.extend(self.unfinished(*who, errand).filter(|_| *lasting)),
                Err(refusal) => {
                    self.thwarted.extend(units);
                    self.mistakes.push(line.blame(*refusal));
                }
            }
        }
    }

    /// One unit's line. A `lasting` one waits out a turn in which the unit may not move.
    fn send(
        &mut self,
        line: &'l Line<'l>,
        unit: UnitId,
        errand: &Errand,
        lasting: bool,
    ) -> Result<(), Box<Mistake>> {
        let field = &self.play.field;
        if let Some(first) = self.ordered.insert(unit, line) {
            return Err(moved_already(&called(field, unit), first));
        }
        if lasting && movement::allowance(field, &March::of(unit)).is_err() {
            return Ok(());
        }
        let Some(march) = plot(field, unit, errand)? else { return Ok(()) };
        let found = !matches!(errand.way, Some(Way::Path(_)));
        let aim = march.charge.or(march.path.last().copied()).filter(|_| found);
        let aim = aim.map(|hex| (hex, field.battle.board.label(hex)));
        self.add(Order::March(march)).map_err(|refusal| match aim {
            // The hex at fault is on a path that he did not type, so point at the one that he did.
            Some((hex, label)) if refusal.rule == "4.1" => {
                let mut refusal = refusal.marking(hex, "");
                if errand.attach.is_none() {
                    refusal.remedy += &format!("; `advance to {label}` goes as far as it can");
                }
                refusal
            }
            _ => refusal,
        })
    }

    /// Whether a line about fewer units than this scope's tells a unit to move or stand.
    fn is_reserved(&self, unit: UnitId, scope: Scope) -> bool {
        let field = &self.play.field;
        let scopes = || field.scopes(unit).take_while(|own| *own != scope);
        self.statements.iter().any(|(_, statement)| {
            matches!(statement, Statement::Move { who, .. } if scopes().any(|own| own == *who))
        })
    }

    /// A line for several units. Each does as much of it as it may; only if none may is it refused.
    fn send_all(
        &mut self,
        line: &'l Line<'l>,
        who: Scope,
        errand: &Errand,
        lasting: bool,
    ) -> Result<(), Box<Mistake>> {
        let field = &self.play.field;
        let mut units = covered(field, who);
        if units.is_empty() && !lasting {
            let due = field
                .army(field.position.side)
                .filter(|unit| field.scopes(*unit).any(|own| own == who));
            let why = due.filter_map(|unit| maneuver::pace(field, unit).err()).next();
            return Err(why
                .unwrap_or_else(|| refuse("4.1", "you have no such units", "leave the line out")));
        }
        units.retain(|unit| !self.is_reserved(*unit, who));
        let earlier = units.iter().find_map(|unit| self.ordered.get(unit));
        let repeated = earlier.map(|first| moved_already(&handle(field, who), first));
        units.retain(|unit| !self.ordered.contains_key(unit));
        let goals = match errand.way {
            Some(Way::Toward { goal, by_road }) => places(field, &units, goal, by_road)
                .into_iter()
                .map(|(unit, goal)| (unit, Some((goal, by_road))))
                .collect_vec(),
            _ => units.iter().map(|unit| (*unit, None)).collect_vec(),
        };
        let (mut obeyed, mut excuse) = (false, None);
        for (unit, goal) in goals {
            let field = &self.play.field;
            let is_guns = field.card(unit).arm == Arm::Battery;
            let escort = is_guns.then(|| escort(field, unit, &units)).flatten();
            let goal = goal.map(|(goal, by_road)| (escort.unwrap_or(goal), by_road));
            let Some(errand) = share(field, unit, errand, goal) else { continue };
            let march = plot(field, unit, &errand);
            match march
                .and_then(|march| march.map_or(Ok(()), |march| self.add(Order::March(march))))
            {
                Ok(()) => obeyed = true,
                Err(refusal) => excuse = excuse.or(Some(refusal)),
            }
            self.ordered.insert(unit, line);
        }
        repeated.or(excuse.filter(|_| !lasting)).filter(|_| !obeyed).map_or(Ok(()), Err)
    }

    /// A journey as the memo keeps it, unless it has arrived or met the enemy.
    fn unfinished(&self, who: Scope, errand: &Errand) -> Option<String> {
        let field = &self.play.field;
        let Some(Way::Toward { goal, by_road }) = errand.way else { return None };
        let mut units = covered(field, who);
        let alone = matches!(who, Scope::Unit(_));
        units.retain(|unit| alone || field.card(*unit).arm != Arm::Leader);
        let near = |unit: &UnitId| {
            let slack =
                if alone { u32::from(field.crowder(*unit, goal).is_some()) } else { GATHERED };
            field[*unit].hex.is_some_and(|hex| hex.distance(goal) <= slack)
                || field[*unit].status == Status::Gone
        };
        if units.iter().all(near) || units.iter().any(|unit| field.is_engaged(*unit)) {
            return None;
        }
        let (verb, goal) =
            (if by_road { "march" } else { "advance" }, field.battle.board.label(goal));
        let face = match errand.face {
            Some(Facing::Side(way)) => format!(" face {way}"),
            _ => String::new(),
        };
        Some(format!("{} {verb} to {goal}{face} until arrived", handle(field, who)))
    }

    /// Adds the fire orders. Of the standing orders the turn shows only those that it leaves as
    /// they were, which the opponent has seen; new ones stay hidden until he has moved.
    fn instruct(&mut self) {
        let side = self.play.field.position.side;
        let mut seen = self.standing.0.clone();
        for (line, statement) in self.statements {
            let outcome = match statement {
                Statement::Move { .. } => Ok(()),
                Statement::Rescind(scope) => {
                    self.standing.rescind(*scope);
                    Ok(())
                }
                Statement::Standing(instruction) => {
                    self.standing.add(instruction);
                    turn::check_instruction(&self.play.field, instruction, side)
                }
                Statement::Doctrine { instruction, aimed } => {
                    seen.retain(|old| !same_matter(old, instruction));
                    let added = self.add(Order::Doctrine(instruction.clone()));
                    added.and_then(|()| if *aimed { self.check_aim(instruction) } else { Ok(()) })
                }
            };
            self.mistakes.extend(outcome.err().map(|refusal| line.blame(*refusal)));
        }
        seen.retain(|old| self.standing.0.contains(old));
        for instruction in seen {
            // Refused only in a deployment, which has no fire for them to govern.
            self.add(Order::Doctrine(instruction)).ok();
        }
    }

    /// Refuses an order to fire that nobody could carry out.
    fn check_aim(&self, instruction: &Instruction) -> Result<(), Box<Mistake>> {
        let field = &self.play.field;
        let Precept::Fire(targets, _) = &instruction.precept else { return Ok(()) };
        let units = covered(field, instruction.scope);
        let why_not = |unit: UnitId, target: Target| match target {
            Target::Unit(target) => hindrance(field, unit, target),
            Target::Hex(hex) => {
                match field.occupant(hex).filter(|_| field.is_hostile(hex, field.position.side)) {
                    Some(target) => hindrance(field, unit, target),
                    None => Some("no enemy troops or guns are there".to_owned()),
                }
            }
        };
        let can = |unit: &UnitId| {
            self.thwarted.contains(unit)
                || targets.iter().any(|target| why_not(*unit, *target).is_none())
        };
        let Some(&first) = targets.first().filter(|_| !units.iter().any(can)) else {
            return Ok(());
        };
        let alone = match units[..] {
            [unit] => Some((called(field, unit), why_not(unit, first).unwrap_or_default())),
            _ => None,
        };
        Err(standing::no_aim("6.1", field, alone, first))
    }

    fn preview(&self) -> Vec<Section> {
        let field = &self.play.field;
        let idle = field.army(field.position.side).filter(|unit| {
            let waiting =
                field.card(*unit).arm.is_brigade() || field[*unit].status == Status::Ready;
            field.position.phase == Phase::Maneuver
                && waiting
                && !field.has_moved(*unit)
                && maneuver::pace(field, *unit).is_ok()
        });
        let idle = grouped(idle.map(|unit| (field[unit].hex.is_some(), unit))).into_iter().map(
            |(present, units)| {
                let what = if present {
                    "Free to move, and standing still"
                } else {
                    "Ready to enter, and waiting"
                };
                sentence(format!("{what}: {}", names(field, &units)))
            },
        );
        let mut sections = vec![
            section("Moves", by_formation(field, self.play.events.iter())),
            section("Left behind", idle.collect_vec()),
            section("Carried to the next draft", self.memo.iter().map(sentence).collect_vec()),
            section(
                "Standing orders",
                standing_lines(field, &self.standing).iter().map(sentence).collect_vec(),
            ),
        ];
        sections.retain(|section| !section.entries.is_empty());
        sections
    }
}

fn moved_already(name: &str, first: &Line<'_>) -> Box<Mistake> {
    let cause = format!("{name} has its move already, on line {}", first.number);
    refuse("4.1", cause, "put all that it does on one line")
}

/// One unit's share of a formation's errand; none if it means nothing to it.
fn share(
    field: &Field<'_>,
    unit: UnitId,
    errand: &Errand,
    goal: Option<(Hex, bool)>,
) -> Option<Errand> {
    let arm = field.card(unit).arm;
    let way = |(goal, by_road)| Way::Toward { goal, by_road };
    match arm {
        Arm::Gunboat => None,
        Arm::Leader if field[unit].attached.is_some() => None,
        Arm::Leader => Some(Errand {
            way: Some(way((goal.and(post(field, unit))?, false))),
            ..Errand::default()
        }),
        _ => {
            let before = errand.before.filter(|form| Form::of(arm).contains(form));
            let own = Errand { before, way: goal.map(way), ..errand.clone() };
            (own != Errand::default() || *errand == own).then_some(own)
        }
    }
}

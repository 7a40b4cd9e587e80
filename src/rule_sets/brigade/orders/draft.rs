//! The file that a player starts from: notes on his army, and a legal turn.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::compile::{Turn, compile, rehearse};
use super::comply::{answers_for, holder};
use super::preview::standing_lines;
use super::reader::handle;
use super::roll_call::{WATCHFUL, may_recover, place, quiet_brigade, row};
use super::statement::{Statement, covered};
use super::unmasking;
use crate::names::Among;
use crate::orders::{Desk, OrderFile};
use crate::rule_sets::brigade::report::names::names;
use crate::rule_sets::brigade::report::words::{Naming, any_of};
use crate::rule_sets::brigade::report::{force_name, page};
use crate::rule_sets::brigade::rules::battle::Start;
use crate::rule_sets::brigade::rules::command::{self, Book, Goal, Ledger, Setback};
use crate::rule_sets::brigade::rules::turn::{Action, March};
use crate::rule_sets::brigade::rules::{
    Battle, Field, FormationId, Level, Optional, Phase, State, Status, UnitId, chain, deployment,
    movement, radius, special,
};
use crate::rules::Scope;
use crate::text::plain;
use crate::view::layout::comment;
use crate::view::words::{capital, count, list};
use crate::view::{Entry, Narrator};

/// More reinforcements than this go by their formations.
const NAMED_SINGLY: usize = 8;

pub fn draft(
    battle: &Battle,
    desk: &Desk<'_, Battle>,
    formation: Option<&str>,
) -> Result<String, String> {
    let field = Field::new(battle, desk.position);
    if desk.position.phase == Phase::Over {
        return Err("the battle is over".into());
    }
    let only = formation.map(|name| find(&field, name)).transpose()?;
    let carried = [desk.memo, &unmasking::due(&field, desk)].concat();
    let write = |only, carry| {
        let memo = if carry { carried.join("\n") } else { String::new() };
        rehearse(battle, desk, &[file(memo)], Default::default(), |turn| {
            Draft::new(turn, only).write()
        })
    };
    let whole = write(None, true);
    if carried.is_empty() || compile(battle, desk, &[file(whole.clone())]).is_ok() {
        return Ok(if only.is_some() { write(only, true) } else { whole });
    }
    let dropped: String = carried.iter().map(|line| format!("# {}\n", plain(line))).collect();
    Ok(format!("{}\n# These cannot all go on this turn:\n{dropped}", write(only, false)))
}

fn file(text: String) -> OrderFile {
    OrderFile { name: "draft".into(), text }
}

fn find(field: &Field<'_>, name: &str) -> Result<FormationId, String> {
    let own = Among::Army(field.position().side);
    Ok(names(field).find(&field.battle.board, name, own)?.formation()?)
}

struct Draft<'l, 'a> {
    turn: Turn<'l, 'a>,
    /// As the command phase leaves it.
    field: Arc<Field<'a>>,
    only: Option<FormationId>,
    /// The live lines, each with the formation that it is written under.
    live: Vec<(FormationId, String)>,
    /// The moves that `comply` makes if no other line is added.
    compelled: Vec<March>,
    /// The troops that may recover stragglers.
    resting: BTreeSet<UnitId>,
    text: String,
}

impl<'l, 'a> Draft<'l, 'a> {
    fn new(mut turn: Turn<'l, 'a>, only: Option<FormationId>) -> Self {
        let field = turn.rehearsal.commanded();
        let mut live = Vec::new();
        for (line, statement) in turn.statements {
            let Statement::Manoeuvre { manoeuvre, .. } = statement else { continue };
            let home = match manoeuvre.who {
                Scope::Formation(formation) => formation,
                Scope::Unit(unit) => field.card(unit).formation,
                Scope::All | Scope::Arm(_) => continue,
            };
            if !manoeuvre.has_arrived(&field) {
                live.push((home, plain(line.text)));
            }
        }
        let compelled = turn.compel(&|_| true);
        let moving = !field.position().phase.is_deployment();
        let trains = if moving { turn.rehearsal.march_trains() } else { Vec::new() };
        for march in trains {
            let &[train] = &march.units[..] else { continue };
            let deeds = march.actions.iter().map(|action| match action {
                Action::Move(path) => format!("move {}", field.labels(path.clone())),
                _ => "exit".to_owned(),
            });
            let (who, deeds) = (handle(turn.names, Scope::Unit(train)), deeds.collect::<Vec<_>>());
            let line = format!("{who} {} unless moved  # toward the nearest exit", deeds.join(" "));
            live.push((field.card(train).formation, line));
        }
        let resting = if moving { may_recover(&field, turn.desk) } else { BTreeSet::new() };
        Draft { turn, field, only, live, compelled, resting, text: String::new() }
    }

    fn write(mut self) -> String {
        let (battle, position) = (self.field.battle, self.turn.desk.position);
        let side = capital(position.side.id());
        let deploying = position.phase.is_deployment();
        let moment = if deploying { "deployment".to_owned() } else { position.time.to_string() };
        self.note(0, &format!("{}: {side}, {moment}", battle.title));
        if deploying {
            self.deployment_help()
        } else {
            self.help()
        }
        self.news();
        let roster = &battle.roster;
        let own = roster.formations().filter(|formation| roster[*formation].side == position.side);
        let tops: Vec<_> = match self.only {
            Some(only) => vec![only],
            None => own
                .filter(|top| roster[*top].parent.is_none() || chain::is_command(&self.field, *top))
                .collect(),
        };
        for top in tops {
            self.formation(top, 0);
        }
        self.comply();
        self.standing();
        self.text
    }

    /// A comment, indented by so many steps.
    fn note(&mut self, depth: usize, untrusted: &str) {
        self.text.push_str(&comment(depth, untrusted));
    }

    /// A line that the player makes live by deleting its first character.
    fn offer(&mut self, untrusted: &str) {
        self.text.push_str(&format!("#{}\n", plain(untrusted)));
    }

    fn entry(&mut self, depth: usize, entry: &Entry) {
        self.note(depth, &entry.line);
        entry.details.iter().for_each(|detail| self.note(depth + 1, detail));
    }

    fn help(&mut self) {
        self.text.push_str(
            "# A unit with no order stands, and fires at the best target it has.\n\
             #   DIVISION advance to HEX          DIVISION march to HEX until arrived\n\
             #   UNIT move to HEX face se         UNIT assault HEX    UNIT fire ENEMY\n\
             #   order CORPS attack HEX \"why\"     standing guns hold-fire beyond 3\n\
             # Delete the # before a line such as `#X march to ...` to give it.\n",
        );
        let examples = [
            (Optional::Breastworks, "DIVISION dig face se"),
            (Optional::LeadersDig, "initiative CORPS entrench"),
            (Optional::HiddenMarches, "order CORPS attack HEX via HEX secretly"),
        ];
        let battle = self.field.battle;
        for (_, line) in examples.iter().filter(|(rule, _)| battle.plays(*rule)) {
            self.note(0, &format!("An option of this game allows `{line}`."));
        }
        if self.field.position().phase == Phase::Resumed {
            self.note(0, "The command phase is over: this step moves and fires.");
        }
    }

    fn deployment_help(&mut self) {
        let (field, position) = (&self.field, self.turn.desk.position);
        if position.resumes.is_some() {
            let words = "The units stand where they stood. Enter the order that each corps, or \
                         division on a goal, was following: `holds FORMATION attack HEX`.";
            return self.note(0, words);
        }
        let variants =
            field.battle.variants.iter().filter(|(_, variant)| variant.side == position.side);
        let variants = variants.filter(|_| self.only.is_none()).map(|(name, variant)| {
            format!("variant {name} # gives the enemy {} VP: {}", variant.cost, variant.title)
        });
        let variants: Vec<_> = variants.collect();
        self.text.push_str(
            "# As it stands, this file takes the set-up below. Any unit may turn\n\
             # (`UNIT face se`), and one with a #line may be placed elsewhere: delete\n\
             # the # and change the hex.\n",
        );
        if let Some(orders) = special::opening_orders(&self.field, position.side) {
            let (accepted, delayed) = (count(orders.accepted, "order"), orders.delayed);
            let words = format!(
                "You may write {accepted} held from the start (`holds CORPS attack HEX`), and \
                 {delayed} on a short delay (`order CORPS attack HEX`)."
            );
            self.note(0, &words);
        }
        if command::may_preset(&self.field) {
            let words = "You may write any orders before the battle, at no cost and accepted at \
                         once (`order CORPS attack HEX`).";
            self.note(0, words);
        }
        if !variants.is_empty() {
            self.text.push_str("\n# Variants that you may choose:\n");
            variants.iter().for_each(|variant| self.offer(variant));
        }
    }

    /// This turn's secret rolls, and the enemy's loose cannons.
    fn news(&mut self) {
        let (battle, desk) = (self.field.battle, self.turn.desk);
        for section in battle.tell_secrets(desk.position, &Ledger::default(), desk.news) {
            self.text.push('\n');
            self.note(0, &format!("{}:", section.heading));
            section.entries.iter().for_each(|entry| self.entry(1, entry));
        }
        let hints: Vec<_> = special::hints(&self.field).collect();
        if !hints.is_empty() && self.only.is_none() && !desk.position.phase.is_deployment() {
            self.text.push_str("\n# Special orders that are open to you:\n");
            hints.iter().for_each(|hint| self.note(1, hint));
        }
        let choices = desk
            .ledger
            .map(|ledger| special::open_choices(&self.field, ledger))
            .unwrap_or_default();
        if !choices.is_empty() && self.only.is_none() {
            self.text.push_str("\n# Secret choices that are open to you:\n");
            for choice in choices {
                self.offer(&format!("choose {} # {}", choice.name, choice.title));
            }
        }
        let loose = battle.roster.formations().filter(|formation| {
            battle.roster[*formation].side != desk.position.side
                && desk.position[*formation].loose_cannon
        });
        for formation in loose.filter(|_| self.only.is_none()).collect::<Vec<_>>() {
            let (name, id) = (self.field.formation_titled(formation), &battle.roster[formation].id);
            self.text.push('\n');
            self.note(0, &format!("The enemy's {name} has a loose cannon. You write its order, now or never: `attack HEX`, `move HEX` or `defend HEX`."));
            let here = self.field.headquarters_hex(formation).map(|hex| self.field.label(hex));
            here.iter().for_each(|here| self.offer(&format!("cannon {id} defend {here}")));
        }
    }

    fn handle(&self, scope: Scope) -> String {
        handle(self.turn.names, scope)
    }

    /// A formation, and its parts that have no order of their own.
    fn formation(&mut self, formation: FormationId, depth: usize) {
        let field = Arc::clone(&self.field);
        let card = field.formation(formation);
        let awaited = card.lone.is_some_and(|unit| field[unit].hex.is_none());
        let (whole, command) = (self.only.is_some(), chain::command_over(&field, formation));
        // A corps whose only troops here have orders of their own needs no heading.
        let serves = |unit: UnitId| {
            !matches!(field[unit].status, Status::Absent | Status::Gone)
                && (whole || chain::command_of(&field, unit) == command)
        };
        if !field.members(formation).any(serves) || awaited {
            return;
        }

        let parts = field.parts(formation).filter(|part| {
            field.formation(*part).lone.is_none() && (whole || !chain::is_command(&field, *part))
        });
        let any = |part: FormationId, status| {
            field.members(part).any(|unit| field[unit].status == status)
        };
        // Those who are all off the map are told of together, as far as they will come on together.
        let (folded, parts): (Vec<_>, Vec<_>) = parts.partition(|part| {
            !whole
                && card.level < Level::Army
                && !any(formation, Status::Present)
                && (field.is_led_brigade(*part) || !any(formation, Status::Ready))
        });
        let depth = if chain::is_command(&field, formation) { 0 } else { depth };
        if depth == 0 {
            self.text.push('\n');
        }
        let mut heading = self.heading(formation);
        let deploying = field.position().phase.is_deployment();
        let brief = (!whole && !deploying)
            .then(|| quiet_brigade(&field, formation, &self.resting))
            .flatten();
        match &brief {
            Some(brief) if chain::is_command(&field, formation) => {
                heading.details.push(brief.clone())
            }
            Some(brief) => heading.line += &format!(": {brief}"),
            None => {}
        }
        heading.details.extend(self.duties(formation));
        self.entry(depth, &heading);
        let mut units = field.own_units(formation);
        if brief.is_none() {
            self.units(depth + 1, &units);
        }
        units.extend(folded.iter().flat_map(|part| field.members(*part)));
        self.arrivals(depth + 1, formation, &units);
        let is_here = |home: FormationId| {
            home == formation || field.upwards(home).any(|above| folded.contains(&above))
        };
        for (_, line) in self.live.extract_if(.., |(home, _)| is_here(*home)) {
            self.text.push_str(&format!("{line}\n"));
        }
        parts.into_iter().for_each(|part| self.formation(part, depth + 1));
        self.offer_advance(formation);
        unmasking::offers(&field, self.turn.desk, formation).iter().for_each(|it| self.offer(it));
    }

    fn heading(&self, formation: FormationId) -> Entry {
        let (field, card) = (&self.field, self.field.formation(formation));
        let title = capital(&field.formation_titled(formation));
        let on_map = card.leader.is_some_and(|leader| field[leader].hex.is_some());
        let blank = Book::default();
        let book = self.turn.desk.ledger.map(|ledger| ledger.book(field, formation));
        let line = match book {
            _ if card.level == Level::Army
                && on_map
                && field.position().phase == Phase::Command =>
            {
                format!(
                    "{title}: {}",
                    count(command::command_points(field, formation), "command point")
                )
            }
            Some(book) if book.is_some() || chain::is_command(field, formation) => {
                return page(field, formation, book.unwrap_or(&blank));
            }
            _ => title,
        };
        Entry { line, details: Vec::new() }
    }

    /// The units on the map that belong directly to a formation: the staff in one line, and the rest
    /// in one each unless nothing is happening to them.
    fn units(&mut self, depth: usize, units: &[UnitId]) {
        let field = &self.field;
        let present = units.iter().copied().filter(|unit| field[*unit].hex.is_some());
        let (fighters, staff): (Vec<_>, Vec<_>) =
            present.partition(|unit| field.card(*unit).kind.fights());
        let deploying = field.position().phase.is_deployment();
        let busy = |unit: &UnitId| {
            field.gap_to_enemy(*unit) <= WATCHFUL
                || field[*unit].state != State::Normal
                || radius::stray_from(field, *unit).is_some()
                || field[*unit].no_ammunition
        };
        let unfold = self.only.is_some() || (!deploying && fighters.iter().any(busy));
        let brief = |unit: &UnitId| {
            let card = field.card(*unit);
            let name = match card.id.rsplit_once('/') {
                Some((_, post @ ("hq" | "wagon"))) => post,
                _ => field.name(*unit),
            };
            format!("{name} {}", place(field, *unit))
        };
        let folded = staff.iter().chain(fighters.iter().filter(|_| !unfold));
        let folded = folded.map(brief).collect::<Vec<_>>().join(", ");
        let rows: Vec<_> = fighters
            .iter()
            .filter(|_| unfold)
            .map(|unit| row(field, *unit, &self.resting))
            .collect();
        let free = fighters.iter().chain(&staff).filter(|_| deploying);
        let free: Vec<_> = free.filter_map(|unit| self.free_set_up(*unit)).collect();
        if !folded.is_empty() {
            self.note(depth, &folded);
        }
        for row in rows {
            self.text.push_str(&format!("# {}{row}\n", "  ".repeat(depth)));
        }
        free.iter().for_each(|line| self.offer(line));
    }

    /// The line that would set a unit up elsewhere, if the scenario lets it.
    fn free_set_up(&self, unit: UnitId) -> Option<String> {
        let field = &self.field;
        let zone = match &deployment::force_of(field, unit)
            .filter(|_| field.position().resumes.is_none())?
            .start
        {
            Start::Within(range, centre) => format!("within {range} of {}", field.label(*centre)),
            Start::Near(range, other) => format!("within {range} of {}", field.name(*other)),
            Start::With(formation, _) => {
                format!("with a unit of {}", field.formation(*formation).name)
            }
            Start::Among(hexes) => {
                let hexes = hexes.iter().map(|hex| field.label(*hex));
                format!("in one of {}, leaving none empty", list(hexes))
            }
            Start::Inside(..) => "anywhere in its set-up area".to_owned(),
            Start::Beside(_) => {
                "with or beside a brigade of the divisions that the scenario names".to_owned()
            }
            Start::Escorted => "with or beside a unit of his".to_owned(),
            Start::At(..) | Start::Arrives(_) => return None,
        };
        let facing = field[unit].facing.map(|way| format!(" face {way}")).unwrap_or_default();
        let (who, hex) = (self.handle(Scope::Unit(unit)), field.label(field[unit].hex?));
        Some(format!("{who} place {hex}{facing} # {zone}"))
    }

    fn is_under_way(&self, unit: UnitId) -> bool {
        self.turn.statements.iter().any(|(_, statement)| {
            matches!(statement, Statement::Manoeuvre { manoeuvre, .. }
                if !manoeuvre.has_arrived(&self.field) && covered(&self.field, manoeuvre.who).contains(&unit))
        })
    }

    /// Those of these units of a formation that wait at the edge, or are still to come.
    fn arrivals(&mut self, depth: usize, formation: FormationId, own: &[UnitId]) {
        if own.iter().all(|unit| !matches!(self.field[*unit].status, Status::Due | Status::Ready)) {
            return;
        }
        let (field, card) = (&self.field, self.field.formation(formation));
        let names = |units: &[UnitId]| match units.len() {
            ..=NAMED_SINGLY => list(units.iter().map(|unit| field.name(*unit))),
            _ => force_name(field, units),
        };
        let mut notes = Vec::new();
        for (_, arrival, mut units) in movement::arrivals_due(field, card.side) {
            units.retain(|unit| own.contains(unit));
            let doubt =
                if arrival.roll.is_some() || arrival.awaits.is_some() { " or later" } else { "" };
            notes.extend(
                units.first().map(|_| format!("due at {}{doubt}: {}", arrival.time, names(&units))),
            );
        }
        let ready: Vec<_> =
            own.iter().copied().filter(|unit| field[*unit].status == Status::Ready).collect();
        let entries = ready.first().map(|unit| movement::entries(field, *unit)).unwrap_or_default();
        let hexes = any_of(field, entries.clone());
        notes.extend(entries.first().map(|_| format!("ARRIVED at {hexes}: {}", names(&ready))));
        let waiting =
            entries.first().filter(|_| !ready.iter().all(|unit| self.is_under_way(*unit)));
        let mut offers = Vec::new();
        if let Some(&entry) = waiting {
            let bound = ready.first().and_then(|unit| chain::command_of(field, *unit));
            let goal = bound
                .and_then(|command| self.goal(command))
                .or(chain::command_over(field, formation)
                    .and_then(|command| field.headquarters_hex(command)));
            let goal = field.label(goal.unwrap_or(entry));
            let begun = own.iter().any(|unit| field[*unit].hex.is_some());
            let alone = (begun && !field.is_led_brigade(formation)) || card.level == Level::Army;
            let who = if alone {
                ready.iter().copied().map(Scope::Unit).collect()
            } else {
                vec![Scope::Formation(formation)]
            };
            offers.extend(
                who.into_iter()
                    .map(|who| format!("{} march to {goal} until arrived", self.handle(who))),
            );
        }
        notes.iter().for_each(|note| self.note(depth, note));
        offers.iter().for_each(|offer| self.offer(offer));
    }

    /// Where the order that binds a formation sends it next, if anywhere.
    fn goal(&self, formation: FormationId) -> Option<crate::hexmap::Hex> {
        let command = chain::command_over(&self.field, formation)?;
        // A leader with a new order is about to take it to his headquarters.
        let mut ledger = self.turn.desk.ledger?.clone();
        ledger.books.values_mut().for_each(Book::implement);
        match ledger.duty(&self.field, command).goal {
            Goal::Route(points) => points.first().copied(),
            Goal::Zone(centre, within) => {
                let here = self.field.headquarters_hex(command);
                here.is_none_or(|here| here.distance(centre) > within).then_some(centre)
            }
            Goal::Still | Goal::PullBack => None,
        }
    }

    /// The line that would carry out a command's order.
    fn offer_advance(&mut self, command: FormationId) {
        let field = &self.field;
        let hq = field
            .headquarters(command)
            .filter(|hq| field[*hq].hex.is_some() && !self.is_under_way(*hq));
        let due = chain::is_command(field, command)
            && hq.is_some()
            && command::forced_retreat(field, command).is_none()
            && !field.position().phase.is_deployment();
        if let Some(goal) = self.goal(command).filter(|_| due) {
            let near =
                chain::followers(field, command).any(|unit| field.gap_to_enemy(unit) <= WATCHFUL);
            let (who, goal) = (self.handle(Scope::Formation(command)), field.label(goal));
            self.offer(&match near {
                true => format!("{who} advance to {goal}"),
                false => format!("{who} march to {goal} until arrived"),
            });
        }
    }

    /// What a command must do in this turn, whatever the player writes.
    fn duties(&self, formation: FormationId) -> Vec<String> {
        let field = &self.field;
        let retreat = command::forced_retreat(field, formation);
        let stopped = field.position()[formation].setback == Some(Setback::Stopped);
        let is_own = |unit: UnitId| match self.only {
            Some(only) => only == formation && answers_for(field, only, unit),
            None => holder(field, unit) == formation,
        };
        let moves = self.compelled.iter().filter_map(|march| {
            let unit = *march.units.first().filter(|unit| is_own(**unit))?;
            Some(format!("{} to {}", field.name(unit), field.label(command::end_of(march)?)))
        });
        let mut moves: Vec<_> = moves.collect();
        if moves.len() > NAMED_SINGLY {
            let rest = moves.split_off(NAMED_SINGLY - 1);
            moves.push(format!("{} more", rest.len()));
        }
        let notes = [
            retreat.map(|why| format!("it makes an emergency retreat, as {why} (10.4)")),
            stopped
                .then(|| "its attack has stopped: all must leave small-arms range (10.3b)".into()),
            moves.first().map(|_| format!("`comply` moves {}", list(&moves))),
        ];
        notes.into_iter().flatten().collect()
    }

    /// The one line that makes every compulsory move. An attacker who rests may leave another to
    /// make the effort, so it is there for him too.
    fn comply(&mut self) {
        let (field, ledger) = (&self.field, self.turn.desk.ledger);
        let attacks = |unit: &&UnitId| {
            ledger.is_some_and(|it| it.duty(field, holder(field, **unit)).attacking)
        };
        let moved = self.compelled.iter().flat_map(|march| &march.units);
        let mut units = moved.chain(self.resting.iter().filter(attacks));
        if units.any(|unit| self.only.is_none_or(|only| answers_for(field, only, *unit))) {
            let whom = self.only.map(|only| format!(" {}", self.handle(Scope::Formation(only))));
            let why = "the compulsory moves of units that no other line moves";
            self.text.push_str(&format!("\ncomply{}  # {why}\n", whom.unwrap_or_default()));
        }
    }

    fn standing(&mut self) {
        let lines = standing_lines(&self.turn, &self.turn.standing.0);
        if !lines.is_empty() {
            self.text.push('\n');
            self.note(0, "In force until changed, or ended by `standing WHO clear`:");
            lines.iter().for_each(|line| self.note(1, line));
        }
    }
}

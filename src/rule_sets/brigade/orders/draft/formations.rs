//! A draft's notes on each formation: its order, its units, and the lines that it may want.

use std::sync::Arc;

use super::{Draft, NAMED_SINGLY};
use crate::collect::CollectVec;
use crate::rule_sets::brigade::orders::comply::{answers_for, holder};
use crate::rule_sets::brigade::orders::roll_call::{WATCHFUL, place, quiet_brigade, row};
use crate::rule_sets::brigade::orders::statement::{Statement, covered};
use crate::rule_sets::brigade::orders::unmasking;
use crate::rule_sets::brigade::report::words::{Naming, any_of};
use crate::rule_sets::brigade::report::{force_name, page};
use crate::rule_sets::brigade::rules::battle::Start;
use crate::rule_sets::brigade::rules::command::{self, Book, Goal, Setback};
use crate::rule_sets::brigade::rules::{
    FormationId, Level, Phase, State, Status, UnitId, chain, deployment, movement, radius,
};
use crate::rules::Scope;
use crate::view::Entry;
use crate::view::words::{capital, count, list};

impl Draft<'_, '_> {
    /// A formation, and its parts that have no order of their own.
    pub(super) fn formation(&mut self, formation: FormationId, depth: usize) {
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
        let folded = folded.map(brief).collect_vec().join(", ");
        let rows = fighters
            .iter()
            .filter(|_| unfold)
            .map(|unit| row(field, *unit, &self.resting))
            .collect_vec();
        let free = fighters.iter().chain(&staff).filter(|_| deploying);
        let free = free.filter_map(|unit| self.free_set_up(*unit)).collect_vec();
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
        let ready =
            own.iter().copied().filter(|unit| field[*unit].status == Status::Ready).collect_vec();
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
                ready.iter().copied().map(Scope::Unit).collect_vec()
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
        let mut moves = moves.collect_vec();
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
        notes.into_iter().flatten().collect_vec()
    }
}

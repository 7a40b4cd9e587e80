//! Rule 3: one line of the movement phase, action by action.

use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::movement::{self, Party, Toll};
use crate::rule_sets::brigade::rules::turn::{Action, Event, Luck, March, Play, Strain};
use crate::rule_sets::brigade::rules::{Form, State, Status, UnitId};
use crate::rules::{Mistake, refuse};

/// How far a line has got.
pub(super) struct Progress {
    pub units: Vec<UnitId>,
    /// The points that each of them has spent.
    pub spent: Vec<Mp>,
    /// Where they began; none off the map.
    pub start: Option<Hex>,
    /// The hexes entered so far.
    pub trail: Vec<Hex>,
    /// Whether they began in an enemy zone of control.
    pub began_pinned: bool,
    /// Their extensions when they began.
    pub old_wings: Vec<Hex>,
    pub faced: bool,
    forced: bool,
    /// Whether they have gone beyond the one hex that any unit may move.
    hurried: bool,
    /// How many hexes each of them stood in when they began.
    spans: Vec<usize>,
    /// How far from its entry a force that enters may go.
    leash: Option<u32>,
    /// Whether they have entered a zone of control, and so may go no further.
    halted: bool,
}

impl Progress {
    pub(super) fn here(&self) -> Option<Hex> {
        self.trail.last().copied().or(self.start)
    }

    /// The first unit, who answers for the rest.
    pub(super) fn first(&self) -> UnitId {
        self.units[0]
    }
}

impl Play<'_> {
    /// Plays one line. Without dice, a refusal leaves the field as it was; with them, whatever has
    /// become impossible lapses and the rest is done.
    pub(super) fn march(&mut self, march: &March) -> Result<(), Box<Mistake>> {
        let checkpoint = self.checkpoint();
        let outcome =
            self.begin(march).and_then(|mut progress| self.carry_out(march, &mut progress));
        match outcome {
            Ok(()) => self.moved.extend(&march.units),
            Err(refusal) if self.luck == Luck::Rolled => self.lapse(&march.units, &refusal),
            Err(refusal) => {
                self.roll_back(checkpoint);
                return Err(refusal);
            }
        }
        Ok(())
    }

    /// In a rehearsal a refusal ends the line; in play the action lapses, and this says so.
    fn attempt(
        &mut self,
        progress: &Progress,
        outcome: Result<(), Box<Mistake>>,
    ) -> Result<bool, Box<Mistake>> {
        match outcome {
            Err(refusal) if self.luck == Luck::Rolled => {
                self.lapse(&progress.units, &refusal);
                Ok(false)
            }
            other => other.map(|()| true),
        }
    }

    fn begin(&self, march: &March) -> Result<Progress, Box<Mistake>> {
        let field = &self.field;
        let Some(&first) = march.units.first() else {
            return Err(refuse("3.1", "the line names no unit", "name one"));
        };
        for (place, &unit) in march.units.iter().enumerate() {
            let name = field.name(unit);
            if field.card(unit).side != field.position.side {
                return Err(refuse(
                    "3.1",
                    format!("{name} is the other side's"),
                    "order your own units",
                ));
            }
            if self.moved.contains(&unit) || march.units[..place].contains(&unit) {
                let remedy = "put all that a unit does on one line";
                return Err(refuse("3.1", format!("{name} has moved already"), remedy));
            }
            if !matches!(field[unit].status, Status::Present | Status::Ready) {
                let why = match field[unit].status {
                    Status::Due => "has not arrived yet",
                    Status::Gone => "has been destroyed",
                    Status::Exited => "has left the map",
                    _ => "is not in this game",
                };
                return Err(refuse("3.7", format!("{name} {why}"), "leave it out of the orders"));
            }
            if field[unit].hex != field[first].hex {
                let cause = format!("{name} is not in the same hex as {}", field.name(first));
                return Err(refuse("3.1", cause, "give each a line of its own"));
            }
        }
        Ok(Progress {
            units: march.units.clone(),
            spent: vec![Mp::default(); march.units.len()],
            start: field[first].hex,
            trail: Vec::new(),
            began_pinned: field[first].hexes().any(|hex| movement::is_pinned_in(field, first, hex)),
            old_wings: field[first].extension.clone(),
            faced: false,
            forced: march.actions.contains(&Action::Force),
            hurried: false,
            spans: march.units.iter().map(|unit| field[*unit].hexes().count()).collect_vec(),
            leash: march.units.iter().filter_map(|unit| movement::entry_limit(field, *unit)).min(),
            halted: false,
        })
    }

    fn carry_out(&mut self, march: &March, progress: &mut Progress) -> Result<(), Box<Mistake>> {
        self.check_sequence(march, progress)?;
        let gaps = march.units.iter().map(|unit| self.routed_gap(*unit)).collect_vec();
        let first_event = self.events.len();
        let mut on_course = true;
        for action in &march.actions {
            let outcome = match action {
                // After a lapse they still form and face as ordered, but go nowhere.
                Action::Move(_) | Action::Extend(_) | Action::Split(_) | Action::Join
                    if !on_course =>
                {
                    Ok(())
                }
                Action::Enter(hex) => self.enter(progress, *hex),
                Action::Move(path) => self.walk(progress, path),
                Action::Form(form) => self.change_form(progress, *form),
                Action::Face(direction) => self.face(progress, *direction),
                Action::Extend(hexes) => self.extend(progress, hexes),
                Action::Contract => self.contract(progress),
                Action::Top => self.take_top(progress),
                Action::Split(points) => self.split(progress, *points),
                Action::Join => self.join(progress),
                Action::Recover => self.mark_for_recovery(progress),
                Action::Place(_) => {
                    Err(refuse("1.4", "the deployment is over", "move the unit instead"))
                }
                Action::Bridge(job, hex) => self.work_on_bridge(march, &progress.units, *job, *hex),
                Action::Force
                | Action::Assault(_)
                | Action::Exit
                | Action::Part(_)
                | Action::Relieve => Ok(()),
            };
            on_course &= self.attempt(progress, outcome)?;
            if !self.is_together(progress) {
                // Fire has thrown them back or destroyed them, or a detachment has merged.
                self.record_move(progress, first_event);
                return Ok(());
            }
        }
        self.check_flight(progress, &gaps)?;
        on_course &= self.settle(progress)?;
        self.record_move(progress, first_event);
        self.pay_for_haste(progress);
        if let Some(target) = march.target().filter(|_| on_course) {
            let outcome = self.charge(progress, target);
            self.attempt(progress, outcome)?;
        } else if on_course && march.actions.contains(&Action::Exit) {
            let outcome = self.leave(&progress.units, progress.here());
            self.attempt(progress, outcome)?;
        }
        Ok(())
    }

    fn is_together(&self, progress: &Progress) -> bool {
        progress.units.iter().all(|unit| self.field[*unit].hex == progress.here())
    }

    /// Refuses actions that cannot stand in that order.
    fn check_sequence(&self, march: &March, progress: &Progress) -> Result<(), Box<Mistake>> {
        let name = self.field.name(progress.first());
        let actions = &march.actions;
        let before_last = &actions[..actions.len().saturating_sub(1)];
        if before_last
            .iter()
            .any(|action| matches!(action, Action::Assault(_) | Action::Join | Action::Exit))
        {
            let cause = format!("{name} can do nothing after an assault, a joining or an exit");
            return Err(refuse("3.1", cause, "put that last on the line"));
        }
        if actions.contains(&Action::Join) && march.units.len() > 1 {
            let cause = format!("{name} cannot join its unit while it moves with others");
            return Err(refuse("2.8", cause, "give the detachment a line of its own"));
        }
        if actions.contains(&Action::Recover) && actions.len() > 1 {
            let cause = format!("{name} must stand still to recover stragglers");
            return Err(refuse("5.2", cause, "order `recover` and nothing else"));
        }
        let first_deed =
            actions.iter().find(|action| !matches!(action, Action::Form(_) | Action::Force));
        if progress.start.is_none() && !matches!(first_deed, Some(Action::Enter(_))) {
            let entries = movement::entries(&self.field, progress.first())
                .iter()
                .map(|hex| self.field.label(*hex))
                .collect_vec();
            let remedy = format!("enter at {} first", entries.join(" or "));
            return Err(refuse("3.7", format!("{name} is not on the map yet"), remedy));
        }
        Ok(())
    }

    fn enter(&mut self, progress: &mut Progress, hex: Hex) -> Result<(), Box<Mistake>> {
        let field = &self.field;
        let mut tolls = Vec::new();
        for &unit in &progress.units {
            let (name, entries) = (field.name(unit), movement::entries(field, unit));
            if progress.here().is_some() {
                return Err(refuse(
                    "3.7",
                    format!("{name} is on the map already"),
                    "move it instead",
                ));
            }
            if !entries.contains(&hex) {
                let entries = entries.iter().map(|hex| field.label(*hex)).collect_vec();
                let remedy = match entries.is_empty() {
                    true => "wait: the enemy blocks every way in".to_owned(),
                    false => format!("enter at {}", entries.join(" or ")),
                };
                let cause = format!("{name} cannot enter the map at {}", field.label(hex));
                return Err(refuse("3.7", cause, remedy).marking(hex, ""));
            }
            tolls.push(
                movement::entry_toll(field, unit, field[unit].form, hex)
                    .map_err(|why| movement::barred(field, unit, hex, why))?,
            );
        }
        self.take_step(progress, hex, &tolls)
    }

    fn walk(&mut self, progress: &mut Progress, path: &[Hex]) -> Result<(), Box<Mistake>> {
        for &to in path {
            let direction = self.way_to(progress, to)?;
            let field = &self.field;
            let from = to.step(direction.opposite());
            if progress.halted {
                let (name, here) = (field.name(progress.first()), field.label(from));
                let cause = format!("{name} must stop in {here}, an enemy zone of control");
                return Err(refuse(
                    "2.6",
                    cause,
                    format!("end the move in {here}, or assault from it"),
                )
                .marking(to, ""));
            }
            let mut party = Party::of(field, &progress.units);
            party.leash = progress.trail.first().copied().zip(progress.leash);
            party.check_leash(to)?;
            let tolls: Result<Vec<_>, _> = party.tolls(from, direction).collect();
            let tolls =
                tolls.map_err(|(unit, barrier)| movement::barred(field, unit, to, barrier))?;
            self.take_step(progress, to, &tolls)?;
            self.note_wading(&progress.units, [from, to], &tolls);
        }
        Ok(())
    }

    /// The hexside from where the units are to the next hex of their line.
    pub(super) fn way_to(&self, progress: &Progress, to: Hex) -> Result<Direction, Box<Mistake>> {
        progress.here().and_then(|here| here.side_to(to)).ok_or_else(|| {
            let field = &self.field;
            let here = progress
                .here()
                .map_or("off the map".to_owned(), |here| format!("in {}", field.label(here)));
            let cause = format!(
                "{} is {here}, which does not touch {}",
                field.name(progress.first()),
                field.label(to)
            );
            refuse("3.1", cause, "list every hex of the path").marking(to, "")
        })
    }

    /// Rules 3.1 and 3.5: charges each unit its toll for a hex, if all can pay.
    pub(super) fn pay(
        &self,
        progress: &mut Progress,
        to: Hex,
        tolls: &[Toll],
    ) -> Result<(), Box<Mistake>> {
        let field = &self.field;
        for ((&unit, &spent), toll) in progress.units.iter().zip(&progress.spent).zip(tolls) {
            let most = movement::most_points(field, unit, field[unit].form, progress.forced);
            // Any unit may move one hex, whatever it costs.
            if spent + toll.cost > most && spent > Mp::default() {
                let cause = format!(
                    "{} cannot reach {}: the path costs {} MP and it has {most}",
                    field.name(unit),
                    field.label(to),
                    spent + toll.cost
                );
                let remedy = match progress.trail.last() {
                    Some(last) => format!("it can reach {}", field.label(*last)),
                    None => {
                        "it can stay where it is, or move without changing formation".to_owned()
                    }
                };
                return Err(refuse("3.1", cause, remedy).marking(to, toll.describe()));
            }
        }
        progress.hurried |= progress.spent.iter().any(|spent| spent.0 > 0);
        progress.spent.iter_mut().zip(tolls).for_each(|(spent, toll)| *spent += toll.cost);
        Ok(())
    }

    fn take_step(
        &mut self,
        progress: &mut Progress,
        to: Hex,
        tolls: &[Toll],
    ) -> Result<(), Box<Mistake>> {
        self.pay(progress, to, tolls)?;
        let heading = progress.here().and_then(|from| from.side_to(to)).filter(|_| !progress.faced);
        if let Some(unit) = progress.units.iter().find(|unit| self.field.card(**unit).kind.fights())
        {
            self.overrun(*unit, to);
        }
        for &unit in &progress.units {
            self.field.put(unit, to);
            if self.field.is_strung_out(unit) {
                self.field.change(unit, |unit| unit.facing = heading.or(unit.facing));
            }
        }
        progress.halted = Party::of(&self.field, &progress.units).halts_in(to);
        progress.trail.push(to);
        Ok(())
    }

    /// How far a routed unit is from the enemy; none for any other.
    fn routed_gap(&self, unit: UnitId) -> Option<u32> {
        (self.field[unit].state == State::Routed).then(|| self.field.gap_to_enemy(unit))
    }

    /// Rule 3.8: a routed unit moves only away from the enemy. Dice may have changed where he is,
    /// so only a rehearsal can tell.
    fn check_flight(&self, progress: &Progress, gaps: &[Option<u32>]) -> Result<(), Box<Mistake>> {
        let moved = self.luck != Luck::Rolled && !progress.trail.is_empty();
        let rash = progress.units.iter().zip(gaps).find(|(unit, gap)| {
            moved
                && gap.is_some_and(|gap| gap != u32::MAX && self.field.gap_to_enemy(**unit) <= gap)
        });
        rash.map_or(Ok(()), |(unit, _)| {
            let cause =
                format!("{} is routed, and moves only away from the enemy", self.field.name(*unit));
            Err(refuse("3.8", cause, "end further from the nearest enemy, or stay"))
        })
    }

    /// Rules 2.4 and 2.5: ends the move within the stacking limit, in play by going back along the
    /// path if need be, and gives the stack one facing. Says whether they got where they were sent.
    fn settle(&mut self, progress: &mut Progress) -> Result<bool, Box<Mistake>> {
        let mut stayed = true;
        while let Some(here) = progress.here() {
            self.contract_files(progress);
            let field = &self.field;
            let parts = progress
                .units
                .iter()
                .map(|unit| (*unit, field.strength_in(*unit, here)))
                .collect_vec();
            let mut spans = progress.units.iter().zip(&progress.spans);
            let gathered = spans.any(|(unit, span)| field[*unit].hexes().count() < *span);
            if (progress.trail.is_empty() && !gathered) || field.has_room(here, &parts) {
                self.dress_stack(progress, here);
                break;
            }
            if stayed {
                stayed = self.attempt(
                    progress,
                    Err(movement::overstacked(&self.field, progress.first(), here)),
                )?;
            }
            // With nowhere to go back to, they stand where they are.
            if progress.trail.len() <= usize::from(progress.start.is_none()) {
                break;
            }
            progress.trail.pop();
            let back = progress.here().unwrap_or(here);
            progress.units.iter().for_each(|unit| self.field.put(*unit, back));
        }
        Ok(stayed)
    }

    /// Tells the move before whatever happened on the way, and notes the ground that it covered.
    fn record_move(&mut self, progress: &Progress, first_event: usize) {
        for &unit in &progress.units {
            let covered = [&progress.trail[..], &self.field[unit].extension].concat();
            self.occupy(unit, &covered);
            self.note_passage(unit, &covered);
        }
        if progress.here().is_none() || self.recovering.contains(&progress.first()) {
            return;
        }
        let lead = &self.field[progress.first()];
        let event = Event::Moved {
            units: progress.units.clone(),
            from: progress.start,
            path: progress.trail.clone(),
            spent: progress.spent[0],
            form: lead.form,
            facing: lead.facing,
            extension: lead.extension.clone(),
        };
        self.events.insert(first_event, event);
    }

    /// Rule 3.5: a straggler check for each point beyond the allowance.
    fn pay_for_haste(&mut self, progress: &Progress) {
        if self.luck != Luck::Rolled || !progress.forced || !progress.hurried {
            return;
        }
        for (&unit, spent) in progress.units.iter().zip(&progress.spent) {
            if self.field[unit].form == Some(Form::Column) {
                for _ in
                    0..spent.less(movement::allowance(&self.field, unit, Some(Form::Column))).ceil()
                {
                    self.check_stragglers(unit, Strain::ForcedMarch, false, 0);
                }
            }
        }
    }
}

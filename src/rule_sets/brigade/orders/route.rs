//! The steps of a line as strict actions, with the paths found.

use super::statement::Step;
use crate::fraction::{Mp, Parts};
use crate::hexmap::{Direction, Hex, Reach};
use crate::rule_sets::brigade::rules::movement::{self, Job, Party};
use crate::rule_sets::brigade::rules::turn::Action;
use crate::rule_sets::brigade::rules::{Field, Form, UnitId, special};
use crate::rules::{Mistake, Target, refuse};

/// A line, as far as it has been worked out.
struct Plot<'f, 'a> {
    field: &'f Field<'a>,
    party: Party<'f, 'a>,
    here: Option<Hex>,
    /// What the slowest has spent.
    spent: Mp,
    actions: Vec<Action>,
    found: Option<Found>,
}

/// The last path of a line that was found and not typed.
pub struct Found {
    name: String,
    /// What was asked for, its label, and whether it is to be assaulted.
    goal: Hex,
    place: String,
    assaults: bool,
    path: Vec<Hex>,
    /// What is spent at its end, and what may be.
    cost: Mp,
    allowance: Mp,
}

/// Works out what these units, which begin in one hex, are to do.
pub fn plot(
    field: &Field<'_>,
    units: &[UnitId],
    steps: &[Step],
) -> Result<(Vec<Action>, Option<Found>), Box<Mistake>> {
    let mut plot = Plot {
        field,
        party: Party::of(field, units),
        here: units.first().and_then(|unit| field[*unit].hex),
        spent: Mp::default(),
        actions: Vec::new(),
        found: None,
    };
    let deploying = field.position().phase.is_deployment();
    for step in steps {
        match step {
            Step::MoveTo(route) | Step::Do(Action::Move(route)) if deploying => {
                route.last().into_iter().for_each(|hex| plot.act(Action::Place(*hex)));
            }
            Step::Do(Action::Move(path)) if path.len() == 1 && !plot.touches(path[0]) => {
                plot.go_to(path[0])?;
            }
            Step::Do(action) => plot.act(action.clone()),
            Step::MoveTo(route) => route.iter().try_for_each(|hex| plot.go_to(*hex))?,
            Step::Enter => plot.enter(None)?,
            Step::Face(target) => plot.face(*target)?,
            Step::Assault(target) => plot.assault(*target)?,
            Step::Bridge(job) => plot.work(*job)?,
        }
    }
    Ok((plot.actions, plot.found))
}

impl Found {
    /// The rules' refusal of the line, in terms of what was asked for.
    pub fn explain(self, mut refusal: Box<Mistake>) -> Box<Mistake> {
        let Found { name, goal, place, assaults, path, cost, allowance } = self;
        let Some((word, note)) = refusal.mark.clone() else { return refusal };
        if !path.iter().chain([&goal]).any(|hex| hex.to_string() == word) {
            return refusal;
        }
        if refusal.rule != "16.1" || cost <= allowance {
            return refusal.marking(goal, note);
        }
        let deed = if assaults { "assault" } else { "reach" };
        refusal.cause = format!(
            "{name} cannot {deed} {place} this turn: the cheapest way costs {cost} MP and it has \
             {allowance}"
        );
        refusal.remedy.push_str(&format!("; `advance to {place}` goes as far as it can"));
        refusal.marking(goal, "")
    }
}

impl Plot<'_, '_> {
    fn name(&self) -> &str {
        self.party.units.first().map_or("", |(unit, _)| self.field.name(*unit))
    }

    fn touches(&self, hex: Hex) -> bool {
        self.here.is_some_and(|here| here.side_to(hex).is_some())
    }

    fn allowance(&self) -> Mp {
        self.party.most_points(self.actions.contains(&Action::Force))
    }

    /// The search goes beyond their allowance, so that a refusal can say what the way would cost.
    fn reach(&self, from: Hex, wanted: impl FnMut(Hex) -> bool) -> Reach {
        self.party.reach(from, Parts(u32::MAX), wanted)
    }

    /// Adds an action, and follows where it leaves them.
    fn act(&mut self, action: Action) {
        let field = self.field;
        match &action {
            Action::Place(hex) => self.here = Some(*hex),
            Action::Enter(hex) => {
                self.spent += self.party.entry_cost(*hex).unwrap_or_default();
                self.party.enter_by(*hex);
                self.here = Some(*hex);
            }
            Action::Move(path) => {
                for &hex in path {
                    let step =
                        self.here.and_then(|here| self.party.step_cost(here, here.side_to(hex)?));
                    self.spent += step.unwrap_or_default();
                    self.here = Some(hex);
                }
            }
            Action::Form(new) => {
                let mut dearest = Mp::default();
                for (unit, form) in &mut self.party.units {
                    let takes =
                        Form::of(field.card(*unit).kind).is_some_and(|all| all.contains(new));
                    if takes && *form != Some(*new) {
                        dearest = dearest.max(movement::gait(field, *unit, *form).change);
                        *form = Some(*new);
                    }
                }
                self.spent += self.here.map_or(Mp::default(), |_| dearest);
            }
            _ => {}
        }
        match (self.actions.last_mut(), action) {
            (Some(Action::Move(path)), Action::Move(more)) => path.extend(more),
            (_, action) => self.actions.push(action),
        }
    }

    /// Comes onto the map, by the entry nearest the goal if there is one.
    fn enter(&mut self, goal: Option<Hex>) -> Result<(), Box<Mistake>> {
        let Some(&(unit, _)) = self.party.units.first() else { return Ok(()) };
        if self.here.is_some() {
            return Err(refuse(
                "16.6",
                format!("{} is on the map already", self.name()),
                "move it",
            ));
        }
        let entries = movement::entries(self.field, unit).into_iter();
        let entry = entries.min_by_key(|hex| goal.map(|goal| goal.distance(*hex)));
        let entry = entry.ok_or_else(|| {
            refuse("16.6", format!("{} has no way onto the map", self.name()), "wait a turn")
        })?;
        self.act(Action::Enter(entry));
        Ok(())
    }

    /// Makes ready to travel, and says from where.
    fn set_out(&mut self, goal: Hex) -> Result<Hex, Box<Mistake>> {
        if self.here != Some(goal)
            && self.party.units.iter().any(|(_, form)| *form == Some(Form::Unlimbered))
        {
            self.act(Action::Form(Form::Limbered));
        }
        if self.here.is_none() {
            self.enter(Some(goal))?;
        }
        Ok(self.here.unwrap_or(goal))
    }

    /// Takes a path that was found; `assault` is the price of going on into the goal from its end.
    fn follow(&mut self, goal: Hex, path: Vec<Hex>, assault: Option<Mp>) {
        if !path.is_empty() {
            self.act(Action::Move(path.clone()));
        }
        self.found = Some(Found {
            name: self.name().to_owned(),
            goal,
            place: self.field.label(goal),
            assaults: assault.is_some(),
            path,
            cost: self.spent + assault.unwrap_or_default(),
            allowance: self.allowance(),
        });
    }

    fn go_to(&mut self, goal: Hex) -> Result<(), Box<Mistake>> {
        let from = self.set_out(goal)?;
        self.party.check_leash(goal)?;
        let reach = self.reach(from, |hex| hex == goal);
        let affordable =
            reach.cost(goal).is_some_and(|cost| self.spent.0 + cost <= self.allowance().0);
        // Any unit may move one hex; and where it may not, the rules say best why.
        let path =
            if self.touches(goal) && !affordable { Some(vec![goal]) } else { reach.path(goal) };
        let path = path.ok_or_else(|| self.no_way(&reach, goal))?;
        self.follow(goal, path, None);
        Ok(())
    }

    fn no_way(&self, reach: &Reach, goal: Hex) -> Box<Mistake> {
        let (field, left) = (self.field, self.allowance().less(self.spent).0);
        let (name, place) = (self.name(), field.label(goal));
        if self.party.units.iter().any(|(unit, _)| movement::is_shut_out(field, *unit, goal)) {
            let cause = format!("{name} cannot enter {place}: the enemy is there");
            let remedy =
                format!("write `assault {place}`, or `advance to {place}` to come up to it");
            return refuse("16.3a", cause, remedy).marking(goal, "");
        }
        let barred =
            |(unit, form): &(UnitId, Option<Form>)| special::bar(field, *unit, *form, goal);
        if let Some(why) = self.party.units.iter().find_map(barred) {
            let cause = format!("{name} cannot enter {place}: {why}");
            return refuse("booklet", cause, "see the scenario's special rules").marking(goal, "");
        }
        let within = reach.hexes().iter().filter(|hex| reach.cost(**hex) <= Some(left));
        let nearest = within.min_by_key(|hex| hex.distance(goal)).map(|hex| field.label(*hex));
        let cause = format!(
            "{name} has no way to {place}: the ground or the enemy's zones of control bar it"
        );
        let remedy = format!("the nearest that it can reach is {}", nearest.unwrap_or_default());
        refuse("16.2", cause, remedy).marking(goal, "")
    }

    fn work(&mut self, job: Job) -> Result<(), Box<Mistake>> {
        let far = self.here.and_then(|here| {
            let jobs = here.neighbours().filter_map(|far| {
                Some((movement::job_between(self.field, here, far)?.1 != job, far))
            });
            jobs.min().map(|(_, far)| far)
        });
        let far = far.ok_or_else(|| {
            refuse(
                "booklet",
                format!("{} is at no bridge or ford", self.name()),
                "begin the turn at one end of it",
            )
        })?;
        self.act(Action::Bridge(job, far));
        Ok(())
    }

    fn nearest_of(&self, target: Target) -> Result<Hex, Box<Mistake>> {
        let hexes = target.hexes(|unit| self.field[unit].hexes()).into_iter();
        let nearest = hexes.min_by_key(|hex| self.here.map(|here| here.distance(*hex)));
        nearest.ok_or_else(|| refuse("23.0", "that unit would have been driven off", "name a hex"))
    }

    fn face(&mut self, target: Target) -> Result<(), Box<Mistake>> {
        let hex = self.nearest_of(target)?;
        let here = self.here.filter(|here| *here != hex).ok_or_else(|| {
            let cause =
                format!("{} cannot face {} from where it is", self.name(), self.field.label(hex));
            refuse("13.0", cause, "face e, se, sw, w, nw or ne").marking(hex, "")
        })?;
        self.act(Action::Face(here.sides_toward(hex)[0]));
        Ok(())
    }

    fn assault(&mut self, target: Target) -> Result<(), Box<Mistake>> {
        let (field, mut goal) = (self.field, self.nearest_of(target)?);
        let has_moved = self.actions.iter().any(|action| matches!(action, Action::Move(_)));
        let able = self.party.units.iter().all(|(_, form)| *form != Some(Form::Unlimbered));
        if !self.touches(goal) && !has_moved && able {
            let from = self.set_out(goal)?;
            let reach = self.reach(from, |_| false);
            let units: Vec<_> = self.party.units.iter().map(|(unit, _)| *unit).collect();
            let hexes = target.hexes(|unit| self.field[unit].hexes());
            let ways = hexes.iter().flat_map(|hex| Direction::ALL.map(|way| (*hex, way)));
            let approaches = ways.filter_map(|(hex, way)| {
                let beside = hex.step(way.opposite());
                let last = self.party.assault_cost(beside, way)?;
                Some((reach.cost(beside)? + last.0, last, beside, hex))
            });
            let best = approaches.filter(|(.., beside, _)| field.fits(&units, *beside)).min();
            let (_, last, beside, hex) = best.ok_or_else(|| {
                let cause = format!("{} cannot come up beside {}", self.name(), field.label(goal));
                let remedy = "each hex next to it is full, barred or behind a zone of control";
                refuse("23.0", cause, remedy).marking(goal, "")
            })?;
            goal = hex;
            self.follow(goal, reach.path(beside).unwrap_or_default(), Some(last));
        }
        self.act(Action::Assault(goal));
        Ok(())
    }
}

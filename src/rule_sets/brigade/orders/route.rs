//! The steps of a line as strict actions, with the paths found.

use super::statement::Step;
use crate::collect::CollectVec;
use crate::fraction::{Mp, Parts};
use crate::hexmap::{CrossingKind, Direction, Hex, Reach};
use crate::rule_sets::brigade::rules::movement::{self, Job, Party};
use crate::rule_sets::brigade::rules::turn::{Action, forecast};
use crate::rule_sets::brigade::rules::{Field, Form, UnitId, assault, special};
use crate::rules::{CounterKind, Lineup, Mistake, Target, refuse};

/// A line, as far as it has been worked out.
struct Plot<'f, 'a> {
    field: &'f Field<'a>,
    party: Party<'f, 'a>,
    here: Option<Hex>,
    /// What the slowest has spent.
    spent: Mp,
    /// The other hexes of the first unit's line, as far as it is known to keep them.
    wings: Vec<Hex>,
    /// Whether the steps are for one part of that line.
    apart: bool,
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

/// A line's strict actions, and the last path in it that was found.
type Plotted = Result<(Vec<Action>, Option<Found>), Box<Mistake>>;

/// Works out what these units are to do. They begin in one hex, but for leaders who ride to join
/// their assault.
pub fn plot(field: &Field<'_>, units: &[UnitId], steps: &[Step]) -> Plotted {
    let lead = units.iter().find(|unit| field.card(**unit).kind != CounterKind::Leader);
    let here = lead.or(units.first()).and_then(|unit| field[*unit].hex);
    let together = units.iter().copied().filter(|unit| field[*unit].hex == here).collect_vec();
    let wings = lead.map(|unit| field[*unit].extension.clone()).unwrap_or_default();
    Plot { wings, ..Plot::new(field, &together, here, Mp::default()) }.run(steps)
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

impl<'f, 'a> Plot<'f, 'a> {
    fn new(field: &'f Field<'a>, units: &[UnitId], here: Option<Hex>, spent: Mp) -> Self {
        let (party, wings, actions) = (Party::of(field, units), Vec::new(), Vec::new());
        Plot { field, party, here, spent, wings, apart: false, actions, found: None }
    }

    fn run(mut self, steps: &[Step]) -> Plotted {
        let deploying = self.field.position().phase.is_deployment();
        for (at, step) in steps.iter().enumerate() {
            match step {
                Step::MoveTo(route) | Step::Do(Action::Move(route)) if deploying => {
                    route.last().into_iter().for_each(|hex| self.act(Action::Place(*hex)));
                }
                Step::Do(Action::Move(path)) if path.len() == 1 && !self.touches(path[0]) => {
                    self.go_to(path[0])?;
                }
                Step::Do(action) => self.act(action.clone()),
                Step::MoveTo(route) => route.iter().try_for_each(|hex| self.go_to(*hex))?,
                Step::Enter => self.enter(None)?,
                Step::Face(target) => self.face(*target)?,
                Step::Assault(target) => {
                    let hex = self.assault(*target)?;
                    if !self.apart {
                        return self.go_on(hex, &steps[at + 1..]);
                    }
                }
                Step::Join(battery) => self.join(*battery)?,
                Step::Bridge(job) => self.work(*job)?,
            }
        }
        Ok((self.actions, self.found))
    }

    /// 23.0: after any further tries at a hex, the rest of the line begins in it, taken.
    fn go_on(mut self, hex: Hex, steps: &[Step]) -> Plotted {
        let field = self.field;
        let repeats = |step: &&Step| matches!(step, Step::Assault(target) if target.hexes(|unit| field[unit].hexes()).contains(&hex));
        let tries = steps.iter().take_while(repeats).count();
        self.actions.extend(std::iter::repeat_n(Action::Assault(hex), tries));
        if steps.len() == tries {
            return Ok((self.actions, self.found));
        }
        let price = self.here.and_then(|from| self.party.assault_cost(from, from.side_to(hex)?));
        let taken = forecast::placed(&forecast::without(field, hex), &self.party.units, hex);
        let spent = self.spent + price.unwrap_or_default();
        let (more, found) =
            Plot::new(&taken, &self.units(), Some(hex), spent).run(&steps[tries..])?;
        self.actions.extend(more);
        Ok((self.actions, found.or(self.found)))
    }

    fn units(&self) -> Vec<UnitId> {
        self.party.units.iter().map(|(unit, _)| *unit).collect_vec()
    }

    /// The first of them that is infantry or cavalry, with its form.
    fn troops(&self) -> Option<(UnitId, Option<Form>)> {
        self.party.units.iter().copied().find(|(unit, _)| self.field.card(*unit).is_troops())
    }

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
        if matches!(
            action,
            Action::Move(_) | Action::Contract | Action::Form(Form::Column | Form::Mounted)
        ) {
            self.wings.clear();
        }
        match &action {
            Action::Extend(wings) => self.wings.clone_from(wings),
            Action::Part(hex) => (self.here, self.apart) = (Some(*hex), true),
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
                let (mut dearest, was) = (Mp::default(), self.troops());
                for (unit, form) in &mut self.party.units {
                    let takes =
                        Form::of(field.card(*unit).kind).is_some_and(|all| all.contains(new));
                    if takes && *form != Some(*new) {
                        dearest = dearest.max(movement::gait(field, *unit, *form).change);
                        *form = Some(*new);
                    }
                }
                self.spent += self.here.map_or(Mp::default(), |_| dearest);
                if let Some(((unit, old), (_, new))) = was.zip(self.troops()) {
                    self.spent = movement::carry_points(field, unit, self.spent, [old, new]);
                }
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
        let entry = entries.min_by_key(|hex| {
            (self.party.entry_cost(*hex).is_none(), goal.map(|goal| goal.distance(*hex)))
        });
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
        let steps_in = self.spent.0 == 0
            && from.side_to(goal).is_some_and(|way| self.party.step_cost(from, way).is_some());
        if !affordable && !steps_in && self.cross_bridge(from, goal, reach.cost(goal).is_none()) {
            return Ok(());
        }
        // Any unit may move one hex; and where it may not, the rules say best why.
        let path =
            if self.touches(goal) && !affordable { Some(vec![goal]) } else { reach.path(goal) };
        let path = path.ok_or_else(|| self.no_way(&reach, goal))?;
        self.follow(goal, path, None);
        Ok(())
    }

    /// 11.2: troops in line form column for a way over a bridge, and line again if they can. Says
    /// whether they go so, as they do if that gets them there, or if it is the `only` way.
    fn cross_bridge(&mut self, from: Hex, goal: Hex, only: bool) -> bool {
        let (field, units) = (self.field, self.units());
        let formed = self.troops().filter(|(_, form)| form.is_some_and(Form::fires));
        let chosen = self.troops().is_some_and(|(_, form)| {
            form.is_some_and(|form| self.actions.contains(&Action::Form(form)))
        });
        let forms =
            formed.filter(|_| !chosen).and_then(|(unit, _)| Form::of(field.card(unit).kind));
        let Some([line, column]) = forms else { return false };
        let mut trial = Plot::new(field, &units, Some(from), self.spent);
        trial.party.units.clone_from(&self.party.units);
        trial.act(Action::Form(column));
        let Some(path) = trial.reach(from, |hex| hex == goal).path(goal) else { return false };
        let bars_line = |(from, to): (&Hex, &Hex)| {
            from.side_to(*to).is_some_and(|way| {
                movement::hexside(field, *from, way).crossing == Some(CrossingKind::Bridge)
                    && self.party.step_cost(*from, way).is_none()
            })
        };
        let bridged = [from].iter().chain(&path).zip(&path).any(bars_line);
        trial.act(Action::Move(path.clone()));
        if !bridged || (trial.spent > trial.allowance() && !only) {
            return false;
        }
        let change = movement::gait(field, units[0], Some(column)).change;
        let deploys = trial.spent + change <= trial.allowance() && !trial.party.halts_in(goal);
        self.act(Action::Form(column));
        self.follow(goal, path, None);
        if deploys {
            self.act(Action::Form(line));
        }
        true
    }

    /// 26.1a.
    fn join(&mut self, battery: UnitId) -> Result<(), Box<Mistake>> {
        let host = &self.field[battery];
        let hex = host.hex.ok_or_else(|| {
            refuse(
                "26.1a",
                format!("{} is not on the map", self.field.name(battery)),
                "name another battery",
            )
        })?;
        if self.here != Some(hex) {
            self.go_to(hex)?;
        }
        if let Some(form) =
            host.form.filter(|_| self.party.units.iter().any(|(_, own)| *own != host.form))
        {
            self.act(Action::Form(form));
        }
        self.act(Action::Join);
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

    /// What they will have spent once they have come to a hex at that price, with all their line.
    fn gathered(&self, hex: Hex, price: u32) -> Option<Mp> {
        let trailing = self.troops().filter(|_| !self.wings.is_empty());
        let slowest = trailing
            .map_or(Some(Mp::default()), |(unit, _)| movement::gathering(self.field, unit, hex))?;
        Some(slowest.max(self.spent + Parts(price)))
    }

    /// 17.2a: the hex of a part that touches one of these and is fit to assault it, with that one.
    fn able_part(&self, hexes: &[Hex]) -> Option<(Hex, Hex)> {
        let (unit, _) =
            self.troops().filter(|_| self.field.offers_choices() && !self.wings.is_empty())?;
        let parts = self.here.iter().chain(&self.wings).copied();
        let fit = parts.filter(|part| assault::unfitness(self.field, unit, *part).is_none());
        let mut pairs = fit.flat_map(|part| hexes.iter().map(move |hex| (part, *hex)));
        pairs.find(|(part, hex)| {
            part.side_to(*hex).is_some_and(|way| self.party.assault_cost(*part, way).is_some())
        })
    }

    /// The cheapest way for all of them to come beside one of these hexes and go in: the whole
    /// cost, that of going in, the hex assaulted, and the path.
    fn approach(&self, from: Hex, hexes: &[Hex]) -> Option<(Mp, Mp, Hex, Vec<Hex>)> {
        let (reach, units) = (self.reach(from, |_| false), self.units());
        let ways = hexes.iter().flat_map(|hex| Direction::ALL.map(|way| (*hex, way)));
        let approaches = ways.filter_map(|(hex, way)| {
            let beside = hex.step(way.opposite());
            let last = self.party.assault_cost(beside, way)?;
            Some((self.gathered(beside, reach.cost(beside)?)? + last, last, beside, hex))
        });
        let (cost, last, beside, hex) =
            approaches.filter(|(.., beside, _)| self.field.fits(&units, *beside)).min()?;
        Some((cost, last, hex, reach.path(beside)?))
    }

    /// Adds an assault, with the way up to it if the line has none, and gives its hex. An extended
    /// line goes in whole if it can, and else by the part that can.
    fn assault(&mut self, target: Target) -> Result<Hex, Box<Mistake>> {
        let (field, mut goal) = (self.field, self.nearest_of(target)?);
        let hexes = target.hexes(|unit| field[unit].hexes());
        let did = |wanted: fn(&Action) -> bool| self.actions.iter().any(wanted);
        let (has_moved, spread) =
            (did(|it| matches!(it, Action::Move(_))), did(|it| matches!(it, Action::Extend(_))));
        let able = self.party.units.iter().all(|(_, form)| *form != Some(Form::Unlimbered));
        let part = self.able_part(&hexes).filter(|_| !self.apart).filter(|_| {
            let fit = self.troops().is_some_and(|(unit, _)| assault::may_assault(field, unit));
            let cost = self.here.and_then(|here| match here.side_to(goal) {
                Some(way) => Some(self.gathered(here, 0)? + self.party.assault_cost(here, way)?),
                // It does not leave a zone of control to come round.
                None if self.party.halts_in(here) => None,
                None => Some(self.approach(here, &hexes)?.0),
            });
            spread || !fit || cost.is_none_or(|cost| cost > self.allowance())
        });
        if let Some((part, hex)) = part {
            self.act(Action::Part(part));
            goal = hex;
        } else if !self.touches(goal) && !has_moved && !self.apart && able {
            let from = self.set_out(goal)?;
            let (_, last, hex, path) = self.approach(from, &hexes).ok_or_else(|| {
                let cause = format!("{} cannot come up beside {}", self.name(), field.label(goal));
                let remedy = "each hex next to it is full, barred or behind a zone of control";
                refuse("23.0", cause, remedy).marking(goal, "")
            })?;
            goal = hex;
            self.follow(goal, path, Some(last));
        }
        self.act(Action::Assault(goal));
        Ok(goal)
    }
}

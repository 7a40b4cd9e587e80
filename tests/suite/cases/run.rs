//! Plays one case, under any rule set.

use std::collections::BTreeMap;

use adjutant::dice::Dice;
use adjutant::rules::{Mistake, Orders};
use adjutant::side::Side;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::lines::{self, matches};
use super::{Case, Notation, Step};

fn ensure(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint()) }
}

/// Runs a case, and again without each rule that it says it needs.
pub fn with_and_without<R: Notation>(case: &Case, table: &Value) -> Result<(), String> {
    run(&R::load(table, &case.options, R::REVISION).map_err(|fault| fault.to_string())?, case)?;
    for rule in &case.fails_without {
        let (mut lesser, mut options) = (table.clone(), case.options.clone());
        options.retain(|option| option != rule);
        for key in ["special_rules", "given_variants"] {
            let names = lesser.get_mut(key).and_then(Value::as_array_mut);
            names.into_iter().for_each(|names| names.retain(|name| name != rule));
        }
        lesser.get_mut("special").and_then(Value::as_object_mut).map(|kinds| kinds.remove(rule));
        ensure(lesser != *table || options != case.options, || {
            format!("`{rule}` is not in force")
        })?;
        let rules = R::load(&lesser, &options, R::REVISION).map_err(|fault| fault.to_string())?;
        ensure(run(&rules, case).is_err(), || format!("it holds without `{rule}` too"))?;
    }
    Ok(())
}

fn run<R: Notation>(rules: &R, case: &Case) -> Result<(), String> {
    let mut position = rules.opening(case.deploying.unwrap_or(Side::Union));
    for _ in (0..2).filter(|_| case.deploying.is_none()) {
        position = rules.resolve(&position, &[], &[], &mut Dice::fixed([])).0;
    }
    let mut table = Table { rules, position, ledgers: BTreeMap::new(), told: Vec::new() };
    for (number, step) in case.then.iter().enumerate() {
        ensure(step.expects_something() || number + 1 < case.then.len(), || {
            "its last step expects nothing".into()
        })?;
        table.told.clear();
        let outcome = table.arrange(step, case.alone && number == 0).and_then(|()| {
            let mut step = step.clone();
            if case.comply {
                table.comply(&mut step)?;
            }
            table.play(&step)
        });
        outcome.map_err(|why| {
            let told: String = table.told.iter().map(|line| format!("\n    {line}")).collect();
            format!("step {}: {why}{told}", number + 1)
        })?;
    }
    Ok(())
}

impl Step {
    fn expects_something(&self) -> bool {
        let lists = [&self.refused, &self.events, &self.never];
        lists.iter().any(|list| !list.is_empty())
            || !self.after.is_empty()
            || self.score.is_some()
            || self.ledger_after.is_some()
    }

    fn uses_ledger(&self) -> bool {
        self.ledger.is_some()
            || self.ledger_after.is_some()
            || self.secret.is_some()
            || self.secret_dice.is_some()
    }
}

fn faces(text: &str) -> Result<Vec<u32>, String> {
    let words = text.split([' ', ',']).filter(|word| !word.is_empty());
    words.map(|word| word.parse().map_err(|_| format!("`{word}` is no die"))).collect()
}

fn read_back<T: DeserializeOwned>(table: Value) -> Result<T, String> {
    serde_json::from_value(table).map_err(|error| error.to_string())
}

fn check_lines<R: Notation, T: Serialize + DeserializeOwned>(
    text: &str,
    subject: &T,
) -> Result<(), String> {
    let table = json!(subject);
    lines::read::<R>(text)?.iter().try_for_each(|line| line.check::<T>(&table))
}

/// A case in play.
struct Table<'a, R: Notation> {
    rules: &'a R,
    position: R::Position,
    ledgers: BTreeMap<Side, R::Ledger>,
    /// What has happened in this step.
    told: Vec<String>,
}

impl<R: Notation> Table<'_, R> {
    fn arrange(&mut self, step: &Step, alone: bool) -> Result<(), String> {
        let (mut table, given) = (json!(self.position), lines::read::<R>(&step.given)?);
        for unit in table["units"].as_array_mut().into_iter().flatten() {
            if alone && given.iter().all(|line| unit["id"] != line.subject) {
                *unit = json!({ "id": unit["id"] });
            }
        }
        for line in &given {
            line.set(&mut table, |unit| self.rules.complete(unit))?;
        }
        self.position = read_back(table)?;
        self.rules.validate(&self.position).map_err(|why| format!("the given position: {why}"))
    }

    /// Adds the compulsory moves to a step's orders.
    fn comply(&mut self, step: &mut Step) -> Result<(), String> {
        let ledger = step.uses_ledger().then(|| self.rolled(step)).transpose()?;
        self.told.clear();
        step.orders.extend(self.rules.compelled(&self.position, ledger.as_ref(), &step.orders));
        Ok(())
    }

    fn play(&mut self, step: &Step) -> Result<(), String> {
        let rules = self.rules;
        let mistakes = match rules.check(&self.position, &step.orders) {
            Ok(()) if step.uses_ledger() => self.write(step)?,
            outcome => outcome.err().unwrap_or_default(),
        };
        self.check_mistakes(&step.refused, &mistakes)?;
        let (faces, mut drawn) = (faces(&step.dice)?, Vec::new());
        if mistakes.is_empty() && step.play != Some(false) {
            let mut dice = Dice::fixed(faces.clone());
            let (after, events) =
                rules.resolve(&self.position, &step.orders, &step.standing, &mut dice);
            self.told.extend(rules.tell(&after, &events));
            rules.validate(&after).map_err(|why| format!("the position after: {why}"))?;
            (self.position, drawn) = (after, dice.rolls().to_vec());
        }
        ensure(drawn.iter().map(|roll| roll.face).eq(faces.iter().copied()), || {
            let drawn: Vec<_> =
                drawn.iter().map(|roll| format!("{} {}", roll.purpose, roll.face)).collect();
            format!("it gives {} dice and draws {}: {}", faces.len(), drawn.len(), drawn.join(", "))
        })?;
        self.check_told(step)?;
        if let Some(wanted) = &step.score {
            let score = rules.score(&self.position).ok_or("there is no score")?;
            let score = format!("{:+} {}", score.vp, score.level);
            ensure(matches(wanted, &score), || format!("the score is {score}"))?;
        }
        check_lines::<R, _>(&step.after, &self.position)
    }

    fn check_mistakes(&self, wanted: &[String], mistakes: &[Mistake]) -> Result<(), String> {
        let found: Vec<_> = (mistakes.iter())
            .map(|mistake| format!("{}: {}; {}", mistake.rule, mistake.cause, mistake.remedy))
            .collect();
        let same = |(wanted, found): (&String, &String)| {
            matches(&format!("{}...", wanted.replacen(": ", ": ...", 1)), found)
        };
        ensure(wanted.len() == found.len() && wanted.iter().zip(&found).all(same), || {
            format!("the refusals are {found:#?}")
        })
    }

    fn check_told(&self, step: &Step) -> Result<(), String> {
        let mut rest = self.told.iter();
        for wanted in &step.events {
            ensure(rest.any(|line| matches(wanted, line)), || format!("`{wanted}` is not told"))?;
        }
        step.never.iter().try_for_each(|words| {
            let told = self.told.iter().any(|line| matches(&format!("...{words}..."), line));
            ensure(!told, || format!("`{words}` is told"))
        })
    }

    /// The mover's ledger as the step arranges it, after its rolls.
    fn rolled(&mut self, step: &Step) -> Result<R::Ledger, String> {
        let side = self.rules.to_move(&self.position).ok_or("the battle is over")?;
        let mut table = json!(self.ledgers.entry(side).or_insert(self.rules.first_ledger(side)));
        for line in lines::read::<R>(step.ledger.as_deref().unwrap_or_default())? {
            line.set(&mut table, |_| ())?;
        }
        let mut ledger = read_back(table)?;
        if !self.rules.is_deploying(&self.position) {
            ledger = self.roll(&ledger, step.secret_dice.as_deref().unwrap_or_default())?;
        }
        Ok(ledger)
    }

    /// Writes the mover's turn in that. Gives the owner's mistakes.
    fn write(&mut self, step: &Step) -> Result<Vec<Mistake>, String> {
        let (ledger, side) = (self.rolled(step)?, self.rules.to_move(&self.position));
        let secret = step.secret.clone().unwrap_or_default();
        let orders = Orders { public: step.orders.clone(), secret, ..Orders::default() };
        match self.rules.write(&ledger, &self.position, &orders) {
            Ok(written) => {
                check_lines::<R, _>(step.ledger_after.as_deref().unwrap_or_default(), &written)?;
                self.ledgers.extend(side.zip(Some(read_back(json!(written))?)));
                Ok(Vec::new())
            }
            Err(mistakes) => Ok(mistakes),
        }
    }

    /// A ledger draws dice that it does not need, so a die counts only if another face would tell
    /// another story.
    fn roll(&mut self, ledger: &R::Ledger, given: &[String]) -> Result<R::Ledger, String> {
        let run = |faces: &[u32]| {
            let mut dice = Dice::fixed(faces.to_vec());
            let (rolled, secrets) = self.rules.roll(ledger, &self.position, &mut dice);
            (rolled, self.rules.tell_secrets(&secrets), dice.rolls().to_vec())
        };
        let purposes: Vec<_> = run(&[]).2.into_iter().map(|roll| roll.purpose).collect();
        let mut all = vec![1; purposes.len()];
        let mut named = Vec::new();
        for line in given {
            let rest = |purpose: &String| faces(line.strip_prefix(&format!("{purpose} "))?).ok();
            let places: Vec<_> =
                (0..all.len()).filter(|at| rest(&purposes[*at]).is_some()).collect();
            let faces = places.first().and_then(|at| rest(&purposes[*at])).unwrap_or_default();
            ensure(!faces.is_empty() && faces.len() == places.len(), || {
                format!("`{line}` is no secret roll: they are {}", purposes.join(", "))
            })?;
            places.iter().zip(faces).for_each(|(at, face)| all[*at] = face);
            named.push(places);
        }
        let (rolled, told, _) = run(&all);
        let counts = |places: &[usize]| {
            let mut other = all.clone();
            places.iter().for_each(|at| other[*at] = if all[*at] == 6 { 1 } else { 6 });
            run(&other).1 != told
        };
        let idle = named.iter().zip(given).find(|(places, _)| !counts(places));
        let unnamed: Vec<_> = (0..all.len()).filter(|at| !named.concat().contains(at)).collect();
        let needs_more = counts(&unnamed);
        self.told.extend(told);
        ensure(!needs_more, || "it needs more secret dice".into())?;
        idle.map_or(Ok(rolled), |(_, line)| Err(format!("`{line}` is not used")))
    }
}

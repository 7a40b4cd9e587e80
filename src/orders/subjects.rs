//! Whom a line is for: a list of names, and what a leader's stands for, whatever the rules.

use super::QuotedMistake;
use super::reader::{Army, Reader};
use crate::collect::CollectVec;
use crate::rules::{CounterKind, Lineup, Scope, UnitId};

/// The words that join names in a list.
const JOINTS: [&str; 3] = ["+", "and", "with"];

/// Whom a line of `standing` or `doctrine` is for.
pub enum Addressees {
    /// These, who are then told something.
    Told(Vec<Scope>),
    /// These, whose standing orders end; none stands for every order there is.
    Released(Vec<Option<Scope>>),
}

/// A leader's name stands for his men when they are told to fire or to advance.
pub fn with_his_men(field: &impl Lineup, scope: Scope) -> Scope {
    match scope {
        Scope::Unit(unit) if field.badge(unit).kind == CounterKind::Leader => {
            Scope::Formation(field.badge(unit).formation)
        }
        other => other,
    }
}

/// Whether one of a line's subjects is a leader who is named with troops or guns of his command or
/// his hex. He then goes along with them, and does not stand for all his men.
pub fn goes_along(field: &impl Lineup, who: &[Scope], scope: Scope) -> bool {
    let (Scope::Unit(leader), Scope::Formation(led)) = (scope, with_his_men(field, scope)) else {
        return false;
    };
    let stack = field.badge(leader).hex.map(|hex| field.units_in(hex)).unwrap_or_default();
    let is_named =
        |unit: UnitId| who.contains(&Scope::Unit(unit)) && field.badge(unit).kind.fights();
    stack.into_iter().chain(field.units_of(led)).any(is_named)
}

/// One of a line's subjects, for a verb that a leader passes on to his men.
pub fn addressed(field: &impl Lineup, who: &[Scope], scope: Scope) -> Scope {
    if goes_along(field, who, scope) { scope } else { with_his_men(field, scope) }
}

impl<F: Lineup> Reader<'_, F> {
    /// One's own units and formations, up to the verb.
    pub fn subjects(&mut self) -> Result<Vec<Scope>, Box<QuotedMistake>> {
        let (mut who, mut named) = (Vec::new(), self.named(Army::Own)?);
        loop {
            for scope in &named {
                if !who.contains(scope) {
                    who.push(*scope);
                }
            }
            let joined = JOINTS.iter().any(|joint| self.words.sees(joint).is_some());
            if !joined && ((self.sees_verb)(&self.words) || !self.sees_name(Army::Own)) {
                return Ok(who);
            }
            named = self.next_named(Army::Own, &named)?;
        }
    }

    /// The name that follows `last` in a list. Two names may stand side by side, unless one reads
    /// as if it narrowed the other, as in `Slack's guns` or `all Hovey's division`.
    pub fn next_named(
        &mut self,
        army: Army,
        last: &[Scope],
    ) -> Result<Vec<Scope>, Box<QuotedMistake>> {
        let (before, after) = (self.words.last(), self.words.rest().first());
        let parted = self.words.skip(&JOINTS) || after.is_some_and(|token| token.after_comma);
        let named = self.named(army)?;
        let is_arm = |scopes: &[Scope]| matches!(scopes, [Scope::Arm(_)]);
        let is_wide = |scopes: &[Scope]| is_arm(scopes) || scopes == [Scope::All];
        let narrows = |owner: &str| {
            owner.ends_with('\'')
                || owner.to_lowercase().ends_with("'s")
                || ((is_wide(last) || is_wide(&named)) && !(is_arm(last) && is_arm(&named)))
        };
        let Some(before) = before.filter(|word| !parted && !last.is_empty() && narrows(&word.text))
        else {
            return Ok(named);
        };
        let [one, other] = [last, &named].map(|scopes| self.titles(scopes));
        let cause = format!("these words name both {one} and {other}");
        let remedy = "join them with `+` if you mean both, or name only those that you mean";
        Err(self.words.mistake_at(before.span.start..self.words.last_span().end, cause, remedy))
    }

    /// What follows `standing` or `doctrine`, up to the verb. With no subject it is for everyone.
    pub fn addressees(&mut self, standing: bool) -> Result<Addressees, Box<QuotedMistake>> {
        const CLEAR: [&str; 3] = ["clear", "cancel", "none"];
        self.words.skip(&["orders", "order"]);
        if standing && self.words.skip(&CLEAR) {
            return Ok(Addressees::Released(vec![None]));
        }
        let for_all = (self.sees_verb)(&self.words) && !self.sees_name(Army::Own);
        let named = if for_all { vec![Scope::All] } else { self.subjects()? };
        // A leader may have orders of his own beside those for his men.
        let both = named.iter().flat_map(|scope| [*scope, addressed(self.field, &named, *scope)]);
        Ok(match standing && self.words.skip(&CLEAR) {
            true => Addressees::Released(both.map(Some).collect_vec()),
            false => Addressees::Told(named),
        })
    }
}

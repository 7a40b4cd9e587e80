//! Modifiers that carry their reasons.

use std::borrow::Cow;

use serde::Serialize;

/// A shift of a column, a row or a roll, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Modifier {
    /// The reason.
    pub label: Cow<'static, str>,
    /// The amount.
    pub value: i32,
    /// The section or page of the rulebook that gives it, if one does.
    pub rule: Option<&'static str>,
}

/// The modifiers that apply to something.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Modifiers(pub Vec<Modifier>);

impl Modifiers {
    /// Adds one, unless it is nought.
    pub fn add(&mut self, label: impl Into<Cow<'static, str>>, value: impl Into<i32>) {
        let value = value.into();
        if value != 0 {
            self.0.push(Modifier { label: label.into(), value, rule: None });
        }
    }

    /// Adds one that a game's own booklet gives, unless it is nought.
    pub fn add_special(&mut self, label: impl Into<Cow<'static, str>>, value: impl Into<i32>) {
        let value = value.into();
        if value != 0 {
            self.0.push(Modifier { label: label.into(), value, rule: Some("booklet") });
        }
    }

    /// Adds one for the first of these causes that holds: several do not add up.
    pub fn add_once(&mut self, causes: &[(bool, &'static str)], value: i8) {
        if let Some((_, label)) = causes.iter().find(|(holds, _)| *holds) {
            self.add(*label, value);
        }
    }

    /// Adds what one of the rulebook's sections gives: the first of these causes that holds.
    pub fn add_by(
        &mut self,
        rule: &'static str,
        causes: &[(bool, &'static str)],
        value: impl Into<i32>,
    ) {
        let (cause, value) = (causes.iter().find(|(holds, _)| *holds), value.into());
        if let Some(&(_, label)) = cause.filter(|_| value != 0) {
            self.0.push(Modifier { label: label.into(), value, rule: Some(rule) });
        }
    }

    /// Their sum.
    pub fn total(&self) -> i32 {
        self.0.iter().map(|modifier| modifier.value).sum()
    }
}

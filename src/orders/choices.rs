//! The typed words of the standing orders for what a player would choose if he could be asked.

use super::QuotedMistake;
use super::line::Cursor;
use super::reader::{Army, Facing, Reader};
use crate::rules::CounterKind::{self, Artillery, Cavalry, Hq, Infantry, Leader, Wagon};
use crate::rules::{Choice, Heading, Lineup, Precept, Scope};

/// What a spelling begins.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Matter {
    Choose(Choice),
    Toward(Heading),
    Face,
}

/// The first spelling of each is the one that is written back. A longer one comes before any that
/// it begins with.
const SPELLINGS: [(Matter, &[&str]); 14] = [
    (Matter::Choose(Choice::FireFirst), &["fire-first"]),
    (Matter::Choose(Choice::CounterBattery), &["counter-battery"]),
    (Matter::Choose(Choice::React), &["react", "reaction fire", "opportunity fire"]),
    (Matter::Choose(Choice::FormLine), &["form-line under fire", "dismount under fire"]),
    (Matter::Choose(Choice::StandFast), &["stand-fast", "hold fast", "stand firm"]),
    (Matter::Choose(Choice::MakeWay), &["make-way", "displace", "step aside"]),
    (Matter::Choose(Choice::TakeTop), &["take-top", "take the top"]),
    (Matter::Choose(Choice::GoAlong), &["go-along", "follow retreats"]),
    (Matter::Choose(Choice::Senior), &["senior", "is senior"]),
    (Matter::Toward(Heading::Shrink), &["shrink"]),
    (Matter::Toward(Heading::Refuge), &["refuge", "take refuge", "flee"]),
    (Matter::Toward(Heading::Cannon), &["loose-cannon", "send loose cannon"]),
    (Matter::Toward(Heading::Push), &["push back", "push"]),
    (Matter::Face, &["reface"]),
];

/// Spellings that are moves, unless the line can be nothing but a standing order.
const STANDING_ONLY: [(Matter, &[&str]); 3] = [
    (Matter::Choose(Choice::FormLine), &["form-line", "dismount"]),
    (Matter::Choose(Choice::TakeTop), &["top", "on top"]),
    (Matter::Face, &["face"]),
];

const NEVER: [&str; 5] = ["never", "do not", "don't", "not", "no"];

/// The first spelling of each, to mend a slip by.
pub fn words() -> impl Iterator<Item = &'static str> {
    SPELLINGS.iter().map(|(_, spellings)| spellings[0])
}

/// A choice as a player would type it.
pub fn spell(choice: Choice, yes: bool) -> String {
    let mut own = SPELLINGS.iter().filter(|(matter, _)| *matter == Matter::Choose(choice));
    let word = own.next().map_or(choice.name(), |(_, spellings)| spellings[0]);
    if yes { word.to_owned() } else { format!("never {word}") }
}

/// Passes the words that open one of these orders, and says whether they affirm it.
fn opening(words: &mut Cursor<'_>, standing: bool) -> Option<(Matter, bool)> {
    let yes = !words.skip(&NEVER);
    if yes {
        words.skip(&["always"]);
    }
    let mut all = SPELLINGS.iter().chain(STANDING_ONLY.iter().filter(|_| standing || !yes));
    all.find(|(_, spellings)| words.skip(spellings)).map(|(matter, _)| (*matter, yes))
}

/// Whether one of these orders comes next.
pub fn sees_choice(words: &Cursor<'_>) -> bool {
    opening(&mut words.clone(), false).is_some()
}

/// The kinds of unit that one of these orders means anything to, and what to call them.
pub fn audience(precept: &Precept) -> Option<(&'static [CounterKind], &'static str)> {
    use {Choice::*, Heading::*, Precept::*};
    Some(match precept {
        Choose(CounterBattery, _) => (&[Artillery], "guns"),
        Choose(FormLine, _) | Toward(Shrink, _) => (&[Infantry, Cavalry], "infantry and cavalry"),
        Choose(GoAlong, _) => (&[Hq, Wagon, Artillery], "headquarters, wagons and guns"),
        Choose(Senior, _) => (&[Leader], "one leader"),
        Toward(Refuge, _) => (&[Leader, Hq], "leaders and headquarters"),
        Toward(Cannon, _) => (&[], "the whole army, and takes no subject"),
        Choose(..) | Toward(..) | Face(_) => (&[Infantry, Cavalry, Artillery], "troops and guns"),
        Range(_) | Prefer(_) | Keep(_) | Retreat(_) | Fire(..) => return None,
    })
}

impl<F: Lineup> Reader<'_, F> {
    /// One of these orders, if one comes next. With `standing`, the line holds no moves.
    pub fn choice(&mut self, standing: bool) -> Result<Option<Precept>, Box<QuotedMistake>> {
        let (before, start) = (self.words.clone(), self.words.span(1).start);
        // `fire First Missouri` names a target.
        let aims = self.words.skip(&["fire"]) && self.sees_name(Army::Enemy);
        self.words = before.clone();
        let Some((matter, yes)) = opening(&mut self.words, standing).filter(|_| !aims) else {
            self.words = before;
            return Ok(None);
        };
        let span = start..self.words.last_span().end;
        if !self.field.offers_choices() {
            let cause = "this game's rules leave no such choice";
            let remedy = "it belongs to revision 2 of the brigade rules; here the standing orders \
                          are those for fire, and `retreat toward`";
            return Err(self.words.mistake_at(span, cause, remedy));
        }
        Ok(Some(match matter {
            Matter::Choose(choice) => {
                // A `no` that begins another order is not this one's answer.
                let denied = !sees_choice(&self.words) && self.words.skip(&["no", "off"]);
                self.words.skip(&["yes"]);
                Precept::Choose(choice, yes && !denied)
            }
            _ if !yes => {
                let remedy = "name a hex or a hexside instead, or end it by `standing WHO clear`";
                return Err(self.words.mistake_at(span, "that order has no opposite", remedy));
            }
            Matter::Toward(heading) => {
                self.words.skip(&["toward", "towards", "to", "on", "at"]);
                Precept::Toward(heading, self.hex()?)
            }
            Matter::Face => match self.facing()? {
                Facing::Side(way) => Precept::Face(way),
                Facing::Toward(_) => {
                    let (cause, remedy) = ("`reface` takes a hexside", "e, se, sw, w, nw or ne");
                    return Err(self.words.mistake_at(self.words.last_span(), cause, remedy));
                }
            },
        }))
    }

    /// Refuses an order that means nothing to any of a line's subjects.
    pub fn check_audience(
        &self,
        who: &[Scope],
        precepts: &[Precept],
    ) -> Result<(), Box<QuotedMistake>> {
        for precept in precepts {
            let Some((kinds, whom)) = audience(precept) else { continue };
            let (field, single) = (self.field, kinds == [Leader]);
            let heeds = |unit: &_| kinds.contains(&field.badge(*unit).kind);
            let told = super::standing::instructions(field, who, std::slice::from_ref(precept));
            let heard = told.iter().any(|instruction| match instruction.scope {
                Scope::Unit(unit) => heeds(&unit),
                Scope::Formation(whole) => !single && field.units_of(whole).iter().any(heeds),
                Scope::Arm(arm) => kinds.contains(&arm),
                Scope::All => !single,
            });
            if !heard {
                let order = super::standing::spell(field, precept);
                let cause = format!("`{order}` means nothing to {}", self.titles(who));
                let remedy = format!("it is for {whom}");
                return Err(self.words.mistake_at(self.words.last_span(), cause, remedy));
            }
        }
        Ok(())
    }
}

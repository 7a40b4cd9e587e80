//! How the battle stands: losses, the score with its parts, and who is yet to come.

use super::story::{Part, Story};
use super::words::{Naming, any_of, two_dice};
use crate::collect::CollectVec;
use crate::fraction::Vp;
use crate::rule_sets::brigade::rules::battle::{Arrival, Start, UNLIMITED_ROUNDS};
use crate::rule_sets::brigade::rules::turn::Event;
use crate::rule_sets::brigade::rules::{
    Field, Phase, Status, UnitId, fire, movement, special, victory,
};
use crate::side::Side;
use crate::view::words::{
    capital, count, die, distinct, entry, few, grouped, line, list, section, signed,
};
use crate::view::{Entry, Section};

/// What some units have lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    pub casualties: u32,
    pub stragglers: u32,
    pub guns: u32,
}

impl Losses {
    /// What these units have lost in the whole battle. An outpost's losses stand on its parent.
    pub fn of(field: &Field<'_>, units: impl IntoIterator<Item = UnitId>) -> Losses {
        let mut losses = Losses::default();
        for unit in units.into_iter().filter(|unit| special::counts_toward_wrecking(field, *unit)) {
            let guns = field.card(unit).is_guns();
            let dead = if guns { &mut losses.guns } else { &mut losses.casualties };
            *dead += u32::from(field[unit].casualties);
            losses.stragglers += u32::from(field[unit].stragglers);
        }
        losses
    }

    fn since(self, before: Losses) -> Losses {
        Losses {
            casualties: self.casualties.saturating_sub(before.casualties),
            stragglers: self.stragglers.saturating_sub(before.stragglers),
            guns: self.guns.saturating_sub(before.guns),
        }
    }

    /// Such as `2 casualties and 1 straggler`; none for no loss.
    pub fn words(self, field: &Field<'_>) -> Option<String> {
        let parts = [
            (self.casualties, "casualty"),
            (self.stragglers, "straggler"),
            (self.guns, field.battle.tables.gun_noun()),
        ];
        let parts = parts.iter().filter(|(points, _)| *points > 0);
        Some(list(parts.map(|(points, noun)| count(points, noun)))).filter(|all| !all.is_empty())
    }
}

/// Every unit of a side, on the map or not.
pub fn army(field: &Field<'_>, side: Side) -> Vec<UnitId> {
    field.battle.roster.units().filter(|unit| field.card(*unit).side == side).collect_vec()
}

/// The score, and what each side has its points for.
pub fn score(field: &Field<'_>) -> Section {
    let values = victory::counts(field);
    let sides = Side::ARMIES.map(|side| {
        let awards = victory::awards(field, side, &values);
        let total: Vp = awards.iter().map(|award| award.vp).sum();
        // Wrecked brigades may be many, so those of one kind share their words.
        let kinds = awards.iter().map(|award| match award.reason.find(" wrecked") {
            Some(at) => ((&award.reason[at..], award.vp), &award.reason[..at]),
            None => ((&award.reason[..], award.vp), ""),
        });
        let parts = grouped(kinds).into_iter().map(|((reason, vp), names)| {
            // A count that is worth a point each would be told twice.
            let reason = reason.strip_suffix(&format!(": {vp}")).unwrap_or(reason);
            let each = if names.len() > 1 { " each" } else { "" };
            let names = list(names.into_iter().filter(|name| !name.is_empty()));
            let joint =
                if reason.ends_with(|last: char| last.is_ascii_digit()) { ", worth" } else { "" };
            format!("{names}{reason}{joint} {vp}{each}")
        });
        let parts = parts.collect_vec().join("; ");
        if parts.is_empty() { format!("{side} 0") } else { format!("{side} {total}: {parts}") }
    });
    let score = victory::score(field);
    let line = format!("{}, Union points less Confederate: {}", signed(score.vp), score.level);
    let counts = field.battle.counts.iter().zip(values);
    // Where points decide, a count at nought is no news.
    let tested = counts.filter(|(count, n)| !count.id.is_empty() && (*n != 0 || !score.on_points));
    let tested = tested.map(|(count, value)| format!("{}: {value}", count.title)).collect_vec();
    if !score.on_points {
        return section("Result as things stand", vec![entry(score.level, tested)]);
    }
    section("Score", vec![entry(line, [&sides[..], &tested].concat())])
}

/// A side's artillery ammunition, in words.
pub fn rounds_left(field: &Field<'_>, side: Side) -> String {
    match fire::rounds(field, side) {
        UNLIMITED_ROUNDS => "unlimited".to_owned(),
        rounds => rounds.to_string(),
    }
}

/// Units by the largest formations that they make up.
pub fn force_name(field: &Field<'_>, units: &[UnitId]) -> String {
    let names = units.iter().map(|&unit| {
        let whole = field.upwards(field.posting(unit)).take_while(|formation| {
            let mut members = field.members(*formation);
            members.all(|other| units.contains(&other) || field[other].status == Status::Absent)
        });
        whole.last().map_or(field.called(unit), |whole| field.formation(whole).name.clone())
    });
    few(distinct(names))
}

/// When and where a force is to come.
pub fn expected(field: &Field<'_>, side: Side, arrival: &Arrival, units: &[UnitId]) -> Entry {
    let awaited = field.specials().iter().find(|rule| arrival.awaits.as_ref() == Some(&rule.id));
    let when = match (arrival.roll, awaited) {
        (Some(roll), _) => format!("from {}, on a roll of {roll} or more", arrival.time),
        (None, Some(rule)) => format!("at no set time ({})", rule.title),
        (None, None) => format!("at {}", arrival.time),
    };
    let entries = any_of(field, arrival.entries.concat());
    let mut text = format!("{side}: {} {when}, by {entries}", force_name(field, units));
    if !arrival.unless_held.is_empty() {
        let hexes = arrival.unless_held.iter().map(|hex| field.label(*hex)).collect_vec();
        text += &format!(", unless the enemy stands in {}", hexes.join(" or "));
    }
    line(text)
}

impl Story<'_> {
    fn lost_by(&self, unit: UnitId) -> Losses {
        Losses::of(&self.after, [unit]).since(Losses::of(&self.before, [unit]))
    }

    fn covered(&self, side: Side) -> Vec<UnitId> {
        army(&self.after, side).into_iter().filter(|unit| self.covers(*unit)).collect_vec()
    }

    /// What a side's units in the story lost in this step.
    pub fn lost(&self, side: Side) -> Losses {
        let each = self.covered(side).into_iter().map(|unit| self.lost_by(unit));
        each.fold(Losses::default(), |sum, lost| Losses {
            casualties: sum.casualties + lost.casualties,
            stragglers: sum.stragglers + lost.stragglers,
            guns: sum.guns + lost.guns,
        })
    }

    pub fn losses(&self) -> Section {
        let field = &self.after;
        let sides = Side::ARMIES.into_iter().filter_map(|side| {
            let units = self.covered(side);
            let so_far = Losses::of(field, units.iter().copied()).words(field)?;
            let now = self.lost(side).words(field).unwrap_or("none".to_owned());
            let gone = |field: &Field<'_>, unit: UnitId| {
                u32::from(field[unit].casualties) + u32::from(field[unit].stragglers)
            };
            let hurt = units.iter().filter(|unit| gone(field, **unit) > gone(&self.before, **unit));
            let hurt = hurt.map(|&unit| {
                let left =
                    if field[unit].status == Status::Gone { 0 } else { field.strength(unit) };
                format!("{} {} to {left}", field.called(unit), self.before.strength(unit))
            });
            let hurt = hurt.collect_vec().join(", ");
            let mut details = vec![format!("in the battle so far: {so_far}")];
            if !hurt.is_empty() {
                details.insert(0, format!("strength: {hurt}"));
            }
            Some(entry(format!("{side}: {now}"), details))
        });
        let mut entries = sides.collect_vec();
        let rounds = |field: &Field<'_>| Side::ARMIES.map(|side| rounds_left(field, side));
        if self.only.is_none() && rounds(&self.before) != rounds(field) {
            let [union, confederate] = rounds(field);
            entries.push(line(format!(
                "Artillery ammunition left: Union {union}, Confederate {confederate}"
            )));
        }
        section("Losses", entries)
    }

    /// The name of the scenario's force of that number.
    pub fn force_name(&self, force: usize) -> String {
        let units = self.after.battle.forces.get(force).map_or(&[][..], |force| &force.units);
        force_name(&self.before, units)
    }

    /// Who has come to the edge of the map, and who is due by the next turn.
    pub fn arrivals(&self) -> Section {
        let field = &self.after;
        let told = self.events_of(Part::Arrivals).filter_map(|event| {
            Some(match event {
                Event::ArrivalCheck { force, dice, needed } => {
                    let comes = dice.iter().map(|die| die.face).sum::<u32>() >= *needed;
                    let is_last = field.battle.forces.get(*force).is_some_and(|force| {
                        matches!(&force.start, Start::Arrives(terms) if terms.chance == Some(*needed))
                    });
                    let end = match (comes, is_last) {
                        (true, _) => "arrives",
                        (false, true) => "never comes",
                        (false, false) => "not yet",
                    };
                    let name = self.force_name(*force);
                    format!("{name} arrives on {needed} or more; {} -> {end}", two_dice(*dice))
                }
                Event::Arrived { force, die: rolled, entries } => {
                    let hexes = any_of(field, entries.clone());
                    let rolled = rolled.map(|rolled| format!(" ({})", die(rolled)));
                    let (name, rolled) = (self.force_name(*force), rolled.unwrap_or_default());
                    format!("{name} may enter now at {hexes}{rolled}")
                }
                Event::TurnedBack { force, hex } => {
                    let (name, hex) = (self.force_name(*force), field.label(*hex));
                    format!("{name} will never come, as the enemy stands in {hex}")
                }
                _ => return None,
            })
        });
        let mut entries = told.map(|text| line(capital(&text))).collect_vec();
        let position = field.position();
        let next = field.battle.track.after(position.time).unwrap_or(position.time);
        for side in Side::ARMIES.into_iter().filter(|_| position.phase != Phase::Over) {
            let due =
                movement::arrivals_due(field, side).into_iter().filter(|(_, arrival, units)| {
                    arrival.time <= next
                        && arrival.awaits.is_none()
                        && units.iter().any(|unit| self.covers(*unit))
                });
            entries.extend(due.map(|(_, arrival, units)| expected(field, side, arrival, &units)));
        }
        section("Arrivals", entries)
    }
}

//! A scenario in a few lines, for a player who is choosing one.

use crate::collect::CollectVec;
use crate::provenance::credit;
use crate::rule_sets::brigade::rules::Battle;
use crate::rule_sets::brigade::rules::battle::UNLIMITED_ROUNDS;
use crate::rules::Fact;
use crate::side::Side;
use crate::sorted::SortedSet;

impl Battle {
    pub(crate) fn facts(&self) -> Vec<Fact> {
        let turns = self.track.to_string();
        let mut facts =
            vec![("Situation".to_owned(), self.about.clone()), ("Turns".to_owned(), turns)];
        facts.extend(Side::ARMIES.map(|side| (side.to_string(), self.army_in_brief(side))));
        facts.extend(self.specials.iter().map(|rule| ("Special rule".into(), rule.title.clone())));
        facts.extend(
            self.options.iter().map(|(id, title)| ("Option".into(), format!("{id}: {title}"))),
        );
        facts.extend(self.variants.iter().map(|(id, variant)| {
            let price = format!("{} VP to the other side", variant.cost);
            (format!("{} variant", variant.side), format!("{id}: {} ({price})", variant.title))
        }));
        facts.extend(self.outcomes.iter().map(|outcome| {
            let tests = outcome.when.iter().map(|test| test.describe(&self.counts)).collect_vec();
            let when = if outcome.sudden { "as soon as" } else { "if" };
            ("Victory".into(), format!("{} {when} {}", outcome.name, tests.join(" and ")))
        }));
        let levels = self.levels.all().iter().map(|level| match level.from {
            Some(from) => format!("{} from {from:+}", level.name),
            None if self.levels.all().len() == 1 => format!("{} otherwise", level.name),
            None => format!("{} below that", level.name),
        });
        facts.push(("Victory".into(), levels.collect_vec().join("; ")));
        facts.extend(self.counts.iter().filter(|count| count.shift != 0).map(|count| {
            let side = if count.shift > 0 { Side::Union } else { Side::Confederate };
            let levels = match count.shift.unsigned_abs() {
                1 => "1 level".to_owned(),
                levels => format!("{levels} levels"),
            };
            ("Victory".into(), format!("{levels} to the {side} side for {}", count.title))
        }));
        facts.extend(self.history.clone().map(|history| ("History".into(), history)));
        facts.push(("Map".into(), self.map_note.clone()));
        facts.extend(
            self.sources.iter().map(|(part, sources)| (format!("{part} from"), credit(sources))),
        );
        facts.retain(|(_, text)| !text.is_empty());
        facts
    }

    fn army_in_brief(&self, side: Side) -> String {
        let forces =
            self.forces.iter().filter(|force| force.side == side && force.variant.is_none());
        let units: SortedSet<_> = forces.flat_map(|force| force.units.iter().copied()).collect();
        let cards = || units.iter().map(|unit| &self.roster[*unit]);
        let troops = || cards().filter(|card| card.is_troops());
        let men: u32 = troops().map(|card| u32::from(card.strength)).sum();
        let guns: u32 =
            cards().filter(|card| card.is_guns()).map(|card| u32::from(card.strength)).sum();
        let rounds = match self.ammunition.get(&side).copied().unwrap_or(0) {
            UNLIMITED_ROUNDS => "unlimited".to_owned(),
            rounds => rounds.to_string(),
        };
        format!(
            "{} units of {men} strength points, {guns} {}s, {rounds} artillery ammunition",
            troops().count(),
            self.tables.gun_noun()
        )
    }
}

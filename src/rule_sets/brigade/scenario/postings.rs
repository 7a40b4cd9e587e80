//! Who serves under whom as a scenario begins, where that is not as the armies list it.

use serde::Deserialize;

use super::ScenarioFile;
use crate::collect::CollectVec;
use crate::fault::{Fault, Within, require};
use crate::fraction::Vp;
use crate::rule_sets::brigade::rules::battle::Variant;
use crate::rule_sets::brigade::rules::{FormationId, Officer, Roster};
use crate::rules::CounterKind;
use crate::sorted::SortedMap;

/// Formations with those they are lent to, and the ids of units with those of theirs.
type Lent = (Vec<(FormationId, FormationId)>, SortedMap<String, String>);

/// Who holds a post: a leader of the armies or `replacement` by name, or else a man with no
/// counter.
#[derive(Deserialize)]
#[serde(untagged, expecting = "give a leader's name, or { name = \"...\", rating = 2 }")]
pub(super) enum Commander {
    Named(String),
    New(Officer),
}

impl ScenarioFile {
    /// A scenario may attach what a player could not. Its own word overrules a schedule's.
    pub(super) fn attachments(&self, roster: &Roster) -> Result<Lent, Fault> {
        let (mut formations, mut units) = (SortedMap::new(), SortedMap::new());
        let mut attach = |id: &String, to: &String| {
            let whole = roster.formation(to)?;
            let fits = if let Some(unit) = roster
                .unit(id)
                .ok()
                .filter(|unit| roster[*unit].alone.is_none() || roster[*unit].is_guns())
            {
                units.insert(id.clone(), to.clone());
                roster.may_serve(unit, whole)
            } else {
                let part = roster.formation(id)?;
                formations.insert(part, whole);
                roster.may_be_lent(part, whole)
            };
            require(fits, || "attach it to a larger formation of its own army".into())
        };
        let mut attach_all = |attached: &SortedMap<String, String>| {
            attached.iter().try_for_each(|(id, to)| attach(id, to).within(id)).within("attached")
        };
        self.each_scheduled(|_, row| attach_all(&row.attached))?;
        attach_all(&self.attached)?;
        Ok((formations.into_iter().collect_vec(), units))
    }

    /// The men who hold other posts than their own at the start, as a change that costs nothing.
    pub(super) fn commanders(&self, roster: &Roster) -> Result<Variant, Fault> {
        let appoint = |formation: &str, commander: &Commander| {
            let post = roster[roster.formation(formation)?].leader;
            let post = post.ok_or_else(|| format!("`{formation}` has no leader"))?;
            let name = match commander {
                Commander::Named(name) => name,
                Commander::New(officer) => {
                    Officer::check_rating(officer.rating)?;
                    return Ok((post, officer.clone()));
                }
            };
            let printed = roster.units().map(|unit| &roster[unit]).find(|card| {
                (card.kind, card.side) == (CounterKind::Leader, roster[post].side)
                    && card.name == *name
            });
            let officer = match printed {
                Some(card) => Officer { name: card.name.clone(), rating: card.rating },
                None if name == "replacement" => {
                    Officer::replacing(&roster[post].name, &self.tables)
                }
                None => return Err("name a leader of that army, or `replacement`".to_owned()),
            };
            Ok((post, officer))
        };
        let officers = self.commanders.iter().map(|(id, who)| appoint(id, who).within(id));
        Ok(Variant {
            title: String::new(),
            side: self.first_player,
            cost: Vp::default(),
            officers: officers.collect::<Result<_, _>>().within("commanders")?,
            drops: Vec::new(),
            excludes: Vec::new(),
            ends_goals: Vec::new(),
        })
    }
}

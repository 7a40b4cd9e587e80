//! A step as moves and blows to act out, under the entries of its report.

use super::story::{Part, Story};
use super::workings;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::{Event, Occasion};
use crate::rule_sets::brigade::rules::{Field, UnitId};
use crate::view::words::capital;
use crate::view::{Act, ArrowKind, Beat};

impl Story<'_> {
    pub fn beats(&self) -> Vec<Beat> {
        let field = &self.before;
        let fights = self.events_of(Part::Combat).filter_map(|event| match event {
            Event::Assault(assault) => Some((workings::assault(field, assault), vec![event])),
            Event::Fire(fire) => Some((workings::fire(field, fire), vec![event])),
            _ => None,
        });
        let beats = self.marches().into_iter().chain(fights).map(|(entry, events)| {
            let events = events.into_iter().flat_map(Event::with_parts);
            let acts = events.flat_map(|event| acts(field, event)).collect_vec();
            Beat { line: capital(&entry.line), acts }
        });
        beats.collect_vec()
    }
}

fn acts(field: &Field<'_>, event: &Event) -> Vec<Act> {
    let ids =
        |units: &[UnitId]| units.iter().map(|unit| field.card(*unit).id.clone()).collect_vec();
    let act = |kind, units: &[UnitId], path: Vec<Hex>| Act::new(kind, ids(units), path);
    match event {
        Event::Moved { units, from, path, .. } => {
            vec![act(ArrowKind::Move, units, from.iter().chain(path).copied().collect_vec())]
        }
        Event::Retreated { unit, from, path } => {
            vec![act(ArrowKind::Retreat, &[*unit], [&[*from], &path[..]].concat())]
        }
        Event::Displaced { unit, from, to, .. } => {
            vec![act(ArrowKind::Retreat, &[*unit], vec![*from, *to])]
        }
        Event::Assault(assault) => vec![Act {
            struck: ids(&assault.defenders),
            outcome: if assault.taken { "taken" } else { "held" }.to_owned(),
            ..act(ArrowKind::Assault, &assault.attackers, vec![assault.from, assault.hex])
        }],
        Event::Fire(fire) if !matches!(fire.occasion, Occasion::Attack | Occasion::Defence) => {
            let target = &fire.volley.target;
            let outcome = match fire.hits {
                0 if fire.effects.is_empty() => "no effect".to_owned(),
                0 => "no loss".to_owned(),
                hits => format!("{hits} lost"),
            };
            let shots = fire.volley.shots.iter().map(|shot| Act {
                struck: ids(&target.units),
                outcome: outcome.clone(),
                ..act(ArrowKind::Fire, &[shot.firer.unit], vec![shot.firer.from, target.hex])
            });
            shots.collect_vec()
        }
        _ => Vec::new(),
    }
}

//! What befalls a unit without a roll, and why a volley is fired out of its phase.

use super::words::{Naming, cited};
use crate::rule_sets::brigade::rules::turn::{Incident, Occasion};
use crate::rule_sets::brigade::rules::{Field, UnitId};
use crate::rules::CounterKind;

/// Such as `Slack makes way for the retreat (24.3c)`.
pub fn incident(field: &Field<'_>, unit: UnitId, incident: Incident) -> String {
    let kind = field.card(unit).kind;
    let (s, is) = if kind == CounterKind::Artillery { ("", "are") } else { ("s", "is") };
    let (words, rule) = match incident {
        Incident::FormedLine if kind == CounterKind::Cavalry => {
            ("dismounts under fire".into(), "15.0c")
        }
        Incident::FormedLine => ("forms line under fire".into(), "15.0c"),
        Incident::StoodFast => (format!("stand{s} fast instead of going back"), "page 37"),
        Incident::Blocked => (format!("cannot retreat so far, and {is} routed"), "24.3"),
        Incident::MadeWay => (format!("make{s} way for the retreat"), "24.3c"),
        Incident::SweptAlong => (format!("{is} swept along in the retreat"), "24.3d"),
        Incident::Dragged => (format!("{is} dragged back to keep the line whole"), "17.2b"),
        Incident::Collapsed => ("collapses into one hex".into(), "17.2a"),
        Incident::Overwhelmed => (format!("{is} routed already, and break{s} at once"), "23.0"),
        Incident::Overstacked => (format!("{is} in an overstacked hex"), "12.5"),
        Incident::Flees => (format!("{is} still routed, and run{s}"), "24.1b"),
        Incident::RecoverySpoilt => ("is disturbed, and recovers no stragglers".into(), "21.2"),
        Incident::Rebuilt => ("is rebuilt from its stragglers".into(), "21.2"),
        Incident::Reloaded => ("fills up at the train".into(), "28.2b"),
        Incident::BroughtOn => (format!("may not wait, and come{s} onto the map"), "16.6"),
        Incident::TakesPost => ("is followed by a man who begins elsewhere".into(), "25.4c"),
        Incident::NoCommand => ("has nobody left to lead, and leaves play".into(), "10.0a"),
    };
    format!("{} {words} ({rule})", field.called(unit))
}

/// What follows the names of a volley that its target has drawn.
pub fn occasion(field: &Field<'_>, occasion: Occasion) -> String {
    let (deed, rule) = match occasion {
        Occasion::ChangeOfForm => ("changing formation in a zone of control", "15.0b"),
        Occasion::Unlimbering => ("unlimbering so near", "15.0d"),
        Occasion::Retreat => ("retreating into a zone of control", "15.0a"),
        Occasion::FirePhase | Occasion::Defence | Occasion::Attack => return String::new(),
    };
    format!(", for {deed}{}", cited(field, rule))
}

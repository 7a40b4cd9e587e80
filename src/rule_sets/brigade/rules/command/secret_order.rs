//! The strict grammar of the orders that travel in the envelope.

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::hexmap::Hex;
use crate::limits;
use crate::rule_sets::brigade::rules::{FormationId, Roster, UnitId};
use crate::rules::words::Words;
use crate::rules::words::read_strictly;

/// How an order reaches its formation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Delivery {
    /// `written`, and carried by an aide.
    Written,
    /// `oral`, and carried by an aide.
    Oral,
    /// `in-person`: spoken by the commander in the same hex.
    InPerson,
    /// `conference`: spoken at the army's headquarters, to all who get that order in this turn.
    Conference,
}

impl Delivery {
    /// Its word in the grammar.
    pub fn name(self) -> &'static str {
        ["written", "oral", "in-person", "conference"][self as usize]
    }
}

/// One secret line. Any may end with ` : PROSE`, which is sealed with it and binds nobody.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SecretOrder {
    /// `order FORMATION DELIVERY PLAN`
    Send(FormationId, Delivery, Plan, String),
    /// `initiative FORMATION PLAN`
    Initiative(FormationId, Plan, String),
    /// `urge SENIOR JUNIOR PLAN`: the leader of the one tries initiative for the other.
    Urge(FormationId, FormationId, Plan, String),
    /// `holds FORMATION PLAN`: an order in force from the start, written at deployment.
    Holds(FormationId, Plan, String),
    /// `override FORMATION : REASON`: for this turn it departs from its order, on the record.
    Override(FormationId, String),
    /// `choose ARMY NAME`: a secret decision that a special rule offers.
    Choose(FormationId, String, String),
    /// `route ARMY [TRAIN] HEX...`: the points that a hidden train, or each of them, is to pass.
    Route(FormationId, Option<UnitId>, Vec<Hex>, String),
}

impl SecretOrder {
    /// The formation that it concerns.
    pub fn formation(&self) -> FormationId {
        let (Self::Send(formation, ..)
        | Self::Initiative(formation, ..)
        | Self::Urge(formation, ..)
        | Self::Holds(formation, ..)
        | Self::Choose(formation, ..)
        | Self::Route(formation, ..)
        | Self::Override(formation, _)) = self;
        *formation
    }

    /// Reads a sealed line.
    pub fn read(line: &str, roster: &Roster) -> Result<SecretOrder, String> {
        let (order, prose) = line.split_once(" : ").unwrap_or((line, ""));
        if prose.len() > limits::PROSE_BYTES {
            return Err(format!(
                "the words with an order may be {} bytes long",
                limits::PROSE_BYTES
            ));
        }
        let read = |words: &mut Words<'_>| {
            let kind = words.next("order, initiative, urge, holds or override")?;
            let (formation, prose) =
                (roster.formation(words.next("a formation")?)?, prose.to_owned());
            match kind {
                "order" => {
                    let word = words.next("written, oral or in-person")?;
                    let known = [
                        Delivery::Written,
                        Delivery::Oral,
                        Delivery::InPerson,
                        Delivery::Conference,
                    ];
                    let by = known.into_iter().find(|by| by.name() == word);
                    let by = by.ok_or_else(|| format!("`{word}` is no way to send an order"))?;
                    Ok(Self::Send(formation, by, words.rest().parse()?, prose))
                }
                "initiative" => Ok(Self::Initiative(formation, words.rest().parse()?, prose)),
                "urge" => {
                    let division = roster.formation(words.next("a division")?)?;
                    Ok(Self::Urge(formation, division, words.rest().parse()?, prose))
                }
                "holds" => Ok(Self::Holds(formation, words.rest().parse()?, prose)),
                "override" => Ok(Self::Override(formation, prose)),
                "choose" => Ok(Self::Choose(formation, words.next("a choice")?.to_owned(), prose)),
                "route" => {
                    let train = words.peek().and_then(|id| roster.unit(id).ok());
                    if train.is_some() {
                        words.next("a train")?;
                    }
                    let points = words.rest().split_whitespace().map(str::parse);
                    Ok(Self::Route(formation, train, points.collect::<Result<_, _>>()?, prose))
                }
                other => Err(format!("`{other}` is no secret order")),
            }
        };
        read_strictly(order, read, |order| order.parts(roster).0)
    }

    /// The line to seal.
    pub fn spell(&self, roster: &Roster) -> String {
        match self.parts(roster) {
            (order, "") => order,
            (order, prose) => format!("{order} : {prose}"),
        }
    }

    fn parts(&self, roster: &Roster) -> (String, &str) {
        let id = &roster[self.formation()].id;
        match self {
            Self::Send(_, by, plan, prose) => (format!("order {id} {} {plan}", by.name()), prose),
            Self::Initiative(_, plan, prose) => (format!("initiative {id} {plan}"), prose),
            Self::Urge(_, division, plan, prose) => {
                (format!("urge {id} {} {plan}", roster[*division].id), prose)
            }
            Self::Holds(_, plan, prose) => (format!("holds {id} {plan}"), prose),
            Self::Choose(_, name, prose) => (format!("choose {id} {name}"), prose),
            Self::Route(_, train, points, prose) => {
                let train = train.map(|train| roster[train].id.clone());
                let words = train.into_iter().chain(points.iter().map(Hex::to_string));
                (words.fold(format!("route {id}"), |line, word| format!("{line} {word}")), prose)
            }
            Self::Override(_, reason) => (format!("override {id}"), reason),
        }
    }
}

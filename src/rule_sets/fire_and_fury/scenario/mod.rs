//! A scenario of Fire and Fury: its file, its checks, and the battle that it makes.

mod armies;
mod forces;

use serde::Deserialize;
use serde_json::Value;

use super::rules::procedures::Procedures;
use super::rules::special::SpecialFile;
use super::rules::victory::Victory;
use super::rules::{Arm, Battle, Field, Tables};
use crate::fault::{self, Fault, Within, each, require};
use crate::hexmap::{Board, MapFile};
use crate::limits;
use crate::provenance::{Provenance, credit};
use crate::rules::{Fact, Revision};
use crate::scenario::{Time, army, check_envelope};
use crate::side::Side;
use crate::sorted::SortedMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    #[serde(rename = "id")]
    _id: String,
    title: String,
    #[serde(rename = "rules")]
    _rules: String,
    #[serde(default)]
    about: String,
    #[serde(default)]
    history: String,
    sources: SortedMap<String, Provenance>,
    first_turn: Time,
    last_turn: Time,
    first_player: Side,
    envelope_bytes: u64,
    rear: Rear,
    forces: Vec<forces::ForceFile>,
    #[serde(default)]
    special: SpecialFile,
    victory: Vec<Victory>,
    map: MapFile,
    armies: armies::ArmiesFile,
    tables: Tables,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rear {
    union: String,
    confederate: String,
}

impl ScenarioFile {
    fn check_bounds(&self, board: &Board) -> Result<(), Fault> {
        army(self.first_player).within("first_player")?;
        check_envelope(self.envelope_bytes).within("envelope_bytes")?;
        let most = limits::SCENARIO_RULES;
        require(self.victory.len() <= most, || format!("list at most {most}")).within("victory")?;
        each("victory", &self.victory, |victory| {
            army(victory.winner).within("winner")?;
            let on_map = victory.occupies.is_none_or(|hex| board.holds(hex));
            require(on_map, || "that hex is off the map".into()).within("occupies")
        })
        .map(drop)
    }
}

impl Battle {
    pub(super) fn read(
        scenario: &Value,
        options: &[String],
        revision: Revision,
    ) -> Result<Battle, Fault> {
        if let Some(option) = options.first() {
            return Err(Fault::new(format!(
                "there is no option `{option}`; this scenario has none"
            )));
        }
        let file: ScenarioFile = fault::read(scenario)?;
        let board = file.map.build().within("map")?;
        file.check_bounds(&board)?;
        revision.check_tables(file.tables.revision)?;
        file.tables.check().within("tables")?;
        let roster = file.armies.build(&file.tables).within("armies")?;
        let rear = |key, hex| board.parse(hex).within(key).within("rear");
        let mut battle = Battle {
            revision,
            procedures: Procedures::of(revision),
            track: file.tables.turns.track(file.first_turn, file.last_turn, file.first_player)?,
            special: file.special.build(&board, &roster).within("special")?,
            rear: [rear("union", &file.rear.union)?, rear("confederate", &file.rear.confederate)?],
            set_up: Battle::empty_field(&roster, file.first_turn, file.first_player),
            starts: SortedMap::new(),
            sources: vec![
                ("Scenario", file.sources),
                ("Map", SortedMap::from([("all".to_owned(), file.map.source)])),
                ("Armies", file.armies.sources),
                ("Tables", file.tables.sources.clone()),
            ],
            title: file.title,
            about: file.about,
            history: file.history,
            map_note: file.map.note,
            envelope_bytes: file.envelope_bytes as usize,
            victories: file.victory,
            tables: file.tables,
            board,
            roster,
        };
        let mut field = Field::new(&battle, &battle.set_up);
        let starts = each("forces", &file.forces, |force| force.set_up(&mut field))?;
        (battle.set_up, battle.starts) = (field.position, starts.into_iter().flatten().collect());
        battle.check_position(&battle.set_up).within("forces")?;
        Ok(battle)
    }

    pub(super) fn facts(&self) -> Vec<Fact> {
        let turns = self.track.to_string();
        let mut facts =
            vec![("Situation".to_owned(), self.about.clone()), ("Turns".to_owned(), turns)];
        facts.extend(Side::ARMIES.map(|side| (side.to_string(), self.army_in_brief(side))));
        let specials = self.special.titles(&self.roster).into_iter();
        facts.extend(specials.map(|title| ("Special rule".to_owned(), title)));
        facts.extend(self.victories.iter().map(|way| ("Victory".to_owned(), self.terms(way))));
        facts.push(("History".into(), self.history.clone()));
        facts.push(("Map".into(), self.map_note.clone()));
        facts
            .extend(self.sources.iter().map(|(part, from)| (format!("{part} from"), credit(from))));
        facts.retain(|(_, text)| !text.is_empty());
        facts
    }

    fn army_in_brief(&self, side: Side) -> String {
        let cards =
            || self.starts.keys().map(|unit| &self.roster[*unit]).filter(|card| card.side == side);
        let brigades = cards().filter(|card| card.arm.is_brigade()).count();
        let stands: u32 = cards().map(|card| u32::from(card.stands)).sum();
        let batteries = cards().filter(|card| card.arm == Arm::Battery).count();
        format!("{brigades} brigades of {stands} stands, {batteries} batteries")
    }
}

//! Set-ups and arrivals as a scenario writes them.

use serde::Deserialize;

use super::places;
use crate::collect::CollectVec;
use crate::fault::{Fault, Within, each, require};
use crate::hexmap::{Board, Direction};
use crate::rule_sets::brigade::rules::battle::{Arrival, Force, Start};
use crate::rule_sets::brigade::rules::{Form, Roster, UnitId};
use crate::scenario::Time;
use crate::side::Side;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ForceFile {
    #[serde(default)]
    units: String,
    #[serde(default)]
    places: Vec<String>,
    #[serde(default)]
    except: String,
    variant: Option<String>,
    face: Option<Direction>,
    form: Option<Form>,
    #[serde(default)]
    casualties: u8,
    #[serde(default)]
    stragglers: u8,
    hex: Option<String>,
    #[serde(default)]
    extend: String,
    within: Option<u8>,
    near: Option<String>,
    with: Option<String>,
    area: Option<String>,
    around: Option<String>,
    beside: Option<String>,
    awaits: Option<String>,
    #[serde(default)]
    clear_of_enemy: u8,
    arrives: Option<Time>,
    roll: Option<u32>,
    #[serde(default)]
    entry: Vec<String>,
    #[serde(default)]
    unless_held: String,
    halts_within: Option<u32>,
    #[serde(default)]
    may_wait: bool,
}

impl ForceFile {
    /// The force of that number in the file, or one for each of its `places`.
    pub fn build(
        &self,
        number: usize,
        board: &Board,
        roster: &Roster,
    ) -> Result<Vec<Force>, Fault> {
        let except = roster.units_named(&self.except).within("except")?;
        let around = self.around.as_ref().map(|hex| board.parse(hex));
        let around = around.transpose().within("around")?;
        let force = |ids: &str, start: Start, line: Option<usize>| {
            let (mut units, strengths) = places::units_listed(ids, roster)?;
            units.retain(|unit| except.binary_search(unit).is_err());
            let side = roster.side_of(&units)?;
            Ok::<_, Fault>(Force {
                side,
                units,
                variant: self.variant.clone(),
                with_variants: Vec::new(),
                facing: self.face.unwrap_or(Direction::E),
                form: self.form,
                losses: (self.casualties.into(), self.stragglers.into()),
                strengths,
                start,
                clear_of_enemy: self.clear_of_enemy.into(),
                around,
                origin: (number, line),
            })
        };
        if self.places.is_empty() {
            return Ok(vec![force(&self.units, self.start(board, roster)?, None).within("units")?]);
        }
        require(self.units.is_empty() && self.hex.is_none() && self.arrives.is_none(), || {
            "a force with `places` names its units and hexes there, and nowhere else".into()
        })?;
        require(self.places.len() <= crate::limits::UNITS, || "there are too many places".into())?;
        let lines = self.places.iter().enumerate().collect_vec();
        each("places", &lines, |(line, text)| {
            let place = places::Place::read(text, board)?;
            let force = force(&place.units, place.start, Some(*line))?;
            let facing = place.facing.unwrap_or(force.facing);
            Ok(Force { facing, form: place.form.or(force.form), ..force })
        })
    }

    fn start(&self, board: &Board, roster: &Roster) -> Result<Start, Fault> {
        let hex = self.hex.as_ref().map(|hex| board.parse(hex)).transpose().within("hex")?;
        let extension = board.parse_all(&self.extend).within("extend")?;
        if let Some(others) = &self.beside {
            return roster.units_named(others).map(Start::Beside).within("beside");
        }
        if let Some(area) = &self.area {
            let area = board.parse_area(area).within("area")?;
            let hex = hex.filter(|hex| area.contains(*hex));
            let hex =
                hex.ok_or_else(|| Fault::new("give a `hex` in the area, to set up around"))?;
            return Ok(Start::Inside(area, hex));
        }
        match (hex, self.within.map(u32::from), &self.near, &self.with, self.arrives) {
            (Some(hex), None, None, None, None) => Ok(Start::At(hex, extension)),
            (Some(hex), Some(range), None, None, None) => Ok(Start::Within(range, hex)),
            (None, Some(range), Some(unit), None, None) => {
                Ok(Start::Near(range, roster.unit(unit).within("near")?))
            }
            (Some(hex), None, None, Some(formation), None) => {
                Ok(Start::With(roster.formation(formation).within("with")?, hex))
            }
            (None, None, None, None, Some(time)) => self.arrival(time, board).map(Start::Arrives),
            _ => Err(Fault::new(
                "give a force `hex`; or `hex` and `within`; or `near` and `within`; \
                 or `hex` and `with`; or `hex` and `area`; or `arrives` and `entry`; or `beside`; or `places`",
            )),
        }
    }

    fn arrival(&self, time: Time, board: &Board) -> Result<Arrival, Fault> {
        require(matches!(self.entry.len(), 1 | 6), || {
            "give one entry, like [\"A B\"] for a choice of two, or six for a die's faces".into()
        })
        .within("entry")?;
        let entries = each("entry", &self.entry, |letters| board.parse_entries(letters))?;
        let unless_held = board.parse_all(&self.unless_held).within("unless_held")?;
        Ok(Arrival {
            time,
            roll: self.roll,
            entries,
            unless_held,
            halts_within: self.halts_within,
            may_wait: self.may_wait,
            follows: None,
            chance: None,
            awaits: self.awaits.clone(),
            recalls: Vec::new(),
        })
    }
}

impl Roster {
    /// The side of a force's units.
    pub(super) fn side_of(&self, units: &[UnitId]) -> Result<Side, String> {
        let side = units.first().map(|unit| self[*unit].side);
        (side.filter(|side| units.iter().all(|unit| self[*unit].side == *side)))
            .ok_or_else(|| "name at least one unit, and all of one side".to_owned())
    }
}

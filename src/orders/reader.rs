//! The nouns of a typed line: hexes, hexsides, units and targets, whatever the rules.

use super::QuotedMistake;
use super::line::{Cursor, Line, Span};
use super::subjects::with_his_men;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::names::spelling::{key, list, looks_like_hex, nearest};
use crate::names::{self, Among, Meaning, Named, Names, kind_words};
use crate::rules::{Badge, CounterKind, Lineup, Precept, Scope, Target};
use crate::text::excerpt;
use crate::view::words::distinct;

/// The most words in a name.
const LONGEST: usize = 7;

/// Whose a name is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Army {
    Own,
    Enemy,
}

/// Which way a unit is to face.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Facing {
    Side(Direction),
    Toward(Target),
}

/// A line being read on the field as the turn begins.
pub struct Reader<'r, F> {
    pub words: Cursor<'r>,
    pub field: &'r F,
    pub names: &'r Names,
    /// Whether a verb of the rule set's language comes next, and so no name.
    pub(super) sees_verb: fn(&Cursor<'_>) -> bool,
}

/// Reads the whole of a line, and notes in it how its words were spelt.
pub fn read_line<F, T>(
    line: &mut Line<'_>,
    field: &F,
    names: &Names,
    sees_verb: fn(&Cursor<'_>) -> bool,
    read: impl FnOnce(&mut Reader<'_, F>) -> Result<T, Box<QuotedMistake>>,
) -> Result<T, Box<QuotedMistake>> {
    let mut reader = Reader { words: Cursor::new(line), field, names, sees_verb };
    let read = read(&mut reader)
        .and_then(|read| reader.words.end("put each order on its own line").map(|()| read));
    line.spellings = reader.words.spellings;
    read
}

impl<'r, F: Lineup> Reader<'r, F> {
    fn among(&self, army: Army) -> Among {
        let mover = self.field.mover();
        if army == Army::Own { Among::Own(mover) } else { Among::Army(mover.opponent()) }
    }

    /// Such as `Slack (2-12-13) and guns`.
    pub fn titles(&self, scopes: &[Scope]) -> String {
        list(scopes.iter().map(|scope| self.names.title(*scope)), "and")
    }

    fn misnamed(&self, span: Span, error: names::Error) -> Box<QuotedMistake> {
        self.words.mistake_at(span, error.cause, error.remedy)
    }

    /// The next so many words.
    fn phrase(&self, count: usize) -> String {
        let words = self.words.rest().iter().take(count).map(|token| token.text.as_str());
        words.collect_vec().join(" ")
    }

    /// The longest name that comes next: its tokens, and what it means.
    fn next_name(&self, among: Among) -> Option<(usize, Result<Meaning<'r>, names::Error>)> {
        let words = self.words.rest().iter().take(LONGEST);
        let most = words.take_while(|token| !key(&token.text).is_empty()).count();
        let meaning = |count| Some((count, self.names.meaning(&self.phrase(count), among)?));
        (1..=most).rev().find_map(meaning)
    }

    /// How many tokens it has; none if no name comes next.
    fn name_length(&self, among: Among) -> usize {
        self.next_name(among).map_or(0, |(count, _)| count)
    }

    /// Passes the name that comes next, if one does, and gives what `choose` makes of it.
    fn take_name<T>(
        &mut self,
        among: Among,
        choose: impl FnOnce(Meaning<'r>) -> Result<T, names::Error>,
    ) -> Result<Option<T>, Box<QuotedMistake>> {
        let Some((count, meaning)) = self.next_name(among) else { return Ok(None) };
        let span = self.words.take(count);
        let comma = count > 1 && self.words.last().is_some_and(|word| word.after_comma);
        if comma && !meaning.as_ref().is_ok_and(|meaning| !meaning.is_possession()) {
            let remedy = "leave out the comma if it is one, or put `+` in its place";
            return Err(self.words.mistake_at(span, "that could be one name or two", remedy));
        }
        meaning.and_then(choose).map(Some).map_err(|error| self.misnamed(span, error))
    }

    pub fn sees_hex(&self) -> bool {
        self.words.peek().is_some_and(looks_like_hex)
    }

    /// Whether a place comes next. A name on the map yields to a unit's that is as long.
    fn sees_place(&self) -> bool {
        let Some((count, Ok(place))) = self.next_name(Among::Places) else { return false };
        let is_objective = place.bearers().any(|place| !place.is_label());
        count + usize::from(is_objective) > self.name_length(Among::Armies)
    }

    /// A hex by its number, or a place by its name.
    pub fn hex(&mut self) -> Result<Hex, Box<QuotedMistake>> {
        let board = self.field.map();
        let remedy = || {
            let example = board.hexes().nth(board.hexes().count() / 2);
            format!("write a hex like {}", example.map(|hex| board.label(hex)).unwrap_or_default())
        };
        let hex = match self.words.peek().filter(|word| looks_like_hex(word)) {
            Some(word) => {
                let span = self.words.take(1);
                let hex = board.parse(word).and_then(|hex| match board.holds(hex) {
                    true => Ok(hex),
                    false => Err(format!("{word} is off the map")),
                });
                hex.map_err(|why| {
                    self.words.mistake_at(span, excerpt(&why), "`adjutant map` shows the hexes")
                })?
            }
            None => {
                self.words.skip(&["the"]);
                let place = self.take_name(Among::Places, |meaning| meaning.one())?;
                let Some(Named::Place(hex)) = place.map(|place| place.named) else {
                    let likely = self.names.suggest(&self.unknown_name().1, Among::Places);
                    return Err(self.words.wants("a hex", likely.unwrap_or_else(remedy)));
                };
                hex
            }
        };
        self.words.spelt(hex);
        Ok(hex)
    }

    /// One hex or more.
    pub fn hexes(&mut self) -> Result<Vec<Hex>, Box<QuotedMistake>> {
        let mut hexes = vec![self.hex()?];
        loop {
            let before = self.words.clone();
            self.words.skip(&["and", "+", "then"]);
            if !self.sees_hex() {
                self.words = before;
                return Ok(hexes);
            }
            hexes.push(self.hex()?);
        }
    }

    /// `[to] HEX [via HEX...]`: the goal, and the points on the way.
    pub fn destination(&mut self) -> Result<(Hex, Vec<Hex>), Box<QuotedMistake>> {
        let via = |reader: &mut Self| match reader.words.skip(&["via", "by way of", "through"]) {
            true => reader.hexes(),
            false => Ok(Vec::new()),
        };
        let mut points = via(self)?;
        self.words.skip(&["to", "toward", "towards", "on", "at", "into"]);
        let to = self.whereabouts()?;
        points.extend(via(self)?);
        Ok((to, points))
    }

    /// A hex, or a unit of either army for the hex that it begins the turn in.
    fn whereabouts(&mut self) -> Result<Hex, Box<QuotedMistake>> {
        let unit = self.name_length(Among::Armies);
        if self.sees_hex() || unit == 0 || self.sees_place() {
            return self.hex();
        }
        let span = self.words.span(unit);
        let found = self.take_name(Among::Armies, |meaning| meaning.one())?;
        let hex = match found.and_then(|found| found.scope()) {
            Some(Scope::Unit(unit)) => self.field.badge(unit).hex,
            _ => None,
        };
        let hex = hex.ok_or_else(|| {
            let title = found.map(|found| found.title()).unwrap_or_default();
            self.words.mistake_at(
                span,
                format!("{title} stands in no one hex of the map"),
                "name a hex",
            )
        })?;
        self.words.spelt(hex);
        Ok(hex)
    }

    /// A hexside, if one comes next.
    fn direction(&mut self) -> Result<Option<Direction>, Box<QuotedMistake>> {
        const NAMES: [&str; 6] =
            ["east", "south east", "south west", "west", "north west", "north east"];
        let mut named = Direction::ALL.into_iter().zip(NAMES);
        if let Some((way, _)) = named.find(|(way, name)| self.words.skip(&[name, &way.to_string()]))
        {
            return Ok(Some(way));
        }
        for (pole, sides) in [(["north", "n"], "ne or nw"), (["south", "s"], "se or sw")] {
            if self.words.skip(&pole) {
                let cause = format!("a hex has a corner to the {}, not a side", pole[0]);
                return Err(self.words.mistake_at(
                    self.words.last_span(),
                    cause,
                    format!("face {sides}"),
                ));
            }
        }
        Ok(None)
    }

    /// Whether the name of one of that army comes next.
    pub fn sees_name(&self, army: Army) -> bool {
        self.name_length(self.among(army)) > 0 || self.sign_at().is_some()
    }

    /// How many words stand before the `@` of a `unit@hex` that comes next.
    fn sign_at(&self) -> Option<usize> {
        self.words.rest().iter().take(2).position(|token| !token.quoted && token.text == "@")
    }

    /// A name, `name@hex`, or a hex by itself for all of that army who stand in it.
    pub fn named(&mut self, army: Army) -> Result<Vec<Scope>, Box<QuotedMistake>> {
        let (start, among) = (self.words.span(1).start, self.among(army));
        let scopes = |meaning: Meaning<'r>| {
            Ok(meaning.all()?.into_iter().filter_map(|bearer| bearer.scope()).collect_vec())
        };
        let known = self.name_length(among);
        let signed = self.words.rest().get(known).is_some_and(|token| token.text == "@");
        let name = match signed.then_some(known).or(self.sign_at()) {
            Some(count) => {
                let name = self.phrase(count);
                self.words.take(count + 1);
                name
            }
            None if known == 0 && self.sees_hex() => String::new(),
            None => return self.take_name(among, scopes)?.ok_or_else(|| self.stranger(army)),
        };
        let (hex, field, names) = (self.hex()?, self.field, self.names);
        let there = field.units_in(hex).into_iter();
        let there =
            there.filter(|unit| (field.badge(*unit).side == field.mover()) == (army == Army::Own));
        let there = there.filter_map(|unit| names.bearer(Scope::Unit(unit))).collect_vec();
        let picked = names.pick(&name, &there, &field.map().label(hex), among).and_then(scopes);
        picked.map_err(|error| self.misnamed(start..self.words.last_span().end, error))
    }

    /// The words that come next, up to something that is plainly not part of a name.
    fn unknown_name(&self) -> (usize, String) {
        let (mut ahead, mut words) = (self.words.clone(), Vec::new());
        while let Some(word) = ahead.peek().filter(|_| words.len() < 3) {
            let ends = (self.sees_verb)(&ahead) || looks_like_hex(word) || key(word).is_empty();
            if ends && !words.is_empty() {
                break;
            }
            words.push(word);
            ahead.take(1);
        }
        (words.len(), words.join(" "))
    }

    /// The mistake of naming nobody of that army.
    fn stranger(&self, army: Army) -> Box<QuotedMistake> {
        let (count, name) = self.unknown_name();
        let (other, whose, remedy) = match army {
            Army::Own => (Army::Enemy, "the enemy's", "name one of your own"),
            Army::Enemy => (Army::Own, "your own", "name one of the enemy's, or a hex"),
        };
        if let Some((count, Ok(meaning))) = self.next_name(self.among(other))
            && let Some(bearer) = meaning.bearers().next()
        {
            let cause = format!("{} is {whose}", bearer.title());
            return self.words.mistake_at(self.words.span(count), cause, remedy);
        }
        let Some(first) = self.words.peek() else { return self.words.wants("a name", remedy) };
        let is_near = |name| self.names.suggest(name, self.among(army)).is_some();
        let (count, name) =
            if !is_near(&name) && is_near(first) { (1, first) } else { (count, &*name) };
        self.misnamed(self.words.span(count), self.names.unknown(name, self.among(army)))
    }

    /// Refuses a line that opens with a verb, or with another word that is no name and for which
    /// `remedy` has one. Any other is left to be read as a name.
    pub fn check_opening(
        &self,
        remedy: impl FnOnce(&str) -> Option<String>,
    ) -> Result<(), Box<QuotedMistake>> {
        let word = self.words.peek().filter(|_| !self.sees_name(Army::Own) && !self.sees_hex());
        let Some(word) = word else { return Ok(()) };
        let remedy = match (self.sees_verb)(&self.words) {
            true => Some(format!("name the unit first, as in `UNIT {} ...`", word.to_lowercase())),
            false => remedy(word),
        };
        let cause = format!("a line cannot begin with `{}`", excerpt(word));
        remedy
            .map_or(Ok(()), |remedy| Err(self.words.mistake_at(self.words.span(1), cause, remedy)))
    }

    /// The mistake of having no verb next. `hints` has a remedy for each word that people try as one.
    pub fn no_verb(
        &self,
        verbs: impl Iterator<Item = &'static str>,
        hints: &[(&str, &str)],
        usual: &str,
    ) -> Box<QuotedMistake> {
        let words = &self.words;
        let Some(word) = words.peek() else { return words.wants("a verb", usual) };
        let hint = hints.iter().find(|(tried, _)| words.sees(tried).is_some());
        let remedy = match (hint, nearest(word, verbs)) {
            _ if self.sees_hex() => "name one hex here, and any on the way after `via`".to_owned(),
            (Some((_, hint)), _) => (*hint).to_owned(),
            (_, Some(verb)) => format!("did you mean `{verb}`?"),
            _ if self.sees_name(Army::Own) => "begin a new line for another unit".to_owned(),
            _ => usual.to_owned(),
        };
        self.words.mistake_at(words.span(1), format!("`{}` is no verb", excerpt(word)), remedy)
    }

    /// A hex, or the enemy's troops or guns by name; a formation stands for all of its own.
    /// A wagon or a lone leader can be `fired_on` where the rules allow, and he then comes before his men.
    fn targets(&mut self, fired_on: bool) -> Result<Vec<Target>, Box<QuotedMistake>> {
        let is_longer = self.name_length(Among::Places) > self.name_length(self.among(Army::Enemy));
        let by_hex = self.sees_hex() && !self.sees_name(Army::Enemy);
        if by_hex || (self.sees_place() && is_longer && self.sign_at().is_none()) {
            return Ok(vec![Target::Hex(self.hex()?)]);
        }
        let (field, start) = (self.field, self.words.span(1).start);
        // Of a stack, the top unit is the one that is fired on.
        let most = if self.sign_at() == Some(0) { 1 } else { usize::MAX };
        let (mut fighters, mut units, mut exposed) = (Vec::new(), Vec::new(), Vec::new());
        for scope in self.named(Army::Enemy)? {
            if let Scope::Unit(unit) = scope
                && fired_on
                && field.is_target(unit)
            {
                let Badge { kind, hex, .. } = field.badge(unit);
                let fights = |other: &_| field.badge(*other).kind.fights();
                let alone = hex.is_some_and(|hex| !field.units_in(hex).iter().any(fights));
                exposed.extend((alone || kind == CounterKind::Wagon).then_some(unit));
            }
            match with_his_men(field, scope) {
                Scope::Formation(formation) => units.extend(field.units_of(formation)),
                Scope::Unit(unit) if field.badge(unit).kind.fights() => {
                    self.words.spelt(field.badge(unit).id);
                    fighters.push(Target::Unit(unit));
                }
                _ => {}
            }
        }
        if !fighters.is_empty() {
            fighters.truncate(most);
            return Ok(fighters);
        }
        units.retain(|unit| field.badge(*unit).kind.fights() && field.badge(*unit).hex.is_some());
        units.splice(0..0, exposed);
        if units.is_empty() {
            let span = start..self.words.last_span().end;
            return Err(self.words.mistake_at(
                span,
                "that is no target",
                "name troops or guns, or a hex",
            ));
        }
        Ok(units.into_iter().map(Target::Unit).collect_vec())
    }

    /// One hex, or one enemy unit that is on the map.
    pub fn target(&mut self) -> Result<Target, Box<QuotedMistake>> {
        let start = self.words.span(1).start;
        let cause = match self.targets(false)?[..] {
            [Target::Unit(unit)] if self.field.badge(unit).hex.is_none() => {
                format!("{} is not on the map", self.field.badge(unit).name)
            }
            [target] => return Ok(target),
            _ => "that is more than one unit".to_owned(),
        };
        Err(self.words.mistake_at(
            start..self.words.last_span().end,
            cause,
            "name one enemy unit, or a hex",
        ))
    }

    /// A range in hexes.
    pub fn hexes_off(&mut self) -> Result<u8, Box<QuotedMistake>> {
        let range = self.words.number("hold-fire beyond 1")?;
        self.words.skip(&["hexes", "hex"]);
        Ok(range)
    }

    /// What follows `hold-fire`.
    pub fn hold_fire(&mut self) -> Result<Precept, Box<QuotedMistake>> {
        let limited = self.words.skip(&["beyond", "until", "past"]);
        Ok(Precept::Range(if limited { self.hexes_off()? } else { 0 }))
    }

    /// What follows `fire`, and whether it names its targets and no fallback.
    pub fn fire(&mut self) -> Result<(Precept, bool), Box<QuotedMistake>> {
        const ANY: [&str; 4] = ["nearest", "best", "any", "anyone"];
        let mut targets = Vec::new();
        let (only, aimed) = loop {
            self.words.skip(&["at", "on"]);
            if self.words.skip(&ANY) {
                break (false, false);
            }
            targets.extend(self.targets(true)?);
            if self.words.skip(&["only", "else hold fire", "else hold", "else nobody"]) {
                break (true, false);
            }
            let more = self.words.skip(&["else", "or"]);
            if !more && !self.sees_hex() && !self.sees_name(Army::Enemy) {
                break (false, true);
            }
        };
        let named = !targets.is_empty();
        Ok((
            if named { Precept::Fire(distinct(targets), only) } else { Precept::Prefer(None) },
            aimed,
        ))
    }

    /// What follows `prefer`.
    pub fn preference(&mut self) -> Result<Precept, Box<QuotedMistake>> {
        let arms = [CounterKind::Infantry, CounterKind::Cavalry, CounterKind::Artillery];
        let arm = arms.into_iter().find(|arm| self.words.skip(kind_words(*arm)));
        if arm.is_none() && !self.words.skip(&["nearest"]) {
            return Err(self.words.wants("an arm", "prefer infantry, cavalry, guns or nearest"));
        }
        Ok(Precept::Prefer(arm))
    }

    /// What follows `face`.
    pub fn facing(&mut self) -> Result<Facing, Box<QuotedMistake>> {
        self.words.skip(&["to", "toward", "towards"]);
        let named = self.name_length(self.among(Army::Enemy)) > 1;
        match if named { None } else { self.direction()? } {
            Some(way) => Ok(Facing::Side(way)),
            None if self.sees_hex() || self.sees_name(Army::Enemy) => {
                self.target().map(Facing::Toward)
            }
            None => Err(self.words.wants("a hexside", "face e, se, sw, w, nw or ne, or a hex")),
        }
    }
}

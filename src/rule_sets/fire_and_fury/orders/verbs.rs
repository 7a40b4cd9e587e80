//! The verbs that follow a line's subject.

use super::route::{Errand, Way};
use crate::orders::QuotedMistake;
use crate::orders::choices::sees_choice;
use crate::orders::line::Cursor;
use crate::orders::reader::Army;
use crate::rule_sets::fire_and_fury::rules::{Field, Form};
use crate::rules::{Precept, Scope, Target};

pub type Reader<'r, 'a> = crate::orders::reader::Reader<'r, Field<'a>>;

/// All that a line tells its subject to do.
#[derive(Default)]
pub struct Predicate {
    /// Its move; none if the line speaks only of fire and retreats.
    pub errand: Option<Errand>,
    pub precepts: Vec<Precept>,
    /// Whether a `fire` names its targets and no fallback.
    pub aimed: bool,
    /// `until arrived`
    pub lasting: bool,
}

type Read = fn(&mut Reader<'_, '_>, &mut Predicate) -> Result<(), Box<QuotedMistake>>;

/// The names of the formations. A longer name comes before one that it begins with.
const FORMS: [(&[&str], Form); 8] = [
    (&["supported line", "supported", "double line"], Form::Supported),
    (&["march column", "road column"], Form::March),
    (&["field column", "column"], Form::Column),
    (&["line", "single line"], Form::Line),
    (&["mount", "mounts", "mounted"], Form::Mounted),
    (&["dismount", "dismounts", "dismounted"], Form::Dismounted),
    (&["limber", "limbers", "limbered"], Form::Limbered),
    (&["unlimber", "unlimbers", "unlimbered"], Form::Unlimbered),
];

/// Each verb's spellings, and how to read what follows it. A formation's name is a verb too.
const VERBS: &[(&[&str], Read)] = &[
    (&["move", "moves", "go"], read_move),
    (&["enter", "enters"], |reader, all| {
        reader.words.skip(&["at"]);
        match reader.words.rest().is_empty() || sees_verb(&reader.words) {
            true => go(reader, all, Way::Through(Vec::new())),
            false => read_move(reader, all),
        }
    }),
    (&["advance", "advances", "fall back", "falls back", "withdraw"], |reader, all| {
        journey(reader, all, false)
    }),
    (&["march", "marches"], |reader, all| journey(reader, all, true)),
    (&["charge", "charges", "assault", "assaults"], read_charge),
    (&["breakthrough"], |reader, all| {
        let errand = all.errand();
        errand.breakthrough = true;
        let misplaced = reader.words.mistake_at(
            reader.words.last_span(),
            "`breakthrough` follows a charge",
            "write `charge TARGET breakthrough`",
        );
        errand.charge.map(drop).ok_or(misplaced)
    }),
    (&["form", "forms", "in", "into"], |reader, all| {
        reader.words.skip(&["up"]);
        let named =
            form_named(reader).or_else(|| reader.words.skip(&["march"]).then_some(Form::March));
        let remedy = "they are line, supported line, field column and march column";
        change(reader, all, named.ok_or_else(|| reader.words.wants("a formation", remedy))?)
    }),
    (&["face", "faces", "facing", "pivot"], read_face),
    (&["attach", "attaches", "join", "joins"], read_attach),
    (&["detach", "detaches"], |_, all| {
        all.errand().detach = true;
        Ok(())
    }),
    (&["hold fire", "holds fire"], |reader, all| all.rule(reader.hold_fire()?)),
    (&["stand", "stands", "stay", "hold"], |_, all| {
        all.errand();
        Ok(())
    }),
    (&["fire at will"], |_, all| all.rule(Precept::Range(u8::MAX))),
    (&["range", "fire within"], |reader, all| all.rule(Precept::Range(reader.hexes_off()?))),
    (&["fire", "fires"], |reader, all| {
        let (precept, aimed) = reader.fire()?;
        all.aimed |= aimed;
        all.rule(precept)
    }),
    (&["prefer"], |reader, all| all.rule(reader.preference()?)),
    (&["retreat"], |reader, all| {
        // `Hare retreat to 20.17` reads like a move, and must not pass for one.
        if reader.words.sees("to").is_some() {
            let remedy = "to fall back now, write `fall back to HEX`; `retreat toward HEX` says where \
                          to go if driven back";
            return Err(reader.words.mistake_at(
                reader.words.last_span(),
                "`retreat` is not a move",
                remedy,
            ));
        }
        reader.words.skip(&["toward", "towards"]);
        all.rule(Precept::Retreat(reader.hex()?))
    }),
    (&["until arrived"], |_, all| {
        all.lasting = true;
        Ok(())
    }),
];

fn spellings() -> impl Iterator<Item = &'static [&'static str]> {
    VERBS.iter().map(|(spellings, _)| *spellings).chain(FORMS.map(|(spellings, _)| spellings))
}

/// Whether any verb comes next.
pub fn sees_verb(words: &Cursor<'_>) -> bool {
    spellings().flatten().any(|verb| words.sees(verb).is_some()) || sees_choice(words)
}

impl Predicate {
    /// Reads the rest of a line.
    pub fn read(reader: &mut Reader<'_, '_>) -> Result<Self, Box<QuotedMistake>> {
        let mut all = Predicate::default();
        loop {
            // These rules have none, so it is refused.
            reader.choice(false)?;
            if let Some(form) = form_named(reader) {
                change(reader, &mut all, form)?;
            } else {
                let verb = VERBS.iter().find(|(spellings, _)| reader.words.skip(spellings));
                let (_, read) = verb.ok_or_else(|| no_verb(reader))?;
                read(reader, &mut all)?;
            }
            while reader.words.skip(&["and", "then"]) {}
            if reader.words.rest().is_empty() {
                return Ok(all);
            }
        }
    }

    fn errand(&mut self) -> &mut Errand {
        self.errand.get_or_insert_default()
    }

    fn rule(&mut self, precept: Precept) -> Result<(), Box<QuotedMistake>> {
        self.precepts.push(precept);
        Ok(())
    }
}

fn no_verb(reader: &Reader<'_, '_>) -> Box<QuotedMistake> {
    let rolls = "a brigade recovers by its maneuver roll; a leader attached helps the next";
    let hints = [
        ("attack", "write `charge`, `fire` or `advance to`"),
        ("rally", rolls),
        ("recover", rolls),
    ];
    let usual =
        "the usual ones are move to, advance to, march to, charge, form, face, attach and fire";
    reader.no_verb(spellings().map(|spellings| spellings[0]), &hints, usual)
}

fn form_named(reader: &mut Reader<'_, '_>) -> Option<Form> {
    FORMS.into_iter().find(|(names, _)| reader.words.skip(names)).map(|(_, form)| form)
}

/// Fills one part of an errand, which has room for each part once.
fn once<T>(
    reader: &Reader<'_, '_>,
    slot: &mut Option<T>,
    value: T,
    what: &str,
) -> Result<(), Box<QuotedMistake>> {
    match slot.replace(value) {
        None => Ok(()),
        Some(_) => Err(reader.words.mistake_at(
            reader.words.last_span(),
            format!("the line has {what} already"),
            "keep one of the two",
        )),
    }
}

fn change(
    reader: &mut Reader<'_, '_>,
    all: &mut Predicate,
    form: Form,
) -> Result<(), Box<QuotedMistake>> {
    reader.words.spelt(form.id());
    reader.words.skip(&["up"]);
    let errand = all.errand();
    let slot = if errand.way.is_some() { &mut errand.after } else { &mut errand.before };
    once(reader, slot, form, "a change of formation there")
}

fn go(reader: &Reader<'_, '_>, all: &mut Predicate, way: Way) -> Result<(), Box<QuotedMistake>> {
    if all.errand().charge.is_some() {
        let remedy = "write the move before `charge`, or add `breakthrough`";
        return Err(reader.words.mistake_at(
            reader.words.last_span(),
            "a charge ends the move",
            remedy,
        ));
    }
    once(reader, &mut all.errand().way, way, "a move")
}

fn read_move(reader: &mut Reader<'_, '_>, all: &mut Predicate) -> Result<(), Box<QuotedMistake>> {
    let before = reader.words.clone();
    if reader.sees_hex() {
        let path = reader.hexes()?;
        if reader.words.sees("via").is_none() {
            let way = if path.len() > 1 { Way::Path(path) } else { Way::Through(path) };
            return go(reader, all, way);
        }
    }
    reader.words = before;
    let (to, via) = reader.destination()?;
    go(reader, all, Way::Through([via, vec![to]].concat()))
}

fn journey(
    reader: &mut Reader<'_, '_>,
    all: &mut Predicate,
    by_road: bool,
) -> Result<(), Box<QuotedMistake>> {
    let start = reader.words.last_span();
    match reader.destination()? {
        (goal, via) if via.is_empty() => go(reader, all, Way::Toward { goal, by_road }),
        _ => Err(reader.words.mistake_at(
            start,
            "`advance` and `march` find their own way",
            "send it to the first hex now, or write `move to HEX via HEX`",
        )),
    }
}

fn read_charge(reader: &mut Reader<'_, '_>, all: &mut Predicate) -> Result<(), Box<QuotedMistake>> {
    reader.words.skip(&["at", "into"]);
    let target = reader.target()?;
    if let Target::Unit(unit) = target {
        // A mistake in the charge points at the hex that is struck.
        reader.field[unit].hexes().for_each(|hex| reader.words.spelt(hex));
    }
    once(reader, &mut all.errand().charge, target, "a charge")
}

fn read_face(reader: &mut Reader<'_, '_>, all: &mut Predicate) -> Result<(), Box<QuotedMistake>> {
    let facing = reader.facing()?;
    once(reader, &mut all.errand().face, facing, "a facing")
}

fn read_attach(reader: &mut Reader<'_, '_>, all: &mut Predicate) -> Result<(), Box<QuotedMistake>> {
    reader.words.skip(&["to"]);
    let start = reader.words.span(1).start;
    let mut named = reader.named(Army::Own)?;
    let is_brigade = |scope: &Scope| matches!(scope, Scope::Unit(unit) if reader.field.card(*unit).arm.is_brigade());
    // A hex stands for the brigade in it.
    if named.iter().any(is_brigade) {
        named.retain(is_brigade);
    }
    let [Scope::Unit(brigade)] = named[..] else {
        let span = start..reader.words.last_span().end;
        return Err(reader.words.mistake_at(
            span,
            "a leader rides with one brigade",
            "name the brigade",
        ));
    };
    reader.words.spelt(&reader.field.card(brigade).id);
    once(reader, &mut all.errand().attach, brigade, "a brigade to join")
}

//! The verbs that follow a line's subject.
//!
//! A battle's special rule adds an action by adding it to the strict grammar, and one row to
//! [`VERBS`] for the ways in which people may type it.

use super::manoeuvre::Pace;
use super::reader::Reader;
use super::statement::Step;
use crate::hexmap::Hex;
use crate::orders::QuotedMistake;
use crate::orders::choices;
use crate::orders::line::Cursor;
use crate::orders::reader::{Army, Facing};
use crate::rule_sets::brigade::rules::Form;
use crate::rule_sets::brigade::rules::movement::Job;
use crate::rule_sets::brigade::rules::turn::Action;
use crate::rules::{Choice, Lineup, Precept, Scope, Target};

/// Where a journey is to end.
#[derive(Clone, Copy)]
pub enum Goal {
    Hex(Hex),
    /// So many hexes to the rear, or else out of the enemy's reach.
    Rear(Option<u8>),
}

/// All that a line tells its subject to do.
#[derive(Default)]
pub struct Predicate {
    pub steps: Vec<Step>,
    /// `advance`, `march` or `fall back`: the pace, the goal and the way there.
    pub journey: Option<(Pace, Goal, Vec<Hex>)>,
    /// Those who join its assault `with` it.
    pub company: Vec<Scope>,
    pub precepts: Vec<Precept>,
    /// Whether a `fire` names its targets and no fallback.
    pub aimed: bool,
    /// `stand`
    pub stands: bool,
    /// `dig`
    pub digs: bool,
    /// `until arrived`
    pub lasting: bool,
    /// `unless moved`
    pub yields: bool,
    /// Whether the line can be about nothing but fire and retreats.
    pub doctrinal: bool,
}

type Read = fn(&mut Reader<'_, '_>, &mut Predicate) -> Result<(), Box<QuotedMistake>>;

/// Each verb's spellings, and how to read what follows it. A longer spelling comes before one that
/// it begins with.
const VERBS: &[(&[&str], Read)] = &[
    (&["move", "moves", "go"], read_move),
    (&["advance", "advances"], |reader, all| journey(reader, all, Pace::Advance)),
    (&["march", "marches"], |reader, all| journey(reader, all, Pace::March)),
    (
        &["fall back", "falls back", "pull back", "withdraw", "withdraws", "retire"],
        |reader, all| journey(reader, all, Pace::FallBack),
    ),
    (&["force march", "forced march"], read_forced_march),
    (&["force"], |_, all| all.act(Action::Force)),
    (&["enter", "enters"], read_enter),
    (&["place", "set up"], |reader, all| {
        reader.words.skip(&["at", "in", "on"]);
        all.act(Action::Place(reader.hex()?))
    }),
    (&["assault", "assaults", "charge", "charges"], |reader, all| {
        let target = reader.target()?;
        if let Target::Unit(unit) = target {
            reader.field[unit].hexes().for_each(|hex| reader.words.spelt(hex));
        }
        let tries = 1 + usize::from(reader.words.skip(&["twice"]));
        all.steps.extend(std::iter::repeat_n(Step::Assault(target), tries));
        reader.words.skip(&["again"]);
        if reader.words.skip(&["with", "led by"]) {
            all.company.extend(reader.subjects()?);
        }
        Ok(())
    }),
    (&["part", "wing", "the part", "the wing"], read_part),
    (&["face", "faces", "facing"], read_face),
    (&["extend", "extends", "extended"], |reader, all| {
        reader.words.skip(&["to", "into"]);
        all.act(Action::Extend(reader.hexes()?))
    }),
    (&["contract", "contracts"], |_, all| all.act(Action::Contract)),
    (&["line", "form line", "in line", "into line"], |reader, all| form(reader, all, Form::Line)),
    (&["column", "form column", "in column", "into column"], |reader, all| {
        form(reader, all, Form::Column)
    }),
    (&["mount", "mounts", "mounted"], |reader, all| form(reader, all, Form::Mounted)),
    (&["dismount", "dismounts", "dismounted"], |reader, all| form(reader, all, Form::Dismounted)),
    (&["limber", "limbers", "limbered"], |reader, all| form(reader, all, Form::Limbered)),
    (&["unlimber", "unlimbers", "unlimbered"], |reader, all| form(reader, all, Form::Unlimbered)),
    (&["relieve", "in relief"], |_, all| all.act(Action::Relieve)),
    (&["top", "on top"], |_, all| all.act(Action::Top)),
    (&["split", "splits"], |reader, all| all.act(Action::Split(reader.words.number("split 2")?))),
    (&["join", "joins", "rejoin"], read_join),
    (&["recover", "recovers"], |reader, all| {
        reader.words.skip(&["stragglers"]);
        if reader.words.skip(&["at", "in"]) || reader.sees_hex() {
            all.act(Action::Place(reader.hex()?))?;
        }
        all.act(Action::Recover)
    }),
    (&["destroy", "destroys", "burn"], |reader, all| bridge(reader, all, Job::Destroy)),
    (&["repair", "repairs", "rebuild"], |reader, all| bridge(reader, all, Job::Repair)),
    (&["build", "builds"], |reader, all| bridge(reader, all, Job::Build)),
    (&["dig", "digs", "entrench"], |reader, all| {
        reader.words.skip(&["in", "breastworks"]);
        all.digs = true;
        Ok(())
    }),
    (&["exit", "exits", "leave"], |reader, all| {
        reader.words.skip(&["the map", "map"]);
        all.act(Action::Exit)
    }),
    (&["hold fire", "holds fire"], |reader, all| all.rule(reader.hold_fire()?)),
    (&["stand", "stands", "stay", "hold"], |_, all| {
        all.stands = true;
        Ok(())
    }),
    (&["fire at will"], |_, all| all.rule(Precept::Range(u8::MAX))),
    (&["range", "fire within"], |reader, all| all.rule(Precept::Range(reader.hexes_off()?))),
    (&["fire", "fires"], read_fire),
    (&["prefer"], |reader, all| all.rule(reader.preference()?)),
    (&["keep"], |reader, all| {
        let rounds = reader.words.number("keep 25 ammo")?;
        reader.words.skip(&["ammo", "ammunition", "rounds"]);
        all.rule(Precept::Keep(rounds))
    }),
    (&["retreat"], read_retreat),
    (&["until"], |reader, all| {
        all.lasting = reader.words.skip(&["arrived", "arrival", "there"]);
        let remedy = "write `until arrived`; only a written order can wait for the enemy";
        if all.lasting { Ok(()) } else { Err(reader.words.wants("`arrived`", remedy)) }
    }),
    (&["unless moved"], |_, all| {
        all.yields = true;
        Ok(())
    }),
];

/// The verbs of written orders, which people also try on units.
const WRITTEN: [&str; 5] = ["attack", "defend", "support", "await", "attach"];

/// Whether any verb comes next.
pub fn sees_verb(words: &Cursor<'_>) -> bool {
    let spellings = VERBS.iter().flat_map(|(spellings, _)| *spellings);
    spellings.chain(&WRITTEN).any(|verb| words.sees(verb).is_some()) || choices::sees_choice(words)
}

impl Predicate {
    /// Reads the rest of a line. `subject` is what to call its subject in an example.
    pub fn read(
        reader: &mut Reader<'_, '_>,
        subject: &str,
        doctrinal: bool,
    ) -> Result<Self, Box<QuotedMistake>> {
        let mut all = Predicate { doctrinal, ..Predicate::default() };
        loop {
            if let Some(precept) = reader.choice(doctrinal)? {
                all.precepts.push(precept);
            } else {
                all.read_verb(reader, subject)?;
            }
            while reader.words.skip(&["and", "then"]) {}
            if reader.words.rest().is_empty() {
                // Said for one turn, it reads as an order not to move, and so is one too.
                let fast = all.precepts.contains(&Precept::Choose(Choice::StandFast, true));
                all.stands |= fast && !doctrinal && !all.moves();
                return Ok(all);
            }
        }
    }

    fn read_verb(
        &mut self,
        reader: &mut Reader<'_, '_>,
        subject: &str,
    ) -> Result<(), Box<QuotedMistake>> {
        let verb = VERBS.iter().find(|(spellings, _)| reader.words.skip(spellings));
        let (_, read) = verb.ok_or_else(|| no_verb(reader, subject))?;
        let span = reader.words.last_span();
        read(reader, self)?;
        if self.doctrinal && (self.moves() || self.lasting || self.yields) {
            let remedy = "it says how to fire and where to retreat: hold-fire, fire, prefer, keep, \
                          retreat toward";
            return Err(reader.words.mistake_at(span, "a standing order moves nobody", remedy));
        }
        Ok(())
    }

    /// Whether it says where its subject is to go or stay.
    pub fn moves(&self) -> bool {
        self.stands || self.digs || self.journey.is_some() || !self.steps.is_empty()
    }

    fn step(&mut self, step: Step) -> Result<(), Box<QuotedMistake>> {
        self.steps.push(step);
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<(), Box<QuotedMistake>> {
        self.step(Step::Do(action))
    }

    fn rule(&mut self, precept: Precept) -> Result<(), Box<QuotedMistake>> {
        self.precepts.push(precept);
        Ok(())
    }
}

fn no_verb(reader: &Reader<'_, '_>, subject: &str) -> Box<QuotedMistake> {
    let words = &reader.words;
    if let Some(verb) = WRITTEN.iter().find(|verb| words.sees(verb).is_some()) {
        let cause = format!("`{verb}` is a verb of written orders");
        let send = format!("to send one, write `order FORMATION {verb} ...`");
        let remedy = match *verb {
            "attack" => format!(
                "write `{subject} advance to HEX`, `{subject} fire HEX` or `{subject} assault HEX`; {send}"
            ),
            _ => send,
        };
        return reader.words.mistake_at(words.span(1), cause, remedy);
    }
    let hints = [
        ("rally", "units rally by themselves each turn"),
        ("resupply", "a unit draws ammunition by itself when it ends the move near a wagon"),
    ];
    let usual =
        "the usual ones are move to, advance to, march to, fall back, assault, face and fire";
    if words.sees("never").is_some() {
        let remedy = "it goes before a choice such as stand-fast, make-way or go-along; see also `hold-fire`";
        return words.mistake_at(words.span(2), "`never` has no choice to deny", remedy);
    }
    reader.no_verb(
        VERBS.iter().map(|(spellings, _)| spellings[0]).chain(choices::words()),
        &hints,
        usual,
    )
}

fn form(
    reader: &mut Reader<'_, '_>,
    all: &mut Predicate,
    form: Form,
) -> Result<(), Box<QuotedMistake>> {
    reader.words.spelt(form.name());
    reader.words.skip(&["up"]);
    all.act(Action::Form(form))
}

/// The crossing is named by its far hex, unless it is the one that the unit stands at.
fn bridge(
    reader: &mut Reader<'_, '_>,
    all: &mut Predicate,
    job: Job,
) -> Result<(), Box<QuotedMistake>> {
    reader.words.skip(&["the", "a"]);
    reader.words.skip(&["bridge"]);
    reader.words.skip(&["to", "toward"]);
    let far = reader.sees_hex().then(|| reader.hex()).transpose()?;
    all.step(far.map_or(Step::Bridge(job), |far| Step::Do(Action::Bridge(job, far))))
}

fn read_move(reader: &mut Reader<'_, '_>, all: &mut Predicate) -> Result<(), Box<QuotedMistake>> {
    let before = reader.words.clone();
    if reader.sees_hex() {
        let path = reader.hexes()?;
        if reader.words.skip(&["to"]) {
            return all.step(Step::MoveTo([path, vec![reader.hex()?]].concat()));
        }
        if reader.words.sees("via").is_none() {
            return all.act(Action::Move(path));
        }
    }
    reader.words = before;
    let (to, via) = reader.destination()?;
    all.step(Step::MoveTo([via, vec![to]].concat()))
}

fn journey(
    reader: &mut Reader<'_, '_>,
    all: &mut Predicate,
    pace: Pace,
) -> Result<(), Box<QuotedMistake>> {
    let span = reader.words.last_span();
    let (to, via) = match pace {
        Pace::FallBack => read_rear(reader)?,
        _ => reader.destination().map(|(to, via)| (Goal::Hex(to), via))?,
    };
    match all.journey.replace((pace, to, via)) {
        Some(_) => Err(reader.words.mistake_at(
            span,
            "the line has a goal already",
            "name the way with `via`",
        )),
        None => Ok(()),
    }
}

/// What follows `fall back`: a place, a number of hexes, or nothing.
fn read_rear(reader: &mut Reader<'_, '_>) -> Result<(Goal, Vec<Hex>), Box<QuotedMistake>> {
    reader.words.skip(&["by"]);
    let counted =
        reader.words.peek().is_some_and(|word| word.len() <= 2 && word.parse::<u8>().is_ok());
    let hexes = if counted {
        Some(reader.hexes_off()?)
    } else if reader.words.rest().is_empty()
        || sees_verb(&reader.words)
        || reader.words.sees("and").is_some()
    {
        None
    } else {
        return reader.destination().map(|(to, via)| (Goal::Hex(to), via));
    };
    Ok((Goal::Rear(hexes), Vec::new()))
}

fn read_part(reader: &mut Reader<'_, '_>, all: &mut Predicate) -> Result<(), Box<QuotedMistake>> {
    if !reader.field.offers_choices() {
        let cause = "in revision 1 the parts of a line do not act by themselves";
        return Err(reader.words.mistake_at(
            reader.words.last_span(),
            cause,
            "order the whole unit",
        ));
    }
    reader.words.skip(&["at", "in"]);
    all.act(Action::Part(reader.hex()?))?;
    match reader.words.rest() {
        [] => Err(reader.words.wants("a verb", "a part can face, go on top or assault")),
        _ => Ok(()),
    }
}

fn read_join(reader: &mut Reader<'_, '_>, all: &mut Predicate) -> Result<(), Box<QuotedMistake>> {
    if !reader.sees_name(Army::Own) && !reader.sees_hex() {
        return all.act(Action::Join);
    }
    let named = reader.named(Army::Own)?;
    let battery = named.iter().find_map(|scope| match *scope {
        Scope::Unit(unit) if reader.field.card(unit).is_guns() => Some(unit),
        _ => None,
    });
    let battery = battery.ok_or_else(|| {
        let cause = format!("{} is no battery", reader.titles(&named));
        reader.words.mistake_at(reader.words.last_span(), cause, "a detachment joins other guns")
    })?;
    all.step(Step::Join(battery))
}

fn read_forced_march(
    reader: &mut Reader<'_, '_>,
    all: &mut Predicate,
) -> Result<(), Box<QuotedMistake>> {
    all.steps.extend([Action::Form(Form::Column), Action::Force].map(Step::Do));
    if sees_verb(&reader.words) { Ok(()) } else { read_move(reader, all) }
}

fn read_enter(reader: &mut Reader<'_, '_>, all: &mut Predicate) -> Result<(), Box<QuotedMistake>> {
    reader.words.skip(&["at", "by"]);
    let word = reader.words.peek().unwrap_or_default();
    let mut entries = reader.field.battle.board.entries.iter();
    if let Some((_, hex)) = entries.find(|(name, _)| name.eq_ignore_ascii_case(word)) {
        reader.words.take(1);
        reader.words.spelt(hex);
        return all.act(Action::Enter(*hex));
    }
    if reader.sees_hex() { all.act(Action::Enter(reader.hex()?)) } else { all.step(Step::Enter) }
}

fn read_face(reader: &mut Reader<'_, '_>, all: &mut Predicate) -> Result<(), Box<QuotedMistake>> {
    match reader.facing()? {
        Facing::Side(way) => all.act(Action::Face(way)),
        Facing::Toward(target) => all.step(Step::Face(target)),
    }
}

fn read_fire(reader: &mut Reader<'_, '_>, all: &mut Predicate) -> Result<(), Box<QuotedMistake>> {
    let (precept, aimed) = reader.fire()?;
    all.aimed |= aimed;
    all.rule(precept)
}

fn read_retreat(
    reader: &mut Reader<'_, '_>,
    all: &mut Predicate,
) -> Result<(), Box<QuotedMistake>> {
    // `Slack retreat to 20.17` reads like a move, and must not pass for one.
    if !reader.words.skip(&["toward", "towards"]) && !all.doctrinal {
        let remedy = "to fall back now, write `fall back to HEX`; `retreat toward HEX` says where to go \
                      if driven back; `retreat FORMATION` on its own line is an emergency retreat";
        return Err(reader.words.mistake_at(
            reader.words.last_span(),
            "`retreat` is not a move",
            remedy,
        ));
    }
    reader.words.skip(&["to"]);
    all.rule(Precept::Retreat(reader.hex()?))
}

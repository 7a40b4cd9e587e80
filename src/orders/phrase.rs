//! Lines of orders with blanks, for a player who points instead of typing.
//!
//! A blank is `{kind}` or `{kind:Caption}`. The map fills these kinds: `hex`; `route`, a hex with any
//! `via` after it; `wings`, hexes beside the unit; and `assaulted`, a hex that an earlier line
//! assaults. `remark` is words in quotes, or nothing. Any other kind names one of
//! [`Phrases::lists`], whose entries may have blanks of their own.

use crate::collect::CollectVec;
use crate::sorted::SortedMap;
use crate::view::Entry;

/// Where on a card a phrase is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    /// The usual moves.
    Move,
    /// The rarer ones, and what may follow a move.
    MoreMoves,
    /// Fire in this turn.
    Fire,
    /// Written orders.
    Written,
    /// Standing orders for fire and retreat.
    Standing,
    /// Standing orders for the choices that come up in the enemy's turn.
    Defence,
    /// What concerns a whole side.
    Army,
}

impl Menu {
    /// Its name on a button.
    pub fn name(self) -> &'static str {
        match self {
            Menu::Move => "Move",
            Menu::MoreMoves => "More moves",
            Menu::Fire => "Fire orders",
            Menu::Written => "Written order",
            Menu::Standing => "Standing orders",
            Menu::Defence => "If attacked",
            Menu::Army => "Whole army",
        }
    }
}

/// Which moves a phrase can be added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sequel {
    /// The move must have one of these words. If there are none, there need be no move at all.
    pub needs: &'static [&'static str],
    /// It must have none of these.
    pub shuns: &'static [&'static str],
}

impl Sequel {
    /// After any move that is spelt out, or by itself.
    pub(crate) const ANY: Sequel =
        Sequel { needs: &[], shuns: &["advance", "march to", "fall", "recover", "dig", "exit"] };
    /// After a move toward a hex that may take several turns.
    pub(crate) const JOURNEY: Sequel = Sequel { needs: &["advance", "fall"], shuns: &["until"] };
}

/// Something that a unit or a formation may be told. Only `check` says whether it is legal now.
pub struct Phrase {
    /// Where it is offered.
    pub menu: Menu,
    /// What it has in common with its neighbours there; may be empty.
    pub topic: &'static str,
    /// Its name on a button.
    pub label: &'static str,
    /// The line, or with a `sequel` the words that go on the end of the subject's move.
    pub line: String,
    /// Which moves it can be added to; none for a line of its own.
    pub sequel: Option<Sequel>,
    /// The hexes to shade for its first blank.
    pub reach: Vec<String>,
}

/// All the phrases for one unit or formation, the most usual of each menu first.
pub struct Phrases {
    /// What a line calls it.
    pub handle: String,
    /// The phrases.
    pub all: Vec<Phrase>,
    /// What a blank of each kind may be: a label and its words, the usual one first.
    pub lists: SortedMap<&'static str, Vec<(String, String)>>,
    /// The hexes that a unit has the points for, where its exact options are slow to find.
    pub reach: Vec<String>,
    /// The written order that it is under, which is secret.
    pub in_force: Vec<Entry>,
}

/// A label, and words in which `@` stands for the handle.
pub(crate) type Row = (&'static str, &'static str);

const SIDES: &[Row] = &[
    ("north-east ↗", "ne"),
    ("east →", "e"),
    ("south-east ↘", "se"),
    ("south-west ↙", "sw"),
    ("west ←", "w"),
    ("north-west ↖", "nw"),
];
const RANGES: &[Row] =
    &[("1 hex", "1"), ("2 hexes", "2"), ("3 hexes", "3"), ("4 hexes", "4"), ("6 hexes", "6")];
const ARMS: &[Row] = &[("guns", "guns"), ("infantry", "infantry"), ("cavalry", "cavalry")];

impl Phrases {
    /// Nothing, as yet.
    pub(crate) fn new(handle: String) -> Phrases {
        let (all, lists) = (Vec::new(), SortedMap::new());
        let mut phrases = Phrases { handle, all, lists, reach: Vec::new(), in_force: Vec::new() };
        phrases.list("side", SIDES);
        phrases.list("range", RANGES);
        phrases
    }

    /// Adds lines under a topic.
    pub(crate) fn add(&mut self, menu: Menu, topic: &'static str, rows: &[(&'static str, &str)]) {
        for (label, line) in rows {
            let line = line.replace('@', &self.handle);
            self.all.push(Phrase { menu, topic, label, line, sequel: None, reach: Vec::new() });
        }
    }

    /// Adds words that go on the end of a move.
    pub(crate) fn add_sequels(&mut self, topic: &'static str, sequel: Sequel, rows: &[Row]) {
        let first = self.all.len();
        self.add(Menu::MoreMoves, topic, rows);
        self.all[first..].iter_mut().for_each(|phrase| phrase.sequel = Some(sequel));
    }

    /// Gives the phrases of that label their hexes to shade.
    pub(crate) fn shade(&mut self, label: &str, hexes: &[String]) {
        let named = self.all.iter_mut().filter(|phrase| phrase.label == label);
        named.for_each(|phrase| phrase.reach = hexes.to_vec());
    }

    /// Adds to what a kind of blank may be.
    pub(crate) fn list(&mut self, kind: &'static str, rows: &[Row]) {
        let own = |(label, words): &Row| ((*label).to_owned(), words.replace('@', &self.handle));
        self.list_named(kind, rows.iter().map(own).collect_vec());
    }

    /// The same for units, formations or figures of this game.
    pub(crate) fn list_named(&mut self, kind: &'static str, entries: Vec<(String, String)>) {
        self.lists.entry(kind).or_default().extend(entries);
    }

    /// The moves toward a hex that every battle has.
    pub(crate) fn add_journeys(&mut self) {
        let usual = [
            ("Advance", "@ advance to {hex}"),
            ("March", "@ march to {hex} until arrived"),
            ("Fall back", "@ fall back to {hex}"),
            ("Stand", "@ stand"),
        ];
        self.add(Menu::Move, "", &usual);
        self.add_sequels("Then", Sequel::JOURNEY, &[("Keep on in later turns", "until arrived")]);
    }

    /// The orders for fire and retreat that every battle has; with `now`, those for this turn too.
    pub(crate) fn add_fire(&mut self, now: bool) {
        let fallbacks = [
            ("the nearest", "else nearest"),
            ("nobody", "only"),
            ("another", "else {hex:Next target} {fallback:Or else}"),
        ];
        self.list("fallback", &fallbacks);
        if now {
            self.add(
                Menu::Fire,
                "This turn",
                &[
                    ("Fire on", "@ fire {hex:Target} {fallback:Or else}"),
                    ("Fire at will", "@ fire at will"),
                    ("Fire only within", "@ hold-fire beyond {range:Range}"),
                    ("Hold fire", "@ hold-fire"),
                ],
            );
        }
        self.add(
            Menu::Standing,
            "Range",
            &[
                ("Fire at will", "standing @ fire at will"),
                ("Fire only within", "standing @ hold-fire beyond {range:Range}"),
                ("Hold fire", "standing @ hold-fire"),
            ],
        );
        self.add(
            Menu::Standing,
            "Target",
            &[
                ("Prefer infantry", "standing @ prefer infantry"),
                ("Prefer cavalry", "standing @ prefer cavalry"),
                ("Prefer guns", "standing @ prefer guns"),
                ("The nearest", "standing @ prefer nearest"),
                ("Fire on", "standing @ fire {hex:Target} {fallback:Or else}"),
            ],
        );
        let others = [
            ("Retreat toward", "standing @ retreat toward {hex}"),
            ("Clear all", "standing @ clear"),
        ];
        self.add(Menu::Standing, "Other", &others);
    }

    /// The standing orders for a whole arm or side.
    pub(crate) fn add_army(&mut self) {
        self.list("arm", ARMS);
        self.list("arm", &[("everybody", "all")]);
        self.list(
            "precept",
            &[
                ("fire at will", "fire at will"),
                ("fire only within", "hold-fire beyond {range:Range}"),
                ("hold fire", "hold-fire"),
                ("prefer", "prefer {prey:Target}"),
                ("retreat toward", "retreat toward {hex}"),
            ],
        );
        self.list("prey", ARMS);
        let rows = [
            ("For a whole arm", "standing {arm:Who} {precept:Order}"),
            ("Clear everybody's", "standing clear"),
        ];
        self.add(Menu::Army, "Standing", &rows);
    }
}

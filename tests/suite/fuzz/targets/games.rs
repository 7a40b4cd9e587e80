//! Two short games by mail, and the guest's copy as each of the host's mails reaches it.

use std::collections::BTreeMap;
use std::rc::Rc;

use adjutant::game::{Answers, Moment, Offer, Post};
use adjutant::mail::Letter;
use adjutant::orders::OrderFile;
use adjutant::player::{Delivery, Enclosures, File, Joining, Mending, Notice, Player, Signer};
use adjutant::protocol::{Document, Key};
use adjutant::rule_sets::{Rules, brigade, dice};
use adjutant::scenario::Source;
use adjutant::store::{GameFiles, Memory};
use adjutant::view::layout::Format;

use super::{Kept, read};

pub type Files = BTreeMap<String, Vec<u8>>;

/// A mail, and the game and signing record of the guest before he reads it.
#[derive(Default)]
pub struct Arrival {
    pub documents: Vec<Document>,
    pub files: Files,
    pub record: Files,
}

/// What the host does with his move.
enum Act {
    Suggested,
    Typed(&'static str),
    Amend(&'static str),
    Rewind(u64),
    Resign,
}

const DICE: [Act; 6] = [
    Act::Typed("4d6kh3 rally\nsecret 2d6 ambush\nprivate deck hand: 1-5\ndraw 5 hand"),
    Act::Typed("deck cup: Ney, 3x Lull\ndraw 2 cup\nseal plan: hold\nplay 3 from hand"),
    Act::Amend("scenario.bundles.melee = [{ roll = \"2d6\", purpose = \"blows\" }]"),
    Act::Typed("open ambush\nopen hand\nmelee at the ford"),
    Act::Rewind(7),
    Act::Resign,
];
const BATTLE: [Act; 7] = [
    Act::Suggested,
    Act::Suggested,
    Act::Suggested,
    Act::Amend(
        "position.ammunition.union = 5\nposition.units.c1.casualties = 1\nscenario.last_turn = \"12:00\"",
    ),
    Act::Suggested,
    Act::Rewind(4),
    Act::Resign,
];

thread_local!(static GAMES: Kept<Vec<Arrival>> = const { Kept::new() });

pub fn host_key() -> Key {
    Key::new("Ann", &[0xa1; 32]).unwrap()
}

pub fn guest_key() -> Key {
    Key::new("Bob", &[0xb2; 32]).unwrap()
}

pub fn signer(key: Key, record: &Memory) -> Signer {
    let record = record.clone();
    Signer::new(key, move || record.clone())
}

pub fn stored(files: &Files) -> Memory {
    let store = Memory::default();
    files.iter().for_each(|(name, bytes)| store.restore(name, bytes.clone(), None));
    store
}

pub fn letter(documents: &[Document]) -> Letter {
    let (subject, body) = ("Our game".into(), "Your move.\n".into());
    Letter { subject, body, format: Format::Text, documents: documents.into() }
}

pub fn accepting() -> Answers {
    Answers { accept: Some(true), ..Answers::default() }
}

/// The mails of the game called `dice` or `battle`, from the invitation on.
pub fn arrivals(game: &str) -> Rc<Vec<Arrival>> {
    let make = || match game {
        "dice" => play::<dice::rules::Rolls>("scenarios/dice.toml", &DICE),
        "battle" => play::<brigade::rules::Battle>("examples/harlow-bridge/morning.toml", &BATTLE),
        _ => Vec::new(),
    };
    GAMES.with(|kept| kept.get(game, make))
}

fn play<R: Rules>(scenario: &str, acts: &[Act]) -> Vec<Arrival> {
    let source = Source::read(scenario.as_ref(), |path| Ok(read(path.to_str().unwrap()))).unwrap();
    let side = R::load(&source.table, &[], R::REVISION).unwrap().sides()[0];
    let (files, record) = (Memory::default(), Memory::default());
    let keys = [signer(host_key(), &Memory::default()), signer(guest_key(), &record)];
    let [his, hers] = [files.clone(), Memory::default()].map(|it| GameFiles::vacant(it).unwrap());
    let moment = Moment { now: Default::default(), random: [7; 32] };
    let host =
        &mut Player::<R>::host(hers, &keys[0], Offer::new(source.table, side), &moment).unwrap();
    let joining = Joining { accept_custom: true, continues: None };
    let invitation = host.files().invitation().unwrap();
    let guest = &mut Player::<R>::join(his, &keys[1], &invitation, joining).unwrap().0;

    let carry = |from: &Player<'_, R>, to: &mut Player<'_, R>| {
        let mut post = Post::default();
        from.outbox().unwrap().into_iter().for_each(|document| post.push(document));
        to.receive(Delivery::from(post), accepting(), &mut Vec::new()).unwrap();
    };
    let mut all = vec![Arrival { documents: host.outbox().unwrap(), ..Arrival::default() }];
    for act in acts {
        guest.sign_suggested().unwrap();
        carry(guest, host);
        let typed = |text: &str| [OrderFile { name: "orders".into(), text: text.into() }];
        let amend = |text: &str| Mending::Amend(File { name: "file".into(), bytes: text.into() });
        match act {
            Act::Suggested => host.sign_suggested().map(drop),
            Act::Typed(text) => host.sign(&typed(text), Enclosures::default()).map(drop),
            Act::Amend(text) => host.propose(&amend(text), "A slip".into()).map(drop),
            Act::Rewind(step) => host.propose(&Mending::Rewind(*step), String::new()).map(drop),
            Act::Resign => host.give_notice(Notice::Resign, || Ok(())).map(drop),
        }
        .unwrap();
        let documents = host.outbox().unwrap();
        all.push(Arrival { documents, files: files.files(), record: record.files() });
        carry(host, guest);
    }
    all
}

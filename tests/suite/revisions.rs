//! A game keeps the revision of the rules that it began with, whatever program plays it.

use adjutant::game::{self, Consent, Offer, OlderRevision, Predecessor, Record};
use adjutant::protocol::StateFile;
use adjutant::rules::{Orders, RuleSet};
use adjutant::side::Side;

use crate::players::*;
use crate::toy::{self, Toy};

type Upgraded = Player<Toy<2>>;

/// Union and Confederate of a game begun under revision 1, with a program that has revision 2.
fn upgraded_game() -> (Upgraded, Upgraded) {
    let (union, rebel) = toy_game(false);
    (union.running(), rebel.running())
}

fn deployed(offer: Offer) -> (Upgraded, Upgraded) {
    let mut union = Player::hosting(1, offer);
    let mut rebel = Player::joining(2, &union).unwrap();
    rebel.play(&mut union, Orders::default());
    union.play(&mut rebel, Orders::default());
    (union, rebel)
}

/// The revision under which the Union's shot was scored: only the second can give more than 6.
fn revision_played((mut union, mut rebel): (Upgraded, Upgraded)) -> u32 {
    union.play(&mut rebel, public(&["fire"]));
    assert!(verify::<Toy<2>>(&rebel.export()).error.is_none());
    if union.game().position().points[&Side::Union] > 6 { 2 } else { 1 }
}

#[test]
fn a_stored_game_goes_on_under_its_own_revision() {
    assert_eq!(revision_played(upgraded_game()), 1);
}

#[test]
fn a_new_game_pins_the_newest_and_an_older_program_asks_for_an_upgrade() {
    let offer = Offer::new(toy::scenario(), Side::Union);
    let host = Upgraded::hosting(1, offer.clone());
    let refused = refusal(Player::joining(2, &host.running::<Toy>()));
    assert_says(refused, &["revision 2", "revision 1", "upgrade adjutant"]);
    assert_eq!(revision_played(deployed(offer)), 2);
}

#[test]
fn an_older_programs_invitation_is_joined_under_its_revision() {
    let host = Player::<Toy>::hosting(1, Offer::new(toy::scenario(), Side::Union));
    let guest = Upgraded::joining(2, &host.running()).unwrap();
    assert_eq!(guest.game().terms().revision, 1);
}

fn continuation(old: &Upgraded) -> Offer {
    let file = StateFile::from_toml(&old.game().state_file(None).unwrap()).unwrap();
    Offer::continuing(&file, Side::Union)
}

#[test]
fn a_continued_game_is_carried_into_the_newest() {
    let (offer, notes) = continuation(&upgraded_game().0).carried::<Toy<2>>().unwrap();
    assert_says(notes.concat(), &["from revision 1", "into revision 2"]);
    assert_eq!(revision_played(deployed(offer)), 2);
}

#[test]
fn a_guest_needs_no_consent_for_that_nor_for_an_older_programs_continuation() {
    let (union, rebel) = upgraded_game();
    let (own, kept) = (rebel.game(), continuation(&union));
    for (offer, notes) in [kept.clone().carried::<Toy<2>>().unwrap(), (kept, Vec::new())] {
        let host = Upgraded::hosting(5, offer);
        let invitation = game::invitation(&host.journal).unwrap().unwrap();
        let old = Predecessor { game: &own, journal: &rebel.journal, side: None, disputes: vec![] };
        let consent = Consent { accept_custom: false, continues: Some(old) };
        let joined = game::join(&invitation, &rebel.key, &mut Record::default(), &consent).unwrap();
        assert_eq!(joined.carried, notes);
    }
}

#[test]
fn a_guest_is_warned_of_an_older_revision_and_of_no_other() {
    let warning = |revision| {
        let offer = Offer { revision, ..Offer::new(toy::scenario(), Side::Union) };
        let invitation = game::invitation(&Upgraded::hosting(1, offer).journal).unwrap().unwrap();
        let consent = Consent::<Toy<2>> { accept_custom: true, continues: None };
        game::join(&invitation, &key(2), &mut Record::default(), &consent).unwrap().older_revision
    };
    assert_eq!(warning(None), None);
    assert_eq!(warning(Some(1)), Some(OlderRevision { game: 1, newest: 2 }));
    let words = warning(Some(1)).unwrap().to_string();
    assert!(
        words.contains("under revision 1") && words.contains("describes revision 2"),
        "{words}"
    );
}

#[test]
fn an_amended_scenario_keeps_the_revision() {
    let (mut union, mut rebel) = upgraded_game();
    let proposal = union.game().amendment("scenario.turns = 8").unwrap();
    union.propose(&mut rebel, proposal, true);
    assert_eq!(union.game().rules().length(), Some((8, Side::Union)));
    assert_eq!(revision_played((union, rebel)), 1);
}

//! Sealed orders at Champion Hill: properly signed cheats against the real ledger, and what the mail
//! must not give away.

use adjutant::game::{Ground, Offence, Offer, Proof};
use adjutant::protocol::{Document, canon};
use adjutant::rule_sets::brigade::rules::Battle;
use adjutant::rule_sets::brigade::rules::command::Secret;
use adjutant::rules::Orders;
use adjutant::side::Side;
use serde_json::{Value, json};

use crate::cases::scenario;
use crate::players::*;
use crate::sealed::secret;

type General = Player<Battle>;

/// 17 Corps is under an order to attack, so its headquarters must come on, and McGinnis with it.
const ADVANCE: [&str; 2] = ["17-corps/hq move 17.16", "1-12-13 move 19.15"];

/// Union and Confederate after their deployments, with the Union to move at step 3.
fn deployed(table: Value, sealed_orders: bool) -> (General, General) {
    let mut union = Player::hosting(1, Offer { sealed_orders, ..Offer::new(table, Side::Union) });
    let mut rebel = Player::joining(2, &union).unwrap();
    rebel.play(&mut union, Orders { standing: lines(&["guns range 0"]), ..Orders::default() });
    union.play(&mut rebel, Orders::default());
    (union, rebel)
}

fn champion_hill(sealed: bool) -> (General, General) {
    deployed(scenario("champion-hill/5.1"), sealed)
}

fn advancing(orders: &[&str]) -> Orders {
    Orders { public: lines(&ADVANCE), ..secret(orders) }
}

fn with_line(turn: &Document, line: &str) -> Document {
    forged(turn, &key(1), |body| body["orders"].as_array_mut().unwrap().insert(0, json!(line)))
}

/// The proof that a doctored Union turn gives: at once with open orders, and else at the reveal.
pub fn caught((mut union, mut rebel): (General, General), turn: Document) -> Proof {
    if !union.game().terms().sealed_orders {
        return rebel.catches(&[turn]);
    }
    let step = turn_of(&turn).step;
    union.journal.keep(turn);
    rebel.hear(&union);
    union.journal.keep(union.game().reveal(&union.journal, &union.key, &union.record).unwrap());
    let proof = rebel.receive(&union.outbox()).unwrap().proof.expect("a breach");
    let verdict = verify::<Battle>(&rebel.export()).verdict.unwrap();
    assert_eq!((verdict.winner, verdict.ground), (Some(Side::Confederate), Ground::Forfeit(step)));
    proof
}

/// Doctors the Union's first turn, in which Grant sends McClernand an order.
fn first_turn_cheat(cheat: impl Fn(&Document) -> Document, told: &[&str]) {
    for sealed in [true, false] {
        let (union, rebel) = champion_hill(sealed);
        let turn = cheat(&union.copy().sign(advancing(&["order 13-corps written attack 28.17"])));
        assert_says(
            caught((union, rebel), turn),
            &[&["the Union player", "step 3"], told].concat(),
        );
    }
}

#[test]
fn a_false_claim_is_named() {
    let told = ["\"claim goal 3-17\"", "ruling 4", "false claim"];
    first_turn_cheat(|turn| with_line(turn, "claim goal 3-17"), &told);
}

#[test]
fn an_edited_ledger_is_named() {
    let accept = |inside: &mut Value| {
        inside["ledger"]["books"]["13-corps"] = json!({ "accepted": "attack 28.17" });
    };
    let told = ["its ledger is not what the rolls and orders give", "13-corps", "attack 28.17"];
    first_turn_cheat(|turn| resealed(turn, &key(1), accept), &told);
}

#[test]
fn standing_orders_opened_as_something_else_are_named() {
    let (mut union, mut rebel) = champion_hill(true);
    union.sign(advancing(&[]));
    rebel.hear(&union);
    let edit = |body: &mut Value| body["standing"]["orders"] = json!(["guns range 10"]);
    let proof = union.catches(&[forged(&rebel.outbox()[0], &key(2), edit)]);
    assert_eq!(proof.offence, Offence::StandingChanged);
    assert_says(proof, &["the Confederate player", "step 3", "standing orders"]);
}

#[test]
fn moving_on_an_order_not_yet_accepted_is_named() {
    for sealed in [true, false] {
        let (mut union, mut rebel) = champion_hill(sealed);
        union.play(&mut rebel, advancing(&["order 13-corps written attack 28.17"]));
        rebel.play(&mut union, Orders::default());
        // McClernand may move within two hexes of 27.26, and reads no order before 14:00.
        let (honest, early) = ("17-corps/hq move 18.16", "13-corps/hq move 27.25 27.24 27.23");
        let owed = public(&[honest, "1-12-13 move 20.15", "2-15/leader move 43.34"]);
        let turn = with_line(&union.copy().sign(owed), early);
        let told =
            ["the Union player", "step 5", early, "rule 10.1h", "not accepted `attack 28.17`"];
        assert_says(caught((union, rebel), turn), &told);
    }
}

/// A corps that attacks under fire at two hexes. No roll passes its stoppage check and no fire does
/// harm, so the game goes the same way whatever the seeds.
fn doomed_attack() -> Value {
    let mut table = scenario("drill/brigade");
    table["forces"] = json!([
        { "units": "I/hq I/leader", "hex": "10.06" },
        { "units": "u1 1d/leader", "hex": "10.10" },
        { "units": "c1 sd/leader", "hex": "10.12", "face": "w" },
    ]);
    table["orders"] = json!({ "I": "attack 10.20" });
    table["tables"]["command"]["stoppage"]["needed"] = json!(["13 13 13 13"]);
    table["tables"]["fire"]["columns"] = json!([{ "from": 0, "results": "- ".repeat(11) }]);
    table
}

#[test]
fn ignoring_a_stoppage_is_named() {
    for sealed in [true, false] {
        let (mut union, mut rebel) = deployed(doomed_attack(), sealed);
        union.play(&mut rebel, Orders::default());
        rebel.play(&mut union, Orders::default());
        let honest = union.copy().sign(public(&["claim stopped I", "u1 move 10.09"]));
        let onward = "u1 move 10.11 assault 10.12";
        let kept_back = "keeps back `claim stopped I`";
        assert_says(refusal(union.try_sign(public(&[onward]))), &[kept_back]);
        let turn = forged(&honest, &key(1), |body| body["orders"] = json!([onward]));
        let told = ["the Union player", "step 5", "ruling 4", kept_back];
        assert_says(caught((union, rebel), turn), &told);
    }
}

#[test]
fn no_text_target_or_number_of_a_secret_shows_in_the_mail_or_its_length() {
    let (union, rebel) = champion_hill(true);
    let several = [
        "order 13-corps written attack 37.09 via 38.27 : xyzzy",
        "order 3-17 oral move 57.31",
        "initiative 10-13 attack 58.07",
    ];
    let seen = [&[][..], &several[..1], &several].map(|orders| {
        let (mut union, mut rebel) = (union.copy(), rebel.copy());
        let turn = union.sign(advancing(orders));
        rebel.hear(&union);
        let (mail, file) = (canon::canon(&turn.to_value()), rebel.game().state_file(None).unwrap());
        for word in ["xyzzy", "37.09", "38.27", "57.31", "58.07", "attack"] {
            assert!(!mail.contains(word), "the mail holds {word}");
        }
        (mail.len(), file.len(), rebel.game().position().clone())
    });
    assert!(seen[0] == seen[1] && seen[0] == seen[2], "the secrets change what the opponent sees");
}

/// The dice of one formation's secret rolls.
fn rolls_of(player: &General, id: &str) -> Vec<Vec<u32>> {
    let game = player.game();
    let wanted = game.rules().roster.formation(id).unwrap();
    let dice = |secret| match secret {
        Secret::Initiative { formation, dice, .. } | Secret::Arrival { formation, dice, .. } => {
            (formation == wanted).then_some(dice.to_vec())
        }
        Secret::Delay { formation, die, .. } => (formation == wanted).then_some(vec![die]),
        _ => None,
    };
    game.papers(&player.key).unwrap().news.into_iter().filter_map(dice).collect()
}

fn pausing(orders: &[&str]) -> Orders {
    Orders { public: lines(&["pause"]), ..secret(orders) }
}

#[test]
fn reordering_or_adding_orders_steers_no_secret_roll() {
    let (union, rebel) = champion_hill(true);
    let [logan, hovey, grant] =
        ["initiative 3-17 attack 33.04", "initiative 12-13 await", "order 17-corps oral await"];
    let turns = [&[logan][..], &[hovey, logan], &[logan, hovey], &[grant, hovey, logan]];
    let rolls = turns.map(|orders| {
        let (mut union, mut rebel) = (union.copy(), rebel.copy());
        union.play(&mut rebel, pausing(orders));
        rolls_of(&union, "3-17")
    });
    assert_eq!(rolls[0].len(), 1);
    assert!(rolls.iter().all(|roll| *roll == rolls[0]), "{rolls:?}");
}

#[test]
fn a_pause_draws_no_roll_twice() {
    // Every order is delayed and no delay clears, so a delay roll is due in every player-turn.
    let mut table = doomed_attack();
    table["orders"] = json!({});
    table["forces"][0]["units"] = json!("I/hq I/leader north/leader");
    table["tables"]["command"]["acceptance"] = json!([{ "from": 0, "results": "2 ".repeat(11) }]);
    table["tables"]["command"]["delays"]["2"] = json!(0);
    let (mut union, mut rebel) = deployed(table, true);
    let kinds = |union: &General| rolls_of(union, "I").iter().map(Vec::len).collect::<Vec<_>>();
    let (acceptance, delay) = (2, 1);

    union.play(&mut rebel, pausing(&["order I in-person move 10.02"]));
    assert_eq!(kinds(&union), [acceptance]);
    assert_says(refusal(union.try_sign(pausing(&[]))), &["has had its pause"]);
    union.play(&mut rebel, Orders::default());
    rebel.play(&mut union, Orders::default());
    assert_eq!(kinds(&union), [delay]);
    union.play(&mut rebel, pausing(&[]));
    assert_eq!(kinds(&union), [0; 0]);
}

#[test]
fn an_envelope_is_half_the_scenario_s_room_however_full_and_all_the_room_can_be_used() {
    let (union, rebel) = champion_hill(true);
    // Prose deflates far worse than orders do.
    let prose: Vec<_> = include_str!("../../LICENSE").lines().map(str::to_owned).collect();
    let journeys = (0..)
        .map(|at| format!("{}-13 march to {}.{}", at % 14, 10 + at * 7 % 43, 10 + at * 5 % 23));
    let lines: Vec<_> = prose.into_iter().chain(journeys).take(200).collect();
    let signed = |count: usize| {
        union.copy().try_sign(Orders { memo: lines[..count].to_vec(), ..advancing(&[]) })
    };
    let counts: Vec<_> = (0..lines.len()).collect();
    let too_many = counts.partition_point(|count| signed(*count).is_ok());
    assert_says(refusal(signed(too_many)), &["the envelope holds 4096"]);
    for count in [0, too_many - 1] {
        let turn = signed(count).unwrap();
        assert_eq!(turn_of(&turn).sealed.as_ref().unwrap().size(), Some(2_048));
        assert_eq!(rebel.copy().receive(&[turn]).unwrap().steps.len(), 1);
    }
}

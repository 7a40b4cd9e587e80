//! The standing orders for what a player would choose if he could be asked.

use adjutant::orders::{Desk, Language};
use adjutant::rule_sets::fire_and_fury;
use adjutant::rules::RuleSet;
use adjutant::side::Side;

use super::{Table, file, rendered};
use crate::cases::{arranged, scenario};
use crate::players::assert_says;

const FAR: &str = "u1 10.02 e; ug 11.02 e; 1d/leader 10.02; I/hq 10.01; I/wagon 10.01; c1 10.23 w";

#[test]
fn each_choice_is_typed_sealed_and_recited() {
    let table = Table::drill(FAR);
    for (typed, strict) in [
        ("ug fire first", "ug fire-first yes"),
        ("guns never counter-battery", "guns counter-battery no"),
        ("u1 do not react", "u1 react no"),
        ("u1 form line", "u1 form-line yes"),
        ("cavalry never dismount under fire", "cavalry form-line no"),
        ("Clark never stand fast", "1d stand-fast no"),
        ("u1 displace", "u1 make-way yes"),
        ("ug take-top", "ug take-top yes"),
        ("u1 reface south-east", "u1 face se"),
        ("u1 face se", "u1 face se"),
        ("I Corps HQ never go along", "I/hq go-along no"),
        ("I/wagon go-along no", "I/wagon go-along no"),
        ("10.02 senior", "1d/leader senior yes"),
        ("Clark refuge toward 10.01", "1d/leader refuge 10.01"),
        ("u1 shrink toward 10.01", "u1 shrink 10.01"),
        ("loose cannon toward 01.01", "all loose-cannon 01.01"),
        ("Clark push toward 20.20", "1d push 20.20"),
    ] {
        let standing = table.orders(&format!("standing {typed}")).standing;
        assert_eq!(standing, [strict], "{typed}");
        let recited = table.battle.recite(&table.position, Side::Union, &standing).join("\n");
        assert_eq!(table.orders(&recited).standing, [strict], "{recited}");
    }
}

#[test]
fn choices_are_carried_until_changed_and_a_leader_s_own_end_with_his_men_s() {
    let mut table = Table::drill(FAR);
    table.play("standing Clark senior; never react; make-way");
    table.play("");
    assert_says(table.draft(), &["standing Clark senior", "standing 1d never react; make-way"]);
    let changed = table.orders("standing Clark react").standing;
    assert_eq!(changed, ["1d/leader senior yes", "1d make-way yes", "1d react yes"]);
    assert!(table.orders("standing Clark clear").standing.is_empty());
}

#[test]
fn choices_reach_the_mover_s_own_turn_when_they_could_bear_on_it() {
    let all = "standing u1 never stand-fast; push toward 20.20\nstanding I/hq never go-along\n\
               standing loose-cannon toward 01.01";
    assert!(Table::drill(FAR).orders(all).public.is_empty());
    let near = Table::drill("u1 10.10 e; I/hq 10.10; c1 10.11 w");
    assert_eq!(near.orders(all).public, ["doctrine u1 stand-fast no", "doctrine I/hq go-along no"]);
    let loose = Table::drill(&format!("{FAR}; sd/leader 10.23; formations:sd loose_cannon=true"));
    assert_eq!(loose.orders(all).public, ["doctrine all loose-cannon 01.01"]);
    assert_eq!(near.orders("u1 column, never form line").public.len(), 2);
}

#[test]
fn a_choice_is_refused_to_those_who_do_not_have_it() {
    let table = Table::drill(FAR);
    table.refuses("standing u1 counter-battery", &["means nothing to u1", "it is for guns"]);
    table.refuses("standing 1d senior", &["it is for one leader"]);
    table.refuses("standing u1 loose-cannon toward 01.01", &["takes no subject"]);
    table.refuses("standing u1 never reface", &["has no opposite"]);
    table.refuses("standing u1 stand-fats", &["did you mean `stand-fast`?"]);
}

#[test]
fn other_rules_say_that_they_have_no_choices() {
    let said = ["this game's rules leave no such choice", "revision 2"];
    let old = Table::first_revision("u1 10.10+11.10 e");
    assert_eq!(old.refuses("standing u1 never stand fast", &said), "never stand fast");
    old.refuses("u1 part 11.10 face se", &["in revision 1"]);
    type Fury = fire_and_fury::rules::Battle;
    let battle = Fury::load(&scenario("drill/fire-and-fury"), &[], Fury::REVISION).unwrap();
    let position = &arranged(&battle, "");
    let desk = Desk { position, ledger: None, news: &[], standing: &[], memo: &[] };
    let mistakes = battle.compile(&desk, &[file("orders.txt", "standing stand-fast")]).err();
    assert_says(rendered(&mistakes.unwrap()), &said);
}

#[test]
fn stacked_guns_lone_leaders_and_wagons_are_targets() {
    let given =
        "u1 10.10 e; ug 12.10 e; sd/leader 10.12; south/wagon 10.11; c1 12.12 w; cg 12.12 w";
    let table = Table::drill(given);
    assert_eq!(table.orders("u1 fire south/wagon").public, ["doctrine u1 fire south/wagon"]);
    // Alone, he comes before the men that his name also stands for.
    assert_eq!(table.orders("u1 fire Hale").public, ["doctrine u1 fire sd/leader c1 cg"]);
    assert_says(table.prospects("ug fire cg"), &["Guns ug on guns cg, under c1, at 12.12"]);
    let old = Table::first_revision(given);
    old.refuses("u1 fire south/wagon", &["that is no target"]);
}

//! Antietam against the booklet's figures. Its special rules are in `tests/cases/quiet-fields.toml`.

use adjutant::hexmap::{EdgeKind, FeatureKind, Hex, Terrain};
use adjutant::rule_sets::brigade::rules::battle::Start;
use adjutant::rule_sets::brigade::rules::command::{self, Stance};
use adjutant::rule_sets::brigade::rules::{Battle, Field, Status, UnitCard, fire, victory};
use adjutant::rules::{CounterKind, RuleSet};
use adjutant::side::Side;

use crate::cases::scenario;
use crate::map_checks::{assert_road_through, assert_water_runs_unbroken};
use crate::support::Home;

// The printed set-ups, as `HEX+EXTENSION=UNIT,UNIT`, in the pieces that the scenarios share.
const UNION_DAWN: &str = "1.17=wagon 6.16+5.16=3-1-1 8.16+7.16=2-1-1 6.17=1-1-1 6.18=HQ 7.18=4-1-1,guns(5) \
    9.16+9.17=3-3-1 9.18=2-3-1 7.20=guns(5) 7.21=guns(5) 8.20=1-2-1 8.21=2-2-1 \
    9.21+9.20+10.21=3-2-1 13.20+12.19+14.20=1-3-1 1.25=HQ 1.27=wagon 2.24=3-1-12,guns(5) \
    3.24=1-1-12 3.25=1-2-12,guns(5) 3.26=2-2-12 3.27=3-2-12";
const REBELS_DAWN: &str = "13.09=L-Cav 11.12=guns(2) 12.12=guns(2) 16.15=J-J-2,guns(2) 16.16=St-J-2,guns(4) \
    17.15=E-E-2 17.16=S-J-2 17.17=T-J-2 18.14=guns(4) 18.15=H-E-2 18.16=H-H-1 \
    18.17=Jackson,guns(5) 18.18=guns(5) 19.17=L-H-1 19.19=guns(3) 16.18+16.17=L-E-2 \
    16.19+17.20=T-E-2 18.19+17.19=R-dH-2 21.14=guns(3) 20.17=wagon";
const UNION_2: &str = "2.17=wagon 7.18=guns(5) 9.15=2-1-1 9.16=4-1-1 9.17+8.16+9.18=2-3-1 10.17=3-3-1 \
    12.16=3-1-1 8.19=guns(5) 8.20=HQ,guns(5) 9.20=1-3-1 11.21=2-2-1 14.16=3-2-12 14.18=2-2-2 \
    14.19=3-1-12 14.20=1-2-1 13.20=HQ,1-1-12 12.22=wagon 15.19=guns(5) 16.19=guns(5) \
    18.18=1-2-12 19.19=2-2-12 20.20=2-3-2 20.21=3-3-2 19.22=1-3-2 18.25=guns(5) \
    15.24=HQ,guns(5) 16.26=2-1-2 15.28=1-1-2 14.29=3-1-2 15.30=wagon 26.28=guns(5) \
    27.28=guns(5) 28.27=guns(5) 29.27=guns(5) 27.30=HQ 25.31=wagon";
const REBELS_2: &str = "10.10=L-Cav 11.12=guns(2) 12.12=guns(2) 14.13=guns(4) 16.14=guns(2) 16.15=S-M-1 \
    16.16=B-M-1 17.13=guns(2) 17.14=T-J-2 17.17=Jackson,E-E-2 18.17=T-E-2 19.18=K-M-1 \
    20.16=guns(5) 21.15=R-W-1 21.17=guns(5) 22.14=W-W-1 23.15=wagon,wagon 21.19=C-dH-2 \
    21.20+21.21=Ro-dH-2,guns(2) 22.22+22.21=A-dH-2,guns(2) 22.17=guns(5) 23.17=C-M-1 \
    23.18=guns(3) 23.19=M-dH-2 24.14=H-H-1,L-H-1 24.18=Longstreet,F-A-1 25.16=guns(4) \
    25.18=Wo-A-1 25.20=guns(3) 25.22=A-Evans 26.17=M-A-1,P-A-1 27.15=A-A-1 27.18=W-A-1 \
    27.20=E-Evans 28.19=guns(5)";
const UNION_3: &str = "31.29=wagon 32.25=guns(5) 32.29=1-1-9 33.30=2-1-9 34.28=HQ 34.24=2-K-9 35.28=guns(5) \
    35.26=2-2-9 36.25=1-2-9 36.26=1-K-9 37.27=2-3-9,guns(5) 38.26=1-3-9";
const REBELS_3: &str = "30.18=P-Jo-1 30.19=guns(5) 32.17=guns(2) 32.18=J-Jo-1 33.18=D-Jo-1 34.17=K-Jo-1 \
    34.18=guns(3) 35.21=guns(3) 36.22+37.23=T-Jo-1 43.18=R-Cav,guns(2) 31.11=Lee,HQ \
    32.09=wagon";
const UNION_4: &str = "4.26=1-2-6 4.27=2-1-6 5.28=guns(5) 5.29=3-1-6 4.30=HQ 5.32=1-1-6 6.31=2-2-6 \
    7.31=3-2-6 8.31=guns(5) 10.32=wagon 14.34=1-Cav 14.33=2-Cav 15.33=4-Cav \
    16.32=5-Cav,guns(3) 17.33=3-Cav,guns(3) 19.33=McClellan,HQ 23.31=2-1-5 24.30=1-1-5 \
    24.31=3-1-5 26.29=1-2-5 26.30=wagon 28.28=2-2-5 30.29=3-2-5";
const UNION_5: &str = "14.33=2-Cav 14.34=1-Cav 15.33=4-Cav 16.32=5-Cav,guns(3) 16.34=1-2-2 \
    17.33=3-Cav,guns(3) 17.34=3-2-2 18.33=2-2-2 18.34=wagon 19.33=McClellan,HQ 19.35=3-3-2 \
    20.31=guns(5) 20.32+21.32=3-1-2 20.33=1-3-2 20.34=2-3-2 21.33=HQ 22.30=guns(5) 22.31=2-1-2 \
    23.31=1-1-2 25.31=wagon 26.29=1-2-5 26.30=wagon 27.28=guns(5) 27.29=3-2-5 27.30=HQ \
    27.31=wagon 28.27=guns(5) 28.28=2-2-5 29.27=guns(5) 30.28=2-2-9 31.29=1-2-9 32.25=guns(5) \
    33.31=1-1-9 34.28=HQ 34.31=2-1-9 35.28=guns(5) 35.30=2-K-9 36.29=1-K-9 37.27=guns(5) \
    37.31=1-3-9 38.30=2-3-9";
const REBELS_5: &str = "22.18=Longstreet 21.20+21.21=C-dH-2,guns(2) 22.22+22.21=M-dH-2,guns(2) \
    23.22+24.21=Ro-dH-2 24.18=wagon 24.19=guns(5),guns(5) 27.23+28.22=A-dH-2 28.19=E-Evans \
    30.18=P-Jo-1 30.19=A-Evans,guns(3) 31.11=Lee,HQ 31.18=guns(5) 32.07=wagon 32.18=J-Jo-1 \
    33.18=D-Jo-1 34.17=K-Jo-1 35.20=T-Jo-1 35.21=guns(3) 39.20=R-W-1 39.23=guns(2) \
    40.09=guns(5) 41.09=guns(5) 40.18=W-W-1 43.18=R-Cav,guns(2)";

/// The loss charts. A line has a division, its wreck mark and its boxes in all; and then each
/// brigade's id, morale, first fire level, boxes and wreck mark.
const LOSS_CHARTS: &str = "
    1-1 3 39: 1-1-1 B B 4 2, 2-1-1 C AA 17 7, 3-1-1 B A 8 3, 4-1-1 A A 10 7
    2-1 3 45: 1-2-1 C AA 17 7, 2-2-1 B AA 18 8, 3-2-1 B A 10 5
    3-1 3 49: 1-3-1 B AA 19 8, 2-3-1 B AB 16 7, 3-3-1 B AB 14 6
    1-2 3 49: 1-1-2 B AA 17 7, 2-1-2 A AB 15 11, 3-1-2 B AA 17 7
    2-2 2 62: 1-2-2 B AA 18 8, 2-2-2 C AAB 22 9, 3-2-2 B AAB 22 9
    3-2 3 58: 1-3-2 C AB 16 7, 2-3-2 C AAB 22 9, 3-3-2 C AA 20 8
    1-5 2 68: 1-1-5 B AAB 22 9, 2-1-5 C AAB 22 9, 3-1-5 B AAB 24 10
    2-5 3 48: 1-2-5 A A 10 7, 2-2-5 B AA 18 8, 3-2-5 B AA 20 9
    1-6 3 52: 1-1-6 C AB 16 7, 2-1-6 B AA 18 8, 3-1-6 B AA 18 8
    2-6 3 59: 1-2-6 B AA 20 9, 2-2-6 B AAB 22 9, 3-2-6 B AA 17 7
    1-9 2 32: 1-1-9 B AB 16 7, 2-1-9 C AB 16 7
    2-9 2 33: 1-2-9 C AA 17 7, 2-2-9 B AB 16 7
    3-9 2 29: 1-3-9 C A 11 6, 2-3-9 C AA 18 7
    K-9 2 32: 1-K-9 B AB 12 5, 2-K-9 B AA 20 9
    1-12 2 55: 1-1-12 C AAA 27 10, 3-1-12 C AAA 28 10
    2-12 3 36: 1-2-12 B AB 16 7, 2-2-12 C A 8 4, 3-2-12 B AB 12 6
    Cav-div 2 43: 1-Cav D C 8 2, 2-Cav D C 10 3, 3-Cav D C 9 2, 4-Cav D C 8 2, 5-Cav D C 8 2
    A-1 5 35: A-A-1 B B 6 3, F-A-1 B A 9 5, M-A-1 B C 2 2, P-A-1 B C 3 3, W-A-1 A A 8 6, Wo-A-1 B A 7 4
    H-1 2 24: H-H-1 A A 9 7, L-H-1 A AB 15 10
    Jo-1 3 29: D-Jo-1 B AB 12 8, J-Jo-1 A B 5 4, K-Jo-1 B C 3 3, P-Jo-1 B C 3 3, T-Jo-1 A B 6 5
    M-1 3 29: B-M-1 B A 9 5, C-M-1 B B 6 3, K-M-1 B A 8 5, S-M-1 B B 6 3
    W-1 1 32: W-W-1 B AB 16 8, R-W-1 C AB 16 7
    aH-2 5 19: A-aH-2 A B 4 3, B-aH-2 B C 2 2, F-aH-2 B C 1 1, G-aH-2 A A 10 8, P-aH-2 A C 2 2
    dH-2 4 46: A-dH-2 B A 10 6, C-dH-2 A A 11 8, M-dH-2 C A 7 3, R-dH-2 A A 11 8, Ro-dH-2 A A 7 5
    E-2 4 37: E-E-2 A AB 12 8, H-E-2 A B 6 4, L-E-2 B AB 12 7, T-E-2 A A 7 5
    J-2 4 16: J-J-2 B C 3 2, S-J-2 A B 6 5, St-J-2 A C 2 2, T-J-2 B B 5 3
    Evans-div 2 8: A-Evans B B 5 3, E-Evans B C 3 2
    S-cav 2 16: H-Cav C C 6 3, L-Cav C C 5 2, R-Cav C C 5 2";

fn battle(number: u8) -> Battle {
    Battle::load(&scenario(&format!("quiet-fields/{number}")), &[], Battle::REVISION).unwrap()
}

fn opening(battle: &Battle) -> Field<'_> {
    Field::new(battle, &battle.opening(Side::Union))
}

fn hex(label: &str) -> Hex {
    label.parse().unwrap()
}

#[test]
fn the_clock_and_the_ammunition_are_the_booklets() {
    const ANY: u16 = adjutant::rule_sets::brigade::rules::battle::UNLIMITED_ROUNDS;
    for (number, first, last, turns, rounds) in [
        (1, "05:30", "10:00", 10, [ANY, ANY]),
        (2, "10:00", "13:00", 7, [ANY, ANY]),
        (3, "10:00", "16:00", 13, [ANY, ANY]),
        (4, "10:00", "18:00", 17, [180, 100]),
        (5, "05:30", "18:00", 26, [250, 150]),
    ] {
        let battle = battle(number);
        let ends = [battle.track.first(), battle.track.last()].map(String::from);
        assert_eq!(ends, [first, last]);
        assert_eq!(battle.length(), Some((turns, Side::Confederate)));
        assert_eq!(Side::ARMIES.map(|side| fire::rounds(&opening(&battle), side)), rounds);
    }
}

#[test]
fn the_booklet_bars_defensive_orders_and_no_other_option() {
    let mut table = scenario("quiet-fields/5");
    let load = |table: &_, option: &str| Battle::load(table, &[option.into()], Battle::REVISION);
    let refused = load(&table, "defensive-orders").err().unwrap().message;
    assert!(refused.contains("no option `defensive-orders`") && load(&table, "confusion").is_ok());
    table["battle"]["barred_options"][0] = "defence".into();
    assert_eq!(load(&table, "confusion").err().unwrap().path, ["battle", "barred_options", "0"]);
}

#[test]
fn the_armies_are_those_of_the_loss_charts() {
    let battle = battle(5);
    let roster = &battle.roster;
    let brigade = |card: &UnitCard| {
        // A unit with fire levels of its own has just so many.
        let level = match card.fire_levels.len() {
            0 => battle.tables.level(card.strength.into()),
            own => battle.tables.levels.as_ref().map(|levels| &levels.all()[own - 1]),
        };
        let (level, mark) = (&level.unwrap().name, card.wrecked_at.unwrap());
        format!("{} {} {level} {} {mark}", card.id, card.morale, card.strength)
    };
    let divisions = roster.formations().map(|id| &roster[id]).filter_map(|division| {
        let mark = division.wrecked_at?;
        let cards = || division.units.iter().map(|id| &roster[*id]).filter(|card| card.is_troops());
        let boxes: u16 = cards().map(|card| card.strength).sum();
        let brigades: Vec<_> = cards().map(brigade).collect();
        Some(format!("{} {mark} {boxes}: {}", division.id, brigades.join(", ")))
    });
    let printed: Vec<_> = LOSS_CHARTS.trim().lines().map(str::trim).collect();
    assert_eq!(divisions.collect::<Vec<_>>(), printed);
}

#[test]
fn the_printed_counters_stand_in_their_hexes_and_no_others_do() {
    // With each side's brigades on the map.
    for (number, brigades, printed) in [
        (1, [15, 12], &[UNION_DAWN, REBELS_DAWN][..]),
        (2, [20, 24], &[UNION_2, REBELS_2]),
        (3, [8, 6], &[UNION_3, REBELS_3]),
        (4, [45, 31], &[UNION_2, UNION_3, UNION_4, REBELS_2, REBELS_3, "31.12=H-Cav"]),
        (5, [40, 26], &[UNION_DAWN, UNION_5, REBELS_DAWN, REBELS_5]),
    ] {
        let battle = battle(number);
        let field = opening(&battle);
        let mut left: Vec<_> = Side::ARMIES.iter().flat_map(|side| field.present(*side)).collect();
        for place in printed.iter().flat_map(|list| list.split(' ')) {
            let (hexes, names) = place.split_once('=').unwrap();
            let hexes: Vec<_> = hexes.split('+').map(hex).collect();
            for name in names.split(',') {
                let found = left.iter().position(|&unit| {
                    let card = field.card(unit);
                    let fits = match card.kind {
                        CounterKind::Artillery => name == format!("guns({})", card.strength),
                        CounterKind::Hq => name == "HQ",
                        CounterKind::Wagon => name == "wagon",
                        CounterKind::Leader => name == card.name,
                        _ => name == card.id && field[unit].hexes().eq(hexes.iter().copied()),
                    };
                    fits && field[unit].hex == Some(hexes[0])
                });
                left.remove(found.unwrap_or_else(|| panic!("5.{number}: {name} of {place}")));
            }
        }
        // Series 1.4 places the leaders whom the booklet does not.
        let others = left.iter().map(|unit| field.card(*unit));
        let others: Vec<_> =
            others.filter(|card| card.kind != CounterKind::Leader).map(|card| &card.id).collect();
        assert!(others.is_empty(), "5.{number} also sets up {others:?}");
        let troops =
            |side| field.present(side).filter(|unit| field.card(*unit).is_troops()).count();
        assert_eq!(Side::ARMIES.map(troops), brigades, "5.{number}");
    }
}

#[test]
fn ten_brigades_are_spent_by_ten_o_clock() {
    for battle in [2, 4].map(battle) {
        let field = opening(&battle);
        let gone = battle.roster.units().filter(|unit| field[*unit].status == Status::Gone);
        assert_eq!(
            gone.map(|unit| field.card(unit).id.as_str()).collect::<Vec<_>>().join(" "),
            "1-1-1 3-2-1 1-2-2 3-2-2 R-dH-2 H-E-2 L-E-2 J-J-2 S-J-2 St-J-2"
        );
    }
}

#[test]
fn reinforcements_come_when_and_where_they_are_printed() {
    let hill = "14:30 A aH-2";
    for (number, printed) in [
        (1, &["08:30 14.25 2-2", "08:30 20.14 M-1", "09:00 20.14 W-1"][..]),
        (2, &["10:00 30.11 S-cav"]),
        (3, &[hill]),
        (4, &[hill]),
        (5, &["08:00 B 1-5", "09:00 B 1-6 2-6", "05:30 A M-1", "07:00 A A-1 S-cav", hill]),
    ] {
        let battle = battle(number);
        let (board, roster) = (&battle.board, &battle.roster);
        let arrivals = battle.forces.iter().filter_map(|force| {
            let Start::Arrives(arrival) = &force.start else { return None };
            let entry = arrival.entries[0][0];
            let letter = board.entries.iter().find(|(_, hex)| **hex == entry);
            let entry = letter.map_or(entry.to_string(), |(letter, _)| letter.clone());
            let troops = force.units.iter().filter(|unit| roster[**unit].is_troops());
            let mut divisions: Vec<_> =
                troops.map(|unit| roster[roster[*unit].formation].id.as_str()).collect();
            divisions.dedup();
            Some(format!("{} {entry} {}", arrival.time, divisions.join(" ")))
        });
        assert_eq!(arrivals.collect::<Vec<_>>(), printed, "scenario {number}");
    }
}

#[test]
fn the_whole_battle_has_the_manifests_brigades_and_guns() {
    let battle = battle(5);
    let units = || battle.forces.iter().flat_map(|force| &force.units);
    // Union guns: 16 batteries of 5 and 2 of 3. Confederate: 14 of 5 and 2 of 2.
    for (side, brigades, boxes, guns) in
        [(Side::Union, 49, 789, 86), (Side::Confederate, 42, 291, 74)]
    {
        let cards = || units().map(|unit| &battle.roster[*unit]).filter(|card| card.side == side);
        let troops = || cards().filter(|card| card.is_troops()).map(|card| card.strength);
        assert_eq!((troops().count(), troops().sum::<u16>()), (brigades, boxes));
        assert_eq!(
            cards().filter(|card| card.is_guns()).map(|card| card.strength).sum::<u16>(),
            guns
        );
    }
}

#[test]
fn ten_o_clock_begins_with_the_mornings_losses_and_commitments() {
    let battle = battle(4);
    let (field, roster) = (opening(&battle), &battle.roster);
    for (side, casualties, stragglers, track) in
        [(Side::Union, 62, 78, 64), (Side::Confederate, 47, 36, 45)]
    {
        let own = roster.units().filter(|unit| roster[*unit].side == side);
        let lost = own.fold((0, 0), |(dead, strayed), unit| {
            (dead + field[unit].casualties, strayed + field[unit].stragglers)
        });
        assert_eq!((lost, victory::casualties(&field, side)), ((casualties, stragglers), track));
    }
    for (corps, leader, stance) in [
        ("1-corps", "Meade", Stance::Uncommitted),
        ("2-corps", "Sumner", Stance::Committed),
        ("9-corps", "Burnside", Stance::Partial),
        ("12-corps", "Williams", Stance::Committed),
    ] {
        let corps = roster.formation(corps).unwrap();
        assert_eq!(field.name(roster[corps].leader.unwrap()), leader);
        assert_eq!(command::stance(&field, corps), Some(stance));
    }
    // 10 for casualties and 3 for the Cornfield; less 5, 4 for two generals and McClellan's 24.
    assert_eq!(victory::score(&field).vp, -20);
}

#[test]
fn the_points_and_the_victory_bands_are_the_booklets() {
    for battle in [4, 5].map(battle) {
        let worth = battle.objectives.iter().map(|goal| goal.worth[&Side::Union].floor());
        assert_eq!(worth.collect::<Vec<_>>(), [3, 3, 4, 7, 5, 13, 5, 5]);
        assert!(battle.objectives.iter().all(|goal| goal.worth[&Side::Confederate].0 == 0));
        for (side, from) in [
            (Side::Union, [36, 71, 107, 142, 177, 212, 251]),
            (Side::Confederate, [17, 32, 48, 63, 94, 125, 151]),
        ] {
            let steps = battle.losses.casualties[&side].iter();
            assert!(
                steps
                    .map(|step| (step.from, step.vp.floor()))
                    .eq(from.into_iter().zip([5, 10, 15, 20, 30, 40, 50]))
            );
        }
        for (band, level) in [
            (16..=200, "Union massive victory"),
            (2..=15, "Union minor victory"),
            (-7..=1, "Draw"),
            (-21..=-8, "Confederate minor victory"),
            (-200..=-22, "Confederate massive victory"),
        ] {
            band.for_each(|vp| assert_eq!(battle.levels.score(vp).level, level, "{vp}"));
        }
    }
    // The Cornfield and the church are held; each hex of the others must be stood in.
    for (number, objectives, at_first) in [(1, 2, -2), (2, 5, -5), (3, 3, -1)] {
        let battle = battle(number);
        assert_eq!(victory::score(&opening(&battle)).vp, at_first);
        for vp in -objectives..=objectives {
            let winner = [(objectives, Side::Union), (-objectives, Side::Confederate)];
            let winner = winner.into_iter().find(|(all, _)| *all == vp).map(|(_, side)| side);
            assert_eq!(battle.levels.score(vp).winner, winner);
        }
    }
}

#[test]
fn the_map_has_what_the_booklet_puts_on_it() {
    let battle = battle(5);
    let (board, field) = (&battle.board, opening(&battle));
    let cell = |label| board.cell(hex(label)).unwrap();
    for (name, at) in [("Piper farm", "23.19"), ("Stone Mill", "32.20")] {
        assert!(board.places.iter().any(|place| place.name == name && place.hex == hex(at)));
    }
    assert!(cell("50.09").terrain == Terrain::Water && cell("38.16").on_road());
    assert_eq!(cell("16.15").terrain, Terrain::Woods);
    for lane in ["21.19", "21.20", "21.21", "22.21", "22.22"].map(cell) {
        assert!(lane.has(FeatureKind::SunkenRoad) && lane.on_road());
    }
    // The Antietam runs unbroken from the north edge to the Potomac, between the armies.
    let east = board.bank("Antietam Creek", hex("19.33")).unwrap();
    let west = board.bank("Antietam Creek", hex("30.15")).unwrap();
    assert!(east.iter().all(|hex| !west.contains(hex)) && !west.contains(&hex("51.09")));
    assert!(field.held_hexes(Side::Confederate).all(|hex| west.contains(&hex)));
    for (corps, bank) in
        [("1-corps", &west), ("12-corps", &west), ("2-corps", &east), ("9-corps", &east)]
    {
        let units = field.members(battle.roster.formation(corps).unwrap());
        assert!(units.filter_map(|unit| field[unit].hex).all(|hex| bank.contains(&hex)), "{corps}");
    }
    // At ten o'clock only the guns and wagon that 5.2 holds back are east of it.
    let lane = self::battle(2);
    let lane = opening(&lane);
    for unit in lane.present(Side::Union) {
        let id = &lane.card(unit).id;
        let held_back = id.starts_with('5') || id == "a-potomac/wagon";
        assert_eq!(east.contains(&lane[unit].hex.unwrap()), held_back, "{id}");
    }
    assert_road_through(
        board,
        "Williamsport Road",
        "10.32 08.31 07.31 06.31 05.32 04.30 05.29 05.28 04.27 04.26",
    );
    assert_water_runs_unbroken(board);
    let bridge = cell("36.22").side(adjutant::hexmap::Direction::E);
    assert!(bridge.water == Some(EdgeKind::Creek) && bridge.crossing.is_some());
    for entry in board.entries.values() {
        assert!(entry.neighbours().any(|next| !board.holds(next)));
        let roads =
            board.reach(*entry, u32::MAX, |from, way| board.cell(from)?.side(way).road.map(|_| 1));
        for goal in &battle.objectives {
            let mut around = goal.hexes.iter().flat_map(|hex| hex.within(1));
            assert!(around.any(|hex| roads.cost(hex).is_some()), "{}", goal.name);
        }
    }
}

/// Runs `demo`, which verifies its game. Gives whether that is over, and the casualties in it.
pub fn play(scenario: &str, flags: &str) -> (bool, u64) {
    let home = Home::new();
    let casualties = |folder: &str| {
        let status = home.run(&format!("-C {folder}/union status --json")).ok().json();
        let units = status["units"].as_array().unwrap().iter();
        (
            status["over"] == true,
            units.map(|unit| unit["casualties"].as_u64().unwrap()).sum::<u64>(),
        )
    };
    home.run(&format!("demo start --scenario {scenario} --steps 2")).ok();
    home.run(&format!("demo game --scenario {scenario} {flags}")).ok();
    let (over, lost) = casualties("game");
    (over, lost - casualties("start").1)
}

#[test]
fn the_short_scenarios_are_fought_to_the_end() {
    for number in 1..=3 {
        let (over, casualties) = play(&format!("quiet-fields/{number}"), "");
        assert!(over && casualties >= 10, "scenario {number}: {casualties} casualties");
    }
}

#[test]
fn the_long_scenarios_open_with_a_fight() {
    for number in 4..=5 {
        let (over, casualties) = play(&format!("quiet-fields/{number}"), "--steps 6");
        assert!(!over && casualties > 0, "scenario {number}");
    }
}

#[test]
fn the_manuals_small_battle_is_fought_to_the_end() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/harlow-bridge");
    let (over, casualties) = play(&format!("\"{}\"", folder.join("morning.toml").display()), "");
    assert!(over && casualties >= 3, "{casualties} casualties");
}

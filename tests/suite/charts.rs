//! Every cell of the brigade tables, looked up as the rules do, against the figures of the rulebook's
//! charts, laid out as they are printed.

use adjutant::fraction::{FirePoints, Mp};
use adjutant::hexmap::{RoadKind, Terrain};
use adjutant::rule_sets::brigade::rules::tables::{Reception, Victor};
use adjutant::rule_sets::brigade::rules::{Level, Morale, State};

use crate::tables::{numbers, tables};

/// A chart's cells, row by row.
fn chart(text: &str) -> Vec<Vec<String>> {
    let cell = |cell: &str| cell.replace('½', " 1/2").trim().to_owned();
    text.trim().lines().map(|line| line.split_whitespace().map(cell).collect()).collect()
}

/// 6.5 and page 33. The strengths are those of the loss chart in the example at 20.7, carried on.
#[test]
fn fire_levels() {
    let tables = tables();
    for row in chart("C 1-3 1\nB 4-6 2\nA 7-11 4\nAB 12-16 5\nAA 17-21 6\nAAB 22-26 6\nAAA 27 6") {
        let weight = row[0].chars().map(|letter| 4 >> (letter as u8 - b'A')).sum();
        for strength in numbers(&row[1]) {
            let level = tables.level(strength).unwrap();
            assert_eq!((&level.name, level.fire), (&row[0], FirePoints::whole(weight)));
            assert_eq!(level.assault.to_string(), row[2]);
        }
    }
    assert!(tables.level(0).is_none());
}

/// The Movement Chart is not in the rulebook, so these figures are second-hand.
#[test]
fn movement() {
    // Allowance, change, clear, main road, road, trail, town, woods, stream, ford, level, slopes.
    let rows = chart(
        "line      6 1 1 - - - 2 2 1 2 1 1 4
         column    6 1 1 ½ ½ 1 ½ 2 0 1 0 1 3
         mounted  12 2 1 ½ ½ 1 ½ 3 1 2 0 1 4
         limbered  7 3 1 ½ ½ 2 ½ 3 1 2 0 1 -
         wagon     6 - 1 ½ 1 2 1 3 1 2 1 1 -
         leader   13 - 1 ½ ½ ½ ½ 2 0 1 0 0 3",
    );
    let all = tables().movement;
    let gaits = [&all.line, &all.column, &all.mounted, &all.limbered, &all.wagon, &all.leader];
    for (row, gait) in rows.iter().zip(gaits) {
        let (ground, road) =
            (|kind| gait.terrain.get(&kind).copied(), |kind| gait.roads.get(&kind).copied());
        let found = [
            Some(gait.allowance),
            Some(gait.change).filter(|change| change.0 > 0),
            ground(Terrain::Clear),
            road(RoadKind::Main),
            road(RoadKind::Road),
            road(RoadKind::Trail),
            ground(Terrain::Town),
            ground(Terrain::Woods),
            Some(gait.stream),
            Some(gait.ford),
            Some(gait.level),
            Some(gait.slope),
            gait.extreme_slope,
        ];
        let cells = row[1..].iter().map(|cell| cell.parse().ok());
        assert_eq!(cells.collect::<Vec<Option<Mp>>>(), found, "{}", row[0]);
        assert_eq!([Terrain::Orchard, Terrain::Field].map(ground), [found[2]; 2]);
        assert_eq!(road(RoadKind::Railroad), found[5]);
        let rougher = Mp::whole(u32::from(row[0] != "leader"));
        assert_eq!(ground(Terrain::RoughWoods), found[7].map(|woods| woods + rougher));
    }
}

/// Page 35. A row is a weight, in Cs or gun points, and its fire points in each band of ranges.
#[test]
fn fire_points() {
    let guns = "5 10 5 3 1 ½ ½\n4 8 4 2 1 ½ ½\n3 6 3 2 ½ ½ 0\n2 4 2 1 ½ ½ 0\n1 2 1 1 ½ 0 0";
    let charts = [
        ("small-arms", "0 1 2", "4 8 4 2\n2 4 2 1\n1 2 1 ½"),
        ("plus", "0 1 2", "4 12 6 2\n2 6 3 1\n1 3 2 ½"),
        ("guns", "0 1 2-3 4-6 7-8 9-10", guns),
    ];
    for (name, bands, rows) in charts {
        let weapon = tables().fire.weapon(name).unwrap();
        assert_eq!(Some(weapon.range()), numbers(bands).pop());
        for row in chart(rows) {
            for (band, cell) in bands.split(' ').zip(&row[1..]) {
                for range in numbers(band) {
                    let found = weapon.points(row[0].parse().unwrap(), range);
                    assert_eq!(found, Some(cell.parse().unwrap()), "{name} {} at {range}", row[0]);
                }
            }
        }
    }
}

/// Page 35, whose `m-1` is one row up.
#[test]
fn fire() {
    let rows = chart(
        "-   -   -   m-1 ½  ½  1  1  1  1  1½
         -   -   m-2 m-1 ½  1  1  1  1  1½ 1½
         -   -   m-2 ½   ½  1  1  1  1½ 1½ 1½
         -   -   m-1 ½   1  1  1  1½ 1½ 1½ 2
         -   m-2 m   ½   1  1  1½ 1½ 1½ 2  2
         m-2 m-1 ½   1   1  1½ 1½ 1½ 2  2  2½
         m-1 m   1   1   1½ 1½ 1½ 2  2  2½ 2½
         m   ½   1   1   1½ 1½ 2  2  2½ 2½ 3
         ½   1   1   1½  1½ 2  2  2½ 2½ 3  3½
         ½   1   1   1½  2  2  2½ 2½ 3  3½ 3½
         ½   1   1½  2   2  2½ 2½ 3  3½ 3½ 4",
    );
    let table = tables().fire;
    let least: Vec<u32> = table.columns.all().iter().map(|column| column.from.into()).collect();
    assert_eq!(least, [0, 1, 2, 3, 5, 7, 9, 12, 15, 18, 21]);
    for (roll, row) in (2..).zip(rows) {
        let found = table.columns.all().iter().map(|column| {
            column.result(roll).to_string().replace("no effect", "-").replace('+', "-")
        });
        assert_eq!(found.collect::<Vec<_>>(), row, "roll {roll}");
    }
    assert_eq!(table.gun_loss.0, [0, 0, 1, 1, 2, 3]);
}

/// Page 36.
#[test]
fn stragglers_and_their_recovery() {
    let rows = chart(
        "0 0 0 1 1   0 1 1 1 2
         0 0 0 1 1   0 1 1 2 2
         0 0 1 1 1   0 1 1 2 2
         0 1 1 1 2   1 1 2 3 3
         0 1 1 1 2   1 2 2 3 3
         1 1 1 2 2   1 2 3 3 3
         1 1 2 2 3   2 3 3 4 4
         1 2 2 2 3   2 3 3 4 4",
    );
    let tables = tables();
    for (roll, row) in (1..).zip(rows) {
        let columns = tables.stragglers.light.iter().chain(&tables.stragglers.heavy);
        let found: Vec<_> = columns.map(|column| column.cell(roll).to_string()).collect();
        assert_eq!(found, row, "roll {roll}");
        for (morale, least) in [2, 3, 4, 5, 5].into_iter().enumerate() {
            let due = u8::from(roll >= least) + u8::from(morale < 2 && roll >= 6);
            assert_eq!(tables.recovery.results[morale].cell(roll), due, "{morale} rolls {roll}");
        }
    }
}

/// Page 37.
#[test]
fn morale() {
    use State::*;
    let results = [
        (BloodLust, 0, 0),
        (Normal, 0, 0),
        (Shaken, 0, 0),
        (Shaken, 1, 0),
        (Disorganized, 1, 0),
        (Disorganized, 2, 1),
        (Routed, 2, 3),
    ];
    let rows = chart(
        ". 11-16 21-54 55-62 63-64 65    66    .
         A 11-15 16-53 54-62 63-64 65    66    .
         . 11-14 15-53 54-62 63-64 65    66    .
         B 11-13 14-46 51-55 56-62 63-64 65    66
         . 11-12 13-45 46-55 56-62 63-64 65    66
         C 11-12 13-42 43-53 54-61 62-63 64-65 66
         . 11    12-33 34-45 46-55 56-62 63-64 65-66
         D 11    12-26 31-44 45-55 56-62 63-64 65-66
         . 11    12-25 26-43 44-54 55-62 63-64 65-66
         E .     11-21 22-36 41-52 53-56 61-63 64-66
         . .     11-14 15-34 35-51 52-56 61-63 64-66
         . .     11-13 14-33 34-46 51-55 56-63 64-66
         . .     .     11-31 32-44 45-54 55-62 63-66
         . .     .     11-24 25-42 43-52 53-61 62-66
         . .     .     11-22 23-36 41-46 51-56 61-66",
    );
    let table = tables().morale;
    assert_eq!(table.rows.all().len(), rows.len());
    for (number, row) in (1..).zip(&rows) {
        for roll in (1..=6).flat_map(|tens| (1..=6).map(move |units| 10 * tens + units)) {
            let holds = |cell: &String| {
                let ends = numbers(cell);
                (ends.first()..=ends.last()).contains(&Some(&roll))
            };
            let (due, found) = (row[1..].iter().position(holds), table.result(number, roll));
            let found = (found.state, found.back, found.stragglers);
            assert_eq!(found, results[due.unwrap()], "row {number}, roll {roll}");
        }
    }
    for morale in [Morale::A, Morale::B, Morale::C, Morale::D, Morale::E] {
        assert_eq!(rows[usize::from(table.start[morale as usize]) - 1][0], morale.to_string());
    }
}

/// Page 33, with `?` for a roll that is thrown again.
#[test]
fn close_combat() {
    let rows = chart("D D D D D\nD D D D ?\nD D D ? A\nD D ? A A\nD ? A A A\nA A A A A");
    let odds = tables().assault.odds;
    for (roll, row) in (1..).zip(rows) {
        let found = odds.all().iter().map(|column| match column.cell(roll) {
            Victor::Attacker => "A",
            Victor::Defender => "D",
            Victor::InDoubt => "?",
        });
        assert_eq!(row, found.collect::<Vec<_>>(), "roll {roll}");
    }
}

/// Page 32.
#[test]
fn acceptance() {
    let rows = chart(
        "Dt Dt Dt Dt Dt Dt Dt
         Dt Dt Dt Dt D2 D2 D2
         D2 D2 D2 D2 D1 A  A
         D2 D2 D2 D2 A  A  A
         D2 D2 D2 A  D1 D1 A
         D2 D1 D1 D1 D1 D1 D1
         D1 D1 D1 D1 D2 D1 D1
         D2 D2 D1 D1 A  A  A
         Dt D2 D2 D2 D1 A  D1
         Dt Dt D2 D2 D1 D2 D2
         Dt Dt Dt D2 D2 D2 D2",
    );
    let table = tables().command.acceptance;
    for total in -8..=12 {
        let column = table.rung(table.climb(|column| i32::from(column.from) <= total));
        for (roll, row) in (2..).zip(&rows) {
            let found = match column.result(roll) {
                Reception::Accepted => "A".into(),
                Reception::Delayed(delay) => format!("D{delay}"),
                Reception::Distorted => "Dt".into(),
            };
            let due = &row[((total + 4).max(0) as usize / 2).min(6)];
            assert_eq!(found, *due, "total {total}, roll {roll}");
        }
    }
}

/// Page 33. A row is for so many wrecked divisions, in a corps of seven down to one.
#[test]
fn stoppage() {
    let rows = chart(
        "1 1 1 1 1 1 1
         1 1 1 2 2 2 3
         1 1 2 2 2 3 4
         2 2 2 2 3 4
         2 2 2 3 4
         2 2 3 4
         2 3 4
         3 4
         4",
    );
    let table = tables().command.stoppage;
    for (column, divisions) in (1..=7).rev().enumerate() {
        let due: Vec<_> = rows.iter().filter_map(|row| row.get(column).cloned()).collect();
        let found: Vec<_> =
            table.stress.rung(divisions - 1).all().iter().map(u8::to_string).collect();
        assert_eq!(found, due, "{divisions} divisions");
    }
    let needed = [[4, 7, 10, 12], [3, 6, 9, 11], [3, 6, 9, 11], [3, 5, 8, 10], [3, 5, 8, 10]];
    assert_eq!([0, 1, 2, 3, 4].map(|rating| table.needed.rung(rating).0), needed);
}

/// Page 32.
#[test]
fn command_figures() {
    let command = tables().command;
    assert_eq!(command.points.all(), [8, 12, 12, 16, 16]);
    assert_eq!(
        [-1, 0, 1, 2, 3, 4].map(|sum| *command.initiative.rung(sum)),
        [12, 12, 11, 11, 10, 9]
    );
    assert_eq!([Level::Division, Level::Corps].map(|of| command.radius[&of].floor()), [4, 8]);
}

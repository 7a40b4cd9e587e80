//! Orders for a battle. The heading is how they are given (`typed`, `keyless` or `strict`), a
//! scenario's file, how many steps the built-in player has played, and the game's options.

use std::rc::Rc;

use adjutant::orders::options::Odds;
use adjutant::rule_sets::{Rules, UnknownRules, under_rules};
use adjutant::rules::Revision;
use adjutant::scenario::Source;
use adjutant::text;
use serde_json::Value;

use super::desk::{Sitting, show, strict};
use super::{Kept, input, read};

/// Each battle with its options, and the steps to begin from.
const BATTLES: [(&str, &str, &[u8]); 11] = [
    ("examples/harlow-bridge/morning.toml", "", &[0, 2, 5, 6]),
    ("examples/harlow-bridge/morning.toml", " radius-only road-space", &[4, 7, 8]),
    (
        "scenarios/champion-hill/5.1.toml",
        " override breastworks hidden-marches attack-intensity procrastination",
        &[0, 1, 2, 5, 6],
    ),
    ("scenarios/malvern-hill/7.2.toml", " fatigue", &[0, 2, 3]),
    ("scenarios/quiet-fields/2.toml", "", &[1, 2, 3]),
    ("scenarios/hallowed-ground/6.1.toml", "", &[0, 2, 3, 4]),
    ("scenarios/hallowed-ground/6.2.toml", "", &[1, 3]),
    ("scenarios/shiloh/1.toml", "", &[0, 2, 3, 4, 5]),
    ("tests/frozen/brigade/scenario/champion-hill/5.1.toml", "", &[1, 4, 5]),
    ("tests/frozen/regimental/scenario/hallowed-ground/6.1.toml", "", &[2]),
    ("tests/frozen/fire-and-fury/scenario/shiloh/1.toml", "", &[2, 3]),
];

/// A [`Sitting`] under any rules.
trait Stage {
    fn next(&self) -> Box<dyn Stage>;
    fn run(&self, manner: &str, text: &str) -> bool;
    fn seeds(&self) -> Vec<(&'static str, String)>;
}

thread_local!(static STAGES: Kept<Box<dyn Stage>> = const { Kept::new() });

fn stage(file: &str, step: u8, options: &str) -> Rc<Box<dyn Stage>> {
    fn open<R: Rules + 'static>(
        table: &Value,
        options: &[String],
    ) -> Result<Box<dyn Stage>, UnknownRules> {
        let is_old = table["tables"]["revision"].is_null();
        let revision = if is_old { Revision::FIRST } else { R::REVISION };
        Ok(Box::new(Sitting::opening(R::load(table, options, revision).unwrap())))
    }
    let make = || match step {
        1.. => stage(file, step - 1, options).next(),
        0 => {
            let source = Source::read(file.as_ref(), |path| Ok(read(path.to_str().unwrap())));
            let table = &source.unwrap().table;
            let options: Vec<_> = options.split_whitespace().map(str::to_owned).collect();
            under_rules!(table["rules"].as_str().unwrap(), open(table, &options)).unwrap()
        }
    };
    STAGES.with(|kept| kept.get(&format!("{file} {step} {}", options.trim()), make))
}

pub fn run(heading: &str, body: &[u8]) -> bool {
    let mut words = heading.splitn(4, ' ');
    let [manner, file, step, options] = [(); 4].map(|()| words.next().unwrap_or_default());
    let Ok(step) = step.parse() else { return false };
    text::decode(body).is_ok_and(|text| stage(file, step, options).run(manner, &text))
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (file, options, steps) in BATTLES {
        for &step in steps {
            let all = stage(file, step, options).seeds().into_iter();
            seeds.extend(all.map(|(way, it)| input(&format!("{way} {file} {step}{options}"), it)));
        }
    }
    seeds
}

impl<R: Rules + 'static> Stage for Sitting<R> {
    fn next(&self) -> Box<dyn Stage> {
        Box::new(self.play(&self.rules.suggest(&self.desk())).expect("his turn is legal"))
    }

    fn run(&self, manner: &str, text: &str) -> bool {
        match manner {
            "strict" => self.play_strict(text).is_some(),
            "typed" => self.play(text).is_some(),
            _ => self.compile(text, false).is_some_and(|orders| {
                show(self.rules.prospects(&self.position, &orders.public));
                self.rules.plan(&self.position, &orders);
                self.resolve(orders, &[], false);
                true
            }),
        }
    }

    /// The draft, the built-in player's turn, and for a few units what the page and the manual
    /// would have them told.
    fn seeds(&self) -> Vec<(&'static str, String)> {
        let (rules, desk) = (&self.rules, self.desk());
        let bare = |text: String| -> String {
            text.lines().filter(|it| !it.starts_with('#')).map(|it| format!("{it}\n")).collect()
        };
        let whole_draft = rules.draft(&desk, None).unwrap();
        let (draft, turn) = (bare(whole_draft.clone()), bare(rules.suggest(&desk)));
        let signed = strict(&self.compile(&turn, true).unwrap());
        let mut seeds = vec![("typed", whole_draft), ("typed", turn.clone()), ("strict", signed)];
        seeds.extend(turn.lines().take(4).map(|line| ("keyless", line.to_owned())));

        let scene = rules.scene(&self.position).unwrap();
        let present = scene.counters.iter().filter(|unit| unit.hex.is_some());
        let (own, enemy): (Vec<_>, Vec<_>) = present.partition(|it| Some(it.side) == self.mover());
        let manual = read("docs/orders.md") + &read("docs/fire-and-fury.md");
        let cells = manual.lines().filter_map(|line| line.strip_prefix("| "));
        let forms: Vec<_> = cells.flat_map(|row| row.split('`').skip(1).step_by(2)).collect();
        let units = own.iter().step_by(own.len() / 6 + 1);
        for (number, (unit, hex)) in units.filter_map(|it| Some((it, it.hex?))).enumerate() {
            let foe = enemy.iter().min_by_key(|it| it.hex.map(|there| there.distance(hex)));
            let Some(foe) = foe else { continue };
            let near: Vec<_> = scene.board.hexes().filter(|it| it.distance(hex) == 1).collect();
            let near = scene.board.label(near[number % near.len()]).to_string();
            let above = unit.chain.get(number % 2).unwrap_or(&unit.id);
            let fill = |line: &str| {
                let blanks = [
                    ("{hex} {route} HEX", &near),
                    ("ENEMY Cumming", &foe.id),
                    ("FORMATION CORPS DIVISION ARMY SENIOR LEADER Logan", above),
                    ("UNIT BRIGADE BATTERY", &unit.id),
                    ("ORDER", &format!("attack {near}")),
                ];
                let each =
                    blanks.iter().flat_map(|(all, by)| all.split(' ').map(move |it| (it, by)));
                let line = line.replace(['[', ']'], "").replace("...", "");
                each.fold(line, |line, (blank, by)| line.replace(blank, by))
            };
            let phrases = [&unit.id, above].into_iter().filter_map(|id| rules.phrases(&desk, id));
            let mut lines: Vec<_> =
                phrases.flat_map(|it| it.all).map(|it| fill(&it.line)).collect();
            if let Some(can) = rules.options(&desk, &[], &unit.id, Odds::Skipped) {
                lines.extend(can.moves.into_iter().last().map(|it| it.line));
                lines.extend(can.assaults.into_iter().take(2).map(|it| it.approach.line));
            }
            for line in lines.iter().skip(number).step_by(12) {
                let typed = format!("{line}\n{draft}");
                seeds.extend(self.compile(&typed, true).map(|it| ("strict", strict(&it))));
                seeds.push(("typed", typed));
            }
            // The manual gives some with their subject, and most without.
            let told =
                forms.iter().skip(number).step_by(6).map(|form| match form.split_once(' ') {
                    Some((_, rest)) if rest.starts_with(['A', 'C', 'D', 'F', 'S', 'U']) => {
                        fill(form)
                    }
                    _ => format!("{} {}", unit.id, fill(form)),
                });
            seeds.push(("keyless", told.collect::<Vec<_>>().join("\n")));
        }
        seeds
    }
}

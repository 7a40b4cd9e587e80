//! One file of a scenario: TOML, or its sheet of units. The heading names the scenario's own file,
//! and the one that the input replaces. What is under `exported/` is as `--export` writes it.

use std::path::{Path, PathBuf};

use adjutant::protocol::{canon, toml_text};
use adjutant::rule_sets::{Rules, UnknownRules, under_rules};
use adjutant::rules::{Revision, migration};
use adjutant::scenario::{Estimates, FileError, Source};
use adjutant::text;
use adjutant::view::map::{self, Window};
use serde_json::Value;

use super::desk::{Sitting, show};
use super::{Kept, assert_harmless, input, repository};

/// The built-in player fights a battle of at most so many counters. In a larger one there is only
/// time for the drafts.
const SKIRMISH: usize = 40;
/// The scenarios whose every file is a seed. Of the others, only their own and the battle's are.
const WHOLE: [&str; 9] = [
    "examples/harlow-bridge/morning.toml",
    "tests/cases/drill/fire-and-fury.toml",
    "tests/cases/drill/regimental.toml",
    "scenarios/shiloh/1.toml",
    "exported/shiloh/1.toml",
    "exported/champion-hill/5.3.toml",
    "tests/frozen/brigade/scenario/champion-hill/5.1.toml",
    "tests/frozen/fire-and-fury/scenario/shiloh/1.toml",
    "tests/frozen/dice/scenario/dice.toml",
];
/// The key by which an empty file stands for one that has been parsed before.
const STAND_IN: &str = "stands for";

thread_local! {
    static FILES: Kept<Option<Vec<u8>>> = const { Kept::new() };
    static PARSED: Kept<Value> = const { Kept::new() };
}

/// A file as it is before any mutation. Nothing is read but the repository's TOML.
fn original(main: &str, path: &Path) -> Result<Vec<u8>, String> {
    let find = || match main.strip_prefix("exported/") {
        Some(id) => {
            let files = Source::built_in(id.strip_suffix(".toml")?)?.ok()?.export().ok()?;
            Some(files.into_iter().find(|it| Path::new("exported").join(&it.path) == path)?.bytes)
        }
        None => std::fs::read(repository(path)).ok(),
    };
    let is_ours = path.is_relative() && !path.starts_with("..");
    let file = FILES.with(|kept| kept.get(&path.to_string_lossy(), || is_ours.then(find)?));
    Option::clone(&file).ok_or_else(|| "there is no such file".into())
}

/// The scenario, in a fraction of the time that parsing each of its files again would take.
fn source(main: &str, changed: &Path, bytes: &[u8]) -> Result<Source, FileError> {
    let open = |path: &Path| if path == changed { Ok(bytes.into()) } else { original(main, path) };
    let decode = |path: &Path| {
        let text = text::decode(&open(path)?).map_err(|why| why.to_string())?;
        Ok(text::as_before_pasting(&text))
    };
    let is_parsed = |path: &Path| {
        let is_outline = main.starts_with("exported/") && path.ends_with("armies.toml");
        let is_toml = path.extension().is_some_and(|it| it == "toml");
        is_toml && path != changed && path != Path::new(main) && !is_outline
    };
    let quickly = |path: &Path| match is_parsed(path) {
        true => open(path).map(|_| format!("{STAND_IN:?} = {}", Value::from(path.to_str()))),
        false => decode(path),
    };
    let mut source = Source::read_with_sheet(main.as_ref(), quickly, open)?;
    for included in source.table.as_object_mut().unwrap().values_mut() {
        let Some(path) = included[STAND_IN].as_str() else { continue };
        let parsed = || decode(path.as_ref()).ok().and_then(|it| toml_text::parse(&it).ok());
        let table = PARSED.with(|kept| kept.get(path, || parsed().into()));
        *included = Value::clone(&table);
    }
    Ok(source)
}

pub fn run(heading: &str, body: &[u8]) -> bool {
    let Some((main, changed)) = heading.split_once(' ') else { return false };
    let source = match source(main, changed.as_ref(), body) {
        Ok(source) => source,
        Err(error) => return refused(&error, changed, body),
    };
    let rules = source.table["rules"].as_str().unwrap_or_default().to_owned();
    match under_rules!(rules, load(source)) {
        Ok(Ok(())) => true,
        Ok(Err(error)) => refused(&error, changed, body),
        Err(UnknownRules(_)) => false,
    }
}

/// A refusal has a cause, and names a line that the file has.
fn refused(error: &FileError, changed: &str, body: &[u8]) -> bool {
    assert!(!error.message.is_empty() && !error.file.is_empty(), "{error:?}");
    if let Some(line) = error.line.filter(|_| error.file == changed) {
        let ends = body.iter().filter(|byte| b"\r\n".contains(byte)).count();
        assert!((1..=ends + 1).contains(&line), "{error:?}");
    }
    false
}

/// An old scenario is played as it stands in an old game, and brought up to date for a new one.
fn load<R: Rules>(source: Source) -> Result<Result<(), FileError>, UnknownRules> {
    if source.table["tables"]["revision"].is_null() {
        R::load(&source.table, &[], Revision::FIRST).into_iter().for_each(play);
    }
    let source = migration::up_to_date::<R>(source);
    let load = |table: &Value| R::load(table, &[], R::REVISION);
    Ok(match load(&source.table) {
        Ok(rules) => {
            // It can be signed. The map and the tables are too long to be tried each time.
            let mut own = source.table.as_object().unwrap().clone();
            own.retain(|key, _| !["map", "armies", "tables"].contains(&key.as_str()));
            let own = Value::Object(own);
            assert_eq!(canon::parse(&canon::canon(&own)).as_ref(), Ok(&own));
            assert_eq!(toml_text::parse(&toml_text::write(&own)), Ok(own));
            Estimates::of(&source).iter().for_each(|it| assert_harmless(&it.sentence()));
            play(rules);
            Ok(())
        }
        Err(fault) => Err(source.trace(&fault, |table| load(table).err())),
    })
}

/// What loads can be described, drawn and played, unless it leaves a side no legal turn.
fn play<R: Rules>(rules: R) {
    rules.describe();
    let mut game = Sitting::opening(rules);
    let is_small = game.rules.counters(&game.position).len() <= SKIRMISH;
    for _ in 0..if is_small { 6 } else { 3 } {
        let typed = game.mover().map(|_| match is_small {
            true => game.rules.suggest(&game.desk()),
            false => game.rules.draft(&game.desk(), None).unwrap(),
        });
        let Some(next) = typed.and_then(|typed| game.play(&typed)) else { break };
        game = next;
    }
    let Sitting { rules, position, .. } = &game;
    show(rules.survey(position));
    rules.score(position);
    rules.losses(position, None).iter().for_each(|chart| drop(chart.json()));
    if let Some(scene) = rules.scene(position).filter(|_| is_small) {
        map::text(&scene, Window::troops(&scene));
        let picture = map::svg(&scene, Window::troops(&scene));
        assert!(!picture.contains("<script"), "a name has become markup");
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let built_in = Source::built_in_ids().into_iter().map(|id| format!("scenarios/{id}.toml"));
    let mut seeds = Vec::new();
    for main in WHOLE.map(String::from).into_iter().chain(built_in) {
        let bytes = original(&main, main.as_ref()).unwrap();
        let source = source(&main, main.as_ref(), &bytes).unwrap();
        let mut paths: Vec<PathBuf> = source.files.into_iter().map(|file| file.path).collect();
        paths.extend(source.sheet.map(|sheet| sheet.path));
        let is_seed = |path: &&PathBuf| {
            WHOLE.contains(&&*main) || **path == Path::new(&main) || path.ends_with("battle.toml")
        };
        for path in paths.iter().filter(is_seed) {
            // Mutations of comments would be most of all.
            let text = String::from_utf8(original(&main, path).unwrap()).unwrap();
            let lines = text.split_inclusive('\n').filter(|line| !line.trim().starts_with("# "));
            seeds.push(input(&format!("{main} {}", path.display()), lines.collect::<String>()));
        }
    }
    seeds
}

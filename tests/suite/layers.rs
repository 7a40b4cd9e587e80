//! Each part of the library uses only those below it, as docs/architecture.md draws them.

use std::fs;
use std::path::{Path, PathBuf};

/// From the top down.
const PARTS: [&str; 27] = [
    "cli",
    "page",
    "referee",
    "player",
    "store",
    "rule_sets",
    "mail",
    "orders",
    "view",
    "names",
    "game",
    "rules",
    "scenario",
    "hexmap",
    "protocol",
    "chance",
    "dice",
    "fraction",
    "provenance",
    "fault",
    "side",
    "text",
    "limits",
    "sorted",
    "arrange",
    "parallel",
    "collect",
];
const PARTS_OF_A_RULE_SET: [&str; 5] = ["bot", "orders", "report", "scenario", "rules"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => [path.with_extension("rs")].into_iter().filter(|file| file.is_file()).collect(),
    }
}

/// Each line of code in a part that names one of the parts above it, after one of the prefixes.
fn upward(folder: &Path, parts: &[&str], prefixes: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    for (level, part) in parts.iter().enumerate() {
        let above = |prefix| parts[..level].iter().map(move |above| format!("{prefix}{above}::"));
        let barred: Vec<_> = prefixes.iter().flat_map(above).collect();
        for file in sources(&folder.join(part)) {
            let text = fs::read_to_string(&file).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let uses = code.filter(|line| barred.iter().any(|path| line.contains(path)));
            found.extend(uses.map(|line| format!("{}: {line}", file.display())));
        }
    }
    found
}

#[test]
fn no_part_uses_one_above_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in sources(&src) {
        let part = file.strip_prefix(&src).unwrap().iter().next().unwrap();
        let name = part.to_str().unwrap().trim_end_matches(".rs");
        assert!(["lib", "main"].contains(&name) || PARTS.contains(&name), "place {name}");
    }
    let mut found = upward(&src, &PARTS, &["crate::"]);
    for rules in ["brigade", "fire_and_fury", "dice"] {
        let prefixes = [&format!("rule_sets::{rules}::"), "super::"];
        found.extend(upward(&src.join("rule_sets").join(rules), &PARTS_OF_A_RULE_SET, &prefixes));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

//! The program's messages, for a reader who may have no commands.

use std::fmt::Display;

use crate::collect::CollectVec;
use crate::text::plain_lines;

/// What a message may tell him to run, and how the page does the same.
const BY_CLICKS: [(&str, &str); 12] = [
    ("--disregard-later", "Receive then has a box to tick"),
    ("`adjutant export`", "an export is Save a copy of the game, under Game"),
    ("`adjutant verify`", "Check a game or a roll verifies"),
    ("`adjutant join`", "press Join a game to take up an invitation"),
    ("`adjutant unsign", "Take back the signed turn is under Game"),
    ("`adjutant status", "Find and Armies list every name"),
    ("`adjutant map", "the map shows every hex's number"),
    ("`adjutant roll pass`", "the line `pass` passes the move"),
    ("`adjutant roll --help`", "each form shows an example"),
    ("`adjutant keygen", "load the page again to make a key"),
    ("--attach FILE", "choose that file together with the mail"),
    ("--key", "the key is the one that you opened"),
];

/// Harmless lines, with the page's own way out.
pub fn words(told: &dyn Display) -> String {
    let told = told.to_string().replace("this folder", "this copy");
    let ways = BY_CLICKS.iter().filter(|(command, _)| told.contains(command));
    let ways = ways.map(|(_, way)| *way).collect_vec();
    let told = plain_lines(&told, "\n");
    if ways.is_empty() { told } else { format!("{told} (on this page, {})", ways.join("; ")) }
}

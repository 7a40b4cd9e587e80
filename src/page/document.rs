//! The page as one file, under a policy that lets only its own script and style run.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::collect::CollectVec;
use crate::text;
use crate::view::map;

macro_rules! modules {
    ($($name:literal)*) => { &[$(include_str!(concat!("web/", $name, ".js"))),*] };
}

// Each module comes after those that it imports.
const SHARED: &[&str] = modules!(
    "dom" "recording" "camera" "livery" "board" "stage" "story" "inspector" "screen" "chart" "replay"
);
const PLAY: &[&str] = modules!(
    "engine" "dialogs" "lines" "draft" "sheet" "losses" "mail" "slips" "offer" "composer"
    "forecast" "menus" "shading" "orders" "guide" "battle" "dice" "table" "places" "key" "judge"
    "beacon" "scenarios" "home" "play"
);
const RECORDED: &[&str] = modules!("recorded");
const SERVED: &[&str] = modules!("served");
const STANDALONE: &[&str] = modules!("storage" "standalone");
const DATA: &str = r#"<script id="data" type="application/json">"#;

/// The page that plays. It may ask only the address that it came from.
pub fn board() -> String {
    assemble("adjutant", &[PLAY, SERVED].concat(), "; connect-src 'self'", &Value::Null)
}

/// The same with the whole program inside it: the library as WebAssembly, and wasm-bindgen's script
/// for that. It may ask no address at all.
pub fn standalone(wasm: &[u8], bindings: &str) -> String {
    let packed = BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(wasm, 9));
    let data = json!({ "worker": [bindings, include_str!("web/worker.js")], "wasm": packed });
    assemble(
        "adjutant",
        &[PLAY, STANDALONE].concat(),
        " 'wasm-unsafe-eval'; worker-src blob:",
        &data,
    )
}

/// The same with a recorded game inside it, and nobody to ask.
pub fn replay(recording: &Value) -> String {
    assemble(recording["title"].as_str().unwrap_or_default(), RECORDED, "", recording)
}

/// Whether a file is a replay.
pub fn is_replay(file: &str) -> bool {
    file.starts_with("<!DOCTYPE html>") && file.contains(DATA) && file.contains(r#""placements":"#)
}

/// `allowed` goes on from the policy's `script-src`.
fn assemble(title: &str, own: &[&str], allowed: &str, data: &Value) -> String {
    // In one script the modules need no imports, which is why each of those keeps to one line.
    let lines = SHARED.iter().chain(own).flat_map(|module| module.lines());
    let script = lines.filter(|line| !line.starts_with("import ")).collect_vec().join("\n");
    // A browser turns every line end into a line feed before it hashes.
    let style = (map::style() + include_str!("web/page.css")).replace("\r\n", "\n");
    let hash = |source: &str| BASE64_STANDARD.encode(Sha256::digest(source));
    format!(
        include_str!("web/page.html"),
        title = text::xml(title),
        allowed = allowed,
        style_hash = hash(&style),
        script_hash = hash(&script),
        style = style,
        symbols = map::SYMBOLS,
        // With no `<` in it, nothing in the data can end its element.
        data = format_args!("{DATA}{}</script>", data.to_string().replace('<', "\\u003c")),
        script = script,
    )
}

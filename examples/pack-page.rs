//! Packs the library, built for WebAssembly, and the page into one file. `.ci/page` runs it.

use std::error::Error;
use std::fs;

use wasm_bindgen_cli_support::Bindgen;

/// It must open quickly on a phone, from a slow host.
const MOST_BYTES: usize = 8_000_000;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, wasm, out] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: pack-page LIBRARY.wasm OUT.html".into());
    };
    // A page that is opened from disk may start only a classic worker, which has no modules.
    let mut bound = Bindgen::new()
        .input_path(wasm)
        .no_modules(true)?
        .remove_name_section(true)
        .generate_output()?;
    let page = adjutant::page::standalone(&bound.wasm_mut().emit_wasm(), bound.js());
    if page.len() > MOST_BYTES {
        return Err(format!("the page has {} bytes, and may have {MOST_BYTES}", page.len()).into());
    }
    fs::write(out, &page)?;
    println!("Wrote {} ({} bytes).", out.display(), page.len());
    Ok(())
}

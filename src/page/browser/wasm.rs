//! What `web/worker.js` may call, and what it must supply.

use chrono::DateTime;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::Browser;
use crate::game::{Moment, Progress};
use crate::page::answer;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn milliseconds_now() -> f64;

    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_at_random(bytes: &mut [u8]);

    #[wasm_bindgen(js_name = tellProgress)]
    fn tell_progress(done: f64, total: f64);
}

fn moment() -> Moment {
    let mut random = [0; 32];
    fill_at_random(&mut random);
    let now = DateTime::from_timestamp_millis(milliseconds_now() as i64).unwrap_or_default();
    Moment { now, random }
}

#[wasm_bindgen]
pub struct Engine(Browser);

#[wasm_bindgen(getter_with_clone)]
pub struct Row {
    pub name: String,
    pub sealed: Option<Vec<u8>>,
}

#[wasm_bindgen]
impl Engine {
    pub fn start() -> Engine {
        let progress = |Progress { done, total }| tell_progress(done as f64, total as f64);
        Engine(Browser::new(moment, progress))
    }

    pub fn answer(&self, request: &str) -> String {
        answer(&self.0, request.as_bytes()).to_string()
    }

    #[wasm_bindgen(js_name = storageName)]
    pub fn storage_name(&self) -> Option<String> {
        self.0.storage_name()
    }

    pub fn forget(&self) {
        self.0.forget();
    }

    #[wasm_bindgen(js_name = storeAfresh)]
    pub fn store_afresh(&self) {
        self.0.store_afresh();
    }

    pub fn load(&self, name: &str, sealed: &[u8]) -> bool {
        self.0.load(name, sealed).is_some()
    }

    #[wasm_bindgen(js_name = takeChanges)]
    pub fn take_changes(&self) -> Result<Vec<Row>, JsError> {
        let rows = self.0.take_changes()?.into_iter();
        Ok(rows.map(|row| Row { name: row.name, sealed: row.sealed }).collect())
    }
}

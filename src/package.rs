//! What the npm package in `npm/` calls.

use std::io::Cursor;
use std::sync::Arc;

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::engine::{Options, ToolRules};
use crate::read::analyze_with;

/// The command's JSON for these bytes.
#[wasm_bindgen(js_name = analyzeToJson)]
pub fn analyze_to_json(name: String, bytes: Vec<u8>, rule_files: Vec<String>) -> Result<String, JsError> {
    let mut rules = ToolRules::default();
    for (index, text) in rule_files.iter().enumerate() {
        rules.add(text).map_err(|error| JsError::new(&format!("rules[{index}]: {error}")))?;
    }
    let options = Options { rules: Arc::new(rules), ..Options::default() };
    Ok(serde_json::to_string(&analyze_with(name, Cursor::new(bytes), options))?)
}

//! Unpacks the worker's code in the browser, which has no LZMA decoder of its own.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, wasm_bindgen::JsError> {
    let mut code = Vec::new();
    let reader = lzma_rust2::LzmaReader::new_mem_limit(packed, u32::MAX, None);
    let unpacked = reader.and_then(|mut reader| std::io::copy(&mut reader, &mut code));
    unpacked.map_err(|_| wasm_bindgen::JsError::new("the download is damaged"))?;
    Ok(code)
}

fn main() {}

/// Analysis allocates a great deal, and this is both quicker and smaller than the standard allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

// Links the library in, for the functions that it exports to JavaScript.
use faultline as _;

fn main() {}

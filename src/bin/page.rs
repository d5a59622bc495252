fn main() {
    #[cfg(target_arch = "wasm32")]
    faultline::app::start();
}

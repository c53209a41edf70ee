//! Compiles the demo, which is an ordinary project folder, into the crate.

fn main() {
    dialog_core::embed(".");
}

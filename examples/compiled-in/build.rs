//! Compiles the story. A mistake in it fails the build.

fn main() {
    dialog_core::embed("story");
}

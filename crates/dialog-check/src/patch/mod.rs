//! Says what a patch would do to the saves of a released version.

mod counterparts;
mod findings;
mod holdings;
mod inner_names;
mod line_ends;
mod names;
mod player;
mod points;
mod probe;
mod replay;

use dialog_core::{Diagnostics, Game, Program};

use self::counterparts::Counterparts;
pub use self::points::{Fate, SavePoint, refusals, save_points};

/// Warns of what the saves of `released` would get wrong in `patched`: a name that is gone, a reward that they
/// would get twice or never, or a value that they would lack. An `onload` passage that fails on them is an error.
///
/// Both versions are played along the same routes, and saves of the one are loaded into the other and compared
/// with a game that was never saved. The routes are a sample, so no warning is not a proof.
pub fn patch_warnings(released: &Game, patched: &Game) -> Diagnostics {
    let counterparts = Counterparts::new(released.program(), patched.program());
    let gone = names::gone(released, patched, &counterparts);
    let mut found: Diagnostics = gone.iter().map(|name| name.warning(released.program())).collect();
    found.extend(inner_names::warnings(released.program(), patched.program()));
    // What a renamed thing lacks has been said.
    let explained = gone.iter().filter_map(|name| name.successor_in(patched.program()));
    found.extend(replay::compare(released.program(), patched.program(), &counterparts, explained.collect()));
    found
}

/// A warning for each variable of the released version whose saved value the patched one would drop. These are
/// among the [`patch_warnings`].
pub fn dropped_variables(released: &Program, patched: &Program) -> Diagnostics {
    let gone = names::gone_variables(released, patched, &Counterparts::new(released, patched));
    gone.iter().map(|name| name.warning(released)).collect()
}

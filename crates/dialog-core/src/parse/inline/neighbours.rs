//! What the rest of a game says about how a name in one of its scripts reads.

/// The names that a story and its game have. The default answers are those for a text that stands alone.
pub(in crate::parse) trait Neighbours {
    fn has_widget(&self, _name: &str) -> bool {
        false
    }

    /// A passage may have a name that reads as an expression, such as `_private`.
    fn has_passage(&self, _name: &str) -> bool {
        false
    }

    /// Whether the game declares a command.
    fn has_command(&self, _name: &str) -> bool {
        false
    }
}

impl Neighbours for () {}

//! The commands that a story may use: names and argument shapes, with no meaning attached.

mod arguments;
mod form;
mod signature;
mod standard;
mod words;

use std::collections::BTreeMap;

use ecow::EcoString;

pub(crate) use self::standard::is_standard;
pub use self::{
    arguments::{Argument, Arguments},
    signature::{ArgumentError, Signature, SignatureError},
    words::split_words,
};

/// A set of commands. Any other command in a script is a compile error.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary(BTreeMap<EcoString, Signature>);

impl Vocabulary {
    /// Adds a command, or replaces the one of its name. If the story waited for that one, it waits for this.
    pub fn insert(&mut self, mut signature: Signature) {
        signature.waits |= self.get(signature.name()).is_some_and(Signature::waits);
        self.0.insert(signature.name().into(), signature);
    }

    /// The command of this name.
    pub fn get(&self, name: &str) -> Option<&Signature> {
        self.0.get(name)
    }

    /// Every command, by name.
    pub fn iter(&self) -> impl Iterator<Item = &Signature> {
        self.0.values()
    }
}

impl Extend<Signature> for Vocabulary {
    fn extend<I: IntoIterator<Item = Signature>>(&mut self, signatures: I) {
        for signature in signatures {
            self.insert(signature);
        }
    }
}

impl FromIterator<Signature> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = Signature>>(signatures: I) -> Self {
        let mut vocabulary = Self::default();
        vocabulary.extend(signatures);
        vocabulary
    }
}

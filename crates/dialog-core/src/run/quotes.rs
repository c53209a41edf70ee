//! Gathers texts into a value, as the words that an ink function shows inside a line are.

use super::{Fault, Host, operands, step::Machine, wording};
use crate::{
    program::{TextId, VariableId},
    text::{Joint, Seam, Spacing},
    value::{List, Value, Words},
};

impl<H: Host + ?Sized> Machine<'_, H> {
    /// Adds a text to the list in a variable: its words, and then any space that the end of a call would drop.
    #[inline(never)]
    pub(super) fn quote(&mut self, variable: VariableId, text: TextId) -> Result<(), Fault> {
        let args = self.arguments(text)?;
        let (drawn, solid_end) = wording::quoted(self.program, text, &args);
        let (solid, blank) = drawn.split_at(solid_end);
        let start = solid.len() - solid.trim_start().len();
        let end = solid.trim_end().len().max(start);

        // The space at its ends is the script's, whatever the language.
        let mut words = Words::from(&solid[..start]);
        if self.program.tables.texts[text.index()].verbatim && args.is_empty() {
            words.append(&solid[start..end].into());
        } else {
            words.append(&Words::quoted(&solid[start..end], self.program.key(text), args.to_vec()));
        }
        words.append(&solid[end..].into());

        let mut list = operands::list(&self.read(variable))?.clone();
        list.push(Value::Text(words));
        if !blank.is_empty() {
            list.push(blank.into());
        }
        let list = Value::List(list);
        operands::within_limits(&list)?;
        self.spend_steps(drawn.len() / 256)?;
        self.write(variable, list);
        Ok(())
    }
}

/// The text that a list of quotations comes to, and the glue at its ends.
#[derive(Default)]
pub(super) struct Typeset {
    pub words: Words,
    pub starts_glued: bool,
    pub ends_glued: bool,
}

pub(super) fn typeset(pieces: &List) -> Typeset {
    let mut all = Typeset::default();
    let mut seam = Seam::after(Spacing::Piece);
    let mut has_words = false;
    for piece in pieces.iter() {
        match piece {
            Value::Text(words) if words.is_empty() => {}
            Value::Text(words) if words.trim().is_empty() => seam.add(Joint::Space),
            Value::Text(words) => {
                if !seam.joins() {
                    all.words.append(&"\n".into());
                } else if seam.has_space {
                    all.words.append(&" ".into());
                }
                all.starts_glued |= !has_words && seam.is_glued;
                all.words.append(words);
                has_words = true;
                seam = Seam::after(Spacing::Piece);
            }
            other => {
                if let Some(joint) = other.as_number().and_then(Joint::numbered) {
                    seam.add(joint);
                }
            }
        }
    }
    if seam.has_space {
        all.words.append(&" ".into());
    }
    all.starts_glued |= !has_words && seam.is_glued;
    all.ends_glued = seam.is_glued;
    all
}

//! The saved form of a kept line.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{links::SavedOffer, nodes::NodeFinder};
use crate::{
    KeptLine, Program, Runner,
    program::{Op, OpId},
    run::{Frozen, Kept, state::Offer},
};

/// A [`KeptLine`] in a form that outlives edits: a line that is no longer in the story reads as it last did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedLine {
    identity: Option<SavedOffer>,
    drawn: Arc<Frozen>,
}

impl Runner {
    /// The saved form of a line kept from this program.
    pub fn save_line(&self, kept: &KeptLine) -> SavedLine {
        match &kept.0 {
            Kept::Frozen(drawn) => SavedLine { identity: None, drawn: drawn.clone() },
            Kept::Live(op, args) => {
                let line = self.line(kept);
                let drawn = Frozen {
                    speaker: line.speaker().map(Into::into),
                    name: line.name().as_deref().map(Into::into),
                    color: line.color(),
                    voice: line.voice().map(Into::into),
                    text: line.styled(),
                };
                let offer = Offer { op: *op, args: args.clone(), enabled: true };
                SavedLine { identity: Some(SavedOffer::new(&self.program, &offer)), drawn: Arc::new(drawn) }
            }
        }
    }

    /// A line kept from an `earlier` draft, in the words that this program has for it. There is none if the line
    /// is gone, or if its rewording has another speaker or shows other values.
    pub fn reword_line(&self, earlier: &Program, kept: &KeptLine) -> Option<KeptLine> {
        let Kept::Live(op, args) = &kept.0 else { return None };
        let (_, now) = earlier.fit_into(&self.program, [*op].into_iter()).next()?.ok()?;
        (shape(earlier, *op)? == shape(&self.program, now)?).then(|| KeptLine(Kept::Live(now, args.clone())))
    }

    /// Finds a saved line in this program.
    pub fn restore_line(&self, saved: &SavedLine) -> KeptLine {
        let found =
            saved.identity.as_ref().and_then(|line| line.restore(&NodeFinder::new(&self.program), None));
        let live = found.map(|Offer { op, args, .. }| KeptLine(Kept::Live(op, args)));
        // The same words from another mouth are not the line that the player read.
        live.filter(|line| self.line(line).speaker() == saved.drawn.speaker.as_deref()).unwrap_or_else(|| {
            let mut drawn = saved.drawn.clone();
            if !drawn.text.is_sound() {
                Arc::make_mut(&mut drawn).text = crate::StyledText::plain(&saved.drawn.text.text);
            }
            KeptLine(Kept::Frozen(drawn))
        })
    }
}

/// Who says a line, whether the name plate follows a variable, and the values that it shows.
type Shape<'a> = (Option<(&'a str, bool)>, Vec<&'a str>);

fn shape(program: &Program, op: OpId) -> Option<Shape<'_>> {
    let tables = &program.tables;
    let (speaker, text) = match program.op(op) {
        Op::Narrate { text } => (None, text),
        Op::Say { speaker, text } => (Some(&tables.speakers[speaker.index()]), text),
        _ => return None,
    };
    let values = tables.details(text).args.of(&tables.args).iter().map(|arg| tables.str(arg.name));
    Some((speaker.map(|it| (tables.str(it.id), it.variable.is_some())), values.collect()))
}

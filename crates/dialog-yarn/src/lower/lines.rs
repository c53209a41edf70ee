//! Lowers lines and the labels of options.

use std::borrow::Cow;

use dialog_core::story::{Key, Statement, StatementKind, Text};
use ecow::EcoString;

use super::Lowerer;
use crate::{
    markup::PieceKind,
    mistake::Mistake,
    speech::{Speech, split_at_colon},
    syntax::{Line, Wording},
    texts::{self, Meanings},
};

impl<'s> Lowerer<'_, 's> {
    pub(super) fn line(&mut self, line: &Line<'s>) -> Statement {
        let wording = &line.wording;
        let (speaker, mut text) = if is_only_words(wording) {
            let split = split_at_colon(wording.written, &[]);
            let said = split.map_or(wording.written, |(_, said)| said);
            (split.map(|(name, _)| self.speaker_id(name)), self.plain_text(said))
        } else {
            self.speech(Speech::of_line(wording))
        };
        add_tags(line, &mut text);
        StatementKind::Line { speaker, text }.at(self.span(wording.written))
    }

    pub(super) fn label(&mut self, line: &Line<'s>) -> Text {
        let wording = &line.wording;
        let mut text = if is_only_words(wording) {
            self.plain_text(wording.written)
        } else {
            self.speech(Speech::of_whole(wording.written, &wording.values)).1
        };
        add_tags(line, &mut text);
        text
    }

    fn plain_text(&self, words: &str) -> Text {
        let mut text = Text::plain(Key::within(self.source, words));
        text.markup = true;
        text
    }

    /// Who says it, and what they say.
    fn speech(&mut self, speech: Speech<'_>) -> (Option<EcoString>, Text) {
        let name = speech.written_name();
        if let Some(Mistake { at, message, help }) = speech.fault {
            let message = format!("{message}, so the markup of this line is shown as it is written");
            self.warn("markup", Mistake::new(at, message, help));
        }
        let key = match speech.key {
            Cow::Borrowed(written) => Key::within(self.source, written),
            Cow::Owned(joined) => joined.into(),
        };
        let mut text = texts::text(&speech.pieces, key, self);
        if speech.name.iter().any(|piece| matches!(piece.kind, PieceKind::Value(_))) {
            text.compute_speaker(self.joined(&speech.name));
        }
        (name.map(|name| self.speaker_id(&name)), text)
    }

    /// A speaker goes by the id of the declared character with that name, or else by the name itself.
    fn speaker_id(&self, name: &str) -> EcoString {
        match self.characters.get(name) {
            Some(&id) if !self.whole.declarations.characters.contains_key(name) => id.clone(),
            _ => name.into(),
        }
    }
}

/// Whether a text has no value, markup or escape. Most have none, and need not be cut into pieces.
fn is_only_words(wording: &Wording<'_>) -> bool {
    wording.values.is_empty() && !wording.written.bytes().any(|byte| matches!(byte, b'[' | b'\\'))
}

fn add_tags(line: &Line<'_>, text: &mut Text) {
    if line.tags.is_empty() {
        return;
    }
    let tags = text.tags_mut();
    // With one id, a shadow has its line's translation and voice.
    tags.id = line.id().or(line.shadowed_id()).map(Into::into);
    tags.others = line.tags.iter().filter(|tag| !tag.starts_with("line:")).map(|&tag| tag.into()).collect();
}

//! Stores texts and speakers in the program's tables.

use std::borrow::Cow;

use super::Emitter;
use crate::{
    program::{
        SpeakerId, TextId,
        tables::{ArgEntry, Details, Extent, SpeakerEntry, TextEntry},
    },
    story::{Tags, Template, Text},
    text::{Part, Spacing},
};

impl<'a> Emitter<'a> {
    pub(super) fn text(&mut self, text: &Text) -> TextId {
        let key = self.tables.add_str(&text.key);
        let mut entry = TextEntry {
            key,
            details: 0,
            language: self.language,
            markup: text.markup,
            verbatim: text.verbatim,
            spacing: text.spacing,
        };
        self.tables.has_glue |= text.spacing == Spacing::Piece;
        if text.template.is_some() || text.tags.is_some() {
            let mut details = Details::default();
            if let Some(template) = &text.template {
                self.template(template, &mut details);
            }
            if let Some(tags) = &text.tags {
                self.tags(tags, &mut details);
            }
            entry.details = self.tables.details.len() as u32;
            self.tables.details.push(details);
        }
        self.tables.texts.push(entry);
        TextId::at(self.tables.texts.len() - 1)
    }

    fn template(&mut self, template: &Template, details: &mut Details) {
        let mut named = Cow::Borrowed(template);
        for (position, part) in template.parts.iter().enumerate() {
            if let Part::Value(arg) = *part
                && let Some(arg) = template.args.get(arg as usize)
                && !arg.members.is_empty()
            {
                named.to_mut().take_members(position, self.codes.members_of(&arg.expr));
            }
        }
        let tables = &mut self.tables;
        details.may_be_empty = named.may_be_empty();
        details.computed_tags = template.computed_tags;
        details.parts = tables.add_parts(&named.parts);
        details.args = Extent { start: tables.args.len() as u32, len: template.args.len() as u32 };
        for (arg, named) in template.args.iter().zip(&named.args) {
            let name = tables.add_str(&named.name);
            tables.args.push(ArgEntry { name, code: self.codes.of(&arg.expr) });
        }
    }

    fn tags(&mut self, tags: &Tags, details: &mut Details) {
        let tables = &mut self.tables;
        details.id = tables.add_str(tags.id.as_deref().unwrap_or_default());
        details.voice = tables.add_str(tags.voice.as_deref().unwrap_or_default());
        details.look = tables.add_str(tags.look.as_deref().unwrap_or_default());
        details.tags = tables.add_tags(&tags.others);
        details.translations =
            Extent { start: tables.translations.len() as u32, len: tags.translations.len() as u32 };
        for (locale, translation) in &tags.translations {
            let entry = (tables.add_str(locale.as_str()), tables.add_str(translation));
            tables.translations.push(entry);
        }
    }

    /// A computed id can name any character that the game declares.
    pub(super) fn declared_speakers(&mut self) {
        if self.tables.speakers.iter().any(|speaker| speaker.is_computed) {
            for id in self.names.declarations.characters.keys() {
                self.speaker(id, false);
            }
        }
    }

    pub(super) fn speaker(&mut self, id: &'a str, is_computed: bool) -> SpeakerId {
        if let Some(&known) = self.speakers.get(&(id, is_computed)) {
            return known;
        }
        let character =
            self.names.declarations.characters.get(id).filter(|_| !is_computed).cloned().unwrap_or_default();
        let entry = SpeakerEntry {
            id: self.tables.add_str(id),
            name: self.tables.add_str(character.name.as_deref().unwrap_or(id)),
            variable: character.name_variable().and_then(|name| self.names.global(name)),
            color: character.color.map(|color| color.0),
            is_computed,
        };
        let speaker = SpeakerId::at(self.tables.speakers.len());
        self.tables.speakers.push(entry);
        self.speakers.insert((id, is_computed), speaker);
        speaker
    }
}

//! Rebuilds texts from the tables of layout 1.

use ecow::EcoString;

use super::{
    Reader,
    tables::{self, Details, Syntax},
};
use crate::{
    pack::validate::part_is_valid,
    program::tables::Extent,
    story::{Argument, Tags, Template, Text},
    text::{Case, Part},
};

impl Reader<'_> {
    pub(super) fn text(&mut self, text: u32) -> Option<Text> {
        let tables = self.tables;
        let entry = self.texts_read.take(&tables.texts, text)?;
        let details = tables.details.get(entry.details as usize)?;
        let template = if details.parts.len > 0 { Some(Box::new(self.template(details)?)) } else { None };
        let tags = self.tags(details)?;
        Some(Text {
            spacing: Default::default(),
            key: tables.str(entry.key)?.into(),
            markup: !matches!(entry.syntax, Syntax::Plain),
            verbatim: entry.verbatim,
            template,
            tags: (tags != Tags::default()).then(|| Box::new(tags)),
        })
    }

    fn template(&mut self, details: &Details) -> Option<Template> {
        let tables = self.tables;
        let mut template = Template::default();
        for part in details.parts.of(&tables.parts) {
            let part = as_today(*part);
            if !part_is_valid(&part) {
                return None;
            }
            template.parts.push(part.map(|&words| tables.str(words).unwrap_or_default().into()));
        }
        for arg in details.args.of(&tables.args) {
            template.args.push(Argument::named(tables.str(arg.name)?, self.expr(arg.code)?));
        }
        Some(template)
    }

    fn tags(&self, details: &Details) -> Option<Tags> {
        let tables = self.tables;
        let tag = |extent: Extent| tables.str(extent).filter(|tag| !tag.is_empty()).map(EcoString::from);
        let mut translations = Vec::new();
        for &(language, translation) in details.translations.of(&tables.translations) {
            translations.push((tables.str(language)?.parse().ok()?, tables.str(translation)?.into()));
        }
        Some(Tags {
            id: tag(details.id),
            voice: tag(details.voice),
            look: tag(details.look),
            others: Vec::new(),
            translations,
        })
    }
}

fn as_today(part: tables::Part) -> Part<Extent> {
    match part {
        tables::Part::Text(words) => Part::Text(words),
        tables::Part::Value(arg) => Part::Value(arg),
        tables::Part::Open(mark) => Part::Open(mark),
        tables::Part::Close(kind) => Part::Close(kind),
        tables::Part::Pause(seconds) => Part::Pause(seconds),
        tables::Part::If { arg, skip } => Part::If { arg, skip },
        tables::Part::Plural { arg, category, skip } => {
            Part::Case { arg, case: Case::Plural(category), skip }
        }
        tables::Part::EndBranch { skip } => Part::EndBranch { skip },
        tables::Part::EndCase { skip } => Part::EndCase { skip },
    }
}

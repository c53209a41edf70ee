//! Finds the names that all of a story's files have, before any of them is read.

use std::cell::OnceCell;

use ecow::EcoString;
use foldhash::HashSet;
use winnow::combinator::alt;

use super::header;
use crate::{
    names::composed,
    parse::{Reporter, expr, inline::Neighbours, scan},
    source::Source,
    story::Declarations,
};

pub(super) struct StoryNames<'a> {
    scripts: &'a [&'a Source],
    declarations: Option<&'a Declarations>,
    widgets: HashSet<EcoString>,
    /// Few stories have a link that needs these.
    pub passages: OnceCell<HashSet<EcoString>>,
}

impl<'a> StoryNames<'a> {
    pub(super) fn new(scripts: &'a [&'a Source], declarations: Option<&'a Declarations>) -> Self {
        let mut widgets = HashSet::default();
        for text in scripts.iter().map(|script| script.text()) {
            for at in memchr::memmem::find_iter(text.as_bytes(), "widget") {
                let after = &text[at + "widget".len()..];
                if text[..at].trim_end_matches(' ').ends_with("<<") && after.starts_with([' ', '"', '\'']) {
                    let name =
                        scan::peek(after.trim_start_matches(' '), alt((scan::quoted, expr::macro_name)));
                    widgets.extend(name.map(|name| composed(name).into()));
                }
            }
        }
        Self { scripts, declarations, widgets, passages: OnceCell::new() }
    }
}

impl Neighbours for StoryNames<'_> {
    fn has_widget(&self, name: &str) -> bool {
        !self.widgets.is_empty() && self.widgets.contains(&*composed(name))
    }

    fn has_passage(&self, name: &str) -> bool {
        let all = || {
            let passages =
                self.scripts.iter().flat_map(|script| header::passages(&mut Reporter::new(script)));
            passages.map(|passage| passage.name).collect()
        };
        self.passages.get_or_init(all).contains(name)
    }

    fn has_command(&self, name: &str) -> bool {
        self.declarations.is_some_and(|declarations| declarations.vocabulary.get(name).is_some())
    }
}

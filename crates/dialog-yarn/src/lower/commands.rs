//! Lowers the commands that go to the game.

use dialog_core::{
    Vocabulary,
    story::{Expr, StatementKind},
    vocabulary::split_words,
};

use super::Lowerer;
use crate::{
    mistake::span_in,
    syntax::{Braces, Wording},
    texts::{Meanings, sum},
};

/// Stands for a `{…}` while a command is split into words.
const VALUE: char = '\u{fffc}';

impl<'s> Lowerer<'_, 's> {
    pub(super) fn command(&mut self, wording: &Wording<'s>) -> StatementKind {
        let mut outline = String::new();
        let whole = span_in(self.source, wording.written);
        let mut done = whole.start;
        for braces in &wording.values {
            let own = span_in(self.source, braces.written);
            outline.push_str(self.source.slice((done as usize..own.start as usize).into()));
            outline.push(VALUE);
            done = own.end;
        }
        outline.push_str(self.source.slice((done as usize..whole.end as usize).into()));

        self.declared_command(&outline, &wording.values).unwrap_or_else(|| {
            let text = self.with_values(&outline, &mut wording.values.iter());
            StatementKind::FreeCommand { text: Box::new(text) }
        })
    }

    /// The command as one of the vocabulary's, if it reads as that. A game that has not declared `show` may have
    /// its own idea of it. One that it has declared is held to its declaration.
    fn declared_command(&mut self, outline: &str, values: &[Braces<'s>]) -> Option<StatementKind> {
        let mut words = split_words(outline);
        let name = words.first()?.clone();
        let signature = self.whole.declarations.vocabulary.get(&name)?;
        words.remove(0);
        let known: Vec<_> =
            words.iter().map(|word| Some(word.as_str()).filter(|it| !it.contains(VALUE))).collect();
        if signature.bind(&known).is_err() && Vocabulary::standard().get(&name) == Some(signature) {
            return None;
        }
        let mut values = values.iter();
        let mut args = Vec::with_capacity(words.len());
        for word in &words {
            let lone_value = if word.chars().eq([VALUE]) { values.next() } else { None };
            args.push(match lone_value {
                Some(braces) => self.shown(&braces.expr),
                None => self.with_values(word, &mut values),
            });
        }
        Some(StatementKind::Command { name, args })
    }

    /// A text with the next of `values` in the place of each [`VALUE`].
    fn with_values(&mut self, outline: &str, values: &mut std::slice::Iter<'_, Braces<'s>>) -> Expr {
        let mut stretches = outline.split(VALUE);
        let first = Expr::literal(stretches.next().unwrap_or_default());
        let mut rest = Vec::new();
        for words in stretches {
            rest.extend(values.next().map(|braces| self.shown(&braces.expr)));
            rest.extend((!words.is_empty()).then(|| Expr::literal(words)));
        }
        sum(first, rest.into_iter())
    }
}

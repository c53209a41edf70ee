//! Lowers tags. One that reads as a command directs the stage too, before its line.

use dialog_core::{
    Vocabulary,
    story::{Expr, Statement, StatementKind, Text},
    text::Spacing,
};
use ecow::EcoString;

use super::{
    Lowerer,
    build::{read, set},
    capture::Sink,
    exprs::unmarked,
};
use crate::{
    syntax::{Item, Part, Piece, PieceKind},
    texts::unescaped,
};

/// The tags of one text.
#[derive(Default)]
pub(super) struct Tags {
    written: Vec<EcoString>,
    /// Those from the first that has a value in it, or that stands in a branch.
    computed: Vec<Expr>,
    /// What has to run before any of the text's own statements.
    pub beforehand: Vec<Statement>,
    /// How many branches the piece in hand is inside.
    pub open_branches: usize,
    /// Whether those that read as commands are given as those too.
    directs: bool,
}

impl Tags {
    pub(super) fn new(directs: bool) -> Self {
        Self { directs, ..Self::default() }
    }

    pub(super) fn give_to(self, text: &mut Text) {
        if !self.written.is_empty() {
            text.tags_mut().others = self.written;
        }
        for tag in self.computed {
            text.compute_tag(tag);
        }
    }
}

/// The tags that stand on lines of their own at the top of a knot, which are the knot's.
pub(super) fn opening_tags(body: &[Item<'_>]) -> Vec<EcoString> {
    let mut tags = Vec::new();
    for item in body {
        let Item::Line { pieces, .. } = item else { break };
        for piece in pieces {
            let PieceKind::Tag(_) = piece.kind else { return tags };
            tags.push(piece.written.trim_start_matches('#').trim().into());
        }
    }
    tags
}

impl<'s> Lowerer<'_, 's> {
    pub(super) fn tag(
        &mut self,
        pieces: &[Piece<'s>],
        written: &'s str,
        tags: &mut Tags,
        out: &mut Vec<Statement>,
    ) {
        let span = self.span(written);
        if tags.directs
            && let Some(command) = self.command(pieces)
        {
            self.add_by_sink(Vec::new(), vec![command.at(span)], span, out);
        }
        let is_plain = pieces.iter().all(|piece| matches!(piece.kind, PieceKind::Words | PieceKind::Space));
        let mut value = if is_plain {
            let words = Spacing::Line.apply(pieces.iter().map(|piece| unescaped(piece.written)).collect());
            if tags.open_branches == 0 && tags.computed.is_empty() {
                return tags.written.extend((!words.is_empty()).then(|| words.into()));
            }
            Expr::literal(words)
        } else {
            let captured = self.capture(written, out, |this, out| {
                this.sink = Sink::Value { is_translated: false };
                this.line(&pieces.iter().collect::<Vec<_>>(), written, false, out);
            });
            // A value that shows nothing leaves two spaces.
            read(&captured.text).method("replaceAll", vec![Expr::literal("  "), Expr::literal(" ")])
        };
        if tags.open_branches > 0 {
            let local = self.hidden_local(written);
            tags.beforehand.push(set(&local, Expr::literal(""), span));
            out.push(set(&local, value, span));
            value = read(&local);
        }
        tags.computed.push(value);
    }

    /// The command that a tag such as `bg pier`, `bg: pier` or `bg {place}` reads as.
    fn command(&mut self, pieces: &[Piece<'s>]) -> Option<StatementKind> {
        let (first, others) = pieces.split_first()?;
        let opening = first.written.trim_start();
        let ends_word = |letter: char| letter.is_whitespace() || letter == ':';
        let (name, rest) = opening.split_at(opening.find(ends_word).unwrap_or(opening.len()));
        let signature = self.declarations.vocabulary.get(name)?;
        if Vocabulary::map().get(name) == Some(signature) && Vocabulary::stage().get(name).is_none() {
            return None;
        }

        let words =
            |written: &str| unescaped(written).split_whitespace().map(Expr::literal).collect::<Vec<_>>();
        let mut args = words(rest.trim_start().strip_prefix(':').unwrap_or(rest));
        let mut is_after_space = rest.ends_with(ends_word);
        for piece in others {
            match &piece.kind {
                PieceKind::Words if piece.written.starts_with(char::is_whitespace) => {
                    args.extend(words(piece.written))
                }
                PieceKind::Space => {}
                PieceKind::Value(value) if is_after_space => {
                    // It is worked out again for the tag itself.
                    if Part::Expr(value)
                        .any(|part| matches!(part, Part::Expr(it) if self.needs_statements(it)))
                    {
                        return None;
                    }
                    args.push(unmarked(self.expr(value, &mut Vec::new())));
                }
                _ => return None,
            }
            is_after_space = piece.written.ends_with(char::is_whitespace);
        }
        signature.bind(&args.iter().map(Expr::word).collect::<Vec<_>>()).ok()?;
        Some(StatementKind::Command { name: name.into(), args })
    }
}

//! Links in double square brackets.

use super::{Destination, Kind, Lexer, Link, Setting, labels::is_computed, markup::starts_with_markup};
use crate::{
    parse::{Syntax, expr::ExprParser, scan},
    story::{ExprKind, Target},
};

impl<'s> Lexer<'s, '_> {
    /// `[[…]]`, with its setter, and SugarCube's `[img[…]]`.
    pub(super) fn link(&mut self) -> Option<()> {
        if self.syntax == Syntax::Markup || self.setting != Setting::Passage {
            return None;
        }
        if self.rest.starts_with("[img[") {
            return self.image();
        }
        let start = self.rest;
        let inside = self.rest.strip_prefix("[[")?;
        if inside.starts_with('[') && !starts_with_markup(inside) {
            return None;
        }
        let Some((inside, setter, rest)) = split_link(inside) else { return self.unclosed(2, "link", "]]") };
        self.rest = rest;
        let mut link = self.link_to(inside);
        if let Some(setter) = setter {
            let assignments = self.code(setter).assignments();
            link.body.extend(assignments.into_iter().map(|assignment| Kind::Do(assignment).at(setter)));
        }
        self.emit_since(start, Kind::Link(Box::new(link)))
    }

    fn image(&mut self) -> Option<()> {
        let start = self.rest;
        let Some((_, target, rest)) = split_link(&start["[img[".len()..]) else {
            return self.unclosed(5, "image", "]]");
        };
        self.rest = rest;
        let link = target.map(|target| Box::new(self.link_to(target)));
        self.emit_since(start, link.map_or(Kind::Decoration, Kind::Link))
    }

    /// The link whose inside is `label->T`, `T<-label`, `label|T` or `T`.
    pub(super) fn link_to(&mut self, inside: &'s str) -> Link<'s> {
        let (label, target) = label_and_target(inside);
        let computed = if label == target { None } else { self.computed_label(label) };
        let label = if label.is_empty() { target } else { label };
        let label = match computed {
            Some(tokens) => tokens,
            None => self.nested(label, Setting::Label),
        };
        Link { label, target: Some(self.destination(target)), ..Link::default() }
    }

    /// The passage that is written with no quotes. As in SugarCube, that is an expression if it reads as one and no
    /// passage has it for a name.
    pub(super) fn destination(&self, written: &'s str) -> Destination {
        let target = self.target(written);
        let may_be_code = written.contains(['$', '_', '(']);
        if may_be_code
            && let Some(name) = ExprParser::trial(written, self.macro_syntax(), self.report.source)
            && (is_computed(&name)
                || matches!(&name.kind, ExprKind::Call(widget, _) if self.neighbours.has_widget(widget)))
            && !self.neighbours.has_passage(&target.node)
        {
            return Destination::Computed(name);
        }
        Destination::Named(target)
    }

    pub(super) fn target(&self, name: &str) -> Target {
        let name = name.trim();
        Target { node: scan::node_name(name), span: self.report.span(name) }
    }
}

pub(super) fn label_and_target(inside: &str) -> (&str, &str) {
    let backwards = || inside.split_once("<-").map(|(target, label)| (label, target));
    let (label, target) = inside
        .rsplit_once("->")
        .or_else(backwards)
        .or_else(|| inside.rsplit_once('|'))
        .unwrap_or((inside, inside));
    (label.trim(), target.trim())
}

/// Splits what follows `[[` into the link, its setter and the text after it.
pub(super) fn split_link(text: &str) -> Option<(&str, Option<&str>, &str)> {
    let mut depth = 0_usize;
    let mut setter_at = None;
    let mut bytes = text.bytes().enumerate();
    while let Some((index, byte)) = bytes.next() {
        match (byte, text.as_bytes().get(index + 1)) {
            (b'\n', _) => break,
            (b'\\', Some(b'[' | b']' | b'\\')) => {
                bytes.next();
            }
            (b'[', _) => depth += 1,
            (b']', _) if depth > 0 => depth -= 1,
            (b']', Some(b']')) => {
                let setter = setter_at.map(|at| &text[at + 2..index]);
                return Some((&text[..setter_at.unwrap_or(index)], setter, &text[index + 2..]));
            }
            (b']', Some(b'[')) if setter_at.is_none() => {
                setter_at = Some(index);
                bytes.next();
            }
            _ => {}
        }
    }
    None
}

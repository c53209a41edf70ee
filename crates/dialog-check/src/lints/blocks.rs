//! Warnings about the order of statements: those after a jump, links that look like options, and lines that look
//! like an option's body.

use dialog_core::{
    Diagnostic, Diagnostics, Source, Story,
    story::{Node, Statement, StatementKind},
};

use super::copies;
use crate::{flow::always_jumps, sentences::is_joint};

pub(super) fn check(story: &Story, found: &mut Diagnostics) {
    for node in &story.nodes {
        Blocks { node, source: &node.source, found }.visit(&node.body, false);
    }
}

struct Blocks<'a> {
    node: &'a Node,
    source: &'a Source,
    found: &'a mut Diagnostics,
}

impl Blocks<'_> {
    fn visit(&mut self, block: &[Statement], in_option: bool) {
        for (index, statement) in block.iter().enumerate() {
            let rest = &block[index + 1..];
            if in_option && matches!(statement.kind, StatementKind::Link(_)) {
                self.link_in_option(statement);
            }
            if let StatementKind::Menu { body } = &statement.kind {
                self.link_after_options(rest);
                self.unindented_body(body, rest);
            }
            self.found.extend(copies::check(self.node, statement));
            let in_option = in_option || matches!(statement.kind, StatementKind::Option(_));
            statement.blocks(|inner| self.visit(inner, in_option));
            if always_jumps(statement) {
                return self.after_jump(statement, rest);
            }
        }
    }

    fn after_jump(&mut self, jump: &Statement, rest: &[Statement]) {
        // A parser may close a block with statements of its own, which it does not place below the jump.
        let is_written_below = |it: &&Statement| it.span.start > jump.span.start && !is_joint(it);
        let mut before_label = rest.iter().take_while(|it| !matches!(it.kind, StatementKind::Label(_)));
        let Some(dead) = before_label.find(is_written_below) else { return };
        let is_menu = matches!(jump.kind, StatementKind::Menu { .. });
        let (cause, help) = if is_menu && matches!(dead.kind, StatementKind::Link(_)) {
            ("every option jumps away", "to offer it with the options, write `-> [[label->Passage]]`")
        } else if is_menu {
            ("every option jumps away", "move it above them, or remove it")
        } else if jump.kind.is_jump() {
            ("play leaves here", "move it above the jump, or remove it")
        } else {
            ("every branch jumps away", "move it above them, or remove it")
        };
        let warning = Diagnostic::warning("after-jump", self.source, dead.span, "this is never reached");
        self.found.push(warning.related(self.source, jump.span, cause).help(help));
    }

    fn link_in_option(&mut self, link: &Statement) {
        let message = "this link is inside an option, but is not offered until the passage ends";
        let warning = Diagnostic::warning("link-in-options", self.source, link.span, message);
        self.found.push(warning.help("to go there at once, write `<<goto [[Passage]]>>`"));
    }

    /// Lines that are not indented end a menu, so the option after them starts another.
    fn unindented_body(&mut self, options: &[Statement], rest: &[Statement]) {
        let Some((last, others)) = options.split_last() else { return };
        let Some(below) = rest.iter().find(|it| !is_joint(it)) else { return };
        if !is_bare_option(last) || !self.source.slice(last.span).contains(['>', '＞']) {
            return;
        }
        let next_menu = rest.iter().find(|it| matches!(it.kind, StatementKind::Menu { .. }));
        let Some(StatementKind::Menu { body: next_options }) = next_menu.map(|it| &it.kind) else { return };
        // Below several options, lines are most often meant to follow them all.
        let is_cut_off = others.is_empty() || (next_options.len() == 1 && !others.iter().any(is_bare_option));
        if is_cut_off && self.source.line(below.span.start) == self.source.line(last.span.start) + 1 {
            let message = "this is not indented, so it ends the menu, and the next option starts another";
            let help = "indent it under its option; if two menus are meant, put a blank line above it";
            let warning = Diagnostic::warning("unindented-body", self.source, below.span, message);
            self.found.push(warning.related(self.source, last.span, "this option has no body").help(help));
        }
    }

    fn link_after_options(&mut self, rest: &[Statement]) {
        let links = rest.iter().take_while(|it| is_only_links(it)).count();
        let Some(link) = rest[..links].first() else { return };
        // A link inside a sentence stands before its line in the tree.
        let is_in_sentence = rest.get(links).is_some_and(|next| next.span.start <= link.span.start);
        if !is_in_sentence {
            let message = "this link is not one of the options above it: it makes a second menu";
            let warning = Diagnostic::warning("link-after-options", self.source, link.span, message);
            self.found.push(warning.help("to offer it with them, write `-> [[label->Passage]]`"));
        }
    }
}

fn is_bare_option(statement: &Statement) -> bool {
    matches!(&statement.kind, StatementKind::Option(option) if option.body.is_empty())
}

fn is_only_links(statement: &Statement) -> bool {
    let StatementKind::If { branches } = &statement.kind else {
        return matches!(statement.kind, StatementKind::Link(_));
    };
    let mut inside = branches.iter().flat_map(|branch| &branch.body).peekable();
    inside.peek().is_some() && inside.all(is_only_links)
}

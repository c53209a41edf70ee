//! Warnings about the order of statements: those after a jump, and links that look like options.

use dialog_core::{
    Diagnostic, Diagnostics, Source, Story,
    story::{Statement, StatementKind},
};

use crate::flow::always_jumps;

pub(super) fn check(story: &Story, found: &mut Diagnostics) {
    for node in &story.nodes {
        Blocks { source: &node.source, found }.visit(&node.body, false);
    }
}

struct Blocks<'a> {
    source: &'a Source,
    found: &'a mut Diagnostics,
}

impl Blocks<'_> {
    fn visit(&mut self, block: &[Statement], in_option: bool) {
        for (index, statement) in block.iter().enumerate() {
            let rest = &block[index + 1..];
            match statement.kind {
                StatementKind::Link(_) if in_option => self.link_in_option(statement),
                StatementKind::Menu { .. } => self.link_after_options(rest),
                _ => {}
            }
            let in_option = in_option || matches!(statement.kind, StatementKind::Option(_));
            statement.blocks(|inner| self.visit(inner, in_option));
            if always_jumps(statement) {
                return self.after_jump(statement, rest);
            }
        }
    }

    fn after_jump(&mut self, jump: &Statement, rest: &[Statement]) {
        // A parser may close a block with statements of its own, which it does not place below the jump.
        let Some(dead) = rest.iter().find(|it| it.span.start > jump.span.start) else { return };
        let (cause, help) = match (&jump.kind, &dead.kind) {
            (StatementKind::Menu { .. }, StatementKind::Link(_)) => {
                ("every option jumps away", "to offer it with the options, write `-> [[label->Passage]]`")
            }
            (StatementKind::Menu { .. }, _) => {
                ("every option jumps away", "move it above them, or remove it")
            }
            (kind, _) if kind.is_jump() => ("play leaves here", "move it above the jump, or remove it"),
            _ => ("every branch jumps away", "move it above them, or remove it"),
        };
        let warning = Diagnostic::warning("after-jump", self.source, dead.span, "this is never reached");
        self.found.push(warning.related(self.source, jump.span, cause).help(help));
    }

    fn link_in_option(&mut self, link: &Statement) {
        let message = "this link is inside an option, but is not offered until the passage ends";
        let warning = Diagnostic::warning("link-in-options", self.source, link.span, message);
        self.found.push(warning.help("to go there at once, write `<<goto [[Passage]]>>`"));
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

fn is_only_links(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::If { branches } => {
            let mut inside = branches.iter().flat_map(|branch| &branch.body).peekable();
            inside.peek().is_some() && inside.all(is_only_links)
        }
        kind => matches!(kind, StatementKind::Link(_)),
    }
}

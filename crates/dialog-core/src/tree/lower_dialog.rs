//! Turns a dialog into the nodes of a story, and checks its jumps.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::{
    choice::DialogChoice,
    dialog::{Dialog, DialogNode},
    logic::Action,
    lowering::Lowering,
    text::Speaker,
};
use crate::{
    diagnostic::{Diagnostic, Parsed, Suggester},
    messages::{MessageKind, Translatable},
    source::{Source, Span},
    story::{Choice, Declarations, Statement, StatementKind, Story},
};

/// A story with the dialog's entry, and then its nodes.
pub(super) fn lower_dialog(dialog: &Dialog) -> Parsed<Story> {
    let names = dialog.nodes.iter().map(|node| node.name.as_str()).collect();
    let lowering = DialogLowering { dialog, names, suggester: Suggester::default() };
    let mut story = lowering.entry();
    let mut seen = HashSet::default();
    for node in &dialog.nodes {
        if seen.insert(&node.name) {
            story.merge(lowering.node(node));
        } else {
            let message = format!("two nodes are named `{}`, and only the first is used", node.name);
            let warning = Diagnostic::warning("duplicate-node", &source_of(dialog), Span::default(), message);
            story.diagnostics.push(warning.help("rename one"));
        }
    }
    story
}

/// What a diagnostic about a whole dialog names as its file.
pub(super) fn source_of(dialog: &Dialog) -> Source {
    Source::new(Dialog::entry(&dialog.name), "")
}

/// A story does not tell a voice from a character. The name of each voice is added before its first line.
impl Translatable for Dialog {
    fn each_text(&self, visit: &mut dyn FnMut(&str)) {
        let mut voices = BTreeSet::new();
        for line in self.nodes.iter().flat_map(|node| &node.lines) {
            if let Some(Speaker::Voice(name)) = &line.speaker {
                voices.insert(name.as_str());
            }
        }
        let story = lower_dialog(self).value;
        for message in story.messages(&Declarations::default()) {
            if let MessageKind::Line { speaker: Some(name), .. } = message.kind
                && voices.contains(name)
            {
                voices.remove(name);
                visit(name);
            }
            if message.kind != MessageKind::Speaker {
                message.each_text(visit);
            }
        }
        // These say nothing that can be translated, but their names are shown all the same.
        for name in voices {
            visit(name);
        }
    }
}

struct DialogLowering<'a> {
    dialog: &'a Dialog,
    /// The names of its nodes.
    names: HashSet<&'a str>,
    suggester: Suggester,
}

impl DialogLowering<'_> {
    /// The node that scripts call, which goes to the one that the dialog opens on.
    fn entry(&self) -> Parsed<Story> {
        let Dialog { name, start, nodes } = self.dialog;
        let start = start.as_ref().filter(|start| !start.is_empty());
        let first = nodes.first().map(|node| &node.name);
        let mut lowering = Lowering::new(&Dialog::entry(name));
        let mut body = Vec::new();
        if let Some(node) = start.or(first) {
            body.push(self.goto(node, &mut lowering));
        }
        lowering.finish(body)
    }

    fn node(&self, node: &DialogNode) -> Parsed<Story> {
        let mut lowering = Lowering::new(&self.full_name(&node.name));
        let mut body = Vec::new();
        for line in &node.lines {
            body.push(lowering.line(line.speaker.as_ref().map(Speaker::id), &line.text).into());
        }
        let mut options = Vec::new();
        for option in &node.choices {
            options.push(self.option(option, &mut lowering));
        }
        if !options.is_empty() {
            body.push(StatementKind::Menu { body: options }.into());
        }
        lowering.finish(body)
    }

    fn option(&self, option: &DialogChoice, lowering: &mut Lowering) -> Statement {
        let mut body = Vec::new();
        // A jump or an end takes effect after the last action, and an end overrules a jump.
        let mut jump = None;
        let mut end = None;
        for action in &option.actions {
            if let Action::Goto(node) = action {
                jump = Some(self.goto(node, lowering));
            } else if *action == Action::End {
                end = Some(lowering.action(action).into());
            } else {
                body.push(lowering.action(action).into());
            }
        }
        body.push(end.or(jump).unwrap_or(StatementKind::Again.into()));

        let label = lowering.text(&option.text);
        let condition = option.show.as_ref().map(|show| lowering.condition(show));
        StatementKind::Option(Box::new(Choice {
            label,
            condition,
            once: option.once,
            body,
            ..Choice::default()
        }))
        .into()
    }

    fn goto(&self, node: &str, lowering: &mut Lowering) -> Statement {
        if !self.names.contains(node) {
            let known = self.dialog.nodes.iter().map(|node| node.name.as_str());
            let help = match self.suggester.nearest(node, known) {
                Some(other) => format!("did you mean `{other}`?"),
                None => "a jump stays in its dialog; add the node, or run another dialog".into(),
            };
            let message = format!("the dialog `{}` has no node named `{node}`", self.dialog.name);
            lowering.error("unknown-node", message, help);
        }
        lowering.action(&Action::Goto(self.full_name(node))).into()
    }

    fn full_name(&self, node: &str) -> String {
        format!("{}/{node}", Dialog::entry(&self.dialog.name))
    }
}

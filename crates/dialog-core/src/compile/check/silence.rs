//! Checks the places where a node is run that must not show anything.

use super::Checker;
use crate::{
    compile::resolve::Names,
    story::{Statement, StatementKind, Way},
};

/// The most that running something can do, the nodes that it runs included.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Noise {
    /// It only changes values.
    #[default]
    None,
    /// It gives a command, or takes play elsewhere.
    Acts,
    /// It shows a line or a menu.
    Shows,
}

impl Checker<'_> {
    /// Reports a widget that an option calls while its menu is being gathered, if it could interrupt that.
    pub(super) fn call_in_menu(&mut self, call: &Statement) {
        if self.noise_of(call) > Noise::None {
            let message = "an option cannot call a widget that shows something, gives a command or jumps";
            self.error(
                "unsupported",
                call.span,
                message,
                "call it above the menu, and keep its value in a variable",
            );
        }
    }

    pub(super) fn silently(&mut self, body: &[Statement]) {
        for statement in body {
            statement.walk(&mut |inner| {
                if self.noise_of(inner) == Noise::Shows {
                    let help = "move it out of the silent part, or have it run only macros";
                    self.error(
                        "unsupported",
                        inner.span,
                        "this would show text, where nothing is to be shown",
                        help,
                    );
                }
            });
        }
        self.block(body);
    }

    fn noise_of(&self, statement: &Statement) -> Noise {
        let nodes = self.noise.get_or_init(|| noise_of_nodes(self.names));
        own_noise(statement).max(runs(statement, self.names).map_or(Noise::None, |node| nodes[node]))
    }
}

fn own_noise(statement: &Statement) -> Noise {
    match &statement.kind {
        StatementKind::Line { .. }
        | StatementKind::Menu { .. }
        | StatementKind::Offers { .. }
        | StatementKind::Stop { .. }
        | StatementKind::Option(_)
        | StatementKind::Link(_) => Noise::Shows,
        StatementKind::Jump(jump) if jump.way != Way::Goto => Noise::Shows,
        StatementKind::Input(_)
        | StatementKind::Command { .. }
        | StatementKind::FreeCommand { .. }
        | StatementKind::Goto(_)
        | StatementKind::Jump(_)
        | StatementKind::Divert(_)
        | StatementKind::EndTunnel
        | StatementKind::End => Noise::Acts,
        StatementKind::Glue(_)
        | StatementKind::Joint { .. }
        | StatementKind::Quote(_)
        | StatementKind::Label(_)
        | StatementKind::Visit(_)
        | StatementKind::Unglue
        | StatementKind::Break
        | StatementKind::Set(_)
        | StatementKind::Evaluate { .. }
        | StatementKind::Unset { .. }
        | StatementKind::If { .. }
        | StatementKind::Once { .. }
        | StatementKind::Vary { .. }
        | StatementKind::Loop(_)
        | StatementKind::LeaveLoop
        | StatementKind::ContinueLoop
        | StatementKind::Silently { .. }
        | StatementKind::When { .. }
        | StatementKind::Call(_)
        | StatementKind::Include(_)
        | StatementKind::Widget(_)
        | StatementKind::LeaveWith { .. }
        | StatementKind::Again
        | StatementKind::Leave
        | StatementKind::Give(_)
        | StatementKind::Take(_) => Noise::None,
    }
}

/// The position of the node that a statement runs and comes back from.
fn runs(statement: &Statement, names: &Names<'_>) -> Option<usize> {
    let target = statement.target().filter(|_| statement.kind.way() != Some(Way::Goto))?;
    Some(names.node(&target.node)?.index())
}

fn noise_of_nodes(names: &Names<'_>) -> Vec<Noise> {
    let count = names.lowered.nodes.len();
    let mut noise = vec![Noise::None; count];
    let mut callers = vec![Vec::new(); count];
    for (id, node) in names.each_node() {
        node.walk(|statement| {
            noise[id.index()] = noise[id.index()].max(own_noise(statement));
            if let Some(callee) = runs(statement, names) {
                callers[callee].push(id.index());
            }
        });
    }
    let mut pending: Vec<_> = (0..count).collect();
    while let Some(callee) = pending.pop() {
        for &caller in &callers[callee] {
            if noise[caller] < noise[callee] {
                noise[caller] = noise[callee];
                pending.push(caller);
            }
        }
    }
    noise
}

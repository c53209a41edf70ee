//! Checks a program from a pack, so that the runner can trust every id in it.

use std::ops::Range;

use crate::{
    program::{
        Code, Instr, NameId, NodeId, Op, OpId, Scope, TextId, VariableId,
        tables::{Extent, Tables, VariableEntry},
    },
    text::{Mark, Part, Setting},
    vocabulary::Signature,
};

pub(super) fn is_valid(tables: &Tables) -> bool {
    let ids = Ids(tables);
    let is_signature = |&usage: &Extent| tables.str(usage).parse::<Signature>().is_ok();
    let mut special_nodes = tables.init.iter().chain(&tables.onload).chain(&tables.start);

    ids.nodes_are_valid()
        && tables.fingerprints.len() == tables.ops.len()
        && tables.offsets.len() == tables.ops.len()
        && tables.texts.iter().all(|entry| (entry.details as usize) < tables.details.len())
        && tables.parts.iter().all(part_is_valid)
        && tables.args.iter().all(|arg| ids.code(arg.code))
        && tables.code.iter().all(|&instr| ids.instr(instr))
        && tables.commands.iter().flatten().all(is_signature)
        && tables.variables.iter().all(|entry| ids.variable_entry(entry))
        && tables.speakers.iter().all(|speaker| speaker.variable.is_none_or(|id| ids.variable(id)))
        && tables.shared_locals.iter().all(|&(user, id)| ids.node(user) && ids.variable(id))
        && tables.glossary.iter().all(|&(_, id)| ids.text(id))
        && tables.kept.iter().chain(&tables.grammar).all(|&id| ids.variable(id))
        && tables.node_sets.iter().flatten().all(|&id| ids.node(id))
        && special_nodes.all(|&id| ids.node(id))
}

pub(super) fn part_is_valid(part: &Part<Extent>) -> bool {
    match *part {
        Part::Pause(seconds) => seconds.is_finite() && seconds >= 0.0,
        Part::Open(Mark::Speed(speed)) => speed.is_finite() && speed > 0.0,
        Part::Setting(Setting::Number(number)) => number.is_finite(),
        // Drawing checks each position and each skip as it goes.
        Part::Text(_)
        | Part::Value(_)
        | Part::Open(Mark::Bold | Mark::Italic | Mark::Color(_) | Mark::Ruby(_) | Mark::Term(_))
        | Part::Close(_)
        | Part::OpenAttribute(_)
        | Part::Property(_)
        | Part::Setting(_)
        | Part::CloseAttribute(_)
        | Part::If { .. }
        | Part::Number { .. }
        | Part::Case { .. }
        | Part::EndBranch { .. }
        | Part::EndCase { .. } => true,
    }
}

/// Says whether each kind of id is in range.
struct Ids<'a>(&'a Tables);

impl Ids<'_> {
    /// Whether the nodes cover the ops from first to last, and each ends by returning.
    fn nodes_are_valid(&self) -> bool {
        let tables = self.0;
        let mut end = tables.ops.len();
        for entry in tables.nodes.iter().rev() {
            let own = entry.first.index()..end;
            let ops = tables.ops.get(own.clone()).unwrap_or_default();
            if entry.file as usize >= tables.files.len() || ops.last() != Some(&Op::Return) {
                return false;
            }
            if !own.clone().zip(ops).all(|(at, &op)| self.op(at, op, &own)) {
                return false;
            }
            end = own.start;
        }
        end == 0
    }

    fn op(&self, at: usize, op: Op, node: &Range<usize>) -> bool {
        let tables = self.0;
        let is_inside = |to: OpId| node.contains(&to.index());
        let operands = op.operands();
        let choice_is_valid = operands.choice.is_none_or(|id| {
            let Some(choice) = tables.choices.get(id.index()) else { return false };
            self.text(choice.label) && choice.needs.is_none_or(|id| self.code(id)) && is_inside(choice.body)
        });
        choice_is_valid
            && operands.text.is_none_or(|id| self.text(id))
            && operands.default_answer.is_none_or(|id| self.text(id))
            && operands.speaker.is_none_or(|id| id.index() < tables.speakers.len())
            && operands.variable.is_none_or(|id| self.variable(id))
            && operands.command.is_none_or(|id| id.index() < tables.commands.len())
            && operands.code.is_none_or(|id| self.code(id))
            && operands.node.is_none_or(|id| self.node(id))
            && operands.counted.is_none_or(|id| self.node(id))
            && operands.landing.is_none_or(|to| to.index() < tables.ops.len())
            && operands.among.is_none_or(|id| id.index() < tables.node_sets.len())
            && operands.jump.is_none_or(is_inside)
            && node.contains(&at.saturating_add(operands.following as usize))
            && !matches!(op, Op::Vary { count: 0, .. })
    }

    fn instr(&self, instr: Instr) -> bool {
        let operands = instr.operands();
        operands.number.is_none_or(f64::is_finite)
            && operands.name.is_none_or(|id| self.name(id))
            && operands.variable.is_none_or(|id| self.variable(id))
            && operands.node.is_none_or(|id| self.node(id))
    }

    fn variable_entry(&self, entry: &VariableEntry) -> bool {
        let scope_is_valid = match entry.scope {
            Scope::Local(node) => self.node(node),
            Scope::Story | Scope::Persistent => true,
        };
        scope_is_valid && entry.declared.is_none_or(|id| self.code(id))
    }

    fn text(&self, id: TextId) -> bool {
        id.index() < self.0.texts.len()
    }

    fn code(&self, id: Code) -> bool {
        id.index() < self.0.code.len()
    }

    fn node(&self, id: NodeId) -> bool {
        id.index() < self.0.nodes.len()
    }

    fn variable(&self, id: VariableId) -> bool {
        id.index() < self.0.variables.len()
    }

    fn name(&self, id: NameId) -> bool {
        id.index() < self.0.names.len()
    }
}

//! Stands in for a game that runs its conversations in any order, so that a play-tester can play them.

use crate::{
    diagnostic::{Diagnostics, Parsed},
    program::Program,
    source::{Source, Span},
    story::{Choice, Declarations, Expr, Located, Node, Statement, StatementKind, Story, Text},
};

/// Builds a menu of all that the player can do next. Play begins there, and comes back to it whenever a script ends.
/// Its last option is to stop playing, which is the only ending.
///
/// [`Manager::tour`](super::Manager::tour) makes one of dialog trees.
#[derive(Debug, Default)]
pub struct Tour {
    /// Runs each time before the menu.
    pub before: Vec<Statement>,
    /// While this holds, the player cannot stop.
    pub is_held: Option<Expr>,
    options: Vec<Statement>,
}

impl Tour {
    /// The name of the node that has the menu.
    pub const NODE: &str = "the game";

    /// Adds an option, which is offered while its condition holds. Its body should end by going to a node.
    pub fn offer(&mut self, label: &str, condition: Option<Expr>, body: Vec<Statement>) {
        let option = Choice { label: Text::plain(label), condition, body, ..Choice::default() };
        self.options.push(StatementKind::Option(Box::new(option)).into());
    }

    /// Compiles it with the story that its options lead into.
    pub fn compile(
        mut self,
        mut story: Parsed<Story>,
        declarations: &Declarations,
    ) -> Result<Program, Diagnostics> {
        let is_free = self.is_held.take().map(|is_held| !is_held);
        self.offer("Stop playing", is_free, vec![StatementKind::End.into()]);
        let mut body = self.before;
        body.push(StatementKind::Menu { body: self.options }.into());
        story.value.nodes.push(Node::built(Self::NODE, body));
        let source = Source::new(Self::NODE, "");
        story.value.start = Some(Located { text: Self::NODE.into(), source, span: Span::default() });
        let mut program = story.compile(declarations)?;
        program.home = program.start();
        Ok(program)
    }
}

//! The registry of dialogs.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{
    dialog::Dialog,
    lower_dialog::{lower_dialog, source_of},
    tour::Tour,
};
use crate::{
    diagnostic::{Diagnostic, Diagnostics, Parsed},
    messages::Translatable,
    program::Program,
    source::Span,
    story::{Declarations, StatementKind, Story, Target},
};

/// The registered dialogs, in the order of their registration. In serde it is a list of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Dialog>", into = "Vec<Dialog>")]
pub struct Manager {
    dialogs: Vec<Dialog>,
    by_name: HashMap<String, usize>,
    story: Parsed<Story>,
}

impl Manager {
    /// A manager with no dialogs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a dialog, unless its name is taken, it jumps to a node that it lacks, or a text or an expression in
    /// it cannot be read. What it needs of other dialogs and of the game is checked when the story compiles.
    pub fn register(&mut self, dialog: Dialog) -> Result<(), Diagnostics> {
        let mut lowered = lower_dialog(&dialog);
        if self.by_name.contains_key(&dialog.name) {
            let message = format!("two dialogs are named `{}`", dialog.name);
            let error = Diagnostic::error("duplicate-node", &source_of(&dialog), Span::default(), message);
            lowered.diagnostics.push(error.help("rename one"));
        }
        if lowered.diagnostics.has_errors() {
            return Err(lowered.diagnostics);
        }
        self.story.merge(lowered);
        self.by_name.insert(dialog.name.clone(), self.dialogs.len());
        self.dialogs.push(dialog);
        Ok(())
    }

    /// The dialog of this name.
    pub fn get(&self, name: &str) -> Option<&Dialog> {
        self.dialogs.get(*self.by_name.get(name)?)
    }

    /// Every dialog.
    pub fn dialogs(&self) -> &[Dialog] {
        &self.dialogs
    }

    /// What is doubtful in the registered dialogs, such as two nodes with one name.
    pub fn warnings(&self) -> &Diagnostics {
        &self.story.diagnostics
    }

    /// The dialogs as a story, with their warnings, to [`merge`](Parsed::merge) into a game's scripts.
    pub fn story(&self) -> Parsed<Story> {
        self.story.clone()
    }

    /// Compiles the dialogs by themselves. The program starts in the first.
    pub fn compile(&self, declarations: &Declarations) -> Result<Program, Diagnostics> {
        self.story.compile(declarations)
    }

    /// Compiles the dialogs as a [`Tour`], in which the player can run any of them at any time, for
    /// `dialog_check::explore::Explorer` to play.
    pub fn tour(&self, declarations: &Declarations) -> Result<Program, Diagnostics> {
        let mut tour = Tour::default();
        for dialog in &self.dialogs {
            let entry = Target::new(Dialog::entry(&dialog.name));
            tour.offer(&dialog.name, None, vec![StatementKind::Goto(entry).into()]);
        }
        tour.compile(self.story(), declarations)
    }
}

impl TryFrom<Vec<Dialog>> for Manager {
    type Error = Diagnostics;

    fn try_from(dialogs: Vec<Dialog>) -> Result<Self, Diagnostics> {
        let mut manager = Self::new();
        let mut errors = Diagnostics::default();
        for dialog in dialogs {
            if let Err(more) = manager.register(dialog) {
                errors.extend(more);
            }
        }
        if errors.is_empty() { Ok(manager) } else { Err(errors) }
    }
}

impl From<Manager> for Vec<Dialog> {
    fn from(manager: Manager) -> Self {
        manager.dialogs
    }
}

impl Translatable for Manager {
    fn each_text(&self, visit: &mut dyn FnMut(&str)) {
        self.dialogs.each_text(visit);
    }
}

//! Dialog trees: conversations that are built in Rust, or read with serde.
//!
//! A [`Dialog`] is a set of named [`DialogNode`]s, each a few lines and then the options. A [`Manager`] checks
//! dialogs and lowers them to a [`Story`](crate::Story), so they are saved and translated as scripts are.
//!
//! ```
//! use dialog_core::{Declarations, Dialog, DialogChoice, DialogNode, Event, Manager, Runner};
//!
//! let mut dialogs = Manager::new();
//! dialogs.register(Dialog::new("dex").with_node(
//!     DialogNode::new("hello").say("dex", "You again.").choice(DialogChoice::new("Bye.").end()),
//! ))?;
//! let mut runner = Runner::idle(dialogs.compile(&Declarations::default())?);
//! runner.run_dialog("dex")?;
//! assert!(matches!(runner.next()?, Event::Line(line) if line.text() == "You again."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choice;
mod dialog;
mod logic;
mod lower_dialog;
mod lowering;
mod manager;
mod text;
mod tour;

pub use self::{
    choice::DialogChoice,
    dialog::{Dialog, DialogLine, DialogNode},
    logic::{Action, Condition},
    lowering::Lowering,
    manager::Manager,
    text::{DialogText, Speaker},
    tour::Tour,
};

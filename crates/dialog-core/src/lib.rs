//! Game dialogue in plain text: parsers, one runner, saves that survive script edits, and catalogs.
//!
//! A story goes through three steps.
//!
//! 1. **Parse.** [`parse_twee`], or any [`Format`], reads a script into a [`Story`]. A parser recovers: it
//!    returns what it understood with every [`Diagnostic`]. A [`Project`] does this for a whole folder.
//! 2. **Compile.** [`Story::compile`] checks names and types against the game's [`Declarations`], and makes an
//!    immutable [`Program`].
//! 3. **Run.** A [`Runner`] gives one [`Event`] each time it is asked, and the game answers its menus.
//!
//! ```
//! use dialog_core::{Declarations, Event, Runner, parse_twee};
//!
//! let script = ":: Start\n@Ann Tea?\n-> Please\n    <<give tea>>\n-> Later\n@Ann Right.";
//! let mut runner = Runner::new(parse_twee(script).compile(&Declarations::default())?)?;
//! loop {
//!     match runner.next()? {
//!         Event::Line(line) => println!("{line}"),
//!         Event::Menu(_) => runner.choose(0)?,
//!         Event::Input(_) => runner.answer("Sam")?,
//!         Event::Command(command) => println!("({} {:?})", command.name, command.args),
//!         Event::End => break,
//!     }
//! }
//! assert_eq!(runner.item_count("tea"), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! At any point, [`Runner::save`] gives a [`Save`] that a later draft of the story can [`Runner::restore`],
//! [`Runner::snapshot`] gives a rollback point, and [`Runner::set_language`] switches [`Language`].
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `project` | yes | [`Project`] and [`Game`]: folders, `dialog.toml`, catalog files and [`Assets`] |
//! | `po` | with `project` | [`PoFile`]: reading, merging and writing gettext catalogs |
//! | `render` | yes | [`Diagnostics::render`], with source excerpts |
//! | `pack` | no | `Pack`, for `.dlgpack` files, and `embed`, to compile a game in |

#[cfg(feature = "project")]
pub mod assets;
mod catalog;
pub mod compile;
pub mod diagnostic;
#[cfg(feature = "pack")]
mod embed;
pub mod files;
pub mod limits;
pub mod locale;
pub mod messages;
pub mod names;
pub mod number;
#[cfg(feature = "project")]
mod open;
#[cfg(feature = "pack")]
mod pack;
pub mod parse;
#[cfg(feature = "po")]
pub mod po;
pub mod program;
#[cfg(feature = "project")]
pub mod project;
pub mod run;
pub mod save;
mod source;
mod sparse_vec;
pub mod story;
pub mod text;
pub mod translation;
pub mod tree;
pub mod value;
pub mod vocabulary;

#[cfg(feature = "po")]
pub use crate::po::PoFile;
#[cfg(feature = "project")]
pub use crate::{
    assets::Assets,
    open::OpenError,
    project::{Game, Loader, Project, read_at_most, write_atomically},
};
pub use crate::{
    catalog::{Catalog, Language},
    diagnostic::{Diagnostic, Diagnostics, Parsed, printable},
    files::{Files, GamePath, MemoryFiles, PathError},
    locale::{Direction, Locale},
    messages::{Translatable, extract_dialogue_catalog},
    parse::{Cutscene, DialogueLine, Format, Page, ezlang, parse_cutscene, parse_dialogue_lines, parse_twee},
    program::Program,
    run::{
        Command, Event, Host, KeptLine, Line, Menu, MenuOption, OwnedEvent, Prompt, Refusal, RunError,
        Runner, ScriptId, State,
    },
    save::{Fit, FitError, Save, Stored},
    source::{Source, Span},
    story::{Character, Declarations, ScriptLanguage, Story},
    text::{Color, StyledText},
    tree::{Action, Condition, Dialog, DialogChoice, DialogLine, DialogNode, DialogText, Manager, Speaker},
    value::{Type, Value},
    vocabulary::Vocabulary,
};
#[cfg(feature = "pack")]
pub use crate::{
    embed::{embed, embed_with},
    pack::{Pack, PackError},
};

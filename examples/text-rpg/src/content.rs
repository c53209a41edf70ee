//! The game's files, and the one conversation that is built in Rust.

use std::sync::Arc;

use dialog_core::{
    Condition, Diagnostics, Dialog, DialogChoice, DialogNode, DialogText, GamePath, Manager, MemoryFiles,
    Project,
};
use dialog_rpg::world::Atlas;

/// The path and text of each file in `game/`, so that the program runs from any folder.
pub const FILES: [(&str, &str); 5] = [
    ("dialog.toml", include_str!("../game/dialog.toml")),
    ("maps/keep.tmx", include_str!("../game/maps/keep.tmx")),
    ("maps/village.toml", include_str!("../game/maps/village.toml")),
    ("story/gossip.dlg", include_str!("../game/story/gossip.dlg")),
    ("story/quest.twee", include_str!("../game/story/quest.twee")),
];

/// These files, with the shopkeeper's dialog.
pub fn project(files: &[(&str, &str)]) -> Result<Project, Diagnostics> {
    let files: MemoryFiles =
        files.iter().filter_map(|&(path, text)| Some((GamePath::new(path).ok()?, text))).collect();
    let mut project = Project::from_files(Arc::new(files), "game", None);
    project.story.merge(Manager::try_from(vec![shop()])?.story());
    Ok(project)
}

/// Compiles that [`project`].
pub fn compile(files: &[(&str, &str)]) -> Result<Atlas, Diagnostics> {
    Atlas::of_project(&project(files)?)
}

fn shop() -> Dialog {
    let oil = DialogChoice::new("Buy lamp oil (3 coins)")
        .show(Condition::expr("count('coin') gte 3"))
        .take("coin", 3)
        .give("oil", 1);
    let counter = DialogNode::new("counter")
        .say("odo", DialogText::markup("Lamp oil is three coins, and you have <<= count('coin')>>."))
        .choice(oil.goto("sold"))
        .choice(DialogChoice::new("Show him Maud's seal").show(Condition::has("seal")).once().goto("key"))
        .choice(DialogChoice::new("Ask what that smell is").once().give("pie", 1).goto("pie"))
        .choice(DialogChoice::new("Leave").end());
    let key = DialogNode::new("key")
        .say("odo", "The tower key? I was only keeping it warm.")
        .choice(DialogChoice::new("Hold out your hand").give("key", 1).goto("counter"));
    let pie = DialogNode::new("pie")
        .say("odo", "Eel pie. Tuesday's. Take it, before it leaves on its own.")
        .choice(DialogChoice::new("Thank him, doubtfully").goto("counter"));
    let sold = DialogNode::new("sold").say("odo", "No refunds on shipwrecks.");
    Dialog::new("shop").with_node(counter).with_node(key).with_node(pie).with_node(sold)
}

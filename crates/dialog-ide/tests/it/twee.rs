//! Lists, records, widgets and storylets in the editor.

use std::path::Path;

use dialog_core::Loader;
use dialog_ide::Workspace;

const STORY: &str = ":: Widgets [widget]\n<<widget \"greet\" _who>>Hi, _who.<</widget>>\n:: Rain [chat]\nWet.\n\
    :: Start\n<<set $ann to {health: 3, bag: [\"rope\"]}>>\n<<greet \"Ann\">>\n";

fn open(text: &str) -> (Workspace, &'static Path) {
    let path = Path::new("Untitled-1");
    let mut workspace = Workspace::new(Loader::default());
    workspace.open(path, text, Some("twee"));
    (workspace, path)
}

/// What is offered after these words have been typed on a new line.
fn offered(typed: &str) -> Vec<String> {
    let text = format!("{STORY}{typed}");
    let (mut workspace, path) = open(&text);
    let items = workspace.complete(path, text.len() as u32).map_or(Vec::new(), |found| found.items);
    items.into_iter().map(|item| item.label.to_string()).collect()
}

#[test]
fn fields_and_methods_are_completed_after_a_dot() {
    let members = offered("<<if $ann.");
    assert!(
        ["bag", "health", "length", "push"].iter().all(|it| members.contains(&(*it).into())),
        "{members:?}"
    );
    assert!(members.iter().all(|it| it.starts_with(char::is_alphabetic)), "{members:?}");
    assert_eq!(offered("She left."), [""; 0]);
}

#[test]
fn widgets_and_the_tags_of_storylets_are_completed() {
    assert!(offered("<<gr").contains(&"greet".into()));
    assert_eq!(offered("<<call `pick(\""), ["chat"]);
}

#[test]
fn a_call_leads_to_its_widget() {
    let (mut workspace, path) = open(STORY);
    let found = workspace.definition(path, STORY.rfind("greet").unwrap() as u32).unwrap();
    assert_eq!((found.source.line(found.span.start), found.source.slice(found.span)), (2, "greet"));
}

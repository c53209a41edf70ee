//! A language that is added through the public API alone, and so plays, saves, translates, ships and is explored.

use std::sync::Arc;

use dialog_check::explore::Explorer;
use dialog_core::{
    Event, Fit, Game, GamePath, Loader, MemoryFiles, Pack, Parsed, Project, Runner, ScriptLanguage, Source,
    Span, Story,
    story::{
        Argument, Assignment, Choice, Expr, Node, Operator, StatementKind, Target, Text, TextBuilder,
        Variable,
    },
};

/// `# name` begins a node, `+ name` counts a variable up, `> node label` is a link, and any other line is shown.
/// In a text, `{name}` shows a variable.
struct Toy;

impl ScriptLanguage for Toy {
    fn name(&self) -> &'static str {
        "toy"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["toy"]
    }

    fn parse(&self, script: &Source) -> Parsed<Story> {
        let mut story = Story::default();
        for line in script.text().lines() {
            let span = Span::of(line, script.text());
            if let Some(name) = line.strip_prefix("# ") {
                story.nodes.push(Node::new(name, &Toy, script, span));
            } else if let Some(node) = story.nodes.last_mut() {
                node.body.push(statement(line, span).at(span));
            }
        }
        story.into()
    }

    fn read_translation(&self, translation: &Source) -> Parsed<Text> {
        text(translation.text()).into()
    }
}

fn statement(line: &str, span: Span) -> StatementKind {
    if let Some(name) = line.strip_prefix("+ ") {
        let variable = Variable::global(name);
        return StatementKind::Set(Box::new(Assignment {
            variable,
            path: Vec::new(),
            operator: Some(Operator::Add),
            value: Expr::literal(1),
        }));
    }
    if let Some((node, label)) = line.strip_prefix("> ").and_then(|link| link.split_once(' ')) {
        let body = vec![StatementKind::Goto(Target { node: node.into(), span }).at(span)];
        return StatementKind::Link(Box::new(Choice { label: text(label), body, ..Choice::default() }));
    }
    StatementKind::Line { speaker: None, text: text(line) }
}

fn text(written: &str) -> Text {
    let mut builder = TextBuilder::default();
    for (index, piece) in written.split(['{', '}']).enumerate() {
        if index % 2 == 0 {
            builder.words(piece);
        } else {
            builder.value(Argument::named(piece, Variable::global(piece).into()));
        }
    }
    builder.finish(written)
}

const SCRIPT: &str =
    "# inn\n+ cups\nCup {cups} is poured.\n> inn Another\n> home Leave\n# home\nBed.\n# attic\nDust.";
const FRENCH: &str = "msgid \"Cup {cups} is poured.\"\nmsgstr \"On verse la tasse {cups}.\"";

fn project(script: &str) -> Project {
    let files = [("a.toy", script), ("locales/fr.po", FRENCH)];
    let files: MemoryFiles =
        files.into_iter().map(|(path, text)| (GamePath::new(path).unwrap(), text)).collect();
    Loader::default().with(&Toy).files(Arc::new(files), "toy")
}

fn start(game: &Game) -> Runner {
    Runner::new(game.program().clone()).unwrap()
}

fn next_line(runner: &mut Runner) -> String {
    let Event::Line(line) = runner.next().unwrap() else { panic!("no line comes next") };
    line.to_string()
}

#[test]
fn it_plays_and_its_save_outlives_an_edit() {
    let mut runner = start(&project(SCRIPT).compile().unwrap());
    assert_eq!(next_line(&mut runner), "Cup 1 is poured.");
    assert!(matches!(runner.next().unwrap(), Event::Menu(menu) if menu.options().len() == 2));
    runner.choose(0).unwrap();
    assert_eq!(next_line(&mut runner), "Cup 2 is poured.");

    let edited = SCRIPT.replace("inn", "tavern").replace("+ cups", "The fire is low.\n+ cups");
    let mut later = start(&project(&edited).compile().unwrap());
    assert_eq!(later.restore(&runner.save()), Ok(Fit::Exact));
    assert_eq!(next_line(&mut later), "Cup 2 is poured.");
}

#[test]
fn it_is_extracted_and_translated_from_its_scripts_and_from_a_pack() {
    let project = project(SCRIPT);
    let keys: Vec<_> = project.messages().iter().map(|message| message.text.key.to_string()).collect();
    assert_eq!(keys, ["Cup {cups} is poured.", "Another", "Leave", "Bed.", "Dust."]);

    let pack = Pack::from_bytes(project.pack().unwrap()).unwrap();
    let from_packed_scripts = pack.project_with(&project.loader).compile().unwrap();
    for game in [project.compile().unwrap(), pack.game().unwrap(), from_packed_scripts] {
        let mut runner = start(&game);
        runner.set_language(game.language(&"fr".parse().unwrap()).unwrap());
        assert_eq!(next_line(&mut runner), "On verse la tasse 1.");
    }
}

#[test]
fn it_is_explored() {
    let program = project(SCRIPT).compile().unwrap().program().clone();
    let report = Explorer::new(program.clone()).run();
    assert_eq!(report.endings.iter().map(|ending| &ending.node).collect::<Vec<_>>(), ["home"]);
    assert!(matches!(&report.unreached[..], [dust] if dust.is_proven && program.place(dust.op).line == 9));
}

#[test]
fn its_errors_do_not_speak_of_twee() {
    let errors = project(&SCRIPT.replace("> home", "> garden")).compile().unwrap_err();
    assert_eq!(
        errors.to_string(),
        "a.toy:5:1: error: there is no node named `garden` (add a node of that name)"
    );
}

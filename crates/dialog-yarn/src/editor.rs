//! What an editor asks: what can be written at its cursor, and where each name stands.

use dialog_core::{
    Span, Story,
    story::{Completion, Meaning, Wanted, WrittenName},
};
use foldhash::HashSet;

use crate::{
    builtins::{BUILTINS, Builtin},
    mistake::span_in,
    parse::{KEYWORDS, tokens::is_name_letter},
    syntax::{Expr, ExprKind, File, Part, Target, Variable},
};

pub(crate) fn complete<'a>(line: &'a str, story: &Story) -> Option<Completion<'a>> {
    let before = line.trim_end_matches(is_name_letter);
    let typed = &line[before.len()..];
    let open_since = |opener, closer| Some(before.rsplit_once(opener)?.1).filter(|it| !it.contains(closer));
    let asks_of_node = before.strip_suffix("(\"").and_then(|it| it.rsplit(|it| !is_name_letter(it)).next());
    let functions = || Wanted::Place(BUILTINS.iter().map(|builtin| builtin.name.into()).collect());

    let wanted = if before.ends_with('$') {
        Wanted::Variable
    } else if asks_of_node.is_some_and(Builtin::takes_node) {
        titles(story)
    } else if open_since("{", "}").is_some() {
        functions()
    } else if let Some(command) = open_since("<<", ">>") {
        let mut words = command.split_whitespace();
        match words.next() {
            None => Wanted::Command(KEYWORDS.into()),
            Some("jump" | "detour") => titles(story),
            Some(keyword) if KEYWORDS.contains(&keyword) => functions(),
            Some(command) => Wanted::Argument { command, earlier: words.collect() },
        }
    } else {
        return None;
    };
    Some(Completion::new(typed, wanted))
}

/// Every node but the members of groups, which no jump names.
fn titles<'a>(story: &Story) -> Wanted<'a> {
    let places = story.nodes.iter().filter(|node| node.kind.is_place() && !node.kind.is_special());
    Wanted::Place(places.filter(|node| !node.name.contains('.')).map(|node| node.name.to_string()).collect())
}

/// The names in some files, each of which comes with its position among the scripts.
pub(crate) fn written_names(files: &[(usize, File<'_>)]) -> Vec<WrittenName> {
    let declarations = files.iter().flat_map(|(_, file)| &file.declarations);
    let declared: HashSet<_> = declarations.map(|declaration| declaration.variable.name()).collect();
    files.iter().flat_map(|(script, file)| names_in(file, *script, &declared)).collect()
}

fn names_in(file: &File<'_>, script: usize, declared: &HashSet<&str>) -> Vec<WrittenName> {
    let mut names = Names { file, script, found: Vec::new() };
    for declaration in &file.declarations {
        names.variable(declaration.variable, true);
        names.expr(&declaration.value);
    }
    for node in &file.nodes {
        names.node(node.title, true);
        node.walk(&mut |part| match part {
            Part::Line(_) => {}
            Part::Test(expr) | Part::Value(expr) => names.expr(expr),
            Part::Set(assignment) => {
                names.variable(assignment.variable, !declared.contains(assignment.variable.name()));
                names.expr(&assignment.value);
            }
            Part::Jump(jump) => match &jump.target {
                Target::Named(name) => names.node(name, false),
                Target::Computed(name) => names.expr(name),
            },
        });
    }
    names.found
}

struct Names<'a> {
    file: &'a File<'a>,
    script: usize,
    found: Vec<WrittenName>,
}

impl Names<'_> {
    fn expr(&mut self, expr: &Expr<'_>) {
        expr.walk(&mut |term| match &term.kind {
            ExprKind::Variable(variable) => self.variable(*variable, false),
            ExprKind::Call(function, args) if Builtin::takes_node(function) => {
                if let [Expr { kind: ExprKind::Text(_), written }] = &args[..] {
                    // A member of a group goes by the group's title, a dot and more.
                    let name = written.trim_matches('"');
                    self.node(name.split('.').next().unwrap_or(name), false);
                }
            }
            _ => {}
        });
    }

    fn node(&mut self, name: &str, is_definition: bool) {
        self.add(span_in(self.file.source, name), Meaning::Place(name.into()), is_definition);
    }

    fn variable(&mut self, variable: Variable<'_>, is_definition: bool) {
        self.add(span_in(self.file.source, variable.name()), Meaning::Variable, is_definition);
    }

    fn add(&mut self, span: Span, meaning: Meaning, is_definition: bool) {
        self.found.push(WrittenName { script: self.script, span, meaning, is_definition });
    }
}

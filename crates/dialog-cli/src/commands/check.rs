//! `dlg check`

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use dialog_check::{Checked, Fate, SavePoint};
use dialog_core::{
    Diagnostic, Diagnostics, Game, OpenError, Program, Source, Span, diagnostic::Severity, printable,
    program::NodeId, story::NodeKind,
};
use dialog_vn::player_messages;
use serde_json::{Value, json};

use crate::{
    canvases::check_canvases,
    failure::Failure,
    measure::check_text,
    media::check_media,
    output::{self, counted},
    target::Target,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    target: Target,
    /// Also say how the saves of this released version would fit: a script, a project or a pack
    #[arg(long, value_name = "OLD")]
    against: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

pub(crate) fn run(args: Args) -> Result<(), Failure> {
    let Checked { game, mut diagnostics } = findings(&args.target)?;
    let mut points = None;
    if let Some(path) = args.against {
        match args.target.options.loader().game(path) {
            Ok(released) => {
                if let Some(game) = &game {
                    diagnostics.extend(dialog_check::patch_warnings(&released, game));
                    points = Some(dialog_check::save_points(released.program(), game.program()));
                }
            }
            Err(OpenError::Invalid(errors)) => diagnostics.extend(errors),
            Err(other) => return Err(other.into()),
        }
    }
    diagnostics.extend(points.iter().flat_map(|points| dialog_check::refusals(points)));

    let printed = if args.json {
        output::json(&report_json(&diagnostics, points.as_deref()))
    } else {
        print_summary(game.as_ref().filter(|_| diagnostics.is_empty()), points.as_deref())
    };
    // A closed pipe must not hide a fault from the exit status.
    if diagnostics.has_errors() || (args.strict && !diagnostics.is_empty()) {
        return Err(diagnostics.into());
    }
    output::diagnostics(&diagnostics);
    Ok(printed?)
}

fn findings(target: &Target) -> Result<Checked, Failure> {
    let project = match target.project() {
        Ok(project) => project,
        Err(Failure::Diagnostics(diagnostics)) => return Ok(Checked { game: None, diagnostics }),
        Err(other) => return Err(other),
    };
    let (mut checked, mut messages) = at_once(|| dialog_check::check(&project), || project.messages());
    messages.extend(player_messages());
    let (of_text, of_files) = at_once(
        || checked.game.as_ref().map(|game| check_text(&project, game, &messages)),
        || [check_media(&project), check_canvases(&project)],
    );
    checked.diagnostics.extend(of_text.unwrap_or_default());
    checked.diagnostics.extend(of_files.into_iter().flatten());
    // The process is about to end, and freeing a large story takes a tenth of the run.
    std::mem::forget(messages);
    std::mem::forget(project);
    checked.diagnostics.tidy();
    Ok(checked)
}

/// Does two jobs side by side, the second on a thread of its own.
fn at_once<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn print_summary(clean: Option<&Game>, points: Option<&[SavePoint]>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if let Some(points) = points {
        print_points(&mut out, points)?;
    }
    if let Some(program) = clean.map(Game::program) {
        let written = program.nodes().filter(|&node| is_written(program, node));
        let nodes = counted(written.count(), "node");
        let lines = counted(program.line_count(), "line");
        writeln!(out, "No problems in {nodes} and {lines}.")?;
    }
    out.flush()
}

/// Whether a writer knows something as a node. Those that gather a language's declarations have names with a `#`.
fn is_written(program: &Program, node: NodeId) -> bool {
    match program.node_kind(node) {
        NodeKind::Hidden | NodeKind::Label => false,
        kind => kind != NodeKind::Init || !program.node_name(node).starts_with('#'),
    }
}

/// One row for each point that does not fit exactly, and one for each run of those that do.
fn print_points(out: &mut impl Write, points: &[SavePoint]) -> io::Result<()> {
    let is_run = |a: &SavePoint, b: &SavePoint| {
        a.place.node == b.place.node && a.fate == Fate::Exact && b.fate == Fate::Exact
    };
    for run in points.chunk_by(is_run) {
        let Some(SavePoint { place, text, fate }) = run.first() else { continue };
        let what = match fate {
            Fate::Exact => counted(run.len(), "save point"),
            Fate::Moved(to) => format!("{text}\n{:9}resumes at {}:{}, in {}", "", to.file, to.line, to.node),
            Fate::Refused => text.clone(),
        };
        let row = format!("{:8} {}:{}, in {}: {what}", fate_name(fate), place.file, place.line, place.node);
        writeln!(out, "{}", printable(&row))?;
    }
    let exact = points.iter().filter(|point| point.fate == Fate::Exact).count();
    let refused = points.iter().filter(|point| point.fate == Fate::Refused).count();
    let moved = points.len() - exact - refused;
    writeln!(out, "{}: {exact} exact, {moved} moved, {refused} refused.", counted(points.len(), "save point"))
}

fn fate_name(fate: &Fate) -> &'static str {
    match fate {
        Fate::Exact => "exact",
        Fate::Moved(_) => "moved",
        Fate::Refused => "refused",
    }
}

fn report_json(diagnostics: &Diagnostics, points: Option<&[SavePoint]>) -> Value {
    let mut report = json!({
        "errors": diagnostics.count(Severity::Error),
        "warnings": diagnostics.count(Severity::Warning),
        "diagnostics": diagnostics.iter().map(diagnostic_json).collect::<Value>(),
    });
    if let Some(points) = points {
        report["save_points"] = points.iter().map(point_json).collect();
    }
    report
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let mut object = located_json(&diagnostic.source, diagnostic.span, &diagnostic.message);
    object["severity"] = json!(diagnostic.severity);
    object["code"] = json!(diagnostic.code);
    object["help"] = json!(diagnostic.help);
    object["related"] =
        diagnostic.related.iter().map(|it| located_json(&it.source, it.span, &it.message)).collect();
    object
}

/// A finding about a file as a whole has no line and column.
fn located_json(source: &Source, span: Span, message: &str) -> Value {
    let start = (!source.text().is_empty()).then_some(span.start);
    let line = start.map(|at| source.line(at));
    let column = start.map(|at| source.column(at));
    json!({ "message": message, "file": source.name(), "line": line, "column": column })
}

fn point_json(SavePoint { place, text, fate }: &SavePoint) -> Value {
    let mut object = json!({ "fit": fate_name(fate), "node": place.node, "file": place.file, "line": place.line, "text": text });
    if let Fate::Moved(to) = fate {
        object["resumes"] = json!({ "node": to.node, "file": to.file, "line": to.line });
    }
    object
}

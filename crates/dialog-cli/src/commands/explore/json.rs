//! The findings as JSON.

use dialog_check::explore::{Report, Route};
use dialog_core::{Program, program::Place};
use serde::Serialize;
use serde_json::{Value, json};

use super::replays::Replays;

#[derive(Serialize)]
pub(super) struct Findings {
    complete: bool,
    states: usize,
    endings: Vec<Finding>,
    unreached: Vec<Finding>,
    errors: Vec<Finding>,
    traps: Vec<Finding>,
    coverage: Value,
    gaps: Vec<String>,
}

/// Each kind of finding has the fields that make sense for it.
#[derive(Default, Serialize)]
struct Finding {
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    node: String,
    #[serde(flatten)]
    place: Option<Written>,
    #[serde(flatten)]
    verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Written {
    file: String,
    line: usize,
}

#[derive(Serialize)]
struct Verdict {
    proven: bool,
    kind: &'static str,
    text: String,
}

impl Findings {
    pub(super) fn new(program: &Program, report: &Report, replays: &Replays) -> Self {
        let at = |place: &Place, route: Option<&Route>| Finding {
            node: place.node.to_string(),
            place: Some(Written { file: place.file.to_string(), line: place.line }),
            replay: route.map(|route| replays.arguments(route)),
            ..Finding::default()
        };
        let endings = report.endings.iter().map(|it| at(&it.place, Some(&it.route)));
        let unreached = report.unreached.iter().map(|it| {
            let text = program.text_of(it.op).map_or("", |text| program.key(text)).into();
            let verdict =
                Verdict { proven: it.is_proven, kind: if it.is_option { "option" } else { "line" }, text };
            Finding { verdict: Some(verdict), ..at(&program.place(it.op), None) }
        });
        let errors = report.errors.iter().map(|it| Finding {
            message: Some(it.error.fault.to_string()),
            ..at(&it.error.place, Some(&it.route))
        });
        Self {
            complete: report.is_complete(),
            states: report.states,
            endings: endings.collect(),
            unreached: unreached.collect(),
            errors: errors.collect(),
            traps: report.traps.iter().map(|it| at(&it.place, Some(&it.route))).collect(),
            coverage: json!({ "lines": report.lines, "options": report.options, "nodes": report.nodes }),
            gaps: report.gaps.iter().map(ToString::to_string).collect(),
        }
    }
}

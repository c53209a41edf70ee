//! Lowers diverts, tunnels and threads.
//!
//! A knot or stitch is visited when play comes into it from outside, at its start or at a label. A divert inside it is
//! no visit, even to its start. A label is visited each time.

use dialog_core::story::{
    Destination, Divert, DivertKind, Expr, ExprKind, Statement, StatementKind, Stop, Target,
};
use ecow::EcoString;

use super::{Lowerer, build::divert};
use crate::{
    names::{FlowId, Place},
    syntax::{self, Arrow, FlowKind, Path},
};

impl<'s> Lowerer<'_, 's> {
    pub(super) fn divert(
        &mut self,
        written_divert: &syntax::Divert<'s>,
        written: &'s str,
        out: &mut Vec<Statement>,
    ) {
        let span = self.span(written);
        if self.info().kind == FlowKind::Function {
            let help = "return a value that says where to go, or make this a knot and enter it as a tunnel";
            return self.error("syntax", written, "a function cannot divert", help);
        }
        let syntax::Divert { kind, target, args } = written_divert;
        let Some(path) = *target else { return out.push(StatementKind::EndTunnel.at(span)) };
        let kind = match (path.0, kind) {
            ("END", _) => return out.push(StatementKind::End.at(span)),
            ("DONE", _) => return out.push(StatementKind::Stop { stop: Stop::Done }.at(span)),
            (_, Arrow::Divert) => DivertKind::Jump,
            (_, Arrow::Tunnel) => DivertKind::Call,
            (_, Arrow::Thread) => DivertKind::Thread,
            (_, Arrow::Onwards) => DivertKind::Onward,
        };
        let place = self.names.place(self.flow, path);
        let is_local = self.info().locals.contains_key(path.0);
        if is_local || self.names.globals.contains_key(path.0) {
            return self.divert_by_variable(kind, path.0, args, written, out);
        }
        let Some(place) = place else { return self.unknown_place(path) };
        if self.names.flows[place.flow].kind == FlowKind::Function {
            let message = format!("`{}` is a function, which cannot be diverted to", path.0);
            return self.error("syntax", path.0, message, format!("call it: `~ {}()`", path.0));
        }
        // ink counts only the place itself when a tunnel returns to it.
        let counts = kind == DivertKind::Onward || place.label.is_some() || !self.is_inside(place.flow);
        self.enter(kind, place, args, counts, (path.0, written), out);
    }

    pub(super) fn enter_first_stitch(&mut self, out: &mut Vec<Statement>) {
        let stitch = Target::new(self.names.flows[self.flow + 1].name.clone());
        let entering = Divert { counts: true, ..divert(DivertKind::Jump, stitch) };
        out.push(StatementKind::Divert(Box::new(entering)).at(self.span(self.info().written)));
    }

    /// `name` is how the place is written, in the whole divert that is `written`.
    fn enter(
        &mut self,
        kind: DivertKind,
        place: Place<'s>,
        args: &[syntax::Expr<'s>],
        counts: bool,
        (name, written): (&'s str, &'s str),
        out: &mut Vec<Statement>,
    ) {
        let span = self.span(written);
        let mut entering = divert(kind, Target { node: self.names.full_name(place), span: self.span(name) });
        entering.counts = counts;
        let mut afterwards = Vec::new();
        if place.label.is_some() {
            self.check_argument_count(name, 0, args.len(), written);
        } else {
            let arguments = self.arguments(place.flow, args, kind == DivertKind::Call, written, out);
            entering.args = arguments.values;
            afterwards = arguments.afterwards;
        }
        let is_by_name = self.names.place(self.flow, Path(name)) == Some(place);
        if kind != DivertKind::Onward && is_by_name {
            let around = self.names.flows[place.flow].knot.into_iter().chain(place.label.map(|_| place.flow));
            for flow in around.filter(|&flow| !self.is_inside(flow)) {
                out.push(StatementKind::Visit(Target::new(self.names.flows[flow].name.clone())).at(span));
            }
        }
        out.push(StatementKind::Divert(Box::new(entering)).at(span));
        out.extend(afterwards);
    }

    /// Whether coming to a flow from the one in hand is no visit to it.
    fn is_inside(&self, flow: FlowId) -> bool {
        flow == self.flow || Some(flow) == self.info().knot || self.names.flows[flow].kind == FlowKind::Top
    }

    /// ink counts a visit to the place that the variable holds, and to none around it.
    fn divert_by_variable(
        &mut self,
        kind: DivertKind,
        name: &'s str,
        args: &[syntax::Expr<'s>],
        written: &'s str,
        out: &mut Vec<Statement>,
    ) {
        if args.is_empty() {
            let place = self.name(Path(name), out);
            return out.push(self.computed_divert(kind, place, written));
        }
        let is_knot = |this: &Self, place: Place<'s>| this.names.flows[place.flow].kind != FlowKind::Function;
        let branches = self.branch_by_target(name, args.len(), is_knot, kind, out, |this, place, body| {
            this.enter(kind, place, args, true, (name, written), body);
        });
        out.push(StatementKind::If { branches }.at(self.span(written)));
    }

    pub(super) fn computed_divert(&self, kind: DivertKind, place: Expr, written: &str) -> Statement {
        let to = Destination::Computed(place);
        let entering = Divert { kind, to, args: Vec::new(), counts: true, result: None };
        StatementKind::Divert(Box::new(entering)).at(self.span(written))
    }

    /// `-> knot` as a value, which is the place's whole name.
    pub(super) fn target_value(&mut self, path: Path<'s>) -> Expr {
        if let Some(place) = self.names.place(self.flow, path) {
            return Expr::literal(self.names.full_name(place));
        }
        if matches!(path.0, "END" | "DONE") {
            let help = format!("write a knot that has only `-> {}`, and use that", path.0);
            self.error("unknown-node", path.0, format!("`{}` cannot be kept as a value", path.0), help);
        } else if self.names.is_variable(self.flow, path.0) {
            self.error("unknown-node", path.0, format!("`{}` is a variable", path.0), "leave out the arrow");
        } else {
            self.unknown_place(path);
        }
        ExprKind::Error.into()
    }

    fn unknown_place(&mut self, path: Path<'s>) {
        let spellings = self.names.spellings(self.flow);
        let last = path.names().last().unwrap_or_default();
        let elsewhere =
            spellings.iter().find(|name| name.rsplit_once('.').is_some_and(|(_, own)| own == last));
        let help = match elsewhere {
            Some(whole) => format!("it is in another knot, so write `{whole}`"),
            None => {
                let known = spellings.iter().map(EcoString::as_str).chain(["END", "DONE"]);
                self.suggestion(path.0, known, format!("add it, with `=== {last} ===`"))
            }
        };
        self.error(
            "unknown-node",
            path.0,
            format!("there is no knot, stitch or label named `{}`", path.0),
            help,
        );
    }
}

//! Says how saves made anywhere in one program would fit another.

use super::Fitting;
use crate::{
    program::{OpId, Program},
    save::{
        Fit, FitError, Save,
        memory::{Memory, Outline},
        position::{Position, Spot},
        renames,
    },
};

impl Program {
    /// How a save made at each of `points`, which are ops of this program, would fit a later draft, and the op
    /// of that draft where play would go on. The drafts are compared once, whatever the number of points.
    pub fn fit_into(
        &self,
        later: &Self,
        points: impl Iterator<Item = OpId>,
    ) -> impl Iterator<Item = Result<(Fit, OpId), FitError>> {
        let blank = Save { known_renames: renames::declared_in(self), ..Save::default() };
        let renames = blank.node_renames(later);
        let is_untouched = |node| {
            let name = self.node_name(node);
            later.node(name).filter(|&same| {
                later.node_hash(same) == self.node_hash(node) && renames.iter().all(|&(old, _)| old != name)
            })
        };
        let edited = self.nodes().filter(|&node| is_untouched(node).is_none());
        let outlines = edited.map(|node| Outline::whole(self, node)).collect();
        let memory = Memory {
            node_list: self.node_list().to_vec(),
            visited: Vec::new(),
            outlines,
            ..Memory::default()
        };
        let fitting = Fitting::new(&memory, &renames, Vec::new(), later);

        let mut fits = Vec::new();
        for point in points {
            let node = self.node_of(point);
            let place = point.0 - self.entry(node).0;
            if let Some(same) = is_untouched(node) {
                fits.push(Ok((Fit::Exact, OpId(later.entry(same).0 + place))));
                continue;
            }
            let spot = self.step_of(point).map_or(Spot::End, Spot::At);
            let position = Position { node: self.node_name(node).into(), place, spot };
            fits.push(match fitting.landing(&position) {
                Some(landing) => Ok((if landing.is_exact() { Fit::Exact } else { Fit::Moved }, landing.op)),
                None => Err(FitError::NodeGone(position.node)),
            });
        }
        fits.into_iter()
    }
}

//! Says when a line has something to show, for tools that reason about it without playing.

use super::{Code, OpId, Program};
use crate::text::{Part, Spacing};

/// A branch of a text, which the part in hand is inside.
#[derive(Clone, Copy)]
struct Branch {
    last_part: usize,
    condition: Code,
    /// False in an `else`.
    holds: bool,
}

impl Program {
    /// The ways in which the line at an op can have something to show. Each lists the conditions in its text that have
    /// to hold or not. `<<if $a>>Yes.<<elseif $b>>No.<</if>>` has two: `$a` holds, or it does not and `$b` does.
    ///
    /// A way with no conditions is always open. A line may still come out empty in one, if its values are.
    pub fn ways_to_show(&self, op: OpId) -> Vec<Vec<(Code, bool)>> {
        let always = vec![Vec::new()];
        let Some(text) = self.text_of(op).filter(|_| self.may_be_empty(op)) else { return always };
        let details = self.tables.details(text);
        let has_tags = details.tags.len > 0 || details.computed_tags > 0;
        // A text with a spacing of its own is shown for its tags alone.
        if details.parts.len == 0 || (has_tags && self.spacing(text) != Spacing::Tidy) {
            return always;
        }
        let args = details.args.of(&self.tables.args);
        let mut ways = Vec::new();
        let mut branches = Vec::<Branch>::new();
        for (index, part) in self.tables.parts_of(text).enumerate() {
            branches.retain(|branch| branch.last_part >= index);
            let shows = match part {
                Part::Text(words) => self.spacing(text) == Spacing::Exact || !words.trim().is_empty(),
                Part::Value(_) | Part::Number { .. } => true,
                Part::If { arg, skip } => {
                    let Some(condition) = args.get(arg as usize).map(|arg| arg.code) else { return always };
                    branches.push(Branch { last_part: index + skip as usize, condition, holds: true });
                    false
                }
                Part::EndBranch { skip } => {
                    if let Some(branch) = branches.last_mut().filter(|it| it.holds && it.last_part == index) {
                        branch.last_part = index + skip as usize;
                        branch.holds = false;
                    }
                    false
                }
                Part::Open(_)
                | Part::Close(_)
                | Part::Pause(_)
                | Part::OpenAttribute(_)
                | Part::Property(_)
                | Part::Setting(_)
                | Part::CloseAttribute(_)
                | Part::Case { .. }
                | Part::EndCase { .. } => false,
            };
            if shows {
                ways.push(branches.iter().map(|branch| (branch.condition, branch.holds)).collect());
            }
        }
        ways.dedup();
        ways
    }
}

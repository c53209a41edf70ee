//! The recent past: the lines and answers so far, and the points to roll back to.

use std::{collections::VecDeque, sync::Arc};

use dialog_core::{KeptLine, Runner, State, run::OwnedLine, save::SavedLine};

use crate::{phase::Phase, saves::saved_game::SavedGame, stage::scene::Scene};

const MOST_ENTRIES: usize = 200;
const MOST_POINTS: usize = 256;
/// The most lines on a full-screen page.
const PAGE_LINES: usize = 12;

/// A line that was shown, or what the player answered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BacklogEntry {
    /// The words, and who said them.
    pub line: OwnedLine,
    /// Whether it is an option that the player picked, or an answer that they typed.
    pub chosen: bool,
}

/// An entry that has yet to be drawn in a language.
#[derive(Clone, Debug)]
struct KeptEntry {
    line: KeptLine,
    chosen: bool,
}

/// A place at which the story waited for the player. It shares nearly all of its memory with its neighbours.
#[derive(Debug)]
pub(crate) struct RollbackPoint {
    state: State,
    pub scene: Arc<Scene>,
    pub phase: Phase,
    end: usize,
    page: usize,
}

/// The latest lines and answers, and the points to roll back to, from
/// [`Playthrough::backlog`](crate::Playthrough::backlog).
#[derive(Debug, Default)]
pub struct Backlog {
    /// Enough for a full backlog at the oldest point, and those after `end` for rolling forward.
    entries: VecDeque<KeptEntry>,
    /// How many have left the front of `entries`.
    forgotten: usize,
    /// How many entries there had been by now, the forgotten included.
    end: usize,
    /// How many of the latest lines are on screen.
    page: usize,
    points: VecDeque<RollbackPoint>,
    /// How many of the points are before the present.
    past: usize,
    /// Whether the present is itself a point. A timed wait, a game's command, an error and the end are not.
    is_at_point: bool,
}

impl Backlog {
    /// How many entries it has: at most 200, the last being the newest line or answer.
    pub fn len(&self) -> usize {
        self.kept().len()
    }

    /// Whether nothing has been said yet.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An entry, counted from the oldest. The playthrough's [`runner`](crate::Playthrough::runner) draws it in the
    /// language now set.
    pub fn get(&self, index: usize, runner: &Runner) -> Option<BacklogEntry> {
        let entry = self.kept().nth(index)?;
        Some(BacklogEntry { line: runner.line(&entry.line).into(), chosen: entry.chosen })
    }

    /// Whether there is a line or menu to [go back](crate::Playthrough::roll_back) to.
    pub fn can_roll_back(&self) -> bool {
        self.past > 0
    }

    /// How many lines and answers there have been. Rolling back lowers it.
    #[cfg(feature = "window")]
    pub(crate) fn total(&self) -> usize {
        self.end
    }

    /// The lines on screen, newest first.
    pub(crate) fn on_screen(&self) -> impl Iterator<Item = &KeptLine> {
        self.kept().rev().filter(|entry| !entry.chosen).map(|entry| &entry.line).take(self.page)
    }

    /// How many lines are on screen.
    pub(crate) fn page(&self) -> usize {
        self.page
    }

    /// Adds a line, which either goes under those on screen or replaces them.
    #[inline]
    pub(crate) fn add_line(&mut self, line: KeptLine, goes_under: bool) {
        self.page = if goes_under && self.page < PAGE_LINES { self.page + 1 } else { 1 };
        self.add(KeptEntry { line, chosen: false });
    }

    pub(crate) fn add_answer(&mut self, line: KeptLine) {
        self.leave_present();
        self.add(KeptEntry { line, chosen: true });
    }

    pub(crate) fn clear_page(&mut self) {
        self.page = 0;
    }

    /// Starts the page again at its newest line.
    #[cfg(feature = "window")]
    pub(crate) fn turn_page(&mut self) {
        self.page = self.page.min(1);
        if self.is_at_point
            && let Some(point) = self.points.get_mut(self.past)
        {
            point.page = self.page;
        }
    }

    /// Leaves the present behind, and with it whatever had been rolled back.
    #[inline]
    pub(crate) fn leave_present(&mut self) {
        if self.is_at_point {
            self.is_at_point = false;
            self.past += 1;
        }
        if self.points.len() > self.past {
            self.points.truncate(self.past);
        }
        if self.entries.len() > self.end - self.forgotten {
            self.entries.truncate(self.end - self.forgotten);
        }
    }

    /// Makes the present a point to roll back to.
    #[inline]
    pub(crate) fn add_point(&mut self, state: State, scene: &Arc<Scene>, phase: Phase) {
        let mut spare_scene = None;
        if self.past >= MOST_POINTS {
            spare_scene = self.points.pop_front().map(|oldest| oldest.scene);
            self.past -= 1;
        }
        // To take over the oldest point's hold on the same scene saves two atomic counts a line.
        let scene = match spare_scene {
            Some(spare) if Arc::ptr_eq(&spare, scene) => spare,
            _ => scene.clone(),
        };
        self.points.push_back(RollbackPoint { state, scene, phase, end: self.end, page: self.page });
        self.is_at_point = true;
    }

    pub(crate) fn forget_points(&mut self) {
        self.points.clear();
        self.past = 0;
        self.is_at_point = false;
    }

    /// Takes the backlog and the runner to the point before the present, if there is one.
    pub(crate) fn roll_back(&mut self, runner: &mut Runner) -> Option<&RollbackPoint> {
        self.return_to(self.past.checked_sub(1)?, runner)
    }

    /// Takes the backlog and the runner to the point after the present, if there is one.
    pub(crate) fn roll_forward(&mut self, runner: &mut Runner) -> Option<&RollbackPoint> {
        self.return_to(self.past + 1, runner)
    }

    /// Each entry, with whether the player chose it.
    pub(crate) fn save(&self, runner: &Runner) -> Vec<(SavedLine, bool)> {
        self.kept().map(|entry| (runner.save_line(&entry.line), entry.chosen)).collect()
    }

    /// The backlog of a save that `runner` has just restored, without any line that the runner will give again.
    pub(crate) fn restore(saved: &SavedGame, runner: &Runner) -> Self {
        let repeated = usize::from(saved.on_line);
        let entries = &saved.backlog[..saved.backlog.len().saturating_sub(repeated)];
        let mut backlog = Self { page: saved.page.saturating_sub(repeated), ..Self::default() };
        let mut later_lines = entries.iter().filter(|(_, chosen)| !chosen).count();
        for (line, chosen) in entries {
            later_lines -= usize::from(!chosen);
            // The line above a menu or a prompt is still on screen, so an edit to it has to show.
            let line = if !chosen && later_lines < backlog.page {
                runner.restore_shown_line(&saved.story, line)
            } else {
                runner.restore_line(&saved.story.renamed_line(runner.program(), line))
            };
            backlog.add(KeptEntry { line, chosen: *chosen });
        }
        backlog
    }

    /// If the runner refuses the point, nothing changes.
    fn return_to(&mut self, index: usize, runner: &mut Runner) -> Option<&RollbackPoint> {
        let point = self.points.get(index)?;
        if runner.rewind(&point.state).is_err() {
            return None;
        }
        if point.phase == Phase::Line {
            // A rewound runner repeats its line, which is already in the backlog. That runs no op, so it cannot fail.
            runner.next().ok();
        }
        self.past = index;
        self.is_at_point = true;
        self.end = point.end;
        self.page = point.page;
        Some(point)
    }

    /// The entries up to the present, oldest first.
    fn kept(&self) -> impl DoubleEndedIterator<Item = &KeptEntry> + ExactSizeIterator {
        let end = self.end - self.forgotten;
        self.entries.range(end.saturating_sub(MOST_ENTRIES)..end)
    }

    #[inline]
    fn add(&mut self, entry: KeptEntry) {
        // Between two points there is at most an answer and a line.
        if self.entries.len() >= MOST_ENTRIES + 2 * (MOST_POINTS + 1) {
            self.entries.pop_front();
            self.forgotten += 1;
        }
        self.entries.push_back(entry);
        self.end += 1;
    }
}

//! Moves the story on: starting, the player's input, and the run to the next thing that needs them.

use std::hash::{BuildHasher, RandomState};

use dialog_core::{Event, KeptLine, Refusal, RunError, Runner, Value};

use super::Playthrough;
use crate::{
    backlog::Backlog,
    command::{Mode, StageCommand},
    mixer::Channel,
    notice::Notice,
    phase::{Pace, Phase},
    stage::Stage,
};

/// The runner takes a loop around a command that waits for a patrol, not a hang. If nobody does wait for it, play
/// stops for [`SHORTEST_WAIT`] after so many, or the front end would never draw again.
const MOST_UNAWAITED_COMMANDS: usize = 100;
const SHORTEST_WAIT: f32 = 0.01;

/// How a new game or a loaded one begins, where that is not as the story or the save says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// The node to begin at.
    pub node: Option<String>,
    /// The seed of its random rolls. Without one, each new game is different. A loaded game keeps its own.
    pub seed: Option<u64>,
    /// First values, which win over `StoryInit`'s and a save's. They replace no persistent variable's stored value.
    pub variables: Vec<(String, Value)>,
}

impl Start {
    pub(super) fn set_variables(&self, runner: &mut Runner) -> Result<(), Refusal> {
        for (name, value) in &self.variables {
            runner.set_variable(name, value.clone())?;
        }
        Ok(())
    }
}

impl Playthrough {
    /// Begins a new game.
    pub fn start(&mut self) {
        // Only a node or a variable can be refused, and this names none.
        self.start_with(&Start::default()).ok();
    }

    /// Begins a new game in a given way. If that names an unknown node or variable, nothing changes.
    pub fn start_with(&mut self, start: &Start) -> Result<(), Refusal> {
        self.profile.read_progress(&mut self.runner, &mut self.notices);
        let mut runner = self.runner.clone();
        // Once before `StoryInit`, which may read the persistent ones, and once after it.
        start.set_variables(&mut runner)?;
        let seed = start.seed.unwrap_or_else(|| RandomState::new().hash_one(self.saves.now()));
        let initialised = match self.hooks.host() {
            Some(host) => host.initialise(&mut runner, seed),
            None => runner.initialise(seed, &mut ()),
        };
        start.set_variables(&mut runner)?;
        let program = self.game.program();
        let first_node = program.start().map(|node| program.node_name(node));
        if let Some(node) = start.node.as_deref().or(first_node) {
            runner.start_with(node, &[])?;
        }
        self.runner = runner;
        self.profile.note_given_values(&self.runner);
        self.clear();
        match initialised {
            Ok(()) => self.run(),
            Err(error) => self.fail(error),
        }
        self.saves.begin_playthrough(seed, 0);
        Ok(())
    }

    /// Goes to a node, with the variables and once-marks of the game so far. At the title it begins a new game.
    pub fn start_at(&mut self, node: &str) -> Result<(), Refusal> {
        if self.phase == Phase::Title {
            return self.start_with(&Start { node: Some(node.into()), ..Start::default() });
        }
        self.runner.start(node)?;
        self.backlog.forget_points();
        self.backlog.clear_page();
        self.run();
        Ok(())
    }

    /// Autosaves, stores the settings and read marks, and goes to [`Phase::Title`]. Call it before quitting.
    pub fn leave(&mut self) {
        self.autosave();
        self.runner.stop();
        self.clear();
        self.arrive(Phase::Title);
        self.saves.end_playthrough();
    }

    /// The player's click. It completes the text if that is still coming, or else turns its page, or else goes
    /// on. It ends a wait, and after the end it goes to the title.
    pub fn advance(&mut self) {
        if !self.phase.is_asking() {
            self.pace = Pace::Manual;
        }
        let was_hidden = self.stage.curtain_left() > 0.0;
        self.stage.settle();
        match self.phase {
            Phase::Line if was_hidden || !self.is_revealed() => self.typewriter.complete(),
            Phase::Line | Phase::Wait => self.turn_or_move_on(),
            Phase::Ended => self.leave(),
            Phase::Title | Phase::Menu | Phase::Prompt | Phase::Command | Phase::Failed => {}
        }
    }

    /// Goes past the line or wait in hand, however much of it has shown. A front end with no typewriter needs
    /// no other way to advance.
    #[inline]
    pub fn move_on(&mut self) {
        if self.phase == Phase::Line
            && let Some(Event::Line(line)) = self.runner.current()
        {
            self.profile.mark_read(line);
        }
        if matches!(self.phase, Phase::Line | Phase::Wait) {
            self.run();
        }
    }

    /// Picks an option of the [`menu`](Self::menu). Returns false if there is none such, or it is greyed out.
    pub fn choose(&mut self, index: usize) -> bool {
        let (Phase::Menu, Some(Event::Menu(menu))) = (self.phase, self.runner.current()) else {
            return false;
        };
        let Some(option) = menu.options().nth(index) else { return false };
        let label = option.label.keep();
        if self.runner.choose(index).is_err() {
            return false;
        }
        self.reply(label);
        true
    }

    /// Answers the [`prompt`](Self::prompt); an empty text takes its default. Returns false if there is no
    /// prompt, or the text is over 1 MiB.
    pub fn answer(&mut self, text: &str) -> bool {
        let Some(prompt) = self.prompt() else { return false };
        let typed = KeptLine::plain(if text.trim().is_empty() { &prompt.default } else { text.trim() });
        if self.runner.answer(text).is_err() {
            return false;
        }
        self.reply(typed);
        true
    }

    pub(super) fn turn_or_move_on(&mut self) {
        if self.phase == Phase::Line && self.typewriter.turn_page(self.shows_text_at_once()) {
            self.idle = 0.0;
            self.saves.note_turned_page();
        } else {
            self.move_on();
        }
    }

    fn reply(&mut self, line: KeptLine) {
        self.backlog.add_answer(line);
        self.playback.stop(Channel::Voice);
        self.run();
    }

    /// Empties the stage and forgets the past.
    pub(super) fn clear(&mut self) {
        self.stage = Stage::default();
        self.backlog = Backlog::default();
        self.pace = Pace::Manual;
        self.playback.stop_all_but_music();
    }

    /// Runs the script until it needs the player, the clock or the game.
    pub(super) fn run(&mut self) {
        self.backlog.leave_present();
        self.stage.settle();
        let mut unawaited_commands = 0;
        let mut passed_tags = 0;
        let phase = loop {
            let event = match self.hooks.host() {
                Some(host) => host.next(&mut self.runner),
                None => self.runner.next(),
            };
            match event {
                Ok(Event::Line(line)) if line.is_only_tags() && !self.stops_at_lone_tags => {
                    passed_tags += 1;
                    if passed_tags == MOST_UNAWAITED_COMMANDS {
                        self.wait = SHORTEST_WAIT;
                        break Phase::Wait;
                    }
                }
                Ok(Event::Line(_)) => {
                    self.show_line();
                    break Phase::Line;
                }
                Ok(Event::Command(command)) => {
                    self.hooks.tell(command);
                    if self.hooks.will_finish(command) {
                        break Phase::Command;
                    }
                    unawaited_commands += usize::from(command.waits());
                    match StageCommand::read(command) {
                        Some(Ok(StageCommand::Wait(seconds))) => {
                            self.wait = seconds;
                            break Phase::Wait;
                        }
                        Some(Ok(command)) => self.carry_out(&command),
                        Some(Err(error)) => self.notices.push(Notice::Command(error)),
                        None => {}
                    }
                    if unawaited_commands == MOST_UNAWAITED_COMMANDS {
                        self.wait = SHORTEST_WAIT;
                        break Phase::Wait;
                    }
                }
                Ok(Event::Menu(_)) => break Phase::Menu,
                Ok(Event::Input(_)) => break Phase::Prompt,
                Ok(Event::End) => break Phase::Ended,
                Err(error) => return self.fail(error),
            }
        };
        self.stop_at(phase);
    }

    /// Makes a line that [has only tags](dialog_core::Line::is_only_tags) a line like any other, for a game that
    /// reads them. Otherwise play passes over it, since it has nothing to show.
    pub fn stop_at_lone_tags(&mut self) {
        self.stops_at_lone_tags = true;
    }

    /// Puts the runner's line on stage. To ask the runner for it again is quicker than to copy it out of its event.
    #[inline]
    fn show_line(&mut self) {
        let Some(Event::Line(line)) = self.runner.current() else { return };
        self.stage.speak(line.speaker(), line.look());
        self.backlog.add_line(line.keep(), self.stage.scene().mode == Mode::Fullscreen);
        self.play_voice();
    }

    /// Makes a phase that the runner has reached the present one.
    #[inline]
    pub(super) fn stop_at(&mut self, phase: Phase) {
        if phase != Phase::Line {
            self.stage.speak(None, None);
        }
        let waits_for_player = match phase {
            Phase::Line | Phase::Menu | Phase::Prompt => true,
            Phase::Wait => self.wait == 0.0,
            Phase::Title | Phase::Command | Phase::Ended | Phase::Failed => false,
        };
        if waits_for_player {
            self.backlog.add_point(self.runner.snapshot(), self.stage.scene(), phase);
        }
        self.profile.note_progress();
        self.saves.note_played_step();
        self.arrive(phase);
    }

    /// Shows a phase from its beginning.
    #[inline]
    pub(super) fn arrive(&mut self, phase: Phase) {
        self.phase = phase;
        self.idle = 0.0;
        self.saves.note_unsaved_step();
        if phase == Phase::Line {
            self.typewriter.restart(self.shows_text_at_once());
        } else {
            self.typewriter.finish();
        }
        self.redraw();
        self.follow_music();
        if self.pace == Pace::Skip && !self.can_skip() {
            self.pace = Pace::Manual;
        }
    }

    fn carry_out(&mut self, command: &StageCommand) {
        let clears_page = match *command {
            StageCommand::Mode { mode, keep, .. } => mode != self.mode() || (mode != Mode::Dialogue && !keep),
            StageCommand::Scene { .. } | StageCommand::BeginCutscene | StageCommand::EndCutscene => true,
            _ => false,
        };
        if clears_page {
            self.backlog.clear_page();
        }
        if let StageCommand::Sfx(name) = command
            && self.pace != Pace::Skip
        {
            self.play(Channel::Effects, name);
        }
        self.stage.apply(command);
    }

    fn fail(&mut self, error: RunError) {
        self.error = Some(error);
        self.stop_at(Phase::Failed);
    }
}

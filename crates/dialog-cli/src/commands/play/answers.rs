//! Play that answers for itself, as the flags say.

use dialog_core::Event;
use dialog_vn::{Phase, Playthrough};

use crate::{failure::Failure, output};

/// Beyond ten for each step of the script, play that needs nobody may take this many before it counts as endless.
const SPARE_STEPS: usize = 250_000;

#[derive(clap::Args)]
pub(super) struct ScriptedAnswers {
    /// Answer menus in order, counting options from 1 as --json lists them
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = option_number)]
    choose: Vec<usize>,
    /// Answer the menus and inputs after those
    #[arg(long, value_name = "HOW")]
    auto: Option<Auto>,
    /// Answer the next input; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Vec<String>,
    /// Stop on the Nth line
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    stop_after: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Auto {
    /// The first option that can be picked
    First,
    /// Any option that can be picked, by the seed
    Random,
}

fn option_number(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().ok().filter(|number| *number > 0).ok_or("options are numbered from 1")
}

/// Ends play that would otherwise go on for ever with nobody to stop it.
pub(super) struct StepLimit {
    limit: usize,
    steps: usize,
}

impl StepLimit {
    pub(super) fn new(play: &Playthrough) -> Self {
        Self { limit: SPARE_STEPS + 10 * play.game().program().ops().len(), steps: 0 }
    }

    pub(super) fn reset(&mut self) {
        self.steps = 0;
    }

    pub(super) fn spend(&mut self, play: &Playthrough, advice: &str) -> Result<(), Failure> {
        self.steps += 1;
        if self.steps <= self.limit {
            return Ok(());
        }
        let Some(frame) = play.runner().state().frames().next() else { return Ok(()) };
        let program = play.game().program();
        let node = program.node_name(program.node_of(frame.at()));
        let message = format!(
            "the story seems to loop for ever, through `{node}`: it has not ended after {} steps",
            self.limit
        );
        Err(Failure::Diagnostics(program.place(frame.at()).error("endless", message).help(advice).into()))
    }
}

impl ScriptedAnswers {
    pub(super) fn is_given(&self) -> bool {
        !self.choose.is_empty() || !self.input.is_empty() || self.runs_on()
    }

    /// Whether it says what to do once its answers are used up.
    fn runs_on(&self) -> bool {
        self.auto.is_some() || self.stop_after.is_some()
    }

    /// Plays unseen to just after the last answer, for a player to take over.
    pub(super) fn fast_forward(&self, play: &mut Playthrough, seed: u64) -> Result<(), Failure> {
        self.follow(play, seed, !self.runs_on(), |_| Ok(()))
    }

    /// Plays until it has no answer or the story stops, and shows `watch` each thing that the story waits on.
    pub(super) fn follow(
        &self,
        play: &mut Playthrough,
        seed: u64,
        stop_when_answered: bool,
        mut watch: impl FnMut(&Playthrough) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut numbers = self.choose.iter();
        let mut inputs = self.input.iter();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut step_limit = StepLimit::new(play);
        let mut lines = 0;
        while !(stop_when_answered && numbers.len() + inputs.len() == 0) {
            watch(play)?;
            step_limit.spend(play, "give the loop a way out, or say where to stop with `--stop-after N`")?;
            match play.phase() {
                Phase::Line => {
                    lines += 1;
                    match self.stop_after {
                        Some(last) if lines == last => return Ok(()),
                        Some(_) => step_limit.reset(),
                        None => {}
                    }
                    play.move_on();
                }
                Phase::Wait | Phase::Command => go_on(play),
                Phase::Menu => match (numbers.next(), self.auto) {
                    (Some(&number), _) => {
                        pick(play, number)
                            .map_err(|why| Failure::Usage(format!("cannot `--choose {number}`: {why}")))?;
                        step_limit.reset();
                    }
                    (None, Some(auto)) => {
                        let enabled = enabled_options(play);
                        let picked = match auto {
                            Auto::First => enabled.first(),
                            Auto::Random => random.choice(&enabled),
                        };
                        if let Some(&index) = picked {
                            play.choose(index);
                        }
                    }
                    (None, None) => break,
                },
                Phase::Prompt => {
                    let text = match inputs.next() {
                        Some(text) => text,
                        None if self.auto.is_some() => "",
                        None => break,
                    };
                    if !play.answer(text) {
                        return Err(Failure::Usage("`--input` is longer than 1 MiB".into()));
                    }
                }
                Phase::Title | Phase::Ended | Phase::Failed => break,
            }
        }
        if play.phase() == Phase::Ended && numbers.len() > 0 {
            let unused = output::counted(numbers.len(), "answer");
            output::warning(format_args!("the story ended with {unused} of `--choose` left over"));
        }
        Ok(())
    }
}

/// Goes past the line, wait or command in hand. No game is here to carry a command out, so it is done at once.
pub(super) fn go_on(play: &mut Playthrough) {
    if play.phase() == Phase::Command {
        play.finish_command();
    } else {
        play.move_on();
    }
}

/// The index of each option that can be picked. This draws no text.
fn enabled_options(play: &Playthrough) -> Vec<usize> {
    let Some(Event::Menu(menu)) = play.runner().current() else { return Vec::new() };
    menu.options().enumerate().filter(|(_, option)| option.enabled).map(|(index, _)| index).collect()
}

/// Picks an option by its number from 1, or says why that cannot be done.
fn pick(play: &mut Playthrough, number: usize) -> Result<(), String> {
    let index = number.wrapping_sub(1);
    if play.choose(index) {
        return Ok(());
    }
    match play.menu().get(index) {
        Some(option) if option.hidden => Err(format!("\"{}\" is not on offer", option.text.text)),
        Some(option) => Err(format!("\"{}\" is greyed out", option.text.text)),
        None => Err(format!("the menu has {}", output::counted(play.menu().len(), "option"))),
    }
}

/// As [`pick`], counting only the options that a player sees.
pub(super) fn pick_among_seen(play: &mut Playthrough, number: usize) -> Result<(), String> {
    let seen: Vec<_> =
        (1..).zip(play.menu()).filter(|(_, option)| !option.hidden).map(|(number, _)| number).collect();
    match seen.get(number.wrapping_sub(1)) {
        Some(&number) => pick(play, number),
        None => Err(format!("the menu has {}", output::counted(seen.len(), "option"))),
    }
}

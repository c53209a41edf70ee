//! Play that answers for itself, as the flags say.

use dialog_vn::{Phase, Playthrough};

use crate::{failure::Failure, output};

/// Beyond ten for each step of the script, play that needs nobody may take this many before it counts as endless.
const SPARE_STEPS: usize = 250_000;

#[derive(clap::Args)]
pub(super) struct Route {
    /// Answer menus in order, counting the options shown from 1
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
pub(super) struct Patience {
    limit: usize,
    steps: usize,
}

impl Patience {
    pub(super) fn new(play: &Playthrough) -> Self {
        Self { limit: SPARE_STEPS + 10 * play.game().program().ops().len(), steps: 0 }
    }

    pub(super) fn reset(&mut self) {
        self.steps = 0;
    }

    pub(super) fn spend(&mut self, play: &Playthrough, advice: &str) -> Result<(), Failure> {
        self.steps += 1;
        let Some(frame) = play.runner().state().frames().next().filter(|_| self.steps > self.limit) else {
            return Ok(());
        };
        let program = play.game().program();
        let node = program.node_name(program.node_of(frame.at()));
        let message = format!(
            "the story seems to loop for ever, through `{node}`: it has not ended after {} steps",
            self.limit
        );
        Err(Failure::Diagnostics(program.place(frame.at()).error("endless", message).help(advice).into()))
    }
}

impl Route {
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
        let (mut choices, mut inputs) = (self.choose.iter(), self.input.iter());
        let (mut random, mut patience, mut lines) = (fastrand::Rng::with_seed(seed), Patience::new(play), 0);
        while !(stop_when_answered && choices.len() + inputs.len() == 0) {
            watch(play)?;
            patience.spend(play, "give the loop a way out, or say where to stop with `--stop-after N`")?;
            match play.phase() {
                Phase::Line => {
                    lines += 1;
                    match self.stop_after {
                        Some(last) if lines == last => return Ok(()),
                        Some(_) => patience.reset(),
                        None => {}
                    }
                    play.move_on();
                }
                Phase::Wait => play.move_on(),
                Phase::Menu => match (choices.next(), self.auto) {
                    (Some(&number), _) => {
                        pick(play, number)
                            .map_err(|why| Failure::Usage(format!("cannot `--choose {number}`: {why}")))?;
                        patience.reset();
                    }
                    (None, Some(auto)) => {
                        let open: Vec<_> =
                            (0..).zip(play.menu()).filter(|(_, it)| it.enabled).map(|(at, _)| at).collect();
                        let picked =
                            if let Auto::Random = auto { random.choice(&open) } else { open.first() };
                        picked.into_iter().for_each(|&index| _ = play.choose(index));
                    }
                    (None, None) => break,
                },
                Phase::Prompt => match inputs.next().map(String::as_str).or(self.auto.map(|_| "")) {
                    Some(text) if play.answer(text) => {}
                    Some(_) => return Err(Failure::Usage("`--input` is longer than 1 MiB".into())),
                    None => break,
                },
                Phase::Title | Phase::Ended | Phase::Failed => break,
            }
        }
        if play.phase() == Phase::Ended && choices.len() > 0 {
            let unused = output::counted(choices.len(), "answer");
            output::warning(format_args!("the story ended with {unused} of `--choose` left over"));
        }
        Ok(())
    }
}

/// Picks an option by its number from 1, or says why that cannot be done.
pub(super) fn pick(play: &mut Playthrough, number: usize) -> Result<(), String> {
    let index = number.wrapping_sub(1);
    if play.choose(index) {
        return Ok(());
    }
    match play.menu().get(index) {
        Some(option) => Err(format!("\"{}\" is greyed out", option.text.text)),
        None => Err(format!("the menu has {}", output::counted(play.menu().len(), "option"))),
    }
}

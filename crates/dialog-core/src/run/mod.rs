//! The one interpreter. The host pulls events from it; it reads no clock, file or system randomness.

mod calls;
mod error;
mod eval;
mod event;
pub(crate) mod fragment;
mod functions;
mod glue;
mod host;
mod line;
mod members;
mod operands;
mod operators;
mod owned;
mod quotes;
mod start;
pub(crate) mod state;
mod step;
pub(crate) mod threads;
mod upcoming;
mod variables;
mod watch;
mod wording;

use std::{collections::VecDeque, fmt, sync::Arc};

use ecow::EcoString;

pub use self::{
    calls::{CallError, Evaluation},
    error::{Fault, Refusal, RunError},
    event::{Command, Event, Menu, MenuOption, Prompt},
    host::Host,
    line::{KeptLine, Line},
    owned::{OwnedCommand, OwnedEvent, OwnedLine, OwnedNode, OwnedOption},
    state::{Change, Frame, ScriptId, State},
    threads::Stack,
    upcoming::Upcoming,
};
pub(crate) use self::{line::Kept, variables::check_value};
use self::{
    state::{Offer, Status},
    step::{Machine, Work},
    variables::read,
    wording::Wording,
};
use crate::{
    catalog::Language,
    names::composed,
    program::{CommandId, NodeId, Op, OpId, Program},
    sparse_vec::SparseVec,
    text::StyledText,
    translation::Translations,
    value::Value,
    vocabulary::split_words,
};

type Function = Arc<dyn Fn(&[Value]) -> Result<Value, String> + Send + Sync>;
type Functions = foldhash::HashMap<EcoString, Function>;

/// Plays a [`Program`], one [`Event`] at a time. The [crate's front page](crate) shows the loop.
#[derive(Clone)]
pub struct Runner {
    pub(crate) program: Arc<Program>,
    pub(crate) state: State,
    pub(crate) persistent: SparseVec<Option<Value>>,
    language: Language,
    translations: Arc<Translations>,
    functions: Functions,
    watchers: Vec<watch::Watcher>,
    work: Work,
    /// The commands of `StoryInit` or an `onload` node that the host has yet to be given.
    pub(crate) opening: VecDeque<(CommandId, Vec<Value>)>,
}

impl Runner {
    /// Runs to the next event.
    #[inline]
    #[expect(
        clippy::should_implement_trait,
        reason = "events borrow from the runner, which an iterator's cannot"
    )]
    pub fn next(&mut self) -> Result<Event<'_>, RunError> {
        self.next_with(&mut ())
    }

    /// As [`next`](Self::next), with a host to ask for functions and random draws.
    #[inline]
    pub fn next_with(&mut self, host: &mut (impl Host + ?Sized)) -> Result<Event<'_>, RunError> {
        match self.advance::<false>(host)? {
            Some(command) => Ok(self.command(command)),
            None => Ok(self.waiting_event()),
        }
    }

    /// As [`next_with`](Self::next_with), but does one thing only, for tools that watch a story closely: it goes
    /// past the waiting line, runs one op, or gathers one menu. There may be no event yet.
    #[inline]
    pub fn step_with(&mut self, host: &mut (impl Host + ?Sized)) -> Result<Option<Event<'_>>, RunError> {
        match self.advance::<true>(host)? {
            Some(command) => Ok(Some(self.command(command))),
            None => Ok(self.current()),
        }
    }

    /// Runs on, and returns the command that it stopped at, if any.
    #[inline]
    fn advance<const ONE: bool>(
        &mut self,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Option<CommandId>, RunError> {
        if let Some((command, values)) = self.opening.pop_front() {
            self.work.values = values;
            return Ok(Some(command));
        }
        let cursor = &mut self.state.cursor;
        let repeats = std::mem::take(&mut cursor.repeats);
        let has_left_line = !repeats && cursor.leave_line();
        if (ONE && has_left_line) || !matches!(cursor.status, Status::Ready) {
            return Ok(None);
        }
        let command = self.machine(host).run_ops::<ONE>().map_err(|fault| self.fail(fault));
        if !self.watchers.is_empty() {
            self.tell_watchers();
        }
        command
    }

    /// The line, menu or prompt that the current script waits on, or its end. Between those there is none.
    #[inline]
    pub fn current(&self) -> Option<Event<'_>> {
        if matches!(self.state.cursor.status, Status::Ready) { None } else { Some(self.waiting_event()) }
    }

    #[inline(always)]
    fn waiting_event(&self) -> Event<'_> {
        let cursor = &self.state.cursor;
        let at = cursor.frame.at;
        match (&cursor.status, &cursor.joined) {
            (Status::Line(args), None) => Event::Line(Line::new(self, at, args)),
            (Status::Line(_) | Status::Unfinished, Some(joined)) => Event::Line(Line::joined(self, joined)),
            (Status::Options(_) | Status::Links, _) => {
                Event::Menu(Menu { runner: self, offers: self.offers() })
            }
            (Status::Input(args, default_args), _) => {
                Event::Input(Prompt { question: Line::new(self, at, args), default_args })
            }
            (Status::Ended | Status::Ready | Status::Unfinished, _) => Event::End,
        }
    }

    /// Picks an option of the waiting menu, counted from 0 among those shown.
    pub fn choose(&mut self, index: usize) -> Result<(), Refusal> {
        let offers = self.offers();
        if offers.is_empty() {
            return Err(Refusal::NoMenu);
        }
        let &Offer { op, enabled, ref kept, .. } =
            offers.get(index).ok_or(Refusal::NoSuchOption(offers.len()))?;
        let kept = kept.clone();
        let choice = self.program.op(op).operands().choice.filter(|_| enabled).ok_or(Refusal::Disabled)?;
        let choice = self.program.choice(choice);
        let cursor = &mut self.state.cursor;
        if matches!(std::mem::replace(&mut cursor.status, Status::Ready), Status::Links) {
            if choice.stays {
                cursor.frame.links.remove(index);
            } else {
                cursor.frame.links.clear();
            }
            let own = cursor.frame.own_op();
            cursor.frame.home = (self.program.node_of(own) != self.program.node_of(op)).then_some(own);
        }
        cursor.take_up_offerer(index);
        self.state.enter_option(&self.program, op, &kept);
        Ok(())
    }

    /// Answers the waiting prompt. The text is trimmed, and an empty one stands for the prompt's default.
    pub fn answer(&mut self, text: &str) -> Result<(), Refusal> {
        let Some(Event::Input(prompt)) = self.current() else { return Err(Refusal::NoInput) };
        let Op::Input { variable, .. } = self.program.op(self.state.cursor.frame.at) else {
            return Err(Refusal::NoInput);
        };
        let default = prompt.default_answer();
        let value = Value::from(if text.trim().is_empty() { &*default } else { text.trim() });
        check_value(&value)?;
        self.machine(&mut ()).write(variable, value);
        self.state.cursor.pass();
        Ok(())
    }

    /// The passage on screen: the innermost node that is neither included nor a widget. Its program has its
    /// [name](Program::node_name) and [tags](Program::node_tags).
    pub fn node(&self) -> Option<NodeId> {
        self.state.on_screen(&self.program)
    }

    /// This moment of play, without copying it.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// A copy of this moment of play, to [`rewind`](Self::rewind) to.
    #[inline]
    pub fn snapshot(&self) -> State {
        self.state.clone()
    }

    /// Goes back to a snapshot of this program, and refuses any other's. The next step gives the line that was
    /// waiting then once more. Persistent variables stay as they are.
    pub fn rewind(&mut self, snapshot: &State) -> Result<(), Refusal> {
        if !self.program.owns(snapshot.program) {
            return Err(Refusal::OtherProgram);
        }
        self.set_state(snapshot);
        Ok(())
    }

    pub(crate) fn set_state(&mut self, snapshot: &State) {
        self.state.clone_from(snapshot);
        self.state.program = self.program.id();
        self.state.cursor.repeats = true;
        self.work.end_silence();
        self.opening.clear();
    }

    /// The program being played.
    #[inline]
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The language that texts are drawn in.
    pub fn language(&self) -> &Language {
        &self.language
    }

    /// Draws every text from now on in another language, waiting and kept lines included. Its translations are
    /// all found and read now, which takes time in proportion to the story.
    pub fn set_language(&mut self, language: impl Into<Language>) {
        self.language = language.into();
        self.translations = Arc::new(Translations::new(&self.program, &self.language));
    }

    /// Provides a function that the [`Declarations`](crate::Declarations) promise. An `Err` is a run-time error.
    pub fn define(
        &mut self,
        name: &str,
        function: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) {
        self.functions.insert(name.into(), Arc::new(function));
    }

    /// The glossary's entry for a term, in the runner's language.
    pub fn glossary(&self, term: &str) -> Option<StyledText> {
        let tables = &self.program.tables;
        let &(_, text) =
            tables.glossary.iter().find(|(name, _)| composed(tables.str(*name)) == composed(term))?;
        let grammar: Vec<_> = tables.grammar.iter().map(|&variable| self.value_of(variable)).collect();
        let own = std::iter::repeat_n(Value::from(""), tables.details(text).args.len as usize);
        Some(Wording { runner: self, text, args: &own.chain(grammar).collect::<Vec<_>>() }.styled())
    }

    #[inline]
    pub(crate) fn machine<'r, H: Host + ?Sized>(&'r mut self, host: &'r mut H) -> Machine<'r, H> {
        let Self { program, state, persistent, work, functions, .. } = self;
        Machine { program, state, persistent, held: None, work, functions, is_looking_ahead: false, host }
    }

    #[inline]
    fn wording<'a>(&'a self, op: OpId, args: &'a [Value]) -> Option<Wording<'a>> {
        Some(Wording { runner: self, text: self.program.text_of(op)?, args })
    }

    #[inline]
    fn offers(&self) -> &[Offer] {
        match &self.state.cursor.status {
            Status::Options(offers) => offers,
            Status::Links => &self.state.cursor.frame.links,
            Status::Ready | Status::Line(_) | Status::Unfinished | Status::Input(..) | Status::Ended => &[],
        }
    }

    #[inline]
    fn command(&mut self, command: CommandId) -> Event<'_> {
        let Work { values, args, .. } = &mut self.work;
        let signature = self.program.signature(command);
        if signature.is_free() {
            *args = split_words(values.first().and_then(Value::as_text).unwrap_or_default());
            let (name, args) = args.split_first().map_or(("", &[][..]), |(name, args)| (name, args));
            *values = args.iter().cloned().map(Value::from).collect();
            return Event::Command(Command { name, args, values, signature });
        }
        args.clear();
        args.extend(values.iter().map(Value::printed));
        Event::Command(Command { name: signature.name(), args, values, signature })
    }

    fn error(&self, fault: Fault) -> RunError {
        RunError { fault, place: Box::new(self.program.place(self.state.cursor.frame.at)) }
    }

    /// Reports a fault. A menu that it cut short is dropped, so that another try gathers it whole.
    #[cold]
    fn fail(&mut self, fault: Fault) -> RunError {
        let error = self.error(fault);
        let cursor = &mut self.state.cursor;
        // The fault may be inside a widget that one of the menu's options has called.
        while matches!(cursor.status, Status::Options(_))
            && self.program.start_of_menu(cursor.frame.at) == cursor.frame.at
            && let Some(caller) = cursor.callers.pop()
        {
            cursor.frame = caller;
        }
        cursor.frame.at = self.program.start_of_menu(cursor.frame.at);
        cursor.status = Status::Ready;
        error
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("program", &self.program)
            .field("current", &self.current())
            .finish_non_exhaustive()
    }
}

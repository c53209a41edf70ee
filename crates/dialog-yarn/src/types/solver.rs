//! Keeps track of which things have to be of one type, until something says which.

/// One of Yarn's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Bool,
    Number,
    Text,
    /// The enum at this position.
    Enum(usize),
}

/// A type that may not be known yet.
#[derive(Clone, Copy)]
pub(super) enum Guess {
    Known(Kind),
    /// Whatever this slot turns out to hold.
    Open(Slot),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot(usize);

#[derive(Clone, Copy)]
enum Content {
    Empty,
    /// It may stay unknown, since the game or an earlier error accounts for that.
    Excused,
    Kind(Kind),
    SameAs(Slot),
}

#[derive(Default)]
pub(super) struct Solver {
    slots: Vec<Content>,
}

impl Solver {
    pub(super) fn unknown(&mut self) -> Guess {
        self.slots.push(Content::Empty);
        Guess::Open(Slot(self.slots.len() - 1))
    }

    /// The type of something that has been reported, which then causes no other errors.
    pub(super) fn faulty(&mut self) -> Guess {
        let guess = self.unknown();
        self.excuse(guess);
        guess
    }

    /// Lets a type stay unknown.
    pub(super) fn excuse(&mut self, guess: Guess) {
        if let Guess::Open(slot) = self.settled(guess) {
            self.slots[slot.0] = Content::Excused;
        }
    }

    pub(super) fn is_excused(&mut self, guess: Guess) -> bool {
        matches!(self.settled(guess), Guess::Open(slot) if matches!(self.slots[slot.0], Content::Excused))
    }

    pub(super) fn kind(&mut self, guess: Guess) -> Option<Kind> {
        if let Guess::Known(kind) = self.settled(guess) { Some(kind) } else { None }
    }

    /// Makes two types one. If they are known to differ, it returns them.
    pub(super) fn unite(&mut self, one: Guess, other: Guess) -> Result<(), (Kind, Kind)> {
        match (self.settled(one), self.settled(other)) {
            (Guess::Known(one), Guess::Known(other)) if one != other => return Err((one, other)),
            (Guess::Known(_), Guess::Known(_)) => {}
            (Guess::Open(slot), Guess::Known(kind)) | (Guess::Known(kind), Guess::Open(slot)) => {
                self.slots[slot.0] = Content::Kind(kind);
            }
            (Guess::Open(one), Guess::Open(other)) if one == other => {}
            (Guess::Open(one), Guess::Open(other)) => {
                if matches!(self.slots[one.0], Content::Excused) {
                    self.slots[other.0] = Content::Excused;
                }
                self.slots[one.0] = Content::SameAs(other);
            }
        }
        Ok(())
    }

    /// A type's kind, or else the slot that stands for all those that it is one with.
    fn settled(&mut self, guess: Guess) -> Guess {
        let Guess::Open(mut slot) = guess else { return guess };
        while let Content::SameAs(next) = self.slots[slot.0] {
            // Each look shortens the way for the next.
            if let further @ Content::SameAs(_) = self.slots[next.0] {
                self.slots[slot.0] = further;
            }
            slot = next;
        }
        if let Content::Kind(kind) = self.slots[slot.0] { Guess::Known(kind) } else { Guess::Open(slot) }
    }
}

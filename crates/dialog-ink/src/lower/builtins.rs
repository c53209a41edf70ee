//! ink's own functions.

use dialog_core::{
    program::{FlagFunction, Function, Loose},
    story::{Expr, ExprKind, Statement},
};

use super::{Lowerer, exprs::unmarked, variables::flags};
use crate::syntax;

#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Computed(Function),
    Turns,
    TurnsSince,
    ReadCount,
}

/// The name of each, how many arguments it takes, and what it is.
pub(crate) const BUILT_IN_FUNCTIONS: [(&str, usize, Meaning); 21] = [
    ("CHOICE_COUNT", 0, Meaning::Computed(Function::Offered)),
    ("TURNS", 0, Meaning::Turns),
    ("TURNS_SINCE", 1, Meaning::TurnsSince),
    ("READ_COUNT", 1, Meaning::ReadCount),
    ("RANDOM", 2, Meaning::Computed(Function::Random)),
    ("SEED_RANDOM", 1, Meaning::Computed(Function::Seed)),
    ("MIN", 2, loose(Loose::Min)),
    ("MAX", 2, loose(Loose::Max)),
    ("POW", 2, loose(Loose::Pow)),
    ("FLOOR", 1, loose(Loose::Floor)),
    ("CEILING", 1, loose(Loose::Ceiling)),
    ("INT", 1, loose(Loose::Int)),
    ("FLOAT", 1, loose(Loose::Float)),
    ("LIST_ALL", 1, of_flags(FlagFunction::All)),
    ("LIST_INVERT", 1, of_flags(FlagFunction::Others)),
    ("LIST_MIN", 1, of_flags(FlagFunction::Lowest)),
    ("LIST_MAX", 1, of_flags(FlagFunction::Highest)),
    ("LIST_RANGE", 3, of_flags(FlagFunction::Range)),
    ("LIST_RANDOM", 1, of_flags(FlagFunction::Random)),
    ("LIST_COUNT", 1, of_flags(FlagFunction::Count)),
    ("LIST_VALUE", 1, of_flags(FlagFunction::Number)),
];

const fn loose(function: Loose) -> Meaning {
    Meaning::Computed(Function::Loose(function))
}

const fn of_flags(function: FlagFunction) -> Meaning {
    Meaning::Computed(Function::Flags(function))
}

/// Whether a name is that of a built-in function that needs no statement, and can be worked out twice.
pub(super) fn is_pure(name: &str) -> bool {
    BUILT_IN_FUNCTIONS.iter().any(|&(own, _, meaning)| match meaning {
        Meaning::Computed(function) => own == name && !function.rolls() && function != Function::Seed,
        Meaning::Turns => own == name,
        Meaning::TurnsSince | Meaning::ReadCount => false,
    })
}

impl<'s> Lowerer<'_, 's> {
    /// Lowers a call, if it is of a built-in function.
    pub(super) fn call_built_in(
        &mut self,
        name: &'s str,
        args: &[syntax::Expr<'s>],
        written: &'s str,
        out: &mut Vec<Statement>,
    ) -> Option<Expr> {
        let &(_, count, meaning) = BUILT_IN_FUNCTIONS.iter().find(|(own, ..)| *own == name)?;
        if !self.check_argument_count(name, count, args.len(), written) {
            return Some(ExprKind::Error.into());
        }
        let function = match meaning {
            Meaning::Computed(function) => function,
            Meaning::Turns => return Some(super::turns::turns()),
            Meaning::TurnsSince | Meaning::ReadCount => {
                return Some(self.ask_about_place(name, args.first()?, written, out));
            }
        };
        let mut call = Expr::builtin(function, self.exprs(args, out).into_iter().map(unmarked).collect());
        if !is_pure(name) {
            self.park(&mut call, written, out);
        }
        Some(call)
    }

    /// `List(2)` is that list's item with the value 2, and `List()` is none of its items.
    pub(super) fn item_by_number(
        &mut self,
        list: &'s str,
        args: &[syntax::Expr<'s>],
        written: &'s str,
        out: &mut Vec<Statement>,
    ) -> Expr {
        let Some(number) = args.first() else { return flags([list.into()]) };
        self.check_argument_count(list, 1, args.len(), written);
        Expr::builtin(
            Function::Flags(FlagFunction::Numbered),
            vec![Expr::literal(list), self.expr(number, out)],
        )
    }
}

//! The functions of numbers.

use crate::{
    number,
    program::Math,
    run::{
        Fault,
        operands::{self, Args, finite},
    },
    value::Value,
};

pub(super) fn compute(function: Math, args: Args<'_>) -> Result<Value, Fault> {
    let first = args.number(0)?;
    let shown = || number::shown(first);
    finite(match function {
        Math::Min | Math::Max => {
            let mut best = first;
            for other in args.others() {
                let other = operands::number(other)?;
                best = if function == Math::Min { best.min(other) } else { best.max(other) };
            }
            best
        }
        // Halves go up, as they do in Twine.
        Math::Round if shown().fract() == -0.5 => shown().ceil(),
        Math::Round => shown().round(),
        Math::RoundToEven => {
            let places = args.others().first().map_or(Ok(0.0), operands::number)?;
            let scale = 10_f64.powi(places.clamp(0.0, 15.0) as i32);
            number::divide(number::shown(number::multiply(first, scale)).round_ties_even(), scale)
        }
        Math::Floor => shown().floor(),
        Math::Ceil => shown().ceil(),
        Math::Trunc => shown().trunc(),
        Math::Abs => first.abs(),
        Math::Sign if first == 0.0 => 0.0,
        Math::Sign => first.signum(),
        Math::Clamp => first.max(args.number(1)?).min(args.number(2)?),
        Math::Sqrt => first.sqrt(),
        // The last digit of these differs between systems, and a save has to play the same on each.
        Math::Pow => number::shown(first.powf(args.number(1)?)),
        Math::Exp => number::shown(first.exp()),
        Math::Log if first == 0.0 => return Err(Fault::NoResult),
        Math::Log => number::shown(first.ln()),
        Math::Sin => number::shown(first.sin()),
        Math::Cos => number::shown(first.cos()),
    })
}

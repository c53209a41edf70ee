//! A story's arithmetic, which comes out as it does on paper.
//!
//! A number is an `f64`, and stands for the fraction that it is nearest to: `0.1` is one tenth, and the result of
//! `1 / 3` is one third. Each operation is done exactly on those fractions, so errors do not add up. Numbers
//! that are no such fraction, as after twenty years of interest, are computed as floats. All are shown and
//! compared to 15 digits.
//!
//! ```
//! use dialog_core::number;
//!
//! assert_eq!(number::add(0.1, 0.2), 0.3);
//! assert_eq!(number::multiply(number::divide(1.0, 49.0), 49.0), 1.0);
//! assert!(number::compare(0.1 + 0.2, 0.3).is_eq());
//! ```

use std::cmp::Ordering;

/// Whole numbers are exact up to here.
const EXACT: f64 = 9_007_199_254_740_992.0;
/// The least number with 16 digits. Every decimal of up to 15 has a float of its own.
const SIXTEEN_DIGITS: f64 = 1e15;
/// The most decimal places that are followed exactly. With more, a product of two could overflow an `i128`.
const MOST_PLACES: u32 = 18;
/// The largest product of a simple fraction's two parts. Larger fractions lie so close together that some would
/// share a float with a long decimal.
const SIMPLE: f64 = 1e11;

/// `left + right`.
#[inline]
pub fn add(left: f64, right: f64) -> f64 {
    exactly(left, right, |a, b| Fraction {
        top: a.top * b.bottom + b.top * a.bottom,
        bottom: a.bottom * b.bottom,
    })
    .unwrap_or(left + right)
}

/// `left - right`.
#[inline]
pub fn subtract(left: f64, right: f64) -> f64 {
    add(left, -right)
}

/// `left * right`.
#[inline]
pub fn multiply(left: f64, right: f64) -> f64 {
    exactly(left, right, |a, b| Fraction { top: a.top * b.top, bottom: a.bottom * b.bottom })
        .unwrap_or(left * right)
}

/// `left / right`, which is not finite if `right` is 0.
#[inline]
pub fn divide(left: f64, right: f64) -> f64 {
    exactly(left, right, |a, b| Fraction { top: a.top * b.bottom, bottom: a.bottom * b.top })
        .unwrap_or(left / right)
}

/// `left % right`, which has the sign of `left`, and is not finite if `right` is 0.
#[inline]
pub fn remainder(left: f64, right: f64) -> f64 {
    if right == 0.0 {
        return f64::NAN;
    }
    // The remainder of floats is a slow loop.
    if left > 0.0 && left == f64::from(left as u32) && right == f64::from(right as u32) {
        return f64::from(left as u32 % right as u32);
    }
    exactly(left, right, |a, b| Fraction {
        top: (a.top * b.bottom) % (b.top * a.bottom),
        bottom: a.bottom * b.bottom,
    })
    .unwrap_or_else(|| left % right)
}

/// The order of two numbers. Those that are shown alike are equal.
#[inline]
pub fn compare(left: f64, right: f64) -> Ordering {
    let is_close = left != right && (left - right).abs() <= left.abs() * 1e-13;
    let order = if is_close { shown(left).partial_cmp(&shown(right)) } else { left.partial_cmp(&right) };
    order.unwrap_or(Ordering::Equal)
}

/// The number that a reader sees: this one, to 15 digits. One with that many before the point stays as it is.
#[inline]
pub fn shown(number: f64) -> f64 {
    if is_whole(number) || number.abs() >= SIXTEEN_DIGITS / 10.0 {
        return number;
    }
    format!("{number:.14e}").parse().unwrap_or(number)
}

#[inline]
fn is_whole(number: f64) -> bool {
    number == number as i64 as f64
}

/// Does an operation on fractions, unless floats do as well or a number is no fraction.
#[inline]
fn exactly(left: f64, right: f64, operation: fn(Fraction, Fraction) -> Fraction) -> Option<f64> {
    if is_whole(left) && is_whole(right) {
        return None;
    }
    Some(operation(Fraction::of(left)?, Fraction::of(right)?).to_float())
}

#[derive(Clone, Copy)]
struct Fraction {
    top: i128,
    bottom: i128,
}

impl Fraction {
    fn of(number: f64) -> Option<Self> {
        if !number.is_finite() || number.abs() > EXACT {
            return None;
        }
        if is_whole(number) {
            return Some(Self { top: number as i128, bottom: 1 });
        }
        // A save or the game's code may hand in a number that float arithmetic left a hair off.
        Self::simple(number).or_else(|| Self::decimal(number)).or_else(|| Self::simple(shown(number)))
    }

    /// Tries the ever closer fractions that a continued fraction gives. For 0.3 they are 0/1, 1/3 and 3/10.
    fn simple(number: f64) -> Option<Self> {
        let mut top = 1.0;
        let mut bottom = 0.0;
        let mut earlier_top = 0.0;
        let mut earlier_bottom = 1.0;
        let mut rest = number.abs();
        loop {
            let whole = rest.floor();
            let next_top = whole * top + earlier_top;
            let next_bottom = whole * bottom + earlier_bottom;
            earlier_top = std::mem::replace(&mut top, next_top);
            earlier_bottom = std::mem::replace(&mut bottom, next_bottom);
            if !whole.is_finite() || top * bottom > SIMPLE {
                return None;
            }
            if top / bottom == number.abs() {
                return Some(Self { top: top.copysign(number) as i128, bottom: bottom as i128 });
            }
            rest = 1.0 / (rest - whole);
        }
    }

    /// The decimal of up to 15 digits that has this float.
    fn decimal(number: f64) -> Option<Self> {
        for places in 1..=MOST_PLACES {
            let bottom = 10_i64.pow(places);
            let top = (number * bottom as f64).round();
            if top.abs() >= SIXTEEN_DIGITS {
                break;
            }
            if top / bottom as f64 == number {
                return Some(Self { top: top as i128, bottom: bottom.into() });
            }
        }
        None
    }

    /// Dividing two exact floats gives the nearest one, so a large fraction is first put in its lowest terms.
    fn to_float(self) -> f64 {
        let mut common = 1;
        if self.top.abs().max(self.bottom.abs()) > EXACT as i128 {
            common = greatest_common_divisor(self.top.abs(), self.bottom.abs());
        }
        (self.top / common) as f64 / (self.bottom / common) as f64
    }
}

fn greatest_common_divisor(mut larger: i128, mut smaller: i128) -> i128 {
    while smaller != 0 {
        let rest = larger % smaller;
        larger = smaller;
        smaller = rest;
    }
    larger
}

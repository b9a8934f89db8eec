//! Exact fractions, so that `1 / 3 * 3` is 1 and exact halves are rounded correctly.

use std::cmp::Ordering;

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, Signed, Zero};

const MAX_BITS: u64 = 1 << 14;

type CallResult = Result<Fraction, &'static str>;

#[derive(Clone, Debug)]
pub(super) struct Fraction {
    numerator: BigInt,
    /// Always positive.
    denominator: BigInt,
}

impl From<&BigDecimal> for Fraction {
    fn from(decimal: &BigDecimal) -> Self {
        let digits = decimal.fractional_digit_count().max(0);
        Self {
            numerator: decimal.with_scale(digits).into_bigint_and_scale().0,
            denominator: BigInt::from(10).pow(digits as u32),
        }
    }
}

impl Fraction {
    fn new(numerator: BigInt, denominator: BigInt) -> CallResult {
        if denominator.is_zero() {
            return Err("it divides by zero");
        }
        if numerator.bits().max(denominator.bits()) > MAX_BITS {
            return Err("a number grows too large");
        }
        Ok(Self {
            numerator: numerator * denominator.signum(),
            denominator: denominator.abs(),
        })
    }

    pub(super) fn negate(&self) -> CallResult {
        Self::new(-&self.numerator, self.denominator.clone())
    }

    pub(super) fn add(&self, other: &Self) -> CallResult {
        Self::new(
            &self.numerator * &other.denominator + &other.numerator * &self.denominator,
            &self.denominator * &other.denominator,
        )
    }

    pub(super) fn subtract(&self, other: &Self) -> CallResult {
        self.add(&other.negate()?)
    }

    pub(super) fn multiply(&self, other: &Self) -> CallResult {
        Self::new(
            &self.numerator * &other.numerator,
            &self.denominator * &other.denominator,
        )
    }

    pub(super) fn divide(&self, other: &Self) -> CallResult {
        Self::new(
            &self.numerator * &other.denominator,
            &self.denominator * &other.numerator,
        )
    }

    pub(super) fn divide_floor(&self, other: &Self) -> CallResult {
        Self::new(self.divide(other)?.floor(), 1.into())
    }

    /// The remainder with the sign of the divisor.
    pub(super) fn modulo(&self, other: &Self) -> CallResult {
        self.subtract(&self.divide_floor(other)?.multiply(other)?)
    }

    fn floor(&self) -> BigInt {
        let was_rounded_up = (&self.numerator % &self.denominator).is_negative();
        &self.numerator / &self.denominator - u8::from(was_rounded_up)
    }

    /// Rounds half to even.
    pub(super) fn round(&self, digits: u32) -> BigDecimal {
        let scaled = Self {
            numerator: &self.numerator * BigInt::from(10).pow(digits),
            denominator: self.denominator.clone(),
        };
        let floor = scaled.floor();
        let twice_the_rest = (scaled.numerator - &floor * &scaled.denominator) * 2_u8;
        let goes_up = match twice_the_rest.cmp(&scaled.denominator) {
            Ordering::Less => false,
            Ordering::Equal => floor.bit(0),
            Ordering::Greater => true,
        };
        BigDecimal::new(floor + u8::from(goes_up), digits.into())
    }
}

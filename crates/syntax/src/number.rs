//! Exact decimal numbers.

use std::fmt;
use std::num::NonZeroU64;
use std::ops::Neg;
use std::str::FromStr;

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive, Zero};
use serde_json::Value;

/// The most digits that a [`Number`] has on either side of its point.
///
/// Without a bound, the eleven characters `1e999999999` would take a gigabyte to print.
pub const MAX_DIGITS: usize = 1000;

/// The number of digits kept of a non-terminating quotient. Terraform's 512-bit floats have about
/// as many.
const QUOTIENT_DIGITS: NonZeroU64 = NonZeroU64::new(154).expect("not zero");

/// A decimal number that never passes through a float.
///
/// It prints in plain digits, with no exponent and no needless zeros.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(BigDecimal);

/// Why a text is not a valid [`Number`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    /// The text is not a decimal number such as `12`, `-.5` or `1e3`.
    #[error("not a number")]
    Malformed,
    /// It needs more than [`MAX_DIGITS`].
    #[error("a number with more than {MAX_DIGITS} digits before or after its point")]
    OutOfRange,
}

impl Number {
    /// The value of a JSON number.
    pub fn from_json(number: &serde_json::Number) -> Result<Self, NumberError> {
        number.as_str().parse()
    }

    /// The number as JSON.
    pub fn to_json(&self) -> Value {
        let number = self.to_string().parse();
        Value::Number(number.expect("plain digits are a JSON number"))
    }

    /// Whether it has no fraction.
    pub fn is_integer(&self) -> bool {
        self.0.is_integer()
    }

    /// The number, if it is an integer that fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.0.to_i64().filter(|_| self.is_integer())
    }

    /// The sum, unless it is out of range.
    pub fn checked_add(&self, other: &Self) -> Option<Self> {
        Self::bounded(&self.0 + &other.0)
    }

    /// The difference, unless it is out of range.
    pub fn checked_sub(&self, other: &Self) -> Option<Self> {
        Self::bounded(&self.0 - &other.0)
    }

    /// The product, unless it is out of range.
    pub fn checked_mul(&self, other: &Self) -> Option<Self> {
        Self::bounded(&self.0 * &other.0)
    }

    /// The quotient to 154 significant digits, unless it is out of range or `other` is zero.
    pub fn checked_div(&self, other: &Self) -> Option<Self> {
        if other.is_zero() {
            return None;
        }
        let (dividend, dividend_scale) = self.0.as_bigint_and_scale();
        let (divisor, divisor_scale) = other.0.as_bigint_and_scale();
        let shift = u32::try_from(QUOTIENT_DIGITS.get() + other.0.digits() + 1).ok()?;
        let digits = &*dividend * BigInt::from(10).pow(shift) / &*divisor;
        let quotient = BigDecimal::new(digits, dividend_scale - divisor_scale + i64::from(shift));
        Self::bounded(quotient.with_precision_round(QUOTIENT_DIGITS, RoundingMode::HalfEven))
    }

    /// The remainder, with the sign of `self`, unless `other` is zero.
    pub fn checked_rem(&self, other: &Self) -> Option<Self> {
        if other.is_zero() {
            return None;
        }
        Self::bounded(&self.0 % &other.0)
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    fn bounded(number: BigDecimal) -> Option<Self> {
        let number = number.normalized();
        in_range(number.digits(), number.fractional_digit_count()).then_some(Self(number))
    }
}

/// Whether `digits` digits, of which `scale` are after the point, are within [`MAX_DIGITS`].
fn in_range(digits: u64, scale: i64) -> bool {
    let limit = MAX_DIGITS as i128;
    i128::from(scale) <= limit && i128::from(digits) - i128::from(scale) <= limit
}

/// Reads forms such as `12`, `+1.`, `-.5` and `1e3`.
impl FromStr for Number {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = without_sign(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = [whole, fraction].concat();
        if !is_digits(&digits) || !is_digits(without_sign(exponent)) {
            return Err(NumberError::Malformed);
        }
        let significant = digits.trim_matches('0');
        if significant.is_empty() {
            return Ok(Self::from(0));
        }
        let trailing_zeros = digits.len() - digits.trim_end_matches('0').len();
        let exponent: i32 = exponent.parse().map_err(|_| NumberError::OutOfRange)?;
        let scale = fraction.len() as i64 - trailing_zeros as i64 - i64::from(exponent);
        if !in_range(significant.len() as u64, scale) {
            return Err(NumberError::OutOfRange);
        }
        let digits = significant.parse().map_err(|_| NumberError::Malformed)?;
        let number = Self(BigDecimal::new(digits, scale));
        Ok(if text.starts_with('-') {
            -number
        } else {
            number
        })
    }
}

pub(crate) fn without_sign(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl From<i64> for Number {
    fn from(number: i64) -> Self {
        Self(number.into())
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write_plain_string(formatter)
    }
}

/// Whether two values are the same, however their numbers are spelled: `[1.0]` equals `[1]`.
pub fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => {
            left == right
                || Number::from_json(left).is_ok_and(|left| Number::from_json(right) == Ok(left))
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| equal(a, b))
        }
        (Value::Object(left), Value::Object(right)) => {
            let is_in_right = |(key, a)| right.get::<String>(key).is_some_and(|b| equal(a, b));
            left.len() == right.len() && left.iter().all(is_in_right)
        }
        _ => left == right,
    }
}

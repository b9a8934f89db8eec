//! Arithmetic functions. Only the final result is rounded.

mod formula;
mod fraction;

use bigdecimal::BigDecimal;
use serde_json::{Map, Value};

use self::formula::Formula;
use self::fraction::Fraction;
use super::{CallError, CallResult, Context, collection, items, text};
use crate::base::json;

const MAX_ROUNDING_DIGITS: i64 = 100;

fn decimals(list: &[Value]) -> Option<Vec<BigDecimal>> {
    list.iter()
        .map(|item| json::decimal(item.as_number()?))
        .collect()
}

pub(super) fn add(arguments: &Value, context: Context<'_>) -> CallResult {
    let summands = items(arguments);
    if summands.contains(&Value::Null) {
        Ok(Value::Null)
    } else if let Some(numbers) = decimals(summands) {
        Ok(json::number(&numbers.iter().sum()).into())
    } else if summands.iter().all(Value::is_array) {
        collection::list_merge(arguments, context)
    } else if summands.iter().all(Value::is_object) {
        let entries = summands
            .iter()
            .filter_map(Value::as_object)
            .flat_map(Map::clone);
        Ok(entries.collect())
    } else {
        Err("the arguments must be all numbers, all lists or all maps".into())
    }
}

pub(super) fn min(list: &Value, _: Context<'_>) -> CallResult {
    extreme(items(list), |numbers| numbers.iter().min())
}

pub(super) fn max(list: &Value, _: Context<'_>) -> CallResult {
    extreme(items(list), |numbers| numbers.iter().max())
}

fn extreme(list: &[Value], pick: fn(&[BigDecimal]) -> Option<&BigDecimal>) -> CallResult {
    if list.contains(&Value::Null) {
        return Ok(Value::Null);
    }
    let numbers = decimals(list).ok_or("the items must be numbers")?;
    Ok(pick(&numbers).map(json::number).into())
}

fn operands(list: &Value) -> Result<Vec<BigDecimal>, CallError> {
    let operand = |item: &Value| match item {
        Value::Null => Some(0.into()),
        other => json::numeric(other),
    };
    let operands: Option<_> = items(list).iter().map(operand).collect();
    Ok(operands.ok_or("the items must be numbers, or strings that hold one")?)
}

fn rounded(exact: &Fraction, digits: &Value) -> CallResult {
    let digits = json::integer(digits)
        .filter(|digits| *digits <= MAX_ROUNDING_DIGITS)
        .ok_or_else(|| format!("the digits must be an integer up to {MAX_ROUNDING_DIGITS}"))?;
    let result = match u32::try_from(digits) {
        Ok(0) | Err(_) => exact.round(0),
        Ok(digits) => {
            let shortest = exact.round(digits).normalized();
            shortest.with_scale(shortest.fractional_digit_count().max(1))
        }
    };
    Ok(json::number(&result).into())
}

pub(super) fn avg(arguments: &Value, _: Context<'_>) -> CallResult {
    let numbers = operands(&arguments[1])?;
    if numbers.is_empty() {
        return Err("the list is empty".into());
    }
    let sum = Fraction::from(&numbers.iter().sum());
    let count = Fraction::from(&BigDecimal::from(numbers.len() as u64));
    rounded(&sum.divide(&count)?, &arguments[0])
}

pub(super) fn calculate(arguments: &Value, _: Context<'_>) -> CallResult {
    let formula = Formula::parse(text(&arguments[0]))?;
    let operands = operands(&arguments[2])?;
    rounded(&formula.evaluate(&operands)?, &arguments[1])
}

pub(super) fn validate(formula: &str) -> Result<(), CallError> {
    Formula::parse(formula).map(drop)
}

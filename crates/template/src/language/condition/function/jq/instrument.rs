//! Rewrites a jq script so that the meter counts every value that the script produces.

use std::mem;

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Def, Pattern, Term};
use jaq_core::ops::Math;
use jaq_core::path::Part;

use super::meter::{BEFORE_PARSE, BEFORE_PRODUCT, BEFORE_SEARCH, CHARGE_SIZE, STEP};

type Script<'s> = Term<&'s str>;

// These names are not valid jq, so they cannot conflict with a script's variables.
const LEFT: &str = "$!left";
const RIGHT: &str = "$!right";

/// Instruments a definition. Entering it costs one step, which stops a recursion that never
/// produces a value.
pub(super) fn definition(mut definition: Def<&str>) -> Def<&str> {
    definition.body = pipe(call(STEP, []), metered(definition.body));
    definition
}

fn call<'s, const N: usize>(name: &'s str, variables: [&'s str; N]) -> Script<'s> {
    Term::Call(name, variables.map(Term::Var).into())
}

fn binary<'s>(left: Script<'s>, operator: BinaryOp<&'s str>, right: Script<'s>) -> Script<'s> {
    Term::BinOp(Box::new(left), operator, Box::new(right))
}

fn pipe<'s>(left: Script<'s>, right: Script<'s>) -> Script<'s> {
    binary(left, BinaryOp::Pipe(None), right)
}

/// `value as $variable | body`.
fn bind<'s>(value: Script<'s>, variable: &'s str, body: Script<'s>) -> Script<'s> {
    binary(value, BinaryOp::Pipe(Some(Pattern::Var(variable))), body)
}

fn metered(script: Script<'_>) -> Script<'_> {
    let mut script = match script {
        // `paths += value` builds one result for each path, and the size of each result must be
        // counted.
        Term::BinOp(paths, BinaryOp::UpdateMath(operator), value) => {
            let update = binary(Term::Id, BinaryOp::Math(operator), Term::Var(RIGHT));
            bind(*value, RIGHT, binary(*paths, BinaryOp::Update, update))
        }
        other => other,
    };
    meter_parts(&mut script);
    let meter = match &script {
        Term::BinOp(_, BinaryOp::Pipe(_) | BinaryOp::Comma, _)
        | Term::Def(..)
        | Term::IfThenElse(..) => return script,
        Term::Id | Term::Num(_) | Term::Var(_) => STEP,
        _ => CHARGE_SIZE,
    };
    pipe(guarded(script), call(meter, []))
}

/// Inserts a check before each operation that could exceed the limits in a single step.
fn guarded(script: Script<'_>) -> Script<'_> {
    match script {
        Term::BinOp(left, operator @ BinaryOp::Math(Math::Mul), right) => {
            let product = binary(Term::Var(LEFT), operator, Term::Var(RIGHT));
            let checked = pipe(call(BEFORE_PRODUCT, [LEFT, RIGHT]), product);
            bind(*left, LEFT, bind(*right, RIGHT, checked))
        }
        Term::Call(name @ ("matches" | "split_matches" | "split_"), mut arguments)
            if arguments.len() == 2 =>
        {
            let pattern = mem::replace(&mut arguments[0], Term::Var(LEFT));
            bind(
                pattern,
                LEFT,
                pipe(call(BEFORE_SEARCH, [LEFT]), Term::Call(name, arguments)),
            )
        }
        Term::Call("fromjson", _) => pipe(call(BEFORE_PARSE, []), script),
        other => other,
    }
}

fn meter(script: &mut Script<'_>) {
    *script = metered(mem::take(script));
}

fn meter_parts(script: &mut Script<'_>) {
    match script {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Var(_) | Term::Break(_) => {}
        Term::Str(_, parts) => {
            for part in parts {
                if let StrPart::Term(inner) = part {
                    *inner = pipe(metered(mem::take(inner)), call(CHARGE_SIZE, []));
                }
            }
        }
        Term::Arr(items) => items.iter_mut().for_each(|items| meter(items)),
        Term::Obj(entries) => {
            for (key, value) in entries {
                // The syntax of a key decides what `{$a}` and `{a}` mean. So a key that is a
                // variable or a string is not wrapped in a call to the meter.
                match key {
                    Term::Var(_) | Term::Str(..) => meter_parts(key),
                    _ => meter(key),
                }
                value.iter_mut().for_each(meter);
            }
        }
        Term::Neg(inner) | Term::Label(_, inner) => meter(inner),
        Term::BinOp(left, operator, right) => {
            if let BinaryOp::Pipe(Some(pattern)) = operator {
                meter_keys(pattern);
            }
            meter(left);
            meter(right);
        }
        Term::Fold(_, source, pattern, arguments) => {
            meter(source);
            meter_keys(pattern);
            arguments.iter_mut().for_each(meter);
        }
        Term::TryCatch(body, handler) => {
            meter(body);
            handler.iter_mut().for_each(|handler| meter(handler));
        }
        Term::IfThenElse(branches, otherwise) => {
            branches
                .iter_mut()
                .flat_map(|(test, then)| [test, then])
                .for_each(meter);
            otherwise.iter_mut().for_each(|otherwise| meter(otherwise));
        }
        Term::Def(definitions, body) => {
            *definitions = mem::take(definitions).into_iter().map(definition).collect();
            meter(body);
        }
        Term::Call(_, arguments) => arguments.iter_mut().for_each(meter),
        Term::Path(base, path) => {
            meter(base);
            for (part, _) in &mut path.0 {
                match part {
                    Part::Index(index) => meter(index),
                    Part::Range(from, to) => from.iter_mut().chain(to).for_each(meter),
                }
            }
        }
    }
}

fn meter_keys(pattern: &mut Pattern<&str>) {
    match pattern {
        Pattern::Var(_) => {}
        Pattern::Arr(items) => items.iter_mut().for_each(meter_keys),
        Pattern::Obj(entries) => {
            for (key, inner) in entries {
                meter(key);
                meter_keys(inner);
            }
        }
    }
}

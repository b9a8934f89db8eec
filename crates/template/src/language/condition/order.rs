//! Sorts conditions so that each comes after the conditions that it uses, and reports cycles.

use indexmap::IndexSet;
use rostf_syntax::source::Span;

use super::expression::{Expression, ExpressionKind};
use crate::diagnostic::DiagnosticSink;
use crate::language::rules::expression as expression_rule;

#[derive(Clone, Copy)]
enum VisitState {
    Unseen,
    Open,
    Done,
}

/// Returns the evaluation order. The depth-first search is not recursive, because a long chain of
/// conditions would overflow the call stack.
pub(super) fn of(
    conditions: &[Expression],
    names: &IndexSet<String>,
    sink: &mut DiagnosticSink,
) -> Vec<usize> {
    let mut order = Vec::with_capacity(conditions.len());
    let mut states = vec![VisitState::Unseen; conditions.len()];
    let mut path = Vec::new();
    for start in 0..conditions.len() {
        if matches!(states[start], VisitState::Unseen) {
            path.push((start, uses(&conditions[start])));
        }
        while let Some((current, pending)) = path.last_mut() {
            let current = *current;
            states[current] = VisitState::Open;
            let Some((used, span)) = pending.pop() else {
                states[current] = VisitState::Done;
                order.push(current);
                path.pop();
                continue;
            };
            match states[used] {
                VisitState::Unseen => path.push((used, uses(&conditions[used]))),
                VisitState::Open => {
                    sink.push(expression_rule::cycle(&names[used], &names[current], span))
                }
                VisitState::Done => {}
            }
        }
    }
    order
}

fn uses(condition: &Expression) -> Vec<(usize, Span)> {
    let mut uses = Vec::new();
    condition.walk(&mut |part| {
        if let ExpressionKind::Condition(index) = part.kind {
            uses.push((index, part.span));
        }
    });
    uses
}

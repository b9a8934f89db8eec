//! Orders conditions so that none is evaluated before those it uses, and finds cycles.

use indexmap::IndexSet;
use rostf_syntax::source::Span;

use super::expression::{Expression, Form};
use crate::diagnostic::DiagnosticSink;
use crate::language::rules::expression as expression_rule;

#[derive(Clone, Copy)]
enum Progress {
    Unseen,
    Open,
    Done,
}

/// A depth-first search with its own stack, since a chain of conditions can be of any length.
pub(super) fn of(
    conditions: &[Expression],
    names: &IndexSet<String>,
    sink: &mut DiagnosticSink,
) -> Vec<usize> {
    let mut order = Vec::with_capacity(conditions.len());
    let mut progress = vec![Progress::Unseen; conditions.len()];
    let mut path = Vec::new();
    for start in 0..conditions.len() {
        if matches!(progress[start], Progress::Unseen) {
            path.push((start, uses(&conditions[start])));
        }
        while let Some((current, pending)) = path.last_mut() {
            let current = *current;
            progress[current] = Progress::Open;
            let Some((used, span)) = pending.pop() else {
                progress[current] = Progress::Done;
                order.push(current);
                path.pop();
                continue;
            };
            match progress[used] {
                Progress::Unseen => path.push((used, uses(&conditions[used]))),
                Progress::Open => {
                    sink.push(expression_rule::cycle(&names[used], &names[current], span))
                }
                Progress::Done => {}
            }
        }
    }
    order
}

fn uses(condition: &Expression) -> Vec<(usize, Span)> {
    let mut uses = Vec::new();
    condition.walk(&mut |part| {
        if let Form::Condition(index) = part.form {
            uses.push((index, part.span));
        }
    });
    uses
}

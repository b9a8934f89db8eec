//! Reads `Fn::Sub`.

use rostf_syntax::yaml::Entry;

use super::{Parser, expression_rule};
use crate::language::condition::expression::{Expression, ExpressionKind, Piece, Substitution};

const USAGE: &str = "string or [string, {name: value}]";

impl Parser<'_> {
    pub(super) fn substitution(&mut self, call: &Entry) -> ExpressionKind {
        let wrong = |cause| expression_rule::wrong_call(call.key(), cause, USAGE, call.key_span());
        let (template, variables) = match call.value().as_sequence() {
            None => (call.value(), None),
            Some([template]) => (template, None),
            Some([template, names]) if names.as_mapping().is_some() => {
                (template, names.as_mapping())
            }
            Some(_) => return self.reject(wrong("it takes a string and a map of variables")),
        };
        let Some(mut rest) = template.as_str() else {
            return self.reject(wrong("its text must be a string"));
        };
        let mut result = Substitution::default();
        let mut names = indexmap::IndexSet::new();
        for variable in variables.iter().flat_map(|variables| variables.iter()) {
            names.insert(variable.key());
            result.values.push(self.value(variable.value()));
        }
        while let Some((before, after)) = rest.split_once("${") {
            let Some((name, after)) = after.split_once('}') else {
                break;
            };
            result.pieces.push(Piece::Text(before.to_owned()));
            result.pieces.push(match name.strip_prefix('!') {
                Some(literal) => Piece::Text(format!("${{{literal}}}")),
                None => {
                    let (index, is_new) = names.insert_full(name.trim());
                    if is_new {
                        let span = template.span();
                        result.values.push(Expression {
                            kind: self.reference(name.trim(), span),
                            span,
                        });
                    }
                    Piece::Value(index)
                }
            });
            rest = after;
        }
        result.pieces.push(Piece::Text(rest.to_owned()));
        ExpressionKind::Sub(result)
    }
}

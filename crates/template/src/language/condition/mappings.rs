//! The `Mappings` section. A value is looked up by a mapping's name and two keys.

use std::collections::HashMap;

use indexmap::IndexMap;
use rostf_syntax::yaml::{Entry, Mapping, Node, NodeKind};
use serde_json::Value;

use super::call::{CallError, as_call};
use crate::base::json;
use crate::base::json::Scalar;
use crate::diagnostic::DiagnosticSink;
use crate::diagnostic::suggest::nearest;
use crate::document::rules::section_shape;
use crate::language::rules::expression as expression_rule;
use crate::language::section_file::SectionParts;

type Row = HashMap<Scalar, Value>;
type Table = HashMap<Scalar, Row>;

#[derive(Debug, Default)]
pub(crate) struct Mappings {
    tables: IndexMap<String, Table>,
    /// Whether the section has an error, so that a mapping or a key may be missing.
    has_errors: bool,
}

impl Mappings {
    pub(super) fn read(parts: &SectionParts, sink: &mut DiagnosticSink) -> Self {
        let mut reader = Reader {
            sink,
            has_errors: !parts.is_complete,
        };
        let tables = parts.entries().into_iter();
        let tables = tables
            .map(|(name, entry)| (name.to_owned(), reader.table(entry)))
            .collect();
        Self {
            tables,
            has_errors: reader.has_errors,
        }
    }

    pub(super) fn find(
        &self,
        name: &Value,
        first: &Value,
        second: &Value,
    ) -> Result<&Value, CallError> {
        lookup(lookup(self.table(name)?, first, "first")?, second, "second")
    }

    /// Checks a lookup whose keys may be unknown (`None`). Fails only if the lookup fails for every
    /// value of the unknown keys.
    pub(super) fn validate(
        &self,
        name: &Value,
        first: Option<&Value>,
        second: Option<&Value>,
    ) -> Result<(), CallError> {
        let table = self.table(name)?;
        if let Some(first) = first {
            lookup(table, first, "first")?;
        }
        match second {
            Some(key)
                if table
                    .values()
                    .all(|row| lookup(row, key, "second").is_err()) =>
            {
                Err(missing(key, "second"))
            }
            _ => Ok(()),
        }
    }

    fn table(&self, name: &Value) -> Result<&Table, CallError> {
        if self.has_errors {
            return Err(CallError::Unknown);
        }
        let name = json::text(name);
        self.tables.get(&*name).ok_or_else(|| {
            let hint = nearest(&name, self.tables.keys().map(String::as_str));
            let hint = hint
                .map(|hint| format!(" (did you mean `{hint}`?)"))
                .unwrap_or_default();
            CallError::detailed("there is no such mapping", format!("`{name}`{hint}"))
        })
    }
}

fn lookup<'a, T>(
    level: &'a HashMap<Scalar, T>,
    key: &Value,
    which: &str,
) -> Result<&'a T, CallError> {
    Scalar::of(key)
        .and_then(|key| level.get(&key))
        .ok_or_else(|| missing(key, which))
}

fn missing(key: &Value, which: &str) -> CallError {
    CallError::detailed(&format!("the mapping lacks the {which} key"), key)
}

struct Reader<'a> {
    sink: &'a mut DiagnosticSink,
    has_errors: bool,
}

impl Reader<'_> {
    fn table(&mut self, entry: &Entry) -> Table {
        self.reject_calls(entry.value());
        let rows = self.level(entry).into_iter().flat_map(Mapping::iter);
        rows.map(|row| (self.key(row), self.row(row))).collect()
    }

    fn row(&mut self, entry: &Entry) -> Row {
        let cells = self.level(entry).into_iter().flat_map(Mapping::iter);
        cells
            .map(|cell| (self.key(cell), cell.value().to_json()))
            .collect()
    }

    fn level<'e>(&mut self, entry: &'e Entry) -> Option<&'e Mapping> {
        let level = entry.value().as_mapping();
        if level.is_none() {
            let (key, found) = (entry.key(), entry.value().describe());
            let summary = format!("`{key}` in `Mappings` must be a mapping, not {found}");
            let help = "a mapping has two levels of keys: `Name: {first: {second: value}}`";
            self.sink.push(
                section_shape::RULE
                    .at(entry.key_span(), summary)
                    .with_help(help),
            );
            self.has_errors = true;
        }
        level.filter(|_| as_call(entry.value()).is_none())
    }

    /// Reads a key with its type: an unquoted `1` does not match `"1"`.
    fn key(&self, entry: &Entry) -> Scalar {
        let is_unquoted = self.sink.sources().slice(entry.key_span()) == entry.key();
        let typed = serde_json::from_str(entry.key())
            .ok()
            .filter(|_| is_unquoted);
        typed
            .as_ref()
            .and_then(Scalar::of)
            .unwrap_or_else(|| Scalar::String(entry.key().into()))
    }

    fn reject_calls(&mut self, node: &Node) {
        if let Some(call) = as_call(node) {
            let summary = format!(
                "`Mappings` holds only constants, so `{}` is not allowed",
                call.key()
            );
            self.has_errors = true;
            return self
                .sink
                .push(expression_rule::RULE.at(call.key_span(), summary));
        }
        match node.kind() {
            NodeKind::Scalar(_) => {}
            NodeKind::Sequence(items) => items.iter().for_each(|item| self.reject_calls(item)),
            NodeKind::Mapping(entries) => entries.iter().for_each(|e| self.reject_calls(e.value())),
        }
    }
}

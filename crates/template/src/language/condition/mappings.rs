//! The `Mappings` section: name, key, key, value.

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
use crate::language::section_file::Layers;

type Row = HashMap<Scalar, Value>;
type Table = HashMap<Scalar, Row>;

#[derive(Debug, Default)]
pub(crate) struct Mappings {
    tables: IndexMap<String, Table>,
    /// Whether a fault may hide a mapping or a key.
    is_faulty: bool,
}

impl Mappings {
    pub(super) fn read(layers: &Layers, sink: &mut DiagnosticSink) -> Self {
        let mut reader = Reader {
            sink,
            is_faulty: !layers.is_complete,
        };
        let tables = layers.entries().into_iter();
        let tables = tables
            .map(|(name, entry)| (name.to_owned(), reader.table(entry)))
            .collect();
        Self {
            tables,
            is_faulty: reader.is_faulty,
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

    /// Refuses a lookup that fails whatever the keys that are not yet known.
    pub(super) fn vet(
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
        if self.is_faulty {
            return Err(CallError::Undecided);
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
    is_faulty: bool,
}

impl Reader<'_> {
    fn table(&mut self, entry: &Entry) -> Table {
        self.refuse_calls(entry.value());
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
            self.is_faulty = true;
        }
        level.filter(|_| as_call(entry.value()).is_none())
    }

    /// Keys match by type too, so an unquoted `1` is not `"1"`.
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

    fn refuse_calls(&mut self, node: &Node) {
        if let Some(call) = as_call(node) {
            let summary = format!(
                "`Mappings` holds only constants, so `{}` is not allowed",
                call.key()
            );
            self.is_faulty = true;
            return self
                .sink
                .push(expression_rule::RULE.at(call.key_span(), summary));
        }
        match node.kind() {
            NodeKind::Scalar(_) => {}
            NodeKind::Sequence(items) => items.iter().for_each(|item| self.refuse_calls(item)),
            NodeKind::Mapping(entries) => entries.iter().for_each(|e| self.refuse_calls(e.value())),
        }
    }
}

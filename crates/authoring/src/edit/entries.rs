//! Adds and removes the keys of a template and of its Workspace.

use rostf_template::Transform;
use rostf_template::syntax::yaml::{Entry, Node};
use serde_json::{Map, Value, json};

use super::convert::FileFormat;
use super::scalar;
use super::slot::Slot;
use super::text::{Edit, EditError, TemplateText};

/// The Workspace value that means "the content is in the file with this path".
pub const PLACEHOLDER: &str = "(file)";

const VERSION: (&str, &str) = ("ROSTemplateFormatVersion", "2015-09-01");

impl TemplateText {
    /// Adds the format version and the Transform, if they are missing.
    pub(crate) fn with_header(&self, transform: Transform) -> Result<Self, EditError> {
        let header = [VERSION, ("Transform", transform.name())];
        let missing = header.iter().filter(|(key, _)| self.section(key).is_none());
        if missing.clone().next().is_none() {
            return Ok(self.clone());
        }
        if self.is_flow(&self.root) {
            let sections = missing.map(|&(key, value)| (key.to_owned(), value.into()));
            return self.rebuilt(|root| *root = sections.chain(root.clone()).collect());
        }
        let first = self.root.as_mapping().and_then(|it| it.iter().next());
        let at = first.map_or(self.body.len(), |it| self.line_start(it.key_span().start()));
        let indentation = " ".repeat(self.indentation(at));
        let line = |(key, value): &(&str, &str)| {
            format!("{indentation}{key}: {}\n", scalar::one_line(value))
        };
        self.edited(vec![
            self.insertion(at, &missing.map(line).collect::<String>()),
        ])
    }

    /// Changes the Transform.
    pub(crate) fn with_transform(&self, transform: Transform) -> Result<Self, EditError> {
        let entry = self.root.as_mapping().and_then(|it| it.entry("Transform"));
        let slot = entry.and_then(|entry| Slot::find(self, &self.root, entry));
        self.edited(vec![slot.ok_or(EditError)?.write(transform.name())])
    }

    /// Adds a placeholder for each of `paths` to the end of the Workspace.
    pub(super) fn with_entries(&self, paths: &[&str]) -> Result<Self, EditError> {
        if paths.is_empty() {
            return Ok(self.clone());
        }
        let last = self.files().max_by_key(|entry| entry.key_span().start());
        let Some((workspace, last)) = self.section("Workspace").zip(last) else {
            return self.with_new_workspace(paths);
        };
        let key = last.key_span().start();
        let slot = self.slot(last.key()).ok_or(EditError)?;
        let end = slot.range.end;
        if !self.is_flow(workspace) {
            let lines = block_entries(paths, self.indentation(key));
            return self.edited(vec![self.insertion(end, &lines)]);
        }
        let gap = &self.body[self.body[..key].trim_ascii_end().len()..key];
        let entry = |path: &&str| {
            let key = scalar::double_quoted(path);
            format!(",{gap}{key}: \"{PLACEHOLDER}\"")
        };
        self.edited(vec![(end..end, paths.iter().map(entry).collect())])
    }

    fn with_new_workspace(&self, paths: &[&str]) -> Result<Self, EditError> {
        if self.is_flow(&self.root) {
            let files = paths.iter().map(|&path| (path, json!(PLACEHOLDER)));
            return self.rebuilt(|root| _ = root.insert("Workspace".into(), files.collect()));
        }
        let sections = self.root.as_mapping().ok_or(EditError)?;
        let first = sections.iter().next().ok_or(EditError)?;
        let indent = self.indentation(first.key_span().start());
        let entries = block_entries(paths, indent + 2);
        let lines = format!("{}Workspace:\n{entries}", " ".repeat(indent));
        let Some(empty) = sections.entry("Workspace") else {
            let end = self.body.trim_ascii_end().strip_suffix("\n...");
            let at = end.map_or(self.body.len(), |body| body.len() + 1);
            return self.edited(vec![self.insertion(at, &lines)]);
        };
        if empty.value().as_mapping().is_none() && !empty.value().is_null() {
            return Err(EditError);
        }
        let start = self.line_start(empty.key_span().start());
        let last = empty.value().span().end();
        let rest = self.body[last..].split_inclusive('\n').next();
        let end = last + rest.map_or(0, str::len);
        self.edited(vec![(start..end, self.insertion(start, &lines).1)])
    }

    pub(super) fn without_entry(&self, path: &str) -> Result<Self, EditError> {
        let mut template = self.clone();
        // The same key may appear more than once.
        while let Some((workspace, entry)) = template.section("Workspace").zip(template.file(path))
        {
            template =
                template.edited(vec![template.removal(workspace, entry).ok_or(EditError)?])?;
        }
        Ok(template)
    }

    fn removal(&self, workspace: &Node, entry: &Entry) -> Option<Edit> {
        let (key, end) = (entry.key_span().start(), self.slot(entry.key())?.range.end);
        let before = self.body[..key].trim_ascii_end();
        let after = self.body[end..].trim_ascii_start().strip_prefix(',');
        let range = match after {
            _ if !self.is_flow(workspace) => self.line_start(key)..end,
            Some(after) => key..self.body.len() - after.trim_ascii_start().len(),
            None => before.strip_suffix(',').map_or(key, str::len)..end,
        };
        Some((range, String::new()))
    }

    /// An edit that inserts whole lines. `at` is the start of a line or the end of the text.
    fn insertion(&self, at: usize, lines: &str) -> Edit {
        let lead = if self.line_start(at) == at { "" } else { "\n" };
        let lines = format!("{lead}{lines}").replace('\n', self.newline());
        (at..at, lines)
    }

    /// Changes the sections as data and writes them again as JSON. This is only for a flow mapping
    /// that is not yet a complete template, so there is no original layout to keep.
    fn rebuilt(&self, change: impl FnOnce(&mut Map<String, Value>)) -> Result<Self, EditError> {
        let mut root = self.to_json();
        change(root.as_object_mut().ok_or(EditError)?);
        Self::parse(&FileFormat::Json.write(&root))
    }
}

fn block_entries(paths: &[&str], indent: usize) -> String {
    let indentation = " ".repeat(indent);
    let entry = |path: &&str| {
        let key = scalar::one_line(path);
        format!("{indentation}{key}: |\n{indentation}  {PLACEHOLDER}\n")
    };
    paths.iter().map(entry).collect()
}

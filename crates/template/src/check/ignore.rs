//! Comments that silence rules on one line: `# rostf: ignore[file-missing, undeclared]`.

use std::collections::HashMap;

use rostf_syntax::diagnostic::Diagnostics;
use rostf_syntax::source::{SourceId, Sources, Span};
use rostf_syntax::{hcl, yaml};

use crate::diagnostic::Rule;
use crate::workspace::is_hcl_file;

/// Removes the diagnostics that a `rostf: ignore[rule, …]` comment covers, in YAML or in HCL.
///
/// A comment after code covers its own line. A comment alone on a line covers the next line of
/// code. A diagnostic that stopped the check is never removed.
///
/// This function is for authoring tools. [`Analysis::compile`](crate::Analysis::compile) does not
/// apply these comments.
pub fn without_ignored(diagnostics: &Diagnostics) -> Diagnostics {
    let mut by_source = HashMap::new();
    let mut kept = diagnostics.clone();
    kept.retain(|diagnostic, sources| {
        let is_fatal = Rule::named(diagnostic.code).is_some_and(Rule::is_fatal);
        let Some(span) = diagnostic.span().filter(|_| !is_fatal) else {
            return true;
        };
        let start = sources.outermost(span).start();
        let parent = |source: &SourceId| sources.origin(*source).map(|origin| origin.source());
        !std::iter::successors(Some(span.source()), parent).any(|source| {
            let ignores = by_source
                .entry(source)
                .or_insert_with(|| ignores_in(sources, source));
            ignores
                .iter()
                .any(|ignore| ignore.covers(diagnostic.code, start))
        })
    });
    kept
}

struct Ignore {
    rules: Vec<String>,
    /// The covered line, as a span of the outermost source file.
    line: Span,
}

impl Ignore {
    fn covers(&self, rule: &str, offset: usize) -> bool {
        self.line.range().contains(&offset) && self.rules.iter().any(|named| named == rule)
    }
}

fn ignores_in(sources: &Sources, source: SourceId) -> Vec<Ignore> {
    let text = sources.text(source);
    if !text.contains("rostf:") {
        return Vec::new();
    }
    // The text is parsed again to distinguish a comment from the same words inside a string.
    let comments = if sources.name(source).is_some_and(is_hcl_file) {
        hcl::parse(sources, source).comments
    } else {
        yaml::parse(sources, source)
            .map(|document| document.comments)
            .unwrap_or_default()
    };
    let ignore = |comment: Span| {
        let rules = named_rules(sources.slice(comment))?;
        let line = covered_line(text, comment)?;
        Some(Ignore {
            rules,
            line: sources.outermost(Span::new(source, line)),
        })
    };
    comments.into_iter().filter_map(ignore).collect()
}

fn named_rules(comment: &str) -> Option<Vec<String>> {
    let (_, directive) = comment.split_once("rostf:")?;
    let (list, _) = directive
        .trim_start()
        .strip_prefix("ignore[")?
        .split_once(']')?;
    Some(list.split(',').map(|rule| rule.trim().to_owned()).collect())
}

/// The first line, starting at the comment's line, that contains code.
fn covered_line(text: &str, comment: Span) -> Option<std::ops::Range<usize>> {
    let mut start = text[..comment.start()]
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    for line in text[start..].split_inclusive('\n') {
        let code = line.trim();
        let is_comment = code.starts_with('#')
            || code.starts_with("//")
            || code.starts_with("/*") && code.ends_with("*/");
        if !code.is_empty() && !is_comment {
            let start = start + line.len() - line.trim_start().len();
            return Some(start..start + code.len());
        }
        start += line.len();
    }
    None
}

//! The template's files in the form in which they are written for an engine.
//!
//! Under most Transforms a `*.tofu` file is data and is not checked, but OpenTofu would run it when
//! used as the fallback engine. So such a file gets another suffix, and each path that reads it is
//! changed to match. The new suffix has the same length, so byte offsets do not change.

use std::collections::HashMap;

use rostf_syntax::hcl::ExprKind;
use rostf_syntax::source::SourceId;

use crate::check::Compiled;
use crate::module::usage::Usage;
use crate::workspace::{FileRole, WorkspacePath};

const TOFU: &str = ".tofu";

pub(super) fn for_engine(compiled: &Compiled) -> Vec<(WorkspacePath, String)> {
    let workspace = &compiled.template().workspace;
    let needs_rename = |path: &WorkspacePath| {
        !compiled.transform().reads_tofu_files() && path.as_str().ends_with(TOFU)
    };
    if !workspace.files().any(|file| needs_rename(&file.path)) {
        return compiled
            .files()
            .map(|(path, text)| (path.clone(), text.to_owned()))
            .collect();
    }
    let suffix = unused_suffix(compiled);
    let mentions = suffixes_in_paths(compiled);
    let files = workspace
        .files()
        .filter(|file| file.role != FileRole::Ignored);
    let files = files.map(|file| {
        let mut text = file.text.to_string();
        for &start in mentions.get(&file.source).into_iter().flatten() {
            text.replace_range(start..start + TOFU.len(), &suffix);
        }
        let path = match file.path.as_str().strip_suffix(TOFU) {
            Some(stem) => format!("{stem}{suffix}")
                .parse()
                .expect("only a suffix has changed"),
            None => file.path.clone(),
        };
        (path, text)
    });
    files.collect()
}

fn unused_suffix(compiled: &Compiled) -> String {
    let paths: Vec<_> = compiled.files().map(|(path, _)| path.as_str()).collect();
    let is_unused = |suffix: &String| !paths.iter().any(|path| path.contains(suffix));
    let unused = (0..=u16::MAX)
        .map(|number| format!(".{number:04x}"))
        .find(is_unused);
    unused.expect("a Workspace's paths are too short to hold every suffix")
}

/// The offsets of [`TOFU`] at the end of the quoted path arguments of file functions.
fn suffixes_in_paths(compiled: &Compiled) -> HashMap<SourceId, Vec<usize>> {
    let ending = format!("{TOFU}\"");
    let mut starts = HashMap::<_, Vec<_>>::new();
    for module in compiled.template().modules.iter() {
        let calls = Usage::of(module).calls;
        let readers = calls.iter().filter(|call| {
            call.builtin_name()
                .is_some_and(|name| name.starts_with("file") && name != "fileset")
        });
        for path in readers.filter_map(|reader| reader.call.arguments.first()) {
            let path = path.without_parentheses();
            if matches!(path.kind, ExprKind::Template(_))
                && compiled.sources().slice(path.span).ends_with(&ending)
            {
                starts
                    .entry(path.span.source())
                    .or_default()
                    .push(path.span.end() - ending.len());
            }
        }
    }
    starts
}

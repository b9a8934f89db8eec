//! Literal paths, for which a check can prove that they stay inside the Workspace.
//!
//! An *anchor* is a leading `${path.module}`, `${path.root}`, `${path.cwd}` or
//! `${terraform.workspace}`. The check reads the source text of a path. After the anchor it accepts
//! no quotes, escapes or `${`, so no other kind of expression can be mistaken for a literal path.

use rostf_syntax::hcl::Expr;
use rostf_syntax::source::Sources;

use crate::base::file_name::is_plain_name;
use crate::module::usage::{FunctionCall, Shadowed};

/// Whether `call` calls a function whose first argument is a path to read.
pub(super) fn reads_files(call: &FunctionCall<'_>) -> bool {
    matches!(
        call.builtin_name()
            .and_then(|name| name.strip_prefix("file")),
        Some("" | "exists" | "set" | "base64" | "md5" | "sha1" | "sha256" | "sha512")
            | Some("base64sha256" | "base64sha512")
    )
}

pub(super) struct PathLiteral<'a> {
    anchor: Option<Anchor>,
    /// The rest of the path after the anchor or `./`. It may be empty.
    pub(super) below: &'a str,
}

#[derive(Clone, Copy)]
enum Anchor {
    Module,
    Root,
    /// `terraform.workspace`, which is always `default` in a stack.
    Workspace,
}

impl<'a> PathLiteral<'a> {
    /// Parses a path that must start with an anchor. The error is the reason why the path is
    /// invalid.
    pub(super) fn anchored(
        expression: &Expr,
        shadowed: Shadowed,
        sources: &'a Sources,
    ) -> Result<Self, &'static str> {
        let path = Self::restricted(expression, shadowed, sources)?;
        path.anchor
            .map(|_| path)
            .ok_or("it does not start with an anchor such as `${path.module}`")
    }

    /// Reads a path that starts with an anchor, `.` or a plain name.
    pub(super) fn restricted(
        expression: &Expr,
        shadowed: Shadowed,
        sources: &'a Sources,
    ) -> Result<Self, &'static str> {
        let quoted = sources.slice(expression.span).strip_prefix('"');
        let text = quoted
            .and_then(|it| it.strip_suffix('"'))
            .ok_or("this is not a quoted string")?;
        let (first, rest) = text
            .split_once('/')
            .map_or((text, None), |(a, b)| (a, Some(b)));
        let (anchor, is_shadowed, names) = match first {
            "${path.module}" => (Some(Anchor::Module), shadowed.path, rest),
            "${path.root}" | "${path.cwd}" => (Some(Anchor::Root), shadowed.path, rest),
            "${terraform.workspace}" => (Some(Anchor::Workspace), shadowed.terraform, rest),
            "." => (None, false, rest),
            "" if rest.is_some() => return Err("this is an absolute path"),
            _ => (None, false, Some(text)),
        };
        if is_shadowed {
            return Err("a `for` or `dynamic` variable shadows `path` or `terraform` here");
        }
        match names
            .iter()
            .flat_map(|names| names.split('/'))
            .find(|name| !is_plain_name(name))
        {
            None => Ok(Self {
                anchor,
                below: names.unwrap_or_default(),
            }),
            Some("") => Err("it has an empty name"),
            Some("." | "..") => Err("it has `.` or `..` as a name"),
            Some(name) if name.contains("${") => Err("a part of it is computed"),
            Some(_) => Err("a name may have only ASCII letters, digits, `-`, `_` and `.`"),
        }
    }

    /// The path from the root of the Workspace, for a call in the module at `directory`.
    pub(super) fn resolve(&self, directory: &str) -> String {
        let start = match self.anchor {
            Some(Anchor::Module) => directory,
            Some(Anchor::Workspace) => "default",
            Some(Anchor::Root) | None => "",
        };
        format!("{start}/{}", self.below)
            .trim_matches('/')
            .to_owned()
    }
}

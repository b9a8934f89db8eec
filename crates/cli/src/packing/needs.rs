//! The other files that a configuration file needs.

use rostf_template::syntax::hcl::{self, Body, Expr, ExprKind, TemplatePart};
use rostf_template::syntax::source::Sources;

/// Each path counts from the root of the Workspace, and may name nothing.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Module(String),
    /// A file, or all of a folder.
    Path(String),
    /// The files below `folder` that match a glob.
    Matches {
        folder: String,
        pattern: String,
    },
}

/// What the HCL in `text`, a file of the module at `module`, calls or reads.
pub(crate) fn of(text: &str, module: &str) -> Vec<Need> {
    let mut sources = Sources::default();
    let source = sources.add_file("", text);
    let body = hcl::parse(&sources, source).body;

    let mut needs = Vec::new();
    for call in body.blocks_of("module") {
        let source = call.body.attribute("source").map(|it| it.value.evaluate());
        let source = source.as_ref().and_then(|it| it.as_ref().ok()?.as_str());
        let local = source.and_then(|source| join(module, source.strip_prefix("./")?));
        needs.extend(local.map(Need::Module));
    }
    let mut set_folders = Vec::new();
    body.walk_expressions(&mut |expression| {
        if let ExprKind::Call(call) = &expression.kind
            && let ("fileset", [folder, pattern]) = (call.name.as_str(), &call.arguments[..])
        {
            set_folders.push(folder.span);
            let pattern = pattern.as_string().unwrap_or("**").to_owned();
            let folder = anchored(folder, module);
            needs.extend(folder.map(|folder| Need::Matches { folder, pattern }));
        } else if !set_folders.contains(&expression.span) {
            // A module's bare folder says nothing about which files are read, if any.
            let path = anchored(expression, module).filter(|path| {
                let named = path.trim_end_matches(['*', '/']);
                !named.is_empty() && named != module && named != "default"
            });
            needs.extend(path.map(path_or_matches));
        }
    });
    let mut relative = |body: &Body| {
        let arguments = body.attributes.iter().filter(|it| names_a_file(&it.name));
        let paths = arguments.filter_map(|it| join("", it.value.as_string()?));
        needs.extend(paths.filter(|path| !path.is_empty()).map(Need::Path));
    };
    for block in &body.blocks {
        if matches!(block.kind.as_str(), "resource" | "data" | "provider") {
            relative(&block.body);
            block.body.walk_blocks(&mut |inner| relative(&inner.body));
        }
    }
    needs
}

/// Whether providers open what an argument of this name says, from the root.
fn names_a_file(argument: &str) -> bool {
    matches!(argument, "source" | "chart" | "custom_ca_bundle")
        || ["file", "filename", "_path"]
            .iter()
            .any(|suffix| argument.ends_with(suffix))
}

/// The path in a string such as `"${path.module}/a/${var.b}.sh"`, with `*` for what is computed.
fn anchored(expression: &Expr, module: &str) -> Option<String> {
    let ExprKind::Template(template) = &expression.kind else {
        return anchor(expression, module).map(str::to_owned);
    };
    let (TemplatePart::Interpolation(first, _), rest) = template.parts.split_first()? else {
        return None;
    };
    let below = rest.iter().map(|part| match part {
        TemplatePart::Literal(text) => text.as_str(),
        _ => "*",
    });
    let below: String = below.collect();
    let below = below.strip_prefix('/').or(rest.is_empty().then_some(""))?;
    join(anchor(first, module)?, below)
}

fn anchor<'a>(expression: &Expr, module: &'a str) -> Option<&'a str> {
    let reference = expression.as_reference()?;
    match (reference.root.as_str(), reference.attribute(0)?.as_str()) {
        ("path", "module") => Some(module),
        ("path", "root" | "cwd") => Some(""),
        ("terraform", "workspace") => Some("default"),
        _ => None,
    }
    .filter(|_| reference.steps.len() == 1)
}

fn path_or_matches(path: String) -> Need {
    let Some(star) = path.find('*') else {
        return Need::Path(path);
    };
    let (folder, _) = path[..star].rsplit_once('/').unwrap_or_default();
    let pattern = path[folder.len()..].trim_start_matches('/').to_owned();
    let folder = folder.to_owned();
    Need::Matches { folder, pattern }
}

/// Gives `None` for a path that is absolute or leads out of the Workspace.
fn join(folder: &str, relative: &str) -> Option<String> {
    let mut names: Vec<_> = folder.split_terminator('/').collect();
    for name in relative.split('/') {
        match name {
            ".." => _ = names.pop()?,
            "" | "." => {}
            name => names.push(name),
        }
    }
    (!relative.starts_with('/')).then(|| names.join("/"))
}

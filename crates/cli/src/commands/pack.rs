//! `rostf pack`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::Context;
use crate::error::{Error, Status};
use crate::folder::{self, FolderArgs, Packed, write};
use crate::input::is_stdin;
use crate::packing::{Draft, Notation};
use crate::report::{count, harmless};

/// Turn a Terraform folder into one template, and check it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
It takes the modules and the files that their HCL reads, and names all that it leaves out. The
other sections come from rostf.yml, from Compute Nest's schema.yaml, or else from FILE as it is.
To pack any other file, list it in their Workspace: `notes.txt: (file)`.

Examples:
  rostf pack app/ -o app.yml
  rostf pack infra/ -o app.json --transform Aliyun::OpenTofu-v1.8
  rostf pack app/ -o app.yml --check")]
pub(crate) struct Args {
    /// The folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The template to write, YAML or JSON by its suffix, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Write nothing, and fail if FILE is not what would be written
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    reading: FolderArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let output = &context.output;
    let file = Some(&*args.output).filter(|path| !is_stdin(path));
    if file.is_none() && (args.check || output.is_json()) {
        return Err(Error::usage(
            "--check and --format json need a file after -o",
        ));
    }
    let folder = folder::of_sections_file(&args.folder).unwrap_or(&args.folder);
    let packed = folder::pack(folder, args.reading, file)?;
    packed.explain(output);
    let compiled = packed.check(context.settings.policy()).compile()?;
    output.diagnostics(compiled.warnings());
    for path in packed.values_files() {
        output.warn(format!(
            "{path} is packed: whoever has the template can read its values"
        ));
    }
    let Some(file) = file else {
        output.print_exactly(&packed.draft.text())?;
        return Ok(Status::Success);
    };

    let text = in_notation(&packed, file, context)?.text();
    let place = destination(file, &packed)?;
    let (name, is_current) = (file.display(), write::holds(&place, &text));
    if !is_current && args.check {
        let state = if place.exists() { "stale" } else { "missing" };
        let help = format!("run `rostf pack {} -o {name}`", args.folder.display());
        return Err(Error::failed(format!("{name} is {state}")).with_help(help));
    }
    if !is_current {
        write::atomically(&place, &text)?;
    }
    let files: Vec<_> = packed.draft.texts().map(|(path, _)| path).collect();
    let document = json!({
        "template": name.to_string(),
        "changed": !is_current,
        "files": files,
        "left_out": packed.left_out,
        "diagnostics": compiled.warnings().records().collect::<Vec<_>>(),
    });
    output.result(&document, || {
        let line = match is_current {
            true => format!("{name} is up to date.\n"),
            false => format!("Packed {} into {name}.\n", count(files.len(), "file")),
        };
        harmless(&line).into()
    })?;
    Ok(Status::Success)
}

/// The template in the notation that the suffix of `file` asks for.
fn in_notation(packed: &Packed, file: &Path, context: &Context) -> Result<Draft, Error> {
    let draft = &packed.draft;
    // Sections from a file with the same suffix stay as they are, even JSON in a .yml file.
    let wanted = Notation::of_path(file)
        .filter(|&wanted| draft.notation() != wanted && packed.notation != Some(wanted));
    let Some(wanted) = wanted else {
        return Ok(draft.clone());
    };
    if draft.has_comments() {
        (context.output).warn("JSON has no comments, so those of the sections are left out");
    }
    let converted = draft.converted(wanted);
    let converted = converted.map_err(|_| folder::uneditable(file))?;
    // Escapes take room, so it may be over the limit only now.
    let (name, policy) = (file.display().to_string(), context.settings.policy());
    rostf_template::check(&name, converted.text().as_bytes(), policy).compile()?;
    Ok(converted)
}

/// The file to replace. A link that the user names stays a link.
fn destination(file: &Path, packed: &Packed) -> Result<PathBuf, Error> {
    let place = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let is_same = |input: &PathBuf| input.canonicalize().is_ok_and(|input| input == place);
    let is_terraforms = |suffix| {
        ["tf", "tofu", "tfvars", "tfstate"]
            .map(OsStr::new)
            .contains(&suffix)
    };
    let obstacle = if place.symlink_metadata().is_ok_and(|it| !it.is_file()) {
        "is not a file"
    } else if place.extension().is_some_and(is_terraforms) {
        "has the suffix of a Terraform file"
    } else if packed.inputs.iter().any(is_same) || folder::is_outline(file) {
        "is a source, not a template"
    } else {
        return Ok(place);
    };
    Err(Error::usage(format!(
        "{} {obstacle}; name another with -o",
        file.display()
    )))
}

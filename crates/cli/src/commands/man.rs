//! `rostf man`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use serde_json::json;

use super::Cli;
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output::count;

/// Print the manual page, or write one for every command
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf man > rostf.1
  rostf man ~/.local/share/man/man1")]
pub(crate) struct Args {
    /// The folder for all pages, such as rostf.1 and rostf-check.1
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let Some(folder) = args.folder else {
        let text = page(&command).map_err(Error::failed)?;
        context.output.result(&json!({ "page": text }), || text)?;
        return Ok(ExitStatus::Success);
    };
    let mut files = Vec::new();
    fs::create_dir_all(&folder)
        .and_then(|()| write_pages(&command, &folder, &mut files))
        .map_err(|cause| Error::failed(format!("cannot write in {}: {cause}", folder.display())))?;
    context.output.result(&json!({ "files": files }), || {
        let pages = count(files.len(), "page");
        format!("Wrote {pages} to {}.\n", folder.display())
    })?;
    Ok(ExitStatus::Success)
}

fn write_pages(command: &Command, folder: &Path, names: &mut Vec<String>) -> io::Result<()> {
    let name = Man::new(command.clone()).get_filename();
    fs::write(folder.join(&name), page(command)?)?;
    names.push(name);
    (command.get_subcommands().filter(|it| !it.is_hide_set()))
        .try_for_each(|subcommand| write_pages(subcommand, folder, names))
}

fn page(command: &Command) -> io::Result<String> {
    let mut roff = Vec::new();
    let source = concat!("rostf ", env!("CARGO_PKG_VERSION"));
    Man::new(command.clone()).source(source).render(&mut roff)?;
    // The text after the options has its own line breaks. `.nf` stops roff from reflowing it.
    let roff = String::from_utf8_lossy(&roff).replace(".SH EXTRA\n", ".SH NOTES\n.nf\n");
    Ok(roff)
}

//! Reading the files that a user names.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rostf_stacks::Template;
use rostf_template::{Analysis, Compiled, MAX_TEMPLATE_BYTES, Origins, Policy};

use crate::commands::Context;
use crate::error::Error;
use crate::folder::{self, FolderArgs};
use crate::report::Output;

/// A file's content, and its name for messages.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file.
pub(crate) fn display_name(path: &Path) -> String {
    if is_stdin(path) {
        "<stdin>".into()
    } else {
        path.display().to_string()
    }
}

/// Reads a file, or standard input for `-`.
///
/// It stops one byte past `limit`: enough for the caller to refuse, however large the input is.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Input, Error> {
    let most = limit as u64 + 1;
    let mut bytes = Vec::new();
    let name = display_name(path);
    let outcome = if is_stdin(path) {
        io::stdin().take(most).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(most) as usize);
            file.take(most).read_to_end(&mut bytes)
        })
    };
    match outcome {
        Ok(_) => Ok(Input { name, bytes }),
        Err(cause) => Err(Error::unreadable(Path::new(&name), &cause)),
    }
}

/// A template argument, which may be a folder.
#[derive(Debug, clap::Args)]
pub(crate) struct TemplateArgs {
    /// A template file, a Terraform folder, or - for standard input
    #[arg(value_name = "TEMPLATE")]
    template: PathBuf,
    #[command(flatten)]
    reading: FolderArgs,
}

/// A template without errors.
pub(crate) struct Loaded {
    pub(crate) compiled: Compiled,
    /// What a stack takes. It knows the files that a folder's faults belong in.
    pub(crate) template: Template,
}

impl From<PathBuf> for TemplateArgs {
    fn from(template: PathBuf) -> Self {
        let reading = FolderArgs::default();
        Self { template, reading }
    }
}

impl TemplateArgs {
    /// Checks and compiles the template, and shows its warnings.
    ///
    /// Only the operator's policy applies here. Ignores are for `check` alone.
    pub(crate) fn load(&self, context: &Context) -> Result<Loaded, Error> {
        let (name, origins, analysis) =
            self.check(context.settings.policy(), Some(&context.output))?;
        let compiled = analysis.compile()?;
        context.output.diagnostics(compiled.warnings());
        let mut template = Template::new(name, compiled.source());
        template.packed_from = origins;
        Ok(Loaded { compiled, template })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.template
    }

    /// Reads and checks it, and gives its name too. `notes` is told how a folder was read.
    pub(crate) fn check(
        &self,
        policy: &Policy,
        notes: Option<&Output>,
    ) -> Result<(String, Origins, Analysis), Error> {
        match folder::named_by(&self.template) {
            Some(folder) => {
                let packed = folder::pack(folder, self.reading, None)?;
                if let Some(output) = notes {
                    packed.explain(output);
                }
                let analysis = packed.check(policy);
                Ok((packed.name, packed.origins, analysis))
            }
            None if self.reading.transform.is_some() => {
                let message = "--transform is for a folder; a template names its own Transform";
                Err(Error::usage(message))
            }
            None => {
                let Input { name, bytes } = read(&self.template, MAX_TEMPLATE_BYTES)?;
                let analysis = rostf_template::check(&name, &bytes, policy);
                Ok((name, Origins::default(), analysis))
            }
        }
    }
}

/// [`TemplateArgs::load`] for a command that has no options for folders.
pub(crate) fn compile_template(path: &Path, context: &Context) -> Result<Compiled, Error> {
    let args = TemplateArgs {
        template: path.to_owned(),
        reading: FolderArgs::default(),
    };
    Ok(args.load(context)?.compiled)
}

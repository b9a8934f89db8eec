//! Folders that stand for a template: finding them, reading them and writing them.

mod gather;
mod layout;
mod tree;
pub(crate) mod unpack;
pub(crate) mod write;

use std::path::{Path, PathBuf};

use rostf_template::syntax::yaml::Node;
use rostf_template::{Analysis, MAX_TEMPLATE_BYTES, Origins, Policy, Transform, WorkspacePath};

use self::gather::Gathering;
pub(crate) use self::gather::LeftOut;
use self::layout::{Layout, ORIGINAL};
pub(crate) use self::layout::{is_outline, is_terraform_folder, named_by, of_sections_file};
use self::tree::Tree;
use crate::error::Error;
use crate::input::{self, Input};
use crate::packing::{Draft, Notation, PLACEHOLDER, Uneditable, is_placeholder};
use crate::report::{Output, harmless};

/// The Transform of a folder that names none: the last Terraform that ROS has.
pub(crate) const DEFAULT_TRANSFORM: &str = "Aliyun::Terraform-v1.5";
/// The same for a folder with `.tofu` files, which no other Transform reads.
const TOFU_TRANSFORM: &str = "Aliyun::OpenTofu-v1.8";

/// How to read a folder.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct FolderArgs {
    /// The Transform of a folder [default: its own, else Aliyun::Terraform-v1.5]
    #[arg(long)]
    pub(crate) transform: Option<Transform>,
    /// Take files that links in a folder lead to outside it
    #[arg(long)]
    follow_links: bool,
}

/// A folder as one template.
pub(crate) struct Packed {
    /// What messages call the template as a whole.
    pub(crate) name: String,
    pub(crate) draft: Draft,
    /// What the suffix of the sections' file says.
    pub(crate) notation: Option<Notation>,
    pub(crate) origins: Origins,
    /// Every file that was read, but for an earlier template.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) left_out: Vec<LeftOut>,
    /// What the user may not expect.
    pub(crate) warnings: Vec<String>,
}

impl Packed {
    pub(crate) fn check(&self, policy: &Policy) -> Analysis {
        let text = self.draft.text();
        rostf_template::check_packed(&self.name, text.as_bytes(), &self.origins, policy)
    }

    /// Says what is not in the template.
    pub(crate) fn explain(&self, output: &Output) {
        for LeftOut { path, reason } in &self.left_out {
            output.note(harmless(&format!("Left out {path}: {reason}")));
        }
        self.warnings
            .iter()
            .for_each(|warning| output.warn(warning));
    }

    /// The files whose values become part of the template.
    pub(crate) fn values_files(&self) -> impl Iterator<Item = &str> {
        let paths = self.draft.texts().map(|(path, _)| path);
        paths.filter(|path| gather::is_values_file(path))
    }
}

/// The text that a folder's files are put into.
struct Base {
    place: PathBuf,
    draft: Draft,
    /// False for the template that is about to be replaced, whose contents count for nothing.
    is_source: bool,
}

/// Packs a folder. One that has no sections of its own keeps those of the template at `output`.
pub(crate) fn pack(
    folder: &Path,
    args: FolderArgs,
    output: Option<&Path>,
) -> Result<Packed, Error> {
    let layout = Layout::of(folder)?;
    let tree = Tree::new(folder, layout.is_nest);
    let name = format!("{} (packed)", folder.display());
    let base = base(&layout, &tree, args, output)?;
    let edited = base.as_ref().map_or(folder, |base| &base.place);
    let uneditable = |Uneditable| uneditable(edited);

    let draft = match &base {
        Some(base) => Ok(base.draft.clone()),
        None => Draft::parse(""),
    };
    let draft = draft.and_then(|it| with_transform(&it, args.transform, layout.has_tofu_files));
    let draft = draft.map_err(uneditable)?;
    let reads_tofu = transform_of(&draft).is_some_and(Transform::reads_tofu_files);

    let mut gathering = Gathering::new(&tree, reads_tofu, args.follow_links);
    let (removed, warnings) = match &base {
        Some(base) => take_listed(base, &mut gathering)?,
        None => Default::default(),
    };
    if layout.is_outlined {
        gathering.take_modules_below("modules")?;
    }
    gathering.complete()?;

    let original = tree.folder.join(ORIGINAL);
    let spelled = read_original(&original, &tree);
    let packed = draft.pack(&gathering.files, &removed, spelled.as_ref());

    let mut origins = Origins::default();
    if let Some(base) = base.as_ref().filter(|base| base.draft.has_sections()) {
        origins.set_sections(input::display_name(&base.place), base.draft.text());
    }
    for path in gathering.files.keys() {
        origins.set_file(path, input::display_name(&gathering.places[path]));
    }
    let own = [layout.sections.as_deref(), Some(&original), output];
    Ok(Packed {
        name,
        draft: packed.map_err(uneditable)?,
        notation: base.as_ref().and_then(|it| Notation::of_path(&it.place)),
        origins,
        left_out: gathering.left_out(&own.into_iter().flatten().collect::<Vec<_>>())?,
        inputs: (gathering.places.into_values().chain(layout.sections)).collect(),
        warnings,
    })
}

fn base(
    layout: &Layout,
    tree: &Tree,
    args: FolderArgs,
    output: Option<&Path>,
) -> Result<Option<Base>, Error> {
    let (place, is_source) = match (&layout.sections, output) {
        (Some(sections), _) => (sections.as_path(), true),
        (None, Some(output)) if output.is_file() => (output, false),
        _ => return Ok(None),
    };
    if is_source {
        gather::admit(tree, place, args.follow_links)?;
    }
    let input = input::read(place, MAX_TEMPLATE_BYTES)?;
    if !is_source && !rostf_template::is_terraform_template(&input.bytes) {
        return Ok(None);
    }
    Ok(Some(Base {
        place: place.to_owned(),
        draft: parse(&input)?,
        is_source,
    }))
}

/// Parses a template or some of its sections. The checker says best why that fails.
fn parse(Input { name, bytes }: &Input) -> Result<Draft, Error> {
    let text = str::from_utf8(bytes).ok();
    let text = text.filter(|text| text.len() <= MAX_TEMPLATE_BYTES);
    text.and_then(|it| Draft::parse(it).ok()).ok_or_else(|| {
        let analysis = rostf_template::check(name, bytes, &Policy::default());
        analysis.diagnostics().clone().into()
    })
}

fn transform_of(draft: &Draft) -> Option<Transform> {
    draft
        .section("Transform")
        .and_then(Node::text)?
        .parse()
        .ok()
}

fn with_transform(
    draft: &Draft,
    asked: Option<Transform>,
    has_tofu_files: bool,
) -> Result<Draft, Uneditable> {
    let default = match has_tofu_files {
        true => TOFU_TRANSFORM,
        false => DEFAULT_TRANSFORM,
    };
    let default = default.parse().expect("both defaults are Transforms");
    let draft = draft.with_header(asked.unwrap_or(default))?;
    match asked {
        Some(asked) if transform_of(&draft) != Some(asked) => draft.with_transform(asked),
        _ => Ok(draft),
    }
}

/// Takes the files that the Workspace lists. Gives the entries to remove, and warnings.
fn take_listed(
    base: &Base,
    gathering: &mut Gathering<'_>,
) -> Result<(Vec<String>, Vec<String>), Error> {
    let (mut removed, mut warnings) = (Vec::new(), Vec::new());
    let lister = base.place.display();
    for entry in base.draft.files() {
        let (path, value) = (entry.key(), entry.value());
        // The check reports a faulty path, which must not be opened.
        if path.parse::<WorkspacePath>().is_err() {
            continue;
        }
        if !base.is_source || is_placeholder(value) {
            if !gathering.take(path)? {
                warnings.push(format!(
                    "{lister} lists {path}, which is gone and so left out"
                ));
                removed.push(path.to_owned());
            }
        } else if let Some(text) = value.as_str() {
            gathering.follow(path, text);
            if !layout::is_reserved(path) && gathering.take(path)? && gathering.files[path] != text
            {
                let message = format!("{path} is a file, and has other text in {lister}");
                let help = format!("delete the file, or put `{PLACEHOLDER}` for that text");
                return Err(Error::failed(message).with_help(help));
            }
        }
    }
    Ok((removed, warnings))
}

/// It only lends its spelling, so packing goes on without one that cannot be used.
fn read_original(place: &Path, tree: &Tree) -> Option<Draft> {
    if !place.is_file() || tree.is_outside(place).ok()? {
        return None;
    }
    parse(&input::read(place, MAX_TEMPLATE_BYTES).ok()?).ok()
}

pub(crate) fn uneditable(template: &Path) -> Error {
    let message = format!("cannot edit the Workspace of {}", template.display());
    let help = "write `Workspace` as a map with one `PATH: |` entry for each file, and end \
                lines with LF or CRLF, not CR alone";
    Error::failed(message).with_help(help.to_owned())
}

//! Chooses the files of a Workspace: the modules, and what their HCL reads.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use rostf_template::syntax::source::{Sources, Span, decode};
use rostf_template::{Diagnostic, Diagnostics, MAX_TEMPLATE_BYTES};
use serde::Serialize;

use super::layout::is_reserved;
use super::tree::{self, Tree};
use crate::error::Error;
use crate::input::{self, Input};
use crate::packing::Files;
use crate::packing::needs::{self, Need};

/// Sections that ROS also reads from files of the root.
const SECTION_FILES: [&str; 4] = [".metadata", ".mappings", ".conditions", ".rules"];

/// A file or folder that is not in the template.
#[derive(Debug, Serialize)]
pub(crate) struct LeftOut {
    pub(crate) path: String,
    pub(crate) reason: &'static str,
}

pub(super) struct Gathering<'a> {
    tree: &'a Tree,
    reads_tofu: bool,
    follows_links: bool,
    pub(super) files: Files,
    pub(super) places: BTreeMap<String, PathBuf>,
    modules: BTreeSet<String>,
    pending: Vec<Need>,
    bytes: usize,
}

impl<'a> Gathering<'a> {
    pub(super) fn new(tree: &'a Tree, reads_tofu: bool, follows_links: bool) -> Self {
        Self {
            tree,
            reads_tofu,
            follows_links,
            files: Files::new(),
            places: BTreeMap::new(),
            modules: BTreeSet::new(),
            pending: vec![Need::Module(String::new())],
            bytes: 0,
        }
    }

    /// Takes the file at `path`, and says whether there is one.
    pub(super) fn take(&mut self, path: &str) -> Result<bool, Error> {
        if self.files.contains_key(path) {
            return Ok(true);
        }
        // A pipe would never end. A broken link is an error when it is read.
        let is_file = |place: &PathBuf| place.is_file() || !place.exists();
        let Some(place) = self.tree.locate(path).filter(is_file) else {
            return Ok(false);
        };
        admit(self.tree, &place, self.follows_links)?;
        let input = input::read(&place, MAX_TEMPLATE_BYTES)?;
        self.bytes += path.len() + input.bytes.len();
        if self.bytes > MAX_TEMPLATE_BYTES {
            let summary = format!(
                "with this file the template is over {MAX_TEMPLATE_BYTES} bytes, the most that \
                 ROS takes"
            );
            return Err(fault(
                &input.name,
                Diagnostic::error("document-limit", summary),
            ));
        }
        let text = text_of(input, path)?;
        self.follow(path, &text);
        self.files.insert(path.to_owned(), text);
        self.places.insert(path.to_owned(), place);
        Ok(true)
    }

    /// Notes what a file of the Workspace needs.
    pub(super) fn follow(&mut self, path: &str, text: &str) {
        if self.is_configuration(path) && !path.ends_with(".debug.tf") {
            self.pending.extend(needs::of(text, split(path).0));
        }
    }

    /// Takes every module below a folder, whether or not anything calls it.
    pub(super) fn take_modules_below(&mut self, folder: &str) -> Result<(), Error> {
        for path in self.files_below(folder, usize::MAX)? {
            if self.is_configuration(&path) {
                self.pending.push(Need::Module(split(&path).0.to_owned()));
            }
        }
        Ok(())
    }

    /// Takes all that is needed, and then all that that needs.
    pub(super) fn complete(&mut self) -> Result<(), Error> {
        while let Some(need) = self.pending.pop() {
            for path in self.paths_for(need)? {
                if never_packed(&path).is_none() {
                    self.take(&path)?;
                }
            }
        }
        Ok(())
    }

    fn paths_for(&mut self, need: Need) -> Result<Vec<String>, Error> {
        Ok(match need {
            Need::Module(folder) if !self.modules.insert(folder.clone()) => Vec::new(),
            Need::Module(folder) => {
                let paths = self.tree.list(&folder)?.into_keys();
                paths.filter(|path| self.belongs_to_module(path)).collect()
            }
            Need::Path(path) => [self.files_below(&path, usize::MAX)?, vec![path]].concat(),
            Need::Matches { folder, pattern } => {
                let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
                let glob = glob.ok().map(|glob| glob.compile_matcher());
                let depth = match pattern.contains("**") {
                    true => usize::MAX,
                    false => pattern.matches('/').count(),
                };
                let mut paths = self.files_below(&folder, depth)?;
                paths.retain(|path| {
                    let below = path[folder.len()..].trim_start_matches('/');
                    glob.as_ref().is_some_and(|glob| glob.is_match(below))
                });
                paths
            }
        })
    }

    /// The files below a folder, at most `depth` folders down.
    fn files_below(&self, folder: &str, depth: usize) -> Result<Vec<String>, Error> {
        let mut paths = Vec::new();
        for (path, place) in self.tree.list(folder)? {
            if !place.is_dir() {
                paths.push(path);
            } else if depth > 0 && !place.is_symlink() && never_packed(&path).is_none() {
                paths.extend(self.files_below(&path, depth - 1)?);
            }
        }
        Ok(paths)
    }

    fn is_configuration(&self, path: &str) -> bool {
        let is_hcl = path.ends_with(".tf") || self.reads_tofu && path.ends_with(".tofu");
        is_hcl && !split(path).1.starts_with('.')
    }

    /// JSON configuration is taken so that the check refuses it: without it, a stack would lose
    /// resources.
    fn belongs_to_module(&self, path: &str) -> bool {
        self.is_configuration(path.strip_suffix(".json").unwrap_or(path))
            || SECTION_FILES.contains(&path)
            || is_values_file(path) && split(path).0.is_empty()
    }

    /// All that was not taken, but for `besides`. A folder stands for everything in it.
    pub(super) fn left_out(&self, besides: &[&Path]) -> Result<Vec<LeftOut>, Error> {
        let taken: BTreeSet<&Path> = self.places.values().flat_map(|it| it.ancestors()).collect();
        let besides: Vec<_> = besides.iter().flat_map(|it| it.canonicalize()).collect();
        let mut left_out = Vec::new();
        let mut pending = tree::entries(&self.tree.folder)?;
        while let Some(place) = pending.pop() {
            if taken.contains(&*place) {
                pending.extend(tree::entries(&place)?);
            } else if !place.canonicalize().is_ok_and(|it| besides.contains(&it)) {
                let slash = if place.is_dir() { "/" } else { "" };
                left_out.push(LeftOut {
                    path: format!("{}{slash}", place.display()),
                    reason: self.why_left_out(&place),
                });
            }
        }
        left_out.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(left_out)
    }

    fn why_left_out(&self, place: &Path) -> &'static str {
        let path = place.strip_prefix(&self.tree.folder).unwrap_or(place);
        let path = path.to_string_lossy();
        match never_packed(&path) {
            Some(reason) => reason,
            None if self.files.contains_key(&*path) => "infrastructure/ has the same path",
            None if place.is_symlink() && place.is_dir() => "a link to a folder, not followed",
            None if path.ends_with(".tofu") && !self.reads_tofu => "only OpenTofu 1.8 reads it",
            None => "the HCL does not read it",
        }
    }
}

/// Refuses what lies outside the folder, unless the user has allowed it.
pub(super) fn admit(tree: &Tree, place: &Path, follows_links: bool) -> Result<(), Error> {
    if follows_links || !tree.is_outside(place)? {
        return Ok(());
    }
    let message = format!("{} leads out of the folder by a link", place.display());
    let help = "copy the file into the folder, or pass --follow-links to pack it all the same";
    Err(Error::failed(message).with_help(help.to_owned()))
}

/// Whether engines take values from a file of this name.
pub(super) fn is_values_file(path: &str) -> bool {
    split(path).1 == "terraform.tfvars" || path.ends_with(".auto.tfvars")
}

/// Why a path stays out even if the HCL reads it.
fn never_packed(path: &str) -> Option<&'static str> {
    let has = |folder| path.split('/').any(|name| name == folder);
    let name = split(path).1;
    Some(match name {
        _ if has(".terraform") => "Terraform's working folder",
        _ if has(".git") => "version control",
        _ if is_reserved(path) => "a file of rostf's own",
        ".terraform.lock.hcl" | ".terraform.tfstate.lock.info" => "a lock file",
        _ if name.ends_with(".tfstate") || name.contains(".tfstate.") => "state",
        _ if name.contains(".tfvars") && !is_values_file(path) => {
            "ROS takes only terraform.tfvars and *.auto.tfvars"
        }
        _ => return None,
    })
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// A file's exact text, with its byte order mark if it has one.
fn text_of(Input { name, bytes }: Input, path: &str) -> Result<String, Error> {
    String::from_utf8(bytes).map_err(|invalid| {
        let is_hcl = [".tf", ".tofu", ".tfvars"]
            .iter()
            .any(|it| path.ends_with(it));
        let rule = if is_hcl {
            "hcl-syntax"
        } else {
            "section-shape"
        };
        let diagnostic = match decode(invalid.as_bytes()) {
            Err(cause) if is_hcl => {
                Diagnostic::error(rule, cause.to_string()).with_help(cause.help())
            }
            cause => {
                let cause = cause.err().map(|cause| format!(": {cause}"));
                let summary = format!("a Workspace holds only text{}", cause.unwrap_or_default());
                Diagnostic::error(rule, summary).with_help("save it as UTF-8, or as Base64")
            }
        };
        fault(&name, diagnostic)
    })
}

/// A fault of a whole file, whose content cannot be shown.
fn fault(name: &str, diagnostic: Diagnostic) -> Error {
    let mut sources = Sources::default();
    let start = Span::new(sources.add_file(name, ""), 0..0);
    Diagnostics::new(sources, vec![diagnostic.at(start)]).into()
}

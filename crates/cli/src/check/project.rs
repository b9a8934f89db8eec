//! A project's own settings for `check`. No other command reads them.

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use rostf_template::{Rule, nearest};
use serde::Deserialize;

use crate::error::Error;
use crate::settings::read_toml;

const FILE_NAME: &str = ".rostf.toml";

/// The name of a rule that exists and may be ignored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IgnoredRule(&'static str);

impl FromStr for IgnoredRule {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let rule = find_rule(name.trim())?;
        let name = rule.name();
        if rule.ends_check() {
            return Err(format!("`{name}` ends the check, so it cannot be ignored"));
        }
        Ok(Self(name))
    }
}

impl<'de> Deserialize<'de> for IgnoredRule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.parse().map_err(serde::de::Error::custom)
    }
}

/// The rule of that name, or a message that suggests the nearest.
pub(crate) fn find_rule(name: &str) -> Result<&'static Rule, String> {
    Rule::named(name).ok_or_else(|| match nearest(name, Rule::all().map(Rule::name)) {
        Some(meant) => format!("no rule is named `{name}`; did you mean `{meant}`?"),
        None => format!("no rule is named `{name}`; `rostf explain` lists them"),
    })
}

/// How strictly to judge a template: the `[check]` table, or the flags of the same names.
#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Strictness {
    /// Do not report this rule (repeatable, or a list with commas)
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<IgnoredRule>,
    /// Exit with status 1 on a warning too
    #[arg(long)]
    pub(crate) deny_warnings: bool,
}

impl Strictness {
    pub(crate) fn ignores(&self, rule: &str) -> bool {
        self.ignore.iter().any(|ignored| ignored.0 == rule)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectFile {
    #[serde(default)]
    check: Strictness,
}

/// Finds the project file of each template, once for each folder.
pub(crate) struct Projects {
    flags: Arc<Strictness>,
    by_folder: HashMap<PathBuf, Arc<Strictness>>,
}

impl Projects {
    pub(crate) fn new(flags: Strictness) -> Self {
        Self {
            flags: Arc::new(flags),
            by_folder: HashMap::new(),
        }
    }

    /// The flags, added to the nearest project file above `template`, or in it if it is a folder.
    pub(crate) fn strictness(&mut self, template: &Path) -> Result<Arc<Strictness>, Error> {
        let absolute = path::absolute(template).map_err(|e| Error::unreadable(template, &e))?;
        let parent = absolute.parent().filter(|_| !absolute.is_dir());
        let folder = parent.unwrap_or(&absolute);
        if !self.by_folder.contains_key(folder) {
            let strictness = self.search(folder)?;
            self.by_folder.insert(folder.to_owned(), strictness);
        }
        Ok(Arc::clone(&self.by_folder[folder]))
    }

    fn search(&self, folder: &Path) -> Result<Arc<Strictness>, Error> {
        // Resolved first: the ancestors of `here/../there` include `here`.
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let mut files = folder.ancestors().map(|folder| folder.join(FILE_NAME));
        let Some(file) = files.find(|file| file.is_file()) else {
            return Ok(Arc::clone(&self.flags));
        };
        let mut strictness = read_toml::<ProjectFile>(&file)?.check;
        strictness.ignore.extend(&self.flags.ignore);
        strictness.deny_warnings |= self.flags.deny_warnings;
        Ok(Arc::new(strictness))
    }
}

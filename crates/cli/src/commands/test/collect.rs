//! Reads the test files that the command line selects, and groups their cases by template.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rostf_authoring::{input, test_files};
use rostf_rehearsal::cases::{
    CaseGroup, MAX_TEST_FILE_BYTES, Problem, SuiteReport, TemplateChoice, read_test_file,
};
use rostf_template::Transform;

use crate::error::Error;
use crate::output::test_run::SuiteResult;

#[derive(Default)]
pub(super) struct Collected {
    pub(super) templates: Vec<TemplateCases>,
    /// One result for each file that has errors.
    pub(super) faulty: Vec<SuiteResult>,
}

pub(super) struct TemplateCases {
    pub(super) path: PathBuf,
    /// The Transform that an iact3 configuration gives for a folder.
    pub(super) transform: Option<Transform>,
    pub(super) groups: Vec<CaseGroup>,
}

/// `template` replaces the template of every file. With `allows_no_cases`, a template that is in
/// `paths` needs no test file.
pub(super) fn collect(
    paths: &[PathBuf],
    template: Option<&Path>,
    allows_no_cases: bool,
) -> Result<Collected, Error> {
    let (mut collected, mut seen) = (Collected::default(), HashSet::new());
    for path in paths {
        if input::is_stdin(path) {
            return Err(Error::usage("`test` reads files, not standard input"));
        }
        let selection = test_files::select(path)?;
        match selection.template.filter(|_| allows_no_cases) {
            Some(template) => _ = collected.groups_of(template, None),
            None if selection.files.is_empty() => {
                let help = "the cases for app.yml are in app.test.yml; `rostf test app.yml \
                            --branches` needs no test file";
                let error = Error::usage(format!("found no test file for {}", path.display()));
                return Err(error.with_help(help.to_owned()));
            }
            None => {}
        }
        for file in selection.files {
            if seen.insert(identity(&file)) {
                collected.add_file(&file, template)?;
            }
        }
    }
    Ok(collected)
}

impl Collected {
    fn add_file(&mut self, file: &Path, template: Option<&Path>) -> Result<(), Error> {
        let content = input::read(file, MAX_TEST_FILE_BYTES)?;
        let (groups, mut problems) = match read_test_file(&content.name, &content.bytes) {
            Ok(groups) => (groups, Vec::new()),
            Err(problems) => (Vec::new(), problems),
        };
        for group in groups {
            let transform = match group.template {
                TemplateChoice::Iact3 { transform, .. } => transform,
                _ => None,
            };
            match template.map_or_else(|| template_of(&group, file), |it| Ok(it.to_owned())) {
                Ok(path) => self.groups_of(path, transform).push(group),
                Err(problem) => problems.push(problem),
            }
        }
        problems.dedup_by_key(|problem| problem.position.to_string());
        if !problems.is_empty() {
            self.faulty.push(SuiteResult {
                name: content.name,
                cases: Vec::new(),
                report: SuiteReport::default(),
                errors: Some(problems.into()),
            });
        }
        Ok(())
    }

    fn groups_of(&mut self, path: PathBuf, transform: Option<Transform>) -> &mut Vec<CaseGroup> {
        let wanted = identity(&path);
        let is_same =
            |it: &TemplateCases| it.transform == transform && identity(&it.path) == wanted;
        let index = self.templates.iter().position(is_same).unwrap_or_else(|| {
            self.templates.push(TemplateCases {
                path,
                transform,
                groups: Vec::new(),
            });
            self.templates.len() - 1
        });
        &mut self.templates[index].groups
    }
}

fn template_of(group: &CaseGroup, file: &Path) -> Result<PathBuf, Problem> {
    let refuse =
        |message: &str, help: &str| group.position.problem(message).with_help(help.to_owned());
    let path = match &group.template {
        TemplateChoice::Implied => test_files::implied_template(file).ok_or_else(|| {
            refuse(
                "found no template for this file",
                "app.test.yml tests the app.yml beside it; for another one, write `template: PATH`",
            )
        })?,
        TemplateChoice::Path(path) => test_files::named_template(file, path),
        TemplateChoice::Iact3 { location, .. } => {
            test_files::iact3_template(file, location.as_deref())
        }
        TemplateChoice::NotAFile => {
            return Err(refuse(
                "rostf reads a template only from a file or a folder",
                "save the template in a file, and pass --template FILE",
            ));
        }
    };
    match path.exists() {
        true => Ok(path),
        false => Err(refuse(
            &format!("the template {} does not exist", path.display()),
            "the path is relative to the folder of this file",
        )),
    }
}

/// The same value for all paths to one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

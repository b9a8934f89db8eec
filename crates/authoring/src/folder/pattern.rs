//! A pattern of file paths, as the function `fileset` reads it.

use globset::{GlobBuilder, GlobMatcher};

const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

/// A pattern, split into the folder to search and the part that has wildcards.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct FilePattern {
    /// Relative to the root of the Workspace. It starts with `..` if it is outside the Workspace.
    pub(super) folder: String,
    glob: String,
}

impl FilePattern {
    /// Joins `folder` and `pattern`. As in the engines, `.`, `..` and empty names are resolved in
    /// the text, before any file is matched.
    pub(super) fn new(folder: &str, pattern: &str) -> Self {
        let mut names = Vec::new();
        for name in folder.split('/').chain(pattern.split('/')) {
            match name {
                "" | "." => {}
                ".." if names.last().is_some_and(|last| *last != "..") => _ = names.pop(),
                name => names.push(name),
            }
        }
        let first_wildcard = names.iter().position(|name| name.contains(WILDCARDS));
        let (folder, glob) = names.split_at(first_wildcard.unwrap_or(names.len().max(1) - 1));
        Self {
            folder: folder.join("/"),
            glob: glob.join("/"),
        }
    }

    pub(super) fn leaves_workspace(&self) -> bool {
        self.folder.split('/').next() == Some("..")
    }

    /// The most levels of subfolders below `folder` in which a file can match.
    pub(super) fn depth(&self) -> usize {
        match self.glob.contains("**") {
            true => usize::MAX,
            false => self.glob.matches('/').count(),
        }
    }

    /// Keeps the paths that match. Each of `paths` must be below `folder`.
    pub(super) fn retain_matches(&self, paths: &mut Vec<String>) {
        let matcher = self.matcher();
        paths.retain(|path| {
            let below = path[self.folder.len()..].trim_start_matches('/');
            below == self.glob || matcher.as_ref().is_some_and(|it| it.is_match(below))
        });
    }

    /// `None` for a malformed pattern. The engine reports it when the stack runs.
    fn matcher(&self) -> Option<GlobMatcher> {
        let glob = GlobBuilder::new(&widen_classes(&self.glob))
            .literal_separator(true)
            .empty_alternates(true)
            .build();
        Some(glob.ok()?.compile_matcher())
    }
}

/// Replaces with `?` each character class that the engines and globset do not all read alike, so
/// that the matches include those of every engine. For example, `[!a]` means "not `a`" in OpenTofu,
/// and "`!` or `a`" in Terraform.
fn widen_classes(glob: &str) -> String {
    let (mut widened, mut class_start) = (String::new(), None);
    let mut characters = glob.chars();
    while let Some(character) = characters.next() {
        widened.push(character);
        match (character, class_start) {
            ('\\', _) => widened.extend(characters.next()),
            ('[', None) => class_start = Some(widened.len() - 1),
            (']', Some(start)) => {
                if widened[start..].starts_with("[!") || widened[start..].contains('\\') {
                    widened.replace_range(start.., "?");
                }
                class_start = None;
            }
            _ => {}
        }
    }
    widened
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_starts_in_the_last_folder_before_a_wildcard() {
        for (module, pattern, folder, glob) in [
            ("", "./s//*.sh", "s", "*.sh"),
            ("", "/s/a.sh", "s", "a.sh"),
            ("m/n", "../o/{a,b}/c", "m/o", "{a,b}/c"),
            ("m", "*/../../top", "", "top"),
            ("m", "../../../x/*", "../../x", "*"),
            ("", ".", "", ""),
        ] {
            let found = FilePattern::new(module, pattern);
            assert_eq!((&*found.folder, &*found.glob), (folder, glob), "{pattern}");
        }
    }
}

//! The changes that a deploy request makes to a stack's options, tags and deletion protection.

use serde::{Deserialize, Serialize};

use super::stack::{Stack, StackOptions};
use super::tag::Tags;

/// The options, tags and deletion protection of a request. They take effect together with the
/// request's revision.
///
/// That can be long after the request, and a user can change the tags and the protection in the
/// meantime. The patch therefore changes only what differs from `base`, and never a tag that has
/// been changed since.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StackPatch {
    pub(crate) options: StackOptions,
    pub(crate) tags: Option<Tags>,
    pub(crate) protected: Option<bool>,
    /// Empty in a change set that rostf 0.1 stored.
    #[serde(default)]
    pub(crate) base: Option<PatchBase>,
}

/// A stack's tags and deletion protection at the time of a request.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PatchBase {
    pub(crate) tags: Tags,
    pub(crate) protected: bool,
}

impl StackPatch {
    pub(crate) fn apply_to(&self, stack: &mut Stack) {
        let base = self.base.clone().unwrap_or_default();
        stack.options = self.options.clone().or(&stack.options);
        if let Some(protected) = self.protected.filter(|&wanted| wanted != base.protected) {
            stack.protected = protected;
        }
        let Some(Tags(wanted)) = &self.tags else {
            return;
        };
        let (Tags(base), Tags(current)) = (&base.tags, &mut stack.tags);
        for key in base.keys().chain(wanted.keys()) {
            if current.get(key) == base.get(key) {
                match wanted.get(key) {
                    Some(value) => current.insert(key.clone(), value.clone()),
                    None => current.remove(key),
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::id::RevisionId;
    use crate::model::name::Region;

    fn tags(pairs: &str) -> Tags {
        let pairs = pairs.split_whitespace().filter_map(|it| it.split_once('='));
        Tags::new(pairs.map(|(key, value)| (key.into(), value.into()))).unwrap()
    }

    fn stack() -> Stack {
        Stack::new(
            "web".parse().unwrap(),
            Region::default(),
            RevisionId::random(),
        )
    }

    fn patch(base: PatchBase) -> StackPatch {
        StackPatch {
            options: StackOptions::default(),
            tags: None,
            protected: None,
            base: Some(base),
        }
    }

    #[test]
    fn a_tag_that_was_changed_after_the_request_keeps_its_value() {
        for (base, wanted, current, expected) in [
            ("a=1 b=1", "a=2 c=2", "a=1 b=1", "a=2 c=2"),
            ("a=1", "a=2", "a=1 later=3", "a=2 later=3"),
            ("a=1", "a=2", "a=3", "a=3"),
            ("a=1", "", "a=3", "a=3"),
            ("a=1 b=1", "a=1 b=2", "b=1", "b=2"),
        ] {
            let mut patch = patch(PatchBase {
                tags: tags(base),
                protected: false,
            });
            patch.tags = Some(tags(wanted));
            let mut stack = Stack {
                tags: tags(current),
                ..stack()
            };
            patch.apply_to(&mut stack);
            assert_eq!(stack.tags, tags(expected), "{base} | {wanted} | {current}");
        }
    }

    #[test]
    fn protection_changes_only_if_the_request_changed_it() {
        for (base, wanted, current, expected) in [
            (false, false, true, true),
            (true, true, false, false),
            (false, true, false, true),
            (true, false, true, false),
        ] {
            let mut patch = patch(PatchBase {
                protected: base,
                ..<_>::default()
            });
            patch.protected = Some(wanted);
            let mut stack = Stack {
                protected: current,
                ..stack()
            };
            patch.apply_to(&mut stack);
            assert_eq!(stack.protected, expected, "{base} {wanted} {current}");
        }
    }
}

//! Identifiers: lower-case UUIDs, with one type for each thing that they name.

macro_rules! identifier {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility struct $name(uuid::Uuid);

        impl $name {
            pub(crate) fn random() -> Self {
                Self(uuid::Uuid::new_v4())
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let invalid = |_| $crate::Error::Invalid(format!("{text:?} is not a UUID"));
                text.parse().map(Self).map_err(invalid)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

identifier! {
    /// Names a stack for ever, also once it is deleted.
    pub StackId
}
identifier! {
    /// Names one operation on a stack. A drift detection goes by its operation's id.
    pub OperationId
}
identifier! {
    /// Names a change set.
    pub ChangeSetId
}
identifier! {
    /// Names a template in the library, with all of its versions.
    pub TemplateId
}
identifier! {
    pub(crate) RevisionId
}

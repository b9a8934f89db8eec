//! Terraform's resource addresses, such as `module.app[0].random_pet.name["a"]`.

use std::fmt::{self, Write};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// The full address of a resource instance. Without instance keys, it is the address of a resource
/// block.
///
/// In the sort order, the root module comes first, and `[2]` comes before `[10]`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    modules: Vec<Name>,
    mode: Mode,
    resource_type: String,
    resource: Name,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Mode {
    Managed,
    Data,
}

/// The name of a module call or resource, with its instance key if it has one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Name {
    label: String,
    key: Option<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Key {
    Index(u64),
    Text(String),
}

/// The error for a string that is not a valid [`Address`].
#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` is not a resource address such as `random_pet.name` or `module.app.aws_vpc.main[0]`"
)]
pub struct AddressError(String);

impl Address {
    /// Returns the ROS `LogicalResourceId`: the module names and the resource name, joined by dots.
    ///
    /// The resource type is not included, so two addresses can have the same logical id.
    pub fn logical_id(&self) -> String {
        let names = self.modules.iter().chain([&self.resource]);
        names.map(Name::to_string).collect::<Vec<_>>().join(".")
    }

    /// The Terraform type, such as `alicloud_vpc`.
    pub fn resource_type(&self) -> &str {
        &self.resource_type
    }

    /// The name of the resource block, such as `main` in `aws_vpc.main[0]`.
    pub fn name(&self) -> &str {
        &self.resource.label
    }

    /// The names of the module calls in this address, joined by dots. Empty for the root module.
    pub fn module_key(&self) -> String {
        let labels: Vec<_> = self.modules.iter().map(|it| it.label.as_str()).collect();
        labels.join(".")
    }

    pub(crate) fn key(&self) -> Option<&Key> {
        self.resource.key.as_ref()
    }

    /// Returns true for a managed resource, and false for a data source.
    pub fn is_managed(&self) -> bool {
        self.mode == Mode::Managed
    }

    /// The block that declares this instance: the address without any key.
    pub fn block(&self) -> Self {
        let mut block = self.clone();
        for name in block.modules.iter_mut().chain([&mut block.resource]) {
            name.key = None;
        }
        block
    }

    /// The parts of the address, such as `.module.app`, `[0]`, `.aws_vpc.main` and `["a"]`.
    #[doc(hidden)]
    pub fn steps(&self) -> Vec<String> {
        let mode = if self.is_managed() { "" } else { "data." };
        let calls = self.modules.iter().map(|call| ("module".to_owned(), call));
        let resource = (format!("{mode}{}", self.resource_type), &self.resource);
        let mut steps = Vec::new();
        for (kind, name) in calls.chain([resource]) {
            steps.push(format!(".{kind}.{}", name.label));
            let key = name.to_string().split_off(name.label.len());
            steps.extend(Some(key).filter(|key| !key.is_empty()));
        }
        steps
    }

    /// Returns true if `other` matches this address. A missing key in this address matches any key.
    pub fn contains(&self, other: &Self) -> bool {
        self.mode == other.mode
            && self.resource_type == other.resource_type
            && self.resource.contains(&other.resource)
            && self.modules.len() == other.modules.len()
            && self
                .modules
                .iter()
                .zip(&other.modules)
                .all(|(own, other)| own.contains(other))
    }

    /// Each key that is text, with the module call or the block that it belongs to. That owner is
    /// written without keys, such as `module.app` or `module.app.aws_vpc.main`.
    pub fn text_keys(&self) -> Vec<(String, &str)> {
        let names = self.modules.iter().chain([&self.resource]).enumerate();
        let keys = names.filter_map(|(position, name)| match &name.key {
            Some(Key::Text(key)) => Some((self.owner(position), key.as_str())),
            _ => None,
        });
        keys.collect()
    }

    /// Replaces each of the [text keys](Self::text_keys) with `change(owner, key)`.
    #[must_use]
    pub fn map_text_keys(&self, change: impl Fn(&str, &str) -> String) -> Self {
        let mut changed = self.clone();
        let names = changed.modules.iter_mut().chain([&mut changed.resource]);
        for (position, name) in names.enumerate() {
            if let Some(Key::Text(key)) = &mut name.key {
                *key = change(&self.owner(position), key);
            }
        }
        changed
    }

    /// The module call at `position`, or the block if `position` is after the last call.
    fn owner(&self, position: usize) -> String {
        let Some(calls) = self.modules.get(..=position) else {
            return self.block().to_string();
        };
        let calls: Vec<_> = calls
            .iter()
            .map(|it| format!("module.{}", it.label))
            .collect();
        calls.join(".")
    }

    pub(crate) fn with_key(&self, key: Option<Key>) -> Self {
        let mut instance = self.clone();
        instance.resource.key = key;
        instance
    }

    /// Parses the address at the start of `text`. Returns the address and the rest of `text`.
    pub(crate) fn parse_prefix(mut text: &str) -> Option<(Self, &str)> {
        let mut modules = Vec::new();
        while let Some(call) = text.strip_prefix("module.") {
            let (name, rest) = Name::parse_prefix(call)?;
            modules.push(name);
            text = rest.strip_prefix('.')?;
        }
        let (mode, text) = match text.strip_prefix("data.") {
            Some(rest) => (Mode::Data, rest),
            None => (Mode::Managed, text),
        };
        let (resource_type, rest) = identifier(text)?;
        let (resource, rest) = Name::parse_prefix(rest.strip_prefix('.')?)?;
        let resource_type = resource_type.to_owned();
        Some((
            Self {
                modules,
                mode,
                resource_type,
                resource,
            },
            rest,
        ))
    }
}

impl Key {
    pub(crate) fn from_json(key: &Value) -> Option<Self> {
        match key {
            Value::String(text) => Some(Self::Text(text.clone())),
            other => other.as_u64().map(Self::Index),
        }
    }
}

impl Name {
    fn contains(&self, other: &Self) -> bool {
        self.label == other.label && (self.key.is_none() || self.key == other.key)
    }

    fn parse_prefix(text: &str) -> Option<(Self, &str)> {
        let (label, rest) = identifier(text)?;
        let (key, rest) = if let Some(quoted) = rest.strip_prefix("[\"") {
            let (key, rest) = unquote(quoted)?;
            (Some(Key::Text(key)), rest.strip_prefix(']')?)
        } else if let Some(index) = rest.strip_prefix('[') {
            let (digits, rest) = index.split_once(']')?;
            (Some(Key::Index(digits.parse().ok()?)), rest)
        } else {
            (None, rest)
        };
        Some((
            Self {
                label: label.to_owned(),
                key,
            },
            rest,
        ))
    }
}

fn identifier(text: &str) -> Option<(&str, &str)> {
    let belongs = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-') || !c.is_ascii();
    let (name, rest) = text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()));
    let starts_well = name.starts_with(|c: char| !c.is_ascii_digit() && c != '-');
    starts_well.then_some((name, rest))
}

/// Parses a quoted key up to its closing quote. Accepts both Go escapes, which older engines write,
/// and HCL escapes, which newer engines write.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut key = String::new();
    let mut rest = text.chars();
    loop {
        match rest.next()? {
            '"' => return Some((key, rest.as_str())),
            '\\' => key.push(unescape(&mut rest)?),
            sign @ ('$' | '%') => {
                let doubled = rest.as_str().strip_prefix(sign);
                if doubled.is_some_and(|after| after.starts_with('{')) {
                    rest.next();
                }
                key.push(sign);
            }
            plain => key.push(plain),
        }
    }
}

fn unescape(rest: &mut std::str::Chars<'_>) -> Option<char> {
    let digits = match rest.next()? {
        literal @ ('"' | '\\') => return Some(literal),
        'a' => return Some('\x07'),
        'b' => return Some('\x08'),
        'f' => return Some('\x0c'),
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'v' => return Some('\x0b'),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        _ => return None,
    };
    let code = (0..digits).try_fold(0, |code, _| Some(code * 16 + rest.next()?.to_digit(16)?))?;
    char::from_u32(code)
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)?;
        let text = match &self.key {
            None => return Ok(()),
            Some(Key::Index(index)) => return write!(f, "[{index}]"),
            Some(Key::Text(text)) => text.replace("${", "$${").replace("%{", "%%{"),
        };
        f.write_str("[\"")?;
        for c in text.chars() {
            match c {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", c.escape_default())?,
                _ if c.is_control() => write!(f, "\\u{:04x}", u32::from(c))?,
                _ => f.write_char(c)?,
            }
        }
        f.write_str("\"]")
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for module in &self.modules {
            write!(f, "module.{module}.")?;
        }
        if self.mode == Mode::Data {
            f.write_str("data.")?;
        }
        write!(f, "{}.{}", self.resource_type, self.resource)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        match Self::parse_prefix(text) {
            Some((address, "")) => Ok(address),
            _ => Err(AddressError(text.to_owned())),
        }
    }
}

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(text: &str) -> Address {
        text.parse().unwrap()
    }

    #[test]
    fn logical_ids_drop_the_type_and_the_module_prefix() {
        let nested = address(r#"module.app[0].module.db.alicloud_instance.server["a.b"]"#);
        assert_eq!(nested.logical_id(), r#"app[0].db.server["a.b"]"#);
        assert_eq!(nested.resource_type(), "alicloud_instance");
        assert_eq!(
            nested.block(),
            address("module.app.module.db.alicloud_instance.server")
        );
    }

    #[test]
    fn any_key_is_parsed_back_after_printing() {
        for key in [
            "",
            "a\"]b",
            "\\",
            "${x}",
            "$${x}",
            "%{if}",
            "$$",
            "\n\t\x01\x7f",
            "名前 😀",
        ] {
            let instance = address("a_b.c").with_key(Some(Key::Text(key.to_owned())));
            assert_eq!(address(&instance.to_string()), instance, "{key:?}");
        }
    }

    #[test]
    fn both_spellings_of_a_key_are_one_address() {
        assert_eq!(
            address(r#"a.b["${x}\x01"]"#),
            address(r#"a.b["$${x}\u0001"]"#)
        );
    }

    #[test]
    fn indexes_sort_as_numbers_and_the_root_comes_first() {
        assert!(address("a.b[2]") < address("a.b[10]"));
        assert!(address("z.z") < address("module.a.a.a"));
    }

    #[test]
    fn a_missing_key_matches_every_instance() {
        let instance = address("module.m[1].a.b[0]");
        assert!(address("module.m.a.b").contains(&instance));
        assert!(address("module.m[1].a.b").contains(&instance));
        assert!(!address("module.m[0].a.b").contains(&instance));
        assert!(!address("a.b").contains(&instance));
        assert!(!instance.contains(&instance.block()));
    }

    #[test]
    fn invalid_addresses_are_rejected() {
        for text in [
            "", "a", "a.b.c", "module.m", "a.b[", "a.b[x]", "a.b[\"x]", "-a.b", "a.b ",
        ] {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}

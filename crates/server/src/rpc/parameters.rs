//! A request's parameters, read as the types that actions need. An empty value counts as none.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::ApiError;

type Result<T> = std::result::Result<T, ApiError>;

#[derive(Default)]
pub(crate) struct Parameters(BTreeMap<String, String>);

impl Parameters {
    /// Two values for one name are refused, as it would be unclear which of them was signed.
    pub(crate) fn new(pairs: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let mut all = BTreeMap::new();
        for (name, value) in pairs {
            if all.contains_key(&name) {
                return Err(ApiError::invalid(format!(
                    "The parameter {name:.100} is given twice."
                )));
            }
            all.insert(name, value);
        }
        Ok(Self(all))
    }

    /// Every parameter, empty ones too, in the byte order of their names.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value even if it is empty, for where that means something.
    pub(crate) fn given(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.given(name).filter(|value| !value.is_empty())
    }

    pub(crate) fn required(&self, name: &str) -> Result<&str> {
        self.text(name).ok_or_else(|| ApiError::missing(name))
    }

    pub(crate) fn optional<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        self.text(name).map(|text| parse(name, text)).transpose()
    }

    pub(crate) fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        parse(name, self.required(name)?)
    }

    pub(crate) fn number(&self, name: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        let Some(text) = self.text(name) else {
            return Ok(None);
        };
        match text.parse().ok().filter(|number| range.contains(number)) {
            Some(number) => Ok(Some(number)),
            None => Err(ApiError::invalid(format!(
                "{name} must be a whole number from {} to {}.",
                range.start(),
                range.end()
            ))),
        }
    }

    /// The meaning of the word given, in whatever case.
    pub(crate) fn choice<T: Copy>(&self, name: &str, words: &[(&str, T)]) -> Result<Option<T>> {
        self.text(name)
            .map(|text| choose(name, text, words))
            .transpose()
    }

    /// The meaning of each word in the list `name`.
    pub(crate) fn choices<T: Copy>(&self, name: &str, words: &[(&str, T)]) -> Result<Vec<T>> {
        self.list(name, words.len())?
            .iter()
            .map(|text| choose(name, text, words))
            .collect()
    }

    /// `true` or `false`, by default the latter.
    pub(crate) fn flag(&self, name: &str) -> Result<bool> {
        Ok(self
            .choice(name, &[("true", true), ("false", false)])?
            .unwrap_or(false))
    }

    /// `Enabled` or `Disabled`.
    pub(crate) fn switch(&self, name: &str) -> Result<Option<bool>> {
        self.choice(name, &[("Enabled", true), ("Disabled", false)])
    }

    /// The names of a list's items, such as `Tags.1` and `Tags.2`, in the order of their numbers.
    pub(crate) fn items(&self, list: &str, most: usize) -> Result<Vec<String>> {
        let prefix = format!("{list}.");
        let mut numbers = BTreeSet::<u32>::new();
        for rest in self.0.keys().filter_map(|name| name.strip_prefix(&prefix)) {
            let index = rest.split('.').next().unwrap_or_default();
            let number = index
                .parse()
                .ok()
                .filter(|number: &u32| number.to_string() == index);
            let fault = || {
                ApiError::invalid(format!(
                    "The items of {list} are {list}.1, {list}.2 and so on."
                ))
            };
            numbers.insert(number.ok_or_else(fault)?);
        }
        within(
            list,
            most,
            numbers
                .iter()
                .map(|number| format!("{prefix}{number}"))
                .collect(),
        )
    }

    /// A list of texts, given as `name.N`, as one JSON array, or as its only item.
    pub(crate) fn list(&self, name: &str, most: usize) -> Result<Vec<String>> {
        if let Some(array) = self.text(name) {
            if !array.starts_with('[') {
                return Ok(vec![array.into()]);
            }
            let fault = |_| ApiError::invalid(format!("{name} must be a JSON array of strings."));
            return within(name, most, serde_json::from_str(array).map_err(fault)?);
        }
        let items = self.items(name, most)?;
        Ok(items
            .iter()
            .filter_map(|item| self.text(item))
            .map(str::to_owned)
            .collect())
    }

    /// The one of `names` that is given, if any, and its value.
    pub(crate) fn at_most_one<'a>(&self, names: &[&'a str]) -> Result<Option<(&'a str, &str)>> {
        let mut given = names
            .iter()
            .filter_map(|&name| Some((name, self.text(name)?)));
        match (given.next(), given.next()) {
            (Some((first, _)), Some((second, _))) => {
                let message = format!("{first} and {second} cannot be given together.");
                Err(ApiError::bad_request("MultipleParameter", message))
            }
            (only, _) => Ok(only),
        }
    }

    pub(crate) fn exactly_one<'a>(&self, names: &[&'a str]) -> Result<(&'a str, &str)> {
        self.at_most_one(names)?
            .ok_or_else(|| ApiError::missing_one_of(names))
    }
}

fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> Result<T> {
    text.parse()
        .map_err(|fault| ApiError::invalid(format!("{name} is not valid: {fault}.")))
}

fn choose<T: Copy>(name: &str, text: &str, words: &[(&str, T)]) -> Result<T> {
    match words
        .iter()
        .find(|(word, _)| word.eq_ignore_ascii_case(text))
    {
        Some(&(_, meaning)) => Ok(meaning),
        None => {
            let words: Vec<_> = words.iter().map(|&(word, _)| word).collect();
            Err(ApiError::invalid(format!(
                "{name} must be one of {}.",
                words.join(", ")
            )))
        }
    }
}

fn within(list: &str, most: usize, items: Vec<String>) -> Result<Vec<String>> {
    if items.len() > most {
        return Err(ApiError::invalid(format!(
            "{list} has {} items, and the limit is {most}.",
            items.len()
        )));
    }
    Ok(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(pairs: &[(&str, &str)]) -> Result<Parameters> {
        Parameters::new(
            pairs
                .iter()
                .map(|&(name, value)| (name.into(), value.into())),
        )
    }

    #[test]
    fn lists_are_in_numeric_order_in_any_spelling() {
        let given = [
            ("A.10", "c"),
            ("A.2", "b"),
            ("A.1", "a"),
            ("AB.1", "x"),
            ("J", r#"["p","q"]"#),
        ];
        let parameters = of(&given).unwrap();
        assert_eq!(parameters.list("A", 3).unwrap(), ["a", "b", "c"]);
        assert_eq!(parameters.list("J", 3).unwrap(), ["p", "q"]);
        assert_eq!(parameters.list("AB.1", 3).unwrap(), ["x"]);
        assert!(parameters.list("A", 2).is_err() && parameters.list("J", 1).is_err());
    }

    #[test]
    fn what_would_be_lost_is_refused() {
        assert!(of(&[("A", "1"), ("A", "2")]).is_err());
        for name in ["A.01", "A.x", "A."] {
            assert!(of(&[(name, "1")]).unwrap().list("A", 5).is_err(), "{name}");
        }
    }
}

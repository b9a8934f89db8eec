//! Parses `${name}` links to parameters in the text of form settings.

/// One piece of a setting's text.
#[derive(Debug, PartialEq)]
pub(crate) enum Part<'a> {
    Text(&'a str),
    Link(Link<'a>),
}

/// `${name}`, `${name.field}`, `${name[0]}`, or `${.field}` for another attribute of the same
/// object.
#[derive(Debug, PartialEq)]
pub(crate) struct Link<'a> {
    /// The parameter's name. It is empty in `${.field}`.
    pub(crate) parameter: &'a str,
    path: &'a str,
}

impl<'a> Link<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let text = text.trim();
        let (parameter, path) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        Self { parameter, path }
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = &'a str> {
        self.path
            .split(['.', '[', ']'])
            .filter(|step| !step.is_empty())
    }
}

/// Splits `text` into literal text and links. `${!x}` is the literal text `${x}`.
pub(crate) fn parts(mut text: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    while let Some((before, rest)) = text.split_once("${")
        && let Some((inside, after)) = rest.split_once('}')
    {
        parts.push(Part::Text(before));
        match inside.strip_prefix('!') {
            Some(literal) => parts.extend(["${", literal, "}"].map(Part::Text)),
            None => parts.push(Part::Link(Link::new(inside))),
        }
        text = after;
    }
    parts.push(Part::Text(text));
    parts.retain(|part| *part != Part::Text(""));
    parts
}

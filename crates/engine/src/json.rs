//! Parses JSON that is nested more deeply than the 128 levels that `serde_json` accepts.
//!
//! Terraform has no such limit, and a state needs two levels for each level of a value's type. So a
//! deep document is cut into layers that `serde_json` can parse.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

/// The number of levels in one layer.
const LAYER_DEPTH: usize = 100;

/// Deeper layers are left out, so that recursive code cannot overflow a thread's stack.
const MAX_LAYERS: usize = 3;

/// The text that takes the place of a list or an object inside 300 other lists and objects.
pub const TOO_DEEP: &str = "(nested too deeply to show)";

/// Like [`serde_json::from_slice`], for a document of any depth. The deepest parts are replaced by
/// [`TOO_DEEP`].
pub fn from_slice<T: DeserializeOwned>(text: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(text).or_else(|error| {
        if deep_parts(text).is_empty() {
            return Err(error);
        }
        check_syntax(text)?;
        serde_json::from_value(parse_layers(text, MAX_LAYERS)?)
    })
}

/// Checks the syntax without recursion, and so at any depth.
pub(crate) fn check_syntax(text: &[u8]) -> serde_json::Result<()> {
    serde_json::from_slice::<IgnoredAny>(text).map(drop)
}

fn parse_layers(text: &[u8], layers: usize) -> serde_json::Result<Value> {
    if layers == 0 {
        return Ok(TOO_DEEP.into());
    }
    let mut parts = DeepParts::default();
    let mut value = parts.parse(text)?;
    let mut pending = vec![(&mut value, 0)];
    while let Some((value, depth)) = pending.pop() {
        if depth == LAYER_DEPTH {
            if let Some(part) = parts.get(value) {
                *value = parse_layers(part, layers - 1)?;
            }
            continue;
        }
        match value {
            Value::Array(items) => pending.extend(items.iter_mut().map(|it| (it, depth + 1))),
            Value::Object(members) => {
                pending.extend(members.values_mut().map(|it| (it, depth + 1)))
            }
            _ => {}
        }
    }
    Ok(value)
}

/// The deeper layers of some documents. With it, the top layers can be edited and written without
/// losing the deeper ones.
#[derive(Default)]
pub(crate) struct DeepParts<'a>(Vec<&'a [u8]>);

impl<'a> DeepParts<'a> {
    /// Parses the top layer of `text`. Each list or object of the second layer is kept here, and is
    /// replaced in the result by the reference `[INDEX]`.
    pub(crate) fn parse(&mut self, text: &'a [u8]) -> serde_json::Result<Value> {
        let top = replace_deep_parts(text, |part, output| {
            output.extend(format!("[{}]", self.0.len()).bytes());
            self.0.push(part);
        });
        serde_json::from_slice(&top)
    }

    /// The whole document whose top layer is `top`, indented and with a final newline. An edit must
    /// not have moved a value to another depth.
    pub(crate) fn write(&self, top: &Value) -> serde_json::Result<Vec<u8>> {
        let mut top = serde_json::to_vec_pretty(top)?;
        top.push(b'\n');
        Ok(replace_deep_parts(&top, |reference, output| {
            let parsed = serde_json::from_slice(reference).unwrap_or_default();
            output.extend(self.get(&parsed).unwrap_or(reference));
        }))
    }

    fn get(&self, reference: &Value) -> Option<&'a [u8]> {
        let index = usize::try_from(reference.get(0)?.as_u64()?).ok()?;
        self.0.get(index).copied()
    }
}

/// Copies `text`. For each list or object of the second layer, `write` adds its replacement.
fn replace_deep_parts<'a>(
    text: &'a [u8],
    mut write: impl FnMut(&'a [u8], &mut Vec<u8>),
) -> Vec<u8> {
    let (mut output, mut copied) = (Vec::new(), 0);
    for part in deep_parts(text) {
        output.extend(&text[copied..part.start]);
        copied = part.end;
        write(&text[part], &mut output);
    }
    output.extend(&text[copied..]);
    output
}

/// The positions of the lists and objects with which the second layer begins.
fn deep_parts(text: &[u8]) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let (mut is_in_string, mut is_escaped) = (false, false);
    for (position, byte) in text.iter().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'[' | b'{' => {
                if depth == LAYER_DEPTH {
                    start = position;
                }
                depth += 1;
            }
            b']' | b'}' => {
                depth = depth.saturating_sub(1);
                if depth == LAYER_DEPTH {
                    parts.push(start..position + 1);
                }
            }
            _ => {}
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `inner` inside `depth` lists and objects. The keys have the characters that a scan could
    /// mistake for structure.
    fn nested(depth: usize, inner: &str) -> String {
        let levels = [("[7,", ",[0]]"), (r#"{"]\"[\\":"#, "}")];
        let open = (0..depth).map(|level| levels[level % 2].0);
        let close = (0..depth).rev().map(|level| levels[level % 2].1);
        open.chain([inner]).chain(close).collect()
    }

    #[test]
    fn a_document_of_up_to_300_levels_is_parsed_exactly() {
        for depth in [0, 99, 100, 101, 127, 128, 200, 201, 299] {
            let text = nested(depth, "1.10");
            let value: Value = from_slice(text.as_bytes()).unwrap();
            assert_eq!(value.to_string(), text, "{depth}");
        }
    }

    #[test]
    fn deeper_parts_are_left_out_of_a_value_and_survive_an_edit() {
        let text = nested(20_000, "\"secret\"");
        let shown = from_slice::<Value>(text.as_bytes()).unwrap().to_string();
        assert_eq!(shown, nested(300, &format!("{TOO_DEEP:?}")));

        let mut deep = DeepParts::default();
        let mut top = deep.parse(text.as_bytes()).unwrap();
        top[0] = 8.into();
        let mut written = deep.write(&top).unwrap();
        written.retain(|byte| !byte.is_ascii_whitespace());
        assert!(written == text.replacen('7', "8", 1).as_bytes());
    }

    #[test]
    fn an_error_is_found_at_any_depth() {
        let text = nested(500, "1");
        for broken in [&nested(500, "1 2"), &text[..text.len() - 1], &text[..900]] {
            assert!(from_slice::<Value>(broken.as_bytes()).is_err());
        }
    }
}

//! Parses the syntax of Terraform's CLI configuration files: HCL 1, or JSON.
//!
//! The HCL 2 parser that reads templates would refuse valid files, such as those with nested blocks
//! on one line or with `${HOME}` in a string. Errors never quote the text, which may hold tokens.

const MAX_DEPTH: usize = 64;

/// A key and its value. The block `a "b" {}` is read as `a = { b = {} }`.
#[derive(Debug, PartialEq)]
pub(super) struct Item {
    pub(super) key: String,
    pub(super) line: usize,
    pub(super) value: Value,
}

#[derive(Debug, PartialEq)]
pub(super) enum Value {
    String(String),
    List(Vec<Value>),
    Object(Vec<Item>),
    /// A number, a boolean or null. No setting that rostf reads has such a value.
    Other,
}

/// What is wrong with a file's syntax or settings.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
pub(super) struct ParseError {
    line: usize,
    message: String,
}

impl Item {
    pub(super) fn error(&self, problem: &str) -> ParseError {
        ParseError {
            line: self.line,
            message: format!("`{}` {problem}", self.key),
        }
    }

    pub(super) fn string(&self) -> Result<&str, ParseError> {
        match &self.value {
            Value::String(text) => Ok(text),
            _ => Err(self.error("must be a string")),
        }
    }

    pub(super) fn strings(&self) -> Result<Vec<&str>, ParseError> {
        let wrong = || self.error("must be a list of strings");
        let Value::List(values) = &self.value else {
            return Err(wrong());
        };
        let strings = values.iter().map(|value| match value {
            Value::String(text) => Ok(text.as_str()),
            _ => Err(wrong()),
        });
        strings.collect()
    }

    /// The body of this block. JSON writes repeated blocks as a list, which gives several bodies.
    pub(super) fn bodies(&self) -> Result<Vec<&[Item]>, ParseError> {
        let values = match &self.value {
            Value::List(values) => values,
            single => std::slice::from_ref(single),
        };
        let bodies = values.iter().map(|value| match value {
            Value::Object(items) => Ok(items.as_slice()),
            _ => Err(self.error("must be a block")),
        });
        bodies.collect()
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Item>, ParseError> {
    let mut parser = Parser {
        rest: text,
        line: 1,
    };
    let is_json = parser.eat("{")?;
    let items = parser.items(is_json, 0)?;
    parser.skip_blanks()?;
    match parser.rest {
        "" => Ok(items),
        _ => Err(parser.error("expected the end of the file")),
    }
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Parser<'a> {
    /// Reads items up to a closing brace if `is_braced`, or else to the end of the file.
    fn items(&mut self, is_braced: bool, depth: usize) -> Result<Vec<Item>, ParseError> {
        let unclosed = self.error("this `{` is never closed");
        let mut items = Vec::new();
        while !(is_braced && self.eat("}")?) {
            self.skip_blanks()?;
            match self.rest {
                "" if is_braced => return Err(unclosed),
                "" => break,
                _ => items.push(self.item(depth)?),
            }
            self.eat(",")?;
        }
        Ok(items)
    }

    fn item(&mut self, depth: usize) -> Result<Item, ParseError> {
        self.check_depth(depth)?;
        let line = self.line;
        let key = match self.rest.starts_with('"') {
            true => self.string()?,
            false => self.word("expected a setting's name")?.to_owned(),
        };
        let value = if self.eat("=")? || self.eat(":")? || self.rest.starts_with('{') {
            self.value(depth + 1)?
        } else if self.rest.starts_with(|c| c == '"' || is_word_character(c)) {
            let labelled = self.item(depth + 1)?;
            if !matches!(labelled.value, Value::Object(_)) {
                let message = "expected `=` or `{` after a name".to_owned();
                return Err(ParseError { line, message });
            }
            Value::Object(vec![labelled])
        } else {
            return Err(self.error("expected `=` or `{` after a name"));
        };
        Ok(Item { key, line, value })
    }

    fn value(&mut self, depth: usize) -> Result<Value, ParseError> {
        self.check_depth(depth)?;
        if self.eat("{")? {
            self.items(true, depth).map(Value::Object)
        } else if self.eat("[")? {
            self.list(depth).map(Value::List)
        } else if self.eat("<<")? {
            self.heredoc().map(Value::String)
        } else if self.rest.starts_with('"') {
            self.string().map(Value::String)
        } else {
            let expected = "expected a value; a string needs straight double quotes";
            let word = self.word(expected)?;
            let is_number = word.starts_with(|c: char| c.is_ascii_digit() || c == '-');
            match is_number || ["true", "false", "null"].contains(&word) {
                true => Ok(Value::Other),
                false => Err(self.error(expected)),
            }
        }
    }

    fn list(&mut self, depth: usize) -> Result<Vec<Value>, ParseError> {
        let mut values = Vec::new();
        while !self.eat("]")? {
            values.push(self.value(depth + 1)?);
            if !self.eat(",")? && !self.rest.starts_with(']') {
                return Err(self.error("expected `,` or `]`"));
            }
        }
        Ok(values)
    }

    fn string(&mut self) -> Result<String, ParseError> {
        let mut is_escaped = false;
        let end = self.rest[1..].find(|c| {
            let is_end = c == '\n' || (c == '"' && !is_escaped);
            is_escaped = c == '\\' && !is_escaped;
            is_end
        });
        let Some(end) = end.filter(|end| self.rest[1 + end..].starts_with('"')) else {
            return Err(self.error("this string is never closed"));
        };
        // The escapes that occur in paths, URLs and tokens are the same in HCL and JSON.
        let literal = self.advance(end + 2).replace('\t', "\\t");
        serde_json::from_str(&literal)
            .map_err(|_| self.error("this string has an invalid escape; write `\\` as `\\\\`"))
    }

    fn heredoc(&mut self) -> Result<String, ParseError> {
        let unclosed = self.error("this heredoc is never closed");
        let marker = self.rest_of_line().trim().trim_start_matches('-');
        let mut text = String::new();
        while !self.rest.is_empty() {
            match self.rest_of_line() {
                line if line.trim() == marker => return Ok(text),
                line => text += line,
            }
        }
        Err(unclosed)
    }

    fn word(&mut self, expected: &str) -> Result<&'a str, ParseError> {
        let end = self.rest.find(|c| !is_word_character(c));
        match self.advance(end.unwrap_or(self.rest.len())) {
            "" => Err(self.error(expected)),
            word => Ok(word),
        }
    }

    /// Skips blanks and comments, and then `token` if it comes next.
    fn eat(&mut self, token: &str) -> Result<bool, ParseError> {
        self.skip_blanks()?;
        let is_next = self.rest.starts_with(token);
        if is_next {
            self.advance(token.len());
        }
        Ok(is_next)
    }

    fn skip_blanks(&mut self) -> Result<(), ParseError> {
        loop {
            self.advance(self.rest.len() - self.rest.trim_start().len());
            if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.rest_of_line();
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let unclosed = || self.error("this comment is never closed");
                let length = comment.find("*/").ok_or_else(unclosed)?;
                self.advance(length + "/**/".len());
            } else {
                return Ok(());
            }
        }
    }

    fn rest_of_line(&mut self) -> &'a str {
        self.advance(self.rest.find('\n').map_or(self.rest.len(), |end| end + 1))
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn check_depth(&self, depth: usize) -> Result<(), ParseError> {
        match depth > MAX_DEPTH {
            true => Err(self.error("blocks and lists are nested too deeply")),
            false => Ok(()),
        }
    }

    fn error(&self, message: &str) -> ParseError {
        ParseError {
            line: self.line,
            message: message.to_owned(),
        }
    }
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || "_-.+".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hcl_and_json_give_the_same_items() {
        let json = parse(r#"{"a": {"b": {"c": "${HOME}\\\"", "d": ["e", 1]}}, "f": true}"#);
        for hcl in [
            r#"a "b" { c = "${HOME}\\\"" d = ["e", 1,] } f = true"#,
            r#"a = { b { "c" = "${HOME}\\\"", /* x */ d = ["e", -1.5] } } f = false # y"#,
        ] {
            assert_eq!(&parse(hcl).unwrap(), json.as_ref().unwrap(), "{hcl}");
        }
        let heredoc = parse("a = <<-EOT\n}\n  EOT\nb = 1").unwrap();
        assert_eq!((heredoc[0].string().unwrap(), heredoc[1].line), ("}\n", 4));
    }

    #[test]
    fn an_error_gives_the_line_and_none_of_the_text() {
        for (text, expected) in [
            ("\na {\n b = 1\n", "line 2: this `{` is never closed"),
            ("a = 1\ntoken = secret", "line 2: expected a value"),
            ("token = “secret”", "line 1: expected a value"),
            ("token = \"secret\nb = 1", "line 1: this string is never"),
            ("token \"secret\"\nb = 1", "line 1: expected `=`"),
            ("a = \"C:\\secret\"", "line 1: this string has an invalid"),
            ("a = [1 2]", "line 1: expected `,`"),
            ("{} }", "line 1: expected the end"),
            ("/*/", "line 1: this comment"),
            (&"a ".repeat(9999), "line 1: blocks and lists are nested"),
            (&format!("a={}", "[".repeat(9999)), "line 1: blocks and"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.starts_with(expected), "{text:?}: {message}");
            assert!(!message.contains("secret"));
        }
    }

    #[test]
    fn no_prefix_of_a_block_is_accepted_or_panics() {
        let text = "名 \"b\" {\r\n c = [\"é\\\"\", 1] /* 注 */\n d = <<E\nx\nE\n}";
        for (end, _) in text.char_indices().skip(1) {
            assert!(parse(&text[..end]).is_err(), "{:?}", &text[..end]);
        }
        assert_eq!(parse(text).unwrap().len(), 1);
    }
}

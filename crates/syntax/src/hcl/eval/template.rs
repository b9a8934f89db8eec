use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{Evaluated, Evaluator};
use crate::hcl::ast::{Template, TemplatePart};
use crate::hcl::types::{to_bool, to_string};

impl<'a> Evaluator<'a> {
    pub(super) fn template(&mut self, template: &'a Template) -> Evaluated {
        if let [TemplatePart::Interpolation(value, _)] = template.parts.as_slice()
            && template.passes_through
        {
            return self.value(value);
        }
        let mut text = String::new();
        self.render(&template.parts, &mut text)?;
        Ok(Value::String(normalized(text)))
    }

    fn render(&mut self, parts: &'a [TemplatePart], text: &mut String) -> Evaluated<()> {
        for part in parts {
            match part {
                TemplatePart::Literal(literal) => {
                    self.charge(literal.len())?;
                    text.push_str(literal);
                }
                TemplatePart::Interpolation(value, _) => {
                    text.push_str(&self.primitive(value, to_string)?);
                }
                TemplatePart::If(directive) => {
                    if self.primitive(&directive.condition, to_bool)? {
                        self.render(&directive.then, text)?;
                    } else {
                        self.render(&directive.otherwise, text)?;
                    }
                }
                TemplatePart::For(directive) => {
                    self.repeat(&directive.clause, &mut |evaluator| {
                        evaluator.render(&directive.body, text)
                    })?;
                }
            }
        }
        Ok(())
    }
}

/// Converts text to Unicode normalization form C, as Terraform does with every string.
pub(super) fn normalized(text: String) -> String {
    // A text of only these characters is always in that form. They cover most Latin and Chinese
    // text, for which the general check is slow.
    let is_stable = |character| matches!(character, '\0'..='\u{2ff}' | '\u{4e00}'..='\u{9fff}');
    if text.is_ascii() || text.chars().all(is_stable) || unicode_normalization::is_nfc(&text) {
        return text;
    }
    text.nfc().collect()
}

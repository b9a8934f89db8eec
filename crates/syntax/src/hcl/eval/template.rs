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
    if text.is_ascii() || unicode_normalization::is_nfc(&text) {
        return text;
    }
    text.nfc().collect()
}

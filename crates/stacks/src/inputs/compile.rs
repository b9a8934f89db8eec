//! Checking and compiling the text of a template.

use rostf_template::{Compiled, Policy};

use crate::blocking::blocking;
use crate::model::{Definition, Result, Template};

impl Template {
    /// Checks the template against `policy` and compiles it, on a thread that may block.
    pub(crate) async fn compile(&self, policy: &Policy) -> Result<Compiled> {
        let (template, policy) = (self.clone(), policy.clone());
        let check = move || {
            let (name, text) = (&template.name, template.text.as_bytes());
            rostf_template::check_packed(name, text, &template.packed_from, &policy).compile()
        };
        Ok(blocking(check).await?)
    }
}

impl Definition {
    pub(crate) async fn compile(&self) -> Result<Compiled> {
        self.template.compile(&self.policy).await
    }
}

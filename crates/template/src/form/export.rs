//! The values of a form without their secrets, for a file that others may read.

use serde_json::{Map, Value};

use crate::base::secret::MASK;
use crate::check::Compiled;
use crate::language::values::{Given, Values};

impl Compiled {
    /// `values` without the secret ones, and without the secret attributes of the others.
    #[doc(hidden)]
    pub fn without_secrets(&self, values: &Values) -> Values {
        let public = values.iter().filter_map(|(name, given)| {
            let parameter = self.parameter(name).filter(|it| !it.is_secret())?;
            if !parameter.has_secret() {
                return Some((name, given.clone()));
            }
            let masked = parameter.mask(&parameter.parse_collection(&given.to_json()));
            Some((name, Given::Json(without_masks(masked)?)))
        });
        public.collect()
    }
}

/// Returns `None` for a secret, for a list of secrets, and for a map that has only secrets.
fn without_masks(masked: Value) -> Option<Value> {
    match masked {
        Value::Array(items) => items.into_iter().map(without_masks).collect(),
        Value::Object(entries) => {
            let public = |(key, value): (String, Value)| Some((key, without_masks(value)?));
            let was_empty = entries.is_empty();
            let entries: Map<_, _> = entries.into_iter().filter_map(public).collect();
            (was_empty || !entries.is_empty()).then(|| entries.into())
        }
        scalar => (scalar != MASK).then_some(scalar),
    }
}

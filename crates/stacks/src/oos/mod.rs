//! Values for the two OOS parameter types: from the built-in store, or from the real service.

mod api;
mod store;

use rostf_template::{OosReference, OosValue, OosValues};
use secrecy::ExposeSecret;
use serde::Deserialize;

pub use self::store::{ParameterKind, StoredParameter};
use crate::credentials::CloudAccess;
use crate::{Account, Region, Result, Stack};

/// Where OOS references are looked up.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct OosSettings {
    /// The OOS API, such as `https://oos.{region}.aliyuncs.com`. Without it, the built-in store.
    pub endpoint: Option<String>,
    /// Entries that are not looked up, such as those that a rehearsal invents.
    #[serde(skip)]
    pub preset: OosValues,
}

impl Account {
    /// Looks `references` up. Those that do not exist are left out, for binding to report.
    pub(crate) async fn resolve_oos(
        &self,
        stack: &Stack,
        access: &CloudAccess,
        references: Vec<OosReference>,
    ) -> Result<OosValues> {
        let (region, settings) = (&stack.region, &self.service().settings().oos);
        // A simulated stack uses no credentials, so it has only the built-in store.
        let endpoint = settings.endpoint.as_ref().filter(|_| !stack.simulated);
        let mut values = OosValues::new();
        for reference in references {
            let found = match endpoint.cloned() {
                _ if settings.preset.contains_key(&reference) => {
                    settings.preset.get(&reference).cloned()
                }
                None => self.stored_value(region, &reference).await?,
                Some(endpoint) => {
                    let identity = access.required().await?;
                    let (region, reference) = (region.clone(), reference.clone());
                    crate::blocking(move || api::fetch(&endpoint, &identity, &region, &reference))
                        .await?
                }
            };
            values.extend(found.map(|value| (reference, value)));
        }
        Ok(values)
    }

    /// As in OOS, a plain reference never reaches a secret, which it would not mask.
    async fn stored_value(&self, region: &Region, to: &OosReference) -> Result<Option<OosValue>> {
        let found = self
            .find_parameter(region, &to.name, to.version.map(u64::from))
            .await?;
        Ok(found
            .filter(|found| (found.kind == ParameterKind::Secret) == to.secret)
            .map(|found| {
                value(
                    found.value.expose_secret().into(),
                    found.kind == ParameterKind::StringList,
                )
            }))
    }
}

fn value(text: String, is_list: bool) -> OosValue {
    match is_list {
        true => OosValue::StringList(text.split_terminator(',').map(str::to_owned).collect()),
        false => OosValue::String(text),
    }
}

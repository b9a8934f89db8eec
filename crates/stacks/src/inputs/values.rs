//! Combining the values of a request with stored ones.

use rostf_template::{Compiled, Values};

/// Gives each parameter that has none of `values` its `earlier` value, unless `reset` names it.
pub(crate) fn keep_values(
    values: &mut Values,
    template: &Compiled,
    earlier: &Values,
    reset: &[String],
) {
    let mut kept = earlier.clone();
    for name in reset {
        kept.remove(name);
    }
    values.fill_from(&kept, template);
}

/// The values of a group's instance. An override whose parameter the template no longer has is
/// left out.
pub(crate) fn instance_values(template: &Compiled, group: &Values, overrides: &Values) -> Values {
    let mut values = Values::new();
    values.fill_from(overrides, template);
    values.fill_from(group, template);
    values
}

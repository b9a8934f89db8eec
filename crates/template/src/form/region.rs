//! Clears the value of a picker when it belongs to another region than the form's.

use super::input::Input;
use super::query::filter_values;
use super::scope::Scope;
use super::spec::FieldSpec;

/// The pickers whose values exist in only one region.
const REGIONAL: [&str; 9] = [
    "ZoneId",
    "VPCId",
    "VpcId",
    "VSwitchId",
    "SecurityGroupId",
    "KeyPairName",
    "InstanceId",
    "DiskId",
    "SnapshotId",
];

/// `is_previous` says that the value is the stack's own.
pub(super) fn clear_other_regions(
    input: &mut Input,
    spec: &FieldSpec,
    scope: Scope<'_>,
    is_previous: bool,
) {
    let name = spec.widget_name();
    if spec.contains_secret() || !REGIONAL.contains(&name) {
        return;
    }
    let context = scope.state.context;
    let linked = filter_values(spec, scope, "RegionId").into_iter().next();
    let region = linked.unwrap_or_else(|| context.stack.region.clone());
    let has_changed = input.region.as_ref().is_some_and(|it| *it != region);
    let zones = &context.stack.zones;
    // A default can be another region's zone. A template can also deploy to another region than
    // its stack's, so such a zone stays if the stack has it or the user has typed it.
    let is_new = input.region.is_none() && !is_previous;
    let uses_zones = is_new && name == "ZoneId" && !context.pickers.has(spec.widget());

    input.remove_texts(&|text| {
        let is_among = |zones: &Vec<String>| zones.iter().any(|zone| zone == text);
        if zones.get(&region).is_some_and(is_among) {
            return false;
        }
        (uses_zones && zones.values().any(is_among)) || (has_changed && !is_zone_of(&region, text))
    });
    input.region = Some(region);
}

/// The id of a zone is that of its region and a letter, as in `cn-hangzhou-h` or `eu-central-1a`.
fn is_zone_of(region: &str, text: &str) -> bool {
    let rest = text.strip_prefix(region).unwrap_or_default();
    matches!(rest.trim_start_matches('-').as_bytes(), [b'a'..=b'z'])
}

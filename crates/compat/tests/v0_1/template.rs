//! The public items of `rostf-template` in release 0.1.

const _: () = {
    use rostf_template::Analysis as It;
    fn diagnostics(it: &It) -> &rostf_syntax::diagnostic::Diagnostics { It::diagnostics(it) }
    fn shown_text(it: &It) -> Option<&str> { It::shown_text(it) }
    fn compile(it: It) -> Result<rostf_template::Compiled, rostf_syntax::diagnostic::Diagnostics> { It::compile(it) }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug, rostf_template::Survey: From<It> {}
};

const _: () = {
    use rostf_template::Compiled as It;
    fn engine_diagnostics(it: &It, faults: impl IntoIterator<Item = rostf_template::EngineFault>) -> rostf_syntax::diagnostic::Diagnostics { It::engine_diagnostics(it, faults) }
    fn place_of_argument(it: &It, module: &str, a2: (&str, &str), argument: &str) -> Option<(String, std::ops::Range<usize>)> { It::place_of_argument(it, module, a2, argument) }
    fn source(it: &It) -> &str { It::source(it) }
    fn transform(it: &It) -> rostf_template::Transform { It::transform(it) }
    fn description(it: &It) -> Option<&serde_json::Value> { It::description(it) }
    fn warnings(it: &It) -> &rostf_syntax::diagnostic::Diagnostics { It::warnings(it) }
    fn providers(it: &It) -> &[rostf_template::ProviderRequirement] { It::providers(it) }
    fn required_version(it: &It) -> &rostf_template::VersionConstraint { It::required_version(it) }
    fn module_calls(it: &It) -> &[rostf_template::ModuleCall] { It::module_calls(it) }
    fn resources(it: &It) -> &[rostf_template::DeclaredResource] { It::resources(it) }
    fn files(it: &It) -> impl Iterator<Item = (&rostf_template::WorkspacePath, &str)> { It::files(it) }
    fn check_transform_change(it: &It, from: rostf_template::Transform) -> Result<(), rostf_syntax::diagnostic::Diagnostics> { It::check_transform_change(it, from) }
    fn check_schemas(it: &It, schemas: &rostf_template::schema::Schemas) -> rostf_template::schema::SchemaCheck { It::check_schemas(it, schemas) }
    fn oos_references(it: &It, values: &rostf_template::Values) -> Vec<rostf_template::OosReference> { It::oos_references(it, values) }
    fn review(it: &It, values: &rostf_template::Values, stack: &rostf_template::StackIdentity) -> Vec<rostf_template::ValueFault> { It::review(it, values, stack) }
    fn without_values(it: &It) -> rostf_template::Deployment { It::without_values(it) }
    fn bind(it: &It, values: &rostf_template::Values, stack: &rostf_template::StackIdentity) -> Result<rostf_template::Deployment, rostf_syntax::diagnostic::Diagnostics> { It::bind(it, values, stack) }
    fn bind_resolved(it: &It, values: &rostf_template::Values, stack: &rostf_template::StackIdentity, store: &rostf_template::OosValues) -> Result<rostf_template::Deployment, rostf_syntax::diagnostic::Diagnostics> { It::bind_resolved(it, values, stack, store) }
    fn parameters(it: &It) -> &[rostf_template::Parameter] { It::parameters(it) }
    fn parameter<'s>(it: &'s It, name: &str) -> Option<&'s rostf_template::Parameter> { It::parameter(it, name) }
    fn outputs(it: &It) -> &[rostf_template::Output] { It::outputs(it) }
    fn metadata(it: &It) -> &serde_json::Map<String, serde_json::Value> { It::metadata(it) }
    fn inspect(it: &It) -> serde_json::Value { It::inspect(it) }
    fn invent_values(it: &It, given: &rostf_template::Values, stack: &rostf_template::StackIdentity, suggest: &rostf_template::Suggest<'_>) -> rostf_template::Invention { It::invent_values(it, given, stack, suggest) }
    fn presets(it: &It) -> Vec<rostf_template::form::Preset> { It::presets(it) }
    fn leading_outputs(it: &It) -> impl Iterator<Item = &str> { It::leading_outputs(it) }
    fn form(it: &It, entries: &rostf_template::form::Entries, setting: rostf_template::form::Setting<'_>) -> rostf_template::form::Form { It::form(it, entries, setting) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::Constraints as It;
    fn allowed_values(it: &It) -> Option<&[serde_json::Value]> { It::allowed_values(it) }
    fn pattern(it: &It) -> Option<&str> { It::pattern(it) }
    fn min_length(it: &It) -> Option<u64> { It::min_length(it) }
    fn max_length(it: &It) -> Option<u64> { It::max_length(it) }
    fn min_value(it: &It) -> Option<&serde_json::Number> { It::min_value(it) }
    fn max_value(it: &It) -> Option<&serde_json::Number> { It::max_value(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_template::DeclaredResource as It;
    fn field_module(it: &It) -> *const String { &raw const it.module }
    fn field_mode(it: &It) -> *const rostf_template::ResourceMode { &raw const it.mode }
    fn field_type_name(it: &It) -> *const String { &raw const it.type_name }
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_provider(it: &It) -> *const rostf_template::ProviderSource { &raw const it.provider }
    fn field_is_repeated(it: &It) -> *const bool { &raw const it.is_repeated }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::Deployment as It;
    fn outputs(it: &It, terraform: &std::collections::BTreeMap<String, rostf_template::TerraformOutput>) -> Vec<rostf_template::StackOutput> { It::outputs(it, terraform) }
    fn compiled(it: &It) -> &rostf_template::Compiled { It::compiled(it) }
    fn identity(it: &It) -> &rostf_template::StackIdentity { It::identity(it) }
    fn files(it: &It) -> impl Iterator<Item = (&rostf_template::WorkspacePath, &str)> { It::files(it) }
    fn variables(it: &It) -> &rostf_template::Secret<String> { It::variables(it) }
    fn secrets(it: &It) -> &[rostf_template::Secret<String>] { It::secrets(it) }
    fn shown_parameters(it: &It) -> &[rostf_template::ShownParameter] { It::shown_parameters(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::EngineFault as It;
    fn literal(severity: rostf_syntax::diagnostic::Severity, summary: String, detail: String, place: Option<(String, std::ops::Range<usize>)>) -> It { It { severity, summary, detail, place } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::FetchedModule as It;
    fn providers(it: &It) -> &[rostf_template::ProviderRequirement] { It::providers(it) }
    fn required_version(it: &It) -> &rostf_template::VersionConstraint { It::required_version(it) }
    fn module_calls(it: &It) -> &[rostf_template::ModuleCall] { It::module_calls(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::Given as It;
    fn variant_text(a0: String) -> It { It::Text(a0) }
    fn variant_json(a0: serde_json::Value) -> It { It::Json(a0) }
    fn variants(it: It) { let (It::Text { .. } | It::Json { .. }) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + Clone + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> + From<String> + From<&'static str> + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::InvalidValue as It;
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display {}
};

const _: () = {
    use rostf_template::Invention as It;
    fn field_values(it: &It) -> *const rostf_template::Values { &raw const it.values }
    fn field_invented(it: &It) -> *const Vec<String> { &raw const it.invented }
    fn field_stored(it: &It) -> *const rostf_template::OosValues { &raw const it.stored }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    fn value() -> &'static str { rostf_template::MASK }
};

const _: () = {
    fn value() -> usize { rostf_template::MAX_TEMPLATE_BYTES }
};

const _: () = {
    use rostf_template::ModuleCall as It;
    fn field_key(it: &It) -> *const String { &raw const it.key }
    fn field_source(it: &It) -> *const String { &raw const it.source }
    fn field_target(it: &It) -> *const rostf_template::ModuleTarget { &raw const it.target }
    fn field_is_repeated(it: &It) -> *const bool { &raw const it.is_repeated }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::ModuleTarget as It;
    fn variant_local(directory: String) -> It { It::Local { directory } }
    fn variant_registry(address: rostf_template::RegistryModule, constraint: rostf_template::VersionConstraint) -> It { It::Registry { address, constraint } }
    fn variants(it: It) { let (It::Local { .. } | It::Registry { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::OosReference as It;
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_version(it: &It) -> *const Option<u32> { &raw const it.version }
    fn field_secret(it: &It) -> *const bool { &raw const it.secret }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + PartialOrd + Ord + std::fmt::Display {}
};

const _: () = {
    use rostf_template::OosValue as It;
    fn variant_string(a0: String) -> It { It::String(a0) }
    fn variant_string_list(a0: Vec<String>) -> It { It::StringList(a0) }
    fn variants(it: It) { let (It::String { .. } | It::StringList { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + PartialEq + Eq + std::fmt::Debug {}
};

const _: () = {
    fn same(it: *const rostf_template::OosValues) -> *const (std::collections::BTreeMap<rostf_template::OosReference, rostf_template::OosValue>) { it }
};

const _: () = {
    use rostf_template::Origins as It;
    fn set_sections(it: &mut It, name: impl Into<String>, text: impl Into<String>) { It::set_sections(it, name, text) }
    fn set_file(it: &mut It, path: impl Into<String>, name: impl Into<String>) { It::set_file(it, path, name) }
    fn is_empty(it: &It) -> bool { It::is_empty(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Default + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::Output as It;
    fn name(it: &It) -> &str { It::name(it) }
    fn definition(it: &It) -> &serde_json::Map<String, serde_json::Value> { It::definition(it) }
    fn description(it: &It) -> Option<rostf_template::Text> { It::description(it) }
    fn label(it: &It) -> Option<rostf_template::Text> { It::label(it) }
    fn is_secret(it: &It) -> bool { It::is_secret(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::Parameter as It;
    fn name(it: &It) -> &str { It::name(it) }
    fn kind(it: &It) -> rostf_template::ParameterType { It::kind(it) }
    fn definition(it: &It) -> &serde_json::Map<String, serde_json::Value> { It::definition(it) }
    fn default(it: &It) -> Option<&serde_json::Value> { It::default(it) }
    fn is_required(it: &It) -> bool { It::is_required(it) }
    fn is_secret(it: &It) -> bool { It::is_secret(it) }
    fn label(it: &It) -> Option<rostf_template::Text> { It::label(it) }
    fn description(it: &It) -> Option<rostf_template::Text> { It::description(it) }
    fn constraint_description(it: &It) -> Option<rostf_template::Text> { It::constraint_description(it) }
    fn constraints(it: &It) -> &rostf_template::Constraints { It::constraints(it) }
    fn variable_type(it: &It) -> &rostf_syntax::hcl::Type { It::variable_type(it) }
    fn check(it: &It, given: &rostf_template::Given) -> Result<serde_json::Value, rostf_template::InvalidValue> { It::check(it, given) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::ParameterType as It;
    fn variants(it: It) { let (It::String | It::Number | It::Boolean | It::Json | It::CommaDelimitedList | It::OosParameter | It::OosSecretParameter) = it else { return }; }
    fn name(it: It) -> &'static str { It::name(it) }
    fn is_oos(it: It) -> bool { It::is_oos(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + std::fmt::Display {}
};

const _: () = {
    use rostf_template::ParseError as It;
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display {}
};

const _: () = {
    use rostf_template::PathError as It;
    fn variant_character(a0: char) -> It { It::Character(a0) }
    fn variant_too_long(a0: usize) -> It { It::TooLong(a0) }
    fn variant_name_too_long(a0: usize) -> It { It::NameTooLong(a0) }
    fn variant_too_deep(a0: usize) -> It { It::TooDeep(a0) }
    fn variant_suffix(a0: &'static str) -> It { It::Suffix(a0) }
    fn variants(it: It) { let (It::Absolute | It::EmptyName | It::DotName | It::Character { .. } | It::EngineFolder | It::EngineFile | It::TooLong { .. } | It::NameTooLong { .. } | It::TooDeep { .. } | It::Suffix { .. }) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display {}
};

const _: () = {
    use rostf_template::Policy as It;
    fn with_provider(it: It, source: rostf_template::ProviderSource) -> It { It::with_provider(it, source) }
    fn with_module_namespace(it: It, namespace: impl Into<String>) -> It { It::with_module_namespace(it, namespace) }
    fn allows_provider(it: &It, source: &rostf_template::ProviderSource) -> bool { It::allows_provider(it, source) }
    fn allows_module(it: &It, module: &rostf_template::RegistryModule) -> bool { It::allows_module(it, module) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::Product as It;
    fn variants(it: It) { let (It::Terraform | It::OpenTofu) = it; }
    fn registry_host(it: It) -> &'static str { It::registry_host(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + serde::Deserialize<'static> + std::fmt::Display {}
};

const _: () = {
    use rostf_template::ProviderRequirement as It;
    fn field_source(it: &It) -> *const rostf_template::ProviderSource { &raw const it.source }
    fn field_constraint(it: &It) -> *const rostf_template::VersionConstraint { &raw const it.constraint }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::ProviderSource as It;
    fn implied(local_name: &str) -> Result<It, rostf_template::ParseError> { It::implied(local_name) }
    fn host(it: &It) -> Option<&str> { It::host(it) }
    fn namespace(it: &It) -> &str { It::namespace(it) }
    fn name(it: &It) -> &str { It::name(it) }
    fn is_builtin(it: &It) -> bool { It::is_builtin(it) }
    fn address(it: &It, product: rostf_template::Product) -> String { It::address(it, product) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr<Err = rostf_template::ParseError> + std::fmt::Display + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::RegistryModule as It;
    fn host(it: &It) -> Option<&str> { It::host(it) }
    fn namespace(it: &It) -> &str { It::namespace(it) }
    fn name(it: &It) -> &str { It::name(it) }
    fn system(it: &It) -> &str { It::system(it) }
    fn subdirectory(it: &It) -> Option<&str> { It::subdirectory(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr<Err = rostf_template::ParseError> + std::fmt::Display + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::ResourceMode as It;
    fn variants(it: It) { let (It::Managed | It::Data) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::fmt::Display {}
};

const _: () = {
    use rostf_template::Rule as It;
    fn all() -> impl Iterator<Item = &'static It> { It::all() }
    fn named(name: &str) -> Option<&'static It> { It::named(name) }
    fn name(it: &It) -> &'static str { It::name(it) }
    fn severity(it: &It) -> rostf_syntax::diagnostic::Severity { It::severity(it) }
    fn ends_check(it: &It) -> bool { It::ends_check(it) }
    fn section(it: &It) -> rostf_template::RuleSection { It::section(it) }
    fn what(it: &It) -> &'static str { It::what(it) }
    fn why(it: &It) -> &'static str { It::why(it) }
    fn example(it: &It) -> &'static str { It::example(it) }
    fn fix(it: &It) -> &'static str { It::fix(it) }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::RuleSection as It;
    fn title(it: It) -> &'static str { It::title(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::Secret as It;
    fn new<T>(value: T) -> It<T> { It::new(value) }
    fn expose<T>(it: &It<T>) -> &T { It::expose(it) }
    fn traits() where It<String>: Send + Sync + Unpin + Clone + PartialEq + Eq + From<String> + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::ShownParameter as It;
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_value(it: &It) -> *const String { &raw const it.value }
    fn field_masked(it: &It) -> *const bool { &raw const it.masked }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::StackIdentity as It;
    fn field_id(it: &It) -> *const String { &raw const it.id }
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_region(it: &It) -> *const String { &raw const it.region }
    fn field_account_id(it: &It) -> *const String { &raw const it.account_id }
    fn field_tenant_id(it: &It) -> *const String { &raw const it.tenant_id }
    fn field_resource_group_id(it: &It) -> *const String { &raw const it.resource_group_id }
    fn field_tags(it: &It) -> *const std::collections::BTreeMap<String, String> { &raw const it.tags }
    fn field_zones(it: &It) -> *const std::collections::BTreeMap<String, Vec<String>> { &raw const it.zones }
    fn new(id: impl Into<String>, name: impl Into<String>, region: impl Into<String>) -> It { It::new(id, name, region) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::StackOutput as It;
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_value(it: &It) -> *const serde_json::Value { &raw const it.value }
    fn field_masked(it: &It) -> *const bool { &raw const it.masked }
    fn field_description(it: &It) -> *const Option<rostf_template::Text> { &raw const it.description }
    fn field_label(it: &It) -> *const Option<rostf_template::Text> { &raw const it.label }
    fn field_error(it: &It) -> *const Option<String> { &raw const it.error }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    fn same<'a>(it: *const rostf_template::Suggest<'a>) -> *const (dyn Fn(&str, usize) -> String + 'a) { it }
};

const _: () = {
    use rostf_template::Survey as It;
    fn of_document(name: &str, bytes: &[u8], policy: &rostf_template::Policy) -> It { It::of_document(name, bytes, policy) }
    fn diagnostics(it: &It) -> &rostf_syntax::diagnostic::Diagnostics { It::diagnostics(it) }
    fn transform(it: &It) -> Option<rostf_template::Transform> { It::transform(it) }
    fn providers(it: &It) -> impl Iterator<Item = &rostf_template::ProviderRequirement> { It::providers(it) }
    fn check_schemas(it: &mut It, schemas: &rostf_template::schema::Schemas) -> Vec<rostf_template::schema::Unchecked> { It::check_schemas(it, schemas) }
    fn compile(it: It) -> Vec<rostf_template::Compiled> { It::compile(it) }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + From<rostf_template::Analysis> {}
};

const _: () = {
    use rostf_template::TerraformOutput as It;
    fn literal(value: serde_json::Value, sensitive: bool) -> It { It { value, sensitive } }
    fn is_generated(name: &str) -> bool { It::is_generated(name) }
    fn forwards_plain_value(name: &str, value: &serde_json::Value) -> bool { It::forwards_plain_value(name, value) }
    fn traits() where It: Send + Sync + Unpin + Clone + Default + serde::Deserialize<'static> + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::Text as It;
    fn from_json(value: &serde_json::Value) -> Option<It> { It::from_json(value) }
    fn get<'s>(it: &'s It, language: &str) -> &'s str { It::get(it, language) }
    fn as_json(it: &It) -> &serde_json::Value { It::as_json(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::Transform as It;
    const ALL: [It; 11] = It::ALL;
    fn name(it: It) -> &'static str { It::name(it) }
    fn product(it: It) -> rostf_template::Product { It::product(it) }
    fn minor(it: It) -> (u64, u64) { It::minor(it) }
    fn may_change_to(it: It, next: It) -> bool { It::may_change_to(it, next) }
    fn reads_tofu_files(it: It) -> bool { It::reads_tofu_files(it) }
    fn releases(it: It) -> impl Iterator<Item = rostf_template::Version> { It::releases(it) }
    fn engine(it: It) -> String { It::engine(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr<Err = rostf_template::ParseError> + std::fmt::Display + std::fmt::Debug + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::ValueFault as It;
    fn kind(it: &It) -> rostf_template::ValueFaultKind { It::kind(it) }
    fn parameters(it: &It) -> &[String] { It::parameters(it) }
    fn causes(it: &It) -> impl Iterator<Item = &String> { It::causes(it) }
    fn message(it: &It, language: &str) -> String { It::message(it, language) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::ValueFaultKind as It;
    fn variants(it: It) { let (It::Missing | It::Unknown | It::Invalid | It::RuleFailed | It::Expression) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::Values as It;
    fn from_file(name: &str, bytes: &[u8]) -> Result<It, rostf_syntax::diagnostic::Diagnostics> { It::from_file(name, bytes) }
    fn new() -> It { It::new() }
    fn set(it: &mut It, name: impl Into<String>, value: impl Into<rostf_template::Given>) { It::set(it, name, value) }
    fn get<'s>(it: &'s It, name: &str) -> Option<&'s rostf_template::Given> { It::get(it, name) }
    fn remove(it: &mut It, name: &str) -> Option<rostf_template::Given> { It::remove(it, name) }
    fn iter(it: &It) -> impl Iterator<Item = (&str, &rostf_template::Given)> { It::iter(it) }
    fn len(it: &It) -> usize { It::len(it) }
    fn is_empty(it: &It) -> bool { It::is_empty(it) }
    fn merge(it: &mut It, later: It) { It::merge(it, later) }
    fn fill_from(it: &mut It, previous: &It, template: &rostf_template::Compiled) { It::fill_from(it, previous, template) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + PartialEq + Eq + FromIterator<(String, String)> {}
};

const _: () = {
    use rostf_template::Version as It;
    const fn new(major: u64, minor: u64, patch: u64) -> It { It::new(major, minor, patch) }
    fn major(it: &It) -> u64 { It::major(it) }
    fn minor(it: &It) -> u64 { It::minor(it) }
    fn patch(it: &It) -> u64 { It::patch(it) }
    fn is_prerelease(it: &It) -> bool { It::is_prerelease(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + Ord + PartialOrd + std::str::FromStr<Err = rostf_template::ParseError> + std::fmt::Display + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::VersionConstraint as It;
    fn allows(it: &It, version: &rostf_template::Version) -> bool { It::allows(it, version) }
    fn and(it: &It, other: &It) -> It { It::and(it, other) }
    fn example(it: &It) -> Option<rostf_template::Version> { It::example(it) }
    fn is_any(it: &It) -> bool { It::is_any(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + PartialEq + Eq + FromIterator<It> + std::str::FromStr<Err = rostf_template::ParseError> + std::fmt::Display + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::WorkspacePath as It;
    fn values_file() -> It { It::values_file() }
    fn as_str(it: &It) -> &str { It::as_str(it) }
    fn file_name(it: &It) -> &str { It::file_name(it) }
    fn directory(it: &It) -> &str { It::directory(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr<Err = rostf_template::PathError> + std::borrow::Borrow<str> + AsRef<std::path::Path> + std::fmt::Display + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    fn check(name: &str, bytes: &[u8], policy: &rostf_template::Policy) -> rostf_template::Analysis { rostf_template::check(name, bytes, policy) }
};

const _: () = {
    fn check_fetched_module(package: &str, files: &[(String, Vec<u8>)], directory: &str, policy: &rostf_template::Policy) -> Result<rostf_template::FetchedModule, rostf_syntax::diagnostic::Diagnostics> { rostf_template::check_fetched_module(package, files, directory, policy) }
};

const _: () = {
    fn check_packed(name: &str, bytes: &[u8], origins: &rostf_template::Origins, policy: &rostf_template::Policy) -> rostf_template::Analysis { rostf_template::check_packed(name, bytes, origins, policy) }
};

const _: () = {
    use rostf_template::editor::Completion as It;
    fn field_typed(it: &It) -> *const std::ops::Range<usize> { &raw const it.typed }
    fn field_names(it: &It) -> *const Vec<rostf_template::editor::Name> { &raw const it.names }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug {}
};

const _: () = {
    fn value() -> &'static str { rostf_template::editor::JSON_SCHEMA }
};

const _: () = {
    use rostf_template::editor::Name as It;
    fn field_text(it: &It) -> *const String { &raw const it.text }
    fn field_kind(it: &It) -> *const rostf_template::editor::NameKind { &raw const it.kind }
    fn field_detail(it: &It) -> *const String { &raw const it.detail }
    fn field_documentation(it: &It) -> *const String { &raw const it.documentation }
    fn field_definition(it: &It) -> *const Option<std::ops::Range<usize>> { &raw const it.definition }
    fn field_is_deprecated(it: &It) -> *const bool { &raw const it.is_deprecated }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::editor::NameKind as It;
    fn variants(it: It) { let (It::Key | It::Constant | It::Value | It::Object | It::Type | It::Field | It::Keyword | It::Function) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    fn complete(text: &str, offset: usize, schemas: &rostf_template::schema::Schemas) -> Option<rostf_template::editor::Completion> { rostf_template::editor::complete(text, offset, schemas) }
};

const _: () = {
    fn identify(text: &str, offset: usize, schemas: &rostf_template::schema::Schemas) -> Option<(std::ops::Range<usize>, rostf_template::editor::Name)> { rostf_template::editor::identify(text, offset, schemas) }
};

const _: () = {
    use rostf_template::form::Choice as It;
    fn field_value(it: &It) -> *const String { &raw const it.value }
    fn field_label(it: &It) -> *const String { &raw const it.label }
    fn field_chosen(it: &It) -> *const bool { &raw const it.chosen }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::form::Control as It;
    fn variant_line(a0: String) -> It { It::Line(a0) }
    fn variant_number(text: String, min: Option<String>, max: Option<String>) -> It { It::Number { text, min, max } }
    fn variant_area(text: String, is_code: bool, file: Option<String>) -> It { It::Area { text, is_code, file } }
    fn variant_secret(confirm: bool, is_long: bool, fallback: rostf_template::form::Fallback) -> It { It::Secret { confirm, is_long, fallback } }
    fn variant_switch(a0: bool) -> It { It::Switch(a0) }
    fn variant_select(a0: Vec<rostf_template::form::Choice>) -> It { It::Select(a0) }
    fn variant_several(a0: Vec<rostf_template::form::Choice>) -> It { It::Several(a0) }
    fn variant_record(a0: Vec<rostf_template::form::Field>) -> It { It::Record(a0) }
    fn variant_rows(a0: Vec<rostf_template::form::Row>) -> It { It::Rows(a0) }
    fn variants(it: It) { let (It::Line { .. } | It::Number { .. } | It::Area { .. } | It::Secret { .. } | It::Switch { .. } | It::Select { .. } | It::Several { .. } | It::Record { .. } | It::Rows { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + PartialEq {}
};

const _: () = {
    use rostf_template::form::Entries as It;
    fn get<'s>(it: &'s It, name: &str) -> Option<&'s str> { It::get(it, name) }
    fn all<'s>(it: &'s It, name: &str) -> Option<&'s [String]> { It::all(it, name) }
    fn traits() where It: Send + Sync + Unpin + Clone + Default + FromIterator<(String, String)> + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::form::Fallback as It;
    fn variants(it: It) { let (It::Nothing | It::Default | It::Kept) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::form::Fault as It;
    fn variant_same_as(a0: String) -> It { It::SameAs(a0) }
    fn variant_refused(a0: String) -> It { It::Refused(a0) }
    fn variants(it: It) { let (It::Missing | It::Unconfirmed | It::Mistyped | It::SameAs { .. } | It::RepeatedKey | It::Refused { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_template::form::Field as It;
    fn field_entry(it: &It) -> *const String { &raw const it.entry }
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_label(it: &It) -> *const String { &raw const it.label }
    fn field_description(it: &It) -> *const Option<String> { &raw const it.description }
    fn field_placeholder(it: &It) -> *const String { &raw const it.placeholder }
    fn field_visible(it: &It) -> *const bool { &raw const it.visible }
    fn field_required(it: &It) -> *const bool { &raw const it.required }
    fn field_locked(it: &It) -> *const bool { &raw const it.locked }
    fn field_control(it: &It) -> *const rostf_template::form::Control { &raw const it.control }
    fn field_faults(it: &It) -> *const Vec<rostf_template::form::Fault> { &raw const it.faults }
    fn field_overwritten(it: &It) -> *const bool { &raw const it.overwritten }
    fn field_computed(it: &It) -> *const Option<String> { &raw const it.computed }
    fn field_recipe(it: &It) -> *const Option<serde_json::Value> { &raw const it.recipe }
    fn is_sound(it: &It) -> bool { It::is_sound(it) }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + PartialEq {}
};

const _: () = {
    use rostf_template::form::Form as It;
    fn field_groups(it: &It) -> *const Vec<rostf_template::form::Group> { &raw const it.groups }
    fn field_faults(it: &It) -> *const Vec<String> { &raw const it.faults }
    fn field_values(it: &It) -> *const rostf_template::Values { &raw const it.values }
    fn field_reset(it: &It) -> *const Vec<String> { &raw const it.reset }
    fn is_sound(it: &It) -> bool { It::is_sound(it) }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::form::Group as It;
    fn field_label(it: &It) -> *const Option<String> { &raw const it.label }
    fn field_fields(it: &It) -> *const Vec<rostf_template::form::Field> { &raw const it.fields }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::form::Pickers as It;
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::form::Preset as It;
    fn name(it: &It) -> &rostf_template::Text { It::name(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::form::Row as It;
    fn field_id(it: &It) -> *const u32 { &raw const it.id }
    fn field_key(it: &It) -> *const Option<String> { &raw const it.key }
    fn field_field(it: &It) -> *const rostf_template::form::Field { &raw const it.field }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + PartialEq {}
};

const _: () = {
    use rostf_template::form::Setting as It;
    fn literal<'a>(language: &'a str, stack: &'a rostf_template::StackIdentity, pickers: &'a rostf_template::form::Pickers, previous: &'a [rostf_template::ShownParameter], preset: Option<&'a rostf_template::form::Preset>) -> It<'a> { It { language, stack, pickers, previous, preset } }
    fn traits() where It<'static>: Send + Sync + Unpin + Clone + Copy {}
};

const _: () = {
    fn is_terraform_template(bytes: &[u8]) -> bool { rostf_template::is_terraform_template(bytes) }
};

const _: () = {
    fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> { rostf_template::nearest(word, candidates) }
};

const _: () = {
    use rostf_template::schema::Attribute as It;
    fn field_description(it: &It) -> *const String { &raw const it.description }
    fn field_required(it: &It) -> *const bool { &raw const it.required }
    fn field_optional(it: &It) -> *const bool { &raw const it.optional }
    fn field_computed(it: &It) -> *const bool { &raw const it.computed }
    fn field_sensitive(it: &It) -> *const bool { &raw const it.sensitive }
    fn field_deprecated(it: &It) -> *const bool { &raw const it.deprecated }
    fn is_read_only(it: &It) -> bool { It::is_read_only(it) }
    fn shape(it: &It) -> rostf_template::schema::Shape<'_> { It::shape(it) }
    fn value_type(it: &It) -> rostf_template::schema::ValueType { It::value_type(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::schema::Block as It;
    fn field_attributes(it: &It) -> *const std::collections::BTreeMap<String, rostf_template::schema::Attribute> { &raw const it.attributes }
    fn field_blocks(it: &It) -> *const std::collections::BTreeMap<String, rostf_template::schema::NestedBlock> { &raw const it.blocks }
    fn field_description(it: &It) -> *const String { &raw const it.description }
    fn field_deprecated(it: &It) -> *const bool { &raw const it.deprecated }
    fn value_type(it: &It) -> rostf_template::schema::ValueType { It::value_type(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::schema::NestedBlock as It;
    fn field_nesting(it: &It) -> *const rostf_template::schema::Nesting { &raw const it.nesting }
    fn field_block(it: &It) -> *const rostf_template::schema::Block { &raw const it.block }
    fn field_min_items(it: &It) -> *const u64 { &raw const it.min_items }
    fn field_max_items(it: &It) -> *const u64 { &raw const it.max_items }
    fn value_type(it: &It) -> rostf_template::schema::ValueType { It::value_type(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::schema::Nesting as It;
    fn variants(it: It) { let (It::Single | It::Group | It::List | It::Set | It::Map) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::schema::ProviderSchema as It;
    fn source(it: &It) -> &rostf_template::ProviderSource { It::source(it) }
    fn version(it: &It) -> Option<&rostf_template::Version> { It::version(it) }
    fn with_version(it: It, version: rostf_template::Version) -> It { It::with_version(it, version) }
    fn configuration(it: &It) -> Result<std::sync::Arc<rostf_template::schema::TypeSchema>, rostf_template::schema::SchemaError> { It::configuration(it) }
    fn get(it: &It, mode: rostf_template::ResourceMode, name: &str) -> Result<Option<std::sync::Arc<rostf_template::schema::TypeSchema>>, rostf_template::schema::SchemaError> { It::get(it, mode, name) }
    fn type_names<'s>(it: &'s It, mode: rostf_template::ResourceMode) -> impl Iterator<Item = &'s str> { It::type_names(it, mode) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Display + std::fmt::Debug, rostf_template::schema::Schemas: Extend<It> + FromIterator<It> {}
};

const _: () = {
    use rostf_template::schema::SchemaCheck as It;
    fn field_diagnostics(it: &It) -> *const rostf_syntax::diagnostic::Diagnostics { &raw const it.diagnostics }
    fn field_unchecked(it: &It) -> *const Vec<rostf_template::schema::Unchecked> { &raw const it.unchecked }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_template::schema::SchemaError as It;
    fn variant_document(a0: String) -> It { It::Document(a0) }
    fn variant_io(a0: std::io::Error) -> It { It::Io(a0) }
    fn variants(it: It) { let (It::Document { .. } | It::Damaged | It::Io { .. }) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display + From<std::io::Error> {}
};

const _: () = {
    use rostf_template::schema::Schemas as It;
    fn parse(json: &[u8]) -> Result<It, rostf_template::schema::SchemaError> { It::parse(json) }
    fn pack(it: &It) -> Result<Vec<u8>, rostf_template::schema::SchemaError> { It::pack(it) }
    fn unpack(bytes: Vec<u8>) -> Result<It, rostf_template::schema::SchemaError> { It::unpack(bytes) }
    fn open(size: u64, read_at: impl Fn(&mut [u8], u64) -> std::io::Result<()> + Send + Sync + 'static) -> Result<It, rostf_template::schema::SchemaError> { It::open(size, read_at) }
    fn get<'s>(it: &'s It, source: &rostf_template::ProviderSource) -> Option<&'s rostf_template::schema::ProviderSchema> { It::get(it, source) }
    fn fitting<'s>(it: &'s It, required: &rostf_template::ProviderRequirement) -> Option<&'s rostf_template::schema::ProviderSchema> { It::fitting(it, required) }
    fn iter(it: &It) -> impl Iterator<Item = &rostf_template::schema::ProviderSchema> { It::iter(it) }
    fn is_empty(it: &It) -> bool { It::is_empty(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + Extend<rostf_template::schema::ProviderSchema> + FromIterator<rostf_template::schema::ProviderSchema> + IntoIterator<Item = rostf_template::schema::ProviderSchema> {}
};

const _: () = {
    use rostf_template::schema::Shape as It;
    fn variant_plain<'a>(a0: &'a rostf_template::schema::ValueType) -> It<'a> { It::Plain(a0) }
    fn variant_nested<'a>(a0: rostf_template::schema::Nesting, a1: &'a std::collections::BTreeMap<String, rostf_template::schema::Attribute>) -> It<'a> { It::Nested(a0, a1) }
    fn variants<'a>(it: It<'a>) { let (It::Plain { .. } | It::Nested { .. }) = it; }
    fn traits() where It<'static>: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug {}
};

const _: () = {
    use rostf_template::schema::TypeSchema as It;
    fn field_version(it: &It) -> *const u64 { &raw const it.version }
    fn field_block(it: &It) -> *const rostf_template::schema::Block { &raw const it.block }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_template::schema::Unchecked as It;
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::fmt::Display {}
};

const _: () = {
    use rostf_template::schema::ValueType as It;
    fn variant_list(a0: Box<It>) -> It { It::List(a0) }
    fn variant_set(a0: Box<It>) -> It { It::Set(a0) }
    fn variant_map(a0: Box<It>) -> It { It::Map(a0) }
    fn variant_object(a0: std::collections::BTreeMap<String, It>) -> It { It::Object(a0) }
    fn variant_tuple(a0: Vec<It>) -> It { It::Tuple(a0) }
    fn variants(it: It) { let (It::Dynamic | It::String | It::Number | It::Bool | It::List { .. } | It::Set { .. } | It::Map { .. } | It::Object { .. } | It::Tuple { .. }) = it; }
    fn has_dynamic_part(it: &It) -> bool { It::has_dynamic_part(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    fn without_ignored(diagnostics: &rostf_syntax::diagnostic::Diagnostics) -> rostf_syntax::diagnostic::Diagnostics { rostf_template::without_ignored(diagnostics) }
};

use rostf_template::Diagnostic as _;
use rostf_template::Diagnostics as _;
use rostf_template::Location as _;
use rostf_template::Severity as _;
use rostf_template::syntax as _;

//! The public items of `rostf-engine` in release 0.1.

const _: () = {
    use rostf_engine::Action as It;
    fn variants(it: It) { let (It::None | It::Create | It::Update | It::Replace | It::Delete | It::Import | It::Forget) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::Address as It;
    fn logical_id(it: &It) -> String { It::logical_id(it) }
    fn resource_type(it: &It) -> &str { It::resource_type(it) }
    fn name(it: &It) -> &str { It::name(it) }
    fn module_key(it: &It) -> String { It::module_key(it) }
    fn is_managed(it: &It) -> bool { It::is_managed(it) }
    fn block(it: &It) -> It { It::block(it) }
    fn contains(it: &It, other: &It) -> bool { It::contains(it, other) }
    fn traits() where It: Send + Sync + Unpin + Clone + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::fmt::Display + std::fmt::Debug + std::str::FromStr<Err = rostf_engine::AddressError> + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::AddressError as It;
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display {}
};

const _: () = {
    use rostf_engine::Artifact as It;
    fn variant_plan(a0: rostf_engine::Plan) -> It { It::Plan(a0) }
    fn variant_schemas(a0: Vec<u8>) -> It { It::Schemas(a0) }
    fn variants(it: It) { let (It::Plan { .. } | It::Schemas { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::Command as It;
    fn variant_apply(replace: Vec<rostf_engine::Address>) -> It { It::Apply { replace } }
    fn variant_plan(mode: rostf_engine::PlanMode, replace: Vec<rostf_engine::Address>) -> It { It::Plan { mode, replace } }
    fn variant_apply_plan(a0: Vec<u8>) -> It { It::ApplyPlan(a0) }
    fn variant_import(address: rostf_engine::Address, id: String) -> It { It::Import { address, id } }
    fn variants(it: It) { let (It::Apply { .. } | It::Destroy | It::DestroyUnrefreshed | It::Plan { .. } | It::ApplyPlan { .. } | It::Import { .. } | It::Validate | It::Schemas) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone {}
};

const _: () = {
    use rostf_engine::Confinement as It;
    fn variants(it: It) { let (It::Unconfined | It::Files | It::Full) = it else { return }; }
    fn available() -> It { It::available() }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::fmt::Display {}
};

const _: () = {
    use rostf_engine::Difference as It;
    fn field_path(it: &It) -> *const String { &raw const it.path }
    fn field_before(it: &It) -> *const serde_json::Value { &raw const it.before }
    fn field_after(it: &It) -> *const serde_json::Value { &raw const it.after }
    fn field_unknown(it: &It) -> *const bool { &raw const it.unknown }
    fn field_sensitive(it: &It) -> *const bool { &raw const it.sensitive }
    fn field_forces_replacement(it: &It) -> *const bool { &raw const it.forces_replacement }
    fn dotted(path: &str) -> String { It::dotted(path) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::Drift as It;
    fn field_address(it: &It) -> *const rostf_engine::Address { &raw const it.address }
    fn field_id(it: &It) -> *const Option<String> { &raw const it.id }
    fn field_deleted(it: &It) -> *const bool { &raw const it.deleted }
    fn field_expected(it: &It) -> *const serde_json::Value { &raw const it.expected }
    fn field_actual(it: &It) -> *const serde_json::Value { &raw const it.actual }
    fn field_differences(it: &It) -> *const Vec<rostf_engine::Difference> { &raw const it.differences }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::EngineDiagnostic as It;
    fn field_severity(it: &It) -> *const rostf_engine::Severity { &raw const it.severity }
    fn field_summary(it: &It) -> *const String { &raw const it.summary }
    fn field_detail(it: &It) -> *const String { &raw const it.detail }
    fn field_address(it: &It) -> *const Option<rostf_engine::Address> { &raw const it.address }
    fn field_location(it: &It) -> *const Option<rostf_engine::Location> { &raw const it.location }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq {}
};

const _: () = {
    use rostf_engine::Event as It;
    fn variant_planned(address: rostf_engine::Address, action: rostf_engine::Action) -> It { It::Planned { address, action } }
    fn variant_resource(a0: rostf_engine::ResourceEvent) -> It { It::Resource(a0) }
    fn variant_diagnostic(a0: rostf_engine::EngineDiagnostic) -> It { It::Diagnostic(a0) }
    fn variant_log(command: &'static str, stream: rostf_engine::Stream, line: String) -> It { It::Log { command, stream, line } }
    fn variants(it: It) { let (It::Planned { .. } | It::Resource { .. } | It::Diagnostic { .. } | It::Log { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq {}
};

const _: () = {
    use rostf_engine::Exit as It;
    fn literal(outcome: rostf_engine::Outcome, artifact: Option<rostf_engine::Artifact>) -> It { It { outcome, artifact } }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::Instance as It;
    fn field_address(it: &It) -> *const rostf_engine::Address { &raw const it.address }
    fn field_id(it: &It) -> *const Option<String> { &raw const it.id }
    fn field_tainted(it: &It) -> *const bool { &raw const it.tainted }
    fn field_attributes(it: &It) -> *const serde_json::Value { &raw const it.attributes }
    fn field_dependencies(it: &It) -> *const Vec<rostf_engine::Address> { &raw const it.dependencies }
    fn masked_attributes(it: &It) -> serde_json::Value { It::masked_attributes(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::Location as It;
    fn literal(path: String, range: std::ops::Range<usize>) -> It { It { path, range } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_engine::Outcome as It;
    fn variants(it: It) { let (It::Succeeded | It::Failed | It::Stopped | It::Killed) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_engine::OutputChange as It;
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_action(it: &It) -> *const rostf_engine::Action { &raw const it.action }
    fn field_before(it: &It) -> *const serde_json::Value { &raw const it.before }
    fn field_after(it: &It) -> *const serde_json::Value { &raw const it.after }
    fn field_sensitive(it: &It) -> *const bool { &raw const it.sensitive }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::Phase as It;
    fn variants(it: It) { let (It::Started | It::Running | It::Complete | It::Errored) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_engine::Plan as It;
    fn bytes(it: &It) -> &[u8] { It::bytes(it) }
    fn changes(it: &It) -> &[rostf_engine::ResourceChange] { It::changes(it) }
    fn output_changes(it: &It) -> &[rostf_engine::OutputChange] { It::output_changes(it) }
    fn is_empty(it: &It) -> bool { It::is_empty(it) }
    fn drift(it: &It) -> &[rostf_engine::Drift] { It::drift(it) }
    fn provisioners(it: &It) -> &[rostf_engine::Address] { It::provisioners(it) }
    fn sensitive_values(it: &It) -> &std::collections::BTreeSet<String> { It::sensitive_values(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::PlanMode as It;
    fn variants(it: It) { let (It::Normal | It::Destroy | It::Drift) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_engine::Progress as It;
    fn literal(events: Vec<rostf_engine::Event>, exit: Option<rostf_engine::Exit>) -> It { It { events, exit } }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::ResourceChange as It;
    fn field_address(it: &It) -> *const rostf_engine::Address { &raw const it.address }
    fn field_action(it: &It) -> *const rostf_engine::Action { &raw const it.action }
    fn field_id(it: &It) -> *const Option<String> { &raw const it.id }
    fn field_moved_from(it: &It) -> *const Option<rostf_engine::Address> { &raw const it.moved_from }
    fn field_before(it: &It) -> *const serde_json::Value { &raw const it.before }
    fn field_after(it: &It) -> *const serde_json::Value { &raw const it.after }
    fn field_differences(it: &It) -> *const Vec<rostf_engine::Difference> { &raw const it.differences }
    fn field_dependencies(it: &It) -> *const Vec<rostf_engine::Address> { &raw const it.dependencies }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::ResourceEvent as It;
    fn field_address(it: &It) -> *const rostf_engine::Address { &raw const it.address }
    fn field_action(it: &It) -> *const rostf_engine::Action { &raw const it.action }
    fn field_phase(it: &It) -> *const rostf_engine::Phase { &raw const it.phase }
    fn field_id(it: &It) -> *const Option<String> { &raw const it.id }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq {}
};

const _: () = {
    use rostf_engine::Run as It;
    fn poll(it: &mut It, timeout: std::time::Duration) -> rostf_engine::Progress { It::poll(it, timeout) }
    fn finish(it: It) -> (Vec<rostf_engine::Event>, rostf_engine::Exit) { It::finish(it) }
    fn stop(it: &mut It) { It::stop(it) }
    fn kill(it: &mut It) { It::kill(it) }
    fn expire_in(it: &mut It, patience: std::time::Duration) { It::expire_in(it, patience) }
    fn traits() where It: Send + Unpin {}
};

const _: () = {
    use rostf_engine::RunError as It;
    fn variant_io(action: &'static str, path: std::path::PathBuf, cause: std::io::Error) -> It { It::Io { action, path, cause } }
    fn variant_sandbox(a0: String) -> It { It::Sandbox(a0) }
    fn variant_id_is_an_option(a0: String) -> It { It::IdIsAnOption(a0) }
    fn variants(it: It) { let (It::Io { .. } | It::SandboxUnavailable | It::Sandbox { .. } | It::Busy | It::IdIsAnOption { .. }) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display, rostf_engine::schema::LoadError: From<It> {}
};

const _: () = {
    use rostf_engine::RunSettings as It;
    fn literal(parallelism: Option<std::num::NonZeroU32>, environment: Vec<(String, String)>, sandbox: rostf_engine::SandboxMode, readable: Vec<std::path::PathBuf>, deny_tcp: bool, expiry_grace: std::time::Duration) -> It { It { parallelism, environment, sandbox, readable, deny_tcp, expiry_grace } }
    fn traits() where It: Send + Sync + Unpin + Clone + Default + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::Salvage as It;
    fn field_state(it: &It) -> *const Option<rostf_engine::State> { &raw const it.state }
    fn field_events(it: &It) -> *const Vec<rostf_engine::Event> { &raw const it.events }
    fn field_killed(it: &It) -> *const bool { &raw const it.killed }
    fn collect(path: &std::path::Path, grace: std::time::Duration) -> Result<It, rostf_engine::RunError> { It::collect(path, grace) }
    fn is_running(path: &std::path::Path) -> bool { It::is_running(path) }
    fn remove(path: &std::path::Path) -> Result<(), rostf_engine::RunError> { It::remove(path) }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::SandboxMode as It;
    fn variants(it: It) { let (It::Required | It::BestEffort | It::Off) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq {}
};

const _: () = {
    use rostf_engine::Severity as It;
    fn variants(it: It) { let (It::Error | It::Warning) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_engine::State as It;
    fn parse(bytes: impl Into<Vec<u8>>) -> Result<It, rostf_engine::StateError> { It::parse(bytes) }
    fn bytes(it: &It) -> &[u8] { It::bytes(it) }
    fn lineage(it: &It) -> &str { It::lineage(it) }
    fn serial(it: &It) -> u64 { It::serial(it) }
    fn instances(it: &It) -> &[rostf_engine::Instance] { It::instances(it) }
    fn instance<'s>(it: &'s It, address: &rostf_engine::Address) -> Option<&'s rostf_engine::Instance> { It::instance(it, address) }
    fn is_empty(it: &It) -> bool { It::is_empty(it) }
    fn outputs(it: &It) -> &std::collections::BTreeMap<String, rostf_engine::StateOutput> { It::outputs(it) }
    fn providers(it: &It) -> &std::collections::BTreeSet<String> { It::providers(it) }
    fn sensitive_values(it: &It) -> std::collections::BTreeSet<String> { It::sensitive_values(it) }
    fn without(it: &It, addresses: &[rostf_engine::Address]) -> It { It::without(it, addresses) }
    fn with_serial(it: &It, serial: u64) -> It { It::with_serial(it, serial) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::StateError as It;
    fn variant_syntax(line: usize, column: usize) -> It { It::Syntax { line, column } }
    fn variant_version(a0: u64) -> It { It::Version(a0) }
    fn variant_shape(a0: String) -> It { It::Shape(a0) }
    fn variants(it: It) { let (It::Empty | It::Utf16 | It::Syntax { .. } | It::Encrypted | It::Version { .. } | It::Shape { .. }) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display {}
};

const _: () = {
    use rostf_engine::StateOutput as It;
    fn field_value(it: &It) -> *const serde_json::Value { &raw const it.value }
    fn field_sensitive(it: &It) -> *const bool { &raw const it.sensitive }
    fn traits() where It: Send + Sync + Unpin + Clone {}
};

const _: () = {
    use rostf_engine::Stream as It;
    fn variants(it: It) { let (It::Stdout | It::Stderr) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    fn value() -> &'static str { rostf_engine::UNKNOWN }
};

const _: () = {
    use rostf_engine::Workdir as It;
    fn create(path: &std::path::Path, deployment: &rostf_template::Deployment, toolchain: &rostf_engine::install::Toolchain, state: Option<&rostf_engine::State>) -> Result<It, rostf_engine::RunError> { It::create(path, deployment, toolchain, state) }
    fn path(it: &It) -> &std::path::Path { It::path(it) }
    fn start(it: &mut It, command: rostf_engine::Command, settings: &rostf_engine::RunSettings) -> Result<rostf_engine::Run, rostf_engine::RunError> { It::start(it, command, settings) }
    fn forget(it: &mut It, address: &rostf_engine::Address, id: &str) -> Result<(), rostf_engine::RunError> { It::forget(it, address, id) }
    fn state_if_changed(it: &mut It) -> Option<rostf_engine::State> { It::state_if_changed(it) }
    fn remove(it: It) -> Result<(), rostf_engine::RunError> { It::remove(it) }
    fn traits() where It: Send + Sync + Unpin {}
};

const _: () = {
    fn agent(body_timeout: std::time::Duration) -> ureq::Agent { rostf_engine::http::agent(body_timeout) }
};

const _: () = {
    use rostf_engine::install::Downloads as It;
    fn field_conda(it: &It) -> *const bool { &raw const it.conda }
    fn field_upstream(it: &It) -> *const bool { &raw const it.upstream }
    const ALL: It = It::ALL;
    const NONE: It = It::NONE;
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + Default + std::str::FromStr<Err = rostf_engine::install::ParseDownloadsError> + std::fmt::Display {}
};

const _: () = {
    use rostf_engine::install::Engine as It;
    fn field_transform(it: &It) -> *const rostf_template::Transform { &raw const it.transform }
    fn field_product(it: &It) -> *const rostf_template::Product { &raw const it.product }
    fn field_version(it: &It) -> *const rostf_template::Version { &raw const it.version }
    fn field_path(it: &It) -> *const std::path::PathBuf { &raw const it.path }
    fn field_stands_in(it: &It) -> *const bool { &raw const it.stands_in }
    fn field_waives_required_version(it: &It) -> *const bool { &raw const it.waives_required_version }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::install::ExpectedEngine as It;
    fn field_product(it: &It) -> *const rostf_template::Product { &raw const it.product }
    fn field_version(it: &It) -> *const rostf_template::Version { &raw const it.version }
    fn field_stands_in(it: &It) -> *const bool { &raw const it.stands_in }
    fn field_installed(it: &It) -> *const bool { &raw const it.installed }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_engine::install::InstallConfig as It;
    fn field_engines(it: &It) -> *const Vec<std::path::PathBuf> { &raw const it.engines }
    fn field_provider_mirrors(it: &It) -> *const Vec<std::path::PathBuf> { &raw const it.provider_mirrors }
    fn field_module_mirror(it: &It) -> *const Option<std::path::PathBuf> { &raw const it.module_mirror }
    fn field_upstream(it: &It) -> *const rostf_engine::install::UpstreamUrls { &raw const it.upstream }
    fn resolve_paths(it: &mut It, folder: &std::path::Path) { It::resolve_paths(it, folder) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + PartialEq + Eq + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::install::InstallError as It;
    fn variant_unavailable(subject: String, answers: Vec<(rostf_engine::install::Source, String)>, help: String) -> It { It::Unavailable { subject, answers, help } }
    fn variant_bad_package(subject: String, reason: String) -> It { It::BadPackage { subject, reason } }
    fn variant_module_refused(module: String, diagnostics: rostf_syntax::diagnostic::Diagnostics) -> It { It::ModuleRefused { module, diagnostics } }
    fn variant_module_unfit(module: String, reason: String) -> It { It::ModuleUnfit { module, reason } }
    fn variant_provider_refused(a0: rostf_template::ProviderSource) -> It { It::ProviderRefused(a0) }
    fn variant_misconfigured(key: &'static str, path: std::path::PathBuf, reason: String) -> It { It::Misconfigured { key, path, reason } }
    fn variant_io(path: std::path::PathBuf, cause: std::io::Error) -> It { It::Io { path, cause } }
    fn variants(it: It) { let (It::Unavailable { .. } | It::BadPackage { .. } | It::ModuleRefused { .. } | It::ModuleUnfit { .. } | It::ProviderRefused { .. } | It::Misconfigured { .. } | It::Io { .. }) = it else { return }; }
    fn help(it: &It) -> Option<String> { It::help(it) }
    fn diagnostics(it: &It) -> Option<&rostf_syntax::diagnostic::Diagnostics> { It::diagnostics(it) }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display, rostf_engine::schema::LoadError: From<It> {}
};

const _: () = {
    use rostf_engine::install::InstallSettings as It;
    fn field_cache(it: &It) -> *const std::path::PathBuf { &raw const it.cache }
    fn field_downloads(it: &It) -> *const rostf_engine::install::Downloads { &raw const it.downloads }
    fn field_config(it: &It) -> *const rostf_engine::install::InstallConfig { &raw const it.config }
    fn field_search_path(it: &It) -> *const Option<std::ffi::OsString> { &raw const it.search_path }
    fn field_policy(it: &It) -> *const rostf_template::Policy { &raw const it.policy }
    fn new(cache: impl Into<std::path::PathBuf>) -> It { It::new(cache) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::install::Installer as It;
    fn new(settings: rostf_engine::install::InstallSettings) -> It { It::new(settings) }
    fn prepare(it: &It, template: &rostf_template::Compiled, request: &rostf_engine::install::Request, progress: &dyn Fn(rostf_engine::install::Progress)) -> Result<rostf_engine::install::Toolchain, rostf_engine::install::InstallError> { It::prepare(it, template, request, progress) }
    fn engine(it: &It, transform: rostf_template::Transform, request: &rostf_engine::install::Request, progress: &dyn Fn(rostf_engine::install::Progress)) -> Result<rostf_engine::install::Engine, rostf_engine::install::InstallError> { It::engine(it, transform, request, progress) }
    fn expected_engine(it: &It, transform: rostf_template::Transform) -> Option<rostf_engine::install::ExpectedEngine> { It::expected_engine(it, transform) }
    fn installed_providers(it: &It) -> Vec<rostf_engine::install::Provider> { It::installed_providers(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::install::Module as It;
    fn field_key(it: &It) -> *const String { &raw const it.key }
    fn field_source(it: &It) -> *const String { &raw const it.source }
    fn field_version(it: &It) -> *const Option<rostf_template::Version> { &raw const it.version }
    fn field_package(it: &It) -> *const std::path::PathBuf { &raw const it.package }
    fn field_directory(it: &It) -> *const std::path::PathBuf { &raw const it.directory }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::install::ParseDownloadsError as It;
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display {}
};

const _: () = {
    use rostf_engine::install::Pins as It;
    fn providers(it: &It) -> impl Iterator<Item = (&str, &rostf_template::Version)> { It::providers(it) }
    fn modules(it: &It) -> impl Iterator<Item = (&str, &rostf_template::Version)> { It::modules(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::install::Progress as It;
    fn variant_waiting(subject: String) -> It { It::Waiting { subject } }
    fn variant_searching(subject: String, source: rostf_engine::install::Source) -> It { It::Searching { subject, source } }
    fn variant_fetching(subject: String, source: rostf_engine::install::Source) -> It { It::Fetching { subject, source } }
    fn variant_received(subject: String, bytes: u64, total: Option<u64>) -> It { It::Received { subject, bytes, total } }
    fn variant_passed_over(subject: String, source: rostf_engine::install::Source, reason: String) -> It { It::PassedOver { subject, source, reason } }
    fn variant_installed(subject: String) -> It { It::Installed { subject } }
    fn variants(it: It) { let (It::Waiting { .. } | It::Searching { .. } | It::Fetching { .. } | It::Received { .. } | It::PassedOver { .. } | It::Installed { .. }) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::fmt::Display {}
};

const _: () = {
    use rostf_engine::install::Provider as It;
    fn field_source(it: &It) -> *const rostf_template::ProviderSource { &raw const it.source }
    fn field_version(it: &It) -> *const rostf_template::Version { &raw const it.version }
    fn field_directory(it: &It) -> *const std::path::PathBuf { &raw const it.directory }
    fn field_binary(it: &It) -> *const std::path::PathBuf { &raw const it.binary }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::install::Request as It;
    fn field_exact_engine(it: &It) -> *const bool { &raw const it.exact_engine }
    fn field_refresh(it: &It) -> *const bool { &raw const it.refresh }
    fn field_pins(it: &It) -> *const rostf_engine::install::Pins { &raw const it.pins }
    fn field_state_providers(it: &It) -> *const Vec<rostf_template::ProviderSource> { &raw const it.state_providers }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_engine::install::Source as It;
    fn variants(it: It) { let (It::Configured | It::Cache | It::Path | It::Conda | It::Upstream) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::fmt::Display {}
};

const _: () = {
    use rostf_engine::install::Toolchain as It;
    fn field_engine(it: &It) -> *const rostf_engine::install::Engine { &raw const it.engine }
    fn field_providers(it: &It) -> *const Vec<rostf_engine::install::Provider> { &raw const it.providers }
    fn field_modules(it: &It) -> *const Vec<rostf_engine::install::Module> { &raw const it.modules }
    fn field_stand_in(it: &It) -> *const Option<rostf_engine::simulation::StandIn> { &raw const it.stand_in }
    fn pins(it: &It) -> rostf_engine::install::Pins { It::pins(it) }
    fn readable_paths(it: &It) -> Vec<std::path::PathBuf> { It::readable_paths(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::install::UpstreamUrls as It;
    fn field_terraform_releases(it: &It) -> *const String { &raw const it.terraform_releases }
    fn field_opentofu_releases(it: &It) -> *const String { &raw const it.opentofu_releases }
    fn field_opentofu_versions(it: &It) -> *const String { &raw const it.opentofu_versions }
    fn field_terraform_registry(it: &It) -> *const String { &raw const it.terraform_registry }
    fn field_opentofu_registry(it: &It) -> *const String { &raw const it.opentofu_registry }
    fn field_github_archives(it: &It) -> *const String { &raw const it.github_archives }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Deserialize<'static> + Default {}
};

const _: () = {
    fn platform() -> &'static str { rostf_engine::install::platform() }
};

const _: () = {
    use rostf_engine::schema::Inquiry as It;
    fn literal<'a>(installer: &'a rostf_engine::install::Installer, transform: rostf_template::Transform, sandbox: rostf_engine::SandboxMode, progress: &'a dyn Fn(rostf_engine::install::Progress)) -> It<'a> { It { installer, transform, sandbox, progress } }
    fn traits() where It<'static>: Unpin + Clone + Copy {}
};

const _: () = {
    use rostf_engine::schema::LoadError as It;
    fn variant_unreadable(path: std::path::PathBuf, cause: std::io::Error) -> It { It::Unreadable { path, cause } }
    fn variant_malformed(path: std::path::PathBuf, cause: rostf_template::schema::SchemaError) -> It { It::Malformed { path, cause } }
    fn variant_install(a0: rostf_engine::install::InstallError) -> It { It::Install(a0) }
    fn variant_run(a0: rostf_engine::RunError) -> It { It::Run(a0) }
    fn variant_provider(provider: String, reason: String) -> It { It::Provider { provider, reason } }
    fn variants(it: It) { let (It::Unreadable { .. } | It::Malformed { .. } | It::Install { .. } | It::Run { .. } | It::Provider { .. }) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display + From<rostf_engine::install::InstallError> + From<rostf_engine::RunError> {}
};

const _: () = {
    use rostf_engine::schema::SchemaStore as It;
    fn read_provider(it: &It, provider: &rostf_engine::install::Provider, inquiry: rostf_engine::schema::Inquiry<'_>) -> Result<rostf_template::schema::ProviderSchema, rostf_engine::schema::LoadError> { It::read_provider(it, provider, inquiry) }
    fn read_installed<'a>(it: &It, requirements: impl IntoIterator<Item = &'a rostf_template::ProviderRequirement>, inquiry: rostf_engine::schema::Inquiry<'_>) -> Result<rostf_template::schema::Schemas, rostf_engine::schema::LoadError> { It::read_installed(it, requirements, inquiry) }
    fn new(cache: &std::path::Path) -> It { It::new(cache) }
    fn read_files(it: &It, paths: &[std::path::PathBuf]) -> Result<rostf_template::schema::Schemas, rostf_engine::schema::LoadError> { It::read_files(it, paths) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::simulation::Behaviour as It;
    fn field_fixed(it: &It) -> *const Vec<rostf_engine::simulation::FixedValue> { &raw const it.fixed }
    fn field_faults(it: &It) -> *const Vec<rostf_engine::simulation::Fault> { &raw const it.faults }
    fn field_delays(it: &It) -> *const Vec<rostf_engine::simulation::Delay> { &raw const it.delays }
    fn selectors(it: &It) -> impl Iterator<Item = &rostf_engine::simulation::Selector> { It::selectors(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::simulation::Delay as It;
    fn literal(selector: rostf_engine::simulation::Selector, milliseconds: u64) -> It { It { selector, milliseconds } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::simulation::Fault as It;
    fn literal(selector: rostf_engine::simulation::Selector, step: Option<rostf_engine::simulation::Step>) -> It { It { selector, step } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::simulation::FixedValue as It;
    fn literal(selector: rostf_engine::simulation::Selector, attribute: String, value: String) -> It { It { selector, attribute, value } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    fn value() -> &'static [u8] { rostf_engine::simulation::PRIVATE_MARK }
};

const _: () = {
    use rostf_engine::simulation::Provenance as It;
    fn literal(simulated: usize, real: usize) -> It { It { simulated, real } }
    fn of(state: &rostf_engine::State) -> It { It::of(state) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq {}
};

const _: () = {
    fn value() -> &'static str { rostf_engine::simulation::SELECTORS_ATTRIBUTE }
};

const _: () = {
    use rostf_engine::simulation::Script as It;
    fn field_provider(it: &It) -> *const rostf_template::schema::TypeSchema { &raw const it.provider }
    fn field_resource_schemas(it: &It) -> *const std::collections::BTreeMap<String, rostf_template::schema::TypeSchema> { &raw const it.resource_schemas }
    fn field_data_source_schemas(it: &It) -> *const std::collections::BTreeMap<String, rostf_template::schema::TypeSchema> { &raw const it.data_source_schemas }
    fn field_region(it: &It) -> *const String { &raw const it.region }
    fn field_account_id(it: &It) -> *const String { &raw const it.account_id }
    fn field_seed(it: &It) -> *const String { &raw const it.seed }
    fn field_behaviour(it: &It) -> *const rostf_engine::simulation::Behaviour { &raw const it.behaviour }
    fn of_this_process() -> Option<std::io::Result<It>> { It::of_this_process() }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_engine::simulation::Selector as It;
    fn variant_type(a0: rostf_template::ResourceMode, a1: String) -> It { It::Type(a0, a1) }
    fn variant_address(a0: rostf_engine::Address) -> It { It::Address(a0) }
    fn variants(it: It) { let (It::Type { .. } | It::Address { .. }) = it; }
    fn selected_type(it: &It) -> (rostf_template::ResourceMode, &str) { It::selected_type(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> + std::str::FromStr<Err = String> + std::fmt::Display + TryFrom<String, Error = String>, String: From<It> {}
};

const _: () = {
    use rostf_engine::simulation::SimulatedProvider as It;
    fn field_source(it: &It) -> *const rostf_template::ProviderSource { &raw const it.source }
    fn field_version(it: &It) -> *const rostf_template::Version { &raw const it.version }
    fn field_schema(it: &It) -> *const rostf_template::schema::ProviderSchema { &raw const it.schema }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::simulation::Simulation as It;
    fn field_schemas(it: &It) -> *const rostf_template::schema::Schemas { &raw const it.schemas }
    fn field_behaviour(it: &It) -> *const rostf_engine::simulation::Behaviour { &raw const it.behaviour }
    fn prepare(it: &It, template: &rostf_template::Compiled, request: rostf_engine::install::Request, inquiry: rostf_engine::schema::Inquiry<'_>) -> Result<rostf_engine::install::Toolchain, rostf_engine::schema::LoadError> { It::prepare(it, template, request, inquiry) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_engine::simulation::StandIn as It;
    fn field_program(it: &It) -> *const std::path::PathBuf { &raw const it.program }
    fn field_providers(it: &It) -> *const Vec<rostf_engine::simulation::SimulatedProvider> { &raw const it.providers }
    fn field_behaviour(it: &It) -> *const rostf_engine::simulation::Behaviour { &raw const it.behaviour }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_engine::simulation::Step as It;
    fn variants(it: It) { let (It::Create | It::Update | It::Delete | It::Read) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> + std::fmt::Display {}
};

const _: () = {
    fn is_simulated(source: &rostf_template::ProviderSource) -> bool { rostf_engine::simulation::is_simulated(source) }
};

const _: () = {
    fn validate(folder: &std::path::Path, template: &rostf_template::Compiled, toolchain: &rostf_engine::install::Toolchain, sandbox: rostf_engine::SandboxMode) -> Result<rostf_syntax::diagnostic::Diagnostics, rostf_engine::RunError> { rostf_engine::validate(folder, template, toolchain, sandbox) }
};

//! The public items of `rostf-stacks` in release 0.1.

const _: () = {
    use rostf_stacks::Accepted as It;
    fn literal(started: rostf_stacks::Started, change_set: Option<rostf_stacks::ChangeSetId>) -> It { It { started, change_set } }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + From<rostf_stacks::Started> {}
};

const _: () = {
    use rostf_stacks::Access as It;
    fn variants(it: It) { let (It::ReadOnly | It::ReadWrite) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::AccessKey as It;
    fn field_id(it: &It) -> *const String { &raw const it.id }
    fn field_secret(it: &It) -> *const secrecy::SecretString { &raw const it.secret }
    fn field_account(it: &It) -> *const rostf_stacks::AccountName { &raw const it.account }
    fn field_access(it: &It) -> *const rostf_stacks::Access { &raw const it.access }
    fn field_description(it: &It) -> *const String { &raw const it.description }
    fn field_created_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.created_at }
    fn field_revoked_at(it: &It) -> *const Option<rostf_stacks::Timestamp> { &raw const it.revoked_at }
    fn is_id(text: &str) -> bool { It::is_id(text) }
    fn has_secret(it: &It, given: &str) -> bool { It::has_secret(it, given) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::Account as It;
    async fn create_key(it: &It, access: rostf_stacks::Access, description: &str) -> rostf_stacks::Result<rostf_stacks::AccessKey> { It::create_key(it, access, description).await }
    fn with_token(it: &It, token: rostf_stacks::ClientToken) -> It { It::with_token(it, token) }
    async fn accepted(it: &It, token: &rostf_stacks::ClientToken) -> rostf_stacks::Result<Option<rostf_stacks::Accepted>> { It::accepted(it, token).await }
    async fn preview(it: &It, target: rostf_stacks::Target, proposal: rostf_stacks::Proposal) -> rostf_stacks::Result<rostf_stacks::Preview> { It::preview(it, target, proposal).await }
    async fn change_set(it: &It, id: rostf_stacks::ChangeSetId) -> rostf_stacks::Result<rostf_stacks::ChangeSet> { It::change_set(it, id).await }
    async fn change_sets(it: &It, stack: rostf_stacks::StackId) -> rostf_stacks::Result<Vec<rostf_stacks::ChangeSet>> { It::change_sets(it, stack).await }
    async fn changes(it: &It, set: &rostf_stacks::ChangeSet) -> rostf_stacks::Result<rostf_stacks::Changes> { It::changes(it, set).await }
    async fn proposed(it: &It, set: &rostf_stacks::ChangeSet) -> rostf_stacks::Result<(rostf_stacks::Summary, rostf_stacks::Template)> { It::proposed(it, set).await }
    async fn create_change_set(it: &It, target: rostf_stacks::Target, proposal: rostf_stacks::Proposal, a3: rostf_stacks::NewChangeSet) -> rostf_stacks::Result<(rostf_stacks::ChangeSetId, rostf_stacks::Started)> { It::create_change_set(it, target, proposal, a3).await }
    async fn execute_change_set(it: &It, id: rostf_stacks::ChangeSetId) -> rostf_stacks::Result<rostf_stacks::Started> { It::execute_change_set(it, id).await }
    async fn delete_change_set(it: &It, id: rostf_stacks::ChangeSetId) -> rostf_stacks::Result<()> { It::delete_change_set(it, id).await }
    async fn detect_drift(it: &It, stack: rostf_stacks::StackId, only: &[String]) -> rostf_stacks::Result<rostf_stacks::Started> { It::detect_drift(it, stack, only).await }
    async fn drift_detection(it: &It, id: rostf_stacks::OperationId) -> rostf_stacks::Result<rostf_stacks::DriftDetection> { It::drift_detection(it, id).await }
    async fn latest_drift(it: &It, stack: rostf_stacks::StackId) -> rostf_stacks::Result<Option<rostf_stacks::DriftDetection>> { It::latest_drift(it, stack).await }
    async fn stack_logs(it: &It, stack: rostf_stacks::StackId, all: bool) -> rostf_stacks::Result<Vec<rostf_stacks::LogLine>> { It::stack_logs(it, stack, all).await }
    async fn logs(it: &It, operation: rostf_stacks::OperationId) -> rostf_stacks::Result<Vec<rostf_stacks::LogLine>> { It::logs(it, operation).await }
    async fn events(it: &It, stack: rostf_stacks::StackId, wanted: &rostf_stacks::EventFilter, page: rostf_stacks::Page) -> rostf_stacks::Result<rostf_stacks::Paged<rostf_stacks::Event>> { It::events(it, stack, wanted, page).await }
    async fn library_template(it: &It, id: rostf_stacks::TemplateId) -> rostf_stacks::Result<rostf_stacks::LibraryTemplate> { It::library_template(it, id).await }
    async fn library_templates(it: &It, wanted: &rostf_stacks::TemplateFilter, page: rostf_stacks::Page) -> rostf_stacks::Result<rostf_stacks::Paged<rostf_stacks::LibraryTemplate>> { It::library_templates(it, wanted, page).await }
    async fn template_versions(it: &It, id: rostf_stacks::TemplateId) -> rostf_stacks::Result<Vec<(rostf_stacks::TemplateVersion, rostf_stacks::Timestamp)>> { It::template_versions(it, id).await }
    async fn template_text(it: &It, id: rostf_stacks::TemplateId, version: Option<rostf_stacks::TemplateVersion>) -> rostf_stacks::Result<rostf_stacks::Template> { It::template_text(it, id, version).await }
    async fn create_template(it: &It, new: rostf_stacks::NewTemplate) -> rostf_stacks::Result<rostf_stacks::TemplateId> { It::create_template(it, new).await }
    async fn update_template(it: &It, id: rostf_stacks::TemplateId, change: rostf_stacks::TemplateChange) -> rostf_stacks::Result<rostf_stacks::TemplateVersion> { It::update_template(it, id, change).await }
    async fn delete_template(it: &It, id: rostf_stacks::TemplateId) -> rostf_stacks::Result<()> { It::delete_template(it, id).await }
    async fn tag_templates(it: &It, templates: &[rostf_stacks::TemplateId], change: &rostf_stacks::TagChange) -> rostf_stacks::Result<()> { It::tag_templates(it, templates, change).await }
    async fn put_parameter(it: &It, region: &rostf_stacks::Region, name: &str, kind: rostf_stacks::ParameterKind, value: secrecy::SecretString) -> rostf_stacks::Result<rostf_stacks::StoredParameter> { It::put_parameter(it, region, name, kind, value).await }
    async fn parameter(it: &It, region: &rostf_stacks::Region, name: &str, version: Option<u64>) -> rostf_stacks::Result<rostf_stacks::StoredParameter> { It::parameter(it, region, name, version).await }
    async fn parameters(it: &It, region: &rostf_stacks::Region) -> rostf_stacks::Result<Vec<rostf_stacks::StoredParameter>> { It::parameters(it, region).await }
    async fn delete_parameter(it: &It, region: &rostf_stacks::Region, name: &str) -> rostf_stacks::Result<()> { It::delete_parameter(it, region, name).await }
    async fn engine_errors(it: &It, operation: &rostf_stacks::Operation) -> rostf_stacks::Result<Option<rostf_syntax::diagnostic::Diagnostics>> { It::engine_errors(it, operation).await }
    fn follow(it: &It, started: rostf_stacks::Started) -> rostf_stacks::Follower { It::follow(it, started) }
    async fn operation_events(it: &It, of: &rostf_stacks::Operation, after: u64) -> rostf_stacks::Result<Vec<rostf_stacks::Event>> { It::operation_events(it, of, after).await }
    async fn wait(it: &It, started: rostf_stacks::Started) -> rostf_stacks::Result<rostf_stacks::Operation> { It::wait(it, started).await }
    async fn cancel(it: &It, stack: rostf_stacks::StackId, cancel: rostf_stacks::Cancel, allowed: impl FnOnce(rostf_stacks::OperationKind) -> bool) -> rostf_stacks::Result<rostf_stacks::Started> { It::cancel(it, stack, cancel, allowed).await }
    async fn operation(it: &It, id: rostf_stacks::OperationId) -> rostf_stacks::Result<rostf_stacks::Operation> { It::operation(it, id).await }
    async fn operations(it: &It, stack: rostf_stacks::StackId, page: rostf_stacks::Page) -> rostf_stacks::Result<Vec<rostf_stacks::Operation>> { It::operations(it, stack, page).await }
    async fn latest_change(it: &It, stack: rostf_stacks::StackId) -> rostf_stacks::Result<Option<rostf_stacks::Operation>> { It::latest_change(it, stack).await }
    fn name(it: &It) -> &rostf_stacks::AccountName { It::name(it) }
    fn service(it: &It) -> &rostf_stacks::Service { It::service(it) }
    fn cloud_id(it: &It) -> String { It::cloud_id(it) }
    async fn create(it: &It, target: rostf_stacks::Target, proposal: rostf_stacks::Proposal) -> rostf_stacks::Result<rostf_stacks::Started> { It::create(it, target, proposal).await }
    async fn update(it: &It, stack: rostf_stacks::StackId, proposal: rostf_stacks::Proposal) -> rostf_stacks::Result<rostf_stacks::Started> { It::update(it, stack, proposal).await }
    async fn dry_run(it: &It, stack: rostf_stacks::StackId, proposal: rostf_stacks::Proposal, action: rostf_stacks::Action) -> rostf_stacks::Result<rostf_template::Compiled> { It::dry_run(it, stack, proposal, action).await }
    async fn delete(it: &It, stack: rostf_stacks::StackId, deletion: rostf_stacks::Deletion) -> rostf_stacks::Result<rostf_stacks::Started> { It::delete(it, stack, deletion).await }
    async fn protect(it: &It, stack: rostf_stacks::StackId, protected: bool) -> rostf_stacks::Result<()> { It::protect(it, stack, protected).await }
    async fn stack(it: &It, id: rostf_stacks::StackId) -> rostf_stacks::Result<rostf_stacks::Stack> { It::stack(it, id).await }
    async fn stack_named(it: &It, name: &rostf_stacks::StackName, region: Option<&rostf_stacks::Region>) -> rostf_stacks::Result<Option<rostf_stacks::Stack>> { It::stack_named(it, name, region).await }
    async fn stacks(it: &It, wanted: &rostf_stacks::StackFilter, page: rostf_stacks::Page) -> rostf_stacks::Result<rostf_stacks::Paged<rostf_stacks::Stack>> { It::stacks(it, wanted, page).await }
    async fn stack_details(it: &It, id: rostf_stacks::StackId) -> rostf_stacks::Result<rostf_stacks::StackDetails> { It::stack_details(it, id).await }
    async fn resource_attributes(it: &It, id: rostf_stacks::StackId, name: &str) -> rostf_stacks::Result<(rostf_stacks::Resource, serde_json::Value)> { It::resource_attributes(it, id, name).await }
    async fn dependencies(it: &It, id: rostf_stacks::StackId) -> rostf_stacks::Result<std::collections::BTreeSet<(rostf_engine::Address, rostf_engine::Address)>> { It::dependencies(it, id).await }
    async fn stack_template(it: &It, id: rostf_stacks::StackId) -> rostf_stacks::Result<rostf_stacks::Template> { It::stack_template(it, id).await }
    async fn check_template(it: &It, template: &rostf_stacks::Template) -> rostf_stacks::Result<rostf_template::Compiled> { It::check_template(it, template).await }
    fn identity(it: &It, region: &rostf_stacks::Region, stack: Option<&rostf_stacks::Stack>) -> rostf_template::StackIdentity { It::identity(it, region, stack) }
    async fn state_versions(it: &It, stack: rostf_stacks::StackId) -> rostf_stacks::Result<Vec<rostf_stacks::StateVersion>> { It::state_versions(it, stack).await }
    async fn pull_state(it: &It, stack: rostf_stacks::StackId, version: Option<u64>) -> rostf_stacks::Result<rostf_engine::State> { It::pull_state(it, stack, version).await }
    async fn push_state(it: &It, id: rostf_stacks::StackId, state: rostf_engine::State, force: bool) -> rostf_stacks::Result<u64> { It::push_state(it, id, state, force).await }
    async fn tags(it: &It, wanted: &rostf_stacks::TagFilter, page: rostf_stacks::Page) -> rostf_stacks::Result<rostf_stacks::Paged<rostf_stacks::Tag>> { It::tags(it, wanted, page).await }
    async fn tag_keys(it: &It, wanted: &rostf_stacks::TagFilter, page: rostf_stacks::Page) -> rostf_stacks::Result<rostf_stacks::Paged<String>> { It::tag_keys(it, wanted, page).await }
    async fn tag_values(it: &It, wanted: &rostf_stacks::TagFilter, key: &str, page: rostf_stacks::Page) -> rostf_stacks::Result<rostf_stacks::Paged<String>> { It::tag_values(it, wanted, key, page).await }
    async fn tag_stacks(it: &It, stacks: &[rostf_stacks::StackId], change: &rostf_stacks::TagChange) -> rostf_stacks::Result<()> { It::tag_stacks(it, stacks, change).await }
    async fn validate_with_engine(it: &It, template: &rostf_template::Compiled, thoroughness: rostf_stacks::Thoroughness) -> rostf_stacks::Result<rostf_stacks::Validation> { It::validate_with_engine(it, template, thoroughness).await }
    fn traits() where It: Send + Sync + Unpin + Clone {}
};

const _: () = {
    use rostf_stacks::AccountName as It;
    fn as_str(it: &It) -> &str { It::as_str(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + serde::Deserialize<'static> + TryFrom<String, Error = rostf_stacks::Error> + std::str::FromStr<Err = rostf_stacks::Error> + std::fmt::Display + Default {}
};

const _: () = {
    use rostf_stacks::AccountSettings as It;
    fn field_id(it: &It) -> *const Option<String> { &raw const it.id }
    fn field_credentials(it: &It) -> *const rostf_stacks::Credentials { &raw const it.credentials }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::Action as It;
    fn variants(it: It) { let (It::Create | It::Update | It::Delete | It::ImportCreate | It::ImportUpdate) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> + strum::VariantArray {}
};

const _: () = {
    use rostf_stacks::AuditEntry as It;
    fn field_account(it: &It) -> *const rostf_stacks::AccountName { &raw const it.account }
    fn field_actor(it: &It) -> *const String { &raw const it.actor }
    fn field_request_id(it: &It) -> *const Option<String> { &raw const it.request_id }
    fn field_action(it: &It) -> *const String { &raw const it.action }
    fn field_subject(it: &It) -> *const String { &raw const it.subject }
    fn field_detail(it: &It) -> *const String { &raw const it.detail }
    fn field_created_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.created_at }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::AuditFilter as It;
    fn field_account(it: &It) -> *const Option<rostf_stacks::AccountName> { &raw const it.account }
    fn field_actor(it: &It) -> *const Option<String> { &raw const it.actor }
    fn field_subject(it: &It) -> *const Option<String> { &raw const it.subject }
    fn field_since(it: &It) -> *const Option<rostf_stacks::Timestamp> { &raw const it.since }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_stacks::Cancel as It;
    fn variants(it: It) { let (It::Safe | It::Quick) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::ChangeSet as It;
    fn field_id(it: &It) -> *const rostf_stacks::ChangeSetId { &raw const it.id }
    fn field_stack(it: &It) -> *const rostf_stacks::StackId { &raw const it.stack }
    fn field_name(it: &It) -> *const rostf_stacks::ChangeSetName { &raw const it.name }
    fn field_description(it: &It) -> *const String { &raw const it.description }
    fn field_kind(it: &It) -> *const rostf_stacks::ChangeSetKind { &raw const it.kind }
    fn field_stage(it: &It) -> *const rostf_stacks::ChangeSetStage { &raw const it.stage }
    fn field_status_reason(it: &It) -> *const String { &raw const it.status_reason }
    fn field_planning(it: &It) -> *const rostf_stacks::OperationId { &raw const it.planning }
    fn field_created_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.created_at }
    fn timeout(it: &It) -> std::time::Duration { It::timeout(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::ChangeSetId as It;
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + std::fmt::Display + std::str::FromStr<Err = rostf_stacks::Error> + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::ChangeSetKind as It;
    fn variants(it: It) { let (It::Create | It::Update | It::Import) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::ChangeSetName as It;
    fn as_str(it: &It) -> &str { It::as_str(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + serde::Deserialize<'static> + TryFrom<String, Error = rostf_stacks::Error> + std::str::FromStr<Err = rostf_stacks::Error> + std::fmt::Display {}
};

const _: () = {
    use rostf_stacks::ChangeSetStage as It;
    fn variants(it: It) { let (It::Planning | It::Failed | It::Available | It::Obsolete | It::Executing | It::Executed | It::ExecutionFailed) = it; }
    fn is_deletable(it: It) -> bool { It::is_deletable(it) }
    fn statuses(it: It) -> (&'static str, &'static str) { It::statuses(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::Changes as It;
    fn field_resources(it: &It) -> *const Vec<rostf_engine::ResourceChange> { &raw const it.resources }
    fn field_outputs(it: &It) -> *const Vec<rostf_engine::OutputChange> { &raw const it.outputs }
    fn affected(it: &It) -> impl Iterator<Item = &rostf_engine::ResourceChange> { It::affected(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::ClientToken as It;
    fn new<'a>(action: &'static str, token: &str, parameters: impl Iterator<Item = (&'a str, &'a str)>) -> rostf_stacks::Result<It> { It::new(action, token, parameters) }
    fn traits() where It: Send + Sync + Unpin + Clone {}
};

const _: () = {
    use rostf_stacks::Credentials as It;
    fn inherit(it: &mut It, environment: impl IntoIterator<Item = (String, String)>) { It::inherit(it, environment) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Deserialize<'static> + From<std::collections::BTreeMap<String, String>> {}
};

const _: () = {
    use rostf_stacks::Deletion as It;
    fn field_retain(it: &It) -> *const rostf_stacks::Retain { &raw const it.retain }
    fn field_parallelism(it: &It) -> *const Option<std::num::NonZeroU32> { &raw const it.parallelism }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_stacks::Dispatch as It;
    fn variants(it: It) { let (It::Here | It::Queue) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::DriftDetection as It;
    fn field_operation(it: &It) -> *const rostf_stacks::Operation { &raw const it.operation }
    fn field_simulated(it: &It) -> *const bool { &raw const it.simulated }
    fn field_status(it: &It) -> *const rostf_stacks::StackDriftStatus { &raw const it.status }
    fn field_resources(it: &It) -> *const Vec<rostf_stacks::ResourceDrift> { &raw const it.resources }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug, rostf_stacks::document::DriftDocument: From<&'static It> {}
};

const _: () = {
    use rostf_stacks::EngineUsed as It;
    fn field_product(it: &It) -> *const String { &raw const it.product }
    fn field_version(it: &It) -> *const String { &raw const it.version }
    fn field_stands_in(it: &It) -> *const bool { &raw const it.stands_in }
    fn field_waives_required_version(it: &It) -> *const bool { &raw const it.waives_required_version }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> + std::fmt::Display + From<&'static rostf_engine::install::Toolchain> + From<rostf_engine::install::ExpectedEngine> {}
};

const _: () = {
    use rostf_stacks::Error as It;
    fn variant_refused(a0: rostf_syntax::diagnostic::Diagnostics) -> It { It::Refused(a0) }
    fn variant_install(a0: rostf_engine::install::InstallError) -> It { It::Install(a0) }
    fn variant_run(a0: rostf_engine::RunError) -> It { It::Run(a0) }
    fn variant_invalid(a0: String) -> It { It::Invalid(a0) }
    fn variant_quota(a0: String) -> It { It::Quota(a0) }
    fn variant_not_found(a0: rostf_stacks::Missing, a1: String) -> It { It::NotFound(a0, a1) }
    fn variant_stack_exists(a0: rostf_stacks::StackName, a1: rostf_stacks::Region) -> It { It::StackExists(a0, a1) }
    fn variant_change_set_exists(a0: rostf_stacks::ChangeSetName) -> It { It::ChangeSetExists(a0) }
    fn variant_busy(a0: rostf_stacks::StackName) -> It { It::Busy(a0) }
    fn variant_wrong_status(stack: rostf_stacks::StackName, status: rostf_stacks::StackStatus, wanted: &'static str) -> It { It::WrongStatus { stack, status, wanted } }
    fn variant_protected(a0: rostf_stacks::StackName) -> It { It::Protected(a0) }
    fn variant_simulated(a0: rostf_stacks::StackName) -> It { It::Simulated(a0) }
    fn variant_real(a0: rostf_stacks::StackName) -> It { It::Real(a0) }
    fn variant_stale(a0: String) -> It { It::Stale(a0) }
    fn variant_not_applicable(a0: String) -> It { It::NotApplicable(a0) }
    fn variant_engine(a0: Box<rostf_stacks::Failure>) -> It { It::Engine(a0) }
    fn variant_oos(a0: String) -> It { It::Oos(a0) }
    fn variant_settings(a0: String) -> It { It::Settings(a0) }
    fn variant_damaged(a0: String) -> It { It::Damaged(a0) }
    fn variant_database(a0: sqlx::Error) -> It { It::Database(a0) }
    fn variant_io(action: &'static str, path: std::path::PathBuf, cause: std::io::Error) -> It { It::Io { action, path, cause } }
    fn variants(it: It) { let (It::Refused { .. } | It::Install { .. } | It::Run { .. } | It::Invalid { .. } | It::Quota { .. } | It::TokenReused | It::NotFound { .. } | It::StackExists { .. } | It::ChangeSetExists { .. } | It::Busy { .. } | It::WrongStatus { .. } | It::Protected { .. } | It::Simulated { .. } | It::Real { .. } | It::Unchanged | It::Stale { .. } | It::NotApplicable { .. } | It::Engine { .. } | It::Oos { .. } | It::Settings { .. } | It::Damaged { .. } | It::LeaseLost | It::Database { .. } | It::Io { .. }) = it else { return }; }
    fn in_full(it: &It) -> String { It::in_full(it) }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display + From<rostf_engine::install::InstallError> + From<rostf_engine::RunError> + From<sqlx::Error> + From<rostf_syntax::diagnostic::Diagnostics> + From<rostf_engine::schema::LoadError> {}
};

const _: () = {
    use rostf_stacks::Event as It;
    fn field_id(it: &It) -> *const String { &raw const it.id }
    fn field_sequence(it: &It) -> *const u64 { &raw const it.sequence }
    fn field_address(it: &It) -> *const Option<rostf_engine::Address> { &raw const it.address }
    fn field_logical_id(it: &It) -> *const String { &raw const it.logical_id }
    fn field_resource_type(it: &It) -> *const String { &raw const it.resource_type }
    fn field_physical_id(it: &It) -> *const String { &raw const it.physical_id }
    fn field_status(it: &It) -> *const String { &raw const it.status }
    fn field_reason(it: &It) -> *const String { &raw const it.reason }
    fn field_created_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.created_at }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug, rostf_stacks::document::EventDocument: From<&'static It> {}
};

const _: () = {
    use rostf_stacks::EventFilter as It;
    fn field_statuses(it: &It) -> *const Vec<String> { &raw const it.statuses }
    fn field_resource_types(it: &It) -> *const Vec<String> { &raw const it.resource_types }
    fn field_logical_ids(it: &It) -> *const Vec<String> { &raw const it.logical_ids }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_stacks::Failure as It;
    fn field_reason(it: &It) -> *const String { &raw const it.reason }
    fn field_diagnostics(it: &It) -> *const rostf_syntax::diagnostic::Diagnostics { &raw const it.diagnostics }
    fn field_logs(it: &It) -> *const Vec<rostf_stacks::LogLine> { &raw const it.logs }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::Follower as It;
    async fn next(it: &mut It) -> rostf_stacks::Result<Option<Vec<rostf_stacks::Event>>> { It::next(it).await }
    fn traits() where It: Send + Sync + Unpin {}
};

const _: () = {
    use rostf_stacks::Import as It;
    fn literal(address: rostf_engine::Address, id: String) -> It { It { address, id } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::LibraryTemplate as It;
    fn field_id(it: &It) -> *const rostf_stacks::TemplateId { &raw const it.id }
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_description(it: &It) -> *const String { &raw const it.description }
    fn field_latest(it: &It) -> *const rostf_stacks::TemplateVersion { &raw const it.latest }
    fn field_resource_group_id(it: &It) -> *const String { &raw const it.resource_group_id }
    fn field_tags(it: &It) -> *const rostf_stacks::Tags { &raw const it.tags }
    fn field_created_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.created_at }
    fn field_updated_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.updated_at }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::LogLine as It;
    fn field_command(it: &It) -> *const String { &raw const it.command }
    fn field_stream(it: &It) -> *const rostf_stacks::LogStream { &raw const it.stream }
    fn field_text(it: &It) -> *const String { &raw const it.text }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::LogStream as It;
    fn variants(it: It) { let (It::Stdout | It::Stderr) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> + std::fmt::Display {}
};

const _: () = {
    use rostf_stacks::Mask as It;
    const HIDDEN: &str = It::HIDDEN;
    fn text(it: &It, text: &str) -> String { It::text(it, text) }
    fn traits() where It: Send + Sync + Unpin + Clone + Default + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::Missing as It;
    fn variants(it: It) { let (It::Stack | It::Resource | It::ChangeSet | It::DriftDetection | It::Operation | It::State | It::Parameter | It::Template | It::AccessKey) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display {}
};

const _: () = {
    use rostf_stacks::NewChangeSet as It;
    fn field_name(it: &It) -> *const rostf_stacks::ChangeSetName { &raw const it.name }
    fn field_description(it: &It) -> *const String { &raw const it.description }
    fn field_imports(it: &It) -> *const Vec<rostf_stacks::Import> { &raw const it.imports }
    fn named(name: rostf_stacks::ChangeSetName) -> It { It::named(name) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::NewTemplate as It;
    fn literal(name: String, description: String, content: rostf_stacks::Template, tags: rostf_stacks::Tags, resource_group_id: String) -> It { It { name, description, content, tags, resource_group_id } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::Notice as It;
    fn variant_install(a0: rostf_engine::install::Progress) -> It { It::Install(a0) }
    fn variant_recovering(a0: rostf_stacks::StackName) -> It { It::Recovering(a0) }
    fn variant_trouble(a0: String) -> It { It::Trouble(a0) }
    fn variants(it: It) { let (It::Install { .. } | It::Recovering { .. } | It::Trouble { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin {}
};

const _: () = {
    use rostf_stacks::Notification as It;
    fn field_stack(it: &It) -> *const rostf_stacks::StackId { &raw const it.stack }
    fn field_url(it: &It) -> *const String { &raw const it.url }
    fn field_body(it: &It) -> *const String { &raw const it.body }
    fn is_last_attempt(it: &It) -> bool { It::is_last_attempt(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::OosSettings as It;
    fn field_endpoint(it: &It) -> *const Option<String> { &raw const it.endpoint }
    fn field_preset(it: &It) -> *const rostf_template::OosValues { &raw const it.preset }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::Operation as It;
    fn field_id(it: &It) -> *const rostf_stacks::OperationId { &raw const it.id }
    fn field_stack(it: &It) -> *const rostf_stacks::StackId { &raw const it.stack }
    fn field_kind(it: &It) -> *const rostf_stacks::OperationKind { &raw const it.kind }
    fn field_phase(it: &It) -> *const rostf_stacks::Phase { &raw const it.phase }
    fn field_reason(it: &It) -> *const String { &raw const it.reason }
    fn field_created_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.created_at }
    fn field_finished_at(it: &It) -> *const Option<rostf_stacks::Timestamp> { &raw const it.finished_at }
    fn started(it: &It) -> rostf_stacks::Started { It::started(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::OperationId as It;
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + std::fmt::Display + std::str::FromStr<Err = rostf_stacks::Error> + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::OperationKind as It;
    fn variants(it: It) { let (It::Create | It::Update | It::Import | It::Delete | It::Plan | It::Drift) = it else { return }; }
    fn changes_stack(it: It) -> bool { It::changes_stack(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::Origin as It;
    fn variant_url(a0: String) -> It { It::Url(a0) }
    fn variant_library(id: rostf_stacks::TemplateId, version: rostf_stacks::TemplateVersion) -> It { It::Library { id, version } }
    fn variants(it: It) { let (It::Url { .. } | It::Library { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::Page as It;
    fn literal(offset: u32, limit: u32) -> It { It { offset, limit } }
    const ALL: It = It::ALL;
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_stacks::Paged as It;
    fn literal<T>(items: Vec<T>, total: u64) -> It<T> { It { items, total } }
    fn traits() where It<String>: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::ParameterKind as It;
    fn variants(it: It) { let (It::String | It::StringList | It::Secret) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::Phase as It;
    fn variants(it: It) { let (It::Queued | It::Preparing | It::Applying | It::Complete | It::Failed) = it; }
    fn has_ended(it: It) -> bool { It::has_ended(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::Preview as It;
    fn field_stack(it: &It) -> *const rostf_stacks::Stack { &raw const it.stack }
    fn field_summary(it: &It) -> *const rostf_stacks::Summary { &raw const it.summary }
    fn field_changes(it: &It) -> *const rostf_stacks::Changes { &raw const it.changes }
    fn field_logs(it: &It) -> *const Vec<rostf_stacks::LogLine> { &raw const it.logs }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug, rostf_stacks::document::PreviewDocument: From<&'static It> {}
};

const _: () = {
    use rostf_stacks::Progress as It;
    fn variants(it: It) { let (It::InProgress | It::Failed | It::Complete) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> + strum::VariantArray {}
};

const _: () = {
    use rostf_stacks::Proposal as It;
    fn field_template(it: &It) -> *const Option<rostf_stacks::Template> { &raw const it.template }
    fn field_values(it: &It) -> *const rostf_template::Values { &raw const it.values }
    fn field_keep_values(it: &It) -> *const bool { &raw const it.keep_values }
    fn field_reset_values(it: &It) -> *const Vec<String> { &raw const it.reset_values }
    fn field_tags(it: &It) -> *const Option<rostf_stacks::Tags> { &raw const it.tags }
    fn field_options(it: &It) -> *const rostf_stacks::StackOptions { &raw const it.options }
    fn field_protected(it: &It) -> *const Option<bool> { &raw const it.protected }
    fn field_exact_engine(it: &It) -> *const bool { &raw const it.exact_engine }
    fn field_upgrade(it: &It) -> *const bool { &raw const it.upgrade }
    fn field_replace(it: &It) -> *const Vec<String> { &raw const it.replace }
    fn field_refuse_unchanged(it: &It) -> *const bool { &raw const it.refuse_unchanged }
    fn field_simulation(it: &It) -> *const Option<rostf_engine::simulation::Simulation> { &raw const it.simulation }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_stacks::Region as It;
    fn as_str(it: &It) -> &str { It::as_str(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + serde::Deserialize<'static> + TryFrom<String, Error = rostf_stacks::Error> + std::str::FromStr<Err = rostf_stacks::Error> + std::fmt::Display + Default {}
};

const _: () = {
    use rostf_stacks::Resource as It;
    fn field_address(it: &It) -> *const rostf_engine::Address { &raw const it.address }
    fn field_physical_id(it: &It) -> *const String { &raw const it.physical_id }
    fn field_status(it: &It) -> *const rostf_stacks::ResourceStatus { &raw const it.status }
    fn field_status_reason(it: &It) -> *const String { &raw const it.status_reason }
    fn field_drift_status(it: &It) -> *const rostf_stacks::ResourceDriftStatus { &raw const it.drift_status }
    fn field_drift_checked_at(it: &It) -> *const Option<rostf_stacks::Timestamp> { &raw const it.drift_checked_at }
    fn field_created_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.created_at }
    fn field_updated_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.updated_at }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug, rostf_stacks::document::ResourceDocument: From<&'static It> {}
};

const _: () = {
    use rostf_stacks::ResourceAction as It;
    fn variants(it: It) { let (It::Init | It::Create | It::Update | It::Delete | It::Import) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::ResourceDrift as It;
    fn field_address(it: &It) -> *const rostf_engine::Address { &raw const it.address }
    fn field_physical_id(it: &It) -> *const String { &raw const it.physical_id }
    fn field_status(it: &It) -> *const rostf_stacks::ResourceDriftStatus { &raw const it.status }
    fn field_expected(it: &It) -> *const serde_json::Value { &raw const it.expected }
    fn field_actual(it: &It) -> *const serde_json::Value { &raw const it.actual }
    fn field_differences(it: &It) -> *const Vec<rostf_engine::Difference> { &raw const it.differences }
    fn has_drifted(it: &It) -> bool { It::has_drifted(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + serde::Serialize + serde::Deserialize<'static>, rostf_stacks::document::ResourceDriftDocument: From<&'static It> {}
};

const _: () = {
    use rostf_stacks::ResourceDriftStatus as It;
    fn variants(it: It) { let (It::NotChecked | It::InSync | It::Modified | It::Deleted) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::ResourceStatus as It;
    fn literal(a0: rostf_stacks::ResourceAction, a1: rostf_stacks::Progress) -> It { It(a0, a1) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = rostf_stacks::Error> {}
};

const _: () = {
    fn same<T, E>(it: *const rostf_stacks::Result<T, E>) -> *const (Result<T, E>) { it }
};

const _: () = {
    use rostf_stacks::Retain as It;
    fn variant_these(a0: Vec<String>) -> It { It::These(a0) }
    fn variants(it: It) { let (It::Nothing | It::These { .. } | It::Everything) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_stacks::Service as It;
    async fn access_key(it: &It, id: &str) -> rostf_stacks::Result<Option<rostf_stacks::AccessKey>> { It::access_key(it, id).await }
    async fn access_keys(it: &It, account: Option<&rostf_stacks::AccountName>) -> rostf_stacks::Result<Vec<rostf_stacks::AccessKey>> { It::access_keys(it, account).await }
    async fn revoke_key(it: &It, id: &str) -> rostf_stacks::Result<rostf_stacks::AccessKey> { It::revoke_key(it, id).await }
    fn account_of(it: &It, key: &rostf_stacks::AccessKey, request: impl std::fmt::Display) -> rostf_stacks::Account { It::account_of(it, key, request) }
    async fn spend_nonce(it: &It, key: &rostf_stacks::AccessKey, nonce: &str, memory: std::time::Duration) -> rostf_stacks::Result<bool> { It::spend_nonce(it, key, nonce, memory).await }
    async fn open_session(it: &It, key: &rostf_stacks::AccessKey) -> rostf_stacks::Result<secrecy::SecretString> { It::open_session(it, key).await }
    async fn session_key(it: &It, token: &str) -> rostf_stacks::Result<Option<rostf_stacks::AccessKey>> { It::session_key(it, token).await }
    async fn close_session(it: &It, token: &str) -> rostf_stacks::Result<()> { It::close_session(it, token).await }
    async fn forget_expired_requests(it: &It) -> rostf_stacks::Result<()> { It::forget_expired_requests(it).await }
    async fn audit_log(it: &It, wanted: &rostf_stacks::AuditFilter, page: rostf_stacks::Page) -> rostf_stacks::Result<Vec<rostf_stacks::AuditEntry>> { It::audit_log(it, wanted, page).await }
    async fn claim_notification(it: &It, term: std::time::Duration) -> rostf_stacks::Result<Option<rostf_stacks::Notification>> { It::claim_notification(it, term).await }
    async fn notification_delivered(it: &It, message: &rostf_stacks::Notification) -> rostf_stacks::Result<()> { It::notification_delivered(it, message).await }
    async fn notification_failed(it: &It, message: &rostf_stacks::Notification) -> rostf_stacks::Result<()> { It::notification_failed(it, message).await }
    async fn keep_watch(it: &It) -> std::convert::Infallible { It::keep_watch(it).await }
    async fn workload(it: &It) -> rostf_stacks::Result<rostf_stacks::Workload> { It::workload(it).await }
    async fn stacks_by_status(it: &It) -> rostf_stacks::Result<Vec<(String, u64)>> { It::stacks_by_status(it).await }
    async fn open(settings: rostf_stacks::Settings) -> rostf_stacks::Result<It> { It::open(settings).await }
    fn account(it: &It, name: rostf_stacks::AccountName) -> rostf_stacks::Account { It::account(it, name) }
    async fn close(it: &It) { It::close(it).await }
    fn installer(it: &It) -> &rostf_engine::install::Installer { It::installer(it) }
    fn settings(it: &It) -> &rostf_stacks::Settings { It::settings(it) }
    fn traits() where It: Send + Sync + Unpin + Clone {}
};

const _: () = {
    use rostf_stacks::Settings as It;
    fn field_home(it: &It) -> *const std::path::PathBuf { &raw const it.home }
    fn field_database_url(it: &It) -> *const Option<secrecy::SecretString> { &raw const it.database_url }
    fn field_key(it: &It) -> *const Option<secrecy::SecretString> { &raw const it.key }
    fn field_install(it: &It) -> *const rostf_engine::install::InstallSettings { &raw const it.install }
    fn field_sandbox(it: &It) -> *const rostf_engine::SandboxMode { &raw const it.sandbox }
    fn field_dispatch(it: &It) -> *const rostf_stacks::Dispatch { &raw const it.dispatch }
    fn field_lease(it: &It) -> *const std::time::Duration { &raw const it.lease }
    fn field_accounts(it: &It) -> *const std::collections::BTreeMap<rostf_stacks::AccountName, rostf_stacks::AccountSettings> { &raw const it.accounts }
    fn field_zones(it: &It) -> *const std::collections::BTreeMap<rostf_stacks::Region, Vec<String>> { &raw const it.zones }
    fn field_oos(it: &It) -> *const rostf_stacks::OosSettings { &raw const it.oos }
    fn field_simulation(it: &It) -> *const Option<rostf_engine::simulation::Simulation> { &raw const it.simulation }
    fn field_notify(it: &It) -> *const std::sync::Arc<dyn Fn(rostf_stacks::Notice) + Send + Sync> { &raw const it.notify }
    fn new(home: std::path::PathBuf, install: rostf_engine::install::InstallSettings) -> It { It::new(home, install) }
    fn traits() where It: Send + Sync + Unpin + Clone {}
};

const _: () = {
    use rostf_stacks::Stack as It;
    fn field_id(it: &It) -> *const rostf_stacks::StackId { &raw const it.id }
    fn field_name(it: &It) -> *const rostf_stacks::StackName { &raw const it.name }
    fn field_region(it: &It) -> *const rostf_stacks::Region { &raw const it.region }
    fn field_status(it: &It) -> *const rostf_stacks::StackStatus { &raw const it.status }
    fn field_status_reason(it: &It) -> *const String { &raw const it.status_reason }
    fn field_options(it: &It) -> *const rostf_stacks::StackOptions { &raw const it.options }
    fn field_protected(it: &It) -> *const bool { &raw const it.protected }
    fn field_simulated(it: &It) -> *const bool { &raw const it.simulated }
    fn field_tags(it: &It) -> *const rostf_stacks::Tags { &raw const it.tags }
    fn field_drift_status(it: &It) -> *const rostf_stacks::StackDriftStatus { &raw const it.drift_status }
    fn field_drift_checked_at(it: &It) -> *const Option<rostf_stacks::Timestamp> { &raw const it.drift_checked_at }
    fn field_created_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.created_at }
    fn field_updated_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.updated_at }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug, rostf_stacks::document::StackDocument: From<&'static It> {}
};

const _: () = {
    use rostf_stacks::StackDetails as It;
    fn field_stack(it: &It) -> *const rostf_stacks::Stack { &raw const it.stack }
    fn field_summary(it: &It) -> *const rostf_stacks::Summary { &raw const it.summary }
    fn field_outputs(it: &It) -> *const Vec<rostf_template::StackOutput> { &raw const it.outputs }
    fn field_resources(it: &It) -> *const Vec<rostf_stacks::Resource> { &raw const it.resources }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug, rostf_stacks::document::StackDocument: From<&'static It> {}
};

const _: () = {
    use rostf_stacks::StackDriftStatus as It;
    fn variants(it: It) { let (It::NotChecked | It::InSync | It::Drifted) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::StackFilter as It;
    fn field_region(it: &It) -> *const Option<rostf_stacks::Region> { &raw const it.region }
    fn field_ids(it: &It) -> *const Vec<rostf_stacks::StackId> { &raw const it.ids }
    fn field_names(it: &It) -> *const Vec<String> { &raw const it.names }
    fn field_statuses(it: &It) -> *const Vec<rostf_stacks::StackStatus> { &raw const it.statuses }
    fn field_tags(it: &It) -> *const Vec<(String, Option<String>)> { &raw const it.tags }
    fn field_created_from(it: &It) -> *const Option<rostf_stacks::Timestamp> { &raw const it.created_from }
    fn field_created_until(it: &It) -> *const Option<rostf_stacks::Timestamp> { &raw const it.created_until }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_stacks::StackId as It;
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + std::fmt::Display + std::str::FromStr<Err = rostf_stacks::Error> + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::StackName as It;
    fn as_str(it: &It) -> &str { It::as_str(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + serde::Deserialize<'static> + TryFrom<String, Error = rostf_stacks::Error> + std::str::FromStr<Err = rostf_stacks::Error> + std::fmt::Display {}
};

const _: () = {
    use rostf_stacks::StackOptions as It;
    fn field_timeout_seconds(it: &It) -> *const Option<u64> { &raw const it.timeout_seconds }
    fn field_parallelism(it: &It) -> *const Option<std::num::NonZeroU32> { &raw const it.parallelism }
    fn field_resource_group_id(it: &It) -> *const Option<String> { &raw const it.resource_group_id }
    fn field_notification_urls(it: &It) -> *const Option<Vec<String>> { &raw const it.notification_urls }
    fn field_abandon_when_created(it: &It) -> *const bool { &raw const it.abandon_when_created }
    fn timeout(it: &It) -> std::time::Duration { It::timeout(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::StackStatus as It;
    fn variant_of(a0: rostf_stacks::Action, a1: rostf_stacks::Progress) -> It { It::Of(a0, a1) }
    fn variants(it: It) { let (It::Review | It::Of { .. }) = it; }
    const DELETED: It = It::DELETED;
    fn can_drift(it: It) -> bool { It::can_drift(it) }
    fn awaits_creation(it: It) -> bool { It::awaits_creation(it) }
    fn progress(it: It) -> Option<rostf_stacks::Progress> { It::progress(it) }
    fn all() -> impl Iterator<Item = It> { It::all() }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = rostf_stacks::Error> + serde::Serialize {}
};

const _: () = {
    use rostf_stacks::Started as It;
    fn field_stack(it: &It) -> *const rostf_stacks::StackId { &raw const it.stack }
    fn field_operation(it: &It) -> *const rostf_stacks::OperationId { &raw const it.operation }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug, rostf_stacks::Accepted: From<It> {}
};

const _: () = {
    use rostf_stacks::StateOrigin as It;
    fn variants(it: It) { let (It::Engine | It::Recovered | It::Pushed | It::Rejected) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::str::FromStr<Err = strum::ParseError> + TryFrom<&'static str, Error = strum::ParseError> {}
};

const _: () = {
    use rostf_stacks::StateVersion as It;
    fn field_version(it: &It) -> *const u64 { &raw const it.version }
    fn field_current(it: &It) -> *const bool { &raw const it.current }
    fn field_lineage(it: &It) -> *const String { &raw const it.lineage }
    fn field_serial(it: &It) -> *const u64 { &raw const it.serial }
    fn field_resources(it: &It) -> *const u64 { &raw const it.resources }
    fn field_origin(it: &It) -> *const rostf_stacks::StateOrigin { &raw const it.origin }
    fn field_created_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.created_at }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug, rostf_stacks::document::StateVersionDocument: From<&'static It> {}
};

const _: () = {
    use rostf_stacks::StoredParameter as It;
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_version(it: &It) -> *const u64 { &raw const it.version }
    fn field_kind(it: &It) -> *const rostf_stacks::ParameterKind { &raw const it.kind }
    fn field_value(it: &It) -> *const secrecy::SecretString { &raw const it.value }
    fn field_created_at(it: &It) -> *const rostf_stacks::Timestamp { &raw const it.created_at }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::Summary as It;
    fn field_transform(it: &It) -> *const String { &raw const it.transform }
    fn field_description(it: &It) -> *const Option<rostf_template::Text> { &raw const it.description }
    fn field_parameters(it: &It) -> *const Vec<rostf_template::ShownParameter> { &raw const it.parameters }
    fn field_engine(it: &It) -> *const rostf_stacks::EngineUsed { &raw const it.engine }
    fn field_pins(it: &It) -> *const rostf_engine::install::Pins { &raw const it.pins }
    fn field_origin(it: &It) -> *const Option<rostf_stacks::Origin> { &raw const it.origin }
    fn field_interface(it: &It) -> *const Option<serde_json::Value> { &raw const it.interface }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + serde::Serialize + serde::Deserialize<'static>, rostf_stacks::document::EngineDocument: From<&'static It> {}
};

const _: () = {
    use rostf_stacks::Tag as It;
    fn field_subject_id(it: &It) -> *const String { &raw const it.subject_id }
    fn field_key(it: &It) -> *const String { &raw const it.key }
    fn field_value(it: &It) -> *const String { &raw const it.value }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::TagChange as It;
    fn variant_set(a0: rostf_stacks::Tags) -> It { It::Set(a0) }
    fn variant_remove(a0: Vec<String>) -> It { It::Remove(a0) }
    fn variants(it: It) { let (It::Set { .. } | It::Remove { .. } | It::RemoveAll) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::TagFilter as It;
    fn field_subject(it: &It) -> *const rostf_stacks::TagSubject { &raw const it.subject }
    fn field_region(it: &It) -> *const rostf_stacks::Region { &raw const it.region }
    fn field_ids(it: &It) -> *const Vec<String> { &raw const it.ids }
    fn field_tags(it: &It) -> *const Vec<(String, Option<String>)> { &raw const it.tags }
    fn new(subject: rostf_stacks::TagSubject, region: rostf_stacks::Region) -> It { It::new(subject, region) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::TagSubject as It;
    fn variants(it: It) { let (It::Stack | It::Template) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq, &'static str: From<It> + From<&'static It> {}
};

const _: () = {
    use rostf_stacks::Tags as It;
    fn new(pairs: impl IntoIterator<Item = (String, String)>) -> rostf_stacks::Result<It> { It::new(pairs) }
    fn as_map(it: &It) -> &std::collections::BTreeMap<String, String> { It::as_map(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::Target as It;
    fn variant_new(name: rostf_stacks::StackName, region: rostf_stacks::Region) -> It { It::New { name, region } }
    fn variant_existing(a0: rostf_stacks::StackId) -> It { It::Existing(a0) }
    fn variants(it: It) { let (It::New { .. } | It::Existing { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::Template as It;
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_text(it: &It) -> *const String { &raw const it.text }
    fn field_origin(it: &It) -> *const Option<rostf_stacks::Origin> { &raw const it.origin }
    fn field_packed_from(it: &It) -> *const rostf_template::Origins { &raw const it.packed_from }
    fn new(name: impl Into<String>, text: impl Into<String>) -> It { It::new(name, text) }
    fn with_origin(it: It, origin: rostf_stacks::Origin) -> It { It::with_origin(it, origin) }
    fn traits() where It: Send + Sync + Unpin + Clone + PartialEq + Eq + serde::Serialize + serde::Deserialize<'static> + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::TemplateChange as It;
    fn literal(name: Option<String>, description: Option<String>, content: Option<rostf_stacks::Template>) -> It { It { name, description, content } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_stacks::TemplateFilter as It;
    fn field_names(it: &It) -> *const Vec<String> { &raw const it.names }
    fn field_tags(it: &It) -> *const Vec<(String, Option<String>)> { &raw const it.tags }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_stacks::TemplateId as It;
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + std::fmt::Display + std::str::FromStr<Err = rostf_stacks::Error> + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::TemplateVersion as It;
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + serde::Serialize + serde::Deserialize<'static> + std::fmt::Display + std::str::FromStr<Err = rostf_stacks::Error> {}
};

const _: () = {
    use rostf_stacks::Thoroughness as It;
    fn variants(it: It) { let (It::Schemas | It::Engine) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_stacks::Timestamp as It;
    fn now() -> It { It::now() }
    fn from_millis(millis: i64) -> It { It::from_millis(millis) }
    fn millis(it: It) -> i64 { It::millis(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::fmt::Display + std::str::FromStr<Err = jiff::Error> + serde::Serialize {}
};

const _: () = {
    use rostf_stacks::Validation as It;
    fn field_warnings(it: &It) -> *const rostf_syntax::diagnostic::Diagnostics { &raw const it.warnings }
    fn field_unchecked(it: &It) -> *const Vec<rostf_template::schema::Unchecked> { &raw const it.unchecked }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + Default {}
};

const _: () = {
    use rostf_stacks::Worker as It;
    fn new(service: rostf_stacks::Service, concurrency: std::num::NonZeroUsize) -> It { It::new(service, concurrency) }
    async fn run(it: It, shutdown: impl Future<Output = ()>, patience: std::time::Duration) { It::run(it, shutdown, patience).await }
    fn traits() where It: Send + Sync + Unpin {}
};

const _: () = {
    use rostf_stacks::Workload as It;
    fn field_queued(it: &It) -> *const u64 { &raw const it.queued }
    fn field_running(it: &It) -> *const u64 { &raw const it.running }
    fn field_running_here(it: &It) -> *const u64 { &raw const it.running_here }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug {}
};

const _: () = {
    use rostf_stacks::document::ChangeDocument as It;
    fn literal(r#type: String, resource_change: rostf_stacks::document::ResourceChangeDocument) -> It { It { r#type, resource_change } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::document::ChangeSetDocument as It;
    fn literal(change_set_id: String, change_set_name: String, change_set_type: String, stack_id: String, stack_name: String, region_id: String, simulated: bool, description: String, create_time: String, status: String, execution_status: String, status_reason: String, parameters: Option<Vec<rostf_stacks::document::ParameterDocument>>, changes: Option<Vec<rostf_stacks::document::ChangeDocument>>, output_changes: Option<Vec<rostf_stacks::document::OutputChangeDocument>>) -> It { It { change_set_id, change_set_name, change_set_type, stack_id, stack_name, region_id, simulated, description, create_time, status, execution_status, status_reason, parameters, changes, output_changes } }
    fn new(set: &rostf_stacks::ChangeSet, stack: &rostf_stacks::Stack) -> It { It::new(set, stack) }
    fn is_idle(it: &It) -> bool { It::is_idle(it) }
    fn detailed(it: It, summary: &rostf_stacks::Summary, changes: &rostf_stacks::Changes) -> It { It::detailed(it, summary, changes) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::document::DriftDocument as It;
    fn literal(drift_detection_id: String, stack_id: String, simulated: bool, drift_detection_status: String, drift_detection_status_reason: String, drift_detection_time: String, stack_drift_status: String, drifted_stack_resource_count: usize, resource_drifts: Vec<rostf_stacks::document::ResourceDriftDocument>) -> It { It { drift_detection_id, stack_id, simulated, drift_detection_status, drift_detection_status_reason, drift_detection_time, stack_drift_status, drifted_stack_resource_count, resource_drifts } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_stacks::DriftDetection> {}
};

const _: () = {
    use rostf_stacks::document::EngineDocument as It;
    fn literal(transform: String, product: String, version: String, stands_in: bool, waives_required_version: bool, providers: serde_json::Map<String, serde_json::Value>, modules: serde_json::Map<String, serde_json::Value>) -> It { It { transform, product, version, stands_in, waives_required_version, providers, modules } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_stacks::Summary> {}
};

const _: () = {
    use rostf_stacks::document::EventDocument as It;
    fn literal(event_id: String, logical_resource_id: String, address: Option<String>, resource_type: String, physical_resource_id: String, status: String, status_reason: String, create_time: String) -> It { It { event_id, logical_resource_id, address, resource_type, physical_resource_id, status, status_reason, create_time } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_stacks::Event> {}
};

const _: () = {
    use rostf_stacks::document::LogDocument as It;
    fn literal(terraform_logs: Vec<rostf_stacks::document::TerraformLog>) -> It { It { terraform_logs } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static [rostf_stacks::LogLine]> {}
};

const _: () = {
    use rostf_stacks::document::OutputChangeDocument as It;
    fn literal(output_key: String, action: String, before: serde_json::Value, after: serde_json::Value) -> It { It { output_key, action, before, after } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_engine::OutputChange> {}
};

const _: () = {
    use rostf_stacks::document::OutputDocument as It;
    fn literal(output_key: String, output_value: serde_json::Value, description: String, output_error: Option<String>) -> It { It { output_key, output_value, description, output_error } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_template::StackOutput> {}
};

const _: () = {
    use rostf_stacks::document::ParameterDocument as It;
    fn literal(parameter_key: String, parameter_value: String) -> It { It { parameter_key, parameter_value } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_template::ShownParameter> {}
};

const _: () = {
    use rostf_stacks::document::PreviewDocument as It;
    fn literal(stack_name: String, region_id: String, simulated: bool, description: String, disable_rollback: bool, timeout_in_minutes: u64, engine: rostf_stacks::document::EngineDocument, parameters: Vec<rostf_stacks::document::ParameterDocument>, resources: Vec<rostf_stacks::document::ResourceChangeDocument>, output_changes: Vec<rostf_stacks::document::OutputChangeDocument>, log: rostf_stacks::document::LogDocument) -> It { It { stack_name, region_id, simulated, description, disable_rollback, timeout_in_minutes, engine, parameters, resources, output_changes, log } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_stacks::Preview> {}
};

const _: () = {
    use rostf_stacks::document::PropertyChange as It;
    fn literal(property_path: String, before: serde_json::Value, after: serde_json::Value, known_after_apply: bool, forces_replacement: bool) -> It { It { property_path, before, after, known_after_apply, forces_replacement } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_engine::Difference> {}
};

const _: () = {
    use rostf_stacks::document::PropertyDifference as It;
    fn literal(property_path: String, expected_value: String, actual_value: String, difference_type: String) -> It { It { property_path, expected_value, actual_value, difference_type } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_engine::Difference> {}
};

const _: () = {
    use rostf_stacks::document::ResourceChangeDocument as It;
    fn literal(action: String, logical_resource_id: String, address: String, resource_type: String, physical_resource_id: Option<String>, replacement: Option<String>, moved_from: Option<String>, property_changes: Vec<rostf_stacks::document::PropertyChange>, properties: Option<serde_json::Value>, required_by: Option<Vec<String>>) -> It { It { action, logical_resource_id, address, resource_type, physical_resource_id, replacement, moved_from, property_changes, properties, required_by } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_engine::ResourceChange> {}
};

const _: () = {
    use rostf_stacks::document::ResourceDocument as It;
    fn literal(logical_resource_id: String, address: String, resource_type: String, physical_resource_id: String, status: String, status_reason: String, create_time: String, update_time: String, resource_drift_status: String, drift_detection_time: Option<String>) -> It { It { logical_resource_id, address, resource_type, physical_resource_id, status, status_reason, create_time, update_time, resource_drift_status, drift_detection_time } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_stacks::Resource> {}
};

const _: () = {
    use rostf_stacks::document::ResourceDriftDocument as It;
    fn literal(logical_resource_id: String, address: String, resource_type: String, physical_resource_id: String, resource_drift_status: String, expected_properties: String, actual_properties: String, property_differences: Vec<rostf_stacks::document::PropertyDifference>) -> It { It { logical_resource_id, address, resource_type, physical_resource_id, resource_drift_status, expected_properties, actual_properties, property_differences } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_stacks::ResourceDrift> {}
};

const _: () = {
    use rostf_stacks::document::StackDocument as It;
    fn literal(stack_id: String, stack_name: String, region_id: String, simulated: bool, stack_type: String, status: String, status_reason: String, create_time: String, update_time: String, timeout_in_minutes: u64, disable_rollback: bool, deletion_protection: String, tags: Vec<rostf_stacks::document::TagDocument>, resource_group_id: String, stack_drift_status: String, drift_detection_time: Option<String>, description: Option<String>, engine: Option<rostf_stacks::document::EngineDocument>, parameters: Option<Vec<rostf_stacks::document::ParameterDocument>>, outputs: Option<Vec<rostf_stacks::document::OutputDocument>>, resources: Option<Vec<rostf_stacks::document::ResourceDocument>>) -> It { It { stack_id, stack_name, region_id, simulated, stack_type, status, status_reason, create_time, update_time, timeout_in_minutes, disable_rollback, deletion_protection, tags, resource_group_id, stack_drift_status, drift_detection_time, description, engine, parameters, outputs, resources } }
    fn awaits_creation(it: &It) -> bool { It::awaits_creation(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_stacks::Stack> + From<&'static rostf_stacks::StackDetails> {}
};

const _: () = {
    use rostf_stacks::document::StateVersionDocument as It;
    fn literal(version: u64, current: bool, lineage: String, serial: u64, resource_count: u64, origin: String, create_time: String) -> It { It { version, current, lineage, serial, resource_count, origin, create_time } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> + From<&'static rostf_stacks::StateVersion> {}
};

const _: () = {
    use rostf_stacks::document::TagDocument as It;
    fn literal(key: String, value: String) -> It { It { key, value } }
    fn list(tags: &rostf_stacks::Tags) -> Vec<It> { It::list(tags) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_stacks::document::TerraformLog as It;
    fn literal(command: String, stream: String, content: String) -> It { It { command, stream, content } }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + serde::Deserialize<'static> {}
};

const _: () = {
    fn canonical<'a>(parameters: impl Iterator<Item = (&'a str, &'a str)>) -> String { rostf_stacks::signing::canonical(parameters) }
};

const _: () = {
    fn string_to_sign<'a>(method: &str, parameters: impl Iterator<Item = (&'a str, &'a str)>) -> String { rostf_stacks::signing::string_to_sign(method, parameters) }
};

const _: () = {
    fn verify(signature: &str, signed: &str, secret: &str) -> bool { rostf_stacks::signing::verify(signature, signed, secret) }
};

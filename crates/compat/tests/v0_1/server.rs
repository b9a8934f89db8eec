//! The public items of `rostf-server` in release 0.1.

const _: () = {
    use rostf_server::AllowedHosts as It;
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Deserialize<'static> {}
};

const _: () = {
    use rostf_server::FormServer as It;
    async fn bind(port: u16, name: String, check: impl Fn() -> Result<rostf_template::Analysis, String> + Send + Sync + 'static, stack: rostf_template::StackIdentity, pickers: rostf_template::form::Pickers) -> Result<It, rostf_server::StartError> { It::bind(port, name, check, stack, pickers).await }
    fn url(it: &It) -> String { It::url(it) }
    async fn run(it: It, shutdown: impl Future<Output = ()>) { It::run(it, shutdown).await }
    fn traits() where It: Send + Sync + Unpin {}
};

const _: () = {
    use rostf_server::Server as It;
    async fn bind(service: rostf_stacks::Service, settings: rostf_server::ServerSettings) -> Result<It, rostf_server::StartError> { It::bind(service, settings).await }
    fn for_probes_only(it: It) -> It { It::for_probes_only(it) }
    fn url(it: &It) -> String { It::url(it) }
    async fn run(it: It, shutdown: impl Future<Output = ()>) { It::run(it, shutdown).await }
    fn traits() where It: Send + Sync + Unpin {}
};

const _: () = {
    use rostf_server::ServerSettings as It;
    fn field_listen(it: &It) -> *const std::net::SocketAddr { &raw const it.listen }
    fn field_tls(it: &It) -> *const Option<rostf_server::TlsSettings> { &raw const it.tls }
    fn field_concurrency(it: &It) -> *const std::num::NonZeroUsize { &raw const it.concurrency }
    fn field_connections(it: &It) -> *const std::num::NonZeroUsize { &raw const it.connections }
    fn field_requests_per_second(it: &It) -> *const u32 { &raw const it.requests_per_second }
    fn field_shutdown_seconds(it: &It) -> *const u32 { &raw const it.shutdown_seconds }
    fn field_metrics_token(it: &It) -> *const Option<secrecy::SecretString> { &raw const it.metrics_token }
    fn field_template_hosts(it: &It) -> *const rostf_server::AllowedHosts { &raw const it.template_hosts }
    fn field_notification_hosts(it: &It) -> *const rostf_server::AllowedHosts { &raw const it.notification_hosts }
    fn field_pickers(it: &It) -> *const rostf_template::form::Pickers { &raw const it.pickers }
    fn field_region(it: &It) -> *const rostf_stacks::Region { &raw const it.region }
    fn resolve_paths(it: &mut It, folder: &std::path::Path) { It::resolve_paths(it, folder) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + serde::Deserialize<'static> + Default {}
};

const _: () = {
    use rostf_server::StartError as It;
    fn variant_listen(a0: std::net::SocketAddr, a1: std::io::Error) -> It { It::Listen(a0, a1) }
    fn variant_tls(file: std::path::PathBuf, cause: String) -> It { It::Tls { file, cause } }
    fn variants(it: It) { let (It::Listen { .. } | It::Tls { .. }) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display {}
};

const _: () = {
    use rostf_server::TlsSettings as It;
    fn field_certificate(it: &It) -> *const std::path::PathBuf { &raw const it.certificate }
    fn field_key(it: &It) -> *const std::path::PathBuf { &raw const it.key }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + serde::Deserialize<'static> {}
};

const _: () = {
    fn sign(key_id: &str, secret: &str, host: &str, action: &str, body: &[u8]) -> Vec<(&'static str, String)> { rostf_server::sign(key_id, secret, host, action, body) }
};

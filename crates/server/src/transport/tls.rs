//! Loads the server's TLS certificate and private key.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::TlsAcceptor;

use super::error::StartError;
use crate::settings::TlsSettings;

pub(super) fn acceptor(
    TlsSettings { certificate, key }: &TlsSettings,
) -> Result<TlsAcceptor, StartError> {
    let chain: Vec<_> = CertificateDer::pem_file_iter(certificate)
        .and_then(Iterator::collect)
        .map_err(|cause| tls_error(certificate, cause))?;
    if chain.is_empty() {
        return Err(tls_error(
            certificate,
            "the file has no certificate in PEM format",
        ));
    }
    let private = PrivateKeyDer::from_pem_file(key).map_err(|cause| tls_error(key, cause))?;
    #[expect(
        deprecated,
        reason = "the alternative, aws-lc, is C code that takes long to compile"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let mut config = ServerConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .and_then(|builder| {
            builder
                .with_no_client_auth()
                .with_single_cert(chain, private)
        })
        .map_err(|cause| tls_error(key, cause))?;
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}

fn tls_error(file: &Path, cause: impl Display) -> StartError {
    StartError::Tls {
        file: file.to_owned(),
        cause: cause.to_string(),
    }
}

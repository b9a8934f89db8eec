//! Joins URLs, and prints them without their secrets.

use url::Url;

use crate::install::error::FetchError;

/// `path` below `base`, which may or may not end in a slash.
pub(in crate::install) fn join(base: &str, path: &str) -> String {
    format!("{}/{path}", base.trim_end_matches('/'))
}

/// Converts `reference`, a URL in the document at `base`, to an absolute URL.
pub(in crate::install) fn resolve(base: &str, reference: &str) -> Result<String, FetchError> {
    let url = Url::parse(base).and_then(|base| base.join(reference));
    url.map(String::from).map_err(|error| {
        FetchError::Failed(format!("{} gives a bad address: {error}", redact(base)))
    })
}

/// The URL without its user name, password and query, any of which may be a secret.
pub(in crate::install) fn redact(url: &str) -> String {
    match Url::parse(url) {
        Ok(mut url) if url.has_host() => {
            // These fail only for a URL that cannot have a user name.
            let _ = (url.set_username(""), url.set_password(None));
            url.set_query(None);
            url.into()
        }
        _ => {
            let after_password = url.rsplit('@').next().unwrap_or_default();
            format!("`{}`", after_password.split('?').next().unwrap_or_default())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_removed_even_from_a_malformed_url() {
        let redacted = redact("https://me:secret@a.example/b?sig=secret");
        assert_eq!(redacted, "https://a.example/b");
        assert_eq!(redact("me:secret@a.example/b?sig=secret"), "`a.example/b`");
    }
}

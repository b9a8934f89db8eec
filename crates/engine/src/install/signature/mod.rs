//! Verifies detached OpenPGP signatures.
//!
//! As in Terraform and OpenTofu, an expired key is accepted, because old releases are still signed
//! with it. A revoked key is not accepted.

use pgp::composed::{Deserializable, DetachedSignature, SignedPublicKey, SignedPublicSubKey};
use pgp::packet::{PublicKey, SignatureType};
use rostf_template::Product;

const HASHICORP_KEY: &[u8] = include_bytes!("hashicorp.asc");
const OPENTOFU_KEY: &[u8] = include_bytes!("opentofu.asc");

/// The public keys that may have signed a release.
#[derive(Default)]
pub(super) struct Keyring {
    keys: Vec<SignedPublicKey>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum SignatureError {
    #[error("is not valid OpenPGP data: {0}")]
    Malformed(#[from] Box<pgp::errors::Error>),
    #[error("holds no OpenPGP {0}")]
    Empty(&'static str),
    #[error("was not made for this file by a trusted key")]
    Mismatch,
}

impl Keyring {
    /// Returns a keyring with the key that signs the official releases of `product`.
    pub(super) fn of_vendor(product: Product) -> Self {
        let key = match product {
            Product::Terraform => HASHICORP_KEY,
            Product::OpenTofu => OPENTOFU_KEY,
        };
        let mut keyring = Self::default();
        keyring.add(key).expect("the built-in keys are valid");
        keyring
    }

    /// Adds the public keys in `data`, which is binary or ASCII-armored.
    pub(super) fn add(&mut self, data: &[u8]) -> Result<(), SignatureError> {
        self.keys.extend(parse_all(data, "public key")?);
        Ok(())
    }

    /// Succeeds if `signature_file` contains a valid signature of `content` by a key in this
    /// keyring.
    pub(super) fn verify(
        &self,
        content: &[u8],
        signature_file: &[u8],
    ) -> Result<(), SignatureError> {
        let signatures: Vec<DetachedSignature> = parse_all(signature_file, "signature")?;
        let is_valid = |signature| (self.keys.iter()).any(|key| signed(key, signature, content));
        match signatures.iter().any(is_valid) {
            true => Ok(()),
            false => Err(SignatureError::Mismatch),
        }
    }
}

fn parse_all<T: Deserializable>(data: &[u8], what: &'static str) -> Result<Vec<T>, SignatureError> {
    let (items, _) = T::from_reader_many_buf(data).map_err(Box::new)?;
    let items = items.collect::<Result<Vec<T>, _>>().map_err(Box::new)?;
    match items.is_empty() {
        true => Err(SignatureError::Empty(what)),
        false => Ok(items),
    }
}

fn signed(key: &SignedPublicKey, signature: &DetachedSignature, content: &[u8]) -> bool {
    let primary = &key.primary_key;
    let mut revocations = key.details.revocation_signatures.iter();
    if revocations.any(|revocation| revocation.verify_key(primary).is_ok()) {
        return false;
    }
    let by_subkey = |subkey: &SignedPublicSubKey| {
        signature.verify(&subkey.key, content).is_ok() && may_sign(subkey, primary)
    };
    signature.verify(primary, content).is_ok() || key.public_subkeys.iter().any(by_subkey)
}

/// Whether `primary` has made `subkey` a signing key, and has not revoked it.
fn may_sign(subkey: &SignedPublicSubKey, primary: &PublicKey) -> bool {
    let bindings = || subkey.signatures.iter();
    subkey.verify_bindings(primary).is_ok()
        && bindings().any(|binding| binding.key_flags().sign())
        && !bindings().any(|binding| binding.typ() == Some(SignatureType::SubkeyRevocation))
}

#[cfg(test)]
mod tests {
    use pgp::types::KeyDetails;

    use super::*;

    #[test]
    fn the_built_in_keys_have_the_published_fingerprints() {
        let fingerprints = |product| -> Vec<String> {
            let keys = Keyring::of_vendor(product).keys;
            (keys.iter().map(|key| hex::encode_upper(key.fingerprint()))).collect()
        };
        assert_eq!(
            fingerprints(Product::Terraform),
            ["C874011F0AB405110D02105534365D9472D7468F"]
        );
        assert_eq!(
            fingerprints(Product::OpenTofu),
            ["E3E6E43D84CB852EADB0051D0C0AF313E5FD9F80"]
        );
    }

    #[test]
    fn hashicorps_signing_subkeys_are_accepted_though_one_has_expired() {
        let key = Keyring::of_vendor(Product::Terraform).keys.remove(0);
        let subkeys = key.public_subkeys.iter();
        let accepted: Vec<_> = subkeys.map(|it| may_sign(it, &key.primary_key)).collect();
        // The first subkey is for encryption.
        assert_eq!(accepted, [false, true, true]);
    }
}

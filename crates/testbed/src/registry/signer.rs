//! Throwaway OpenPGP keys that sign test releases.

use pgp::composed::{
    DetachedSignature, KeyType, SecretKeyParamsBuilder, SignedSecretKey, SubkeyParamsBuilder,
};
use pgp::crypto::hash::HashAlgorithm;
use pgp::ser::Serialize;
use pgp::types::{Password, SigningKey};
use rand::thread_rng;

/// A new key with one signing subkey.
pub struct Signer {
    key: SignedSecretKey,
}

impl Signer {
    /// Generates a key.
    pub fn generate() -> Self {
        let mut subkey = SubkeyParamsBuilder::default();
        subkey.key_type(KeyType::Ed25519Legacy).can_sign(true);
        let mut primary = SecretKeyParamsBuilder::default();
        (primary.key_type(KeyType::Ed25519Legacy))
            .can_certify(true)
            .can_sign(true)
            .primary_user_id("Test publisher <publisher@example.invalid>".into())
            .subkey(subkey.build().expect("the parameters are complete"));
        let parameters = primary.build().expect("the parameters are complete");
        let key = (parameters.generate(thread_rng())).expect("the parameters are valid");
        Self { key }
    }

    /// The public key, ASCII-armored.
    pub fn public_key(&self) -> String {
        let armored = self.key.to_public_key().to_armored_string(None.into());
        armored.expect("writing to memory succeeds")
    }

    /// A binary detached signature by the primary key, as most provider publishers make it.
    pub fn sign(&self, data: &[u8]) -> Vec<u8> {
        sign(&self.key.primary_key, data)
    }

    /// A binary detached signature by the subkey, as HashiCorp makes it.
    pub fn sign_with_subkey(&self, data: &[u8]) -> Vec<u8> {
        sign(&self.key.secret_subkeys[0].key, data)
    }
}

fn sign(key: &impl SigningKey, data: &[u8]) -> Vec<u8> {
    let (password, hash) = (Password::empty(), HashAlgorithm::Sha256);
    DetachedSignature::sign_binary_data(thread_rng(), key, &password, hash, data)
        .and_then(|signature| signature.to_bytes())
        .expect("the key can sign")
}

//! The Linux sandbox, which uses Landlock.

use std::io;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, make_bitflags,
    path_beneath_rules,
};

use super::{Confinement, SandboxRules};
use crate::error::RunError;

/// The newest Landlock ABI with which the engines were tested. An older kernel enforces fewer
/// restrictions.
const TESTED_ABI: ABI = ABI::V9;

/// Library folders, which dynamically linked providers need.
const LIBRARIES: [&str; 5] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/nix/store"];

/// The system files that a program needs, mainly for DNS resolution and TLS certificate
/// verification.
///
/// The whole of `/etc/ssl` is not allowed, because it contains private keys. `/proc` is not
/// allowed, because it exposes the environment variables of other runs.
const SYSTEM_FILES: [&str; 21] = [
    "/dev/random",
    "/dev/urandom",
    "/etc/ca-certificates",
    "/etc/gai.conf",
    "/etc/host.conf",
    "/etc/hosts",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/nsswitch.conf",
    "/etc/pki/ca-trust/extracted",
    "/etc/pki/tls/cacert.pem",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/protocols",
    "/etc/resolv.conf",
    "/etc/services",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
    "/etc/ssl/certs",
    "/usr/local/share/ca-certificates",
    "/usr/share/ca-certificates",
    "/usr/share/zoneinfo",
];

pub(super) fn available() -> Confinement {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    if strict()
        .scope(Scope::from_all(TESTED_ABI))
        .and_then(Ruleset::create)
        .is_ok()
    {
        Confinement::Full
    } else if strict()
        .handle_access(AccessFs::from_all(ABI::V1))
        .and_then(Ruleset::create)
        .is_ok()
    {
        Confinement::Files
    } else {
        Confinement::Unconfined
    }
}

/// A Landlock ruleset that is not yet applied to a process.
pub(crate) struct Sandbox(RulesetCreated);

impl Sandbox {
    pub(crate) fn new(rules: &SandboxRules) -> Result<Self, RunError> {
        ruleset(rules)
            .map(Self)
            .map_err(|error| RunError::SandboxRejected(error.into()))
    }

    /// Applies the ruleset to the calling thread and its future child processes. This only makes
    /// system calls, so it is safe between fork and exec.
    pub(crate) fn enter(self) -> io::Result<()> {
        match self.0.restrict_self() {
            Ok(status) if status.ruleset != RulesetStatus::NotEnforced => Ok(()),
            _ => Err(rustix::io::Errno::PERM.into()),
        }
    }
}

/// Creates the Landlock ruleset. Paths that do not exist are skipped.
fn ruleset(rules: &SandboxRules) -> Result<RulesetCreated, RulesetError> {
    let read = make_bitflags!(AccessFs::{ReadFile | ReadDir});
    let execute = read | AccessFs::Execute;
    let write = read
        | make_bitflags!(AccessFs::{
            WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
            | MakeSock | ResolveUnix
        });
    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(TESTED_ABI))?
        .scope(Scope::from_all(TESTED_ABI))?;
    if !rules.tcp {
        ruleset = ruleset.handle_access(AccessNet::from_all(TESTED_ABI))?;
    }
    ruleset
        .create()?
        .add_rules(path_beneath_rules(LIBRARIES, execute))?
        .add_rules(path_beneath_rules(SYSTEM_FILES, read))?
        .add_rules(path_beneath_rules(["/dev/null"], write))?
        .add_rules(path_beneath_rules(&rules.readable, read))?
        .add_rules(path_beneath_rules(&rules.executable, execute))?
        .add_rules(path_beneath_rules(&rules.writable, write))
}

//! What a user can do about the common provider errors.

use super::cloud_error::CloudError;

pub(super) const NO_CREDENTIALS: &str = "Run `aliyun configure`, or set ALIBABA_CLOUD_ACCESS_KEY_ID \
    and ALIBABA_CLOUD_ACCESS_KEY_SECRET. A server takes credentials only from the account's table \
    in its config file.";

const NO_PERMISSION: &str = "The RAM user or role is not allowed to do this. Attach a policy that \
    allows the action. `rostf doctor` shows which credential is used.";

/// Each product spells its codes differently, so a hint applies to every code that contains one of
/// its fragments. Codes are compared in lower case, without punctuation. The first match is used.
const HINTS: [(&[&str], &str); 10] = [
    (
        &["securitytokenexpired", "expiredsecuritytoken"],
        "The temporary credential has expired. Get a new one and try again. With a role profile, \
         rostf gets a new one for each operation.",
    ),
    (
        &["securitytoken"],
        "The security token is missing, or belongs to another key. Take the key id, the secret and \
         the token from the same credential.",
    ),
    (
        &["invalidaccesskey", "accesskeydisabled", "accesskeynotfound"],
        "The access key does not exist or is disabled. `rostf doctor` shows where it comes from.",
    ),
    (
        &[
            "signaturedoesnotmatch",
            "signaturenotmatch",
            "incompletesignature",
        ],
        "The access key secret probably does not belong to the access key id. `rostf doctor` shows \
         where they come from.",
    ),
    (
        &["invalidtimestamp", "timetooskewed"],
        "The clock of this machine differs too much from the cloud's. Correct it and try again.",
    ),
    (
        &[
            "notenoughbalance",
            "insufficientbalance",
            "balancenotenough",
            "insufficientavailablequota",
            "arrear",
            "overdue",
            "nopaymentmethod",
        ],
        "The account cannot pay for this. Add funds or a payment method in the billing console, \
         then deploy again.",
    ),
    (
        &[
            "nostock",
            "outofstock",
            "soldout",
            "notonsale",
            "insufficientresourcecapacity",
            "resourcenotavailable",
        ],
        "The zone has no stock of this resource. Choose another zone, or another instance type or \
         disk category.",
    ),
    (
        &["throttling", "requestlimitexceed"],
        "The account is sending too many requests. Wait and try again, with a lower --parallelism.",
    ),
    (
        &[
            "quotaexceed",
            "exceedquota",
            "limitexceed",
            "toomanybuckets",
        ],
        "The account has reached a quota. Delete resources that are not used, or ask for a higher \
         quota in Quota Center.",
    ),
    (
        &[
            "forbiddenram",
            "forbiddensubuser",
            "nopermission",
            "accessdenied",
            "unauthorized",
            "notauthorized",
        ],
        NO_PERMISSION,
    ),
];

/// What Go prints when a request does not reach a server.
const CONNECTION_ERRORS: [&str; 6] = [
    "dial tcp",
    "proxyconnect",
    "Client.Timeout",
    "context deadline exceeded",
    "TLS handshake timeout",
    "x509: ",
];

pub(super) fn for_cloud_error(error: &CloudError) -> Option<String> {
    if let Some(permission) = &error.denied_permission {
        return Some(NO_PERMISSION.replace("the action", permission));
    }
    let mut code = error.code.to_ascii_lowercase();
    code.retain(|character| character.is_ascii_alphanumeric());
    if code == "forbidden" {
        return Some(NO_PERMISSION.into());
    }
    let matches = |fragments: &[&str]| fragments.iter().any(|fragment| code.contains(fragment));
    let (_, hint) = HINTS
        .into_iter()
        .find(|(fragments, _)| matches(fragments))?;
    Some(hint.into())
}

pub(super) fn for_connection_error(text: &str) -> Option<&'static str> {
    let is_connection_error = CONNECTION_ERRORS.iter().any(|words| text.contains(words));
    is_connection_error.then_some(
        "The provider cannot connect to the cloud's API. Check the network, HTTPS_PROXY and \
         NO_PROXY. If a proxy has its own certificate authority, name it in SSL_CERT_FILE.",
    )
}

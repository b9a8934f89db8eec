//! Runs a test in a network namespace that has only loopback.

use std::process::Command;
use std::{env, fs, thread};

const MARKER: &str = "ROSTF_TEST_IN_NETWORK_NAMESPACE";

/// Starts the running test again in a new network namespace, and calls `body` only there.
pub(super) fn with_only_loopback(body: impl FnOnce()) {
    if env::var_os(MARKER).is_some() {
        assert_only_loopback();
        return body();
    }
    let thread = thread::current();
    let test = thread.name().expect("a test's thread has the test's name");
    let output = Command::new("unshare")
        .args(["--map-root-user", "--net", "sh", "-c"])
        .args([
            r#"PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@""#,
            "sh",
        ])
        .arg(env::current_exe().expect("the test binary has a path"))
        .args(["--exact", test])
        .env(MARKER, "1")
        .output()
        .expect("this test needs `unshare` and `ip`");
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.success() && printed.contains("1 passed"),
        "the test failed in its network namespace:\n{printed}"
    );
}

/// Looks at routes and not at interfaces, because some kernels put unused tunnel interfaces into
/// every namespace.
fn assert_only_loopback() {
    let ipv4 = fs::read_to_string("/proc/self/net/route").expect("the kernel lists its routes");
    let ipv6 = fs::read_to_string("/proc/self/net/ipv6_route").unwrap_or_default();
    let ipv4_devices = (ipv4.lines().skip(1)).filter_map(|line| line.split_whitespace().next());
    let ipv6_devices = (ipv6.lines()).filter_map(|line| line.split_whitespace().last());
    for device in ipv4_devices.chain(ipv6_devices) {
        assert_eq!(device, "lo", "the network namespace has a route outside");
    }
}

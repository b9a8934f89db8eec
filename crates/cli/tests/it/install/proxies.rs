//! Downloads through proxies. The test proxy connects to the registry, whichever host the client
//! asks for.

use rostf_testbed::{Registry, Reply};

use super::{assert_has, newcomer};
use crate::harness::{Ran, Rostf};

/// Nothing listens here, so a download from this address works only through the proxy.
const REMOTE: &str = "127.0.0.2:9";

/// Starts a registry on `host` with one engine. Also returns the path of that engine's archive.
fn registry_on(host: &str) -> (Registry, String) {
    let registry = Registry::start_on(host);
    let archive = registry.add_engine_as("terraform", "1.5.7", b"-");
    (registry, archive)
}

/// A user who reaches `registry` as `address`, and has these proxy variables and no others.
fn user(registry: &Registry, address: &str, variables: &[(&str, &str)]) -> Rostf {
    let mut rostf = newcomer(registry, "").with_env("ROSTF_DOWNLOAD", "upstream");
    let config = (registry.config()).replace(registry.url(), &format!("http://{address}"));
    rostf.write("config.toml", config);
    for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
        rostf = rostf.with_env(name, "").with_env(&name.to_uppercase(), "");
    }
    (variables.iter()).fold(rostf, |rostf, (name, value)| rostf.with_env(name, value))
}

fn install(rostf: &Rostf) -> Ran {
    rostf.run(["install", "--transform", "Aliyun::Terraform-v1.5"])
}

#[test]
fn every_kind_of_proxy_carries_a_download() {
    let (registry, _) = registry_on("127.0.0.1");
    let proxy = registry.start_proxy();
    let named = "releases.invalid:80";
    for (prefix, target, tunnel) in [
        ("", named, "http "),
        ("http://me:p%40ss@", named, "http me:p@ss@"),
        ("socks4://", REMOTE, "socks4 "),
        ("socks5://", REMOTE, "socks5 "),
        ("socks5h://me:p%40ss@", named, "socks5 me:p@ss@"),
    ] {
        let value = format!("{prefix}{}", proxy.address());
        install(&user(&registry, target, &[("all_proxy", &value)])).exits(0);
        assert_eq!(proxy.take_tunnels(), [format!("{tunnel}{target}")]);
    }
}

#[test]
fn the_variable_of_the_urls_scheme_beats_all_proxy() {
    let (registry, _) = registry_on("127.0.0.1");
    let (own, other) = (registry.start_proxy(), registry.start_proxy());
    let variables = [
        ("ALL_PROXY", &*other.address()),
        ("https_proxy", &other.address()),
        ("http_proxy", &own.address()),
    ];
    install(&user(&registry, REMOTE, &variables)).exits(0);
    assert_eq!(own.take_tunnels(), [format!("http {REMOTE}")]);
    assert_eq!(other.take_tunnels(), [""; 0]);
}

#[test]
fn a_redirect_to_another_host_takes_that_hosts_route() {
    let (registry, archive) = registry_on("127.0.0.1");
    let proxy = registry.start_proxy();
    let redirect = Reply::status(302).with_header("Location", format!("http://{REMOTE}{archive}"));
    registry.queue(&archive, [redirect]);
    let loopback = registry.url().replace("http://", "");
    install(&user(
        &registry,
        &loopback,
        &[("HTTP_PROXY", &proxy.address())],
    ))
    .exits(0);
    assert_eq!(proxy.take_tunnels(), [format!("http {REMOTE}")]);
}

#[test]
#[cfg(target_os = "linux")]
fn no_proxy_takes_ranges_and_a_wildcard() {
    let (registry, _) = registry_on("127.0.0.2");
    let (proxy, address) = (
        registry.start_proxy(),
        registry.url().replace("http://", ""),
    );
    for (list, tunnels) in [("a.example, 127.0.0.0/24", 0), ("*", 0), ("10.0.0.0/8", 1)] {
        let variables = [("http_proxy", &*proxy.address()), ("NO_PROXY", list)];
        install(&user(&registry, &address, &variables)).exits(0);
        assert_eq!(proxy.take_tunnels().len(), tunnels, "{list}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_unusable_proxy_is_named_without_its_password_and_is_not_bypassed() {
    let (registry, _) = registry_on("127.0.0.2");
    let address = registry.url().replace("http://", "");
    let closed = format!(
        "socks5://me:secret@127.0.0.1:{}",
        rostf_testbed::free_port()
    );
    for (value, phrase) in [
        ("http://me:secret@127.0.0.1:port", "is not a proxy URL"),
        (&closed, "through the proxy socks5://127.0.0.1:"),
    ] {
        let ran = install(&user(&registry, &address, &[("all_proxy", value)])).exits(1);
        assert_has(&ran.stderr, &["all_proxy", phrase]);
        assert!(!ran.stderr.contains("secret"), "{ran:?}");
    }
    assert_eq!(registry.take_requests(), [""; 0]);
}

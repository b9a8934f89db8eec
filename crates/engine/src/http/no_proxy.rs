//! The `no_proxy` list: the hosts that are reached without a proxy.

use std::net::IpAddr;

use ipnet::IpNet;

/// These hosts never use a proxy, because the proxy would connect to its own machine.
const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

/// Whether `host` is reached directly. Entries in `list` are separated by commas or spaces.
pub(super) fn is_direct(list: &str, host: &str, port: u16) -> bool {
    let host = normalize(host);
    let entries = list.split(|c: char| c == ',' || c.is_whitespace());
    (entries.chain(LOOPBACK_HOSTS)).any(|entry| matches(entry, &host, port))
}

fn matches(entry: &str, host: &str, port: u16) -> bool {
    if entry == "*" {
        return true;
    }
    let (entry, entry_port) = split_port(entry);
    if entry_port.is_some_and(|entry_port| entry_port != port) {
        return false;
    }
    let entry = normalize(entry);
    if let Ok(address) = host.parse::<IpAddr>() {
        let range = entry.parse::<IpNet>();
        return entry.parse() == Ok(address) || range.is_ok_and(|range| range.contains(&address));
    }
    let domain = entry.trim_start_matches("*.").trim_start_matches('.');
    let subdomain = host.strip_suffix(domain).filter(|_| !domain.is_empty());
    subdomain.is_some_and(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
}

/// An IPv6 address has a port only if it is in brackets.
fn split_port(entry: &str) -> (&str, Option<u16>) {
    let split = entry.rsplit_once(':').and_then(|(host, port)| {
        let is_whole_host = host.ends_with(']') || !host.contains(':');
        Some((host, port.parse().ok().filter(|_| is_whole_host)?))
    });
    split.map_or((entry, None), |(host, port)| (host, Some(port)))
}

fn normalize(host: &str) -> String {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.');
    host.to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_match_names_addresses_and_ranges() {
        for (list, host, expected) in [
            ("example.com", "example.com", true),
            ("example.com", "a.b.EXAMPLE.com.", true),
            ("example.com", "notexample.com", false),
            (".example.com", "example.com", true),
            ("x.test, *.example.com", "a.example.com", true),
            ("x.test example.com:443", "example.com", true),
            ("example.com:8443", "example.com", false),
            ("10.0.0.0/8", "10.1.2.3", true),
            ("10.0.0.0/8", "11.1.2.3", false),
            ("2.3", "10.1.2.3", false),
            ("fd00::/8", "[fd12::1]", true),
            ("fd00:0::1", "[fd00::1]", true),
            ("[fd00::1]:443", "[fd00::1]", true),
            ("*", "example.com", true),
            (",, .", "example.com", false),
            ("", "localhost", true),
            ("", "[::1]", true),
            ("", "127.0.0.1", true),
        ] {
            assert_eq!(is_direct(list, host, 443), expected, "{host} in {list:?}");
        }
    }
}

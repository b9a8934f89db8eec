use std::net::Ipv4Addr;

use ipnet::{IpNet, Ipv4Net};
use rostf_syntax::diagnostic::Severity;

use super::object::Argument;
use crate::diagnostic::Rule;

pub(super) static RULE: Rule = Rule {
    name: "cloud-format",
    severity: Severity::Warning,
    what: "A CIDR block, an IP address, a port range, a host name or Base64 text is malformed, or is \
           one that Alibaba Cloud does not accept in this place.",
    why: "The provider sends the value, and the cloud refuses it during the deployment, after other \
          resources have been created. In a rehearsal this is an error.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "alicloud_vpc" "main" {
      cidr_block = "10.0.0.0/33"
    }
"#,
    fix: "Correct the value. The message names the API field whose documentation has the format.",
};

/// The IPv4 ranges that no VPC or vSwitch may use.
const RESERVED: [&str; 5] = [
    "0.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "224.0.0.0/4",
];

/// A format that is not a matter of length and characters alone.
#[derive(Clone, Copy)]
pub(super) enum Format {
    /// The IPv4 range of a VPC or a vSwitch, with a prefix length between these bounds.
    Network(u8, u8),
    /// An IPv4 or IPv6 address or CIDR block. Several may be joined by commas.
    Addresses,
    /// One of [`Format::Addresses`], or the id of a prefix list.
    RouteDestination,
    Ipv4Address,
    /// `FROM/TO`.
    PortRange,
    HostName,
    /// Base64 text of at most this many bytes.
    Base64(usize),
}

impl Format {
    pub(super) fn problem(self, value: &Argument) -> Option<String> {
        let text = &*value.text();
        let wanted = match self {
            Self::Network(min, max) => network_problem(text, min, max)?,
            Self::RouteDestination if text.starts_with("pl-") => return None,
            Self::Addresses | Self::RouteDestination => {
                let is_valid = |it: &str| network(it.trim()).is_some();
                (!text.split(',').all(is_valid))
                    .then_some("an IP address or a CIDR block")?
                    .into()
            }
            Self::Ipv4Address => text
                .parse::<Ipv4Addr>()
                .err()
                .map(|_| "an IPv4 address")?
                .into(),
            Self::PortRange => (!is_port_range(text))
                .then_some("FROM/TO, with ports from 1 to 65535 and the lower one first")?
                .into(),
            Self::HostName => (!is_host_name(text))
                .then_some("2 to 64 letters and digits, with single `.` or `-` between them")?
                .into(),
            Self::Base64(max) if text.len() > max => format!("at most {max} bytes of Base64"),
            Self::Base64(_) => (!is_base64(text))
                .then_some("Base64, as `base64encode` gives")?
                .into(),
        };
        Some(format!("must be {wanted}, and {} is not", value.shown()))
    }
}

/// Parses a CIDR block, or a single address.
pub(super) fn network(text: &str) -> Option<IpNet> {
    (text.parse().ok()).or_else(|| text.parse::<std::net::IpAddr>().ok().map(IpNet::from))
}

fn network_problem(text: &str, min: u8, max: u8) -> Option<String> {
    let Ok(block) = text.parse::<Ipv4Net>() else {
        return Some("an IPv4 CIDR block, such as 10.0.0.0/16".into());
    };
    if !(min..=max).contains(&block.prefix_len()) {
        return Some(format!("a CIDR block with a mask from /{min} to /{max}"));
    }
    let contains = |range: &&str| range.parse().is_ok_and(|it: Ipv4Net| it.contains(&block));
    let reserved = RESERVED.into_iter().find(contains)?;
    Some(format!("outside the reserved range {reserved}"))
}

fn is_port_range(text: &str) -> bool {
    let port = |text: &str| text.parse::<u16>().ok().filter(|port| *port > 0);
    let ports = text
        .split_once('/')
        .and_then(|(from, to)| port(from).zip(port(to)));
    ports.is_some_and(|(from, to)| from <= to)
}

fn is_host_name(text: &str) -> bool {
    // The cloud fills in `${instance_id}`, and numbers names that have `[start,digits]`.
    let has_placeholder = text.contains(['$', '[']);
    let is_label = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphanumeric());
    has_placeholder || (2..=64).contains(&text.len()) && text.split(['.', '-']).all(is_label)
}

fn is_base64(text: &str) -> bool {
    let mut symbols = text.trim_end().trim_end_matches('=').bytes();
    symbols.all(|it| it.is_ascii_alphanumeric() || b"+/\r\n".contains(&it))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::cloud::products::testing::{assert_accepts, assert_refuses};
    use crate::testing;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn networks_need_a_valid_mask_outside_the_reserved_ranges() {
        let vpc = "alicloud_vpc.cidr_block";
        assert_accepts(vpc, "", &["10.0.0.0/8", "192.168.0.0/28", "30.0.0.0/16"]);
        let bad = [
            "10.0.0/16",
            "10.0.0.0",
            "10.0.0.0/7",
            "10.0.0.0/29",
            "100.64.1.0/24",
        ];
        assert_refuses(&RULE, vpc, "", &bad);
        assert_accepts("alicloud_vswitch.cidr_block", "", &["10.0.0.0/29"]);
        assert_refuses(&RULE, "alicloud_vswitch.cidr_block", "", &["10.0.0.0/15"]);
    }

    #[test]
    fn addresses_ports_host_names_and_base64_are_parsed() {
        let source = "alicloud_security_group_rule.cidr_ip";
        assert_accepts(source, "", &["0.0.0.0/0", "10.1.2.3"]);
        assert_refuses(&RULE, source, "", &["10.0.0.256/24", "any"]);
        let route = "alicloud_route_entry.destination_cidrblock";
        assert_accepts(route, "", &["pl-123", "::/0"]);

        let (ports, tcp) = (
            "alicloud_security_group_rule.port_range",
            "ip_protocol = \"tcp\"",
        );
        assert_accepts(ports, tcp, &["22/22", "1/65535"]);
        assert_refuses(
            &RULE,
            ports,
            tcp,
            &["22", "80-90", "443/80", "0/80", "-1/-1"],
        );

        let host = "alicloud_instance.host_name";
        assert_accepts(host, "", &["web-1.internal", "k8s-$${instance_id}"]);
        assert_refuses(&RULE, host, "", &["w", "web_1", "-web", "a..b"]);
        let script = "alicloud_ecs_command.command_content";
        assert_accepts(script, "", &["bHM="]);
        assert_refuses(&RULE, script, "", &["ls -l", &"A".repeat(24 * 1024 + 4)]);
    }
}

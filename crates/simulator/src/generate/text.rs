//! Generates a plausible string from the words in the name of an attribute or a parameter. No rule
//! is specific to one provider.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::seed::Seed;

const DEFAULT_REGION: &str = "cn-hangzhou";
const DEFAULT_ACCOUNT: &str = "1000000000000001";
const OTHER_REGIONS: [&str; 4] = ["cn-beijing", "cn-shanghai", "us-west-1", "eu-central-1"];

/// The simulated region and account.
pub(crate) struct Cloud {
    region: String,
    account_id: String,
}

/// The attribute or parameter to generate a string for.
pub(super) struct Field<'a> {
    pub(super) name: &'a str,
    /// The index among the fields that have the same name, such as the elements of a list.
    pub(super) position: usize,
    pub(super) seed: Seed,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Account,
    Arn,
    Base64,
    Email,
    Host,
    Id,
    Ip,
    Json,
    Mac,
    Network,
    Password,
    Port,
    Quantity,
    Region,
    Status,
    Time,
    Url,
    Version,
    Zone,
}

/// The kind of value for each ending of a name. The first match is used.
const SUFFIXES: &[(Kind, &[&str])] = &[
    (Kind::Zone, &["zone", "zone id", "az"]),
    (Kind::Region, &["region", "region id", "region name"]),
    (Kind::Account, &["account id", "owner id", "user id", "uid"]),
    (Kind::Id, &["id"]),
    (Kind::Network, &["cidr", "cidr block", "address prefix"]),
    (Kind::Mac, &["mac", "mac address"]),
    (Kind::Email, &["email", "email address"]),
    (Kind::Ip, &["ip", "ipv4", "ipv6", "address"]),
    (Kind::Port, &["port"]),
    (Kind::Url, &["url", "uri"]),
    (Kind::Host, &["domain", "domain name", "dns", "dns name"]),
    (Kind::Host, &["endpoint", "host", "connection string"]),
    (Kind::Arn, &["arn"]),
    (Kind::Json, &["json", "policy", "document"]),
    (Kind::Base64, &["base64", "cert", "certificate", "data"]),
    (Kind::Time, &["time", "date", "at"]),
    (Kind::Status, &["status", "state"]),
    (Kind::Version, &["version"]),
    (Kind::Password, &["password", "passwd", "pwd", "secret"]),
    (
        Kind::Quantity,
        &["size", "count", "amount", "number", "num"],
    ),
    (Kind::Quantity, &["bandwidth", "storage", "period", "asn"]),
];

impl Field<'_> {
    /// Splits each space-separated part of the name into lower-case words. Trailing digits and
    /// one-letter words are removed.
    fn phrases(&self) -> impl Iterator<Item = Vec<String>> {
        self.name.split(' ').map(|part| {
            let mut spaced = String::new();
            let mut previous = ' ';
            for character in part.chars() {
                if character.is_uppercase() && previous.is_lowercase() {
                    spaced.push(' ');
                }
                spaced.push(character.to_ascii_lowercase());
                previous = character;
            }
            let words = spaced.split(|it: char| !it.is_ascii_alphanumeric());
            let stem = |word: &str| match word {
                "ipv4" | "ipv6" | "base64" => word.to_owned(),
                _ => word.trim_end_matches(|it: char| it.is_ascii_digit()).into(),
            };
            words.map(stem).filter(|word| word.len() > 1).collect()
        })
    }

    fn kind(&self) -> Option<Kind> {
        self.phrases().find_map(|words| kind_of(&words))
    }

    /// The kind that the first words of the name indicate, as `zone` does in `zone_of_backup`. The
    /// longest match is used. Only an account, a network, a password, a region or a zone is
    /// recognised.
    fn prefix_kind(&self) -> Option<Kind> {
        use Kind::{Account, Network, Password, Region, Zone};
        let words = self.phrases().next()?;
        let mut kinds = (1..words.len())
            .rev()
            .filter_map(|end| kind_of(&words[..end]));
        kinds.find(|kind| matches!(kind, Account | Network | Password | Region | Zone))
    }

    fn has_word(&self, wanted: &[&str]) -> bool {
        (self.phrases().flatten()).any(|word| wanted.contains(&word.as_str()))
    }

    /// Generates an id such as `vswitch-sim1f0c63a94be2`.
    pub(super) fn id(&self) -> String {
        let words = self.phrases().next().unwrap_or_default();
        let noun = (words.iter().rev()).find(|word| !["id", "ids"].contains(&word.as_str()));
        format!("{}-sim{}", noun.map_or("id", |it| it), self.seed.hex(12))
    }
}

impl Cloud {
    pub(crate) fn new(region: &str, account_id: &str) -> Self {
        let or = |given: &str, default| if given.is_empty() { default } else { given }.to_owned();
        Self {
            region: or(region, DEFAULT_REGION),
            account_id: or(account_id, DEFAULT_ACCOUNT),
        }
    }

    pub(crate) fn region(&self) -> &str {
        &self.region
    }

    pub(crate) fn account_id(&self) -> &str {
        &self.account_id
    }

    /// The value of a computed attribute. The first account id that a data source returns is that
    /// of the simulated account.
    pub(super) fn computed(&self, field: &Field, is_data_source: bool) -> String {
        match field.kind() {
            Some(Kind::Account) if is_data_source && field.position == 0 => self.account_id.clone(),
            Some(kind) => self.text(kind, field),
            None => format!("sim-{}", field.seed.hex(8)),
        }
    }

    /// A value that a user might enter for a parameter. Parameter names vary more than attribute
    /// names, so the start of the name is also used.
    pub(super) fn parameter(&self, field: &Field) -> String {
        match field.kind().or_else(|| field.prefix_kind()) {
            Some(Kind::Network) if !field.has_word(&["ipv6"]) => {
                let number = field.position % 256;
                match field.has_word(&["vswitch", "vsw", "subnet"]) {
                    true => format!("10.0.{number}.0/24"),
                    false => format!("10.{number}.0.0/16"),
                }
            }
            Some(Kind::Quantity) => (field.position + 2).to_string(),
            None | Some(Kind::Base64 | Kind::Time | Kind::Status) => {
                format!("sample{}", letters(field.position))
            }
            Some(kind) => self.text(kind, field),
        }
    }

    /// Host names and public IP addresses come from reserved ranges, so they never refer to a real
    /// host.
    fn text(&self, kind: Kind, field: &Field) -> String {
        let (seed, region, position) = (field.seed, &self.region, field.position);
        let [a, b, c, d, e, ..] = seed.bytes();
        let host = || format!("sim-{}.example.com", seed.hex(8));
        match kind {
            Kind::Account => format!("1{:015}", seed.number() % 10_u64.pow(15)),
            Kind::Arn => format!("arn:sim:{region}:{}:{}", self.account_id, seed.hex(12)),
            Kind::Base64 => BASE64_STANDARD.encode(seed.hex(12)),
            Kind::Email => format!("sim-{}@example.com", seed.hex(8)),
            Kind::Host => host(),
            Kind::Id => field.id(),
            Kind::Ip if field.has_word(&["ipv6"]) => {
                format!("2001:db8::1{a:02x}:1{b:02x}:1{c:02x}")
            }
            Kind::Ip if field.has_word(&["public", "internet", "eip"]) => {
                format!("198.{}.{b}.{}", 18 + a % 2, 1 + c % 254)
            }
            Kind::Ip => format!("10.{a}.{b}.{}", 1 + c % 254),
            Kind::Json => "{}".to_owned(),
            Kind::Mac => format!("02:{a:02x}:{b:02x}:{c:02x}:{d:02x}:{e:02x}"),
            Kind::Network if field.has_word(&["ipv6"]) => {
                format!("2001:db8:1{a:02x}:1{:x}00::/56", b % 16)
            }
            Kind::Network => format!("10.{a}.0.0/16"),
            Kind::Password => format!("Sim_Pw1{}", seed.hex(6)),
            Kind::Port => (8080 + position).to_string(),
            Kind::Quantity => (20 * (position + 1)).to_string(),
            Kind::Region => {
                let others = OTHER_REGIONS.into_iter().filter(|it| it != region);
                let known = [region.as_str()].into_iter().chain(others).nth(position);
                known.map_or_else(|| format!("sim-region-{position}"), str::to_owned)
            }
            Kind::Status => "Available".to_owned(),
            Kind::Time => "2026-01-01T00:00:00Z".to_owned(),
            Kind::Url => format!("https://{}", host()),
            Kind::Version => format!("1.{position}.0"),
            Kind::Zone if region.ends_with(|it: char| it.is_ascii_digit()) => {
                format!("{region}{}", letters(position))
            }
            Kind::Zone => format!("{region}-{}", letters(position)),
        }
    }
}

/// Suggests a plausible value in `region` for a template parameter called `name`. Each `number`
/// gives a different value.
pub fn suggest_parameter(region: &str, name: &str, number: usize) -> String {
    let field = Field {
        name,
        position: number,
        seed: Seed::new(name).with(&number.to_string()),
    };
    Cloud::new(region, "").parameter(&field)
}

fn kind_of(words: &[String]) -> Option<Kind> {
    let phrase = format!(" {}", words.join(" "));
    let ends_with = |ending: &&str| {
        let plurals = ["", "s", "es"].map(|plural| format!(" {ending}{plural}"));
        plurals.iter().any(|it| phrase.ends_with(it))
    };
    let found = SUFFIXES.iter().find(|(_, it)| it.iter().any(ends_with));
    found.map(|(kind, _)| *kind)
}

/// Converts 0, 1, … to `a`, `b`, … `z`, `aa` and so on.
fn letters(number: usize) -> String {
    let last = char::from(b'a' + (number % 26) as u8);
    match number / 26 {
        0 => last.to_string(),
        before => format!("{}{last}", letters(before - 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::suggest_parameter;

    #[test]
    fn names_are_recognised_in_any_naming_style() {
        for (name, number, expected) in [
            ("zone_id2", 1, "cn-hangzhou-b"),
            ("ZoneIds", 27, "cn-hangzhou-ab"),
            ("az_1", 0, "cn-hangzhou-a"),
            ("place ALIYUN::ECS::Instance::ZoneId", 0, "cn-hangzhou-a"),
            ("vpcCidrBlock", 0, "10.0.0.0/16"),
            ("cidr_of_subnet", 3, "10.0.3.0/24"),
            ("peer_region", 1, "cn-beijing"),
            ("ship", 0, "samplea"),
        ] {
            assert_eq!(suggest_parameter("cn-hangzhou", name, number), expected);
        }
        assert_eq!(suggest_parameter("us-east-1", "zone", 0), "us-east-1a");
        let account = suggest_parameter("", "user1_id_of_peer", 0);
        assert!(account.len() == 16 && account.parse::<u64>().is_ok());
    }
}

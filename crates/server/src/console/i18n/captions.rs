//! The built-in captions of a form's options, which a parameter asks for with `LocaleKey`.

use std::sync::LazyLock;

use rostf_i18n::{Bundle, Language};

use super::messages::Messages;

macro_rules! bundle {
    ($language:expr, $tag:literal) => {{
        const SOURCE: &str = include_str!(concat!("../../../locales/", $tag, "/captions.ftl"));
        static BUNDLE: LazyLock<Bundle> = LazyLock::new(|| Bundle::new($language, SOURCE));
        &*BUNDLE
    }};
}

fn bundle(language: Language) -> &'static Bundle {
    match language {
        Language::Chinese => bundle!(Language::Chinese, "zh-CN"),
        Language::Japanese => bundle!(Language::Japanese, "ja"),
        _ => bundle!(Language::English, "en"),
    }
}

/// The start of the ids in `captions.ftl` for the values of `locale_key`.
fn id_prefix(locale_key: &str) -> Option<&'static str> {
    Some(match locale_key {
        "AddressType" => "address",
        "ChargeType"
        | "InstanceChargeType"
        | "InternetChargeType"
        | "NatGatewayChargeType"
        | "PayType"
        | "PaymentType" => "billing",
        "DBInstanceCategory" => "edition",
        "DBInstanceStorageType" => "storage",
        "DiskCategory" | "SystemDiskCategory" | "DataDiskCategory" => "disk",
        "NatGatewaySpec" | "NatGatewayType" | "NatType" => "nat",
        "NetworkType" => "network",
        "ParameterBoolean" => "boolean",
        "PayPeriodUnit" | "PeriodUnit" | "PricingCycle" => "period",
        "RegionId" => "region",
        "SpotStrategy" => "spot",
        _ => return None,
    })
}

impl Messages {
    /// The built-in caption of `value`, if there is one that says more than the value. Products
    /// differ in the case of their values, such as `PostPaid` and `Postpaid`, so it is ignored.
    pub(crate) fn caption(&self, locale_key: &str, value: &str) -> Option<String> {
        let prefix = id_prefix(locale_key)?;
        let name = value.to_ascii_lowercase().replace('.', "-");
        let caption = bundle(self.language).format(&format!("{prefix}-{name}"), &[]);
        caption.filter(|caption| !caption.eq_ignore_ascii_case(value))
    }

    /// The label of a live choice. Only that of an instance type, such as `2 vCPU, 8 GiB, ARM`, has
    /// words of rostf; the others are the cloud's and the user's.
    pub(crate) fn live_label(&self, label: &str) -> String {
        let translated = || {
            let (vcpus, rest) = label.split_once("vCPU,")?;
            let (memory, rest) = rest.split_once("GiB")?;
            let numbers = [("vcpus", vcpus.trim()), ("memory", memory.trim())];
            if numbers.iter().any(|(_, it)| it.parse::<f64>().is_err()) {
                return None;
            }
            Some(bundle(self.language).format("instance-size", &numbers)? + rest)
        };
        translated().unwrap_or_else(|| label.to_owned())
    }
}

//! Checks the engine and the providers that a new stack would use, and the proxies for downloads.

use std::collections::BTreeSet;

use rostf_authoring::folder::DEFAULT_TRANSFORM;
use rostf_engine::http::proxy_for;
use rostf_engine::install::{InstallProgress, Installer, ProviderLocation};
use rostf_template::{Compiled, ProviderSource, Transform, VersionConstraint};
use url::Url;

use super::Check;

/// The provider that is checked when the user names no template.
const DEFAULT_PROVIDER: &str = "aliyun/alicloud";

/// An address of the cloud's API. It is only matched against the proxy variables.
const CLOUD_API: &str = "https://ecs.aliyuncs.com";

/// Runs the checks. They request version lists from network sources, and report that to `progress`.
pub(crate) fn checks(
    installer: &Installer,
    template: Option<&Compiled>,
    progress: &dyn Fn(InstallProgress),
) -> Vec<Check> {
    let transform = template.map_or_else(
        || DEFAULT_TRANSFORM.parse().expect("a Transform"),
        Compiled::transform,
    );
    let providers: Vec<(ProviderSource, _)> = match template {
        Some(template) => (template.providers().iter())
            .map(|it| (it.source.clone(), it.constraint.clone()))
            .collect(),
        None => {
            let source = DEFAULT_PROVIDER.parse().expect("a provider's address");
            vec![(source, VersionConstraint::default())]
        }
    };
    let mut checks = vec![engine(installer, transform)];
    let mut urls = BTreeSet::new();
    for (source, constraint) in &providers {
        let locations = match installer.provider_locations(source, transform) {
            Ok(locations) => locations,
            Err(error) => {
                checks.push(Check::error("sources", &error).with_help(error.help()));
                break;
            }
        };
        checks.push(
            match installer.expected_provider(source, constraint, transform, progress) {
                Ok(found) => {
                    let place = match found.installed {
                        true => "installed in",
                        false => "to be fetched from",
                    };
                    let (version, location) = (found.version, describe(&found.location));
                    let message = format!("{source} {version}, {place} {location}");
                    match found.warning {
                        Some(warning) => {
                            Check::warning("provider", format!("{message}\n{warning}"))
                        }
                        None => Check::ok("provider", message),
                    }
                }
                Err(error) => Check::error("provider", &error).with_help(error.help()),
            },
        );
        let lines = locations.iter().map(|it| format!("\n  {}", describe(it)));
        let lines: String = lines.collect();
        checks.push(Check::ok(
            "sources",
            format!("for {source}, in order:{lines}"),
        ));
        let asked = locations.iter().filter(|it| it.skipped.is_none());
        let web = asked.filter_map(|it| Url::parse(&it.location).ok());
        urls.extend(web.map(|url| url.origin().ascii_serialization()));
    }
    checks.extend(urls.iter().map(|url| download_proxy(url)));
    checks.push(cloud_proxy());
    checks
}

fn engine(installer: &Installer, transform: Transform) -> Check {
    let Some(engine) = installer.expected_engine(transform) else {
        let help = "allow a download with ROSTF_DOWNLOAD, or name a program in `engines` in the \
                    [install] table";
        let message = format!("no engine for {transform} is installed or can be fetched");
        return Check::error("engine", message).with_help(Some(help));
    };
    let state = match engine.installed {
        true => "installed",
        false => "to be fetched; `rostf install` does that now",
    };
    let message = format!(
        "{} {} for {transform}, {state}",
        engine.product, engine.version
    );
    if engine.stands_in {
        let help =
            "this version is later than the Transform names; `deploy --exact-engine` would fail";
        return Check::warning("engine", message).with_help(Some(help));
    }
    Check::ok("engine", message)
}

fn describe(location: &ProviderLocation) -> String {
    let mut text = format!("{} {}", location.source, location.location);
    text.extend((location.configured_by.iter()).map(|it| format!(" (set by {it})")));
    text.extend((location.skipped.iter()).map(|why| format!("; not used: {why}")));
    text
}

fn download_proxy(url: &str) -> Check {
    match proxy_for(url) {
        Ok(None) => Check::ok("proxy", format!("none for {url}")),
        Ok(Some(proxy)) => Check::ok("proxy", format!("{proxy} for {url}")),
        Err(error) => Check::error("proxy", format!("for {url}: {error}")),
    }
}

fn cloud_proxy() -> Check {
    match proxy_for(CLOUD_API) {
        Ok(Some(proxy)) if proxy.variable().eq_ignore_ascii_case("all_proxy") => {
            let message = format!("{proxy} for rostf's calls to the cloud, but not the provider's");
            let help = "providers do not read ALL_PROXY; if they need the proxy, set HTTPS_PROXY";
            Check::warning("proxy", message).with_help(Some(help))
        }
        Ok(Some(proxy)) => Check::ok("proxy", format!("{proxy} for the cloud's API")),
        Ok(None) => Check::ok("proxy", "none for the cloud's API"),
        Err(error) => Check::error("proxy", format!("for the cloud's API: {error}")),
    }
}

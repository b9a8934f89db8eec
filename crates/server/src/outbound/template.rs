//! Fetching a `TemplateURL`.

use std::io::Read;

use rostf_stacks::{Origin, Region, Template};
use rostf_template::MAX_TEMPLATE_BYTES;
use url::Url;

use super::AllowedHosts;
use crate::rpc::ApiError;

/// `region` is where an `oss://` bucket is, unless its URL says otherwise.
pub(crate) async fn fetch_template(
    hosts: &AllowedHosts,
    url: &str,
    region: &Region,
) -> Result<Template, ApiError> {
    let (hosts, address) = (
        hosts.clone(),
        oss_as_https(url, region).unwrap_or_else(|| url.into()),
    );
    let text = crate::blocking(move || download(&hosts, &address)).await?;
    let text =
        text.map_err(|fault| ApiError::invalid(format!("TemplateURL cannot be read: {fault}.")))?;
    Ok(Template::new("TemplateURL", text).with_origin(Origin::Url(url.into())))
}

fn download(hosts: &AllowedHosts, url: &str) -> Result<String, String> {
    let body = super::request(hosts, url, None)?.into_body().into_reader();
    let mut bytes = Vec::new();
    let read = body
        .take(MAX_TEMPLATE_BYTES as u64 + 1)
        .read_to_end(&mut bytes);
    if read.map_err(|error| format!("the download broke off ({error})"))? > MAX_TEMPLATE_BYTES {
        return Err(format!("the template is over {MAX_TEMPLATE_BYTES} bytes"));
    }
    String::from_utf8(bytes).map_err(|_| "the template is not UTF-8 text".into())
}

/// The public address of `oss://bucket/object?RegionId=…`.
fn oss_as_https(text: &str, region: &Region) -> Option<String> {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "oss")?;
    let named = url.query_pairs().find(|(name, _)| name == "RegionId");
    let region = named
        .map_or(Ok(region.clone()), |(_, region)| region.parse())
        .ok()?;
    Some(format!(
        "https://{}.oss-{region}.aliyuncs.com{}",
        url.host_str()?,
        url.path()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_oss_url_names_its_bucket_in_a_region() {
        let https = |url| oss_as_https(url, &Region::default());
        assert_eq!(
            https("oss://b/t/a.yml").unwrap(),
            "https://b.oss-cn-hangzhou.aliyuncs.com/t/a.yml"
        );
        assert_eq!(
            https("oss://b/a?RegionId=eu-west-1").unwrap(),
            "https://b.oss-eu-west-1.aliyuncs.com/a"
        );
        assert_eq!(https("https://b/a"), None);
    }
}

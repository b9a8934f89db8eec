//! Reads schema files that the user supplies.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use rostf_template::Version;
use rostf_template::schema::{SchemaError, Schemas};

use super::LoadError;
use super::cache::SchemaCache;

/// The size limit for a decompressed schema: several times the size of the largest provider's
/// schema.
const MAX_MEBIBYTES: u64 = 256;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub(super) fn read(cache: &SchemaCache, path: &Path) -> Result<Schemas, LoadError> {
    let unreadable = LoadError::unreadable(path);
    let file = File::open(path).map_err(&unreadable)?;
    let metadata = file.metadata().map_err(&unreadable)?;
    let schemas = cache.get_or_load(&metadata, "file", || {
        let json = content(file).map_err(&unreadable)?;
        parse(&json).map_err(|cause| LoadError::Malformed {
            path: path.to_owned(),
            cause,
        })
    })?;
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let with_versions =
        schemas.into_iter().map(
            |schema| match version_in(&file_name, schema.source().name()) {
                Some(version) => schema.with_version(version),
                None => schema,
            },
        );
    Ok(with_versions.collect())
}

fn parse(json: &[u8]) -> Result<Schemas, SchemaError> {
    Some(Schemas::parse(json)?)
        .filter(|schemas| !schemas.is_empty())
        .ok_or_else(|| SchemaError::Document("it describes no provider".to_owned()))
}

fn content(file: File) -> io::Result<Vec<u8>> {
    let mut file = BufReader::new(file);
    let reader: Box<dyn Read> = if file.fill_buf()?.starts_with(&GZIP_MAGIC) {
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    };
    let (mut json, limit) = (Vec::new(), MAX_MEBIBYTES << 20);
    if reader.take(limit + 1).read_to_end(&mut json)? as u64 > limit {
        let reason = format!("a schema may have at most {MAX_MEBIBYTES} MiB");
        return Err(io::Error::other(reason));
    }
    Ok(json)
}

/// Parses the version that follows the provider's name in a file name, as in `aws-5.31.0.json`.
fn version_in(file_name: &str, provider: &str) -> Option<Version> {
    let (_, rest) = file_name.split_once(provider)?;
    let rest = rest.strip_prefix(['-', '_'])?.trim_start_matches('v');
    let mut numbers = rest.split(['.', '-', '_']).map(|part| part.parse().ok());
    Some(Version::new(
        numbers.next()??,
        numbers.next()??,
        numbers.next()??,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_is_parsed_from_the_file_name() {
        let version = |name| version_in(name, "aws").map(|version| version.to_string());
        for name in ["aws-5.31.0.json.gz", "terraform-provider-aws_v5.31.0.json"] {
            assert_eq!(version(name).as_deref(), Some("5.31.0"));
        }
        for name in ["aws.json", "aws-5.json", "awscc-1.2.3.json", "1.2.3.json"] {
            assert_eq!(version(name), None, "{name}");
        }
    }
}

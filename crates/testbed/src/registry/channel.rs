//! Publishes engines and providers as a conda channel does.

use std::io::Read;

use bzip2::Compression;
use bzip2::read::BzEncoder;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use super::archives::{sha256, tar, zip};
use super::{Registry, Reply};

impl Registry {
    /// Publishes a package in the conda channel, and returns its path. `file` has the form
    /// `NAME-VERSION-BUILD.conda` or `NAME-VERSION-BUILD.tar.bz2`, where `BUILD` is a number.
    pub fn add_conda_package(&self, file: &str, files: &[(&str, &str)]) -> String {
        let content = tar("", files);
        let (section, stem, package) = match file.strip_suffix(".conda") {
            Some(stem) => {
                let payload = format!("pkg-{stem}.tar.zst");
                let entries: [(&str, &[u8]); 2] =
                    [("metadata.json", b"{}"), (&payload, &zstd(&content))];
                ("packages.conda", stem, zip(&entries))
            }
            None => (
                "packages",
                file.trim_end_matches(".tar.bz2"),
                bzip2(&content),
            ),
        };
        let [build, version, name] = stem.rsplitn(3, '-').collect::<Vec<_>>()[..] else {
            panic!("{file} is not NAME-VERSION-BUILD");
        };
        let record = json!({
            "name": name, "version": version, "sha256": sha256(&package),
            "build_number": build.parse::<u64>().expect("the build is a number"),
        });
        self.edit_conda_index(|index| index[section][file] = record);
        let path = format!("{}/{file}", self.conda_folder());
        self.put(&path, Reply::body(package));
        path
    }

    /// The path of the channel's folder for this server's platform.
    pub fn conda_folder(&self) -> String {
        let subdir = match self.platform {
            ["darwin", "arm64"] => "osx-arm64",
            ["darwin", _] => "osx-64",
            [_, "arm64"] => "linux-aarch64",
            _ => "linux-64",
        };
        format!("/conda/{subdir}")
    }

    pub(super) fn edit_conda_index(&self, change: impl FnOnce(&mut Value)) {
        let path = format!("{}/repodata.json", self.conda_folder());
        self.edit(&path, json!({"info": {}, "packages": {}}), change);
        let compressed = zstd(&self.body(&path));
        self.put(&format!("{path}.zst"), Reply::body(compressed));
    }
}

fn zstd(data: &[u8]) -> Vec<u8> {
    compress_to_vec(data, CompressionLevel::Fastest)
}

fn bzip2(data: &[u8]) -> Vec<u8> {
    let mut compressed = Vec::new();
    let read = BzEncoder::new(data, Compression::fast()).read_to_end(&mut compressed);
    read.expect("writing to memory succeeds");
    compressed
}

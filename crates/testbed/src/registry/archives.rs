//! Builds the archives that the test servers publish.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub(super) fn sha256(data: &[u8]) -> String {
    hex::encode(Sha256::digest(data))
}

/// Builds a zip file. Only small files are compressed, because compression is slow in a debug
/// build.
pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let write = || {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in files {
            let method = match content.len() {
                ..0x1_0000 => CompressionMethod::Deflated,
                _ => CompressionMethod::Stored,
            };
            zip.start_file(
                name,
                SimpleFileOptions::default().compression_method(method),
            )?;
            zip.write_all(content)?;
        }
        zip.finish()
    };
    write().expect("writing to memory succeeds").into_inner()
}

/// An archive as GitHub makes it, with everything in one top folder.
pub(super) fn tar_gz(top: &str, files: &[(&str, &str)]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    let written = encoder.write_all(&tar(&format!("{top}/"), files));
    (written.and_then(|()| encoder.finish())).expect("writing to memory succeeds")
}

/// A global header, as git writes one, and then each file with `prefix` before its name.
pub(super) fn tar(prefix: &str, files: &[(&str, &str)]) -> Vec<u8> {
    let write = || {
        let mut tar = tar::Builder::new(Vec::new());
        let mut append = |kind, path: &str, content: &str| {
            let mut header = tar::Header::new_ustar();
            header.set_entry_type(kind);
            header.set_size(content.len() as u64);
            header.set_mode(0o664);
            tar.append_data(&mut header, path, content.as_bytes())
        };
        let comment = "16 comment=0a1b\n";
        append(tar::EntryType::XGlobalHeader, "pax_global_header", comment)?;
        for (name, text) in files {
            append(tar::EntryType::Regular, &format!("{prefix}{name}"), text)?;
        }
        tar.into_inner()
    };
    write().expect("writing to memory succeeds")
}

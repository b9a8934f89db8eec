//! Schemas from files and from real providers.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, SystemTime};

use flate2::write::GzEncoder;
use rostf_engine::SandboxMode;
use rostf_engine::install::{Downloads, InstallSettings, Installer};
use rostf_engine::schema::{LoadError, SchemaLoadOptions, SchemaStore};
use rostf_template::ResourceMode::Managed;
use rostf_testbed::{Engine, Provider, SMALL_ALICLOUD_SCHEMA, require};

/// Writes a file with an old timestamp, because a file that was just written is not cached.
fn write_old(path: &Path, content: &[u8]) {
    let mut file = File::create(path).unwrap();
    file.write_all(content).unwrap();
    let earlier = SystemTime::now() - Duration::from_secs(60);
    file.set_modified(earlier).unwrap();
}

#[test]
fn a_file_is_read_plain_or_gzipped_and_again_when_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let store = SchemaStore::new(folder.path());
    let path = folder.path().join("alicloud-1.2.3.json");
    let has = |name| {
        let schemas = store.read_files(std::slice::from_ref(&path)).unwrap();
        let schema = schemas.get(&"alicloud".parse().unwrap()).unwrap();
        assert_eq!(schema.to_string(), "alicloud 1.2.3");
        schema.get(Managed, name).unwrap().is_some()
    };
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(SMALL_ALICLOUD_SCHEMA.as_bytes()).unwrap();
    write_old(&path, &gzip.finish().unwrap());
    assert!(has("alicloud_vpc") && has("alicloud_vpc"));

    // A truncated cache entry is rebuilt.
    let entries = fs::read_dir(folder.path().join("schemas")).unwrap();
    let [entry] = &entries.flatten().collect::<Vec<_>>()[..] else {
        panic!("one entry was expected");
    };
    fs::write(entry.path(), &fs::read(entry.path()).unwrap()[..200]).unwrap();
    assert!(has("alicloud_vpc"));

    let renamed = SMALL_ALICLOUD_SCHEMA.replace("alicloud_vpc", "alicloud_net");
    write_old(&path, format!("\u{feff}{renamed}").as_bytes());
    assert!(has("alicloud_net") && !has("alicloud_vpc"));

    write_old(&path, br#"{"format_version": "1.0"}"#);
    let refusal = store.read_files(&[path]).unwrap_err();
    assert!(refusal.to_string().contains("no provider"), "{refusal}");
}

#[test]
fn a_providers_schema_is_cached() {
    for (engine, transform) in [
        (Engine::TERRAFORM_0_12, "Aliyun::Terraform-v0.12"),
        (Engine::TERRAFORM_1_5, "Aliyun::Terraform-v1.5"),
    ] {
        let cache = tempfile::tempdir().unwrap();
        let mut settings = InstallSettings::new(cache.path().to_owned());
        (settings.downloads, settings.search_path) = (Downloads::NONE, None);
        let without_engine = Installer::new(settings.clone());
        settings.config.engines.push(require!(engine.binary()));
        let mirror = require!(Provider::RANDOM.package()).mirror;
        settings.config.provider_mirrors.push(mirror);
        let installer = Installer::new(settings);

        let random = &installer.installed_providers()[0];
        let read = |installer| {
            let options = SchemaLoadOptions {
                installer,
                transform: transform.parse().unwrap(),
                sandbox: SandboxMode::BestEffort,
                progress: &|_| {},
            };
            SchemaStore::new(cache.path()).read_provider(random, options)
        };
        assert!(matches!(read(&without_engine), Err(LoadError::Install(_))));
        for installer in [&installer, &without_engine] {
            let schema = read(installer).unwrap();
            assert_eq!(schema.version(), Some(&random.version));
            let id = schema.get(Managed, "random_id").unwrap().unwrap();
            assert!(id.block.attributes["byte_length"].required);
        }
    }
}

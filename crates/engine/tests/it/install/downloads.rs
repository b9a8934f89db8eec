//! Retries, and interrupted downloads.

use rostf_engine::install::InstallError;
use rostf_testbed::Reply;

use super::{Machine, VPC, assert_error_contains};

/// Returns a machine whose registry has two releases of alicloud, the path of the newer archive,
/// and a reply that serves that archive with range support.
fn publishing() -> (Machine, String, Reply) {
    let machine = Machine::with_placeholder_engines();
    machine.publish("aliyun/alicloud", "1.253.0", "5.0");
    let archive = machine.publish("aliyun/alicloud", "1.254.0", "5.0");
    let whole = Reply::body(machine.registry.body(&archive)).with_ranges();
    machine.registry.put(&archive, whole.clone());
    (machine, archive, whole)
}

/// The `Range` of each request for `archive`, or `-` if it had none.
fn ranges(machine: &Machine, archive: &str) -> Vec<String> {
    let requests = machine.registry.take_full_requests().into_iter();
    let range = |mut request: rostf_testbed::ReceivedRequest| {
        (request.headers.remove("range")).unwrap_or_else(|| "-".to_owned())
    };
    requests
        .filter(|it| it.path == archive)
        .map(range)
        .collect()
}

#[test]
fn a_download_is_resumed_for_as_long_as_it_advances() {
    let (machine, archive, whole) = publishing();
    machine
        .registry
        .queue(&archive, vec![whole.cut_after(10); 6]);
    assert_eq!(machine.version(VPC), "1.254.0");
    let resumed = (1..=6).map(|part| format!("bytes={}-", part * 10));
    assert_eq!(ranges(&machine, &archive)[1..], resumed.collect::<Vec<_>>());
}

#[test]
fn a_download_starts_again_if_the_server_ignores_the_range() {
    let (machine, archive, _) = publishing();
    let plain = Reply::body(machine.registry.body(&archive));
    (machine.registry).queue(&archive, [plain.clone().cut_after(50), plain]);
    assert_eq!(machine.version(VPC), "1.254.0");
    assert_eq!(ranges(&machine, &archive), ["-", "bytes=50-"]);
}

#[test]
fn a_download_starts_again_if_the_file_has_changed() {
    let (machine, archive, _) = publishing();
    let earlier = Reply::body([0; 100]).with_ranges().cut_after(50);
    machine.registry.queue(&archive, [earlier]);
    assert_eq!(machine.version(VPC), "1.254.0");
    assert_eq!(ranges(&machine, &archive), ["-", "bytes=50-"]);
}

#[test]
fn parts_that_do_not_fit_together_are_downloaded_again_as_a_whole() {
    let wrong_start = vec![Reply::body([0; 100]).cut_after(50)];
    let refused_range = vec![wrong_start[0].clone(), Reply::status(416)];
    for replies in [wrong_start, refused_range] {
        let (machine, archive, _) = publishing();
        machine.registry.queue(&archive, replies);
        assert_eq!(machine.version(VPC), "1.254.0");
        assert_eq!(ranges(&machine, &archive), ["-", "bytes=50-", "-"]);
    }
}

#[test]
fn a_download_that_never_completes_is_an_error_and_no_other_release_is_taken() {
    let (machine, archive, _) = publishing();
    let cut = Reply::body(machine.registry.body(&archive)).cut_after(50);
    machine.registry.put(&archive, cut);
    let error = machine.prepare(VPC).unwrap_err();
    assert!(matches!(error, InstallError::BadPackage { .. }));
    assert_error_contains(&error, &["alicloud_1.254.0", "broke off after 50 bytes"]);
    assert!(machine.installer().installed_providers().is_empty());
}

#[test]
fn busy_servers_and_cut_documents_are_tried_again_but_a_refusal_is_not() {
    let (machine, archive, _) = publishing();
    let versions = "/v1/providers/aliyun/alicloud/versions";
    machine.registry.queue(versions, [Reply::status(403)]);
    assert_error_contains(&machine.prepare(VPC).unwrap_err(), &["403"]);

    let cut = Reply::body(machine.registry.body(versions)).cut_after(5);
    machine.registry.queue(versions, [Reply::status(500), cut]);
    let busy = Reply::status(429).with_header("Retry-After", "0");
    machine.registry.queue(&archive, [busy, Reply::status(503)]);
    assert_eq!(machine.version(VPC), "1.254.0");
}

//! Many rostf processes that share one home folder and one cache.

use std::collections::BTreeSet;
use std::thread;

use crate::harness::{Ran, Rostf};
use crate::stack_support::{SLOW, fields, items, outputs};

fn run_concurrently(
    lines: impl Iterator<Item = String>,
    run: impl Fn(&str) -> Ran + Sync,
) -> Vec<Ran> {
    thread::scope(|scope| {
        let run = &run;
        let threads: Vec<_> = lines.map(|line| scope.spawn(move || run(&line))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("no panic"))
            .collect()
    })
}

#[test]
fn sixteen_deployments_share_a_cold_cache_and_a_new_home() {
    let rostf = Rostf::with_app(
        "resource \"random_uuid\" \"u\" {}\noutput \"u\" { value = random_uuid.u.id }",
    );
    let cache = rostf.path("cold-cache");
    let rostf = rostf.with_env("ROSTF_CACHE", cache);

    let lines = (0..16).map(|n| format!("deploy app.yml --name s{n} --format json"));
    let all = run_concurrently(lines, |line| rostf.line(line));

    let made: BTreeSet<_> = all
        .into_iter()
        .map(|ran| outputs(&ran.exits(0).json()).to_string())
        .collect();
    assert_eq!(made.len(), 16);
    assert_eq!(
        fields(items(&rostf.result("list"), "Stacks"), &["Status"]),
        ["CREATE_COMPLETE"; 16]
    );
}

#[test]
fn of_two_deployments_of_one_new_stack_one_runs_and_one_is_refused() {
    let rostf = Rostf::with_app(SLOW);
    let lines = std::iter::repeat_n("deploy app.yml --name web --yes".to_owned(), 2);

    let mut both = run_concurrently(lines, |line| {
        let ran = rostf.line(line);
        // The refused command cancels the other deployment, which would otherwise run for minutes.
        rostf.line("cancel web");
        ran
    });

    both.sort_by_key(|ran| ran.stdout.len());
    let refusals = [
        "another operation is running on stack web",
        "a stack named web already exists",
    ];
    assert!(
        refusals.iter().any(|text| both[0].stderr.contains(text)),
        "{both:?}"
    );
    assert!(both[1].stdout.contains("cancelled"), "{both:?}");
    assert_eq!(items(&rostf.result("list"), "Stacks").len(), 1);
}

//! The model test: random sequences of requests and faults, on the real stack service and an
//! imitated engine and cloud. `docs/contributing.md` says how to run it.
//!
//! `generator` chooses each `step` from the seed and the `model`. `sequence` sends the step's
//! `request`, and lets the `client` run the operation. The `engine` changes the `cloud` until the
//! step's `fault` happens. Then `invariants` and `secrets` check the result.

mod client;
mod cloud;
mod coverage;
mod engine;
mod fault;
mod generator;
mod invariants;
mod model;
mod request;
mod secrets;
mod sequence;
mod step;
mod template;

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::time::Duration;
use std::{env, thread};

use rostf_testbed::{Postgres, require};

use self::coverage::Coverage;
use self::sequence::{History, STEPS, run_sequence};

const DEFAULT_STEPS: u64 = 1000;

/// A sequence runs on PostgreSQL if its seed is a multiple of this, and otherwise on SQLite.
const POSTGRES_PERIOD: u64 = 5;

/// No new sequence starts after this many have failed.
const MAX_FAILURES: usize = 20;

/// A sequence that takes this long has an operation that never ends.
const SEQUENCE_TIMEOUT: Duration = Duration::from_secs(300);

/// The work that the threads share.
struct TestRun {
    seeds: std::ops::Range<u64>,
    coverage: Coverage,
    failures: Vec<Failure>,
}

struct Failure {
    seed: u64,
    message: String,
    steps: String,
}

#[test]
fn random_sequences_keep_the_invariants() {
    let steps = setting("ROSTF_TEST_MODEL_STEPS").unwrap_or(DEFAULT_STEPS);
    let first_seed = setting("ROSTF_TEST_MODEL_SEED").unwrap_or(0);
    let server = require!(Postgres::shared());
    let run = Mutex::new(TestRun {
        seeds: first_seed..first_seed + steps.div_ceil(STEPS.into()),
        coverage: Coverage::default(),
        failures: Vec::new(),
    });
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| run_sequences(&run, &server));
        }
    });

    let run = run.into_inner().unwrap();
    println!("{}", run.coverage);
    for Failure { seed, message, .. } in &run.failures {
        println!("seed {seed}: {message}");
    }
    if let Some(failure) = run.failures.iter().min_by_key(|it| it.steps.len()) {
        panic!(
            "{}\n{}\nTo repeat this sequence, set ROSTF_TEST_MODEL_SEED={} ROSTF_TEST_MODEL_STEPS={STEPS}",
            failure.steps, failure.message, failure.seed
        );
    }
    if steps >= DEFAULT_STEPS {
        assert_eq!(run.coverage.missing(), [""; 0], "these never happened");
    }
}

fn setting(name: &str) -> Option<u64> {
    let number = env::var(name).ok()?.parse();
    Some(number.unwrap_or_else(|error| panic!("{name} must be a number: {error}")))
}

/// Runs sequences until no seed is left.
fn run_sequences(run: &Mutex<TestRun>, server: &Postgres) {
    let next_seed = || {
        let mut run = run.lock().unwrap();
        let seed = run.seeds.next();
        seed.filter(|_| run.failures.len() < MAX_FAILURES)
    };
    let mut database = None;
    while let Some(seed) = next_seed() {
        let postgres = seed.is_multiple_of(POSTGRES_PERIOD).then(|| {
            // One database is emptied and used again, because each database takes megabytes.
            let url = &*database.get_or_insert_with(|| server.new_database());
            server.query(url, "DROP SCHEMA public CASCADE; CREATE SCHEMA public");
            url.as_str()
        });
        let mut history = History::default();
        let runtime = (tokio::runtime::Builder::new_current_thread().enable_all()).build();
        let result = catch_unwind(AssertUnwindSafe(|| {
            runtime.unwrap().block_on(async {
                let sequence = run_sequence(seed, postgres, &mut history);
                let ended = tokio::time::timeout(SEQUENCE_TIMEOUT, sequence).await;
                ended.expect("the last step did not end");
            });
        }));
        let mut run = run.lock().unwrap();
        run.coverage.add(history.coverage);
        if let Err(panic) = result {
            let literal = panic.downcast_ref::<&str>().map(|text| text.to_string());
            run.failures.push(Failure {
                seed,
                message: (literal.or_else(|| panic.downcast_ref().cloned())).unwrap_or_default(),
                steps: history.text,
            });
        }
    }
}

//! Short ways to parse a text, and seeded random inputs.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rostf_syntax::diagnostic::SyntaxError;
use rostf_syntax::source::{SourceId, Sources, Span};
use rostf_syntax::{hcl, yaml};

pub(crate) fn source(text: &str) -> (Sources, SourceId) {
    let mut sources = Sources::default();
    let id = sources.add_file("input", text);
    (sources, id)
}

pub(crate) fn document(text: &str) -> Result<yaml::Document, SyntaxError> {
    let (sources, id) = source(text);
    yaml::parse(&sources, id)
}

pub(crate) fn file(text: &str) -> hcl::File {
    let (sources, id) = source(text);
    hcl::parse(&sources, id)
}

pub(crate) fn expression(text: &str) -> Result<hcl::Expr, SyntaxError> {
    let (sources, id) = source(text);
    hcl::parse_expression(&sources, id)
}

/// The line and column of a span that one of the functions above gave for `text`.
pub(crate) fn position(text: &str, span: Span) -> (usize, usize) {
    let (sources, _) = source(text);
    let location = sources.locate(span);
    (location.line, location.column)
}

/// The same inputs on every run, unless `ROSTF_TEST_SEED` asks for others.
pub(crate) fn runner(cases: u32) -> TestRunner {
    let seed = std::env::var("ROSTF_TEST_SEED").map_or(1, |seed| seed.parse().expect("a number"));
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    })
}

/// Inputs for a test that tries them all at once.
pub(crate) fn samples<S: Strategy>(strategy: S, count: u32) -> Vec<S::Value> {
    let mut runner = runner(count);
    (0..count)
        .map(|_| strategy.new_tree(&mut runner).expect("no filter").current())
        .collect()
}

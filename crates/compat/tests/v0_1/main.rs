//! A program written against release 0.1. It passes by compiling, and it never changes.
//!
//! It names every public path of that release, hidden ones included. It calls each function with
//! its exact signature, builds each struct and matches each enum that was exhaustive, reads each
//! field, and requires each trait that a type implemented. The modules were generated from that
//! release's rustdoc JSON.

#![allow(
    dead_code,
    deprecated,
    unused_imports,
    unused_parens,
    unused_variables,
    irrefutable_let_patterns,
    clippy::all,
    reason = "the items are never called, and old names may be deprecated"
)]

#[rustfmt::skip] mod engine;
#[rustfmt::skip] mod server;
#[rustfmt::skip] mod simulator;
#[rustfmt::skip] mod stacks;
#[rustfmt::skip] mod syntax;
#[rustfmt::skip] mod template;

//! Tests on real engines and providers.

#![cfg(test)]

mod apply;
mod confinement;
mod fixture;
mod install;
mod interruption;
mod plan;
mod schema;
mod state;

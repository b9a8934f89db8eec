//! Tests on real engines and providers.

#![cfg(test)]

mod install;

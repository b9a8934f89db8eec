//! Tests of the testbed's own dependencies and mock servers.

mod cloud;
mod dependencies;

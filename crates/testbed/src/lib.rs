//! Real engines and loopback servers for rostf's tests.

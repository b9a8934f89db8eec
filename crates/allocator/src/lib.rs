//! Makes mimalloc the global allocator of the executable that links this crate.
//!
//! With the system allocator, about a fifth of the instructions of a check or a server request
//! manage memory. This is a crate of its own because the allocator's entry points are compiled in
//! the crate that declares it, and the release profile does not optimise the `rostf` crate.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

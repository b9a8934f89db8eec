//! The `rostf` command.

fn main() {}

//! The `shadowlab` program.

fn main() {}

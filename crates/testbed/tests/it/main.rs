//! The testbed gives the parts that it promises.

mod parts;

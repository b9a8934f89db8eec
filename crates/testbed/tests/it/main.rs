//! The testbed gives the parts that it promises.

mod cloud;
mod parts;

//! The result of checking everything that is stored.

/// What a check of the store has found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StoreReport {
    /// How many rows were read.
    pub rows: u64,
    pub findings: Vec<Finding>,
}

/// One problem in the store. It contains no secret.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong. It begins with the stack's name, if the problem belongs to a stack.
    pub problem: String,
    /// What the user can do about it.
    pub cure: String,
    /// False if the problem is only a warning. Damage is only a warning in a record that rostf no
    /// longer uses, such as a state version that has been replaced.
    pub is_error: bool,
}

//! The stack service and its database, for rostf.

//! Keeps a panic in one piece of work from ending the process.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::task::Poll;

use crate::model::{Error, Result};

/// Runs `work`, and turns a `panic!` in it into [`Error::Panicked`].
///
/// The service can be used afterwards: unwinding rolls back an open transaction, kills a running
/// engine and unlocks a working folder, and no lock of the service can be poisoned.
pub(crate) fn catch_panic<T>(
    work: impl Future<Output = Result<T>>,
) -> impl Future<Output = Result<T>> {
    // The future of an operation is large, so it is kept out of the caller's future and stack.
    let mut work = Box::pin(work);
    poll_fn(move |context| {
        catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context))).unwrap_or_else(|payload| {
            // The payload of a `panic!` is always its message. Other unwinding is deliberate.
            if !payload.is::<&str>() && !payload.is::<String>() {
                resume_unwind(payload);
            }
            Poll::Ready(Err(Error::Panicked))
        })
    })
}

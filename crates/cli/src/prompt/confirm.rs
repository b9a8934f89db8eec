//! Asks for a yes or a no.

use std::io::{self, Write};

use crate::args::ApprovalArgs;
use crate::error::Error;

/// Succeeds if the user answers yes on standard input, or has passed `--yes`.
pub(crate) async fn confirm(approval: &ApprovalArgs, question: &str) -> Result<(), Error> {
    if approval.yes {
        return Ok(());
    }
    let _ = write!(io::stderr(), "{question} [y/N] ");
    // Read in a plain thread. At exit, the runtime would wait for a blocking task, and the read may
    // never return.
    let (sender, answer) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || sender.send(io::stdin().lines().next()));
    let answer = tokio::select! {
        answer = answer => answer.ok().flatten().and_then(Result::ok),
        _ = tokio::signal::ctrl_c() => Some(String::new()),
    };
    match answer.map(|answer| answer.trim().to_lowercase()).as_deref() {
        Some("y" | "yes") => Ok(()),
        Some(_) => Err(Error::failed("not approved; nothing was changed")),
        None => {
            let _ = writeln!(io::stderr());
            Err(
                Error::failed("standard input gave no answer; nothing was changed")
                    .with_help("pass --yes to approve from a script".to_owned()),
            )
        }
    }
}

//! The `process_command` of an `External` profile: a program that prints a credential as JSON.

use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::credential::Credential;
use crate::error::Cause;

const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const MAX_OUTPUT_BYTES: u64 = 1 << 20;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Output {
    mode: String,
    access_key_id: String,
    access_key_secret: String,
    sts_token: Option<String>,
    expiration: Option<String>,
}

/// Runs the program without a shell. Its standard error goes to rostf's own, and is not stored.
pub(super) fn fetch(program: &str, arguments: &[String]) -> Result<Credential, Cause> {
    let failure = |problem| Cause::Process {
        program: program.to_owned(),
        problem,
    };
    let mut child = (Command::new(program).args(arguments))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| failure(format!("cannot be started: {error}")))?;
    let output = wait_for_output(&mut child);
    // Both calls fail harmlessly if the program has already ended.
    let _ = child.kill();
    let _ = child.wait();
    let output = output.map_err(|error| failure(format!("failed: {error}")))?;
    parse(&output).map_err(|problem| failure(problem.to_owned()))
}

fn wait_for_output(child: &mut Child) -> io::Result<String> {
    let deadline = Instant::now() + TIMEOUT;
    let timed_out = || io::Error::other(format!("it did not end in {} s", TIMEOUT.as_secs()));
    let stdout = child.stdout.take().expect("standard output is a pipe");
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .spawn(move || sender.send(io::read_to_string(stdout.take(MAX_OUTPUT_BYTES))))?;
    let output = receiver.recv_timeout(TIMEOUT).map_err(|_| timed_out())??;
    while Instant::now() < deadline {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(output),
            Some(status) => return Err(io::Error::other(status.to_string())),
            None => thread::sleep(POLL_INTERVAL),
        }
    }
    Err(timed_out())
}

fn parse(text: &str) -> Result<Credential, &'static str> {
    let output: Output = serde_json::from_str(text).map_err(|_| "did not print a JSON object")?;
    // Other modes are refused. In a mode such as RamRoleArn, the key is meant only for assuming a
    // role, so using it directly would act as the wrong identity.
    let is_mode = |mode: &str| output.mode.eq_ignore_ascii_case(mode);
    if !["", "AK", "StsToken"].into_iter().any(is_mode) {
        return Err("printed a mode other than AK or StsToken");
    }
    if output.access_key_id.is_empty() || output.access_key_secret.is_empty() {
        return Err("printed no access_key_id or no access_key_secret");
    }
    let token = output.sts_token.as_deref().filter(|it| !it.is_empty());
    if is_mode("StsToken") && token.is_none() {
        return Err("printed the mode StsToken and no sts_token");
    }
    let expiration = output.expiration.as_deref().filter(|it| !it.is_empty());
    Ok(Credential {
        expires_at: (expiration.map(str::parse).transpose())
            .map_err(|_| "printed an expiration that is not a time")?,
        ..Credential::new(&output.access_key_id, &output.access_key_secret, token)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(script: &str) -> Result<Credential, String> {
        fetch("sh", &["-c".into(), script.into()]).map_err(|error| error.to_string())
    }

    #[test]
    fn a_printed_token_is_read_with_its_expiry() {
        let credential = run(r#"echo '{"mode": "StsToken", "access_key_id": "STS.a",
            "access_key_secret": "s", "sts_token": "t", "expiration": "2099-01-01T00:00:00Z"}'"#)
        .unwrap();
        assert_eq!(credential.secrets().collect::<Vec<_>>(), ["s", "t"]);
        assert_eq!(credential.expires_at, "2099-01-01T00:00:00Z".parse().ok());
    }

    #[test]
    fn a_failure_is_named_without_quoting_the_output() {
        let key = r#""access_key_id": "a", "access_key_secret": "CANARY""#;
        for (script, expected) in [
            (format!("echo '{{{key}}}'; exit 3"), "exit status: 3"),
            ("echo CANARY".into(), "did not print a JSON object"),
            (
                format!(r#"echo '{{"mode": "RamRoleArn", {key}}}'"#),
                "a mode other than AK or StsToken",
            ),
            (
                format!(r#"echo '{{"mode": "StsToken", {key}}}'"#),
                "no sts_token",
            ),
        ] {
            let error = run(&script).unwrap_err();
            assert!(error.ends_with(expected), "{error}");
            assert!(!error.contains("CANARY"), "{error}");
        }
    }
}

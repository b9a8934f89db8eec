//! A program that is installed in place of the alicloud provider. The tests compile it with rustc.
//!
//! It sends the test its environment and, if it was given an `External` profile, each different
//! output of that profile's command. Then it prints the same text, as a careless provider might,
//! and fails.

use std::io::Write;
use std::net::TcpStream;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

fn main() -> ExitCode {
    let variables = env::vars().filter(|(name, _)| name.starts_with("ALI"));
    let mut lines: Vec<_> = variables.map(|(k, v)| format!("{k}={v}")).collect();
    if let Ok(path) = env::var("ALICLOUD_SHARED_CREDENTIALS_FILE") {
        let profile = fs::read_to_string(path).unwrap();
        let command = profile.split("\"process_command\":\"").nth(1).unwrap();
        let words: Vec<_> = command.split('"').next().unwrap().split(' ').collect();
        let wanted = env::var("ALICLOUD_TEST_TOKENS").map_or(1, |it| it.parse().unwrap());
        let (mut outputs, started) = (Vec::new(), Instant::now());
        while outputs.len() < wanted && started.elapsed() < Duration::from_secs(60) {
            let output = Command::new(words[0]).args(&words[1..]).output().unwrap();
            outputs.push(String::from_utf8(output.stdout).unwrap());
            outputs.dedup();
            thread::sleep(Duration::from_millis(50));
        }
        lines.extend((outputs.iter().zip(1..)).map(|(text, n)| format!("OUTPUT_{n}={text}")));
    }
    if let Ok(path) = env::var("ALIBABA_CLOUD_OIDC_TOKEN_FILE") {
        lines.push(format!("OIDC_FILE_IS_READABLE={}", fs::read(path).is_ok()));
    }
    let mut test = TcpStream::connect(env::var("ALICLOUD_TEST_ADDRESS").unwrap()).unwrap();
    test.write_all(lines.join("\n").as_bytes()).unwrap();
    println!("PRINTED {}", lines.join(" "));
    ExitCode::FAILURE
}

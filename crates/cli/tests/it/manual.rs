//! Checks the manual against the binary.

use std::fs;

use crate::harness::{Rostf, repository};

fn page(name: &str) -> String {
    fs::read_to_string(repository(name)).expect("a page of the manual")
}

#[test]
fn every_command_of_the_tutorial_succeeds() {
    let (rostf, tutorial) = (Rostf::new(), page("docs/tutorial.md"));
    let mut printed = String::new();
    for block in tutorial.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if language != "sh" {
            let (comment, content) = text.split_once('\n').unwrap();
            rostf.write(comment.strip_prefix("# ").unwrap(), content);
            continue;
        }
        for line in text.lines() {
            let (command, status) = line.split_once("    # exit status ").unwrap_or((line, "0"));
            let ran = rostf.line(command.strip_prefix("rostf ").unwrap());
            printed += &ran.exits(status.parse().unwrap()).stdout;
        }
    }

    let moved = rostf.text_of("app/moved.tf");
    assert!(printed.contains(&moved), "{printed}");
    assert!(
        printed.contains("length = 2 -> 3  forces replacement"),
        "{printed}"
    );
    assert!(
        printed.ends_with("Stack demo is DELETE_COMPLETE.\n"),
        "{printed}"
    );
}

#[test]
fn the_reference_names_every_command() {
    let (help, reference) = (
        Rostf::new().line("--help").exits(0).stdout,
        page("docs/commands.md"),
    );
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|name| !["", "help"].contains(name)).collect();

    assert!(names.contains(&"deploy"), "{help}");
    for name in names {
        assert!(
            [" ", "`"]
                .iter()
                .any(|end| reference.contains(&format!("`{name}{end}"))),
            "{name}"
        );
    }
}

#[test]
fn the_readme_lists_every_page_and_no_link_is_broken() {
    let readme = page("README.md");
    for entry in fs::read_dir(repository("docs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if !name.ends_with(".md") {
            continue;
        }
        assert!(readme.contains(&format!("](docs/{name})")), "{name}");
        let text = page(&format!("docs/{name}"));
        let targets = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| target.ends_with(".md")) {
            assert!(
                repository("docs").join(target).exists(),
                "{name} links to {target}"
            );
        }
    }
}

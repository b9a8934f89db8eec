//! A stored state that is damaged, and a state from the engine that cannot be parsed.

use rostf_engine::RunOutcome;

use super::{Damaged, assert_has, b_is_not_saved_before, creation_of};
use crate::model::{StackId, StateOrigin};
use crate::tests::fake_runner::Step;
use crate::tests::on_both_databases;

on_both_databases!(Damaged =>
    nothing_runs_from_an_older_state_until_it_is_pushed_with_force,
    a_state_that_cannot_be_parsed_is_stored_and_blocks_later_operations,
    a_killed_engines_truncated_state_is_kept_and_the_journal_replaces_it,
);

const TRUNCATED: &[u8] = br#"{"version": 4, "resources": [{"#;

/// Checks that only a forced push of `version` makes the stack usable again.
async fn go_back_to(test: &Damaged, stack: StackId, version: u64) {
    let account = test.account();
    let cure = ["the state of stack", "state push --force"];
    assert_has(test.try_update(stack).await.unwrap_err(), &cure);
    assert_has(
        account.delete(stack, <_>::default()).await.unwrap_err(),
        &cure,
    );
    assert_has(test.doctor().await, &["state push --force"]);

    let older = account.pull_state(stack, Some(version)).await.unwrap();
    assert_has(
        account
            .push_state(stack, older.clone(), false)
            .await
            .unwrap_err(),
        &cure,
    );
    account.push_state(stack, older, true).await.unwrap();

    test.runner.take_commands();
    test.update(stack, "c").await;
    assert_eq!(test.runner.take_commands(), ["apply [id-a]"]);
    assert_eq!(test.doctor().await, "");
}

async fn current_version(test: &Damaged, stack: StackId) -> u64 {
    test.account().stack(stack).await.unwrap().state_version
}

async fn nothing_runs_from_an_older_state_until_it_is_pushed_with_force(test: &Damaged) {
    for damage in ["content", "secrets", "deleted", "0", "1", "-1"] {
        let stack = test.create(&format!("web{damage}")).await;
        let older = current_version(test, stack).await;
        test.update(stack, "b").await;
        let row = format!(
            "stack_id = '{stack}' AND version = {}",
            current_version(test, stack).await
        );
        match damage {
            "content" | "secrets" => test.overwrite("states", damage, &row).await,
            "deleted" => test.sql(&format!("DELETE FROM states WHERE {row}")).await,
            number => {
                test.sql(&format!(
                    "UPDATE stacks SET state_version = {number} WHERE id = '{stack}'"
                ))
                .await;
            }
        }
        go_back_to(test, stack, older).await;
    }
}

async fn a_state_that_cannot_be_parsed_is_stored_and_blocks_later_operations(test: &Damaged) {
    let succeeds = Step::Exit(RunOutcome::Succeeded);
    let cases: [(&[u8], _, _); 4] = [
        (br#"{"version": 5}"#, succeeds.clone(), "format version 5"),
        (TRUNCATED, succeeds, "not complete, valid JSON"),
        (
            b"{\"lineage\": \"\xFF\"}",
            Step::Exit(RunOutcome::Failed),
            "valid JSON",
        ),
        (br#"{"version": 5}"#, Step::KillWorker, "format version 5"),
    ];
    for (number, (bytes, end, why)) in cases.into_iter().enumerate() {
        let stack = test.create(&format!("web-{number}")).await;
        let older = current_version(test, stack).await;
        let script = vec![Step::WriteUnparsedState(bytes.into()), end];
        test.run(test.try_update(stack).await.unwrap(), script)
            .await;

        assert_has(
            test.status(stack).await,
            &["UPDATE_FAILED", why, "state pull"],
        );
        assert_eq!(
            test.account().pull_state_file(stack, None).await.unwrap(),
            bytes
        );
        go_back_to(test, stack, older).await;
    }
}

async fn a_killed_engines_truncated_state_is_kept_and_the_journal_replaces_it(test: &Damaged) {
    let end = [
        Step::WriteUnparsedState(TRUNCATED.into()),
        Step::Exit(RunOutcome::Killed),
    ];
    test.runner.push_script(b_is_not_saved_before(end));
    // This is the script of the import.
    let stack = test
        .run(test.queue("web").await, creation_of("b"))
        .await
        .stack;

    assert_eq!(test.stored_ids(stack).await, ["id-a", "id-b"]);
    let kept = &test.account().state_versions(stack).await.unwrap()[0];
    assert_eq!((kept.origin, kept.current), (StateOrigin::Rejected, false));
    let pulled = test
        .account()
        .pull_state_file(stack, Some(kept.version))
        .await;
    assert_eq!(pulled.unwrap(), TRUNCATED);
}

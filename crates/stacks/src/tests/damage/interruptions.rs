//! Operations whose row or working folder is damaged, and operations that panic.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::{Damaged, assert_has, b_is_not_saved_before, creation_of};
use crate::model::{OperationPhase, StackId, StackTarget, StartedOperation};
use crate::store;
use crate::tests::fake_runner::{PanicIn, Step};
use crate::tests::{echo_request, on_both_databases};
use crate::worker::{launch, recover};

on_both_databases!(Damaged =>
    a_damaged_queued_operation_is_ended_and_the_queue_goes_on,
    the_state_of_an_interrupted_apply_is_saved_whatever_else_is_damaged,
    an_unusable_working_folder_affects_only_its_stack,
    a_panic_in_an_apply_fails_it_and_keeps_its_state,
    a_panic_before_the_engine_starts_fails_the_operation_at_once,
    a_panic_during_recovery_does_not_end_the_worker,
);

const EXPIRE_LEASES: &str = "UPDATE operations SET lease_until = 1 WHERE lease_until IS NOT NULL";

fn folder(test: &Damaged, stack: StackId) -> PathBuf {
    test.fixture
        .service
        .context()
        .work_folder()
        .join(stack.to_string())
}

/// Runs recovery until no operation is live and `stack` has no folder. Several attempts may be
/// needed, because a process that another test forks can briefly hold a folder's lock.
async fn recover_stack(test: &Damaged, stack: StackId) {
    let service = &test.fixture.service;
    for _ in 0..1000 {
        recover(service.context()).await.unwrap();
        let workload = service.workload().await.unwrap();
        if workload.running == 0 && !folder(test, stack).exists() {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("the stack was not recovered: {}", test.status(stack).await);
}

/// Starts a creation whose process dies after the engine has saved `a`. Recovery has not run yet.
async fn interrupt_creation(test: &Damaged, name: &str) -> StartedOperation {
    let (service, started) = (test.fixture.service.context(), test.queue(name).await);
    test.runner
        .push_script([creation_of("a"), vec![Step::KillWorker]].concat());
    let db = &mut *service.database().read().await.unwrap();
    let lease = store::lease::claim(db, Duration::from_secs(600))
        .await
        .unwrap();
    launch(service, lease.unwrap(), std::time::Instant::now(), None);
    service.running().all_ended().await;
    started
}

async fn continue_creation(test: &Damaged, stack: StackId) {
    let started = test
        .account()
        .create(StackTarget::Existing(stack), echo_request(""));
    test.run(started.await.unwrap(), Vec::new()).await;
    assert_has(test.status(stack).await, &["CREATE_COMPLETE"]);
}

async fn a_damaged_queued_operation_is_ended_and_the_queue_goes_on(test: &Damaged) {
    for column in [
        "task",
        "kind",
        "phase",
        "revision_id",
        "dispatch",
        "cancel",
        "id",
    ] {
        let StartedOperation { stack, operation } = test.queue(column).await;
        test.sql(&format!(
            "UPDATE operations SET {column} = '?' WHERE id = '{operation}'"
        ))
        .await;
        assert_has(
            test.doctor().await,
            &[&format!("stack {column}"), "`operations`"],
        );

        test.create(&format!("after-{column}")).await;
        // An operation whose id is damaged was claimed, but no worker could load it.
        test.try_sql(EXPIRE_LEASES).await.unwrap();
        recover_stack(test, stack).await;

        assert_has(
            test.status(stack).await,
            &["CREATE_FAILED", &format!("damaged ({column})")],
        );
        continue_creation(test, stack).await;
        assert_eq!(test.doctor().await, "");
    }
}

async fn the_state_of_an_interrupted_apply_is_saved_whatever_else_is_damaged(test: &Damaged) {
    let damage = [
        "UPDATE operations SET phase = '?' WHERE live_stack = 'STACK'",
        "UPDATE operations SET phase = 'complete' WHERE live_stack = 'STACK'",
        "UPDATE operations SET task = '?', account = '?' WHERE live_stack = 'STACK'",
        "UPDATE operations SET id = '?' WHERE live_stack = 'STACK'",
        "DELETE FROM operations WHERE live_stack = 'STACK'",
        "UPDATE stacks SET status = '?' WHERE id = 'STACK'",
        "DELETE FROM revisions WHERE stack_id = 'STACK'",
        "the lease in the folder",
    ];
    for (number, damage) in damage.into_iter().enumerate() {
        let stack = interrupt_creation(test, &format!("web-{number}"))
            .await
            .stack;
        if damage == "the lease in the folder" {
            let link = folder(test, stack).join("lease");
            fs::remove_file(&link).unwrap();
            fs::write(link, "?").unwrap();
        } else {
            test.sql(&damage.replace("STACK", &stack.to_string())).await;
        }
        recover_stack(test, stack).await;

        assert_has(
            format!("{damage}: {}", test.status(stack).await),
            &["CREATE_FAILED"],
        );
        assert_eq!(test.stored_ids(stack).await, ["id-a"], "{damage}");
        continue_creation(test, stack).await;
    }
}

async fn an_unusable_working_folder_affects_only_its_stack(test: &Damaged) {
    let stack = test.create("web").await;
    fs::write(folder(test, stack), "not a folder").unwrap();

    test.create("healthy").await;
    let failed = test
        .fixture
        .work(test.try_update(stack).await.unwrap())
        .await;
    assert_has(failed.reason, &["the working folder", "remove the folder"]);

    fs::remove_file(folder(test, stack)).unwrap();
    test.update(stack, "b").await;
}

async fn a_panic_in_an_apply_fails_it_and_keeps_its_state(test: &Damaged) {
    let script = b_is_not_saved_before([Step::Panic]);
    let stack = test.run(test.queue("web").await, script).await.stack;

    assert_has(
        test.status(stack).await,
        &["CREATE_FAILED", "terraform_data.b (id id-b)"],
    );
    assert_eq!(test.stored_ids(stack).await, ["id-a"]);
    test.create("healthy").await;
}

async fn a_panic_before_the_engine_starts_fails_the_operation_at_once(test: &Damaged) {
    let started = test.queue("web").await;
    test.runner.panic_in(Some(PanicIn::Install));
    let failed = test.fixture.work(started).await;
    test.runner.panic_in(None);

    assert_eq!((failed.phase, failed.epoch), (OperationPhase::Failed, 1));
    assert_has(
        test.status(started.stack).await,
        &["CREATE_FAILED", "internal error"],
    );
    continue_creation(test, started.stack).await;
}

async fn a_panic_during_recovery_does_not_end_the_worker(test: &Damaged) {
    let started = interrupt_creation(test, "web").await;
    test.runner.panic_in(Some(PanicIn::Recover));
    test.sql(EXPIRE_LEASES).await;
    assert_has(test.doctor().await, &["stack web", "stuck"]);

    test.fixture.work(started).await;
    assert_has(test.status(started.stack).await, &["CREATE_FAILED"]);

    test.runner.panic_in(None);
    recover_stack(test, started.stack).await;
    assert_eq!(test.stored_ids(started.stack).await, ["id-a"]);
}

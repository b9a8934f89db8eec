//! The queue and its leases, with the test in the part of a worker that misbehaves.

use std::time::Duration;

use rostf_engine::{Command, RunSettings, Workdir};

use super::conclusion::Ending;
use super::recorder::Recorder;
use super::{Folder, Lease, Transcript, store};
use crate::state::journal::Journal;
use crate::tests::{Bench, new_stack, on_both_databases, saying};
use crate::{Cancel, Error, OperationId, Phase, Started, StateOrigin};

on_both_databases!(
    the_database_refuses_a_second_live_operation,
    the_queue_is_fair_between_accounts,
    a_queued_operation_is_cancelled_at_once,
    lost_preparation_is_retried_and_its_worker_is_fenced,
    a_lost_apply_fails_and_its_late_state_is_adopted,
    a_late_state_is_set_aside_once_the_stack_has_moved_on,
);

async fn claim(bench: &Bench) -> Option<Lease> {
    let db = &mut *bench.service.database().read().await.unwrap();
    Lease::claim(db, Duration::from_secs(600)).await.unwrap()
}

async fn recorder(bench: &Bench, operation: OperationId) -> (Recorder, Transcript) {
    let operation = bench.account.operation(operation).await.unwrap();
    let transcript = Transcript::new(None, Journal::default());
    (
        Recorder::new(bench.account.clone(), operation, &transcript),
        transcript,
    )
}

async fn let_leases_run_out(bench: &Bench) {
    let age = sqlx::query("UPDATE operations SET lease_until = 1 WHERE lease_until IS NOT NULL");
    age.execute(&mut *bench.service.database().read().await.unwrap())
        .await
        .unwrap();
    bench.service.recover().await.unwrap();
}

async fn the_database_refuses_a_second_live_operation(bench: &Bench) {
    let started = bench
        .account
        .create(new_stack("web"), saying(""))
        .await
        .unwrap();
    let stack = bench.account.stack(started.stack).await.unwrap();
    let mut second = bench.account.operation(started.operation).await.unwrap();
    second.id = OperationId::random();

    let mut db = bench.service.database().write().await.unwrap();
    assert!(matches!(
        store::insert(&mut db, &stack, &second).await,
        Err(Error::Busy(_))
    ));
}

async fn the_queue_is_fair_between_accounts(bench: &Bench) {
    let mut queued = Vec::new();
    for (account, name) in [
        (&bench.account, "a"),
        (&bench.account, "b"),
        (&bench.other_account(), "c"),
    ] {
        queued.push(
            account
                .create(new_stack(name), saying(""))
                .await
                .unwrap()
                .operation,
        );
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
    for expected in [0, 2, 1] {
        assert_eq!(claim(bench).await.unwrap().operation, queued[expected]);
    }
    assert_eq!(claim(bench).await, None);
}

async fn a_queued_operation_is_cancelled_at_once(bench: &Bench) {
    let started = bench
        .account
        .create(new_stack("web"), saying(""))
        .await
        .unwrap();
    bench
        .account
        .cancel(started.stack, Cancel::Safe, |_| true)
        .await
        .unwrap();

    assert_eq!(
        bench
            .account
            .stack(started.stack)
            .await
            .unwrap()
            .status
            .to_string(),
        "CREATE_FAILED"
    );
    assert_eq!(claim(bench).await, None);
}

async fn lost_preparation_is_retried_and_its_worker_is_fenced(bench: &Bench) {
    let started = bench
        .account
        .create(new_stack("web"), saying(""))
        .await
        .unwrap();
    claim(bench).await.unwrap();
    let (mut slow_worker, _) = recorder(bench, started.operation).await;

    let_leases_run_out(bench).await;
    assert_eq!(claim(bench).await.unwrap().epoch, 2);
    assert!(matches!(
        slow_worker.begin_applying().await,
        Err(Error::LeaseLost)
    ));

    let_leases_run_out(bench).await;
    assert_eq!(bench.work(started).await.phase, Phase::Complete);
}

/// An apply whose lease runs out, and whose worker's folder then turns up with a finished state.
async fn lose_an_apply(bench: &Bench) -> (Started, impl FnOnce()) {
    let account = &bench.account;
    let started = account
        .create(new_stack("web"), saying("late"))
        .await
        .unwrap();
    let lease = claim(bench).await.unwrap();
    let (mut worker, mut transcript) = recorder(bench, started.operation).await;
    worker.begin_applying().await.unwrap();

    let_leases_run_out(bench).await;
    let stack = account.stack(started.stack).await.unwrap();
    assert_eq!(stack.status.to_string(), "CREATE_FAILED");
    assert_eq!(claim(bench).await, None, "an apply is never started again");
    let finished = worker
        .finish(&mut transcript, &Ending::Applied(Vec::new()))
        .await;
    assert!(matches!(finished, Err(Error::LeaseLost)));

    let deployment = account.replay(&stack, stack.revision).await.unwrap();
    let tools = account
        .toolchain(deployment.compiled(), false, <_>::default(), None, None)
        .await
        .unwrap();
    let work = bench.service.work_folder();
    let turn_up = move || {
        let folder = Folder::create(&work, stack.id).unwrap().unwrap();
        folder.assign(lease).unwrap();
        let mut workdir = Workdir::create(&folder.engine(), &deployment, &tools, None).unwrap();
        let settings = RunSettings {
            sandbox: rostf_engine::SandboxMode::BestEffort,
            ..<_>::default()
        };
        workdir
            .start(
                Command::Apply {
                    replace: Vec::new(),
                },
                &settings,
            )
            .unwrap()
            .finish();
    };
    (started, turn_up)
}

/// Recovers until no folder is left: a process that another test forks can hold a lock briefly.
async fn recover_folders(bench: &Bench) {
    for _ in 0..1000 {
        bench.service.recover().await.unwrap();
        if Folder::list(&bench.service.work_folder())
            .unwrap()
            .is_empty()
        {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("a folder was not recovered");
}

async fn a_lost_apply_fails_and_its_late_state_is_adopted(bench: &Bench) {
    let (started, turn_up) = lose_an_apply(bench).await;
    turn_up();
    recover_folders(bench).await;

    let version = &bench.account.state_versions(started.stack).await.unwrap()[0];
    assert_eq!(
        (version.origin, version.current, version.resources),
        (StateOrigin::Recovered, true, 1)
    );
    let details = bench.account.stack_details(started.stack).await.unwrap();
    assert_eq!(details.stack.status.to_string(), "CREATE_FAILED");
    assert_eq!(details.resources[0].status.to_string(), "CREATE_COMPLETE");
}

async fn a_late_state_is_set_aside_once_the_stack_has_moved_on(bench: &Bench) {
    let (Started { stack, .. }, turn_up) = lose_an_apply(bench).await;
    let continued = bench
        .account
        .create(crate::Target::Existing(stack), saying("new"))
        .await;
    bench.work(continued.unwrap()).await;
    turn_up();
    recover_folders(bench).await;

    let late = &bench.account.state_versions(stack).await.unwrap()[0];
    assert_eq!((late.origin, late.current), (StateOrigin::Rejected, false));
    for (version, said) in [(Some(late.version), "late"), (None, "new")] {
        let state = bench.account.pull_state(stack, version).await.unwrap();
        assert_eq!(state.outputs()["said"].value, said);
    }
}

//! Tests every table through the requests that use it, with a real engine.

use super::{Fixture, echo_request, new_stack};
use crate::model::{
    CancelMode, ChangeSetStage, Error, EventFilter, NewChangeSet, OperationPhase, Page,
    ParameterKind, Region, StackDriftStatus, StackFilter, StackStatus, StackTarget, TagChange,
    Tags,
};

on_both_databases!(
    a_stack_is_created_changed_and_deleted,
    lists_are_filtered_and_paged,
    an_account_cannot_see_the_records_of_another,
    a_stack_name_is_not_taken_for_the_id_of_a_change_set,
);

async fn a_stack_is_created_changed_and_deleted(fixture: &Fixture) {
    let account = &fixture.account;
    let created = account
        .create(new_stack("web"), echo_request("one"))
        .await
        .unwrap();
    let stack = created.stack;
    assert_eq!(fixture.work(created).await.phase, OperationPhase::Complete);
    assert!(!account.logs(created.operation).await.unwrap().is_empty());

    let mut same = echo_request("one");
    same.refuse_unchanged = true;
    assert!(matches!(
        account.update(stack, same).await,
        Err(Error::Unchanged)
    ));

    let new = NewChangeSet::named("next".parse().unwrap());
    let (id, planning) = account
        .create_change_set(StackTarget::Existing(stack), echo_request("two\0"), new)
        .await
        .unwrap();
    fixture.work(planning).await;
    let set = account.change_set(id).await.unwrap();
    assert_eq!(account.changes(&set).await.unwrap().affected().count(), 1);
    fixture
        .work(account.execute_change_set(id).await.unwrap())
        .await;
    assert_eq!(
        account.change_set(id).await.unwrap().stage,
        ChangeSetStage::Executed
    );

    fixture
        .work(account.detect_drift(stack, &[]).await.unwrap())
        .await;
    assert_eq!(
        account
            .latest_drift(stack)
            .await
            .unwrap()
            .unwrap()
            .resources
            .len(),
        1
    );
    let details = account.stack_details(stack).await.unwrap();
    assert_eq!(details.stack.drift_status, StackDriftStatus::InSync);
    assert_eq!(details.outputs[0].value, "two\0");
    assert_eq!(details.resources[0].status.to_string(), "UPDATE_COMPLETE");

    let first = account.pull_state(stack, Some(1)).await.unwrap();
    assert!(matches!(
        account.push_state(stack, first.clone(), false).await,
        Err(Error::Stale(_))
    ));
    let pushed = account.push_state(stack, first, true).await.unwrap();
    assert_eq!(
        account.state_versions(stack).await.unwrap()[0].version,
        pushed
    );

    fixture
        .work(account.delete(stack, <_>::default()).await.unwrap())
        .await;
    let own = EventFilter {
        logical_ids: vec!["web".into()],
        ..<_>::default()
    };
    let events = account.events(stack, &own, Page::FIRST_ITEM).await.unwrap();
    assert_eq!(
        (events.total, &*events.items[0].status),
        (6, "DELETE_COMPLETE")
    );
    assert_eq!(
        account.stack(stack).await.unwrap().status,
        StackStatus::DELETED
    );
    assert!(account.change_sets(stack).await.unwrap().is_empty());
}

async fn lists_are_filtered_and_paged(fixture: &Fixture) {
    let account = &fixture.account;
    let mut ids = Vec::new();
    for name in ["a_1", "ab1", "B"] {
        ids.push(
            account
                .create(new_stack(name), echo_request(""))
                .await
                .unwrap()
                .stack,
        );
    }
    assert!(matches!(
        account.create(new_stack("B"), echo_request("")).await,
        Err(Error::StackExists(..))
    ));
    let tags = Tags::new([("team".into(), "it's".into())]).unwrap();
    account
        .tag_stacks(&ids[1..], &TagChange::Set(tags))
        .await
        .unwrap();

    let listed = async |filter: StackFilter| {
        let stacks = account.stacks(&filter, Page::ALL).await.unwrap().items;
        let mut names: Vec<_> = stacks.iter().map(|stack| stack.name.to_string()).collect();
        names.sort();
        names.join(" ")
    };
    let named = |pattern: &str| StackFilter {
        names: vec![pattern.into()],
        ..<_>::default()
    };
    assert_eq!(listed(named("a_*")).await, "a_1");
    assert_eq!(listed(named("*b*")).await, "B ab1");
    assert_eq!(listed(named("%' OR '1'='1\0")).await, "");
    let tags = vec![("team".into(), Some("it's".into()))];
    assert_eq!(
        listed(StackFilter {
            tags,
            ..named("a*")
        })
        .await,
        "ab1"
    );
    let page = account
        .stacks(
            &<_>::default(),
            Page {
                offset: 2,
                limit: 2,
            },
        )
        .await
        .unwrap();
    assert_eq!((page.items.len(), page.total), (1, 3));
}

async fn an_account_cannot_see_the_records_of_another(fixture: &Fixture) {
    let (other, region) = (fixture.other_account(), Region::default());
    let new = NewChangeSet::named("first".parse().unwrap());
    let (set, started) = fixture
        .account
        .create_change_set(new_stack("web"), echo_request(""), new)
        .await
        .unwrap();
    fixture
        .account
        .put_parameter(&region, "p", ParameterKind::Secret, "v".into())
        .await
        .unwrap();
    assert_eq!(fixture.account.parameters(&region).await.unwrap().len(), 1);
    let stack = started.stack;

    let answers = [
        other.stack_details(stack).await.map(drop),
        other.update(stack, echo_request("")).await.map(drop),
        other.delete(stack, <_>::default()).await.map(drop),
        other
            .cancel(stack, CancelMode::Safe, |_| true)
            .await
            .map(drop),
        other.protect(stack, true).await,
        other.tag_stacks(&[stack], &TagChange::RemoveAll).await,
        other.state_versions(stack).await.map(drop),
        other.logs(started.operation).await.map(drop),
        other.execute_change_set(set).await.map(drop),
        other.delete_change_set(set).await,
        other.parameter(&region, "p", None).await.map(drop),
        other.delete_parameter(&region, "p").await,
    ];
    for (index, answer) in answers.into_iter().enumerate() {
        assert!(
            matches!(answer, Err(Error::NotFound(..))),
            "call {index}: {answer:?}"
        );
    }
    assert_eq!(
        other
            .stacks(&<_>::default(), Page::ALL)
            .await
            .unwrap()
            .total,
        0
    );
    other
        .create(new_stack("web"), echo_request(""))
        .await
        .unwrap();
}

use super::on_both_databases;

async fn a_stack_name_is_not_taken_for_the_id_of_a_change_set(fixture: &Fixture) {
    let account = &fixture.account;
    let plan = async |stack: &str| {
        let new = NewChangeSet::named("first".parse().unwrap());
        let planning = account.create_change_set(new_stack(stack), echo_request("one"), new);
        planning.await.unwrap()
    };
    let (id, planning) = plan("web").await;
    plan(&format!("copy-of-{id}")).await;

    let entry = account.last_change_set_entry(id).await.unwrap().unwrap();
    assert_eq!(entry.subject, planning.stack.to_string());
    assert_eq!(entry.detail, format!("web change set {id}"));
}

//! Retains, imports and updates on the fake runner, which fail or are killed at an exact step.

use rostf_engine::{ChangeAction, RunOutcome, State};
use serde_json::json;

use super::{Scripted, address, b_is_not_saved_before, complete, saved};
use crate::model::{
    CancelMode, ChangeSetId, DeleteRequest, DeployRequest, Import, NewChangeSet, Operation,
    OperationPhase, Planned, Retain, StackId, StackTarget, TagChange, Tags,
};
use crate::store;
use crate::tests::fake_runner::Step;
use crate::tests::{echo_request, new_stack, on_both_databases};

on_both_databases!(Scripted =>
    a_plan_that_destroys_a_retained_object_is_not_applied,
    a_retained_object_in_the_journal_is_not_imported,
    a_retained_object_stays_in_the_state_when_the_deletion_is_killed,
    an_imported_object_is_never_stored_without_its_revision,
    an_unchecked_import_of_version_0_1_is_refused,
    values_tags_and_options_change_together,
    a_change_set_of_version_0_1_keeps_later_tags_and_protection,
);

fn tags(key: &str, value: &str) -> Tags {
    Tags::new([(key.into(), value.into())]).unwrap()
}

/// A request whose value, tag and resource group are all `word`.
fn release(word: &str) -> DeployRequest {
    let mut request = echo_request(word);
    request.tags = Some(tags("release", word));
    request.options.resource_group_id = Some(word.into());
    request
}

impl Scripted {
    /// Creates the release `old` with these resources.
    async fn create_old(&self, stack: &str, names: &[&str]) -> StackId {
        let steps = names.iter().flat_map(|it| saved(ChangeAction::Create, it));
        self.runner.push_script(steps);
        let started = self
            .fixture
            .account
            .create(new_stack(stack), release("old"));
        self.fixture.work(started.await.unwrap()).await.stack
    }

    /// The stack's release. Fails if its value, tag and resource group come from different ones.
    async fn release_of(&self, stack: StackId) -> String {
        let details = self.fixture.account.stack_details(stack).await.unwrap();
        let parameters = serde_json::to_string(&details.summary.parameters).unwrap();
        let word = details.stack.options.resource_group_id.unwrap();
        assert_eq!(details.stack.tags.as_map()["release"], word);
        assert!(
            parameters.contains(&format!("{word:?}")),
            "{word}: {parameters}"
        );
        word
    }

    async fn delete_except(&self, stack: StackId, name: &str) -> Operation {
        let request = DeleteRequest {
            retain: Retain::These(vec![name.into()]),
            ..<_>::default()
        };
        let started = self.fixture.account.delete(stack, request).await.unwrap();
        self.fixture.work(started).await
    }

    /// Plans the release `new`, which imports `b`.
    async fn plan_import(&self, target: StackTarget, with_blocks: bool) -> (ChangeSetId, StackId) {
        self.runner.set_import_blocks(with_blocks);
        let mut action = ChangeAction::Import;
        if !with_blocks {
            self.runner.push_script(saved(ChangeAction::Import, "b"));
            action = ChangeAction::None;
        }
        (self.runner).push_script([Step::Plan(vec![(action, address("b"))])]);
        let mut new = NewChangeSet::named("adopt".parse().unwrap());
        new.imports.push(Import {
            address: address("b"),
            id: "id-b".into(),
        });
        let account = &self.fixture.account;
        let created = account.create_change_set(target, release("new"), new);
        let (id, planning) = created.await.unwrap();
        (id, self.fixture.work(planning).await.stack)
    }

    async fn has_object(&self, stack: StackId, name: &str) -> bool {
        let state = self.fixture.account.pull_state(stack, None).await;
        state.is_ok_and(|state| state.instance(&address(name)).is_some())
    }
}

async fn a_plan_that_destroys_a_retained_object_is_not_applied(test: &Scripted) {
    let stack = test.create_old("web", &["a", "b"]).await;
    let both = ["a", "b"].map(|name| (ChangeAction::Delete, address(name)));
    test.runner.push_script([Step::Plan(both.into())]);

    let reason = test.delete_except(stack, "a").await.reason;

    assert!(
        reason.contains("terraform_data.a would be destroyed"),
        "{reason}"
    );
    assert_eq!(test.runner.take_commands(), ["apply []", "plan [id-b]"]);
    assert_eq!(test.stored_ids(stack).await, ["id-a", "id-b"]);
}

async fn a_retained_object_in_the_journal_is_not_imported(test: &Scripted) {
    (test.runner).push_script(b_is_not_saved_before(Step::KillProcess));
    let stack = test.create().await.stack;
    (test.runner).push_script([Step::Plan(vec![(ChangeAction::Delete, address("a"))])]);
    test.runner.push_script(saved(ChangeAction::Delete, "a"));

    let deletion = test.delete_except(stack, "b").await;

    assert_eq!(deletion.phase, OperationPhase::Complete);
    assert!(deletion.reason.contains("id-b"), "{}", deletion.reason);
    assert_eq!(
        test.runner.take_commands(),
        ["apply []", "plan [id-a]", "apply plan [id-a]"]
    );
}

async fn a_retained_object_stays_in_the_state_when_the_deletion_is_killed(test: &Scripted) {
    for (name, end) in [
        ("engine", Step::Exit(RunOutcome::Killed)),
        ("process", Step::KillProcess),
    ] {
        let stack = test.create_old(name, &["a", "b", "c"]).await;
        (test.runner).push_script([Step::Plan(Vec::new())]);
        (test.runner).push_script([saved(ChangeAction::Delete, "b"), vec![end]].concat());

        test.delete_except(stack, "a").await;

        assert_eq!(test.stored_ids(stack).await, ["id-a", "id-c"], "{name}");
    }
}

async fn an_imported_object_is_never_stored_without_its_revision(test: &Scripted) {
    let account = &test.fixture.account;
    // A real engine prints no event for an import, so the recorder sees only the new state.
    let silent_import = |stack_has_a: bool| {
        let names = ["a", "b"].into_iter().skip(usize::from(!stack_has_a));
        let resources: Vec<_> = names
            .map(|name| {
                json!({
                    "mode": "managed", "type": "terraform_data", "name": name,
                    "provider": "provider[\"terraform.io/builtin/terraform\"]",
                    "instances": [{"attributes": {"id": format!("id-{name}")}}],
                })
            })
            .collect();
        let state = json!({"version": 4, "lineage": "fake", "serial": 9, "resources": resources});
        Step::WriteThisState(State::parse(state.to_string()).unwrap())
    };
    for (with_blocks, exists) in [(true, true), (false, true), (true, false), (false, false)] {
        let (failed, import) = (Step::Exit(RunOutcome::Failed), silent_import(exists));
        let scripts = [
            // The operation is cancelled before a worker claims it.
            Vec::new(),
            vec![failed.clone()],
            vec![Step::KillProcess],
            vec![import.clone(), failed],
            vec![import.clone(), Step::Exit(RunOutcome::Killed)],
            vec![import, Step::KillProcess],
        ];
        for (number, script) in scripts.into_iter().enumerate() {
            let name = format!("s-{with_blocks}-{exists}-{number}");
            let target = match exists {
                true => StackTarget::Existing(test.create_old(&name, &["a"]).await),
                false => new_stack(&name),
            };
            let (set, stack) = test.plan_import(target, with_blocks).await;
            let is_imported = script.len() == 2 || !with_blocks && !script.is_empty();
            let started = account.execute_change_set(set).await.unwrap();
            if script.is_empty() {
                account
                    .cancel(stack, CancelMode::Safe, |_| true)
                    .await
                    .unwrap();
            } else {
                test.runner.push_script(script);
                assert_eq!(
                    test.fixture.work(started).await.phase,
                    OperationPhase::Failed
                );
            }

            assert_eq!(test.has_object(stack, "b").await, is_imported, "{name}");
            let expected = if is_imported || !exists { "new" } else { "old" };
            assert_eq!(test.release_of(stack).await, expected, "{name}");
        }
    }
}

async fn an_unchecked_import_of_version_0_1_is_refused(test: &Scripted) {
    let account = &test.fixture.account;
    let stack = test.create_old("web", &["a"]).await;
    let (id, _) = test.plan_import(StackTarget::Existing(stack), false).await;
    let mut changes = account
        .changes(&account.change_set(id).await.unwrap())
        .await
        .unwrap();
    changes.resources[0].action = ChangeAction::Replace;
    let context = account.context();
    let mut db = context.database().write().await.unwrap();
    let plan = store::change_set::plan(&mut db, context.sealer(), id)
        .await
        .unwrap();
    let planned = Planned {
        change_set: id,
        changes,
        plan,
    };
    store::change_set::save_plan(&mut db, context.sealer(), &planned)
        .await
        .unwrap();
    db.commit().await.unwrap();

    let started = account.execute_change_set(id).await.unwrap();
    let reason = test.fixture.work(started).await.reason;

    assert!(
        reason.contains("terraform_data.b would be replaced"),
        "{reason}"
    );
    assert!(!test.has_object(stack, "b").await);
    assert_eq!(test.release_of(stack).await, "old");
}

async fn values_tags_and_options_change_together(test: &Scripted) {
    let account = &test.fixture.account;
    let (failed, changed) = (
        Step::Exit(RunOutcome::Failed),
        complete(ChangeAction::Update, "a"),
    );
    let cases = [
        (vec![failed.clone()], "old"),
        (vec![Step::KillProcess], "old"),
        (vec![changed.clone(), failed], "new"),
        (vec![changed, Step::KillProcess], "new"),
        (Vec::new(), "new"),
    ];
    for (number, (script, expected)) in cases.into_iter().enumerate() {
        let stack = test.create_old(&format!("s{number}"), &["a"]).await;
        let mut request = release("new");
        request.protected = Some(true);
        test.runner.push_script(script);
        let started = account.update(stack, request).await.unwrap();
        let later = TagChange::Set(tags("later", "yes"));
        account.tag_stacks(&[stack], &later).await.unwrap();
        test.fixture.work(started).await;

        assert_eq!(test.release_of(stack).await, expected, "case {number}");
        let stack = account.stack(stack).await.unwrap();
        assert_eq!(stack.protected, expected == "new", "case {number}");
        assert!(stack.tags.as_map().contains_key("later"), "case {number}");
    }
}

async fn a_change_set_of_version_0_1_keeps_later_tags_and_protection(test: &Scripted) {
    let account = &test.fixture.account;
    let stack = test.create_old("web", &["a"]).await;
    let (id, _) = test.plan_import(StackTarget::Existing(stack), true).await;
    let patch =
        r#"{"options":{"resource_group_id":"new"},"tags":{"release":"new"},"protected":false}"#;
    let mut db = account.context().database().write().await.unwrap();
    let update = sqlx::query("UPDATE change_sets SET amendment = $1").bind(patch);
    update.execute(&mut *db).await.unwrap();
    db.commit().await.unwrap();
    account.protect(stack, true).await.unwrap();
    let later = TagChange::Set(tags("later", "yes"));
    account.tag_stacks(&[stack], &later).await.unwrap();

    test.runner.push_script([]);
    test.fixture
        .work(account.execute_change_set(id).await.unwrap())
        .await;

    assert_eq!(test.release_of(stack).await, "new");
    let stack = account.stack(stack).await.unwrap();
    assert!(stack.protected && stack.tags.as_map().contains_key("later"));
}

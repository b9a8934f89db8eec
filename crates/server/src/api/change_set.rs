//! The actions on change sets.

use rostf_engine::Address;
use rostf_stacks::document::ChangeSetDocument;
use rostf_stacks::{
    Accepted, Account, ChangeSet, ChangeSetKind, Import, Missing, NewChangeSet, Stack,
};
use serde_json::{Map, Value, json};

use super::paging::{Numbered, window};
use super::{Call, merged, stack};
use crate::rpc::{ApiError, Parameters, Reply};

impl Call {
    /// The change set that `ChangeSetId` names, and its stack.
    pub(super) async fn change_set(&self) -> Result<(ChangeSet, Stack), ApiError> {
        let set = self
            .account
            .change_set(self.id("ChangeSetId", Missing::ChangeSet)?)
            .await?;
        let stack = self.stack_of(set.stack, Missing::ChangeSet, set.id).await?;
        Ok((set, stack))
    }
}

pub(super) async fn create(call: Call) -> Reply {
    let accepted = call.once(|account| plan(&call, account)).await?;
    Ok(json!({"ChangeSetId": accepted.change_set, "StackId": accepted.started.stack}))
}

async fn plan(call: &Call, account: Account) -> Result<Accepted, ApiError> {
    use ChangeSetKind::{Create, Import, Update};
    let parameters = &call.parameters;
    let kind = parameters.choice(
        "ChangeSetType",
        &[("UPDATE", Update), ("CREATE", Create), ("IMPORT", Import)],
    )?;
    let mut set = NewChangeSet::named(parameters.parsed("ChangeSetName")?);
    set.description = parameters.text("Description").unwrap_or_default().into();
    set.imports = imports(parameters)?;
    if (kind == Some(Import)) == set.imports.is_empty() {
        return Err(ApiError::invalid(
            "ResourcesToImport and ChangeSetType=IMPORT need each other.",
        ));
    }
    let (target, existing) = stack::target(call).await?;
    match (kind.unwrap_or(Update), existing.map(|stack| stack.status)) {
        (Update, None) => {
            return Err(ApiError::invalid(
                "A new stack needs ChangeSetType=CREATE or IMPORT.",
            ));
        }
        (Update, Some(status)) if status.awaits_creation() => {
            return Err(ApiError::not_supported(format!(
                "The stack is {status}, so it needs ChangeSetType=CREATE."
            )));
        }
        (Create, Some(status)) if !status.awaits_creation() => {
            return Err(ApiError::not_supported(format!(
                "The stack is {status}, so it cannot be created."
            )));
        }
        _ => {}
    }
    let proposal = stack::proposal(call, &target).await?;
    let (id, started) = account.create_change_set(target, proposal, set).await?;
    Ok(Accepted {
        started,
        change_set: Some(id),
    })
}

fn imports(parameters: &Parameters) -> Result<Vec<Import>, ApiError> {
    let import = |item: &String| {
        let field = |name| parameters.required(&format!("{item}.{name}"));
        let address =
            address(field("LogicalResourceId")?, field("ResourceType")?).ok_or_else(|| {
                ApiError::invalid(format!(
                    "{item} does not name one resource of a Terraform type."
                ))
            })?;
        let id = identifier(field("ResourceIdentifier")?).ok_or_else(|| {
            ApiError::invalid(format!(
                r#"{item}.ResourceIdentifier must look like {{"id": "…"}}."#
            ))
        })?;
        Ok(Import { address, id })
    };
    parameters
        .items("ResourcesToImport", 200)?
        .iter()
        .map(import)
        .collect()
}

/// The address of the resource of `kind` whose logical id is `logical`, such as `app["a.b"].vpc`.
/// The address itself will do too.
fn address(logical: &str, kind: &str) -> Option<Address> {
    let fitting = |text: &str| {
        let address: Address = text.parse().ok()?;
        (address.is_managed() && address.resource_type() == kind).then_some(address)
    };
    let (mut is_quoted, mut is_escaped) = (false, false);
    let mut names = logical
        .split(|letter| {
            is_quoted ^= letter == '"' && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            letter == '.' && !is_quoted
        })
        .collect::<Vec<_>>();
    let resource = names.pop()?;
    let modules: String = names
        .iter()
        .flat_map(|&name| ["module.", name, "."])
        .collect();
    fitting(logical).or_else(|| fitting(&format!("{modules}{kind}.{resource}")))
}

/// Terraform imports by one id, so the object must have one entry. Its key does not matter.
fn identifier(json: &str) -> Option<String> {
    let object: Map<String, Value> = serde_json::from_str(json).ok()?;
    object
        .values()
        .next()
        .filter(|_| object.len() == 1)?
        .as_str()
        .map(str::to_owned)
}

pub(super) async fn get(call: Call) -> Reply {
    let (set, stack) = call.change_set().await?;
    let (summary, template) = call.account.proposed(&set).await?;
    let document =
        ChangeSetDocument::new(&set, &stack).detailed(&summary, &call.account.changes(&set).await?);
    let minutes = set.timeout().as_secs().div_ceil(60);
    let mut reply = merged(
        document,
        json!({"TimeoutInMinutes": minutes, "DisableRollback": true}),
    );
    if let Some(log) = stack::log(&call, &call.account.operation(set.planning).await?).await? {
        reply["Log"] = json!(log);
    }
    if call.parameters.flag("ShowTemplate")? {
        reply["TemplateBody"] = template.text.into();
    }
    Ok(reply)
}

pub(super) async fn list(call: Call) -> Reply {
    let parameters = &call.parameters;
    let paging = Numbered::read(parameters)?;
    let (id, names) = (
        parameters.text("ChangeSetId"),
        parameters.list("ChangeSetName", 5)?,
    );
    let (statuses, executions) = (
        parameters.list("Status", 5)?,
        parameters.list("ExecutionStatus", 5)?,
    );
    let stack = call.stack().await?;
    let sets = call.account.change_sets(stack.id).await?;
    let wanted = sets
        .iter()
        .map(|set| ChangeSetDocument::new(set, &stack))
        .filter(|set| {
            id.is_none_or(|id| id == set.change_set_id)
                && (names.is_empty()
                    || names
                        .iter()
                        .any(|name| name_matches(name, &set.change_set_name)))
                && (statuses.is_empty() || statuses.contains(&set.status))
                && (executions.is_empty() || executions.contains(&set.execution_status))
        });
    Ok(paging.reply("ChangeSets", &window(wanted, paging.page()), Clone::clone))
}

/// Matches as the database does for other names: in any case, with `*` for any text.
fn name_matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_ascii_lowercase(), name.to_ascii_lowercase());
    let mut pieces = pattern.split('*');
    let rest = pieces.next().and_then(|first| name.strip_prefix(first));
    let Some(last) = pieces.next_back() else {
        return rest == Some("");
    };
    let rest =
        rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)));
    rest.is_some_and(|rest| rest.ends_with(last))
}

pub(super) async fn execute(call: Call) -> Reply {
    let call = &call;
    let start = |account: Account| async move {
        let (set, _) = call.change_set().await?;
        Ok(account.execute_change_set(set.id).await?.into())
    };
    call.once(start).await?;
    Ok(json!({}))
}

pub(super) async fn delete(call: Call) -> Reply {
    let (set, _) = call.change_set().await?;
    call.account.delete_change_set(set.id).await?;
    Ok(json!({}))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logical_id_and_a_type_make_an_address() {
        let text = |logical, kind| address(logical, kind).map(|address| address.to_string());
        assert_eq!(text("vpc", "a_b").unwrap(), "a_b.vpc");
        assert_eq!(
            text(r#"m[0].n["x.\"y."].vpc[1]"#, "a_b").unwrap(),
            r#"module.m[0].module.n["x.\"y."].a_b.vpc[1]"#
        );
        assert_eq!(text("module.m.a_b.vpc", "a_b").unwrap(), "module.m.a_b.vpc");
        assert_eq!(text("vpc", "data.a_b"), None);
        assert_eq!(text("vpc", "ALIYUN::ECS::VPC"), None);
    }

    #[test]
    fn a_star_in_a_name_is_any_text() {
        for (pattern, matches) in [
            ("Web-1", true),
            ("*", true),
            ("w*1", true),
            ("*b*-*", true),
            ("web", false),
            ("web*b-1", false),
        ] {
            assert_eq!(name_matches(pattern, "web-1"), matches, "{pattern}");
        }
    }
}

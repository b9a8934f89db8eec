//! Checks everything that is stored, and changes nothing.
//!
//! `tables` says what each row must look like, and `rows` compares the rows with that. This file
//! adds the checks of the database file, of the sealed values and of what each stack needs to run.

mod rows;
mod tables;

use std::collections::{BTreeMap, HashMap};

use self::rows::{RowProblem, UNUSED, UnopenedValues};
use self::tables::TABLES;
use super::sealed::SealedValues;
use super::{journal, revision, stack, state};
use crate::database::{Columns, Connection, Dialect, Filter};
use crate::model::{
    AccountName, Error, Finding, Page, Result, Stack, StackId, StackStatus, StoreReport,
};
use crate::secret::Sealer;

/// How many problems are listed for one table of one stack. The others are only counted.
const MAX_LISTED: usize = 10;

const RESTORE: &str = "restore a backup of the database";

/// The problems of each table and stack. The stack is text, so that the order is always the same.
type Problems = BTreeMap<(Option<String>, &'static str), Group>;

#[derive(Default)]
struct Group {
    listed: Vec<RowProblem>,
    unlisted: usize,
}

/// Checks a database that has the newest schema. Other processes may write to it meanwhile.
pub(crate) async fn check(db: &mut Connection, sealer: &Sealer) -> StoreReport {
    let mut report = check_file(db).await;
    let mut unopened = UnopenedValues::new();
    if let Err(error) = open_sealed_values(db, sealer, &mut unopened).await {
        report
            .findings
            .push(cannot_read("the sealed values", &error));
    }
    let mut problems = Problems::new();
    for table in TABLES {
        match rows::scan(db, table, &unopened, |it| {
            add(&mut problems, table.name, it)
        })
        .await
        {
            Ok(count) => report.rows += count,
            Err(error) => {
                let table = format!("the table `{}`", table.name);
                report.findings.push(cannot_read(&table, &error));
            }
        }
    }
    let mut stacks = HashMap::new();
    if let Err(error) = check_stacks(db, sealer, &mut problems, &mut stacks).await {
        report.findings.push(cannot_read("the stacks", &error));
    }
    for ((id, table), group) in problems {
        let stack = id.as_ref().and_then(|id| stacks.get(id));
        report.findings.extend(findings(stack, table, group));
    }
    report
}

/// Runs the database's own check of its file. PostgreSQL has none, but reports a damaged page when
/// the page is read.
pub(crate) async fn check_file(db: &mut Connection) -> StoreReport {
    let mut report = StoreReport::default();
    if Dialect::of(db) == Dialect::Sqlite {
        let check = sqlx::query_scalar::<_, String>("PRAGMA integrity_check(5)");
        let lines = check.fetch_all(db).await;
        let lines = lines.unwrap_or_else(|error| vec![error.to_string()]);
        if lines != ["ok"] {
            report.findings.push(Finding {
                problem: format!("the database file is damaged: {}", lines.join("; ")),
                cure: RESTORE.into(),
                is_error: true,
            });
        }
    }
    report
}

async fn open_sealed_values(
    db: &mut Connection,
    sealer: &Sealer,
    unopened: &mut UnopenedValues,
) -> Result<()> {
    let mut values = SealedValues::default();
    while let Some(batch) = values.next(db).await? {
        for value in batch {
            if sealer.open(&value.label(), &value.sealed).is_err() {
                let row = (value.column.table, value.primary_key());
                unopened.entry(row).or_default().push(value.column.name);
            }
        }
    }
    Ok(())
}

/// Reads what an operation would read for each stack that is not deleted. This finds a record that
/// is missing, or that can be decrypted but not parsed. Adds every stack to `stacks`.
async fn check_stacks(
    db: &mut Connection,
    sealer: &Sealer,
    problems: &mut Problems,
    stacks: &mut HashMap<String, (AccountName, Stack)>,
) -> Result<()> {
    let all = Filter::on("stacks");
    for row in all.rows(db, "id, account", "id", Page::ALL).await? {
        // The scan of the table has already reported a row whose id or account cannot be read.
        let (Ok(id), Ok(owner)) = (row.parsed::<StackId>("id"), row.parsed("account")) else {
            continue;
        };
        let stack = match stack::load(db, &owner, id).await {
            Err(Error::NotFound(..)) => continue,
            stack => stack?,
        };
        if stack.status != StackStatus::DELETED {
            for (table, read) in [
                (
                    "revisions",
                    revision::load(db, sealer, stack.revision).await.map(drop),
                ),
                ("states", state::current(db, sealer, &stack).await.map(drop)),
                ("journal", journal::load(db, sealer, id).await.map(drop)),
            ] {
                add_unless_reported(problems, id, table, read)?;
            }
        }
        stacks.insert(id.to_string(), (owner, stack));
    }
    Ok(())
}

fn add_unless_reported(
    problems: &mut Problems,
    stack: StackId,
    table: &'static str,
    read: Result<()>,
) -> Result<()> {
    let Err(Error::DamagedRecord {
        record,
        cure,
        source,
    }) = read
    else {
        return read;
    };
    let group = problems.get(&(Some(stack.to_string()), table));
    if !group.is_some_and(|group| group.listed.iter().any(|it| it.is_error)) {
        let problem = RowProblem {
            stack: Some(stack),
            problem: format!("{record} cannot be used: {source}"),
            cure: cure.into(),
            is_error: true,
        };
        add(problems, table, problem);
    }
    Ok(())
}

fn add(problems: &mut Problems, table: &'static str, new: RowProblem) {
    let group = (problems.entry((new.stack.map(|id| id.to_string()), table))).or_default();
    group.listed.push(new);
    if group.listed.len() > MAX_LISTED {
        // A warning must never take the place of an error.
        group.listed.sort_by_key(|it| !it.is_error);
        group.listed.pop();
        group.unlisted += 1;
    }
}

fn findings(stack: Option<&(AccountName, Stack)>, table: &str, group: Group) -> Vec<Finding> {
    let is_deleted = stack.is_some_and(|(_, stack)| stack.status == StackStatus::DELETED);
    let subject = stack.map_or(String::new(), |(owner, stack)| {
        let (name, region) = (&stack.name, &stack.region);
        format!("stack {name} (account {owner}, region {region}): ")
    });
    let finding = |RowProblem {
                       problem,
                       cure,
                       is_error,
                       ..
                   }| Finding {
        problem: format!("{subject}{problem}"),
        cure: if is_deleted { UNUSED.into() } else { cure },
        is_error: is_error && !is_deleted,
    };
    let mut all: Vec<_> = group.listed.into_iter().map(finding).collect();
    if group.unlisted > 0 {
        all.push(Finding {
            problem: format!(
                "{subject}{} more problems in the table `{table}`",
                group.unlisted
            ),
            cure: "correct the others, and run `rostf doctor` again".into(),
            is_error: false,
        });
    }
    all
}

fn cannot_read(what: &str, error: &Error) -> Finding {
    Finding {
        problem: format!("cannot check {what}: {error}"),
        cure: format!("correct the other problems and run `rostf doctor` again, or {RESTORE}"),
        is_error: true,
    }
}

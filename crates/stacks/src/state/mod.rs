//! Every version of a stack's Terraform state, sealed. None is ever changed or removed.

pub(crate) mod journal;
mod transfer;

use rostf_engine::{Address, State};
use strum::{Display, EnumString};

use crate::database::{Columns, Connection};
use crate::secret::{Place, Sealer};
use crate::{Error, Mask, Missing, OperationId, Result, Stack, StackId, Timestamp};

/// A value that the engine calls sensitive is hunted in other text only from this length: a
/// sensitive object also holds leaves such as `true` and `admin`.
const SHORTEST_DERIVED_SECRET: usize = 8;

/// How a state version came to be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum StateOrigin {
    /// Copied from a running engine.
    Engine,
    /// Rescued from the folder of an operation that had lost its owner or its lease.
    Recovered,
    Pushed,
    /// Kept for recovery by hand and never in force: it came too late, or was older than the
    /// state that it would have replaced.
    Rejected,
}

/// One stored version of a stack's state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StateVersion {
    /// Counts the stack's versions from 1.
    pub version: u64,
    /// Whether operations start from this one.
    pub current: bool,
    pub lineage: String,
    pub serial: u64,
    pub resources: u64,
    pub origin: StateOrigin,
    pub created_at: Timestamp,
}

/// A state, with the secret values that it holds.
///
/// They travel with it because a state outlives the values that made it: the next update's diff
/// shows the old password, which no current parameter would mask.
#[derive(Clone)]
pub(crate) struct SavedState {
    pub(crate) state: State,
    pub(crate) secrets: Vec<String>,
}

impl SavedState {
    pub(crate) fn new(state: State, known: &Mask) -> Self {
        let secrets = known.found_in(&String::from_utf8_lossy(state.bytes()));
        Self { state, secrets }
    }

    pub(crate) fn mask(&self) -> Mask {
        let derived = derived_secrets(self.state.sensitive_values());
        Mask::of(self.secrets.iter().cloned().chain(derived))
    }
}

/// Those of an engine's `sensitive` values that are worth masking in other text.
pub(crate) fn derived_secrets(
    sensitive: impl IntoIterator<Item = String>,
) -> impl Iterator<Item = String> {
    sensitive
        .into_iter()
        .filter(|value| value.len() >= SHORTEST_DERIVED_SECRET)
}

/// The instances of `saved` that `names` mean. A name is an address or a logical id; without its
/// `[key]` it means every instance.
pub(crate) fn addresses(saved: Option<&SavedState>, names: &[String]) -> Result<Vec<Address>> {
    let instances = saved.map_or(&[][..], |saved| saved.state.instances());
    let mut all = Vec::new();
    for name in names {
        let spelt = |spell: fn(&Address) -> String| -> Vec<Address> {
            let addresses = instances.iter().map(|instance| &instance.address);
            addresses
                .filter(|a| spell(a) == *name || spell(&a.block()) == *name)
                .cloned()
                .collect()
        };
        let by_address = spelt(Address::to_string);
        let found = if by_address.is_empty() {
            spelt(Address::logical_id)
        } else {
            by_address
        };
        let Some(first) = found.first() else {
            return Err(Missing::Resource.named(name));
        };
        if let Some(other) = found.iter().find(|other| other.block() != first.block()) {
            return Err(ambiguous(name, first, other));
        }
        all.extend(found);
    }
    Ok(all)
}

pub(crate) fn ambiguous(name: &str, first: &Address, other: &Address) -> Error {
    Error::Invalid(format!(
        "{name} is the logical id of both {first} and {other}; give the address"
    ))
}

/// Why `new` must not replace `old`, if there is a reason.
pub(crate) fn objection(old: &State, new: &State) -> Option<String> {
    if old.lineage() != new.lineage() {
        let (old_lineage, new_lineage) = (old.lineage(), new.lineage());
        (!old.is_empty()).then(|| format!("its lineage is {new_lineage}, not {old_lineage}"))
    } else {
        let (old, new) = (old.serial(), new.serial());
        (new < old).then(|| format!("its serial is {new}, and the stack is at {old}"))
    }
}

/// The state in force.
pub(crate) async fn current(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &Stack,
) -> Result<Option<SavedState>> {
    load(db, sealer, stack.id, stack.state_version).await
}

async fn load(
    db: &mut Connection,
    sealer: &Sealer,
    stack: StackId,
    version: u64,
) -> Result<Option<SavedState>> {
    let row =
        sqlx::query("SELECT secrets, content FROM states WHERE stack_id = $1 AND version = $2")
            .bind(stack.to_string())
            .bind(version.cast_signed())
            .fetch_optional(db)
            .await?;
    let Some(row) = row else { return Ok(None) };
    let [secrets, content] = places(stack, version);
    let state = State::parse(sealer.open(&content, &row.sealed("content")?)?).map_err(|error| {
        Error::Damaged(format!("state version {version} is unreadable: {error}"))
    })?;
    Ok(Some(SavedState {
        state,
        secrets: sealer.open_json(&secrets, &row.sealed("secrets")?)?,
    }))
}

/// Stores the next version for a locked stack, and puts it in force unless it is `Rejected`.
pub(crate) async fn append(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &mut Stack,
    SavedState { state, secrets }: &SavedState,
    origin: StateOrigin,
    operation: Option<OperationId>,
) -> Result<u64> {
    let next = sqlx::query("SELECT COUNT(*) + 1 AS next FROM states WHERE stack_id = $1");
    let version = next
        .bind(stack.id.to_string())
        .fetch_one(&mut *db)
        .await?
        .count("next")?;
    let [secrets_place, content_place] = places(stack.id, version);
    sqlx::query(
        "INSERT INTO states (stack_id, version, lineage, serial, resources, origin, operation_id,
             created_at, secrets, content)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
    )
    .bind(stack.id.to_string())
    .bind(version.cast_signed())
    .bind(crate::database::storable(state.lineage()))
    .bind(i64::try_from(state.serial()).unwrap_or(i64::MAX))
    .bind(i64::try_from(state.instances().len()).unwrap_or(i64::MAX))
    .bind(origin.to_string())
    .bind(operation.map(|id| id.to_string()))
    .bind(Timestamp::now().millis())
    .bind(sealer.seal_json(&secrets_place, secrets))
    .bind(sealer.seal(&content_place, state.bytes()))
    .execute(&mut *db)
    .await?;
    if origin != StateOrigin::Rejected {
        stack.state_version = version;
        let update = sqlx::query("UPDATE stacks SET state_version = $2 WHERE id = $1");
        update
            .bind(stack.id.to_string())
            .bind(version.cast_signed())
            .execute(db)
            .await?;
    }
    Ok(version)
}

fn places(stack: StackId, version: u64) -> [Place; 2] {
    ["states.secrets", "states.content"].map(|name| Place::new(name, format!("{stack}/{version}")))
}

//! Tags, and the table that holds them for every kind of thing.

mod query;

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

pub use self::query::{Tag, TagFilter};
use crate::database::{Columns, Connection, Filter, Page};
use crate::error::at_most;
use crate::{Account, AccountName, Error, Result, StackId};

const MOST_TAGS: usize = 20;
const LONGEST_TEXT: usize = 128;

/// Tags that keep to ROS's rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tags(BTreeMap<String, String>);

impl Tags {
    /// Checks `pairs` of key and value.
    pub fn new(pairs: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let mut tags = BTreeMap::new();
        for (key, value) in pairs {
            let fault = match () {
                () if key.is_empty() => Some("has an empty key"),
                () if tags.contains_key(&key) => Some("is given twice"),
                () => fault(&key).or_else(|| fault(&value)),
            };
            if let Some(fault) = fault {
                return Err(Error::Invalid(format!("the tag {key:.130?} {fault}")));
            }
            tags.insert(key, value);
        }
        at_most(MOST_TAGS, tags.len(), "tags")?;
        Ok(Self(tags))
    }

    /// The keys and values, by key.
    pub fn as_map(&self) -> &BTreeMap<String, String> {
        &self.0
    }
}

fn fault(text: &str) -> Option<&'static str> {
    if text.chars().count() > LONGEST_TEXT {
        Some("is too long: a key or value has at most 128 characters")
    } else if text.starts_with("aliyun") || text.starts_with("acs:") {
        Some("starts with `aliyun` or `acs:`, which ROS reserves")
    } else if text.contains("http://") || text.contains("https://") {
        Some("contains `http://` or `https://`, which ROS refuses")
    } else if text.contains(char::is_control) {
        Some("contains a control character")
    } else {
        None
    }
}

/// A change to some tags that leaves the others alone.
#[derive(Clone, Debug)]
pub enum TagChange {
    Set(Tags),
    Remove(Vec<String>),
    RemoveAll,
}

/// The kinds of thing that have tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum TagSubject {
    Stack,
    Template,
}

impl TagSubject {
    /// The tags of each of `ids` that has any.
    pub(crate) async fn tags(
        self,
        db: &mut Connection,
        ids: &[String],
    ) -> Result<HashMap<String, Tags>> {
        let mut all = HashMap::<_, Tags>::new();
        // SQLite limits the depth of an expression.
        for ids in ids.chunks(200) {
            let mut filter = Filter::on("tags");
            filter
                .require("subject = ?", &[self.into()])
                .any("subject_id = ?", ids);
            for row in filter
                .rows(db, "subject_id, name, value", "name", Page::ALL)
                .await?
            {
                let tags = all.entry(row.text("subject_id")?).or_default();
                tags.0.insert(row.text("name")?, row.text("value")?);
            }
        }
        Ok(all)
    }

    pub(crate) async fn replace(
        self,
        db: &mut Connection,
        account: &AccountName,
        id: &str,
        tags: &Tags,
    ) -> Result<()> {
        let subject: &str = self.into();
        let clear = sqlx::query("DELETE FROM tags WHERE subject = $1 AND subject_id = $2");
        clear.bind(subject).bind(id).execute(&mut *db).await?;
        for (name, value) in &tags.0 {
            sqlx::query(
                "INSERT INTO tags (subject, subject_id, account, name, value)
                 VALUES ($1, $2, $3, $4, $5)",
            )
            .bind(subject)
            .bind(id)
            .bind(account.as_str())
            .bind(name)
            .bind(value)
            .execute(&mut *db)
            .await?;
        }
        Ok(())
    }
}

impl TagChange {
    pub(crate) fn applied_to(&self, mut tags: Tags) -> Result<Tags> {
        match self {
            Self::Set(new) => tags.0.extend(new.0.clone()),
            Self::Remove(keys) => tags.0.retain(|key, _| !keys.contains(key)),
            Self::RemoveAll => tags.0.clear(),
        }
        at_most(MOST_TAGS, tags.0.len(), "tags")?;
        Ok(tags)
    }
}

impl Account {
    /// Changes the tags of all of `stacks`, or of none. Templates see them at the next update.
    pub async fn tag_stacks(&self, stacks: &[StackId], change: &TagChange) -> Result<()> {
        let mut stacks = stacks.to_vec();
        // Two callers that lock in one order cannot deadlock.
        stacks.sort_by_key(StackId::to_string);
        let mut db = self.database().write().await?;
        for id in stacks {
            let stack = self.lock_stack(&mut db, id).await?;
            stack.require_live("tagged")?;
            self.retag(
                &mut db,
                TagSubject::Stack,
                &id.to_string(),
                stack.tags,
                change,
            )
            .await?;
        }
        Ok(db.commit().await?)
    }

    /// Applies `change` to the `tags` of something that `db` has locked.
    pub(crate) async fn retag(
        &self,
        db: &mut Connection,
        subject: TagSubject,
        id: &str,
        tags: Tags,
        change: &TagChange,
    ) -> Result<()> {
        subject
            .replace(db, self.name(), id, &change.applied_to(tags)?)
            .await?;
        let (verb, keys) = match change {
            TagChange::Set(tags) => ("tag", tags.0.keys().cloned().collect()),
            TagChange::Remove(keys) => ("untag", keys.clone()),
            TagChange::RemoveAll => ("untag", vec!["every tag".into()]),
        };
        let action = format!("{}.{verb}", <&str>::from(subject));
        self.audit(db, &action, id, format!("{:.3000}", keys.join(", ")))
            .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(pairs: &[(&str, &str)]) -> Result<Tags> {
        Tags::new(pairs.iter().map(|&(key, value)| (key.into(), value.into())))
    }

    #[test]
    fn tags_keep_to_the_rules_of_ros() {
        assert!(tags(&[("团队", ""), (&"长".repeat(128), "x")]).is_ok());
        for (bad, cause) in [
            (&[("", "v")][..], "empty key"),
            (&[("a", "1"), ("a", "2")], "twice"),
            (&[("acs:x", "v")], "reserves"),
            (&[("k", "see https://x")], "refuses"),
            (&[("k", "a\0b")], "control"),
            (&[("k", &"v".repeat(129))], "too long"),
        ] {
            let message = tags(bad).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
        assert!(Tags::new((0..21).map(|n| (n.to_string(), String::new()))).is_err());
    }
}

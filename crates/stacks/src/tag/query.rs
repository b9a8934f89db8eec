//! Listing tags, and finding things by them.

use super::TagSubject;
use crate::database::{Columns, Filter};
use crate::{Account, Page, Paged, Region, Result};

/// One tag of one stack or template.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tag {
    pub subject_id: String,
    pub key: String,
    pub value: String,
}

/// Whose tags to list. An empty list lets everything pass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TagFilter {
    pub subject: TagSubject,
    /// Where the stacks are. A template is in no region.
    pub region: Region,
    pub ids: Vec<String>,
    /// Keys that a thing must all have, each with the value if one is given.
    pub tags: Vec<(String, Option<String>)>,
}

impl TagFilter {
    /// Every live stack in `region`, or every template.
    pub fn new(subject: TagSubject, region: Region) -> Self {
        Self {
            subject,
            region,
            ids: Vec::new(),
            tags: Vec::new(),
        }
    }
}

impl Account {
    /// Every tag of the things that pass `wanted`.
    pub async fn tags(&self, wanted: &TagFilter, page: Page) -> Result<Paged<Tag>> {
        let (filter, db) = (self.tag_rows(wanted), &mut *self.database().read().await?);
        let mut items = Vec::new();
        for row in filter.rows(db, "id, name, value", "id, name", page).await? {
            items.push(Tag {
                subject_id: row.text("id")?,
                key: row.text("name")?,
                value: row.text("value")?,
            });
        }
        Ok(Paged {
            items,
            total: filter.total(db).await?,
        })
    }

    /// The keys in use, each once.
    pub async fn tag_keys(&self, wanted: &TagFilter, page: Page) -> Result<Paged<String>> {
        self.tag_rows(wanted)
            .distinct(&mut *self.database().read().await?, "name", page)
            .await
    }

    /// The values that `key` has, each once.
    pub async fn tag_values(
        &self,
        wanted: &TagFilter,
        key: &str,
        page: Page,
    ) -> Result<Paged<String>> {
        let db = &mut *self.database().read().await?;
        self.tag_rows(wanted)
            .require("name = ?", &[key])
            .distinct(db, "value", page)
            .await
    }

    fn tag_rows(&self, wanted: &TagFilter) -> Filter {
        let mut filter = Filter::on("(SELECT subject_id AS id, tags.* FROM tags) AS tagged");
        let account = self.name().as_str();
        filter
            .require(
                "account = ? AND subject = ?",
                &[account, wanted.subject.into()],
            )
            .any("id = ?", &wanted.ids);
        if wanted.subject == TagSubject::Stack {
            filter.require(
                "id IN (SELECT id FROM stacks
                        WHERE account = ? AND region = ? AND live_name IS NOT NULL)",
                &[account, wanted.region.as_str()],
            );
        }
        self.require_tags(&mut filter, wanted.subject, &wanted.tags);
        filter
    }

    /// Narrows `filter` to the rows whose `id` has each key, with its value if one is given.
    pub(crate) fn require_tags(
        &self,
        filter: &mut Filter,
        subject: TagSubject,
        tags: &[(String, Option<String>)],
    ) {
        let (account, subject) = (self.name().as_str(), subject.into());
        for (key, value) in tags {
            match value {
                None => filter.require(
                    "id IN (SELECT subject_id FROM tags
                            WHERE account = ? AND subject = ? AND name = ?)",
                    &[account, subject, key],
                ),
                Some(value) => filter.require(
                    "id IN (SELECT subject_id FROM tags
                            WHERE account = ? AND subject = ? AND name = ? AND value = ?)",
                    &[account, subject, key, value],
                ),
            };
        }
    }
}

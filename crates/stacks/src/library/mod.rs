//! An account's library of templates. Each keeps every version of its text, sealed.

mod store;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::at_most;
use crate::tag::TagSubject;
use crate::{Account, Error, Result, TagChange, Tags, Template, TemplateId, Timestamp};

const MOST_VERSIONS: u32 = 100;

/// A template in the library, without its text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LibraryTemplate {
    pub id: TemplateId,
    /// As in ROS, several templates may have one name.
    pub name: String,
    pub description: String,
    pub latest: TemplateVersion,
    pub resource_group_id: String,
    pub tags: Tags,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// Counts a template's versions. It is written `v1`, `v2` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TemplateVersion(u32);

/// What a template is added with.
#[derive(Clone, Debug)]
pub struct NewTemplate {
    pub name: String,
    pub description: String,
    pub content: Template,
    pub tags: Tags,
    pub resource_group_id: String,
}

/// A change to a template. `None` keeps what is there.
#[derive(Clone, Debug, Default)]
pub struct TemplateChange {
    pub name: Option<String>,
    pub description: Option<String>,
    /// Makes a new version, unless it is the latest one's text.
    pub content: Option<Template>,
}

/// Which templates to list. An empty field lets every template pass.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TemplateFilter {
    /// Names, in which `*` is any text.
    pub names: Vec<String>,
    /// Keys that must all be there, each with the value if one is given.
    pub tags: Vec<(String, Option<String>)>,
}

impl Account {
    /// Adds a template that has no fault.
    pub async fn create_template(&self, new: NewTemplate) -> Result<TemplateId> {
        let now = Timestamp::now();
        let template = LibraryTemplate {
            id: TemplateId::random(),
            name: new.name,
            description: new.description,
            latest: TemplateVersion(1),
            resource_group_id: new.resource_group_id,
            tags: new.tags,
            created_at: now,
            updated_at: now,
        };
        template.check()?;
        self.check_template(&new.content).await?;
        let mut db = self.database().write().await?;
        self.save_template(&mut db, &template).await?;
        self.add_version(&mut db, &template, &new.content.text)
            .await?;
        let id = template.id.to_string();
        TagSubject::Template
            .replace(&mut db, self.name(), &id, &template.tags)
            .await?;
        self.audit(&mut db, "template.create", id, &template.name)
            .await?;
        db.commit().await?;
        Ok(template.id)
    }

    /// Changes a template, and returns its latest version.
    pub async fn update_template(
        &self,
        id: TemplateId,
        change: TemplateChange,
    ) -> Result<TemplateVersion> {
        if let Some(content) = &change.content {
            self.check_template(content).await?;
        }
        let mut db = self.database().write().await?;
        let mut template = self.lock_template(&mut db, id).await?;
        template.name = change.name.unwrap_or(template.name);
        template.description = change.description.unwrap_or(template.description);
        template.updated_at = Timestamp::now();
        template.check()?;
        if let Some(Template { text, .. }) = change.content
            && text != self.version_text(&mut db, id, template.latest).await?
        {
            if template.latest.0 >= MOST_VERSIONS {
                return Err(Error::Quota(format!(
                    "a template has at most {MOST_VERSIONS} versions"
                )));
            }
            template.latest.0 += 1;
            self.add_version(&mut db, &template, &text).await?;
        }
        self.save_template(&mut db, &template).await?;
        let detail = format!("{} {}", template.name, template.latest);
        self.audit(&mut db, "template.update", id, detail).await?;
        db.commit().await?;
        Ok(template.latest)
    }

    /// Deletes a template and its versions. Stacks keep their own copy of its text.
    pub async fn delete_template(&self, id: TemplateId) -> Result<()> {
        let mut db = self.database().write().await?;
        let template = self.lock_template(&mut db, id).await?;
        store::remove(&mut db, id).await?;
        TagSubject::Template
            .replace(&mut db, self.name(), &id.to_string(), &Tags::default())
            .await?;
        self.audit(&mut db, "template.delete", id, template.name)
            .await?;
        Ok(db.commit().await?)
    }

    /// Changes the tags of all of `templates`, or of none.
    pub async fn tag_templates(&self, templates: &[TemplateId], change: &TagChange) -> Result<()> {
        let mut templates = templates.to_vec();
        // Two callers that lock in one order cannot deadlock.
        templates.sort_by_key(TemplateId::to_string);
        let mut db = self.database().write().await?;
        for id in templates {
            let tags = self.lock_template(&mut db, id).await?.tags;
            self.retag(&mut db, TagSubject::Template, &id.to_string(), tags, change)
                .await?;
        }
        Ok(db.commit().await?)
    }
}

impl LibraryTemplate {
    fn check(&self) -> Result<()> {
        if self.name.trim().is_empty() || self.name.contains(char::is_control) {
            return Err(Error::Invalid(
                "a template's name is one line of text, not a blank one".into(),
            ));
        }
        at_most(
            255,
            self.name.chars().count(),
            "characters in a template's name",
        )?;
        at_most(
            256,
            self.description.chars().count(),
            "characters in a description",
        )
    }
}

impl fmt::Display for TemplateVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl FromStr for TemplateVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text
            .strip_prefix('v')
            .and_then(|digits| digits.parse().ok());
        number
            .map(Self)
            .ok_or_else(|| Error::Invalid(format!("{text:?} is not a version such as v1")))
    }
}

//! The `templates` and `template_versions` tables.

use sqlx::AssertSqlSafe;

use super::{LibraryTemplate, TemplateFilter, TemplateVersion};
use crate::database::{Columns, Connection, Dialect, Filter, Row, storable};
use crate::secret::Place;
use crate::tag::TagSubject;
use crate::{Account, Missing, Origin, Page, Paged, Result, Template, TemplateId, Timestamp};

const COLUMNS: &str = "id, name, description, resource_group_id, latest, created_at, updated_at";

impl Account {
    /// The template with this id.
    pub async fn library_template(&self, id: TemplateId) -> Result<LibraryTemplate> {
        self.select_template(&mut *self.database().read().await?, id, "")
            .await
    }

    /// The templates that pass `wanted`, newest first.
    pub async fn library_templates(
        &self,
        wanted: &TemplateFilter,
        page: Page,
    ) -> Result<Paged<LibraryTemplate>> {
        let mut filter = Filter::on("templates");
        filter
            .require("account = ?", &[self.name().as_str()])
            .name_like(&wanted.names);
        self.require_tags(&mut filter, TagSubject::Template, &wanted.tags);
        let db = &mut *self.database().read().await?;
        let rows = filter
            .rows(db, COLUMNS, "created_at DESC, id DESC", page)
            .await?;
        Ok(Paged {
            items: from_rows(db, &rows).await?,
            total: filter.total(db).await?,
        })
    }

    /// A template's versions and when each was made, newest first.
    pub async fn template_versions(
        &self,
        id: TemplateId,
    ) -> Result<Vec<(TemplateVersion, Timestamp)>> {
        let db = &mut *self.database().read().await?;
        self.select_template(db, id, "").await?;
        let mut filter = Filter::on("template_versions");
        filter.require("template_id = ?", &[&id.to_string()]);
        let rows = filter
            .rows(db, "version, created_at", "version DESC", Page::ALL)
            .await?;
        rows.iter()
            .map(|row| Ok((version(row, "version")?, row.time("created_at")?)))
            .collect()
    }

    /// One version of a template, by default the latest, ready to be proposed.
    pub async fn template_text(
        &self,
        id: TemplateId,
        version: Option<TemplateVersion>,
    ) -> Result<Template> {
        let db = &mut *self.database().read().await?;
        let template = self.select_template(db, id, "").await?;
        let version = version.unwrap_or(template.latest);
        let text = self.version_text(db, id, version).await?;
        Ok(Template::new(template.name, text).with_origin(Origin::Library { id, version }))
    }

    /// Reads a template and keeps every other writer from it until `db` commits.
    pub(super) async fn lock_template(
        &self,
        db: &mut Connection,
        id: TemplateId,
    ) -> Result<LibraryTemplate> {
        let lock = Dialect::of(db).for_update();
        self.select_template(db, id, lock).await
    }

    async fn select_template(
        &self,
        db: &mut Connection,
        id: TemplateId,
        lock: &str,
    ) -> Result<LibraryTemplate> {
        let sql = format!("SELECT {COLUMNS} FROM templates WHERE id = $1 AND account = $2 {lock}");
        let query = sqlx::query(AssertSqlSafe(sql))
            .bind(id.to_string())
            .bind(self.name().as_str());
        let rows = query.fetch_all(&mut *db).await?;
        from_rows(db, &rows)
            .await?
            .pop()
            .ok_or_else(|| Missing::Template.named(id))
    }

    pub(super) async fn save_template(
        &self,
        db: &mut Connection,
        template: &LibraryTemplate,
    ) -> Result<()> {
        sqlx::query(
            "INSERT INTO templates (id, account, name, description, resource_group_id, latest,
                                    created_at, updated_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
             ON CONFLICT (id) DO UPDATE
             SET name = $3, description = $4, latest = $6, updated_at = $8",
        )
        .bind(template.id.to_string())
        .bind(self.name().as_str())
        .bind(&template.name)
        .bind(storable(&template.description))
        .bind(storable(&template.resource_group_id))
        .bind(i64::from(template.latest.0))
        .bind(template.created_at.millis())
        .bind(template.updated_at.millis())
        .execute(db)
        .await?;
        Ok(())
    }

    /// Stores `text` as the version that `template` gives as its latest.
    pub(super) async fn add_version(
        &self,
        db: &mut Connection,
        template: &LibraryTemplate,
        text: &str,
    ) -> Result<()> {
        sqlx::query(
            "INSERT INTO template_versions (template_id, version, content, created_at)
             VALUES ($1, $2, $3, $4)",
        )
        .bind(template.id.to_string())
        .bind(i64::from(template.latest.0))
        .bind(
            self.sealer()
                .seal_json(&place(template.id, template.latest), &text),
        )
        .bind(template.updated_at.millis())
        .execute(db)
        .await?;
        Ok(())
    }

    pub(super) async fn version_text(
        &self,
        db: &mut Connection,
        id: TemplateId,
        version: TemplateVersion,
    ) -> Result<String> {
        let query = "SELECT content FROM template_versions WHERE template_id = $1 AND version = $2";
        let query = sqlx::query(query)
            .bind(id.to_string())
            .bind(i64::from(version.0));
        let missing = || Missing::Template.named(format!("{id} of version {version}"));
        let row = query.fetch_optional(db).await?.ok_or_else(missing)?;
        self.sealer()
            .open_json(&place(id, version), &row.sealed("content")?)
    }
}

pub(super) async fn remove(db: &mut Connection, id: TemplateId) -> Result<()> {
    Filter::on("templates")
        .require("id = ?", &[&id.to_string()])
        .delete(db)
        .await
}

async fn from_rows(db: &mut Connection, rows: &[Row]) -> Result<Vec<LibraryTemplate>> {
    let ids = rows
        .iter()
        .map(|row| row.text("id"))
        .collect::<Result<Vec<_>>>()?;
    let mut tags = TagSubject::Template.tags(db, &ids).await?;
    let template = |(row, id): (&Row, &String)| {
        Ok(LibraryTemplate {
            id: row.parsed("id")?,
            name: row.text("name")?,
            description: row.text("description")?,
            latest: version(row, "latest")?,
            resource_group_id: row.text("resource_group_id")?,
            tags: tags.remove(id).unwrap_or_default(),
            created_at: row.time("created_at")?,
            updated_at: row.time("updated_at")?,
        })
    };
    rows.iter().zip(&ids).map(template).collect()
}

fn version(row: &Row, column: &str) -> Result<TemplateVersion> {
    Ok(TemplateVersion(
        row.count(column)?.try_into().unwrap_or(u32::MAX),
    ))
}

fn place(id: TemplateId, version: TemplateVersion) -> Place {
    Place::new("template_versions.content", format!("{id}/{version}"))
}

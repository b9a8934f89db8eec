//! The data for `page.html`, which every page extends: the language, the theme and the user.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;
use rostf_i18n::Language;
use rostf_stacks::{Role, Roles};

use super::assets;
use super::http::{cookie, header};
use super::i18n::Messages;

#[derive(Clone)]
pub(crate) struct Layout {
    pub(crate) messages: &'static Messages,
    pub(crate) theme: &'static str,
    pub(crate) user: Option<User>,
}

#[derive(Clone)]
pub(crate) struct User {
    pub(crate) account: String,
    pub(crate) roles: Roles,
    /// The token against cross-site request forgery (CSRF). Every form includes it.
    pub(crate) csrf: String,
}

impl Layout {
    pub(crate) fn from_headers(headers: &HeaderMap) -> Self {
        let languages = cookie(headers, "rostf_language").or(header(headers, "accept-language"));
        let theme = cookie(headers, "rostf_theme");
        Self {
            messages: Messages::of(Language::preferred(languages.unwrap_or_default())),
            theme: (["light", "dark"].into_iter().find(|it| theme == Some(it))).unwrap_or("auto"),
            user: None,
        }
    }

    pub(crate) fn languages(&self) -> &'static [Messages] {
        Messages::all()
    }

    pub(crate) fn asset(&self, name: &str) -> String {
        format!("/console/assets/{name}?v={}", assets::version())
    }

    pub(crate) fn account(&self) -> &str {
        self.user.as_ref().map_or("", |user| &user.account)
    }

    /// A new random token, with which the server recognises a form that is submitted twice.
    pub(crate) fn form_token(&self) -> String {
        uuid::Uuid::new_v4().to_string()
    }

    pub(crate) fn csrf(&self) -> &str {
        self.user.as_ref().map_or("", |user| &user.csrf)
    }

    /// Whether the user may change at least the stacks that come from the catalogue.
    pub(crate) fn can_write(&self) -> bool {
        self.has_role(Role::Deploy)
    }

    pub(crate) fn can_administer(&self) -> bool {
        self.has_role(Role::Administer)
    }

    pub(crate) fn can_approve(&self) -> bool {
        self.has_role(Role::Approve)
    }

    fn has_role(&self, role: Role) -> bool {
        (self.user.as_ref()).is_some_and(|user| user.roles.contains(role))
    }
}

impl<S: Sync> FromRequestParts<S> for Layout {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::from_headers(&parts.headers))
    }
}

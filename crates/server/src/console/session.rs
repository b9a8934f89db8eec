//! The extractors that authenticate a console request: [`Session`] to read, and [`Submission`] to
//! change something.

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::response::Response;
use rostf_stacks::{Account, Guard, Role, Seen};
use rostf_template::form::Entries;

use super::error::PageError;
use super::extract::FormBody;
use super::html::digest;
use super::http::{cookie, header, is_htmx, redirect};
use super::layout::{Layout, User};
use crate::rpc::RequestId;
use crate::state::ServerState;
use crate::transport::Activity;

pub(crate) const SESSION_COOKIE: &str = "rostf_session";

/// A signed-in user whose access key has not been revoked.
pub(crate) struct Session {
    pub(crate) account: Account,
    pub(crate) layout: Layout,
}

/// A submitted form that has a valid CSRF token, from a user who may change something. The stack
/// service decides what exactly. Its account changes nothing if the form is out of date, or has
/// already acted.
pub(crate) struct Submission {
    pub(crate) session: Session,
    pub(crate) entries: Entries,
    from_htmx: bool,
}

/// Like [`Submission`], but also from a key that may not deploy, such as an approver's.
pub(crate) struct AnyRole(pub(crate) Submission);

impl Session {
    pub(crate) fn require_write(&self) -> Result<(), PageError> {
        (self.layout.can_write().then_some(())).ok_or(PageError::ReadOnly)
    }

    /// For a page that only an administrator can use. `purpose` is the subject of the error's
    /// sentence.
    pub(crate) fn require_administrator(&self, purpose: &str) -> Result<(), PageError> {
        self.require_write()?;
        Ok(self.account.require_role(Role::Administer, purpose)?)
    }

    /// All tabs of a browser share one session, so a sign-in in another tab can replace the account
    /// that a page was `shown` for.
    fn require_account(&self, shown: Option<&str>) -> Result<(), PageError> {
        let current = self.layout.account();
        match shown {
            Some(shown) if shown != current => Err(PageError::OtherAccount(current.to_owned())),
            _ => Ok(()),
        }
    }

    pub(crate) fn require_csrf_token(&self, form: &Entries) -> Result<(), PageError> {
        // Digests are compared, so that the time taken reveals nothing about the token.
        let is_valid =
            form.get("csrf").map(|it| digest([it])) == Some(digest([self.layout.csrf()]));
        is_valid.then_some(()).ok_or(PageError::CrossSite)
    }
}

impl FromRequestParts<ServerState> for Session {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, state: &ServerState) -> Result<Self, PageError> {
        let token = cookie(&parts.headers, SESSION_COOKIE).ok_or(PageError::SignedOut)?;
        let key = state.service().session_key(token).await?;
        let key = key.ok_or(PageError::SignedOut)?;
        if let Some(activity) = parts.extensions.get::<Activity>() {
            activity.record_authentication();
        }
        let request = RequestId::of(&parts.extensions);
        let user = User {
            account: key.account.to_string(),
            roles: key.roles,
            csrf: digest(["csrf/", token]),
        };
        let session = Self {
            account: state.service().account_for_key(&key, request),
            layout: Layout {
                user: Some(user),
                ..Layout::from_headers(&parts.headers)
            },
        };
        session.require_account(header(&parts.headers, "x-rostf-account"))?;
        Ok(session)
    }
}

impl Submission {
    pub(crate) fn text(&self, name: &str) -> &str {
        self.entries.get(name).unwrap_or_default()
    }

    /// The words in all values of `name`, which commas or spaces separate.
    pub(crate) fn words(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        let is_separator = |it: char| it.is_whitespace() || ",，、".contains(it);
        let values = self.entries.all(name).unwrap_or_default();
        let words = values.iter().flat_map(move |text| text.split(is_separator));
        words.filter(|word| !word.is_empty())
    }

    pub(crate) fn account(&self) -> &Account {
        &self.session.account
    }

    pub(crate) fn redirect(&self, path: &str) -> Response {
        redirect(self.from_htmx, path)
    }
}

impl FromRequest<ServerState> for Submission {
    type Rejection = PageError;

    async fn from_request(request: Request, state: &ServerState) -> Result<Self, PageError> {
        let AnyRole(submission) = AnyRole::from_request(request, state).await?;
        submission.session.require_write()?;
        Ok(submission)
    }
}

impl FromRequest<ServerState> for AnyRole {
    type Rejection = PageError;

    async fn from_request(request: Request, state: &ServerState) -> Result<Self, PageError> {
        let (mut parts, body) = request.into_parts();
        let mut session = Session::from_request_parts(&mut parts, state).await?;
        let (from_htmx, url) = (is_htmx(&parts.headers), parts.uri.to_string());
        let body = FormBody::read(Request::from_parts(parts, body)).await?;
        let FormBody(entries) = FormBody::parse(&body)?;
        session.require_account(entries.get("account"))?;
        // A sign-in in another tab has replaced the session of this page. The form's script can then
        // sign in again, and so keep what was typed.
        let ended = |refusal| {
            if from_htmx {
                PageError::SignedOut
            } else {
                refusal
            }
        };
        session.require_csrf_token(&entries).map_err(ended)?;
        let seen = entries.get("seen").map(Seen::parse);
        session.account = session.account.with_guard(Guard {
            seen: seen.map(|it| it.ok_or(PageError::CrossSite)).transpose()?,
            // With other values, the same form is a new request.
            submission: (entries.get("token")).map(|_| digest([url.as_bytes(), &body[..]])),
        });
        Ok(Self(Submission {
            session,
            entries,
            from_htmx,
        }))
    }
}

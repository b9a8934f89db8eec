//! The steps of a sequence: what a user asks for, and what goes wrong meanwhile.

use std::fmt;

use rostf_engine::Address;

use super::fault::Fault;
use super::secrets::secret;
use super::template::TemplateModel;
use crate::model::{DeployRequest, Import, Tags, Template};

pub(super) struct Step {
    pub(super) number: u32,
    /// The name of the stack. It is used again after the stack is deleted.
    pub(super) stack: &'static str,
    pub(super) action: Action,
    pub(super) faults: Vec<Fault>,
    /// Whether the user cancels the operation before a worker has claimed it.
    pub(super) cancel_in_queue: bool,
    pub(super) calls_per_state_write: u8,
}

#[derive(Debug, strum::IntoStaticStr)]
pub(super) enum Action {
    /// Creates, continues or updates the stack.
    Deploy(Request),
    Preview(Request),
    /// Makes a change set.
    Plan(Request),
    /// Executes the change set with this index in the stack's model.
    Execute(usize),
    Destroy,
    /// Deletes the stack, but not the resources with these addresses.
    Retain(Vec<Address>),
    RetainAll,
    DetectDrift,
    /// Pushes the current state without the object that has this id, like `terraform state rm`.
    PushStateWithout(String),
    /// Changes the object with this id outside rostf.
    ChangeManually(String),
    DeleteManually(String),
}

/// A request to deploy. A field that is `None` keeps what the stack has.
#[derive(Clone, Debug)]
pub(super) struct Request {
    pub(super) template: Option<TemplateModel>,
    /// The value of the parameter `release`. It also decides the value of `password`.
    pub(super) release: Option<u32>,
    /// The value of the tag `release`.
    pub(super) tag: Option<u32>,
    pub(super) replace: Option<Address>,
    /// Only a change set can import.
    pub(super) import: Option<Import>,
}

impl Step {
    pub(super) fn without_faults(number: u32, stack: &'static str, action: Action) -> Self {
        Self {
            number,
            stack,
            action,
            faults: Vec::new(),
            cancel_in_queue: false,
            calls_per_state_write: 1,
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. {}: {:?}", self.number, self.stack, self.action)?;
        if self.cancel_in_queue {
            write!(f, "\n     cancelled if it is queued")?;
        }
        if !self.faults.is_empty() {
            let (faults, calls) = (&self.faults, self.calls_per_state_write);
            write!(
                f,
                "\n     {faults:?}, with a state after each {calls} calls"
            )?;
        }
        Ok(())
    }
}

impl Request {
    pub(super) fn to_deploy_request(&self) -> DeployRequest {
        let tags = |tag: u32| Tags::new([("release".into(), tag.to_string())]).unwrap();
        let mut request = DeployRequest {
            template: (self.template.as_ref()).map(|it| Template::new("app.yml", it.text())),
            keep_values: self.release.is_none(),
            tags: self.tag.map(tags),
            replace: self.replace.iter().map(Address::to_string).collect(),
            ..<_>::default()
        };
        if let Some(release) = self.release {
            request.values.set("release", release.to_string());
            (request.values).set("password", secret("password", release / 4));
        }
        request
    }
}

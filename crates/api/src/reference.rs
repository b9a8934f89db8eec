//! Typed references to the stacks and change sets that requests are about.

use std::str::FromStr;

use rostf_stacks::document::{ChangeSetDocument, StackDocument};
use rostf_stacks::{
    ActionProgress, ChangeSetId, DeployAction, Region, StackId, StackName, StackStatus,
};

use crate::error::{Error, Result};

/// An existing stack. The ROS API requires the region together with the id. The name is for
/// messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackRef {
    pub id: StackId,
    pub name: StackName,
    pub region: Region,
}

/// An existing change set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangeSetRef {
    pub id: ChangeSetId,
    pub stack: StackRef,
}

/// The stack that a template is deployed to.
#[derive(Clone, Debug)]
pub enum DeployTarget {
    New {
        name: StackName,
        region: Region,
    },
    Existing {
        stack: StackRef,
        status: StackStatus,
    },
}

impl DeployTarget {
    pub fn existing(document: &StackDocument) -> Result<Self> {
        Ok(Self::Existing {
            stack: document.try_into()?,
            status: parse(&document.status)?,
        })
    }

    /// Whether a deployment creates the stack, continues its creation, or updates it.
    pub fn action(&self) -> DeployAction {
        DeployAction::for_status(match self {
            Self::New { .. } => None,
            Self::Existing { status, .. } => Some(*status),
        })
    }

    /// Whether the stack exists and its last change completed.
    pub fn is_complete(&self) -> bool {
        matches!(self, Self::Existing { status, .. } if status.progress() == Some(ActionProgress::Complete))
    }

    /// The stack, if it exists.
    pub fn stack(&self) -> Option<&StackRef> {
        match self {
            Self::New { .. } => None,
            Self::Existing { stack, .. } => Some(stack),
        }
    }

    pub fn region(&self) -> &Region {
        match self {
            Self::New { region, .. } => region,
            Self::Existing { stack, .. } => &stack.region,
        }
    }

    pub(crate) fn name(&self) -> &StackName {
        match self {
            Self::New { name, .. } => name,
            Self::Existing { stack, .. } => &stack.name,
        }
    }

    /// The reference to this stack, once a request has returned its id.
    pub(crate) fn with_id(&self, id: StackId) -> StackRef {
        StackRef {
            id,
            name: self.name().clone(),
            region: self.region().clone(),
        }
    }
}

impl TryFrom<&StackDocument> for StackRef {
    type Error = Error;

    fn try_from(document: &StackDocument) -> Result<Self> {
        Ok(Self {
            id: parse(&document.stack_id)?,
            name: parse(&document.stack_name)?,
            region: parse(&document.region_id)?,
        })
    }
}

impl TryFrom<&ChangeSetDocument> for ChangeSetRef {
    type Error = Error;

    fn try_from(document: &ChangeSetDocument) -> Result<Self> {
        Ok(Self {
            id: parse(&document.change_set_id)?,
            stack: StackRef {
                id: parse(&document.stack_id)?,
                name: parse(&document.stack_name)?,
                region: parse(&document.region_id)?,
            },
        })
    }
}

/// Parses a field of a document.
pub(crate) fn parse<T: FromStr<Err = rostf_stacks::Error>>(field: &str) -> Result<T> {
    field.parse().map_err(Error::InvalidDocument)
}

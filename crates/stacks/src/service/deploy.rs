//! Checking templates, and creating, updating and deleting stacks.

use rostf_template::{Compiled, StackIdentity};

use super::handles::Account;
use crate::admission::{
    delete_stack, dry_run, preview, set_protection, start_apply, validate_with_engine,
};
use crate::inputs::stack_identity;
use crate::model::{
    DeleteRequest, DeployAction, DeployRequest, Preview, Region, Result, Stack, StackAction,
    StackId, StackTarget, StartedOperation, Template, Validation, ValidationLevel,
};

impl Account {
    /// Creates, continues or updates a stack, as [`DeployAction`] decides.
    pub async fn deploy(
        &self,
        target: StackTarget,
        request: DeployRequest,
    ) -> Result<StartedOperation> {
        let status = match target {
            StackTarget::Existing(id) => Some(self.stack(id).await?.status),
            StackTarget::New { .. } => None,
        };
        let action = DeployAction::for_status(status);
        start_apply(self.context(), target, request, action).await
    }

    /// Creates a new stack, or continues the failed creation of an existing one.
    pub async fn create(
        &self,
        target: StackTarget,
        request: DeployRequest,
    ) -> Result<StartedOperation> {
        start_apply(self.context(), target, request, DeployAction::Create).await
    }

    /// Updates a stack in place, without showing a plan first.
    pub async fn update(&self, stack: StackId, request: DeployRequest) -> Result<StartedOperation> {
        let target = StackTarget::Existing(stack);
        start_apply(self.context(), target, request, DeployAction::Update).await
    }

    /// Makes all the checks of a continued creation (for [`StackAction::Create`]) or of an update,
    /// but changes nothing. Returns the template that would run.
    pub async fn dry_run(
        &self,
        stack: StackId,
        request: DeployRequest,
        action: StackAction,
    ) -> Result<Compiled> {
        dry_run(self.context(), stack, request, action).await
    }

    /// Starts to delete a stack and those of its resources that are not retained.
    pub async fn delete(
        &self,
        stack: StackId,
        deletion: DeleteRequest,
    ) -> Result<StartedOperation> {
        delete_stack(self.context(), stack, deletion).await
    }

    /// Turns deletion protection on or off.
    pub async fn protect(&self, stack: StackId, protected: bool) -> Result<()> {
        set_protection(self.context(), stack, protected).await
    }

    /// Makes a plan for `request` in this process, and waits for the result.
    pub async fn preview(&self, target: StackTarget, request: DeployRequest) -> Result<Preview> {
        preview(self.context(), target, request).await
    }

    /// Checks a template against the operator's policy.
    pub async fn check_template(&self, template: &Template) -> Result<Compiled> {
        template
            .compile(&self.service().settings().install.policy)
            .await
    }

    /// The pseudo parameters of `stack`. With `None`, they are those of a future stack in `region`,
    /// with an empty name and id.
    pub fn identity(&self, region: &Region, stack: Option<&Stack>) -> StackIdentity {
        stack_identity(self.context(), region, stack)
    }

    /// Validates `template` with its providers, and installs the providers if necessary. The engine
    /// gets no credentials.
    pub async fn validate_with_engine(
        &self,
        template: &Compiled,
        level: ValidationLevel,
    ) -> Result<Validation> {
        validate_with_engine(self.context(), template, level).await
    }
}

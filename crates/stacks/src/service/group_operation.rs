//! Starting, reading, stopping and carrying on the operations of stack groups.

use std::convert::Infallible;

use super::handles::Account;
use crate::groups::{drive_operations, start_operation, stop_operation};
use crate::model::{
    CancelMode, EntityKind, Error, GroupOperation, GroupOperationDetails, GroupOperationId,
    GroupOperationOptions, GroupRequest, InstancePhase, InstanceResult, Page, Paged, Result, Role,
    StackGroupId,
};
use crate::store;
use crate::worker::monitor_operations;

impl Account {
    /// Starts an operation on a group. Workers carry it on. In a process without a queue, call
    /// [`Self::drive_group_operation`] next.
    pub async fn start_group_operation(
        &self,
        group: StackGroupId,
        request: GroupRequest,
        options: GroupOperationOptions,
    ) -> Result<GroupOperationId> {
        self.context().require(Role::Administer)?;
        start_operation(self.context(), group, request, options).await
    }

    /// Carries on an operation in this process, for as long as the future is polled. The instances
    /// of an operation that a server has accepted are left to its workers.
    pub async fn drive_group_operation(&self, operation: &GroupOperation) -> Infallible {
        let service = self.context().service();
        tokio::select! {
            never = drive_operations(service, Some(operation.id)) => never,
            never = monitor_operations(service) => never,
        }
    }

    /// Lets no further instance of an operation start. With `cancel`, the stack operations that it
    /// is running are cancelled too, in the accounts whose grant has not ended. The others finish.
    pub async fn stop_group_operation(
        &self,
        id: GroupOperationId,
        cancel: Option<CancelMode>,
    ) -> Result<()> {
        self.context().require(Role::Administer)?;
        for result in stop_operation(self.context(), id).await? {
            match self.stop_instance(&result, cancel).await {
                // The request, the operation or the grant has ended meanwhile.
                Ok(()) | Err(Error::NotApplicable(_) | Error::NotGranted(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Withdraws a stopped instance's request for approval, or cancels a running instance.
    async fn stop_instance(
        &self,
        result: &InstanceResult,
        cancel: Option<CancelMode>,
    ) -> Result<()> {
        let target = self.service().account(result.target.account.name.clone());
        // The guard of a form allows one change, and that was to stop the operation.
        let target =
            (target.with_caller(self.context().caller().clone())).with_guard(<_>::default());
        match (
            result.phase,
            result.approval,
            result.stack_operation.zip(cancel),
        ) {
            (InstancePhase::Stopped, Some(id), _) => target.withdraw_approval(id).await.map(drop),
            (InstancePhase::Running, _, Some((id, mode))) => {
                let account = &result.target.account;
                self.context()
                    .require_grant(&mut *self.database().read().await?, account)
                    .await?;
                let stack = target.operation(id).await?.stack;
                target.cancel_by_id(stack, id, mode).await
            }
            _ => Ok(()),
        }
    }

    /// The group's operation with this id.
    pub async fn group_operation(&self, id: GroupOperationId) -> Result<GroupOperation> {
        let db = &mut *self.database().read().await?;
        let operation = store::group_operation::load(db, id).await?;
        match operation.owner == *self.name() {
            true => Ok(operation),
            false => Err(EntityKind::GroupOperation.named(id)),
        }
    }

    /// A group's operation with all of its results.
    pub async fn group_operation_details(
        &self,
        id: GroupOperationId,
    ) -> Result<GroupOperationDetails> {
        // The operation is read first. If it had ended by then, its results are final.
        let operation = self.group_operation(id).await?;
        let db = &mut *self.database().read().await?;
        let results = store::instance_result::list(db, id).await?;
        Ok(GroupOperationDetails { operation, results })
    }

    /// Some results of a group's operation, in the order in which its instances run.
    pub async fn group_operation_results(
        &self,
        id: GroupOperationId,
        page: Page,
    ) -> Result<Paged<InstanceResult>> {
        self.group_operation(id).await?;
        store::instance_result::page(&mut *self.database().read().await?, id, page).await
    }

    /// A group's operations, newest first.
    pub async fn group_operations(
        &self,
        group: StackGroupId,
        page: Page,
    ) -> Result<Paged<GroupOperation>> {
        self.group(group).await?;
        store::group_operation::list(&mut *self.database().read().await?, group, page).await
    }

    /// A group's latest drift detection, which may not have ended.
    pub async fn latest_group_drift(
        &self,
        group: StackGroupId,
    ) -> Result<Option<GroupOperationDetails>> {
        let latest =
            store::group_operation::latest_drift(&mut *self.database().read().await?, group)
                .await?;
        match latest {
            Some(operation) => Ok(Some(self.group_operation_details(operation.id).await?)),
            None => Ok(None),
        }
    }
}

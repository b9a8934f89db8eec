### The messages of `rostf-stacks`.

## Records that do not exist, or exist already

not-found = there is no { MESSAGE($kind) } { $name }
part-stack = stack
part-change-set = change set
part-drift-detection = drift detection
part-operation = operation
part-stored-parameter = stored parameter
part-template = template
part-access-key = access key
part-approval-request = request for approval
part-stack-group = stack group
part-stack-instance = stack instance
part-group-operation = stack group operation
part-webhook = webhook
# Composed
not-found-group = there is no stack group { $name } in { $region }
# Composed
not-found-stored-parameter = there is no stored parameter { $name } in { $region }
# Composed
not-found-instance = there is no stack instance of account { $account } in { $region }
# Composed
not-found-instance-of-account = there is no stack instance of account { $account } in the selected regions
# Composed
not-found-instance-in-region = there is no stack instance in { $region } of the selected accounts
# Composed
not-found-grant = there is no grant to { $account }
# Composed
not-found-revision = there is no revision { $number } of stack { $stack }
# Composed
not-found-state = there is no state in stack { $stack }
# Composed
not-found-state-version = there is no state version { $version } in stack { $stack }
# Composed
not-found-draft = there is no template { $id } with a draft
# Composed
not-found-own-template = there is no template { $id } that this account owns
# Composed
not-found-template-version = there is no template { $id } of version { $version }
stack-exists = a stack named { $name } already exists in { $region }
stack-name-ambiguous = there is a stack named { $name } in each of { $regions }; give the region
change-set-exists = the stack already has a change set named { $name }
group-exists = a stack group named { $name } already exists in { $region }

## Names, ids and tags

name-invalid = { MESSAGE($noun) } has 1 to { $length } ASCII letters, digits, `-` and `_`, and starts with a letter or digit
part-stack-name = a stack name
part-change-set-name = a change set name
part-group-name = a stack group name
part-webhook-name = a webhook name
part-a-region = a region
part-account-name = an account name
part-key-name = a key name
id-not-uuid = { $text } is not a UUID
id-not-stack-status = { $text } is not a stack status
id-not-resource-status = { $text } is not a resource status
id-not-revision = { $text } is not a revision's number, such as 3
id-not-template-version = { $text } is not a version such as v1
id-not-account = `{ $text }` is not an account's id or name
id-not-region = `{ $text }` is not a region ID
id-not-stack-arn = a stack's ARN has the form acs:ros:REGION:ACCOUNT:stack/ID
id-logical-ambiguous = { $name } is the logical id of both { $first } and { $other }; give the address
client-token-invalid = a client token has 1 to 64 ASCII letters, digits, `-` and `_`
client-token-reused = the client token was used for a request with other parameters
# Composed
tag-invalid = the tag "{ $key }" { MESSAGE($problem) }
part-tag-empty-key = has an empty key
part-tag-repeated = is given twice
part-tag-too-long = is too long: a key or value has at most 128 characters
part-tag-reserved = starts with `aliyun` or `acs:`, which ROS reserves
part-tag-url = contains `http://` or `https://`, which ROS refuses
part-tag-control = contains a control character

## Limits

limit-exceeded = the limit is { $limit } { MESSAGE($things) }, and this has { $count }
part-limit-description-bytes = bytes in a description
part-limit-description = characters in a description
part-limit-comment = characters in a comment
part-limit-template-name = characters in a template's name
part-limit-change-sets = change sets on a stack
part-limit-imports = stacks to import
# Composed
limit-values = the limit is { $limit } values, and this has { $count }
# Composed
limit-overrides = the limit is { $limit } overrides, and this has { $count }
# Composed
limit-tags = the limit is { $limit } tags, and this has { $count }
# Composed
limit-accounts = the limit is { $limit } accounts, and this has { $count }
# Composed
limit-regions = the limit is { $limit } regions, and this has { $count }

## Roles

role-read-only = { MESSAGE($purpose) } needs a read-write key, and this one is read-only
role-missing = { MESSAGE($purpose) } needs a key with the role { $role }, and this key has only { EITHER($roles) }
# Composed
role-read-only-plain = this needs a read-write key, and this one is read-only
# Composed
role-missing-plain = this needs a key with the role { $role }, and this key has only { EITHER($roles) }
part-purpose-outside-catalogue = the template of stack { $stack } is not from the catalogue, so this
part-purpose-template = a template that is not in the catalogue
part-purpose-move = moving a stack to another resource group
part-purpose-ram-role = choosing a RAM role
part-purpose-import = an import
part-purpose-secret-output = taking a secret output
part-purpose-force = forcing a deletion
part-purpose-keys = listing keys
part-purpose-audit = reading the audit log
role-operator-makes-keys = only the operator can make keys

## Requests for a stack

stack-refused = the template or its values were refused
stack-busy = another operation is running on stack { $stack }; wait for it or cancel it
stack-wrong-status = stack { $stack } is { $status }, so it cannot be { MESSAGE($wanted) }
part-wanted-continued = continued
part-wanted-updated = updated
part-wanted-imported-into = imported into
part-wanted-deleted = deleted
part-wanted-finished = finished
part-wanted-protected = protected
part-wanted-moved = moved
part-wanted-tagged = tagged
part-wanted-drift = checked for drift
part-wanted-state = given a state
part-wanted-group = imported into a group
part-wanted-executed = executed
stack-protected = stack { $stack } is protected from deletion
stack-in-use = stack { $stack } is not deleted, because its outputs are used by { $users }
stack-simulated = stack { $stack } is simulated, and can never become a real one
stack-real = stack { $stack } is real, so a simulation cannot act on it
stack-unchanged = the template, values and tags are the same as before
stack-changed-meanwhile = stack { $stack } changed during the request; retry
stack-page-outdated = the page is out of date, because of a later { $action } by { $actor }
stack-needs-template = a new stack needs a template
stack-idle = nothing is running on stack { $stack }
stack-runs-other-kind = stack { $stack } is running a { MESSAGE($kind) } operation
stack-runs-other-operation = operation { $id } is not running on stack { $stack }
stack-wrong-cloud-account = the stack's resources are in Alibaba Cloud account { $expected }, but the credential from { EITHER($origin) } belongs to account { $actual }; use a credential of account { $wanted }
rollback-new-stack = a new stack has no revision to roll back to
rollback-with-inputs = a rollback takes its template, values and versions from the revision, so the request cannot give, keep or upgrade any
rollback-no-revision = stack { $stack } has no earlier revision that completed with another template or other values
schedule-interval = the interval of a drift schedule is from 1 minute to 30 days

## Change sets

change-set-wrong-status = change set { $name } is { $status } and { $execution }, so it cannot be { MESSAGE($wanted) }
change-set-stale = change set { $name } is stale: stack { $stack } has changed since it was planned
change-set-stale-tags = change set { $name } is stale, because stack { $stack } was tagged after it was planned: { CAUSE($cause) }
import-with-replace = an import cannot replace resources; import first, and replace them in an update
import-refused = { $address } cannot be imported, because { MESSAGE($problem) }
part-import-data-source = it is a data source
part-import-empty-id = its id is empty
part-import-repeated = it is given twice

## The outputs of other stacks

reference-form = an output is written as STACK.OUTPUT, or as REGION/STACK.OUTPUT
reference-refused = parameter `{ $parameter }` cannot take the output { $reference }: { EITHER($problem) }
reference-source-deleted = the output { $reference } cannot be used, because its stack is now { $status }
part-reference-no-parameter = the template has no such parameter
# Composed
part-reference-similar-parameter = the template has no such parameter; did you mean `{ $name }`?
part-reference-no-output = the stack has no such output
# Composed
part-reference-similar-output = the stack has no such output; did you mean `{ $name }`?
part-reference-has-value = it is also given a value
part-reference-output-failed = the output has no value: { CAUSE($cause) }
part-reference-no-stack = there is no such stack in { $region }
part-reference-status = the stack is { $status }
part-reference-simulated = one of the two stacks is simulated, and the other is real
part-reference-cycle = stack { $stack } would then depend on itself
part-reference-not-in-state = the stack's state has no value for it

## State pushes

push-refused = the state was not pushed, because { MESSAGE($conflict) }; pushing it requires force
part-push-empty = it is empty, and the stack has { $count } resources
part-push-differs = it differs from the stack's state of the same serial, { $serial }
part-push-lineage = its lineage is { $new }, not { $old }
part-push-serial = its serial is { $new }, and the stack is at { $old }
# Composed
push-real-resources = the state has real resources, and stack { $stack } is simulated
# Composed
push-simulated-resources = the state has simulated resources, and stack { $stack } is real

## Approvals

approval-needs-change-set = this account requires approval, so stack { $stack } can only be deployed with a change set; create one, and execute it to ask for approval
approval-awaited = the change to stack { $stack } waits for approval by another key, as request { $id }; nothing was changed, and the same request will succeed once it is approved
approval-rejected = the change to stack { $stack } (request { $id }) was rejected by { $approver }: { $comment }
approval-too-many = a stack has at most { $limit } open requests for approval; withdraw one
approval-no-approver = no key of this account has the role approve; ask the operator for one first
approval-not-lowered = the requirement of approval is `{ $requirement }`, and only the operator can lower it
approval-needs-comment = a rejection needs a comment that says why
approval-already-rejected = request { $id } was rejected; it must be withdrawn and made again
approval-ended = request { $id } is { $status }, and no longer open
approval-own-change = this change comes from { $author }, so someone else must approve it

## What a request for approval shows

# Composed
summary-change-set-counts = change set { $name } ({ MESSAGE($counts) })
summary-change-set = change set { $name }
summary-deletion = deletion
# Composed
summary-deletion-counts = deletion ({ MESSAGE($counts) })
summary-abandonment = abandonment
# Composed
summary-abandonment-counts = abandonment ({ MESSAGE($counts) })
summary-state-push = state push
# Composed
summary-state-push-counts = state push ({ MESSAGE($counts) })
# Composed
part-summary-add = { $count } to add
# Composed
part-summary-change = { $count } to change
# Composed
part-summary-modify = { $count } to modify
# Composed
part-summary-replace = { $count } to replace
# Composed
part-summary-destroy = { $count } to destroy
# Composed
part-summary-retain = { $count } to retain
# Composed
part-summary-import = { $count } to import
# Composed
part-summary-forget = { $count } to forget
# Composed
part-summary-move = { $count } to move
# Composed
summary-library-template = library template { $id } { $version }, sha256 { $digest }
# Composed
summary-other-template = not from a library, sha256 { $digest }

## The template library

library-name-invalid = a template's name must be one line of text, and not blank
library-last-version = a template has no version after { $version }
library-too-many-versions = a template has at most { $limit } versions
library-versions-shared = { CAUSE($limit) }, and every earlier version is shared
library-share-with-owner = account { $account } owns the template, so it cannot be shared with that account
library-too-many-shares = a template is shared with at most { $limit } accounts

## Live choices and OOS

choices-too-many-calls = { $count } calls to the cloud are running already
choices-no-thread = cannot start a thread: { $cause }
oos-endpoint-invalid = oos.endpoint is not a URL: { $cause }
oos-unreadable = cannot read { EITHER($reference) } from OOS: { CAUSE($cause) }
oos-entry-lost = parameter `{ $parameter }` names an OOS entry that no longer exists or no longer fits the variable; store the value that the stack was deployed with, and try again

## Requests for a stack group

group-busy = another operation is running on stack group { $group }; wait for it or stop it
group-not-empty = stack group { $group } still has instances; delete them first
group-not-granted = account { $account } has not granted the right to deploy this account's stack groups to it
group-too-many = an account has at most { $limit } stack groups in a region
group-too-many-instances = a stack group has at most { $limit } instances
group-too-many-grants = an account grants the right to at most { $limit } others
group-source-has-references = stack { $stack } takes values from the outputs of other stacks, which a group cannot do
# Composed
group-real = stack group { $group } is real, and this process changes only simulated groups
# Composed
group-simulated = stack group { $group } is simulated, and this process changes only real groups
group-no-import = name at least one stack to import
group-no-target = name at least one account and one region
# Composed
group-instance-exists = a group has only one instance of account { $account } in { $region }
# Composed
group-stack-taken = the stack of account { $account } in { $region } belongs to a group already
group-account-ambiguous = { $text } is both account { $first } and account { $second }; give the account's name
group-operation-ended = operation { $id } is { $status }, so it cannot be stopped
group-rollout-range = { MESSAGE($setting) } is a count from { $count } to 20, or a percentage from { $percentage } to 100
part-the-tolerance = the failure tolerance
part-the-concurrency = the concurrency

## The reasons of stack instances. A translation has a final full stop where the English has one.

instance-not-deployed = The instance has not been deployed yet.
instance-waits-turn = The instance waits for its turn.
instance-waits-operation = The instance waits for another operation of its stack.
instance-waits-approval = The instance waits for its account's approval of request { $id }.
instance-running = The stack's { MESSAGE($kind) } operation has not ended.
instance-planned = The change set is planned.
instance-not-executed = The instance's change set has not been executed.
instance-result-lost = The result of the stack's operation is not stored.
instance-not-compared = The stack has not been compared yet.
instance-differs = The imported stack has another template or other values.
instance-group-changed = The group has changed since the instance was deployed.
instance-overrides-changed = The overrides have changed since the instance was deployed.
instance-stopped = The operation was stopped.
instance-tolerance-exceeded = More instances failed in { $region } than the tolerance allows.
instance-not-submitted = The instance could not be submitted: { CAUSE($cause) }.
instance-no-stack = The instance has no stack.
instance-approval-ended = The request for approval { $id } is { $status }.
instance-stack-changed = The stack has changed since its change set was planned.

## The reasons of operations, stacks and events

reason-completed = The { MESSAGE($kind) } operation completed.
# Composed
part-kind-create = create
# Composed
part-kind-update = update
# Composed
part-kind-import = import
# Composed
part-kind-delete = delete
# Composed
part-kind-plan = plan
# Composed
part-kind-drift = drift
reason-failed = The operation failed: { CAUSE($cause) }.
reason-cancelled = The operation was cancelled.
reason-shut-down = The operation was stopped because its worker shut down.
reason-timed-out = The operation timed out after { $duration }.
reason-lease-not-renewed = The worker could not renew its lease on the operation.
reason-lease-lost = the operation's lease was lost
reason-process-died = The process that ran the operation died.
reason-worker-silent = The worker that ran the operation stopped responding.
reason-operation-damaged = The operation was ended because its stored data is damaged ({ $columns }).
reason-abandoned = The stack was abandoned, as its creator asked; its resources remain.
reason-detection-stopped = The scheduled detection was stopped, because a request needed the stack.
reason-engine-killed = The engine was killed.
reason-engine-failed = The engine failed.
reason-more-errors = { CAUSE($error) } (and { $count } more)
reason-panicked = rostf had an internal error; the standard error of its process has the details
reason-provisioner = { $address } has a provisioner
reason-state-not-current = The engine's state was stored, but not as the current state: { MESSAGE($conflict) }.
reason-state-unreadable = the engine wrote a state that rostf cannot read: { CAUSE($cause) }
reason-state-blocks = The engine wrote a state that rostf cannot read: { CAUSE($cause) }. It is stored, and `rostf state pull` prints it. No operation can run until you push a readable state with `rostf state push --force`.
# Composed
reason-then-state-blocks = { CAUSE($reason) } The engine wrote a state that rostf cannot read: { CAUSE($cause) }. It is stored, and `rostf state pull` prints it. No operation can run until you push a readable state with `rostf state push --force`.
# Composed
reason-then-created = { CAUSE($reason) } Created but missing from the state: { $objects }.
# Composed
reason-then-being-created = { CAUSE($reason) } Being created, and may exist: { $objects }.
reason-prevent-destroy = { $error } Deploy the template without `prevent_destroy` and delete the stack again, or retain the resource.

## The reasons of resources

resource-state-changed = state changed
resource-provider-failed = the provider reported an error
resource-unfinished = the operation ended before the change to the resource was finished
resource-recovered = imported after its engine was killed
resource-not-in-state = created, but not in the state; remove it

## Plans that do more than their request allows. Each violation has a second form, which continues the list.

# Composed
intent-retain = Nothing was deleted, because a retained object is at risk: { EITHER($violations) }. Retain those resources too.
# Composed
intent-import = Nothing was imported: { EITHER($violations) }. Make the template match the objects, and deploy other changes separately.
# Composed
intent-change-set = The change set was not executed: { EITHER($violations) }. Create a new change set.
# Composed
intent-replace = Nothing was changed, because the request forbids replacement: { EITHER($violations) }. Allow it with ReplacementOption=Enabled.
# Composed
intent-approval = Nothing was changed, because this account requires approval of such a plan: { EITHER($violations) }. Create a change set, and execute it to ask for approval.
part-violation-destroyed = { $address } would be destroyed
# Composed
part-violation-destroyed-more = { $address } would be destroyed; { EITHER($others) }
part-violation-same-id = { $address } would be destroyed, and has the same id as { $kept }
# Composed
part-violation-same-id-more = { $address } would be destroyed, and has the same id as { $kept }; { EITHER($others) }
part-violation-replaced = { $address } would be replaced
# Composed
part-violation-replaced-more = { $address } would be replaced; { EITHER($others) }
part-violation-replaced-for = { $address } would be replaced to change { $attributes }
# Composed
part-violation-replaced-for-more = { $address } would be replaced to change { $attributes }; { EITHER($others) }
part-violation-removed = { $address } would be removed
# Composed
part-violation-removed-more = { $address } would be removed; { EITHER($others) }
part-violation-undeclared = the template does not declare { $address }
# Composed
part-violation-undeclared-more = the template does not declare { $address }; { EITHER($others) }
part-violation-created = { $address } would be created instead
# Composed
part-violation-created-more = { $address } would be created instead; { EITHER($others) }
part-violation-moved = { $from } moves to { $address }
# Composed
part-violation-moved-more = { $from } moves to { $address }; { EITHER($others) }
part-violation-dropped = its plan would drop { $address } from the state
# Composed
part-violation-dropped-more = its plan would drop { $address } from the state; { EITHER($others) }
intent-address-taken = Nothing was imported: the stack already has an object at { $address }. Import to another address.
intent-propagation = Nothing was changed, because the new `{ $argument }` would replace { $address }. Add `{ $ignored }` to its `ignore_changes`, or review the replacement in a change set.

## Warnings

warning-line = Warning: { MESSAGE($warning) }.
warning-forgotten = { $address } is forgotten, and not destroyed
warning-forgotten-detail = The object continues to exist, but the stack no longer manages it.
warning-truncated = More warnings are not shown
warning-truncated-detail = The engine's log has all of them.
token-not-renewed = the security token was not renewed: { CAUSE($cause) }
# Composed
token-expires = the operation may run for { $timeout }, but the security token from { EITHER($source) } expires at { $time }, and { MESSAGE($obstacle) }. If it expires, the operation fails part of the way through. Use a shorter timeout, or a token or role session that lasts longer
# Composed
token-expiry-unknown = the operation may run for { $timeout }, but the security token from { EITHER($source) } does not say when it expires, and { MESSAGE($obstacle) }. If it expires, the operation fails part of the way through. Use a shorter timeout, or a token or role session that lasts longer
part-token-fixed-source = its source cannot give a new one
part-token-old-provider = alicloud { $version } cannot take a new one, as { $minimum } and later can
part-token-provider-block = the template's provider block has credential settings of its own
part-token-needs-cat = renewing it needs a /bin/cat that is a program of its own

## The errors of the alicloud provider. The forms without a full stop come before a hint.

provider-error-request-action = { $error } (request id { $id }, action { $action }).
# Composed
provider-error-request-action-open = { $error } (request id { $id }, action { $action })
provider-error-request = { $error } (request id { $id }).
# Composed
provider-error-request-open = { $error } (request id { $id })
provider-error-action = { $error } (action { $action }).
# Composed
provider-error-action-open = { $error } (action { $action })
provider-no-credentials = The alicloud provider found no Alibaba Cloud credentials.
# Composed
provider-no-credentials-hint = The alicloud provider found no Alibaba Cloud credentials. { CAUSE($hint) }
hint-no-credentials = Run `aliyun configure`, or set ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET. A server takes credentials only from the account's table in its config file.
hint-no-permission = The RAM user or role is not allowed to do this. Attach a policy that allows the action. `rostf doctor` shows which credential is used.
# Composed
hint-named-permission = The RAM user or role is not allowed to do this. Attach a policy that allows { $permission }. `rostf doctor` shows which credential is used.
hint-token-expired = The temporary credential has expired. Get a new one and try again. With a role profile, rostf gets a new one for each operation.
hint-token-mismatch = The security token is missing, or belongs to another key. Take the key id, the secret and the token from the same credential.
hint-unknown-key = The access key does not exist or is disabled. `rostf doctor` shows where it comes from.
hint-wrong-secret = The access key secret probably does not belong to the access key id. `rostf doctor` shows where they come from.
hint-clock = The clock of this machine differs too much from the cloud's. Correct it and try again.
hint-balance = The account cannot pay for this. Add funds or a payment method in the billing console, then deploy again.
hint-no-stock = The zone has no stock of this resource. Choose another zone, or another instance type or disk category.
hint-throttled = The account is sending too many requests. Wait and try again, with a lower --parallelism.
hint-quota = The account has reached a quota. Delete resources that are not used, or ask for a higher quota in Quota Center.
hint-connection = The provider cannot connect to the cloud's API. Check the network, HTTPS_PROXY and NO_PROXY. If a proxy has its own certificate authority, name it in SSL_CERT_FILE.

## The database and files

database-failed = the database failed: { $cause }
database-disk-full = { CAUSE($error) }; this can happen when the disk is full
database-key-changed = the database's sealing key has changed from { $old } to { $new }; start this process again with the new key
# Composed
stack-file-open = cannot open { $path }: { CAUSE($cause) }
# Composed
stack-file-list = cannot list { $path }: { CAUSE($cause) }
# Composed
stack-file-renewal = cannot start the renewal of the token in { $path }: { CAUSE($cause) }

## Damaged data

damaged-text = (damaged)
# Composed
damaged-note = Stored data is damaged ({ $columns }); run `rostf doctor`.
# Composed
damaged-note-reason = Stored data is damaged ({ $columns }); run `rostf doctor`. { CAUSE($reason) }
damaged-replaced = Warning: damaged stored data was replaced ({ $columns }).
damaged-log = Warning: this part of the stored log is damaged.
damaged-record = { MESSAGE($record) } cannot be used: { EITHER($cause) }; { MESSAGE($cure) }
damaged-unreadable = { MESSAGE($record) } is unreadable: { CAUSE($cause) }
damaged-column = the column `{ $column }` holds a value that this rostf cannot read
damaged-sealed-value = the sealed value { $label } cannot be decrypted with this key
damaged-sealed-record = this rostf cannot read the record { $label }
damaged-operation = the stored operation is damaged
# Composed
damaged-stack = stack { $stack } cannot be used: its column `{ $column }` is damaged; { MESSAGE($cure) }
# Composed
damaged-state-version = version { $version } is unreadable: { CAUSE($cause) }
part-damage-no-revision = revision { $id } is missing
part-damage-no-version = version { $version } is missing
part-damage-version-number = the stored number of the current version is wrong
part-record-plan = the change set's plan
part-record-stored-state = the stored state
part-record-state = the state of stack { $stack }
part-record-state-version = state version { $version }
part-record-journal = the stack's journal
part-record-revision = the stack's stored template
part-record-approval = the request for approval
part-record-parameter = stored parameter { $name }
part-record-group = the group's template
# Composed
part-record-overrides = the overrides of account { $account } in { $region }
part-record-instance = a stack instance
part-record-group-operation = a group's operation
part-record-result = an instance's result
part-record-folder = the working folder { $path }
part-cure-state = choose a version from `rostf state list`, save it with `rostf state pull --version`, and push it with `rostf state push --force`
part-cure-journal = the state may lack a resource that exists; add it to a pulled state, and push that with `rostf state push --force`
part-cure-revision = deploy the template again with all of its values, or delete the stack and keep its resources with `rostf destroy --retain-all`
part-cure-stack = correct the value with SQL, or pull the state and delete the stack with `rostf destroy --retain-all`
part-cure-change-set = delete the change set, and create it again
part-cure-approval = withdraw the request, and ask again
part-cure-parameter = delete it with `rostf param delete`, and store it again
part-cure-group = update the group with its template and all of its values
part-cure-overrides = give the overrides again with `rostf group override`
part-cure-group-row = `rostf doctor` names the row, and says what to do
part-cure-folder = if the folder has a file engine/state/terraform.tfstate that is newer than the stack's state, keep a copy for `rostf state push`; then remove the folder

## The details of audit entries. Some details are only a user's words, so the console puts the entry's action before each.

# Composed
audit-stack-create = [stack.create] { $name } operation { $id }
# Composed
audit-stack-update = [stack.update] { $name } operation { $id }
# Composed
audit-stack-import = [stack.import] { $name } operation { $id }
# Composed
audit-stack-delete = [stack.delete] { $name } operation { $id }
# Composed
audit-stack-abandon = [stack.abandon] { $name } operation { $id }
# Composed
audit-stack-drift = [stack.drift] { $name } operation { $id }
# Composed
audit-group-update = [group.update] { $name } operation { $id }
# Composed
audit-group-drift = [group.drift] { $name } operation { $id }
# Composed
audit-instances-create = [instances.create] { $name } operation { $id }
# Composed
audit-instances-update = [instances.update] { $name } operation { $id }
# Composed
audit-instances-delete = [instances.delete] { $name } operation { $id }
# Composed
audit-instances-detach = [instances.detach] { $name } operation { $id }
# Composed
audit-instances-import = [instances.import] { $name } operation { $id }
# Composed
audit-change-set-create = [change-set.create] { $stack } change set { $id }
# Composed
audit-change-set-execute = [change-set.execute] { $stack } change set { $id }
# Composed
audit-change-set-delete = [change-set.delete] { $stack } change set { $id }
# Composed
audit-stack-cancel-safe = [stack.cancel] { $stack } operation { $id } (safe)
# Composed
audit-stack-cancel-quick = [stack.cancel] { $stack } operation { $id } (quick)
# Composed
audit-group-stop = [group.stop] operation { $id }
# Composed
audit-state-push = [state.push] { $stack } version { $version }
# Composed
audit-parameter-put = [parameter.put] { $region } version { $version }
# Composed
audit-stack-move = [stack.move] { $name } to { $group }
# Composed
audit-template-move = [template.move] { $name } to rg-{ $group }
# Composed
audit-stack-untag = [stack.untag] every tag
# Composed
audit-template-untag = [template.untag] every tag
# Composed
audit-drift-schedule-set = [drift-schedule.set] { $stack } every { $seconds }s
# Composed
audit-template-update = [template.update] { $version }, deleted v{ $deleted }
# Composed
audit-template-share = [template.share] { $version } with { $accounts }
# Composed
audit-template-share-name-has-with = [template.share] { $start } with { $end } with { $accounts }
# Composed
audit-template-share-all = [template.share] { $name } AllVersions with { $accounts }
# Composed
audit-template-share-latest = [template.share] { $name } Latest with { $accounts }
# Composed
audit-template-unshare = [template.unshare] { $name } with { $accounts }
# Composed
audit-template-unshare-name-has-with = [template.unshare] { $start } with { $end } with { $accounts }
# Composed
audit-template-unshare-all = [template.unshare] { $name } with every account
# Composed
audit-key-create = [key.create] { $roles } for { $holder }
# Composed
audit-webhook-put = [webhook.put] { $kind } at { $host }
# Composed
audit-store-prune = [store.prune] { $states } states, { $operations } operations
# Composed
audit-audit-prune = [audit.prune] { $count } entries from before { $time }
# Composed
audit-approval-require = [approval.require] { $old } to { $new }
# Composed
audit-approval-request = [approval.request] { MESSAGE($request) }
# Composed
audit-approval-approve = [approval.approve] { MESSAGE($request) }
# Composed
audit-approval-withdraw = [approval.withdraw] { MESSAGE($request) }
# Composed
audit-approval-approve-comment = [approval.approve] { MESSAGE($request) }; comment: { $comment }
# Composed
audit-approval-reject = [approval.reject] { MESSAGE($request) }; comment: { $comment }
# Composed
audit-approval-use = [approval.use] { MESSAGE($request) }; approved by { $approver }
part-audit-approval = { $stack } approval { $id }, asked by { $asker }: { CAUSE($summary) }; sha256 { $digest }

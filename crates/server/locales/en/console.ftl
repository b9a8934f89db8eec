language-name = English

## The layout

skip = Skip to the content
choose-language = Language
theme = Theme
theme-auto = Auto
theme-light = Light
theme-dark = Dark
needs-script = The console needs JavaScript.
offline = The server cannot be reached.
read-only = Read-only
back = Back
previous = Previous
next = Next
search = Search by name
no-match = Nothing matches
no-match-help = Try a shorter name, or fewer filters.

## Signing in

sign-in = Sign in
sign-out = Sign out
key-id = Access key ID
key-secret = Access key secret
key-help = No key yet? The operator can create one with
key-refused = The key is unknown or revoked, or the secret is wrong.

## Errors

not-found = Not found
not-found-help = There is no such page in this account.
refused = The request failed
refused-read-only = This access key is read-only, so it cannot change anything.
refused-cross-site = The request did not come from this console. Reload the page and try again.
refused-other-account = This browser has since signed in to the account “{ $account }”. Reload the page to use that account.
outdated = Nothing was done, because there were changes after you opened this page.
outdated-changes = Changed since
outdated-help = What you typed is still here. If you submit it again, it replaces these changes.
outdated-restart = Start again from the current version
outdated-continue = Keep my values
server-failed = The server failed. Its log has the cause under this request ID:

## Nouns

stacks = Stacks
stack = Stack
templates = Templates
template = Template
name = Name
description = Description
status = Status
region = Region
tags = Tags
engine = Engine
time = Time
created-at = Created
updated-at = Updated
reason = Reason
resource = Resource
physical-id = ID
version = Version
versions = Versions
source = Source
overview = Overview
resources = Resources
events = Events
logs = Logs
outputs = Outputs
parameters = Parameters
details = Details
change-sets = Change sets
drift = Drift
protected = Protected
simulated = Simulated

## The template library

add-template = Add a template
new-version = New version
no-templates = No templates yet
no-templates-help = Paste or upload a template. It is checked, and becomes a form that anyone can fill in.
use-starter = Start from an example
upload = Choose a file
not-utf8 = The file is not UTF-8 text.
paste-here = Paste a template in YAML or JSON
save = Save
diagnostics = Diagnostics
checked-as-typed = The template is checked as you type.
no-diagnostics = No problems found.
error = Error
warning = Warning
line = Line { $number }
secret-source = This template has a secret default, so its text is not loaded here. Paste or upload the new version.
delete-template = Delete this template and all its versions? Stacks created from it are kept.

## The form

create-stack = Create stack
update-stack = Update stack
continue-stack = Continue creating
stack-name = Stack name
other-parameters = Other parameters
no-parameters = This template has nothing to fill in.
options = Options
tags-help = One key=value on each line.
timeout = Time limit in minutes
timeout-invalid = Give a whole number from 1 to 1440.
protect = Protect from deletion
presets = Start from
current-template = The current template
review = Review and deploy
review-help = A preview shows what would change, and changes nothing.
preview = Preview
preview-stale = The form has changed since this preview was requested.
create-change-set = Create change set
working = Working…
fix-fields = Some fields need attention.
choose = Choose…
yes = Yes
no = No
add = Add
remove = Remove
key = Key
show = Show
again = Type it again
choices-count = Available now: { $count }
choices-truncated = Only the first { $count } are listed. You can type another value.
choices-none = The cloud has nothing available with the other values.
choices-other = This value is not among the current choices. You can still use it.
choices-simulated = A simulation does not list choices. Type a value.
choices-no-credentials = The account has no Alibaba Cloud credentials to list choices with. Type a value.
choices-own-credentials = The template has its own credentials, so no choices are listed. Type a value.
choices-needs = The choices depend on { $parameter }, which has no usable value yet.
choices-pending = Waiting for the cloud's choices. You can type a value.
choices-failed = The choices cannot be listed, so type a value. { $reason }
default-choice = Default
search-choices = Search the choices
set-object = Set this object even if its fields keep their defaults
fixed-by-tfvars = A *.auto.tfvars file of the template sets this value, so it cannot be changed here.
unsaved = What you typed on this page will be lost. Continue?
session-ended = Your session has ended. Sign in again to keep what you typed.
secret-default = Leave empty for the default
secret-kept = Leave empty to keep the current value
field-required = This is required.
field-unconfirmed = Type it again to confirm it.
field-mistyped = The two entries differ.
field-same-as = This must differ from “{ $label }”.
field-repeated-key = This key is already used.
export = Export values
export-help = Saves a parameter file for
export-secrets = Include secrets
follows-file = The form is updated when you save the file.

## Stacks

no-stacks = No stacks yet
no-stacks-help = A stack is a template with your values, and the resources made from them.
any-status = Any status
in-progress = In progress
complete = Complete
failed = Failed
tag-filter = Tag: key=value
update = Update
delete = Delete
cancel = Cancel operation
cancel-confirm = Stop the operation “{ $operation }”? Changes that it has already made are kept.
cancel-ended = That operation has already ended, so nothing was cancelled.
unprotect = Turn protection off
is-protected = This stack is protected from deletion.
delete-stack = Delete stack
delete-help = Its resources ({ $count }) are destroyed, except those that you keep. This cannot be undone.
delete-retain-some = Keep only some resources
kept = Kept
kept-help = The stack is deleted, but these resources were not destroyed. No stack manages them now.
delete-retain = Keep all resources, and stop managing them
delete-confirm = Type the stack's name to confirm
delete-mistyped = That is not the stack's name.
no-resources = There are no resources.
no-outputs = There are no outputs.
earlier-outputs = These outputs are from an earlier operation, and may be out of date.
copy = Copy
copied = Copied
graph-help = Select a resource to highlight its lines.
graph-neighbours = Connected to
zoom-in = Zoom in
zoom-out = Zoom out
depends-on = Depends on { $resources }
no-events = Nothing has happened yet.
no-logs = The engine has printed nothing.
kind-create = Create
kind-plan = Plan
logs-truncated = Only the last { $count } lines are shown.
graph-too-large = There are too many resources to draw.
no-change-sets = A change set is a plan that you review before it is applied. Update the stack to create one.
execute = Execute
execute-change-set = Execute change set
change-set = Change set
obsolete-help = The stack has changed since this plan was made, so it cannot be executed.
change-set-executed = This change set was executed. Its plan is no longer stored; the stack's history has the result.
change-set-deleted = { $user } deleted this change set.
will-destroy = Resources that will be destroyed or replaced: { $count }
template-changes = Changes to the template
changes = Changes
no-changes = No resource changes.
property = Property
before = Before
after = After
expected = Expected
actual = Actual
known-after-apply = (known after apply)
forces-replacement = Forces replacement
decoded = Decoded from base64
deposed-object = This is the deposed object of an earlier replacement, not the current object.
imported-first = The existing object is imported, and then replaced.
not-destroyed = The existing object is not destroyed.
detect-drift = Check for drift
detecting = Checking for drift
drift-help = A check compares the real resources with what the stack recorded. It changes nothing.
drift-stale = The stack has changed since the last check. Check again for a current result.

## History

history = History
revision = Revision { $number }
current-revision = Current
restores = Restores revision { $number }
actor = By
no-history = The stack has not been deployed yet.
compare-with = Compare with
compare = Compare
no-differences = The two revisions are the same.
roll-back = Roll back to this revision
roll-back-help = A rollback first creates a change set, which you review and execute.

## The catalogue

account = Account
accounts = Accounts
this-account = This account
owner = Owner
shared-with-us = Shared with this account
shared-by = Shared by the account { $account }
no-shared-templates = No other account shares a template with this one.
not-in-catalogue = This key cannot deploy the template, because its owner is not in the account's catalogue setting.
sharing = Sharing
not-shared = The template is not shared.
share = Share
unshare = Stop sharing
share-with = Share with accounts, by name or ID
share-help = Check the spelling: an unknown account is accepted too. Its administrators can read secret defaults.
all-versions = All versions
latest-version = Always the latest
template-stacks = Stacks that run it
no-template-stacks = No stack runs this template.
behind = Behind
behind-count = Behind the latest version: { $count }
update-to = Update to { $version }

## Approvals

approvals = Approvals
approval-request = Request for approval
open-requests = Open
all = All
no-approvals = There are no requests.
requires-none = This account does not require approval.
requires-destructive = This account requires approval of deletions, and of changes that destroy or replace a resource.
requires-all = This account requires approval of every change.
needs-change-set = This account requires approval, so the change is first planned as a change set.
execute-asks = If this change needs it, Execute first makes a request and changes nothing.
delete-asks = This account requires approval. Until the deletion is approved, this form only makes the request.
approval-waiting-help = Nothing has changed yet. Another key, with the role approve, must answer this request.
approval-approved-help = The change can now be made, once. An approval does not start it.
approval-push-help = Push the same state again to make the change.
approval-rejected-help = The change is refused. To ask again, withdraw this request first.
approval-used-help = The change was started. The stack's page has its result.
approval-ended-help = This request allows nothing any more.
own-request = This change comes from you, so someone else must approve it.
requested-by = Requested by
planned-by = Planned by
state-push = State push
comment = Comment
comment-help = A rejection needs a comment.
approve = Approve
reject = Reject
withdraw = Withdraw
awaits-approval = Waiting for approval
approved = Approved
rejected = Rejected
used = Used
withdrawn = Withdrawn

## Stack groups

groups = Stack groups
group = Stack group
no-groups = No stack groups yet
no-groups-help = A stack group deploys one template to many accounts and regions.
create-group = Create stack group
create-group-help = Nothing is deployed until you add instances.
choose-template = Choose the group's template.
update-group = Update stack group
update-group-help = Every instance is deployed, without a preview. Each keeps its overrides.
delete-group-confirm = Delete this stack group?
instances = Instances
no-instances = There are no instances.
operations = Operations
latest-operation = Latest operation
add-instances = Add instances
accounts-help = Another account is listed once it has run
regions = Regions
regions-help = Separate them with commas. They are deployed in this order.
overrides = Overrides
overrides-help = Values for only these instances. One name=value on each line.
concurrency = Instances at once in a region
tolerance = Failures allowed in a region
parallel-regions = Start all regions at once
remove-instances = Remove instances
remove-instances-help = Each checked account's instance in each checked region is removed, and its resources are destroyed unless you keep the stacks.
retain-stacks = Keep the stacks, and leave them to their accounts
group-confirm = Type the group's name to confirm
group-mistyped = That is not the group's name.
stop = Stop
stop-confirm = Start no further instance? Those that are running finish.
stopping = Stopping
stopped = Stopped
succeeded = Succeeded
failed-count = { $count } failed
up-to-date = Up to date
not-up-to-date = Not up to date

## Drift schedules

drift-schedule = Schedule
drift-schedules = Drift schedules
no-schedule = The stack is checked only on request.
no-schedules = No stack has a schedule. Set one on a stack's Drift tab.
schedule-off = No schedule
schedule-failing = The last scheduled check has failed.
interval-label = Interval
next-check = Next check
seconds = { $count } s
minutes = { $count } min
hours = { $count } h
days = { $count } d

## Keys and the audit log

keys = Keys
keys-help = Only the operator can create or revoke keys, on the server, with
roles = Roles
active = Active
revoked = Revoked
audit-log = Audit log
audit-help = Every change in this account, newest first.
subject-filter = ID of a stack, template or group
action = Action

## Statuses

in-review = In review
waiting = Waiting
creating = Creating
created = Created
create-failed = Creation failed
updating = Updating
updated = Updated
update-failed = Update failed
deleting = Deleting
deleted = Deleted
delete-failed = Deletion failed
importing = Importing
imported = Imported
import-failed = Import failed
planning = Planning
plan-failed = Planning failed
ready = Ready
obsolete = Out of date
executing = Executing
executed = Executed
execution-failed = Execution failed
not-checked = Not checked
in-sync = In sync
drifted = Drifted
modified = Modified
will-add = Add
will-change = Change
will-replace = Replace
will-remove = Remove
will-import = Import
will-forget = Forget
will-move = Move

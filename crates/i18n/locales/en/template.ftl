### The messages of rostf-template, apart from those of `language` and `rules`.

## Suggestions and diagnostics

did-you-mean = did you mean `{ $suggestion }`?
# This is a part because many errors of providers also start with "expected".
part-expected = expected { MESSAGE($choices) }
# Composed: these three have the same letters, so the first that matches is chosen.
expected-several = expected `{ $first }`, { MESSAGE($others) } or `{ $last }`
# Composed
expected-two = expected `{ $first }` or `{ $second }`
# Composed
expected-one = expected `{ $choice }`
diagnostics-cut = only the first { $count } of these diagnostics are shown
diagnostic-in-file = { CAUSE($summary) } (in { $path })

## The document and its sections

document-too-large = the template is larger than ROS's limit of { $bytes } bytes
document-too-large-help = move large data out of it, or split the stack
document-calls-too-large = the tree of module calls is too large
document-calls-label = the limit is reached here
document-calls-help = each call repeats every block of its module, and of the modules below that
document-empty = the template is empty
document-not-mapping = a template is a mapping of sections, but this is { MESSAGE($found) }
document-keys-help = a template has the keys `ROSTemplateFormatVersion`, `Transform` and `Workspace`
document-is-terraform = this is a Terraform file, not a template
document-is-terraform-help = make a template of its folder: `rostf pack FOLDER -o template.yml`
document-duplicate-key = the key `{ $key }` stands twice
document-duplicate-wins = this one wins
document-duplicate-lost = this one is lost
format-version-missing = the template has no `ROSTemplateFormatVersion`
format-version-missing-help = add `ROSTemplateFormatVersion: '{ $version }'`
format-version-unknown = this is not a version of the template format
format-version-unknown-help = the only version is `{ $version }`
transform-missing = the template has no `Transform`
transform-not-text = `Transform` must name an engine, but is { MESSAGE($found) }
transform-unknown = ROS has no Transform `{ $name }`
transform-choices-help = use `Aliyun::Terraform-v` with 0.12, 0.15 or 1.0 to 1.5, or `Aliyun::OpenTofu-v` with 1.6 to 1.8
section-unknown = `{ $key }` is not a section of a template
section-resources = `Resources` makes this a native ROS template, not a Terraform-type one
section-resources-help = a Terraform-type template has its resources in `.tf` files under `Workspace`
section-shape = `{ $key }` must be { MESSAGE($shape) }, but is { MESSAGE($found) }
# Composed
part-shape-localized-text = text, or a map from languages to text
section-file-not-text = the content of `{ $path }` must be text, but is { MESSAGE($found) }
section-file-empty-help = write an empty file as `''`
section-file-quotes-help = put it in quotes
section-file-block-help = write `|` after the path to make the lines below it text; a folder is part of the path

## The Workspace and its files

workspace-missing = the template has no `Workspace`
workspace-empty = the Workspace has no files
workspace-help = `Workspace` maps the path of each file, such as `main.tf`, to its content
workspace-too-many-files = the Workspace has { $count } files, and the limit is { $limit }
workspace-too-many-files-help = join `.tf` files that share a folder
workspace-json-configuration = configuration in JSON cannot be checked, so it is not run
tfvars-block = a `.tfvars` file cannot have blocks
tfvars-block-help = set each variable as `name = value`
not-constant = { MESSAGE($what) } cannot use variables or functions
part-tfvars-value = a value in a `.tfvars` file
not-constant-help = use a literal value, or compute it in `locals`
top-level-argument = the argument `{ $name }` must be inside a block
top-level-argument-help = a named value belongs in a `locals` block
block-labels = this `{ $kind }` block has too { MESSAGE($amount) } labels
part-too-few = few
part-too-many = many
block-labels-help = write `{ $header } {"{"}`

## What is wrong with a path. Each part follows the path, which is the subject.

part-path-absolute = starts with `/`
part-path-empty-name = has an empty name
part-path-dot-name = has `.` or `..` as a name
part-path-character = has the character { $character }
part-path-engine-folder = uses `.terraform`, the engine's own folder
part-path-engine-file = is in a folder that is named like one of the engine's own files
part-path-too-long = has { $count } characters, and the limit is { $limit }
part-path-name-too-long = has a name of { $count } characters, and the limit is { $limit }
part-path-too-deep = is { $depth } names deep, and the limit is { $limit }
part-path-suffix = ends in `{ $suffix }`

## Modules

part-resource = resource
part-data-source = data source
part-local-value = local value
part-named-local-value = local value `{ $name }`
module-source-missing = the call has no `source`
module-source-not-constant = a module source must be constant text
module-source-foreign = this module source is neither a local folder nor Alibaba Cloud's
module-source-sign = a local module source cannot have `$` or `%`
module-source-parent = a local module source cannot have `..`
module-source-empty-name = a local module source cannot have an empty name or `.` after `./`
module-source-outside = this module source leads out of its package

## Features that only some engines have

part-feature-blocks = `{ $kind }` blocks
part-feature-in-blocks = `{ $name }` in `{ $kind }` blocks
part-feature-validation = `validation` in `variable` blocks
part-feature-error-message = a computed `error_message`
part-feature-import-id = a computed `id` in `import` blocks
part-feature-provider-name = a provider under another name
part-feature-optional = `optional()` in types
part-feature-builtin-functions = the built-in provider's functions
part-feature-namespaces = function names with `::`
part-feature-function = the function `{ $name }`
part-feature-wide-validation = a validation that reads more than its variable
removed-list-help = write `[a, b]` or `tolist([a, b])`
removed-map-help = write `{"{"} a = b {"}"}` or `tomap({"{"} a = b {"}"})`
removed-defaults-help = give `optional()` the default as its second argument

## Names, addresses and versions

malformed = `{ $text }` is not { MESSAGE($kind) }: { MESSAGE($reason) }
part-provider-name = a provider's name
part-provider-name-form = use letters, digits and `-`
part-provider-source = a provider source
part-provider-source-form = expected `NAMESPACE/NAME`
part-provider-source-constant = it must be constant text
part-registry-module = a registry module
part-registry-module-form = expected `NAMESPACE/NAME/SYSTEM`
part-registry-module-folder = only plain folder names may follow `//`
part-transform = a Transform
part-transform-form = expected a name like `Aliyun::Terraform-v1.5`
part-version = a version
part-version-form = expected numbers like `1.5.7`
part-version-constraint = a version constraint
part-version-constraint-form = expected bounds like `>= 1.2, < 2` or `~> 1.2`

## Regular expressions

budget-exhausted = the template's patterns and functions need more than their limit of 1 s or 64 MiB
regex-too-long = the pattern is longer than { $bytes } bytes
regex-backtracks = the pattern backtracks more than { $count } times on this value
regex-too-complex = the pattern is too complex for a value of this length
regex-invalid = the pattern is no regular expression: { CAUSE($cause) }
regex-trailing-backslash = it ends in a backslash
regex-escape = an escape lacks digits or names no character
regex-range = a range in a character class runs backwards
regex-class-unclosed = a character class is never closed
regex-count-too-large = a repetition count is too large
regex-count-order = a repetition's minimum is above its maximum
# Composed: fancy-regex's text
regex-general = General parsing error: { CAUSE($cause) }
# Composed: fancy-regex's text
regex-unparsed-rest = end of string not reached
# Composed: fancy-regex's text
regex-no-close = expected close paren
# Composed: fancy-regex's text
regex-group-unclosed = Opening parenthesis without closing parenthesis
# Composed: fancy-regex's text
regex-repeat = Invalid repeat syntax
# Composed: fancy-regex's text
regex-repeat-target = Target of repeat operator is invalid
# Composed: fancy-regex's text
regex-too-deep = Pattern too deeply nested
# Composed: fancy-regex's text
regex-unknown-escape = Invalid escape: { $escape }
# Composed: fancy-regex's text
regex-class = Invalid character class
# Composed: fancy-regex's text
regex-flag = Unknown group flag: { $flag }
# Composed: fancy-regex's text
regex-group-name = Could not parse group name
# Composed: fancy-regex's text
regex-back-reference = Invalid back reference
# Composed: fancy-regex's text
regex-back-reference-name = Invalid group name in back reference: { $name }
# Composed: fancy-regex's text
regex-back-reference-group = Invalid back reference to group { $group }
# Composed: fancy-regex's text
regex-compile = Error compiling regex: { CAUSE($cause) }
# Composed: fancy-regex's text
regex-look-behind = Look-behind assertion without constant size

## The values of parameters. Each part follows the value, which is the subject.

value-required = a value is required
value-no-parameter = there is no such parameter
value-absent = a parameter has no value
value-breaks-rule = the values break rule `{ $rule }`
value-item-comma = an item cannot contain a comma; add a row for each item
value-problem = the value { MESSAGE($problem) }
part-value-in-tfvars = is set in `terraform.tfvars`, and { MESSAGE($problem) }
part-value-no-entry = names no entry of the parameter store
part-value-unknown-entry = names `{ $reference }`, which is not in the parameter store
part-value-mask-for-secret = has `{ $mask }` in place of a secret; give the secret itself
part-value-masked = has `******`, which stands for a hidden secret and is never a value
value-masked-help = give the secret itself. `******` keeps a secret that the stack already has, and in a list only if the rest of its item is unchanged
part-value-too-large = is larger than { $bytes } bytes
value-too-large-help = put the content in a file of the Workspace, or in several parameters
part-value-too-deep = nests deeper than { $depth } levels
value-too-deep-help = give it as text, and read it with `jsondecode`
part-value-not-text = is { MESSAGE($shape) }, but the parameter's `Type` is `String`
value-not-text-help = declare the variable with a type such as `type = { $example }`; or, to pass text, write the value as a quoted string

## Provider schemas

schema-not-terraform = it is not the output of `terraform providers schema -json`
schema-stored-damaged = the stored schema is damaged
schema-format = its format, { $format }, is not 0 or 1
schema-type-name = { $name } cannot name a type
schema-attribute-type = an attribute's type is malformed

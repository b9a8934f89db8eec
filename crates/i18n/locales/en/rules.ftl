### The rules that the checker runs after parsing.

## Values

value-invalid = the value of `{ $name }` { MESSAGE($problem) }
# Composed
value-invalid-default = the default of `{ $name }` { MESSAGE($problem) }
value-invalid-tfvars-help = a deployment is refused unless it gives another value
# Composed
value-breaks-described-rule = the values break rule `{ $rule }`: { $description }
# Composed
value-change-one = change `{ $name }`
# Composed
value-change-many = change `{ $first }`, { EITHER($others) } or `{ $last }`
# Composed
value-change-two = change `{ $first }` or `{ $last }`
value-missing = no value is given for { EITHER($names) }
value-missing-help = give one as in `-p { $name }=VALUE`, or in a parameter file
value-unknown = the template has no parameter `{ $name }`
value-unknown-pseudo = this is a pseudo parameter, whose value comes from the stack
value-unknown-help = `rostf inspect` lists the parameters
value-no-variable = the root module has no variable `{ $name }`, so this value has no effect
value-overridden = the `Default` of the parameter `{ $name }` overrides this value
value-overridden-help = remove the `Default`, or move the value into it
value-auto-tfvars = a `*.auto.tfvars` file sets `{ $name }`, so the given value has no effect
value-auto-tfvars-help = move the file's value to `terraform.tfvars`, which given values override

## The Transform

# Composed
transform-terraform-lacks = Terraform { $version } does not support { MESSAGE($feature) }
# Composed
transform-opentofu-lacks = OpenTofu { $version } does not support { MESSAGE($feature) }
transform-since = it came with { $engine }: use `Transform: { $transform }`
transform-too-new = it is newer than every engine that ROS has
transform-excluded = `required_version` excludes { $engine }
transform-none-fits = no engine that ROS supports meets the constraint, so relax it
transform-some-fit = relax it, or use a Transform such as { MESSAGE($transforms) }
transform-experiments = { $engine } does not accept `experiments`
transform-remove-argument = remove the argument
transform-lacks = { $product } { $major }.{ $minor } would run the stack, and lacks { MESSAGE($feature) }
part-transform-experiment = this experiment
part-transform-defaults = the function `defaults`
transform-exact-engine = install { $engine } and deploy with --exact-engine, or rewrite the template for a later Transform
transform-change = a stack on `{ $from }` cannot change to `{ $to }`
transform-change-help = use { MESSAGE($transforms) }, or create a new stack

## The paths in the Workspace

path-refused = this path { MESSAGE($problem) }
path-copy-refused = this file is copied to `{ $path }`, and that path { MESSAGE($problem) }
path-depth-help = move the file closer to the root
path-length-help = shorten it
path-form-help = write it from the root of the Workspace, like `modules/vpc/main.tf`
path-character-help = use only ASCII letters, digits and punctuation
path-engine-folder-help = leave it out: the engine's folder is made for each run
path-engine-file-help = rename the folder
path-file-and-folder = `{ $path }` is both a file and a folder
path-folder-here = a folder here
path-file-here = a file here
path-file-and-folder-help = rename one of them
path-json-tfvars-help = write its values as `name = value` in a file without `.json` in its name
path-state-help = leave it out: the stack keeps the state
path-suffix-help = leave it out, or give a data file a suffix such as `.txt`
path-tfvars-unread = no engine reads `{ $name }`, so it sets nothing
path-tfvars-name = name it `terraform.tfvars`
path-tfvars-names = name it `terraform.tfvars` or `{ $stem }.auto.tfvars`
path-endpoints = the alicloud provider sends its signed requests to the hosts in `{ $path }`
path-endpoints-help = remove or rename the file, unless you trust every host that it names
path-no-root-module = the root of the Workspace has no `.tf` file that counts
path-no-root-module-help = add a `main.tf`: the engine starts from the root

## What ROS does not allow in Terraform code

forbidden-access-key = `{ $name }` is written in the template
forbidden-access-key-help = remove it to use the stack's credentials, or take it from a variable with `sensitive = true`
forbidden-backend = `{ $kind }` blocks are not allowed
forbidden-backend-help = the stack keeps the state: remove this, or move it to a `*.debug.tf` file. To keep existing resources, save the state with `terraform state pull`, and give it to the stack with `rostf state push`
forbidden-setting = the setting `{ $name }` is not allowed
forbidden-opaque-setting = `{ $name }` must be an object literal, so that it can be checked
forbidden-opaque-setting-help = write `{ $name } = {"{"} key = value {"}"}`, with plain keys
forbidden-exec-help = get the token before the deployment, and set `token` from a sensitive variable
forbidden-config-paths-help = set `host`, `cluster_ca_certificate` and `token` from variables, or name one file of the Workspace in `config_path`
forbidden-shared-files-help = remove it, and set `access_key` and `secret_key` from sensitive variables
forbidden-setting-help = it reaches outside the Workspace: remove it, so that the provider uses its default
forbidden-type = the { MESSAGE($kind) } `{ $type }` is not allowed
forbidden-remote-state-help = declare a variable for each value, and pass the other stack's output to it, as in `--from-output vpc_id=network.vpc_id`
forbidden-function = the function `{ $name }` is not allowed
forbidden-templatefile-help = move the template into a heredoc in `locals`, where `${"{"}var.port{"}"}` and `%{"{"} for {"}"}` work; or fill in each name, as in `replace(file("${"{"}path.module{"}"}/init.sh"), "$${"{"}port{"}"}", var.port)`
forbidden-provisioner = provisioners are not allowed
forbidden-local-exec-help = run the command after the deployment, with the stack's outputs. To wait, use `time_sleep`; to run it on an instance, use `alicloud_ecs_command`
forbidden-provisioner-help = have the instance do it: at its first start through `user_data`, or later through `alicloud_ecs_command` and `alicloud_ecs_invocation`
forbidden-provider = the provider `{ $source }` is not allowed
forbidden-provider-namespace-help = take it from { MESSAGE($namespaces) } in `registry.terraform.io`
# Composed
forbidden-provider-help = use `{ $first }`, { MESSAGE($others) } or `{ $last }`
forbidden-null-help = `terraform_data` does what `null_resource` does, from Terraform 1.4
forbidden-local-help = a stack keeps no files: return the content as an `output` in place of writing it, and read a file with `file("${"{"}path.module{"}"}/NAME")`
forbidden-tls-help = create the key or certificate beforehand, and pass it as a variable with `sensitive = true`
forbidden-external-help = fetch the data before the deployment, pass it as a variable, and read it with `jsondecode`
forbidden-archive-help = build the archive beforehand, upload it to OSS, and pass its bucket and key as variables
forbidden-cloudinit-help = `template_cloudinit_config` does what `cloudinit_config` does

## The files that Terraform code reads

reading-missing-file = the Workspace has no file `{ $path }` for `{ $function }` to read
reading-similar-file = the Workspace has `{ $path }`
reading-add-file = add it to the Workspace
reading-unanchored = the path of `{ $function }` must be anchored in the Workspace
reading-unanchored-help = put the file in the Workspace, and write its path as in `"${"{"}path.module{"}"}/folder/file"`
reading-computed-help = pass the file's content as a variable, as in `-p script="$(cat init.sh)"`; or choose among literal paths, as in `{"{"} web = file("${"{"}path.module{"}"}/web.sh"), db = file("${"{"}path.module{"}"}/db.sh") {"}"}[var.role]`
reading-write-path = write `{ $code }`
reading-restricted = `{ $setting }` must be a plain path inside the Workspace
reading-restricted-help = write the path out, as in `"${"{"}path.module{"}"}/folder/file"`
reading-no-path = it has no path
reading-no-anchor = it does not start with an anchor such as `${"{"}path.module{"}"}`
reading-not-string = this is not a quoted string
reading-absolute = this is an absolute path
reading-shadowed = a `for` or `dynamic` variable shadows `path` or `terraform` here
reading-empty-name = it has an empty name
reading-dot-name = it has `.` or `..` as a name
reading-computed = a part of it is computed
reading-characters = a name may have only ASCII letters, digits, `-`, `_` and `.`

## The structure of blocks

block-unknown = no engine of ROS has `{ $kind }` blocks { MESSAGE($place) }
part-block-top-level = at the top level
part-block-in-terraform = in `terraform`
block-output-no-value = the output `{ $name }` has no `value`
block-invalid-name = `{ $name }` is not a valid name
block-invalid-name-help = start with a letter or `_`, and then use only letters, digits, `_` and `-`
block-unknown-argument = `{ $kind }` blocks have no argument `{ $name }`
block-unknown-nested = `{ $kind }` blocks cannot have a `{ $name }` block
block-unknown-nested-help = an argument is written `{ $name } = {"{"}`
block-reserved-variable = a variable cannot be named `{ $name }`
block-reserved-variable-help = `module` blocks reserve that name
part-block-default = a default
block-null-default = the default of `{ $name }` is null, but it is not `nullable`
block-default-type = the default of `{ $name }` does not fit its type: { EITHER($cause) }
block-quoted-type = only Terraform 0.12 reads a type in quotes
block-quoted-type-help = remove the quotes, as in `string` or `list(string)`
block-version-constant = a version constraint must be constant text
# Composed
block-duplicate = the { $keyword } `{ $name }` is declared twice
# Composed
block-duplicate-local = the local value `{ $name }` is declared twice
block-duplicate-help = remove or rename one of them
# Composed
block-duplicate-requirements = the `required_providers` block is declared twice
block-duplicate-requirements-help = move its entries into the first
block-first-declared = first declared here
block-no-base = there is no { $keyword } `{ $name }` to override
# Composed
block-no-base-local = there is no local value `{ $name }` to override
block-no-base-help = declare it in a file that is not an override file

## Module calls

call-empty-folder = the folder `{ $path }` has no configuration file
call-empty-folder-help = add `{ $path }/main.tf`, or correct the source
call-empty-package = `{ $package }` has no configuration file in { $folder }
# Composed
call-empty-package-root = `{ $package }` has no configuration file in its root
call-no-source = the module call `{ $name }` has no `source`
call-local-version = a local module has no version
call-local-version-help = remove `version`
call-foreign-module = `{ $address }` is not one of Alibaba Cloud's modules
call-vendor-help = pass --vendor-modules to copy the module into the template
call-source-help = call a folder below this one as `./FOLDER`, or `NAMESPACE/NAME/alicloud` from { MESSAGE($namespaces) }
call-unset-variables = the module call `{ $name }` does not set { EITHER($variables) }
call-unset-variables-help = set each variable that has no default
call-unknown-variable = the module in `{ $folder }` has no variable `{ $name }`

## References

# Composed
reference-not-in-root = the root module has no { MESSAGE($kind) } `{ $name }`
# Composed
reference-not-in-module = the module in `{ $folder }` has no { MESSAGE($kind) } `{ $name }`
part-reference-variable = variable
part-reference-output = output
part-reference-call = module call
part-reference-provider = required provider
reference-only = `{ $name }` exists only { MESSAGE($place) }
part-reference-with-count = in the other arguments of a block with `count`
part-reference-with-for-each = in the other arguments of a block with `for_each`
part-reference-postcondition = in a `postcondition`
reference-bare-name = nothing is named `{ $name }` here
reference-bare-name-help = if it is text, write `"{ $text }"`
reference-resource = the { MESSAGE($kind) } `{ $type }.{ $name }` { MESSAGE($problem) }
part-reference-undeclared = is not declared
part-reference-outside-check = can be read only inside its `check` block
reference-no-function = there is no such function
reference-no-function-help = write `core::NAME` or `provider::PROVIDER::NAME`
reference-incomplete = `{ $name }` must be followed by `.` and a name
reference-no-attribute = `{ $object }` has no attribute `{ $name }`

## Provider configurations

wiring-meta-argument = `provider` blocks cannot have `{ $name }`
wiring-alias-constant = an alias must be a constant name
wiring-alias-constant-help = write it as in `alias = "beijing"`
wiring-unknown-setting = a required provider has no setting `{ $name }`
wiring-unknown-setting-help = it has `source`, `version` and `configuration_aliases`
wiring-legacy-aliases = Terraform 0.12 does not have `configuration_aliases`
wiring-legacy-aliases-help = declare each alias with a `provider` block that has only `alias`
wiring-aliases-form = `configuration_aliases` must be a list of `{ $name }.ALIAS`
wiring-import = an import cannot choose its resource's provider
wiring-import-help = move `provider = { $name }` to the resource
wiring-undeclared = no `provider` block declares `{ $name }`
wiring-add-alias = add `provider "{ $name }" {"{"} alias = "{ $alias }" {"}"}`
wiring-add-default = add `provider "{ $name }" {"{"}{"}"}`, or remove this entry
wiring-not-passed = the call `{ $name }` does not pass `{ $alias }`
wiring-required-here = the module requires it here
wiring-not-passed-help = add `{ $alias }` to the call's `providers` map
wiring-no-configuration = this module has no configuration `{ $name }`
wiring-called-here = the module is called here
# Composed
wiring-inherited-help = an inherited configuration cannot be passed on: pass it to this module in the call's `providers` map
# Composed
wiring-legacy-alias-help = declare the alias with an empty `provider` block, and pass it in the call's `providers` map
# Composed
wiring-alias-help = an alias is not inherited: list it in `configuration_aliases`, and pass it in the call's `providers` map
wiring-other-source = `{ $name }` means `{ $wanted }` in the module, but `{ $given }` in its caller
wiring-other-source-help = give `{ $name }` the same `source` in the `required_providers` of both modules
wiring-own-configuration = the module configures `{ $name }` itself
wiring-configured-here = configured here
wiring-own-configuration-help = remove the module's `provider` block, or do not pass this configuration
wiring-not-declared = the module does not declare `{ $name }`
wiring-not-declared-help = add `configuration_aliases = [{ $name }]` to its `required_providers`
wiring-other-provider = `{ $given }` is not a configuration of the provider `{ $name }`
wiring-needed-here = needed here
wiring-repeated-module = a module that configures a provider cannot have `{ $argument }`
wiring-repeated-module-help = move the `provider` block to the root module
wiring-not-reference = this is not a reference to a provider configuration
wiring-not-reference-help = write `NAME` or `NAME.ALIAS`, which cannot be computed
wiring-invalid-name = `{ $name }` is not a valid name for a provider
wiring-invalid-name-help = use lower-case letters, digits and `-`
wiring-literal-map = `providers` must be a literal map
wiring-literal-map-help = write `providers = {"{"} NAME = NAME.ALIAS {"}"}`
wiring-passed-twice = `{ $name }` is passed twice
wiring-first-passed = first passed here
wiring-versions = no version of `{ $name }` is `{ $constraint }` and `{ $other }`
wiring-other-constraint = the other constraint is here
wiring-versions-help = pin a version only in the root module, and use `>=` elsewhere

## Provider schemas. An owner is a type with its provider, such as "`alicloud_vpc` (alicloud 1.246.0)".

schema-unknown = { $owner } has no { MESSAGE($kind) } `{ $name }`
part-schema-argument = argument
part-schema-block = block
schema-other-kind = it is a { MESSAGE($kind) }; did you mean a `{ $keyword }` block?
schema-unknown-key = { $owner } has no key `{ $name }`, so this sets nothing
schema-read-only = `{ $name }` of { $owner } is read-only
schema-read-only-help = remove it: the provider decides its value
schema-wrong-syntax = `{ $name }` of { $owner } is { MESSAGE($actual) }
part-schema-not-block = an argument, not a block
schema-write-argument = write `{ $name } = …`
part-schema-not-argument = a block, not an argument
schema-write-block = write `{ $name } {"{"} … {"}"}`
schema-needs-argument = { $owner } needs the argument `{ $name }`
schema-needs = { $owner } needs the { MESSAGE($kind) } `{ $name }`
schema-needs-blocks = { $owner } needs { $min } `{ $name }` blocks, and has { $count }
schema-add-argument = add `{ $name } = …`
schema-add-block = add `{ $name } {"{"} … {"}"}`
schema-null-help = `null` counts as absent; give it a value
schema-no-attribute = { $owner } has no attribute `{ $name }`
schema-splat-help = it has many elements; `[*].{ $name }` reads from each of them
schema-no-instance = this { $owner } has `{ $argument }`, so only its instances have attributes
schema-key-help = write `[KEY].{ $name }`
schema-index-help = write `[0].{ $name }`, or `[*].{ $same }` for all
schema-deprecated-type = the { MESSAGE($kind) } { $owner } is deprecated
schema-deprecated = `{ $name }` of { $owner } is deprecated
rename-use = use `{ $name }`
rename-other-values = use `{ $name }`, which takes other values
rename-both-set = the block sets `{ $old }` and `{ $other }`; set only `{ $new }`
rename-not-fixed = { MESSAGE($help) }; `--fix` does not rename it, because { MESSAGE($risk) }
part-rename-guessed = only its name suggests it
part-rename-similar = the rename may change or replace a deployed resource
part-rename-replaces = a change of it replaces a deployed resource
part-rename-errors = a file that has errors may use the old name
part-rename-whole = the resource is also used as a whole, which may read the old name
part-rename-ignored = `ignore_changes` would then apply to it

## Alibaba Cloud's own rules. Each problem completes the sentence of `api-violation`.

api-violation = in { $address }, { MESSAGE($argument) } { MESSAGE($problem) }
part-api-referenced = { $name } of the resource in { MESSAGE($reference) }
# Composed
api-refuses = the API refuses this; see { $field }
# Composed
api-refuses-when-set = the API refuses this when { MESSAGE($name) } is set; see { $field }
# Composed
api-refuses-when = the API refuses this when { MESSAGE($name) } is { EITHER($values) }; see { $field }
# Composed
api-refuses-when-any = the API refuses this when `{ $name }` is { $first } or { $second } or { $third } or { $last }; see { $field }
# Composed
api-refuses-when-two = the API refuses this when `{ $name }` is { EITHER($values) } and `{ $name2 }` is { EITHER($values2) }; see { $field }
# Composed
api-refuses-when-three = the API refuses this when `{ $name }` is { EITHER($values) } and `{ $name2 }` is { EITHER($values2) } and `{ $name3 }` is { EITHER($values3) }; see { $field }
part-api-hidden-value = the value
part-api-set = must be set
part-api-unset = must not be set
part-api-at-most = must not exceed { MESSAGE($subject) }, but { MESSAGE($value) } is greater than { MESSAGE($limit) }
part-api-repeated = must not repeat, but { MESSAGE($value) } does
part-api-range = must be from { $min } to { $max }, and { MESSAGE($value) } is not
part-api-multiple = must be a multiple of { $step }, and { MESSAGE($value) } is not
# Composed
part-api-only-value = must be `{ $allowed }`, and { $value } is not
part-api-format = must be { MESSAGE($format) }, and { $value } is not
# Composed
part-api-format-hidden = must be { MESSAGE($format) }, and the value is not
# Composed
part-api-one-of = must be { MESSAGE($allowed) } or `{ $last }`, and { $value } is not
part-api-count = must be written { $min } to { $max } times, and is written { $count }
part-api-equal = must equal { MESSAGE($subject) }, but { MESSAGE($value) } is not { MESSAGE($other) }
part-api-inside = must lie inside { MESSAGE($subject) }, but { MESSAGE($value) } is not in { MESSAGE($other) }
part-api-usable-address = must not be the first or one of the last three addresses of { MESSAGE($subject) }
part-api-outside = must not overlap { MESSAGE($subject) }, but { MESSAGE($value) } overlaps { MESSAGE($other) }
part-api-unique = must be unique, but { $address } has it too
part-api-disjoint = must not overlap that of { $address }
part-api-name-length = must have { $min } to { $max } characters, and has { $length }
part-api-name-url = must not start with `http://` or `https://`
part-api-name-all = may contain only { MESSAGE($characters) }
part-api-name-first = may start only with { MESSAGE($characters) }
part-api-name-last = may end only with { MESSAGE($characters) }
part-api-name-reserved = must not be a reserved word: { $words }
part-api-tags-count = may have { $max } entries, and has { $count }
part-api-tags-key = must have no key that is empty or starts with `aliyun` or `acs:`
part-api-tags-length = must have no key or value of more than { $max } characters
part-api-tags-url = must have no key or value that contains `http://` or `https://`
part-api-password-length = must have { $min } to { $max } characters
part-api-password-signs = may contain only ASCII letters, digits and these signs: { $signs }
part-api-password-kinds = must contain three of: uppercase letters, lowercase letters, digits, signs
part-format-addresses = an IP address or a CIDR block
part-format-ipv4 = an IPv4 address
part-format-ports = FROM/TO, with ports from 1 to 65535 and the lower one first
part-format-host-name = 2 to 64 letters and digits, with single `.` or `-` between them
part-format-base64-length = at most { $max } bytes of Base64
part-format-base64 = Base64, as `base64encode` gives
part-format-cidr = an IPv4 CIDR block, such as 10.0.0.0/16
part-format-mask = a CIDR block with a mask from /{ $min } to /{ $max }
part-format-unreserved = outside the reserved range { $range }
part-characters-any = any characters
part-characters-letters = letters
part-characters-alphanumeric = letters or digits
part-characters-lowercase = lowercase letters or digits
part-characters-words = letters, digits or `{ $signs }`
part-characters-ascii = ASCII letters, digits or `{ $signs }`
part-characters-lowercase-signs = lowercase letters, digits or `{ $signs }`
part-characters-except = characters other than `{ $signs }`

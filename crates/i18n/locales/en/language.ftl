### ROS's own sections of a template: parameters, outputs, conditions and rules.

## What is wrong with a value. Each completes a sentence such as "the value …".

part-value-number = must be a number
part-value-not = must not be { MESSAGE($kind) }
part-value-boolean = must be true or false
part-value-json = must be JSON ({ $error })
part-value-comma-list = must be a list, or text with commas
part-value-oos = must name an entry of the parameter store, as `name` or `name:version`
# Composed
part-value-one-of = must be one of { $values }
# Composed
part-value-one-of-many = must be one of { $values } and { $count } more
# Composed
part-value-one-of-hidden = must be one of its `AllowedValues`
# Composed
part-value-items-from = may only have items from { $values }
# Composed
part-value-items-from-many = may only have items from { $values } and { $count } more
# Composed
part-value-items-from-hidden = may only have items from its `AllowedValues`
# Composed
part-value-min-characters = must have at least { $count } characters
# Composed
part-value-min-one-character = must have at least 1 character
# Composed
part-value-max-characters = must have at most { $count } characters
# Composed
part-value-max-one-character = must have at most 1 character
# Composed
part-value-min-items = must have at least { $count } items
# Composed
part-value-min-one-item = must have at least 1 item
# Composed
part-value-max-items = must have at most { $count } items
# Composed
part-value-max-one-item = must have at most 1 item
part-value-min = must be at least { $min }
part-value-max = must be at most { $max }
part-value-pattern-string = must be a string, since there is an `AllowedPattern`
part-value-long-pattern = must match its `AllowedPattern`
part-value-pattern = must match the pattern `{ $pattern }`
part-value-unchecked = cannot be checked: { EITHER($cause) }
part-value-constant = must be JSON or an HCL constant of type { $type }
part-value-null = must not be null: the variable has `nullable = false` and no default
part-value-type-cause = does not fit the variable's type, { $type }: { EITHER($cause) }
part-value-type = does not fit the variable's type, { $type }

## The definition of a parameter

parameter-bad-key = `{ $key }` of parameter `{ $name }` { MESSAGE($problem) }
part-constraint-above-length = is above `MaxLength`
part-constraint-above-value = is above `MaxValue`
part-constraint-no-value = has no value that the other constraints allow
part-constraint-entry = has an entry that { MESSAGE($problem) }
part-constraint-list = must be a list
part-constraint-unusable = cannot be used: { EITHER($cause) }
part-constraint-length = must be a whole number that is not negative
parameter-not-mapping = parameter `{ $name }` must be a mapping with a `Type`
parameter-no-type = parameter `{ $name }` has no `Type`
parameter-unknown-type = parameter `{ $name }` has the unknown type `{ $type }`
parameter-types = the `Type` is one of { MESSAGE($types) }
parameter-unknown-key = parameter `{ $name }` has the unknown key `{ $key }`
parameter-type-refused = the variable `{ $name }` cannot take a parameter of type `{ $type }`
parameter-types-accepted = it takes { MESSAGE($types) }, and the OOS types
parameter-no-variable = parameter `{ $name }` has no variable
parameter-declare-variable = declare `variable "{ $name }"` in the root module
parameter-ambiguous = YAML reads this value of the String parameter `{ $name }` as { MESSAGE($kind) }
parameter-ambiguous-help = it keeps its spelling here; put it in quotes so that it does everywhere
parameter-default-hidden = `{ $name }` is required, because its entry has no `Default`
parameter-default-unused = this default is not used
parameter-default-hidden-help = add `Default` to the entry, or remove the variable's `default`

## Pseudo parameters

pseudo-unknown = `{ $name }` is no pseudo parameter
pseudo-prefix = only a pseudo parameter may start with `{ $prefix }`
pseudo-type = the pseudo parameter `{ $name }` has the type `{ $type }`
pseudo-type-help = write `type = { $type }`

## Descriptions, metadata and the files that hold a section

description-trailing-comma = this JSON description has a trailing comma
description-remove-comma = remove the comma
description-not-json = this description has { MESSAGE($error) }
description-plain-text = it is taken as plain text, so none of its keys has any effect
metadata-unknown-parameter = { MESSAGE($holder) } names `{ $name }`, which is no parameter
# Composed
metadata-unknown-link = a link names `{ $name }`, which is no parameter
section-file-not-json = `{ $path }` must hold the `{ $section }` section as a JSON object: { EITHER($cause) }
# Composed
section-file-not-object = `{ $path }` must hold the `{ $section }` section as a JSON object: it is { EITHER($kind) }

## Outputs

output-not-mapping = output `{ $name }` must be a mapping, not { EITHER($kind) }
output-not-mapping-help = write `Value: null` under it to return Terraform's value
output-condition = output `{ $name }` cannot have a `Condition`
output-condition-help = decide in the Terraform output, as in `value = var.public ? … : null`
output-undefined = the Workspace has no output `{ $name }`
output-undefined-help = declare `output "{ $name }"` in the root module
output-ambiguous = the output `{ $name }` can come from more than one module instance
output-ambiguous-help = declare `output "{ $name }"` in the root module and choose there

## Rules, Mappings and Conditions

assertion-shape = rule `{ $name }` { MESSAGE($problem) }
part-assertion-not-mapping = must be a mapping with a list under `Assertions`
part-assertion-too-many = has more than { $max } assertions
part-assertion-no-assert = has an assertion without `Assert`
assertion-unknown-key = `{ $key }` is not a key of a rule and is ignored
mappings-not-mapping = `{ $key }` in `Mappings` must be a mapping, not { EITHER($kind) }
mappings-levels = a mapping has two levels of keys: `Name: {"{"}first: {"{"}second: value{"}"}{"}"}`
mappings-constants = `Mappings` holds only constants, so `{ $function }` is not allowed
mappings-suggestion = { $name } (did you mean `{ $nearest }`?)
condition-not-boolean = a condition must give a Boolean, not { MESSAGE($kind) }
# Composed
condition-null = a condition must give a Boolean, not null
condition-cycle = condition `{ $name }` depends on itself{ MESSAGE($route) }
part-condition-through = {" "}through `{ $other }`
# Composed
expression-unknown-condition = there is no condition `{ $name }`
# Composed
expression-unknown-parameter = there is no parameter `{ $name }`
expression-unknown-function = there is no function `{ $name }`
expression-too-deep = functions are nested more than { $max } deep
expression-sub = `Fn::Sub` is allowed only in the `Value` of an output
expression-sub-help = use `Fn::Join` here
expression-native-only = `Fn::{ $name }` is not available in a Terraform-type template

## Why the call of a function fails

# Composed
call-failed = `Fn::{ $name }`: { MESSAGE($cause) }
# Composed
call-ref-failed = `Ref`: { MESSAGE($cause) }
part-call-type = it takes { MESSAGE($wanted) }, not { MESSAGE($given) }
# Composed
part-call-type-null = it takes { MESSAGE($wanted) }, not null
part-call-not-list = it takes a list of arguments, not { MESSAGE($given) }
# Composed
part-call-not-list-null = it takes a list of arguments, not null
part-call-count = it takes { $wanted } arguments, not { $count }
# Composed
part-call-count-min = it takes { $min } or more arguments, not { $count }
# Composed
part-call-count-range = it takes { $min } to { $max } arguments, not { $count }
part-call-argument = argument { $number } must be { MESSAGE($wanted) }, not { MESSAGE($given) }
# Composed
part-call-argument-null = argument { $number } must be { MESSAGE($wanted) }, not null
part-call-ref = it takes the name of a parameter
part-call-conditions = it takes 2 or more conditions
part-call-one-condition = it takes one condition
part-call-if = it takes 3 arguments
part-call-sub = it takes a string and a map of variables
part-call-sub-text = its text must be a string
part-call-pattern = the pattern is no regular expression
part-call-result-size = the result is larger than { $size } MiB
part-call-bounds = { MESSAGE($argument) } must be an integer from { $min } to { $max }
part-call-the-count = the count
part-call-the-bits = the number of bits
part-call-the-level = the level
part-call-the-width = the width
part-call-formula-length = the formula is longer than { $max } bytes
part-call-formula-syntax = a formula is made of numbers, `{"{"}n{"}"}`, brackets and + - * / // %
part-call-formula-operand = a `{"{"}n{"}"}` is past the end of the list
part-call-divides-by-zero = it divides by zero
part-call-number-size = a number grows too large
part-call-summands = the arguments must be all numbers, all lists or all maps
part-call-numbers = the items must be numbers
part-call-numeric = the items must be numbers, or strings that hold one
part-call-digits = the digits must be an integer up to { $max }
part-call-empty-list = the list is empty
part-call-scalars = the items of the list must be scalars
part-call-list-size = a list has more than { $max } items
part-call-columns = each value of the maps must be a list
part-call-members = each item must be a string `path=value`
part-call-cidr = the block must be an IPv4 network such as 10.0.0.0/16
part-call-subnets = the subnets do not fit in the block
part-call-time-arguments = it takes a format, or a list of a format and a time zone
part-call-time-format = the format is not valid
part-call-time-zone = the time zone is unknown
part-call-time-database = this machine has no time zone database
part-call-zones = rostf does not ask the cloud for zones, and none are configured for the region
part-call-namespace = it applies only to the modules of native ROS templates
part-call-jq-work = the script does more work than its limit allows
part-call-jq-size = a value in the script is over 256 KiB or nested more than 100 deep
part-call-jq-method = the first argument must be `First` or `All`
part-call-jq-input = the input is not JSON
part-call-jq-output = the script gives a value that is not JSON
part-call-jq-fails = the script fails
part-call-jq-stopped = the script was stopped
part-call-jq-length = the script is longer than { $max } bytes
part-call-jq-not-run = the script could not be run
part-call-jq-syntax = the script is not valid jq
part-call-jq-undefined = the script uses what is undefined or not allowed
part-call-not-json = the text is not JSON
part-call-map-key = the key for a map must be a string
part-call-list-key = the key for a list must be an index or a slice
part-call-json-collection = the JSON text must hold a list or a map
part-call-json-object = the JSON text must hold an object
part-call-no-key = nothing has that key
part-call-slice = a slice is `start:stop` or `start:stop:step`, and its step is not 0
part-call-maps = the items of the list must be maps
part-call-join-items = the items must be strings, integers, Booleans or null
part-call-separator = the separator is empty
part-call-replacement = each replacement must be a scalar
part-call-base64 = the string is not Base64
part-call-utf8 = the decoded bytes are not UTF-8
part-call-no-mapping = there is no such mapping
# Composed
part-call-first-key = the mapping lacks the first key
# Composed
part-call-second-key = the mapping lacks the second key

## How a function is called

usage = it is called as `{ $function }: { EITHER($arguments) }`
# Composed
usage-arguments = it is called as `{ $function }: arguments`
# Composed
usage-condition = it is called as `{ $function }: condition`
# Composed
usage-list = it is called as `{ $function }: list`
# Composed
usage-name = it is called as `{ $function }: name`
# Composed
usage-region = it is called as `{ $function }: region`
# Composed
usage-string = it is called as `{ $function }: string`
# Composed
usage-value = it is called as `{ $function }: value`
part-usage-add = [a, b, …]
part-usage-and = [condition, condition, …]
part-usage-avg = [digits, list of numbers]
part-usage-calculate = [formula, digits, list of numbers?]
part-usage-cidr = [block, count, bits]
part-usage-contains = [list, value]
part-usage-each-member-in = [list, list]
part-usage-equals = [a, b]
part-usage-find-in-map = [mapping, key, key]
part-usage-format-time = format or [format, zone]
part-usage-get-json-value = [key, map or JSON text]
part-usage-if = [condition, a, b]
part-usage-indent = [string, level, width?, first line too?]
part-usage-index = [value, list]
part-usage-join = [separator, list]
part-usage-jq = [First or All, script, input]
part-usage-length = string, list or map
part-usage-list-merge = [list, …]
part-usage-match-pattern = [pattern, string]
part-usage-member-list-to-map = [key field, value field, list]
part-usage-merge-map = [map, map]
part-usage-merge-map-to-list = [{"{"}key: list{"}"}, …]
part-usage-min = list of numbers
part-usage-replace = [{"{"}old: new{"}"}, string]
part-usage-select = [key, list or map, default?, message?]
part-usage-select-map-list = [key, list of maps]
part-usage-split = [separator, string]
part-usage-sub = string or [string, {"{"}name: value{"}"}]

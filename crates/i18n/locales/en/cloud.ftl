## Where a credential comes from

credential-unavailable = cannot get Alibaba Cloud credentials from { EITHER($origin) }: { EITHER($cause) }
part-origin-config-file = the config file
part-origin-environment = the environment
part-origin-anywhere = the config file, the environment or ~/.aliyun/config.json
# Composed
part-origin-configured-variable = { $name } in the config file
# Composed
part-origin-environment-variable = { $name } in the environment
part-origin-profile = profile `{ $name }` in { $path }
part-origin-as-role = { EITHER($origin) }, as role { $role }

## Credential settings

part-credential-none-set = none are set
part-credential-incomplete = { $set } is set, but { $missing } is not
# Composed
part-credential-temporary-incomplete = a temporary { $set } is set, but { $missing } is not
# Composed
credential-setting-not-url = { $name } is not an http or https URL
# Composed
part-credential-value-not-url = the value is not an http or https URL
# Composed
part-credential-sts-endpoint = the STS endpoint is not an http or https URL
# Composed
part-credential-sts-region = the STS region is not a region ID such as cn-hangzhou
# Composed
part-credential-not-seconds = { $name } is not a number of seconds
# Composed
part-credential-setting-not-role = ram_role_name is not the name of a RAM role
# Composed
part-credential-value-not-role = the value is not the name of a RAM role
part-credential-metadata-disabled = ALIBABA_CLOUD_ECS_METADATA_DISABLED forbids asking the ECS metadata service
part-credential-expired = the security token expired at { $time }
credential-file-too-large = it is larger than 1 MiB

## RAM roles

ram-role-invalid-name = a RAM role's name has 1 to { $limit } ASCII letters, digits, `.`, `-` and `_`
part-ram-role-not-assumed = cannot assume role { $role }: { CAUSE($cause) }
part-ram-role-without-credential = role { $role } cannot be assumed without a credential to start from

## Profiles of the aliyun command

part-profile-json-position = { MESSAGE($problem) } at line { $line }, column { $column }
part-profile-json-type = a JSON value has the wrong type
part-profile-json-syntax = the text is not valid JSON
part-profile-unknown = there is no profile named `{ $name }`; the file has { EITHER($known) }
# Composed
part-profile-none = there is no profile named `{ $name }`; the file has none
part-profile-missing-field = profile `{ $profile }` has no `{ $field }`
part-profile-unsupported-mode = profile `{ $profile }` has the mode `{ $mode }`, which rostf does not support
part-profile-cycle = the `source_profile` settings lead back to profile `{ $profile }`
# Composed
part-profile-chain-too-long = source_profile chains more than 16 profiles
part-profile-sign-in-expired = the sign-in of profile `{ $profile }` has expired

## A program that prints a credential

# Composed
part-process-invalid-command = process_command has an unclosed quote or names no program
part-process-problem = the process_command `{ $program }` { MESSAGE($problem) }
part-process-not-started = cannot be started: { CAUSE($cause) }
part-process-failed = failed: { EITHER($cause) }
part-process-timeout = it did not end in { $seconds } s
part-process-not-json = did not print a JSON object
part-process-mode = printed a mode other than AK or StsToken
part-process-no-key = printed no access_key_id or no access_key_secret
part-process-no-token = printed the mode StsToken and no sts_token
part-process-expiration = printed an expiration that is not a time

## Calls to Alibaba Cloud

# Composed
cloud-listing-failed = Describe{ $subject } failed: { CAUSE($cause) }
cloud-unreachable = cannot reach { $url }: { CAUSE($cause) }
cloud-refused = { $code }: { $message } (request id { $id })
# Composed
cloud-refused-without-id = { $code }: { $message } (request id unknown)
# Composed
cloud-status = { $scheme }://{ $host } answered { $status }
cloud-answer-unusable = the answer from { $url } cannot be used: { EITHER($problem) }
part-answer-not-json = it is not JSON
part-answer-unexpected-fields = it is not JSON with the expected fields
part-answer-no-list = it has no valid list
part-answer-not-success = its Code is not Success
part-answer-no-key = it lacks AccessKeyId or AccessKeySecret
part-answer-empty-key = its AccessKeyId or AccessKeySecret is empty
part-answer-expiration = its Expiration is not a time such as 2030-01-01T00:00:00Z
part-answer-not-role = it is not the name of a RAM role

## Help for credential errors

credential-help-incomplete = set every part of a credential in one place, or unset the part that is there
credential-help-choose-profile = choose one with ALIBABA_CLOUD_PROFILE, or add it with `aliyun configure --profile`
credential-help-configure = run `aliyun configure --profile { $profile }`
credential-help-sign-in = sign in again with `aliyun configure --profile { $profile }`
credential-help-expired = get a new token, and check this machine's clock
credential-help-mode = use a profile of another mode, such as AK, RamRoleArn or External
credential-help-set = set ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET, or run `aliyun configure`; a server reads only [accounts.NAME.credentials] in its config file
credential-help-permission = the key needs the permission sts:AssumeRole, and the role must trust its account; a root account's key cannot assume a role
credential-help-role = check the role's name and its account ID in the RAM console
credential-help-key = the key is deleted, disabled or mistyped
credential-help-secret = the AccessKey secret does not belong to the AccessKey ID
credential-help-token = get a new security token
credential-help-clock = correct this machine's clock
credential-help-oidc = check that the OIDC token is current and has the right audience

## Files and programs

# Composed
io-create = cannot create { $path }: { CAUSE($cause) }
io-read = cannot read { $path }: { CAUSE($cause) }
# Composed
io-write = cannot write { $path }: { CAUSE($cause) }
# Composed
io-remove = cannot remove { $path }: { CAUSE($cause) }
# Composed
io-lock = cannot lock { $path }: { CAUSE($cause) }
# Composed
io-find = cannot find { $path }: { CAUSE($cause) }
# Composed
io-run = cannot run { $path }: { CAUSE($cause) }
# Composed
io-watch = cannot watch { $path }: { CAUSE($cause) }
io-use = cannot use { $path }: { CAUSE($cause) }
# Composed
io-reserve = cannot reserve disk space for the state in { $path }: { CAUSE($cause) }
io-not-regular = it is not a regular file of at most 1 GiB
io-timeout = no result after { $seconds } seconds

## Running the engine

engine-no-sandbox = the engine must be confined, but this system has no Landlock (Linux 5.13 or later)
engine-sandbox-rejected = cannot confine the engine: { CAUSE($cause) }
engine-still-running = an engine is still running in this working folder
engine-id-is-option = `{ $id }` cannot be imported, because the engine reads that id as an option
engine-invalid-address = `{ $text }` is not a resource address such as `random_pet.name` or `module.app.aws_vpc.main[0]`
engine-exit-failed = The engine failed ({ $status })
engine-exit-crashed = The engine crashed or was killed ({ $status })
engine-disk-full = The disk is full
engine-stopped-for-disk = The engine was stopped while it could still save its state in { $path }.
engine-result-unreadable = The engine's result cannot be read: { EITHER($reason) }
part-engine-result-not-json = it is not JSON: { $cause }
part-engine-unknown-action = the plan has the unknown action { $action }
engine-validation-unfinished = the engine did not finish validating
engine-validation-killed = it was killed
engine-validation-limit = the limit is { $seconds } seconds
engine-schema-only = Checked only against the schema

## Provider schemas

provider-schema-unreadable = cannot read the schema of { $provider }: { EITHER($reason) }
part-provider-schema-absent = the engine's output does not include this provider
part-provider-schema-timeout = it did not answer in { $seconds } s, and was ended

## State files

state-file-empty = the state is empty
state-file-utf16 = the state is in UTF-16; save it as UTF-8
state-file-syntax = the state is not complete, valid JSON (line { $line }, column { $column })
state-file-encrypted = the state is encrypted; `tofu state pull` prints it decrypted
state-file-version = the state has format version { $version }; only version 4 (Terraform 0.12 and later) is read
state-file-shape = this is not a Terraform state: { EITHER($reason) }
part-state-file-show-output = it is the output of `show -json`; use `state pull` to get the state file
part-state-file-no-version = it has no `version`
part-state-file-no-serial = it has no `serial`
part-state-file-not-string = a `{ $key }` is missing or is not a string
part-state-file-not-objects = `{ $key }` is not a list of objects
part-state-file-address = `{ $address }` is not a resource address
part-state-file-index-key = `{ $block }` has a malformed `index_key`

## A package that no source has. The message has one indented line for each source.

# Composed
install-unavailable = { $package } is not available{"\u000A"}{ MESSAGE($answers) }
# Composed
install-module-unavailable = module { $module } is not available{"\u000A"}{ MESSAGE($answers) }
# Composed
install-provider-unavailable = provider { $provider } is not available{"\u000A"}{ MESSAGE($answers) }
# Composed
part-install-answers = {"  "}{ MESSAGE($source) }: { EITHER($answer) }{"\u000A"}{ MESSAGE($others) }
# Composed
part-install-last-answer = {"  "}{ MESSAGE($source) }: { EITHER($answer) }
part-source-configured = the configured paths
part-source-cache = the cache
part-source-path = PATH
part-source-conda = conda-forge
part-source-upstream = the official releases
part-source-network-mirror = the network mirror
part-source-filesystem-mirror = the filesystem mirror
part-source-plugin-cache = the plugin cache
part-source-has-none = does not have it
part-source-has-few = has only { $versions }
part-source-has-others = has { $count } other versions, from { $first } to { $last }
# Composed
part-mirror-has-none = { $mirror } does not have it
# Composed
part-mirror-has-few = { $mirror } has only { $versions }
# Composed
part-mirror-has-others = { $mirror } has { $count } other versions, from { $first } to { $last }
part-source-fetch-failed = lists { $version }, but { EITHER($reason) }
part-source-offline = not asked, because of --offline or ROSTF_DOWNLOAD
part-source-oci = not asked, because rostf does not support `oci_mirror`
part-source-not-direct = not asked, because `provider_installation` in { $file } has no `direct` for this provider

## Other installation errors

install-bad-package = { $package } was not installed: { EITHER($reason) }
# Composed
install-bad-module = module { $module } was not installed: { EITHER($reason) }
# Composed
install-bad-provider = provider { $provider } was not installed: { EITHER($reason) }
install-provider-refused = the state needs the provider { $provider }, which the policy does not allow
install-module-refused = module { $module } is refused
install-module-unfit = module { $module } cannot be used: { EITHER($reason) }
part-install-module-nesting = registry modules may nest { $depth } deep and make { $calls } calls in all
part-install-module-too-large = it has more than { $limit } MiB of configuration
part-install-module-empty = it has no configuration in { $folder }
part-install-module-version = its `required_version` is `{ $required }`, and the engine is { $product } { $version }
part-install-module-experiment = it enables a language experiment, which { $product } { $version } does not accept
install-misconfigured = `{ $key }` in the `[install]` table names { $path }, which { MESSAGE($problem) }
part-install-path-unreadable = cannot be read: { CAUSE($cause) }
part-install-path-not-folder = cannot be read as a folder: { CAUSE($cause) }
part-install-path-not-runnable = cannot be run: { CAUSE($cause) }
part-install-path-script = is a script; name the engine's binary instead
part-install-path-not-engine = is neither Terraform nor OpenTofu

## Help for installation errors

install-help-engine = put a `{ $program }` of that version on PATH, or name it in `engines` in the configuration's `[install]` table
install-help-old-engine = { CAUSE($help) }; releases before { $version } lack commands that rostf needs
install-help-exact-engine = { CAUSE($help) }; without --exact-engine rostf may use a later release as a fallback
install-help-aliyun-mirror = if the registry cannot be reached, as is common in mainland China, set `mirror = "aliyun"` in the configuration's `[install]` table, or ROSTF_MIRROR=aliyun
install-help-or = { MESSAGE($first) }{"\u000A"}or { MESSAGE($second) }
install-help-provider-mirror = put the release's file terraform-provider-{ $file }_VERSION_{ $platform }.zip in a folder MIRROR/{ $host }/{ $namespace }/{ $name }/ and set `provider-mirrors = ["MIRROR"]` in the configuration's `[install]` table
install-help-module-mirror = put the module's files in a folder MIRROR/{ $module }/VERSION/ and set `module-mirror = "MIRROR"` in the configuration's `[install]` table
install-help-copy-cache = { CAUSE($help) }{"\u000A"}or run `rostf install TEMPLATE` on a machine with internet access and copy its cache to { $cache }
install-help-other-version = { CAUSE($help) }{"\u000A"}or set another `version` in the template
install-help-retry = try again; if it happens again, check the proxy or mirror that serves the file
install-help-module-version = set `version` in the module call to a release without this problem
install-help-policy = remove its resources from the state, or add it to `providers` in the policy
install-help-cache = ROSTF_CACHE must name a writable folder with free space
install-help-cli-config = correct the file, or set TF_CLI_CONFIG_FILE to another one, such as /dev/null

## Downloads

part-download-unreachable = { $url } cannot be reached{ MESSAGE($route) }: { EITHER($cause) }
# Composed
part-download-proxy = {" "}through the proxy { $proxy } (from { $variable })
part-download-not-https = { $url } does not use HTTPS
part-download-invalid-url = it is not a valid URL
part-download-status = { $url } answers { $status }
part-download-unexpected = { $url } gives an unexpected answer: { $cause }
part-download-bad-address = { $url } gives a bad address: { $cause }
part-download-incomplete = { $url } cannot be read to its end: { $cause }
part-download-too-large = { $url } is larger than { $limit } MiB
part-download-broke-off = the download of { $url } broke off after { $count } bytes: { EITHER($cause) }
part-download-no-more = the server sent no more
# Composed
part-download-wrong-range = { $url } answers with the wrong part of the file
proxy-invalid-variable = the variable { $variable } is not a proxy URL such as http://HOST:PORT: { EITHER($cause) }
part-proxy-scheme = its scheme is not one of { $schemes }
part-proxy-text-after-port = it has text after the port; percent-encode any password

## Registries, mirrors and conda

part-registry-no-service = { $url } does not offer { $service }
part-registry-no-platform = no platform is allowed
part-registry-module-location = its files are at { $address }, which is neither on GitHub nor a zip or tar.gz file
part-mirror-unlisted = { $url } does not list it
# Composed
part-mirror-no-platform = { $release }.json has no { EITHER($platforms) }
part-mirror-check-token = { EITHER($reason) }; check the token for { $host }
part-mirror-no-token = { EITHER($reason) }; Terraform's `credentials` have no token for { $host }
part-conda-failed = { $client } failed: { $output }
part-conda-invalid-index = { $url } is not a conda index: { $cause }
part-conda-unlisted = it is no longer listed
part-conda-no-program = that package lacks the program

## Archives

part-package-in-file = { MESSAGE($reason) } ({ $file })
part-package-damaged = its archive is damaged: { EITHER($cause) }
part-package-no-payload = it has no file pkg-*.tar.zst
part-package-too-many-entries = its archive has more than { $limit } entries
part-package-too-large = it unpacks to more than { $limit } MiB
part-package-escapes = its archive would write outside itself: { $name }
part-package-repeated-name = its archive uses the name { $name } twice
part-package-no-top-folder = its archive has no single top folder
part-package-no-program = its package has no program `{ $name }`

## Checksums and signatures

part-checksum-mismatch = the SHA-256 checksum of { $url } is { $actual }, but { EITHER($published) } was published
part-checksum-files-mismatch = the checksum of the files in { $url } is { $actual }, but h1:{ EITHER($published) } was published
# Composed
part-checksum-after-resuming = { $url } has the wrong checksum after being resumed
part-checksum-disagreement = the registry and the publisher give different checksums for { $file }
part-checksum-unlisted = { $url } has no line for { EITHER($files) }
part-checksum-unknown-kind = the mirror gives neither an `h1:` nor a `zh:` checksum for { $url }
part-checksum-malformed = its checksum is not of the form `sha256:HEX`
part-signature-unverified = the signature of { $url } cannot be verified: { EITHER($reason) }
# Composed
part-signature-file-invalid = the signature of { $url } cannot be verified: http{ $file } { MESSAGE($problem) }
part-signature-absent = no signature is named for it
part-signature-no-key = the registry lists no signing key
part-signature-allow-unsigned = { EITHER($reason) } (for a trusted site that has no signatures, set `allow-unsigned = true` in `[install.upstream]`)
part-signature-key-invalid = the registry's signing key { MESSAGE($problem) }
part-signature-malformed = is not valid OpenPGP data: { $cause }
# Composed
part-signature-holds-no-key = holds no OpenPGP public key
# Composed
part-signature-holds-no-signature = holds no OpenPGP signature
part-signature-mismatch = was not made for this file by a trusted key

## Terraform's CLI configuration

cli-config-unusable = cannot use the Terraform CLI configuration { $path }: { EITHER($cause) }
part-cli-config-not-utf8 = it is not UTF-8 text; save it as UTF-8
part-cli-config-mirror-unreadable = the `filesystem_mirror` { $path } cannot be read: { CAUSE($cause) }
part-cli-config-line = line { $line }: { MESSAGE($problem) }
# Composed
part-cli-config-setting = line { $line }: `{ $key }` { MESSAGE($problem) }
part-cli-config-string = must be a string
part-cli-config-strings = must be a list of strings
part-cli-config-block = must be a block
part-cli-config-url = must be a URL such as { $example }: { $cause }
part-cli-config-https = must be an https URL
part-cli-config-required = needs a `{ $key }`
part-cli-config-method = is not `direct`, `filesystem_mirror` or `network_mirror`
part-cli-config-pattern = has the pattern { $pattern }, which is not `[HOST/]NAMESPACE/TYPE` with `*` for whole parts
part-cli-config-repeated = may appear only once, and is already in { $file }
part-cli-config-expected-end = expected the end of the file
part-cli-config-expected-name = expected a setting's name
part-cli-config-expected-assignment = expected `=` or `{"{"}` after a name
part-cli-config-expected-value = expected a value; a string needs straight double quotes
part-cli-config-expected-comma = expected `,` or `]`
part-cli-config-open-brace = this `{"{"}` is never closed
part-cli-config-open-string = this string is never closed
part-cli-config-escape = this string has an invalid escape; write `\` as `\\`
part-cli-config-too-deep = blocks and lists are nested too deeply

### The messages of rostf-syntax: encodings, YAML, JSON and HCL.

## Kinds of values

part-type-null = null
part-type-bool = a bool
part-type-boolean = a Boolean
part-type-true-or-false = true or false
part-type-number = a number
part-type-string = a string
part-type-text = text
part-type-list = a list
part-type-map = a map
part-type-mapping = a mapping
part-not-a-number = not a number
part-number-too-long = a number with more than { $digits } digits before or after its point

## Fixes

fix-change-to = Change to { $text }

## Encodings

encoding-wrong = the file is { MESSAGE($cause) }
part-encoding-utf16 = UTF-16, not UTF-8
part-encoding-utf32 = UTF-32, not UTF-8
part-encoding-gbk = not UTF-8; it looks like GBK
part-encoding-single-byte = not UTF-8; it may be Latin-1 or Windows-1252
part-encoding-binary = binary, not text
encoding-save = save it as UTF-8
encoding-convert-utf16 = save it as UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`
encoding-convert-utf32 = save it as UTF-8, or convert it with `iconv -f UTF-32 -t UTF-8`
encoding-convert-gbk = save it as UTF-8, or convert it with `iconv -f GBK -t UTF-8`
encoding-check-file = check that this is the file you meant

## YAML

yaml-alias-recursive = this alias stands inside the value that it refers to
yaml-aliases-too-large = the aliases expand to more than { $size }
# Composed
yaml-aliases-too-many = the aliases expand to more than { $count } values
yaml-aliases-help = repeat less through aliases
yaml-too-deep = lists and mappings nest more than { $depth } deep
yaml-key-not-text = a key must be text, but this is { MESSAGE($found) }
yaml-key-help = put quotes around text that starts with `{"{"}`, `[` or `!`
yaml-merge = `<<` merges a mapping or a list of mappings, not { MESSAGE($found) }
yaml-nul = YAML cannot hold a NUL character
yaml-several-documents = the file holds more than one YAML document
yaml-several-documents-help = keep one document in a file: remove this `---`
yaml-tag-unsupported = the YAML tag `{ $tag }` is not supported
yaml-tag-mismatch = this value is no `!!{ $tag }`
yaml-tab-indent = a tab indents this line, and YAML allows only spaces there
yaml-tab-indent-help = replace the tab with spaces
yaml-invalid = invalid YAML: { EITHER($cause) }
yaml-colon-help = check the indentation, put quotes around a value that contains `: `, and start a file's content with `|`
yaml-backslash-help = in double quotes a backslash is written `\\`; in single quotes it is itself
yaml-sign-help = put quotes around text that starts with a sign such as `*`, `@` or `%`
yaml-key-colon-help = a key needs a colon and a space after it
yaml-quote-help = add the closing quote
yaml-general-help = check the indentation, quotes and brackets here and on the line above
yaml-foreign-comment = neither JSON nor YAML has this kind of comment
yaml-foreign-comment-help = remove it
yaml-code-fence = this is a Markdown code fence
yaml-code-fence-help = remove the fences
yaml-no-break-space = a no-break space follows this colon
yaml-no-break-space-help = replace it with a plain space

## The causes that the crate granit-parser gives for invalid YAML

# Composed: granit-parser's text
part-yaml-eof = unexpected eof
# Composed: granit-parser's text
part-yaml-eof-flow-sequence = unexpected EOF while parsing a flow sequence
# Composed: granit-parser's text
part-yaml-eof-flow-mapping = unexpected EOF while parsing a flow mapping
# Composed: granit-parser's text
part-yaml-eof-implicit-mapping = unexpected EOF while parsing an implicit flow mapping
# Composed: granit-parser's text
part-yaml-eof-block-sequence = unexpected EOF while parsing a block sequence
# Composed: granit-parser's text
part-yaml-eof-block-mapping = unexpected EOF while parsing a block mapping
# Composed: granit-parser's text
part-yaml-no-document-start = did not find expected <document start>
# Composed: granit-parser's text
part-yaml-after-document-end = invalid content after document end marker
# Composed: granit-parser's text
part-yaml-bom = a BOM must not appear inside a document
# Composed: granit-parser's text
part-yaml-character = unexpected character: `{ $character }'
# Composed: granit-parser's text
part-yaml-no-node = while parsing a node, did not find expected node content
# Composed: granit-parser's text
part-yaml-unknown-anchor = while parsing node, found unknown anchor
# Composed: granit-parser's text
part-yaml-no-anchor-name = while scanning an anchor or alias, did not find expected alphabetic or numeric character
# Composed: granit-parser's text
part-yaml-no-key = while parsing a block mapping, did not find expected key
# Composed: granit-parser's text
part-yaml-no-colon = simple key expected ':'
# Composed: granit-parser's text
part-yaml-invalid-key = simple key is no longer valid
# Composed: granit-parser's text
part-yaml-key-not-allowed = mapping keys are not allowed in this context
# Composed: granit-parser's text
part-yaml-value-not-allowed = mapping values are not allowed in this context
# Composed: granit-parser's text
part-yaml-colon-placement = illegal placement of ':' indicator
# Composed: granit-parser's text
part-yaml-colon-space = ':' must be followed by a valid YAML whitespace
# Composed: granit-parser's text
part-yaml-colon-bracket = ':' may not precede any of `[{"{"}` in flow mapping
# Composed: granit-parser's text
part-yaml-no-dash = while parsing a block collection, did not find expected '-' indicator
# Composed: granit-parser's text
part-yaml-dash-in-brackets = "-" is only valid inside a block
# Composed: granit-parser's text
part-yaml-item-not-allowed = block sequence entries are not allowed in this context
# Composed: granit-parser's text
part-yaml-dash-space = '-' must be followed by a valid YAML whitespace
# Composed: granit-parser's text
part-yaml-mapping-separator = while parsing a flow mapping, did not find expected ',' or '{"}"}'
# Composed: granit-parser's text
part-yaml-sequence-separator = while parsing a flow sequence, expected ',' or ']'
# Composed: granit-parser's text
part-yaml-bracket-misplaced = misplaced bracket
# Composed: granit-parser's text
part-yaml-bracket-mismatched = mismatched bracket '{ $open }' closed by '{ $close }'
# Composed: granit-parser's text
part-yaml-bracket-unclosed = unclosed bracket '{ $open }'
# Composed: granit-parser's text
part-yaml-indent = invalid indentation
# Composed: granit-parser's text
part-yaml-indent-flow = invalid indentation in flow construct
# Composed: granit-parser's text
part-yaml-indent-block-scalar = wrongly indented line in block scalar
# Composed: granit-parser's text
part-yaml-indent-quoted = invalid indentation in multiline quoted scalar
# Composed: granit-parser's text
part-yaml-indent-zero = while scanning a block scalar, found an indentation indicator equal to 0
# Composed: granit-parser's text
part-yaml-block-scalar-header = while scanning a block scalar, did not find expected comment or line break
# Composed: granit-parser's text
part-yaml-tab = tabs disallowed in this context
# Composed: granit-parser's text
part-yaml-tab-block = tabs disallowed within this context (block indentation)
# Composed: granit-parser's text
part-yaml-tab-block-scalar = a tab cannot be used to indent a block scalar line
# Composed: granit-parser's text
part-yaml-tab-indentation = tab cannot be used as indentation
# Composed: granit-parser's text
part-yaml-tab-plain = while scanning a plain scalar, found a tab
# Composed: granit-parser's text
part-yaml-no-whitespace = expected whitespace
# Composed: granit-parser's text
part-yaml-comment-in-text = comment intercepting the multiline text
# Composed: granit-parser's text
part-yaml-comment-space = comments must be separated from other tokens by whitespace
# Composed: granit-parser's text
part-yaml-plain-dash = plain scalar cannot start with '-' followed by ,[]{"{"}{"}"}
# Composed: granit-parser's text
part-yaml-plain-end = unexpected end of plain scalar
# Composed: granit-parser's text
part-yaml-quote-unclosed = unclosed quote
# Composed: granit-parser's text
part-yaml-quoted-marker = while scanning a quoted scalar, found unexpected document indicator
# Composed: granit-parser's text
part-yaml-after-single-quote = invalid trailing content after single-quoted scalar
# Composed: granit-parser's text
part-yaml-after-double-quote = invalid trailing content after double-quoted scalar
# Composed: granit-parser's text
part-yaml-escape-unknown = while parsing a quoted scalar, found unknown escape character
# Composed: granit-parser's text
part-yaml-escape-hex = while parsing a quoted scalar, did not find expected hexadecimal number
# Composed: granit-parser's text
part-yaml-escape-unicode = while parsing a quoted scalar, found invalid Unicode character escape code
# Composed: granit-parser's text
part-yaml-surrogate-hex = while parsing a quoted scalar, did not find expected hexadecimal number for low surrogate
# Composed: granit-parser's text
part-yaml-surrogate-invalid = while parsing a quoted scalar, found invalid low surrogate
# Composed: granit-parser's text
part-yaml-surrogate-no-low = while parsing a quoted scalar, found high surrogate without following low surrogate
# Composed: granit-parser's text
part-yaml-surrogate-no-high = while parsing a quoted scalar, found unpaired low surrogate
# Composed: granit-parser's text
part-yaml-tag-handle = the handle wasn't declared
# Composed: granit-parser's text
part-yaml-tag-bang = while scanning a tag, did not find expected '!'
# Composed: granit-parser's text
part-yaml-tag-character = invalid global tag character
# Composed: granit-parser's text
part-yaml-tag-end = while scanning a tag, did not find expected whitespace or line break
# Composed: granit-parser's text
part-yaml-tag-uri = while parsing a tag, did not find expected tag URI
# Composed: granit-parser's text
part-yaml-tag-unclosed = while scanning a verbatim tag, did not find the expected '>'
# Composed: granit-parser's text
part-yaml-tag-escape = while parsing a tag, found an invalid escape sequence
# Composed: granit-parser's text
part-yaml-tag-leading-byte = while parsing a tag, found an incorrect leading UTF-8 byte
# Composed: granit-parser's text
part-yaml-tag-trailing-byte = while parsing a tag, found an incorrect trailing UTF-8 byte
# Composed: granit-parser's text
part-yaml-tag-code-point = while parsing a tag, found an invalid UTF-8 codepoint
# Composed: granit-parser's text
part-yaml-directive-no-name = while scanning a directive, could not find expected directive name
# Composed: granit-parser's text
part-yaml-directive-name = while scanning a directive, found unexpected non-alphabetical character
# Composed: granit-parser's text
part-yaml-directive-end = while scanning a directive, did not find expected comment or line break
# Composed: granit-parser's text
part-yaml-directive-in-document = missing explicit document end marker before directive
# Composed: granit-parser's text
part-yaml-directive-too-long = directive exceeds the configured limit of { $limit } bytes
# Composed: granit-parser's text
part-yaml-directive-parameters = reserved directive exceeds the configured limit of { $limit } parameters
# Composed: granit-parser's text
part-yaml-tag-directive-twice = the TAG directive must only be given at most once per handle in the same document
# Composed: granit-parser's text
part-yaml-tag-directive-bang = while parsing a tag directive, did not find expected '!'
# Composed: granit-parser's text
part-yaml-tag-directive-end = while scanning TAG, did not find expected whitespace or line break
# Composed: granit-parser's text
part-yaml-version-twice = duplicate version directive
# Composed: granit-parser's text
part-yaml-version-unsupported = unsupported YAML major version
# Composed: granit-parser's text
part-yaml-version-missing = while scanning a YAML directive, did not find expected version number
# Composed: granit-parser's text
part-yaml-version-separator = while scanning a YAML directive, did not find expected digit or '.' character
# Composed: granit-parser's text
part-yaml-version-too-long = while scanning a YAML directive, found extremely long version number

## JSON

json-expected = invalid JSON: expected { MESSAGE($what) }
json-ends-early = invalid JSON: expected { MESSAGE($what) }, but the text ends
part-json-end = the end of the text
part-json-comma-or = `,` or `{ $bracket }`
part-json-key = a key in double quotes
part-json-value = a value
json-string-unclosed = invalid JSON: this string is not closed on its line
json-string-unclosed-help = add the closing quote; a line break is written `\n`
json-tab = invalid JSON: a tab in a string must be written `\t`
json-control-character = invalid JSON: a control character in a string must be escaped
json-escape = invalid JSON: this escape stands for no character
json-escape-help = a backslash is written `\\`
json-comment = invalid JSON: it has no comments

## What the HCL parser expected, and what it found

expected-found = expected { MESSAGE($wanted) }, found { MESSAGE($found) }
part-hcl-line-end = the end of the line
part-hcl-file-end = the end of the file
# Composed
part-hcl-expression-end = the end of the expression
part-hcl-expression = an expression
part-hcl-name = a name
part-hcl-second-name = a second name
part-hcl-name-after-for = a name after `for`
part-hcl-name-after-dot = a name after `.`
part-hcl-function-name = a function's name after `::`
part-hcl-argument-or-block = an argument or a block
part-hcl-argument-or-break = an argument or a line break
part-hcl-break-after-argument = a line break after the argument
part-hcl-break-after-block = a line break after the block
part-hcl-equals-or-brace = `=` or `{"{"}`
part-hcl-label-or-brace = a label or `{"{"}`
part-hcl-comma-or-bracket = `,` or `]`
part-hcl-comma-or-parenthesis = `,` or `)`
part-hcl-comma-or-brace = `,`, a line break or `{"}"}`
part-hcl-after-ellipsis = `)` after `...`
part-hcl-after-splat = `]` after `[*`
# Composed
part-hcl-after-key = `=` after the key
# Composed
part-hcl-after-collection = `:` after the collection
# Composed
part-hcl-after-function = `(` after the function's name
# Composed
part-hcl-arrow = `=>` between the key and the value
# Composed
part-hcl-false-value = `:` and the value for a false condition
part-hcl-directive = `if`, `else`, `endif`, `for` or `endfor`

## HCL: characters, comments and brackets

hcl-misplaced = `{ $text }` cannot stand here
hcl-misplaced-character = the character U+{ $code } cannot stand here
hcl-quotes-help = a string stands in straight double quotes
hcl-semicolon-help = a line break ends an argument, and a comma an item of a list
hcl-logical-help = the logical operators are `&&` and `||`
hcl-dollar-help = `${"{"}…{"}"}` belongs inside a string; outside one, write the expression alone
hcl-tilde-help = `~` belongs right after the `${"{"}` or `%{"{"}` of a template, or before its `{"}"}`
hcl-line-end-help = a line ends with LF or CRLF
hcl-bom-help = remove this byte order mark
hcl-full-width-help = this is a full-width sign: type the ASCII one
hcl-space-help = replace it with an ordinary space
hcl-character-help = remove it, or put it in a string or a comment
hcl-comment-unclosed = this comment is never closed
hcl-comment-unclosed-help = end it with `*/`
hcl-bracket-unclosed = this `{ $bracket }` is never closed
hcl-opened-here = opened here
hcl-too-deep = { MESSAGE($what) } nest more than { $depth } deep
part-hcl-blocks = blocks
part-hcl-expressions = expressions

## HCL: arguments and blocks

hcl-quoted-argument-help = the name of an argument has no quotes
hcl-argument-or-block-help = write `name = value`, or `name {"{"} … {"}"}` for a block
hcl-comma-help = remove the comma: each argument and block has its own line
hcl-one-line-block-help = a block on one line holds one argument at most; otherwise break the lines
hcl-brace-line-help = a block's `{"{"}` stands on its first line; an argument needs `=`
hcl-label-template = a block's label is plain text, with no `${"{"}…{"}"}` or `%{"{"}…{"}"}`
hcl-block-unclosed = this block is never closed
hcl-block-unclosed-help = add a `{"}"}`
hcl-block-unclosed-label = by its indentation, this one lacks its `{"}"}`
hcl-set-twice = `{ $name }` is set twice
hcl-first-set-here = first set here

## HCL: expressions, strings and templates

hcl-not-a-number = this is not a number
hcl-not-a-number-help = put quotes around an address or a version
hcl-exponent = this exponent is too large
hcl-dotted-indexes = indexes written with a dot cannot follow each other
hcl-dotted-indexes-help = use brackets, as in `x[0][0]`
hcl-double-splat = `.*` cannot follow `.*`
hcl-double-splat-help = use `[*]`
hcl-string-unclosed = this string is not closed on its line
hcl-string-unclosed-help = add the closing quote; for several lines, use `\n` or a heredoc
hcl-escape = this is not an escape that HCL knows
hcl-escape-help = write `\\` for a backslash; the other escapes are `\n`, `\r`, `\t` and `\"`
hcl-escape-unicode-help = `\u` takes four hex digits and `\U` eight, and they must name a character
hcl-escape-template-help = write `$${"{"}` for a literal `${"{"}`, and `%%{"{"}` for a literal `%{"{"}`
hcl-template-as-text-help = if this is meant as text, write `$${"{"}` for `${"{"}` and `%%{"{"}` for `%{"{"}`
hcl-no-heredoc = this `<<` starts no heredoc
hcl-no-heredoc-help = a heredoc starts with `<<NAME` or `<<-NAME`, with no quotes, and nothing after it on the line, not even a space
hcl-heredoc-unclosed = this heredoc is never closed
hcl-heredoc-break-help = add a line break after its last line; in YAML, start the file with `|`, not `|-`
hcl-heredoc-marker-help = end it with a line that holds its marker and nothing else
hcl-directive-unopened = no `%{"{"} if {"}"}` or `%{"{"} for {"}"}` is open for this directive
hcl-directive-expected = expected `%{"{"} { $keyword } {"}"}`
hcl-directive-unclosed = this directive has no `%{"{"} { $keyword } {"}"}`

## HCL: constants

constant-unknown = a constant cannot name a variable or call a function
constant-limit = this constant { MESSAGE($problem) }
part-constant-work = takes too much work to compute
part-constant-depth = nests more than { $depth } deep
# Composed
constant-number-too-long = this is a number with more than { $digits } digits before or after its point
constant-result = this gives { MESSAGE($result) }
constant-division = this divides by zero
constant-condition-types = the two results of a condition must have the same type
constant-reference-key = a key that is a reference must stand in parentheses
constant-repeated-key = two elements give the same key; `...` after the value groups them
constant-for-collection = `for` needs a list or a map, not { MESSAGE($found) }
constant-no-attributes = { MESSAGE($kind) } has no attributes
constant-no-elements = { MESSAGE($kind) } has no elements
constant-no-such-element = there is no such element

## HCL: type constraints

type-help = the types are string, number, bool, any, list(T), set(T), map(T), tuple([T, …]) and object({"{"}name = T, …{"}"})
type-quoted = a type is written without quotes
type-invalid = this is not a type
type-unknown = `{ $name }` is not a type
type-no-argument = `{ $name }` takes no argument
type-element = `{ $name }` takes the type of its elements
type-tuple = `tuple` takes a list of types
type-object = `object` takes a map from names to types
type-attribute-name = an attribute of an object type is named by a bare word
type-optional-place = `optional` stands only for an attribute of an object type
type-optional-arguments = `optional` takes a type, and may take a default
type-default-mismatch = this default does not fit its type: { CAUSE($cause) }

## HCL: converting a value to a type

# Composed
convert-in-item = item { $number }: { MESSAGE($problem) }
# Composed
convert-in-attribute = attribute `{ $name }`: { MESSAGE($problem) }
# Composed
convert-number-too-long = found a number with more than { $digits } digits before or after its point
convert-length = expected a list of length { $wanted }, found length { $found }
convert-missing = `{ $name }` is missing
convert-mixed = all items must have the same type
convert-defaults-too-large = the defaults of optional attributes add more than { $size } MiB

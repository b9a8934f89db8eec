### The ways in which the code joins messages and words.

# Composed
join-semicolon = { CAUSE($first) }; { CAUSE($second) }
# Composed
join-colon = { CAUSE($first) }: { CAUSE($second) }
# Composed
join-sentences = { CAUSE($first) }. { CAUSE($second) }
# Composed
join-lines = { CAUSE($first) }{"\u000A"}{ CAUSE($second) }
# Composed
part-join-comma = { MESSAGE($first) }, { MESSAGE($second) }
# Composed
part-quoted-list-or = `{ $first }`, { MESSAGE($others) } or `{ $last }`
# Composed
part-quoted-or = `{ $first }` or `{ $last }`
part-join-or = { MESSAGE($first) } or { MESSAGE($second) }
part-join-and = { MESSAGE($first) } and { MESSAGE($second) }
part-values-or = { NAMES($first) } or { NAMES($second) }
part-values-and = { NAMES($first) } and { NAMES($second) }
# Composed
part-quoted = `{ $value }`

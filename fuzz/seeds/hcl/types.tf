variable "a" {
  type    = map(object({ a = optional(set(any), [1, "2"]), b = tuple([bool, list(number)]) }))
  default = { k = { b = ["true", ["1", null]] } }
}

one "line" { description = "{\"Label\": \"A\"}" }

form-too-slow = the form took too long to arrive
form-too-large = a form is limited to { $size } MiB and { $count } values
form-answer = the answer is APPROVED or REJECTED
form-interval = the interval is not a number of seconds
form-override = line { $number } of the overrides is not name=value
form-whole-number = the { MESSAGE($setting) } must be a whole number
form-no-account = name at least one account
part-editing-template = editing a template
part-changing-group = changing a stack group
part-concurrency = concurrency
part-tolerance = tolerance

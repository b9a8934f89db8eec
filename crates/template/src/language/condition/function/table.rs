//! The name, signature and implementation of every function.

use super::Signature::{Positional, Repeated, Single};
use super::{Function, TypeSet, arithmetic, collection, environment, jq, select, string};

const ANY: TypeSet = TypeSet::ANY;
const BOOLEAN: TypeSet = TypeSet::BOOLEAN;
const LIST: TypeSet = TypeSet::LIST;
const MAP: TypeSet = TypeSet::MAP;
const NUMBER: TypeSet = TypeSet::NUMBER;
const STRING: TypeSet = TypeSet::STRING;
const NUMERIC: TypeSet = NUMBER.or(STRING);
const KEY: TypeSet = NUMERIC.or(BOOLEAN);
/// A map, or JSON text.
const DOCUMENT: TypeSet = MAP.or(STRING).or_null();
const SUMMAND: TypeSet = NUMBER.or(LIST).or(MAP).or_null();

pub(crate) static FUNCTIONS: &[Function] = &[
    Function {
        name: "Equals",
        usage: "[a, b]",
        signature: Positional(&[ANY, ANY], &[]),
        result: BOOLEAN,
        run: collection::equals,
    },
    Function {
        name: "Contains",
        usage: "[list, value]",
        signature: Positional(&[LIST.or_null(), ANY], &[]),
        result: BOOLEAN,
        run: collection::contains,
    },
    Function {
        name: "EachMemberIn",
        usage: "[list, list]",
        signature: Positional(&[LIST.or_null(), LIST.or_null()], &[]),
        result: BOOLEAN,
        run: collection::each_member_in,
    },
    Function {
        name: "MatchPattern",
        usage: "[pattern, string]",
        signature: Positional(&[STRING, STRING], &[]),
        result: BOOLEAN,
        run: string::match_pattern,
    },
    Function {
        name: "Any",
        usage: "list",
        signature: Single(LIST.or_null()),
        result: BOOLEAN.or_null(),
        run: collection::any,
    },
    Function {
        name: "FindInMap",
        usage: "[mapping, key, key]",
        signature: Positional(&[STRING, KEY, KEY], &[]),
        result: ANY,
        run: select::find_in_map,
    },
    Function {
        name: "Select",
        usage: "[key, list or map, default?, message?]",
        signature: Positional(
            &[NUMERIC.or_null(), DOCUMENT.or(LIST)],
            &[ANY, STRING.or_null()],
        ),
        result: ANY,
        run: select::select,
    },
    Function {
        name: "Join",
        usage: "[separator, list]",
        signature: Positional(&[STRING, LIST.or_null()], &[]),
        result: STRING,
        run: string::join,
    },
    Function {
        name: "Split",
        usage: "[separator, string]",
        signature: Positional(&[STRING, STRING.or_null()], &[]),
        result: LIST,
        run: string::split,
    },
    Function {
        name: "Replace",
        usage: "[{old: new}, string]",
        signature: Positional(&[MAP, STRING.or_null()], &[]),
        result: STRING.or_null(),
        run: string::replace,
    },
    Function {
        name: "Length",
        usage: "string, list or map",
        signature: Single(DOCUMENT.or(LIST)),
        result: NUMBER,
        run: collection::length,
    },
    Function {
        name: "Index",
        usage: "[value, list]",
        signature: Positional(&[ANY, LIST.or_null()], &[]),
        result: NUMBER.or_null(),
        run: collection::index,
    },
    Function {
        name: "Str",
        usage: "value",
        signature: Single(ANY),
        result: STRING,
        run: string::str,
    },
    Function {
        name: "GetJsonValue",
        usage: "[key, map or JSON text]",
        signature: Positional(&[STRING, DOCUMENT], &[]),
        result: STRING.or_null(),
        run: select::get_json_value,
    },
    Function {
        name: "Add",
        usage: "[a, b, …]",
        signature: Repeated(2, SUMMAND),
        result: SUMMAND,
        run: arithmetic::add,
    },
    Function {
        name: "Min",
        usage: "list of numbers",
        signature: Single(LIST.or_null()),
        result: NUMBER.or_null(),
        run: arithmetic::min,
    },
    Function {
        name: "Max",
        usage: "list of numbers",
        signature: Single(LIST.or_null()),
        result: NUMBER.or_null(),
        run: arithmetic::max,
    },
    Function {
        name: "Avg",
        usage: "[digits, list of numbers]",
        signature: Positional(&[NUMERIC, LIST], &[]),
        result: NUMBER,
        run: arithmetic::avg,
    },
    Function {
        name: "Calculate",
        usage: "[formula, digits, list of numbers?]",
        signature: Positional(&[STRING, NUMERIC], &[LIST.or_null()]),
        result: NUMBER,
        run: arithmetic::calculate,
    },
    Function {
        name: "ListMerge",
        usage: "[list, …]",
        signature: Repeated(1, LIST.or_null()),
        result: LIST,
        run: collection::list_merge,
    },
    Function {
        name: "MergeMap",
        usage: "[map, map]",
        signature: Positional(&[MAP.or_null(), MAP.or_null()], &[]),
        result: MAP,
        run: collection::merge_map,
    },
    Function {
        name: "MergeMapToList",
        usage: "[{key: list}, …]",
        signature: Repeated(1, MAP.or_null()),
        result: LIST.or_null(),
        run: collection::merge_map_to_list,
    },
    Function {
        name: "SelectMapList",
        usage: "[key, list of maps]",
        signature: Positional(&[NUMERIC.or_null(), LIST.or_null()], &[]),
        result: LIST.or_null(),
        run: select::select_map_list,
    },
    Function {
        name: "MemberListToMap",
        usage: "[key field, value field, list]",
        signature: Positional(&[STRING, STRING, LIST], &[]),
        result: MAP,
        run: collection::member_list_to_map,
    },
    Function {
        name: "Base64Encode",
        usage: "string",
        signature: Single(STRING.or_null()),
        result: STRING.or_null(),
        run: string::base64_encode,
    },
    Function {
        name: "Base64Decode",
        usage: "string",
        signature: Single(STRING.or_null()),
        result: STRING.or_null(),
        run: string::base64_decode,
    },
    Function {
        name: "Cidr",
        usage: "[block, count, bits]",
        signature: Positional(&[STRING, NUMERIC, NUMERIC], &[]),
        result: LIST,
        run: environment::cidr,
    },
    Function {
        name: "Jq",
        usage: "[First or All, script, input]",
        signature: Positional(&[STRING, STRING, ANY], &[]),
        result: ANY,
        run: jq::jq,
    },
    Function {
        name: "FormatTime",
        usage: "format or [format, zone]",
        signature: Single(STRING.or(LIST)),
        result: STRING,
        run: environment::format_time,
    },
    Function {
        name: "Indent",
        usage: "[string, level, width?, first line too?]",
        signature: Positional(
            &[STRING.or_null(), NUMERIC],
            &[NUMERIC.or_null(), BOOLEAN.or_null()],
        ),
        result: STRING.or_null(),
        run: string::indent,
    },
    Function {
        name: "GetAZs",
        usage: "region",
        signature: Single(STRING.or_null()),
        result: LIST,
        run: environment::zones,
    },
    Function {
        name: "TransformNamespace",
        usage: "arguments",
        signature: Single(ANY),
        result: ANY,
        run: environment::transform_namespace,
    },
];

//! `Fn::Jq`. The jaq library runs the script, within the evaluation's budget and with no access to
//! the process.
//!
//! jaq has no resource limits. So [`instrument`] rewrites the script to call a [`meter`] at each
//! step, and the script runs on a thread with a stack that is known to be large enough.

mod instrument;
mod meter;

use std::thread;
use std::time::Duration;

use jaq_core::load::parse::Def;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Filter, Vars};
use serde_json::Value;

use self::meter::{Meter, Metered, Run};
use super::select::document;
use super::{CallError, CallResult, Context, text};

const MAX_SCRIPT_BYTES: usize = 4096;

/// The stack size of the script's thread. Unused stack takes address space but no memory.
const STACK_BYTES: usize = 128 << 20;

/// The filters that access the process or the machine, and `jn` and `yn`, of which one call can
/// take minutes.
const DISABLED_FILTERS: &[&str] = &[
    "env",
    "halt",
    "halt_error",
    "debug",
    "debug_empty",
    "stderr",
    "stderr_empty",
    "localtime",
    "strflocaltime",
    "jn",
    "yn",
];

enum Method {
    First,
    All,
}

impl Method {
    fn parse(name: &Value) -> Result<Self, CallError> {
        match text(name) {
            "First" => Ok(Self::First),
            "All" => Ok(Self::All),
            _ => Err("the first argument must be `First` or `All`".into()),
        }
    }
}

pub(super) fn jq(arguments: &Value, context: Context<'_>) -> CallResult {
    let method = Method::parse(&arguments[0])?;
    let input = document(&arguments[2])?.to_string();
    with_script(text(&arguments[1]), context, |filter, meter| {
        let input =
            jaq_json::read::parse_single(input.as_bytes()).map_err(|_| "the input is not JSON")?;
        meter
            .charge_size(&input)
            .map_err(|limit| limit.to_string())?;
        let run = Run {
            lut: &filter.lut,
            meter,
        };
        let outputs = filter
            .id
            .run((Ctx::<Metered>::new(run, Vars::new([])), input));
        let mut outputs = outputs.map(|output| match output {
            Ok(output) => serde_json::from_str(&output.to_string())
                .map_err(|_| CallError::from("the script gives a value that is not JSON")),
            Err(exception) => Err(match exception.get_err() {
                Ok(error) => CallError::detailed("the script fails", error),
                Err(_) => "the script was stopped".into(),
            }),
        });
        match method {
            Method::First => outputs.next().unwrap_or(Ok(Value::Null)),
            Method::All => outputs.collect::<Result<Vec<Value>, _>>().map(Value::from),
        }
    })
}

pub(super) fn validate(
    method: Option<&Value>,
    script: Option<&Value>,
    context: Context<'_>,
) -> Result<(), CallError> {
    method.map(Method::parse).transpose()?;
    let compile = |script| with_script(text(script), context, |_, _| Ok(Value::Null));
    script.map(compile).transpose().map(drop)
}

fn with_script(
    script: &str,
    context: Context<'_>,
    work: impl FnOnce(&Filter<Metered>, &Meter) -> CallResult + Send,
) -> CallResult {
    if script.len() > MAX_SCRIPT_BYTES {
        return Err(format!("the script is longer than {MAX_SCRIPT_BYTES} bytes").into());
    }
    let bytes = context.budget.bytes_left();
    let metered = move |time: Duration| {
        let meter = Meter::start(bytes, time);
        let outcome = compile(script).and_then(|filter| work(&filter, &meter));
        let outcome = meter
            .exceeded_limit()
            .map_or(outcome, |limit| Err(limit.to_string().into()));
        (outcome, meter.spent())
    };
    let finished = context.budget.timed(|time| {
        thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder
                .spawn_scoped(scope, || metered(time))
                .ok()?
                .join()
                .ok()
        })
    })?;
    let (outcome, spent) = finished.ok_or("the script could not be run")?;
    context.budget.spend(spent)?;
    outcome
}

fn compile(script: &str) -> Result<Filter<Metered>, CallError> {
    const MALFORMED: &str = "the script is not valid jq";
    // jaq's loader accepts syntax trees only as definitions, so the script becomes the last
    // definition.
    let main = Def {
        name: "main",
        args: Vec::new(),
        body: load::parse(script, |parser| parser.term()).ok_or(MALFORMED)?,
    };
    let library = jaq_core::defs()
        .chain(jaq_std::defs())
        .chain(jaq_json::defs());
    let library = library.filter(|definition| !DISABLED_FILTERS.contains(&definition.name));
    let mut definitions: Vec<Def<&str>> = library.collect::<Vec<_>>();
    definitions.push(main);
    let natives = jaq_core::funs()
        .chain(jaq_std::funs())
        .chain(jaq_json::funs());
    let natives = natives.filter(|(name, ..)| !DISABLED_FILTERS.contains(name));

    let arena = Arena::default();
    let modules = Loader::new(definitions.into_iter().map(instrument::definition))
        .load(
            &arena,
            File {
                code: "main",
                path: (),
            },
        )
        .map_err(|_| MALFORMED)?;
    let compiler = Compiler::default().with_funs(natives.chain(meter::natives()));
    compiler.compile(modules).map_err(|files| {
        let undefined = files.iter().flat_map(|(_, undefined)| undefined);
        let names: Vec<_> = undefined.map(|(name, _)| format!("`{name}`")).collect();
        CallError::detailed(
            "the script uses what is undefined or not allowed",
            names.join(", "),
        )
    })
}

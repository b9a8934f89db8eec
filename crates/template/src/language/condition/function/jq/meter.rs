//! Counts the work of a running jq script. The counting filters have names that are not valid jq,
//! so a script cannot call or redefine them.

use std::cell::Cell;
use std::time::{Duration, Instant};

use jaq_core::box_iter::box_once;
use jaq_core::data::HasLut;
use jaq_core::native::{self, Fun};
use jaq_core::{Cv, DataT, Exn, Lut, Native, ValXs};
use jaq_json::{Num, Val};

use crate::base::json::NODE_OVERHEAD_BYTES;
use crate::base::pattern;

/// Returns its input and charges one step.
pub(super) const STEP: &str = "!step";
/// Returns its input and charges the input's size.
pub(super) const CHARGE_SIZE: &str = "!weigh";
/// The check before `$left * $right`, which can repeat a string.
pub(super) const BEFORE_PRODUCT: &str = "!product";
/// The check before the input is searched for `$pattern`.
pub(super) const BEFORE_SEARCH: &str = "!search";
/// The check before the input is parsed as JSON.
pub(super) const BEFORE_PARSE: &str = "!parse";

const STEP_BYTES: usize = 64;
/// This is small enough that filters which compare all pairs of items are still fast.
const MAX_VALUE_BYTES: usize = 256 << 10;
const MAX_VALUE_DEPTH: usize = 100;
const MAX_NUMBER_BITS: u64 = 4096;
const MAX_STACK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Limit {
    #[error("the script does more work than its limit allows")]
    Work,
    #[error("a value in the script is over 256 KiB or nested more than 100 deep")]
    Size,
}

pub(super) struct Meter {
    allowed: usize,
    spent: Cell<usize>,
    deadline: Instant,
    stack_base: usize,
    exceeded: Cell<Option<Limit>>,
}

fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl Meter {
    pub(super) fn start(bytes: usize, time: Duration) -> Self {
        Self {
            allowed: bytes,
            spent: Cell::new(0),
            deadline: Instant::now() + time,
            stack_base: stack_position(),
            exceeded: Cell::new(None),
        }
    }

    pub(super) fn spent(&self) -> usize {
        self.spent.get().min(self.allowed)
    }

    pub(super) fn exceeded_limit(&self) -> Option<Limit> {
        self.exceeded.get()
    }

    fn charge(&self, bytes: usize) -> Result<(), Limit> {
        self.spent.set(self.spent.get().saturating_add(bytes));
        let is_over = self.spent.get() > self.allowed
            || stack_position().abs_diff(self.stack_base) > MAX_STACK_BYTES
            || Instant::now() > self.deadline;
        if is_over { Err(Limit::Work) } else { Ok(()) }
    }

    pub(super) fn charge_size(&self, value: &Val) -> Result<(), Limit> {
        let left = room_after(value, MAX_VALUE_BYTES, 0).ok_or(Limit::Size)?;
        self.charge(STEP_BYTES + MAX_VALUE_BYTES - left)
    }

    /// Returns `value`, or halts the script if a limit is exceeded. `try` cannot catch a halt.
    fn pass<'a, T: 'a>(&self, result: Result<(), Limit>, value: T) -> ValXs<'a, T, Val> {
        self.exceeded.set(self.exceeded.get().or(result.err()));
        box_once(self.exceeded.get().map_or(Ok(value), |_| Err(Exn::halt(1))))
    }
}

/// Subtracts the size of `value` from `room`. Returns `None` as soon as `room` is used up: values
/// can share parts, so a value that uses little memory can take very long to traverse.
fn room_after(value: &Val, room: usize, depth: usize) -> Option<usize> {
    let room = room
        .checked_sub(NODE_OVERHEAD_BYTES)
        .filter(|_| depth <= MAX_VALUE_DEPTH)?;
    let nested = |room, inner| room_after(inner, room, depth + 1);
    match value {
        Val::Num(Num::BigInt(integer)) => (integer.bits() <= MAX_NUMBER_BITS).then_some(room),
        Val::Num(Num::Dec(digits)) => room.checked_sub(digits.len()),
        Val::Null | Val::Bool(_) | Val::Num(_) => Some(room),
        Val::BStr(bytes) | Val::TStr(bytes) => room.checked_sub(bytes.len()),
        Val::Arr(items) => items.iter().try_fold(room, nested),
        Val::Obj(entries) => entries
            .iter()
            .flat_map(<[_; 2]>::from)
            .try_fold(room, nested),
    }
}

fn bytes_of(value: &Val) -> &[u8] {
    match value {
        Val::BStr(bytes) | Val::TStr(bytes) => bytes,
        _ => &[],
    }
}

/// Tells jaq the value type of a script and the data that native filters can access.
pub(super) struct Metered;

impl DataT for Metered {
    type V<'a> = Val;
    type Data<'a> = Run<'a>;
}

#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) lut: &'a Lut<Metered>,
    pub(super) meter: &'a Meter,
}

impl<'a> HasLut<'a, Metered> for Run<'a> {
    fn lut(&self) -> &'a Lut<Metered> {
        self.lut
    }
}

pub(super) fn natives() -> [Fun<Metered>; 5] {
    [
        (STEP, native::v(0), transparent(|cv| step(cv))),
        (CHARGE_SIZE, native::v(0), transparent(|cv| charge_size(cv))),
        (
            BEFORE_PRODUCT,
            native::v(2),
            Native::new(|cv| before_product(cv)),
        ),
        (
            BEFORE_SEARCH,
            native::v(1),
            Native::new(|cv| before_search(cv)),
        ),
        (
            BEFORE_PARSE,
            native::v(0),
            Native::new(|cv| before_parse(cv)),
        ),
    ]
}

/// Builds a filter that also behaves like `.` inside `path(…)` and on the left of an assignment.
fn transparent(run: jaq_core::RunPtr<Metered>) -> Native<Metered> {
    Native::<Metered>::new(run)
        .with_paths(|cv| step(cv))
        .with_update(|cv, update| {
            Box::new(step(cv).flat_map(move |value| match value {
                Ok(value) => update(value),
                halt => box_once(halt),
            }))
        })
}

fn step<'a, T: 'a>((context, input): Cv<'a, Metered, T>) -> ValXs<'a, T, Val> {
    let meter = context.data().meter;
    meter.pass(meter.charge(STEP_BYTES), input)
}

fn charge_size((context, input): Cv<'_, Metered>) -> ValXs<'_, Val> {
    let meter = context.data().meter;
    meter.pass(meter.charge_size(&input), input)
}

fn before_product((mut context, input): Cv<'_, Metered>) -> ValXs<'_, Val> {
    let (right, left) = (context.pop_var(), context.pop_var());
    let is_too_long = |text: &Val, times: &Val| match bytes_of(text).len() {
        0 => false,
        length => matches!(times, Val::Num(_)) && *times > Val::from(MAX_VALUE_BYTES / length),
    };
    let is_over = is_too_long(&left, &right) || is_too_long(&right, &left);
    context
        .data()
        .meter
        .pass(if is_over { Err(Limit::Size) } else { Ok(()) }, input)
}

/// Charges for the worst case: a search for all matches may scan the rest of the text from each
/// position.
fn before_search((mut context, input): Cv<'_, Metered>) -> ValXs<'_, Val> {
    let pattern = context.pop_var();
    let states = str::from_utf8(bytes_of(&pattern))
        .ok()
        .and_then(pattern::state_count);
    let length = bytes_of(&input).len();
    let steps = states
        .unwrap_or(MAX_VALUE_BYTES)
        .saturating_mul(length.saturating_pow(2) / 4);
    let meter = context.data().meter;
    meter.pass(meter.charge(steps), input)
}

/// Limits the number of brackets, because jaq's JSON parser has no recursion limit.
fn before_parse((context, input): Cv<'_, Metered>) -> ValXs<'_, Val> {
    const MAX_BRACKETS: usize = 8192;
    let brackets = bytes_of(&input)
        .iter()
        .filter(|byte| b"[{".contains(byte))
        .count();
    let result = if brackets > MAX_BRACKETS {
        Err(Limit::Size)
    } else {
        Ok(())
    };
    context.data().meter.pass(result, input)
}

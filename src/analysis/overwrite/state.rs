//! What the interpreter knows at one point. Whatever is absent is unknown.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::llvm::{Opcode, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    Int(u64),
    /// Into an alloca or a site, at an offset if that is known.
    Pointer(Value, Option<i64>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell {
    variable: Value,
    offset: i64,
    size: u64,
    value: Known,
    /// Written inside a worksharing loop, where the next iteration may belong to another thread.
    per_iteration: bool,
}

/// The slots of the worksharing loop being run.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sharing {
    lower: Value,
    upper: Value,
    stride: Value,
    index: Option<Value>,
}

#[derive(Clone)]
pub struct State {
    values: FxHashMap<Value, Known>,
    cells: Vec<Cell>,
    sharing: Option<Sharing>,
    /// The bytes of the variable that this iteration has written, and how many are left.
    written: FixedBitSet,
    unwritten: usize,
}

impl State {
    pub fn new(size: u64) -> Self {
        let (values, cells, size) = (FxHashMap::default(), Vec::new(), size as usize);
        Self { values, cells, sharing: None, written: FixedBitSet::with_capacity(size), unwritten: size }
    }

    /// What a copy costs, in steps.
    pub fn cost(&self) -> u64 {
        (1 + self.values.len() / 16 + self.written.len() / 4096) as u64
    }

    /// Keeps only what both states know, and returns whether `known` changed.
    pub fn merge(known: &mut Option<State>, other: State) -> bool {
        let Some(state) = known else {
            *known = Some(other);
            return true;
        };
        let size = |state: &State| (state.values.len(), state.cells.len(), state.unwritten);
        let before = size(state);
        state.values.retain(|value, known| other.values.get(value) == Some(known));
        state.cells.retain(|cell| other.cells.contains(cell));
        if state.sharing != other.sharing {
            // With the bounds forgotten, neither loop can be followed any further.
            for sharing in [state.sharing, other.sharing].into_iter().flatten() {
                state.forget(sharing.upper);
            }
            state.cells.retain(|cell| !cell.per_iteration);
            state.sharing = state.sharing.or(other.sharing);
        }
        state.written.intersect_with(&other.written);
        state.unwritten = state.written.count_zeroes(..);
        size(state) != before
    }

    pub fn value(&self, value: Value) -> Option<Known> {
        self.values.get(&value).copied()
    }

    pub fn define(&mut self, value: Value, known: Option<Known>) {
        match known {
            Some(known) => self.values.insert(value, known),
            None => self.values.remove(&value),
        };
    }

    pub fn load(&mut self, variable: Value, offset: i64, size: u64) -> Option<Known> {
        // Each iteration of a worksharing loop starts by comparing its index with the upper bound.
        if let Some(Sharing { lower, upper, stride, index }) = self.sharing.filter(|sharing| sharing.upper == variable)
        {
            self.cells.retain(|cell| {
                !cell.per_iteration || [lower, upper, stride].contains(&cell.variable) || index == Some(cell.variable)
            });
        }
        self.cells
            .iter()
            .find(|cell| (cell.variable, cell.offset, cell.size) == (variable, offset, size))
            .map(|cell| cell.value)
    }

    pub fn store(&mut self, variable: Value, offset: i64, size: u64, value: Option<Known>) {
        const MAX_CELLS: usize = 256;
        let end = |offset: i64, size: u64| offset.saturating_add_unsigned(size);
        self.cells.retain(|cell| {
            cell.variable != variable || end(cell.offset, cell.size) <= offset || end(offset, size) <= cell.offset
        });
        let value = value.filter(|_| self.cells.len() < MAX_CELLS || offset == 0);
        self.cells.extend(value.map(|value| Cell {
            variable,
            offset,
            size,
            value,
            per_iteration: self.sharing.is_some(),
        }));
    }

    pub fn forget(&mut self, variable: Value) {
        self.cells.retain(|cell| cell.variable != variable);
    }

    pub fn start_sharing(&mut self, lower: Value, upper: Value, stride: Value) {
        self.sharing = Some(Sharing { lower, upper, stride, index: None });
    }

    pub fn end_sharing(&mut self) {
        self.cells.retain(|cell| !cell.per_iteration);
        self.sharing = None;
    }

    pub fn is_sharing(&self) -> bool {
        self.sharing.is_some()
    }

    /// Finds the index of the worksharing loop: the slot that gets its lower bound.
    pub fn note_store(&mut self, store: Value) {
        let stored = store.operand(0);
        if let Some(sharing) = self.sharing.as_mut().filter(|_| stored.is(Opcode::LLVMLoad))
            && stored.operand(0).strip_casts() == sharing.lower
        {
            sharing.index = Some(store.operand(1).strip_casts());
        }
    }

    fn bytes(&self, offset: i64, size: u64) -> Option<std::ops::Range<usize>> {
        let start = usize::try_from(offset).ok()?;
        Some(start..start.checked_add(size.try_into().ok()?)?).filter(|bytes| bytes.end <= self.written.len())
    }

    pub fn mark_written(&mut self, offset: i64, size: u64) {
        if let Some(bytes) = self.bytes(offset, size) {
            self.unwritten -= self.written.count_zeroes(bytes.clone());
            self.written.insert_range(bytes);
        }
    }

    pub fn was_written(&self, offset: i64, size: u64) -> bool {
        self.bytes(offset, size).is_some_and(|bytes| self.written.count_zeroes(bytes) == 0)
    }

    pub fn is_overwritten(&self) -> bool {
        self.unwritten == 0
    }
}

//! Many short lists in one array, which costs less memory than an array for each and keeps them in order in the cache.

use std::ops::Index;

/// Names one list of a pool.
#[derive(Clone, Copy, Default)]
pub struct List {
    start: u32,
    end: u32,
}

pub struct Pool<T>(Vec<T>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// For numbers that count instructions, or what the work limit bounds.
pub fn narrow(number: usize) -> u32 {
    u32::try_from(number).expect("no module holds that many")
}

impl<T> Pool<T> {
    pub fn with_capacity(items: usize) -> Self {
        Self(Vec::with_capacity(items))
    }

    /// The items of all lists.
    pub fn item_count(&self) -> usize {
        self.0.len()
    }

    /// A new list of what `fill` pushes.
    pub fn add(&mut self, fill: impl FnOnce(&mut Vec<T>)) -> List {
        let start = narrow(self.0.len());
        fill(&mut self.0);
        List { start, end: narrow(self.0.len()) }
    }
}

impl<T: Clone> Pool<T> {
    /// A copy without spare room. The allocator would ignore a request to shrink by less than half.
    pub fn trimmed(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Index<List> for Pool<T> {
    type Output = [T];

    fn index(&self, list: List) -> &[T] {
        &self.0[list.start as usize..list.end as usize]
    }
}

//! A kernel's time axis: a row of steps, and for each variable those at which it is live.
//!
//! A walk over the kernel's code gives most of it. But a plan also has conflicts that no such walk shows, from other
//! threads, other kernels or `no-reuse`, so `settle` then makes the axis agree with the plan.

use std::ops::Range;

use fixedbitset::FixedBitSet;

pub struct Timeline {
    pub steps: usize,
    /// For each variable.
    live: Vec<FixedBitSet>,
}

pub fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

impl Timeline {
    pub fn new(variables: usize) -> Self {
        Self { steps: 0, live: vec![FixedBitSet::new(); variables] }
    }

    /// Adds a step at which these variables are live.
    pub fn push(&mut self, variables: impl IntoIterator<Item = usize>) {
        variables.into_iter().for_each(|variable| self.live[variable].grow_and_insert(self.steps));
        self.steps += 1;
    }

    fn meet(&self, a: usize, b: usize) -> bool {
        !self.live[a].is_disjoint(&self.live[b])
    }

    /// Afterwards each of `members` is live at some step, two that `conflict` are at a common one, and two that
    /// `share_bytes` never are. No pair may do both. Takes quadratic time.
    pub fn settle(
        &mut self,
        members: &[usize],
        conflict: impl Fn(usize, usize) -> bool,
        share_bytes: impl Fn(usize, usize) -> bool,
    ) {
        let others = |a: usize| members.iter().copied().filter(move |&b| b != a);
        let taken = |timeline: &Self, a: usize| {
            let mut steps = FixedBitSet::with_capacity(timeline.steps);
            others(a).filter(|&b| share_bytes(a, b)).for_each(|b| steps.union_with(&timeline.live[b]));
            steps
        };
        let lacks = |timeline: &Self, a: usize, b: usize| conflict(a, b) && !timeline.meet(a, b);
        for &a in members.iter().rev() {
            let taken = taken(self, a);
            self.live[a].difference_with(&taken);
        }
        // The walk does not explain these, so they hold their bytes whenever nothing else does.
        let is_unexplained = |&a: &usize| self.live[a].is_clear() || others(a).any(|b| lacks(self, a, b));
        for a in members.iter().copied().filter(is_unexplained).collect::<Vec<_>>() {
            self.live[a] = taken(self, a);
            self.live[a].toggle_range(..);
        }
        for &a in members {
            while self.live[a].is_clear() || others(a).any(|b| lacks(self, a, b)) {
                let (missing, rest): (Vec<usize>, Vec<usize>) = others(a).partition(|&b| lacks(self, a, b));
                let mut step = vec![a];
                for b in missing.into_iter().chain(rest.into_iter().filter(|&b| conflict(a, b))) {
                    if !step.iter().any(|&present| share_bytes(present, b)) {
                        step.push(b);
                    }
                }
                self.push(step);
            }
        }
    }

    pub fn spans(&self, variable: usize) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        for step in self.live[variable].ones() {
            match spans.last_mut() {
                Some(last) if last.end == step => last.end += 1,
                _ => spans.push(step..step + 1),
            }
        }
        spans
    }
}

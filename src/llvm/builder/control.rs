//! Builds branches and loops in the middle of an existing block.

use inkwell::basic_block::BasicBlock;
use inkwell::llvm_sys::core::*;

use super::{Builder, UNNAMED, built, int};
use crate::llvm::{Block, Value};

impl Builder {
    /// Makes the unconditional branch that ends `block` a conditional one.
    pub fn branch_if(&mut self, block: Block, condition: Value, then: Block, otherwise: Block) {
        let (old, anchor) = (block.terminator(), self.anchor);
        assert!(old != anchor);
        self.move_before(old);
        let [then, otherwise] = [then, otherwise].map(|block| unsafe { BasicBlock::new(block.0) }.expect("a block"));
        built(self.inner.build_conditional_branch(int(condition), then, otherwise));
        self.move_before(anchor);
        old.erase();
    }

    /// Replaces the anchor, a terminator whose successors have no phis, by a branch to one of them.
    pub fn jump_instead(self, to: Block) {
        assert!(self.anchor.is_terminator());
        built(self.inner.build_unconditional_branch(unsafe { BasicBlock::new(to.0) }.expect("a block")));
        self.anchor.erase();
    }

    /// Starts a new block at the anchor, and returns it.
    pub fn split(&mut self, name: &str) -> Block {
        let block = self.anchor.split_block(name);
        self.move_before(self.anchor);
        block
    }

    /// Fills a new block just before the anchor, and returns its first and last block.
    fn nested<T>(&mut self, name: &str, fill: impl FnOnce(&mut Self) -> T) -> (Block, Block, T) {
        let anchor = self.anchor;
        let first = anchor.split_block(name);
        anchor.split_block(&format!("{name}.end"));
        self.move_before(first.terminator());
        let result = fill(self);
        let last = self.anchor.block();
        self.move_before(anchor);
        (first, last, result)
    }

    pub fn when(&mut self, condition: Value, name: &str, then: impl FnOnce(&mut Self)) {
        let before = self.anchor.block();
        let (first, _, ()) = self.nested(name, then);
        self.branch_if(before, condition, first, self.anchor.block());
    }

    /// Like `when`, but goes on at another block, which has no phis.
    pub fn jump_if(&mut self, condition: Value, to: Block, then: impl FnOnce(&mut Self)) {
        let before = self.anchor.block();
        let (first, last, ()) = self.nested("again", then);
        self.branch_if(before, condition, first, self.anchor.block());
        last.redirect(to);
    }

    /// The value that `then` builds if the condition holds, and else `otherwise`.
    pub fn when_or(
        &mut self,
        condition: Value,
        name: &str,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: Value,
    ) -> Value {
        let before = self.anchor.block();
        let (first, last, value) = self.nested(name, then);
        self.branch_if(before, condition, first, self.anchor.block());
        self.phi([(value, last), (otherwise, before)])
    }

    /// The value that one of two branches builds.
    pub fn choose(
        &mut self,
        condition: Value,
        name: &str,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let before = self.anchor.block();
        let (first, last, value) = self.nested(name, then);
        let between = self.anchor.block();
        let (_, other_last, other) = self.nested(&format!("{name}.else"), otherwise);
        self.branch_if(before, condition, first, between);
        last.redirect(self.anchor.block());
        self.phi([(value, last), (other, other_last)])
    }

    /// Only phis may precede the anchor in its block.
    pub fn phi(&self, values: [(Value, Block); 2]) -> Value {
        let phi = Value(unsafe { LLVMBuildPhi(self.raw(), values[0].0.ty().0, UNNAMED) });
        values.into_iter().for_each(|(value, from)| phi.add_incoming(value, from));
        phi
    }

    /// Forbids to unroll the loop that `repeat` has just built.
    pub fn keep_rolled(&self) {
        let latch = Block(unsafe { LLVMGetPreviousBasicBlock(self.anchor.block().0) });
        latch.terminator().keep_rolled();
    }

    /// Runs `body` for `first`, `first + step` and so on below `end`. No sum may wrap.
    pub fn count(&mut self, [first, step, end]: [Value; 3], name: &str, body: impl FnOnce(&mut Self, Value)) {
        self.when(self.less(first, end, false), name, |builder| {
            builder.repeat(first, name, |builder, index| {
                body(builder, index);
                let next = builder.add(index, step);
                (next, builder.less(next, end, false))
            })
        });
    }

    /// Runs `body` at least once. It gets the carried value, and returns the next one and whether to go round again.
    pub fn repeat(&mut self, initial: Value, name: &str, body: impl FnOnce(&mut Self, Value) -> (Value, Value)) {
        let before = self.anchor.block();
        let (first, last, (carried, (next, again))) = self.nested(name, |builder| {
            let carried = Value(unsafe { LLVMBuildPhi(builder.raw(), initial.ty().0, UNNAMED) });
            (carried, body(builder, carried))
        });
        carried.add_incoming(initial, before);
        carried.add_incoming(next, last);
        self.branch_if(last, again, first, self.anchor.block());
    }
}

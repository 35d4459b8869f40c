//! Problems small or regular enough to solve on paper.

use super::*;

fn only_layout(group: Group, budget: u64) -> Layout {
    solved(&problem(&[group], &[budget])).layouts.remove(0)
}

#[test]
fn conflicts_are_symmetric_and_irreflexive() {
    let some = group(&[item(1, 1, 1); 3], &[(0, 2), (1, 1)], &[]).conflicts;
    assert!(some.between(0, 2) && some.between(2, 0));
    assert!(!some.between(0, 1) && !some.between(1, 1));
    let mut all = Conflicts::all(3);
    all.add(0, 1);
    assert!(all.between(1, 2) && !all.between(1, 1));
}

#[test]
fn an_empty_problem_has_an_empty_plan() {
    assert_eq!(solved(&problem(&[], &[])).layouts, []);
    assert_eq!(only_layout(group(&[], &[], &[0]), 0).blocks, []);
}

#[test]
fn items_that_are_never_live_together_share_a_block() {
    let layout = only_layout(group(&[item(24576, 8, 1); 3], &[], &[0]), 32768);
    assert_eq!((layout.bytes, layout.lower_bound), (24576, 24576));
    assert_eq!((layout.blocks.len(), placed(&layout)), (1, vec![0, 1, 2]));
}

#[test]
fn an_item_that_shares_nothing_is_a_block_of_its_own_size() {
    let items = [item(3, 2, 1), item(20, 16, 1), item(8, 8, 1)];
    let pairs = [(0, 1), (0, 2), (1, 2)];
    for group in [group(&items, &pairs, &[0]), group_without_reuse(&items, &[0])] {
        let layout = only_layout(group, 44);
        let blocks: Vec<_> = layout.blocks.iter().map(|b| (b.offset, b.size, b.align)).collect();
        assert_eq!(blocks, [(0, 20, 16), (32, 8, 8), (40, 3, 2)]);
        assert_eq!(layout.bytes, 44);
    }
}

#[test]
fn an_item_can_bridge_two_others() {
    let items = [8, 8, 6, 6, 4].map(|size| item(size, 2, 1));
    let layout = only_layout(group(&items, &[(0, 1), (2, 3), (2, 4), (3, 4)], &[0]), 16);
    assert_eq!((layout.bytes, placed(&layout).len()), (16, 5));
}

#[test]
fn sharing_that_padding_would_undo_is_declined() {
    let layout = only_layout(group(&[item(64, 64, 1), item(65, 1, 1)], &[], &[0]), 1000);
    assert_eq!((layout.bytes, layout.blocks.len()), (128, 1));
    let items = [item(64, 64, 1), item(2, 1, 1), item(63, 1, 1)];
    let layout = only_layout(group(&items, &[(1, 2)], &[0]), 1000);
    assert_eq!((layout.bytes, layout.blocks.len()), (66, 2));
}

#[test]
fn the_densest_items_win_and_later_ones_fill_the_rest() {
    let items = [item(60, 4, 60), item(60, 4, 600), item(32, 4, 1), item(16, 4, 0)];
    assert_eq!(placed(&only_layout(group_without_reuse(&items, &[0]), 100)), [1, 2]);
}

#[test]
fn a_full_budget_still_admits_what_shares_bytes() {
    let items = [item(64, 8, 100), item(64, 8, 50), item(64, 8, 1)];
    assert_eq!(placed(&only_layout(group(&items, &[(0, 1)], &[0]), 64)), [0, 2]);
}

#[test]
fn groups_compete_only_where_they_have_a_user_in_common() {
    let single = |weight, users| group(&[item(64, 8, weight)], &[], users);
    let groups = [single(1, &[0]), single(5, &[0, 1]), single(2, &[1]), single(0, &[2, 2])];
    let plan = solved(&problem(&groups, &[100, 128, 64]));
    let bytes: Vec<u64> = plan.layouts.iter().map(|layout| layout.bytes).collect();
    assert_eq!(bytes, [0, 64, 64, 64]);
}

#[test]
fn empty_items_need_no_budget() {
    let layout = only_layout(group(&[item(0, 8, 0), item(1, 1, 9), item(0, 1, 0)], &[], &[0]), 0);
    assert_eq!((placed(&layout), layout.blocks.len()), (vec![0, 2], 2));
}

#[test]
fn absurd_items_are_left_out() {
    let max = u64::MAX;
    let items = [item(max, 16, max), item(8, 0, 1), item(9, 3, 1), item(1, 1 << 63, 1), item(8, 8, 0)];
    assert_eq!(placed(&only_layout(group(&items, &[], &[0]), 65536)), [4]);
}

#[test]
fn a_group_without_users_stays_within_a_u64() {
    let layout = only_layout(group_without_reuse(&[item(1 << 63, 8, 1); 3], &[]), 0);
    assert_eq!(placed(&layout), [0]);
}

#[test]
fn a_huge_group_without_reuse_keeps_its_heaviest_items() {
    let items: Vec<Item> = (0..100_000).map(|weight| item(8, 8, weight)).collect();
    let layout = only_layout(group_without_reuse(&items, &[0]), 400_000);
    assert!(placed(&layout).into_iter().eq(50_000..100_000));
}

#[test]
fn a_long_chain_of_overlapping_scopes_needs_two_slots() {
    let pairs: Vec<_> = (1..512).map(|next| (next - 1, next)).collect();
    let layout = only_layout(group(&[item(64, 8, 1); 512], &pairs, &[0]), 128);
    assert_eq!((layout.bytes, placed(&layout).len()), (128, 512));
}

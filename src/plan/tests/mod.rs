mod checker;
mod examples;
mod properties;

use super::{Conflicts, Group, Item, Layout, Plan, Problem, check, solve};

fn item(size: u64, align: u64, weight: u64) -> Item {
    Item { size, align, weight }
}

fn group(items: &[Item], pairs: &[(usize, usize)], users: &[usize]) -> Group {
    let mut conflicts = Conflicts::none(items.len());
    for &(a, b) in pairs {
        conflicts.add(a, b);
    }
    Group { items: items.to_vec(), conflicts, users: users.to_vec(), charges_everyone: false }
}

fn group_without_reuse(items: &[Item], users: &[usize]) -> Group {
    Group {
        items: items.to_vec(),
        conflicts: Conflicts::all(items.len()),
        users: users.to_vec(),
        charges_everyone: false,
    }
}

fn problem(groups: &[Group], budgets: &[u64]) -> Problem {
    Problem { groups: groups.to_vec(), budgets: budgets.to_vec() }
}

/// The placed items, ascending.
fn placed(layout: &Layout) -> Vec<usize> {
    let members = layout.blocks.iter().flat_map(|block| &block.members);
    let mut items: Vec<usize> = members.map(|member| member.item).collect();
    items.sort_unstable();
    items
}

/// Solves, and asserts what holds for every plan: it is valid, repeatable and a fixpoint.
fn solved(problem: &Problem) -> Plan {
    let plan = solve(problem);
    assert_eq!(check(problem, &plan), Ok(()));
    assert_eq!(solve(problem), plan);
    for layout in solve(&leftovers(problem, &plan)).layouts {
        assert_eq!(layout.blocks, [], "a second run placed more");
    }
    plan
}

/// The items that were left out, free of conflicts where that is affordable, with the bytes that
/// remain. A group without users has no budget to use up, so it is dropped.
fn leftovers(problem: &Problem, plan: &Plan) -> Problem {
    let mut rest = Problem { groups: Vec::new(), budgets: problem.budgets.clone() };
    for (old, layout) in problem.groups.iter().zip(&plan.layouts) {
        let mut users = old.users.clone();
        users.sort_unstable();
        users.dedup();
        for &user in &users {
            rest.budgets[user] -= layout.bytes;
        }
        let placed = placed(layout);
        let left = (0..old.items.len()).filter(|index| placed.binary_search(index).is_err());
        let items: Vec<Item> = left.map(|index| old.items[index]).collect();
        if !users.is_empty() {
            rest.groups.push(if items.len() <= 512 {
                group(&items, &[], &users)
            } else {
                group_without_reuse(&items, &users)
            });
        }
    }
    rest
}

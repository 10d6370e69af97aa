//! Pools that are made from one another or read together, and the scores that matter to them.

use super::graph::{Graph, Id, Node};

pub struct Cluster {
    /// Its pools and their readings, in order.
    pub members: Vec<Id>,
    /// The lowest score of each band, highest first. A band is a run of scores that nothing in the
    /// cluster tells apart, so a pool is no more than its number of dice in each band.
    pub bands: Vec<i32>,
}

/// The clusters among the nodes that are `needed`.
pub fn clusters(graph: &Graph, needed: &[Id]) -> Vec<Cluster> {
    let is_member = |id: &Id| graph[*id].node.is_pool() || graph[*id].node.is_reading();
    // Each node leads to a later one of its cluster, except the last.
    let mut leads_to: Vec<Id> = (0..graph.entries.len()).collect();
    for id in needed.iter().copied().filter(is_member) {
        for mut pool in graph[id]
            .inputs()
            .filter(|&input| graph[input].node.is_pool())
        {
            while pool != id {
                pool = std::mem::replace(&mut leads_to[pool], id);
            }
        }
    }
    let (mut groups, mut group_of) = (Vec::<Vec<Id>>::new(), vec![0; leads_to.len()]);
    for id in needed.iter().copied().rev().filter(is_member) {
        if leads_to[id] == id {
            group_of[id] = groups.len();
            groups.push(Vec::new());
        }
        group_of[id] = group_of[leads_to[id]];
        groups[group_of[id]].push(id);
    }
    let cluster = |mut members: Vec<Id>| {
        members.reverse();
        let bands = bands(graph, &members);
        Cluster { members, bands }
    };
    groups.into_iter().map(cluster).collect()
}

fn bands(graph: &Graph, members: &[Id]) -> Vec<i32> {
    let mut scores = Vec::new();
    for &member in members {
        if let Node::Roll { faces, .. } | Node::Extra { faces, .. } = &graph[member].node {
            scores.extend_from_slice(faces);
        }
    }
    scores.sort_unstable();
    scores.dedup();
    let tells_apart = |member: Id, a: i32, b: i32| match graph[member].node {
        Node::Score(_, ref worth) => worth.of(a) != worth.of(b),
        Node::Only(_, op, target) | Node::Extra { op, target, .. } => {
            let target = graph[target].constant();
            target.is_none_or(|target| op.holds(a, target) != op.holds(b, target))
        }
        Node::Beats(..) | Node::Cancel(..) | Node::Unmatched(..) => true,
        _ => false,
    };
    scores.dedup_by(|a, b| !members.iter().any(|&member| tells_apart(member, *a, *b)));
    scores.reverse();
    scores
}

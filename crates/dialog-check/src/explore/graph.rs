//! A directed graph over numbered vertices, packed so that millions of edges fit.

/// The edges of vertex `v` are `targets[starts[v]..starts[v + 1]]`.
pub(super) struct Graph {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    pub(super) fn new(vertices: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0_u32; vertices + 1];
        edges.clone().for_each(|(from, _)| starts[from as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut targets = vec![0; total as usize];
        for (from, to) in edges {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
        }
        Self { starts, targets }
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn successors(&self, vertex: u32) -> &[u32] {
        &self.targets[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// For each vertex, whether it is one of these or can be reached from one.
    pub(super) fn reach(&self, from: impl IntoIterator<Item = u32>) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.len()], Vec::from_iter(from));
        while let Some(vertex) = pending.pop() {
            if !std::mem::replace(&mut reached[vertex as usize], true) {
                pending.extend(self.successors(vertex).iter().filter(|&&next| !reached[next as usize]));
            }
        }
        reached
    }

    /// Calls `visit` on each strongly connected component that the roots reach, after all that it leads to.
    /// Inside a component too, a vertex comes after its successors as far as loops allow. This is Tarjan's
    /// algorithm, with a stack of its own since a story can be deeper than the machine's.
    pub(super) fn components(&self, roots: impl IntoIterator<Item = u32>, mut visit: impl FnMut(&[u32])) {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        let (mut lowest, mut count) = (vec![UNSEEN; self.len()], 0);
        let (mut path, mut finished) = (Vec::new(), Vec::new());
        for root in roots {
            let mut next = Some(root);
            loop {
                if let Some(vertex) = next.filter(|&it| lowest[it as usize] == UNSEEN) {
                    count += 1;
                    lowest[vertex as usize] = count;
                    path.push((vertex, count, finished.len(), self.successors(vertex).iter()));
                }
                let Some((vertex, number, first, successors)) = path.last_mut() else { break };
                next = successors.next().copied();
                if next.is_none() {
                    let (vertex, number, first) = (*vertex, *number, *first);
                    path.pop();
                    let around = self.successors(vertex).iter().map(|&it| lowest[it as usize]);
                    lowest[vertex as usize] = around.fold(number, u32::min);
                    finished.push(vertex);
                    if lowest[vertex as usize] == number {
                        visit(&finished[first..]);
                        finished.drain(first..).for_each(|it| lowest[it as usize] = DONE);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_are_the_vertices_that_reach_each_other_and_come_after_their_successors() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let edges: Vec<_> =
                (0..random.usize(..24)).map(|_| (random.u32(..12), random.u32(..12))).collect();
            let graph = Graph::new(12, edges.iter().copied());
            let (mut component, mut count) = ([0; 12], 0);
            graph.components(0..12, |members| {
                count += 1;
                members.iter().for_each(|&it| component[it as usize] += count);
            });
            let reach: Vec<_> = (0..12).map(|vertex| graph.reach([vertex])).collect();
            for (a, b) in (0..12).flat_map(|a| (0..12).map(move |b| (a, b))) {
                assert_eq!(component[a] == component[b], reach[a][b] && reach[b][a]);
                assert!(!reach[a][b] || component[b] <= component[a]);
            }
        }
    }
}

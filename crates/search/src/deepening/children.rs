//! The buffer that a batch of nodes is expanded into.

/// Where a node came from: its parent's place in the level above, and the move between them.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub(super) parent: u32,
    pub(super) step: u16,
}

/// The children of some nodes. Old nodes are overwritten in place, so none is ever allocated twice.
pub struct Children<Node> {
    nodes: Vec<Node>,
    links: Vec<Link>,
    len: usize,
    /// The place in its level of the first parent of the current batch.
    pub(super) first_parent: usize,
    pub(super) generated: u64,
}

impl<Node: Clone> Children<Node> {
    pub(super) fn of(nodes: Vec<Node>) -> Self {
        let (len, links) = (nodes.len(), vec![Link::default(); nodes.len()]);
        Children { nodes, links, len, first_parent: 0, generated: 0 }
    }

    /// A place to write the next child. It holds some earlier node, or else a copy of `filler`.
    #[inline(always)]
    pub fn draft(&mut self, filler: &Node) -> &mut Node {
        if self.len >= self.nodes.len() {
            self.grow(filler);
        }
        &mut self.nodes[self.len]
    }

    #[cold]
    fn grow(&mut self, filler: &Node) {
        self.nodes.push(filler.clone());
        self.links.push(Link::default());
    }

    /// Keeps the draft if `is_kept`, as the child that `step` makes of the batch's `parent`.
    /// It does not branch on that, since no processor could predict it.
    #[inline(always)]
    pub fn keep_if(&mut self, is_kept: bool, parent: usize, step: u16) {
        self.links[self.len] = Link { parent: (self.first_parent + parent) as u32, step };
        self.len += usize::from(is_kept);
    }

    /// Counts nodes as generated, whether or not they are kept.
    #[inline(always)]
    pub fn count(&mut self, nodes: usize) {
        self.generated += nodes as u64;
    }

    pub(super) fn nodes(&self) -> &[Node] {
        &self.nodes[..self.len]
    }

    pub(super) fn link(&self, index: usize) -> Link {
        self.links[index]
    }

    pub(super) fn held(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }
}

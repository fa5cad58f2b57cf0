use crate::Effort;

/// Counts one thread's nodes into an [`Effort`], a batch at a time.
pub(super) struct Meter<'a> {
    effort: &'a Effort,
    until: u64,
    nodes: u64,
}

impl<'a> Meter<'a> {
    const BATCH: u64 = 256;

    /// Runs out with the effort, or sooner where the effort's count reaches `until`; `None` if it has already.
    pub fn start(effort: &'a Effort, until: u64) -> Option<Self> {
        let meter = Self { effort, until, nodes: 0 };
        meter.spend(0).map(|()| meter)
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Counts a node; `None` where the search must stop.
    #[inline(always)]
    pub fn tick(&mut self) -> Option<()> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(Self::BATCH) { self.spend(Self::BATCH) } else { Some(()) }
    }

    #[cold]
    fn spend(&self, nodes: u64) -> Option<()> {
        (self.effort.spend(nodes) && self.effort.nodes() < self.until).then_some(())
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.spend(self.nodes % Self::BATCH);
    }
}

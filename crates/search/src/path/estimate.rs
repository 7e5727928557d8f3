/// A heuristic towards some goals, with what a report must say of it.
#[non_exhaustive]
pub struct Estimate<'a, State> {
    /// What it is, in a few words.
    pub name: String,
    /// At most the least cost from a state to a goal, or `u64::MAX` if there is no way.
    pub cost: Box<dyn Fn(&State) -> u64 + Sync + 'a>,
    /// Whether it is known that no move lowers it by more than the move costs.
    pub is_consistent: bool,
}

impl<'a, State> Estimate<'a, State> {
    /// One that never overestimates.
    pub fn admissible(name: impl Into<String>, cost: impl Fn(&State) -> u64 + Sync + 'a) -> Self {
        Estimate { name: name.into(), cost: Box::new(cost), is_consistent: false }
    }

    /// One that is zero at the goals, and that no move lowers by more than the move costs.
    pub fn consistent(name: impl Into<String>, cost: impl Fn(&State) -> u64 + Sync + 'a) -> Self {
        Estimate { is_consistent: true, ..Estimate::admissible(name, cost) }
    }
}

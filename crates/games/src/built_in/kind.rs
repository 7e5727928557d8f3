//! Tells the built-in games apart.

/// The families of built-in games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameKind {
    /// Take any number from one heap.
    Nim,
    /// Take one of a set of amounts.
    Subtraction,
    /// Take from a heap and perhaps split it, as an octal code allows.
    Octal,
    /// Place coins on a round table without overlap.
    RoundTable,
    /// Remove cards until two remain, which the first player wants coprime.
    CoprimeCards,
    /// Mark cells, and end with an even total.
    EvenTotal,
    /// Place bishops where the opponent's do not attack.
    Bishops,
    /// Move tokens along a track to its end.
    Spiral,
    /// A game that was given to [`AnyGame::new`](crate::AnyGame::new).
    Other,
}

impl GameKind {
    /// The names that a built-in game's strategies have. The lesson's own comes first.
    pub const fn strategies(self) -> &'static [&'static str] {
        match self {
            GameKind::Nim | GameKind::Spiral => &["odd-even-sum", "xor"],
            GameKind::Subtraction => &["complement"],
            GameKind::Octal | GameKind::Other => &[],
            GameKind::RoundTable => &["centre-mirror", "mirror"],
            GameKind::CoprimeCards => &["parity", "pairing"],
            GameKind::EvenTotal => &["table"],
            GameKind::Bishops => &["mirror"],
        }
    }
}

use antipode_games::Shown;

/// A position of a game.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
pub enum GamePosition {
    /// The sizes of the heaps or the cells of the tokens, in a game that has them.
    Heaps(Vec<u64>),
    /// The position as the game writes it.
    Text(String),
}

impl Default for GamePosition {
    fn default() -> Self {
        GamePosition::Text(String::new())
    }
}

impl From<Shown> for GamePosition {
    fn from(Shown { text, heaps, .. }: Shown) -> Self {
        heaps.map_or(GamePosition::Text(text), GamePosition::Heaps)
    }
}

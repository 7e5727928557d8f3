//! Exact solving of two-player games, and Nim

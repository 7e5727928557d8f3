//! Hanoi, cuboids, sliding tiles and pancakes for the Antipode search engines

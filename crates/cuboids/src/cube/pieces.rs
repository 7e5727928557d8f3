//! Corners, middle edges and wings, solved by 3-cycles.
//!
//! A slot is one cubie's place and one way of sitting in it: the image of a model cubie under one
//! of the 24 rotations. Two colours in order name the rotation, and so the slot where they belong.

use std::collections::VecDeque;

use antipode_puzzles::cuboid::geometry::{Point, Rotation, Shape};
use antipode_puzzles::groups::{Permutation, is_odd};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::shape::Cube;
use crate::slices::{Slice, Word, undoing};

/// The cubies on the edges of a cube at one distance from its corners.
pub(super) struct CubieOrbit {
    shape: Shape,
    pub layer: usize,
    /// The stickers of each slot.
    slots: Vec<Vec<Point>>,
    /// The slots of each place, each a twist further than the last.
    places: Vec<Vec<usize>>,
    /// The place and the twist of each slot.
    seats: [(usize, usize); 24],
}

impl CubieOrbit {
    pub fn new(Cube { shape, size }: Cube, layer: usize) -> Self {
        let outermost = shape.centre(0, size - 1);
        let model: Vec<Point> =
            shape.stickers_of([shape.centre(0, layer), outermost, outermost]).collect();
        let image = |rotation: &Rotation| {
            model.iter().map(|&sticker| rotation.apply(sticker)).collect::<Vec<_>>()
        };
        let slots: Vec<Vec<Point>> = shape.rotations().iter().map(image).collect();
        let (mut places, mut seats) = (Vec::<Vec<usize>>::new(), [(0, 0); 24]);
        for slot in 0..24 {
            if places.iter().flatten().all(|&seated| seated != slot) {
                let led_by = |sticker| slots.iter().position(|other| other[0] == sticker);
                let place: Vec<usize> = slots[slot].iter().copied().filter_map(led_by).collect();
                place.iter().enumerate().for_each(|(twist, &s)| seats[s] = (places.len(), twist));
                places.push(place);
            }
        }
        CubieOrbit { shape, layer, slots, places, seats }
    }

    /// For each slot, the slot where its contents belong.
    fn homes(&self, colours: &[u8]) -> [usize; 24] {
        std::array::from_fn(|slot| {
            let colour = |i: usize| usize::from(colours[self.shape.index(self.slots[slot][i])]);
            let is_home = |home: &Vec<Point>| (0..2).all(|i| self.shape.face(home[i]) == colour(i));
            self.slots.iter().position(is_home).expect("a position has only real cubies")
        })
    }

    /// For each place, the place and the twist in which its cubie belongs.
    fn home_seats(&self, colours: &[u8]) -> impl Iterator<Item = (usize, usize)> {
        let homes = self.homes(colours);
        self.places.iter().map(move |place| self.seats[homes[place[0]]])
    }

    pub fn is_odd(&self, colours: &[u8]) -> bool {
        is_odd(&self.home_seats(colours).map(|seat| seat.0).collect::<Vec<_>>())
    }

    /// The sum of the twists, which no turn changes.
    pub fn twist(&self, colours: &[u8]) -> usize {
        self.home_seats(colours).map(|seat| seat.1).sum::<usize>() % self.places[0].len()
    }

    /// Paints a uniformly random arrangement of the given parity whose twists cancel.
    pub fn shuffle(&self, colours: &mut [u8], odd: bool, random: &mut impl Rng) {
        let mut homes: Vec<u8> = (0..self.places.len() as u8).collect();
        homes.shuffle(random);
        if is_odd(&homes) != odd {
            homes.swap(0, 1);
        }
        let ways = self.places[0].len();
        let mut twists: Vec<usize> =
            homes[1..].iter().map(|_| random.random_range(0..ways)).collect();
        twists.push((ways - twists.iter().sum::<usize>() % ways) % ways);
        for ((place, home), twist) in self.places.iter().zip(homes).zip(twists) {
            let home = &self.slots[self.places[usize::from(home)][twist]];
            for (&sticker, &origin) in self.slots[place[0]].iter().zip(home) {
                colours[self.shape.index(sticker)] = self.shape.face(origin) as u8;
            }
        }
    }

    /// The layers that move this orbit: the two faces, and its own layer and that one's mirror image.
    fn layers(&self) -> [usize; 4] {
        let last = self.shape.sizes()[0] - 1;
        [0, last, self.layer, last - self.layer]
    }

    /// A turn whose layer is an index into [`CubieOrbit::layers`], as a turn of the cube.
    fn actual(&self, turn: Slice) -> Slice {
        Slice::new(turn.axis(), self.layers()[turn.layer()], turn.quarters)
    }

    /// Where a turn takes the contents of each slot.
    fn images(&self, turn: Slice) -> Permutation {
        let leaders: Vec<Point> = self.slots.iter().map(|stickers| stickers[0]).collect();
        self.actual(turn).permutation(self.shape, &leaders).inverse()
    }
}

/// Three slots; the contents of each go to the next.
type Triple = [usize; 3];

/// A word for each 3-cycle of an orbit: a commutator of eight turns, inside as few set-up turns as
/// possible. Every orbit of wings can use the words of any other.
pub(super) struct CycleWords {
    /// By the slots of a triple, as a number in base 24; empty unless they are in three places.
    words: Vec<Word>,
}

fn number([a, b, c]: Triple) -> usize {
    (a * 24 + b) * 24 + c
}

impl CycleWords {
    pub fn new(orbit: &CubieOrbit) -> Self {
        let every_amount =
            |(axis, layer)| (1..4).map(move |amount| Slice::new(axis, layer, amount));
        let layers = (0..3).flat_map(|axis| (0..4).map(move |layer| (axis, layer)));
        let turns: Word = layers.flat_map(every_amount).collect();
        let images: Vec<_> = turns.iter().map(|&turn| orbit.images(turn)).collect();
        let image = |slot: usize, turn: &Slice| {
            let number = (turn.axis() * 4 + turn.layer()) * 3 + usize::from(turn.quarters) - 1;
            usize::from(images[number][slot])
        };
        let (mut words, mut queue) = (vec![Vec::new(); 24 * 24 * 24], VecDeque::new());
        let faces = || turns.iter().copied().filter(|turn| turn.layer() < 2);
        for &own in turns.iter().filter(|turn| turn.layer() >= 2) {
            let is_apart = |face: &Slice| orbit.actual(*face).layer() != orbit.actual(own).layer();
            for parallel in faces().filter(|face| face.axis() == own.axis()).filter(is_apart) {
                for lid in faces().filter(|face| face.axis() != own.axis() && face.quarters != 2) {
                    // These two share one cubie, so their commutator cycles three and moves no other.
                    let (first, second) = (&[own][..], &[lid, parallel, lid.inverse()][..]);
                    for (p, q) in [(first, second), (second, first)] {
                        let mut word = [p, q].concat();
                        word.extend(undoing(p).chain(undoing(q)));
                        let next = |slot| word.iter().fold(slot, image);
                        for slot in (0..24).filter(|&slot| next(slot) != slot) {
                            let triple = [slot, next(slot), next(next(slot))];
                            if words[number(triple)].is_empty() {
                                words[number(triple)] = word.clone();
                                queue.push_back(triple);
                            }
                        }
                    }
                }
            }
        }
        while let Some(triple) = queue.pop_front() {
            for turn in &turns {
                let moved = triple.map(|slot| image(slot, turn));
                if words[number(moved)].is_empty() {
                    words[number(moved)] =
                        [&[turn.inverse()], &words[number(triple)][..], &[*turn]].concat();
                    queue.push_back(moved);
                }
            }
        }
        CycleWords { words }
    }

    /// Solves an orbit that is an even permutation and whose twists cancel.
    pub fn solve(&self, orbit: &CubieOrbit, colours: &[u8], word: &mut Word) {
        let mut homes = orbit.homes(colours);
        while let Some(unsolved) = (0..24).find(|&slot| homes[slot] != slot) {
            let triples = match self.best_cycle(&homes) {
                Some(triple) => vec![triple],
                None => {
                    // Every cubie is in its place, so two are twisted. One goes out and comes back.
                    let place = |slot: usize| orbit.seats[slot].0;
                    let mut others = (0..24).filter(|&slot| place(slot) != place(unsolved));
                    let twisted = others.clone().find(|&s| homes[s] != s).expect("twists cancel");
                    let spare =
                        others.find(|&s| place(s) != place(twisted)).expect("a third place");
                    vec![[unsolved, spare, twisted], [homes[unsolved], twisted, spare]]
                }
            };
            for triple in triples {
                word.extend(self.words[number(triple)].iter().map(|&turn| orbit.actual(turn)));
                for twist in 0..orbit.places[0].len() {
                    let [a, b, c] = triple.map(|slot| {
                        let (place, own_twist) = orbit.seats[slot];
                        orbit.places[place][(own_twist + twist) % orbit.places[place].len()]
                    });
                    (homes[b], homes[c], homes[a]) = (homes[a], homes[b], homes[c]);
                }
            }
        }
    }

    /// The shortest of the cycles of unsolved cubies that solve the most.
    fn best_cycle(&self, homes: &[usize; 24]) -> Option<Triple> {
        let unsolved = || (0..24).filter(|&slot| homes[slot] != slot);
        let triples = unsolved().flat_map(|a| unsolved().map(move |c| [a, homes[a], c]));
        triples.filter(|&triple| !self.words[number(triple)].is_empty()).min_by_key(|&[a, b, c]| {
            let missed = usize::from(homes[b] != c) + usize::from(homes[c] != a);
            (missed, self.words[number([a, b, c])].len())
        })
    }
}

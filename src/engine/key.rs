//! Keys for sharing work. Each is derived from a whole value, so no switch can be left out of one.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

/// Equal just when two values are: it holds all that a derived `Hash` would be fed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    kind: TypeId,
    bytes: Vec<u8>,
}

impl Key {
    pub fn of<T: Hash + 'static>(value: &T) -> Self {
        let mut transcript = Transcript(Vec::with_capacity(96));
        value.hash(&mut transcript);
        Self {
            kind: TypeId::of::<T>(),
            bytes: transcript.0,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.bytes.len()
    }
}

/// [`Key::of`], for a value whose type is not known.
pub trait Keyed {
    fn key(&self) -> Key;
}

impl<T: Hash + 'static> Keyed for T {
    fn key(&self) -> Key {
        Key::of(self)
    }
}

struct Transcript(Vec<u8>);

impl Hasher for Transcript {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// A transcript is kept whole, and never boiled down to a number.
    fn finish(&self) -> u64 {
        0
    }
}

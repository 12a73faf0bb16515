//! Sets of a list's lines.

use crate::*;

wire_types! {
    /// Some lines of a list, as one bit for each.
    #[derive(Default)]
    pub struct LineSet(BoundedVec<u8, ConstU32<{ MAX_LIST_LINES / 8 }>>);
}

impl LineSet {
    /// Whether it has `line`.
    pub fn contains(&self, line: u32) -> bool {
        self.0.get(line as usize / 8).is_some_and(|byte| byte >> (line % 8) & 1 == 1)
    }

    /// How many lines it has.
    pub fn count(&self) -> u32 {
        self.0.iter().map(|byte| byte.count_ones()).sum()
    }

    /// Its lines, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (0..self.0.len() as u32 * 8).filter(|&line| self.contains(line))
    }
}

/// A line past [`MAX_LIST_LINES`] is in no list, and so in no set.
impl Extend<u32> for LineSet {
    fn extend<Lines: IntoIterator<Item = u32>>(&mut self, lines: Lines) {
        for line in lines.into_iter().filter(|&line| line < MAX_LIST_LINES) {
            let at = line as usize / 8;
            if at >= self.0.len() {
                self.0.bounded_resize(at + 1, 0);
            }
            if let Some(byte) = self.0.get_mut(at) {
                *byte |= 1 << (line % 8);
            }
        }
    }
}

impl FromIterator<u32> for LineSet {
    fn from_iter<Lines: IntoIterator<Item = u32>>(lines: Lines) -> Self {
        let mut set = Self::default();
        set.extend(lines);
        set
    }
}

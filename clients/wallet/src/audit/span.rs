//! A span of blocks that an audit reads, a page at a time.

use crate::{Error, error::Result};
use std::{fmt, num::NonZero, str::FromStr};
use tacit_protocol::BlockNumber;

/// The blocks from `first` to `last`, in that order, even if it runs backwards. As text, it is a cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockSpan {
    /// The block that is read first.
    pub first: BlockNumber,
    /// The block that is read last.
    pub last: BlockNumber,
}

impl BlockSpan {
    /// The same blocks, in the other order.
    pub fn reversed(self) -> Self {
        Self { first: self.last, last: self.first }
    }

    pub(super) fn runs_backwards(self) -> bool {
        self.first > self.last
    }

    /// What is left once its block `number` has been read.
    pub(super) fn after(self, number: BlockNumber) -> Option<Self> {
        (number != self.last).then(|| {
            let first = if self.runs_backwards() { number - 1 } else { number + 1 };
            Self { first, ..self }
        })
    }

    pub(super) fn blocks(self) -> impl Iterator<Item = BlockNumber> {
        std::iter::successors(Some(self), |rest| rest.after(rest.first)).map(|rest| rest.first)
    }
}

impl fmt::Display for BlockSpan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.first, self.last)
    }
}

impl FromStr for BlockSpan {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let block = |text: &str| text.parse::<NonZero<BlockNumber>>().ok().map(NonZero::get);
        text.split_once('-')
            .and_then(|(first, last)| Some(Self { first: block(first)?, last: block(last)? }))
            .ok_or_else(|| Error::Invalid("that is no cursor of an audit".into()))
    }
}

#[cfg(test)]
#[test]
fn a_span_gives_each_block_once_in_either_order() {
    let span: BlockSpan = "3-5".parse().unwrap();
    assert_eq!(Vec::from_iter(span.blocks()), [3, 4, 5]);
    assert_eq!(Vec::from_iter(span.reversed().blocks()), [5, 4, 3]);
    assert_eq!(span.reversed().after(4).unwrap().to_string(), "3-3");
    assert_eq!((span.after(5), span.reversed().after(3)), (None, None));
    for text in ["", "3", "0-5", "3-5-7", "-3-5", "3-4294967296"] {
        assert!(text.parse::<BlockSpan>().is_err(), "{text}");
    }
}

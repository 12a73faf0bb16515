//! A first-in, first-out queue over a storage map.

use crate::Span;
use codec::FullCodec;
use core::marker::PhantomData;
use frame_support::storage::{StorageMap, StorageValue};

pub struct Fifo<Item, Items, Positions>(PhantomData<(Item, Items, Positions)>);

impl<Item, Items, Positions> Fifo<Item, Items, Positions>
where
    Item: FullCodec,
    Items: StorageMap<u64, Item, Query = Option<Item>>,
    Positions: StorageValue<Span, Query = Span>,
{
    pub fn push(item: Item) {
        Positions::mutate(|span| {
            Items::insert(span.end, item);
            span.end = span.end.wrapping_add(1);
        });
    }

    pub fn peek() -> Option<Item> {
        Items::get(Positions::get().start)
    }

    pub fn pop() -> Option<Item> {
        let span = Positions::get();
        let item = Items::take(span.start)?;
        Positions::put(Span { start: span.start.wrapping_add(1), ..span });
        Some(item)
    }
}

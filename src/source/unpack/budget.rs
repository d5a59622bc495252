//! Bounds how far one input may expand, over all its layers and members.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

use super::stream::fault;
use crate::limits::{EXPANDED_BYTES, EXPANSION_FREE_BYTES, EXPANSION_RATIO};

#[derive(Clone, Default)]
pub(super) struct Budget(Rc<Totals>);

#[derive(Default)]
struct Totals {
    packed: Cell<u64>,
    expanded: Cell<u64>,
}

/// Reports the size of each read.
pub(super) struct Metered<R> {
    reader: R,
    budget: Budget,
    count: fn(&Budget, u64) -> io::Result<()>,
}

impl Budget {
    /// Counts what is read from `reader` as the input's own bytes.
    pub(super) fn earn<R>(&self, reader: R) -> Metered<R> {
        let count = |budget: &Self, bytes| {
            budget.grant(bytes);
            Ok(())
        };
        Metered { reader, budget: self.clone(), count }
    }

    /// Counts what is read from `reader` as expanded bytes.
    pub(super) fn spend<R>(&self, reader: R) -> Metered<R> {
        let count = |budget: &Self, bytes| {
            budget.0.expanded.update(|expanded| expanded + bytes);
            budget.afford(0)
        };
        Metered { reader, budget: self.clone(), count }
    }

    pub(super) fn grant(&self, packed: u64) {
        self.0.packed.update(|total| total + packed);
    }

    /// Whether `bytes` more would still be within the limit.
    pub(super) fn afford(&self, bytes: u64) -> io::Result<()> {
        let expanded = self.0.expanded.get().saturating_add(bytes);
        let excess = if expanded > EXPANDED_BYTES {
            format!("{} GiB", EXPANDED_BYTES >> 30)
        } else if expanded > EXPANSION_FREE_BYTES && expanded / EXPANSION_RATIO > self.0.packed.get() {
            format!("{} GiB and {EXPANSION_RATIO} times its packed size", EXPANSION_FREE_BYTES >> 30)
        } else {
            return Ok(());
        };
        Err(fault(format!("it expands past the limit of {excess}, and the rest was left out; unpack it first")))
    }

    pub(super) fn is_overdrawn(&self) -> bool {
        self.afford(0).is_err()
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.reader.read(buffer)?;
        (self.count)(&self.budget, read as u64).map(|()| read)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_stops_past_the_free_allowance_unless_its_packed_size_has_earned_more() {
        let budget = Budget::default();
        budget.0.expanded.set(EXPANSION_FREE_BYTES - 10);
        let mut expanding = budget.spend(io::repeat(b'x'));
        assert!(expanding.read(&mut [0; 10]).is_ok());
        assert!(expanding.read(&mut [0; 10]).is_err() && budget.is_overdrawn());

        budget.grant(EXPANDED_BYTES);
        assert!(expanding.read(&mut [0; 10]).is_ok());
        assert!(budget.afford(EXPANDED_BYTES).is_err());
    }
}

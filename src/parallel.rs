//! Work shared between processors, where there are several. No result depends on who did what, and
//! where no thread can be had, as in a browser, the caller's own does it all.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError, mpsc};
use std::thread::{self, Scope, ScopedJoinHandle};

use crate::collect::CollectVec;

/// More would wait for each other.
const MOST_THREADS: usize = 8;

/// How far a [`relay`]'s first half may run ahead. It evens out the items' costs, in little memory.
const LEAD: usize = 32;

/// How many threads are worth having beside the caller's.
fn helpers() -> usize {
    static PROCESSORS: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    PROCESSORS.min(MOST_THREADS) - 1
}

fn start<'s>(
    scope: &'s Scope<'s, '_>,
    work: Box<dyn FnOnce() + Send + 's>,
) -> Option<ScopedJoinHandle<'s, ()>> {
    thread::Builder::new().spawn_scoped(scope, work).ok()
}

/// What the work makes of each item, in their order.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let made = items.iter().map(|_| Mutex::new(None)).collect_vec();
    for_each(items.len(), &|place| {
        *made[place].lock().unwrap_or_else(PoisonError::into_inner) = Some(work(&items[place]));
    });
    made.into_iter().filter_map(|it| it.into_inner().ok().flatten()).collect_vec()
}

fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let share = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        places.take_while(|place| *place < count).for_each(work);
    };
    let helpers = if count > 1 { helpers().min(count - 1) } else { 0 };
    thread::scope(|scope| {
        (0..helpers).for_each(|_| drop(start(scope, Box::new(share))));
        share();
    });
}

/// Runs `first` on the caller's thread, and `second` beside it.
pub fn both<T, U: Send>(first: impl FnOnce() -> T, second: impl Fn() -> U + Sync) -> (T, U) {
    let mut made = None;
    let outcome = thread::scope(|scope| {
        (helpers() > 0).then(|| start(scope, Box::new(|| made = Some(second()))));
        first()
    });
    (outcome, made.unwrap_or_else(second))
}

/// Runs `first` on the caller's thread, and `second` beside it on each item that it hands over, in
/// that order.
pub fn relay<T: Send, U>(
    first: impl FnOnce(&mut dyn FnMut(T)) -> U,
    second: &mut (dyn FnMut(T) + Send),
) -> U {
    let second = Mutex::new(second);
    let take = |item| second.lock().unwrap_or_else(PoisonError::into_inner)(item);
    thread::scope(|scope| {
        let (sender, items) = mpsc::sync_channel(LEAD);
        let work = Box::new(|| items.into_iter().for_each(take));
        let helper = if helpers() > 0 { start(scope, work) } else { None };
        let outcome = first(&mut |item| match helper {
            // Only a helper that has panicked takes no more, and joining him passes that on.
            Some(_) => drop(sender.send(item)),
            None => take(item),
        });
        drop(sender);
        helper.into_iter().for_each(|it| it.join().unwrap_or_else(|why| resume_unwind(why)));
        outcome
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_the_items() {
        for count in [0, 1, 2, 1_000] {
            let items: Vec<u64> = (0..count).collect();
            assert!(map(&items, |item| item * item).into_iter().eq(items.iter().map(|n| n * n)));
        }
    }

    #[test]
    fn a_relay_takes_every_item_in_order_before_it_ends() {
        let (mut taken, caller) = (Vec::new(), thread::current().id());
        let first = |hand: &mut dyn FnMut(usize)| {
            (0..10 * LEAD).for_each(hand);
            thread::current().id()
        };
        assert_eq!(relay(first, &mut |item| taken.push(item)), caller);
        assert!(taken.into_iter().eq(0..10 * LEAD));
    }
}

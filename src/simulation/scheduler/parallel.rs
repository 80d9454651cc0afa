//! Parallel loops on the world's thread pool.

use parking_lot::Mutex;
use smallvec::SmallVec;

/// Waking a thread costs as much as a few batches of work.
const MIN_BATCHES_PER_THREAD: usize = 4;

/// Calls `work` with a thread index on as many threads as `batch_count` justifies, and returns the results.
pub(super) fn run_on_threads<T: Send>(
    batch_count: usize,
    work: impl Fn(usize) -> T + Sync,
) -> SmallVec<[T; 4]> {
    let thread_count = rayon::current_num_threads().min(batch_count / MIN_BATCHES_PER_THREAD);
    if thread_count < 2 {
        return SmallVec::from_iter([work(0)]);
    }
    let results = Mutex::new(SmallVec::new());
    let run = &|thread_index| {
        let result = work(thread_index);
        results.lock().push(result);
    };
    rayon::in_place_scope(|scope| {
        (1..thread_count).for_each(|thread_index| scope.spawn(move |_| run(thread_index)));
        run(0);
    });
    results.into_inner()
}

/// Threads work inwards from both ends, so that in each update they mostly get the data that their caches hold.
pub(super) fn take_from_end<I: DoubleEndedIterator>(batches: &mut I, thread_index: usize) -> Option<I::Item> {
    if thread_index.is_multiple_of(2) { batches.next() } else { batches.next_back() }
}

/// Processes all `batches` in any order, and returns each thread's accumulator.
pub fn fold_in_parallel<I: DoubleEndedIterator + Send, Accumulator: Default + Send>(
    batches: I,
    batch_count: usize,
    work: impl Fn(&mut Accumulator, I::Item) + Sync,
) -> SmallVec<[Accumulator; 4]> {
    let batches = Mutex::new(batches);
    run_on_threads(batch_count, |thread_index| {
        let mut accumulator = Accumulator::default();
        let take_batch = || take_from_end(&mut *batches.lock(), thread_index);
        std::iter::from_fn(take_batch).for_each(|batch| work(&mut accumulator, batch));
        accumulator
    })
}

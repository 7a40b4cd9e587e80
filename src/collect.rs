//! Collecting into a vector, in little code.

/// The standard `collect` compiles a dozen functions for each type of iterator, to learn its length
/// beforehand. That came to a tenth of this crate's code, and saved no time in the benchmark.
pub trait CollectVec: Iterator + Sized {
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut all = Vec::new();
        for item in self {
            all.push(item);
        }
        all
    }
}

impl<I: Iterator> CollectVec for I {}

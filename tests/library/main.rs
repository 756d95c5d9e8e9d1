//! The library, through its public interface.

mod address_cap;
mod bias;
mod callers_pool;
mod copies;
mod digests;
mod full_ratings;
mod puzzles;
mod read;
mod sequence;
mod spelling;
mod splits;

//! What the jobs share to use every core: the ordered pipeline, and the set of boards seen.

pub(crate) mod dedup;
pub(crate) mod pipeline;
pub(crate) mod pool;
pub(crate) mod queue;
pub(crate) mod stream;
pub(crate) mod stride;

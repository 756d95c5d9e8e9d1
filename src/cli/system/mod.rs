//! Settings of the whole process: its [`allocator`], its [`pipes`] and its [`signals`].

pub mod allocator;
pub mod pipes;
pub mod signals;

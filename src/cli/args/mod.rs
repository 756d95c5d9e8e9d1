//! What the user types: shared [`options`], the [`choice`]s and [`numbers`] that they take, and the
//! [`help`] and [`tips`] that explain them.

pub mod choice;
pub mod help;
pub mod numbers;
pub mod options;
pub mod tips;

//! Makes boards. A [`generator`] holds the settings and checks them, a [`plan`] runs them, and a
//! [`maker`] gives it candidates by one of two methods, [`backtrack`] or [`uniform`].
//! [`puzzles`] adds [`digging`] to the same run.

pub(crate) mod backtrack;
mod digging;
pub(crate) mod generator;
pub(crate) mod maker;
pub(crate) mod plan;
pub(crate) mod puzzles;
pub(crate) mod uniform;

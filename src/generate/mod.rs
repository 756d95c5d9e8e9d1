//! Makes boards. A [`generator`] holds the settings and checks them, a [`plan`] runs them, and a
//! [`source`] gives it candidates by one of two methods, [`backtrack`] or [`uniform`].

pub(crate) mod backtrack;
pub(crate) mod generator;
pub(crate) mod plan;
pub(crate) mod source;
pub(crate) mod uniform;

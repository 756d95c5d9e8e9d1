//! The names that the values of options have in flags and in JSON, as `Display` and `FromStr`.

use crate::error::{Error, invalid};

/// An enum whose values are chosen by name.
pub trait Spelled: Copy + PartialEq + 'static {
    /// Every value, in the order in which they are listed to users.
    const ALL: &[Self];

    /// Its name.
    fn spelling(self) -> &'static str;

    /// What it means, in one line. It is empty for a value that no flag takes.
    fn help(self) -> &'static str;
}

pub(crate) fn parse<T: Spelled>(text: &str) -> Result<T, Error> {
    T::ALL.iter().copied().find(|value| value.spelling() == text).ok_or_else(|| {
        let names = Vec::from_iter(T::ALL.iter().map(|value| value.spelling())).join(", ");
        invalid!("{text:?} is not one of {names}")
    })
}

/// Gives each value of an enum its name and its help.
macro_rules! spell {
    ($options:ty { $($value:ident = $name:expr $(=> $help:expr)?),+ $(,)? }) => {
        impl $crate::spelling::Spelled for $options {
            const ALL: &[Self] = &[$(Self::$value),+];

            fn spelling(self) -> &'static str {
                match self { $(Self::$value => $name),+ }
            }

            fn help(self) -> &'static str {
                match self { $(Self::$value => [$($help,)? ""][0]),+ }
            }
        }

        impl std::fmt::Display for $options {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::spelling::Spelled::spelling(*self))
            }
        }

        impl std::str::FromStr for $options {
            type Err = $crate::error::Error;

            /// Reads the name that the command line and `Display` use.
            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::spelling::parse(text)
            }
        }
    };
}
pub(crate) use spell;

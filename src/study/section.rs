//! Macros that declare a setting once, as both a typed field and a parameter.

/// Declares a struct that is also a [`Section`](crate::technique::Section).
///
/// A field's doc comment is its help text, its name with hyphens is its key, and the calls after
/// its label come from [`Declare`](super::setting::Declare).
macro_rules! section {
    (
        $(#[$attribute:meta])*
        pub struct $type:ident in $name:literal {$(
            $(#[doc = $help:literal])+
            $field:ident: $field_type:ty = $default:expr, $label:literal $(.$call:ident($($argument:expr),*))*;
        )*}
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $type {$(
            $(#[doc = $help])+
            pub $field: $field_type,
        )*}

        impl Default for $type {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::technique::Section for $type {
            fn name(&self) -> &str {
                $name
            }

            fn parameters(&self) -> &[$crate::technique::Parameter] {
                use $crate::study::setting::{Declare as _, declare};
                static PARAMETERS: std::sync::LazyLock<Vec<$crate::technique::Parameter>> = std::sync::LazyLock::new(|| {
                    vec![$(declare::<$field_type>(stringify!($field), $label, concat!($($help),+), &$default)$(.$call($($argument),*))*,)*]
                });
                &PARAMETERS
            }

            fn value(&self, index: usize) -> $crate::technique::Value {
                [$(&self.$field as &dyn $crate::study::setting::Setting,)*][index].value()
            }

            fn assign(&mut self, index: usize, value: $crate::technique::Value) {
                [$(&mut self.$field as &mut dyn $crate::study::setting::Assign,)*][index].assign(value);
            }
        }
    };
}

/// Declares an enum that a [`section!`] can hold, with the name of each option.
macro_rules! choice {
    ($(#[$attribute:meta])* pub enum $type:ident {$($(#[doc = $help:literal])+ $option:ident = $name:literal,)*}) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $type {$($(#[doc = $help])+ $option,)*}

        impl $type {
            /// Every option.
            pub const ALL: &[Self] = &[$(Self::$option,)*];

            /// Its name in keys and files.
            pub fn name(self) -> &'static str {
                match self {$(Self::$option => $name,)*}
            }

            /// What it means.
            pub fn help(self) -> &'static str {
                match self {$(Self::$option => concat!($($help),+).trim(),)*}
            }
        }

        impl $crate::study::setting::Setting for $type {
            fn kind() -> $crate::technique::Kind {
                $crate::technique::Kind::Choice(vec![$($name.to_owned(),)*])
            }

            fn value(&self) -> $crate::technique::Value {
                $crate::technique::Value::Choice(self.name().to_owned())
            }

            fn from_value(value: $crate::technique::Value) -> Option<Self> {
                Self::ALL.iter().copied().find(|option| option.value() == value)
            }
        }
    };
}

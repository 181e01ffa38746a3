//! Enums that own the words that links write them with.

pub trait Words: Copy + PartialEq + 'static {
    const ALL: &'static [Self];
    /// The words are in the order of [`Self::ALL`].
    const WORDS: &'static [&'static str];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|own| own.word() == word)
    }
}

/// Declares an enum with a word for each variant, or with `impl`, gives words to an enum from elsewhere.
#[macro_export]
macro_rules! words {
    ($(#[$doc:meta])* $visibility:vis enum $name:ident { $($(#[$own:meta])* $variant:ident = $word:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $visibility enum $name { $($(#[$own])* $variant),* }

        $crate::words!(impl $name { $($variant = $word),* });
    };
    (impl $name:ty { $($variant:ident = $word:literal),* $(,)? }) => {
        impl $crate::setting::Words for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),*];
            const WORDS: &'static [&'static str] = &[$($word),*];

            fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }
        }
    };
}

impl Words for bool {
    const ALL: &'static [Self] = &[true, false];
    const WORDS: &'static [&'static str] = &["true", "false"];

    fn word(self) -> &'static str {
        if self { "true" } else { "false" }
    }
}

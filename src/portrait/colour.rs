//! The colours of shapes, which are constants or are derived from a face's colours.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::StrDeserializer;

use super::{Face, Slot};
use crate::base::{Error, Result};

/// An opaque sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    /// The colour of outlines.
    pub const INK: Self = Self([0x2b, 0x22, 0x1f]);
    /// Replaces a face's missing or malformed colour.
    const FALLBACK: Self = Self([0xb8, 0xa8, 0x98]);

    /// Parses `text` in the form `#rrggbb`.
    fn parse_hex(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6)?;
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(Self([red, green, blue]))
    }

    /// Interpolates `percent` of the way to `other`.
    #[must_use]
    pub fn mix(self, other: Self, percent: u8) -> Self {
        let weight = u16::from(percent.min(100));
        let mix_channel = |index: usize| u16::from(self.0[index]) * (100 - weight) + u16::from(other.0[index]) * weight;
        Self(std::array::from_fn(|index| (mix_channel(index) / 100) as u8))
    }
}

#[derive(Clone, Copy, Debug)]
enum ColourSource {
    Constant(Rgb),
    Slot(Slot),
}

impl ColourSource {
    fn parse(text: &str) -> Option<Self> {
        if text == "ink" {
            return Some(Self::Constant(Rgb::INK));
        }
        let deserializer: StrDeserializer<'_, serde::de::value::Error> = text.into_deserializer();
        Rgb::parse_hex(text).map(Self::Constant).or_else(|| Slot::deserialize(deserializer).ok().map(Self::Slot))
    }

    fn resolve(self, face: &Face) -> Rgb {
        match self {
            Self::Constant(colour) => colour,
            Self::Slot(slot) => Rgb::parse_hex(face.get(slot)).unwrap_or(Rgb::FALLBACK),
        }
    }
}

/// A colour such as `skin`, or a mixture such as `skin 15 ink`, which is 15% ink.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "&str")]
pub(super) struct ColourExpression {
    base: ColourSource,
    tint: Option<(u8, ColourSource)>,
}

impl ColourExpression {
    fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        let base = ColourSource::parse(words.next()?)?;
        let tint = match words.next() {
            Some(percent) => Some((percent.parse().ok()?, ColourSource::parse(words.next()?)?)),
            None => None,
        };
        Some(Self { base, tint })
    }

    /// Returns the colour for `face`.
    pub fn resolve(self, face: &Face) -> Rgb {
        let base = self.base.resolve(face);
        self.tint.map_or(base, |(percent, tint)| base.mix(tint.resolve(face), percent))
    }
}

impl TryFrom<&str> for ColourExpression {
    type Error = Error;
    fn try_from(text: &str) -> Result<Self> {
        Self::parse(text).ok_or_else(|| parse_error!("“{text}” is not a colour or a mixture of two colours"))
    }
}

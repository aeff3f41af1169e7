//! The saved face, and the slots that it consists of.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalogue::CATALOGUE;
use crate::base::{UnknownFields, is_default, text};

macro_rules! define_face {
    ($($(#[$doc:meta])* $field:ident: $variant:ident, $label:literal;)*) => {
        /// A generated portrait, as named parts and `#rrggbb` colours. An unknown part is preserved, and drawn as the
        /// default part.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
        pub struct Face {
            $($(#[$doc])* #[serde(default, skip_serializing_if = "is_default")] $field: String,)*
            #[serde(flatten)]
            unknown_fields: UnknownFields,
        }

        /// One changeable part or colour of a [`Face`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Slot {
            $($variant,)*
        }

        impl Slot {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)*
                }
            }
        }

        impl Face {
            /// Returns the part name or colour in `slot`. It is empty if an optional part is absent.
            pub fn get(&self, slot: Slot) -> &str {
                match slot {
                    $(Slot::$variant => &self.$field,)*
                }
            }

            /// Sets the part name or colour in `slot` to `value`.
            pub fn set(&mut self, slot: Slot, value: &str) {
                value.clone_into(match slot {
                    $(Slot::$variant => &mut self.$field,)*
                });
            }
        }
    };
}

define_face! {
    hair: Hair, "Hair";
    hair_colour: HairColour, "Hair colour";
    beard: Beard, "Beard";
    head: Head, "Face shape";
    skin: Skin, "Skin";
    /// The lines that show age.
    wrinkles: Wrinkles, "Wrinkles";
    eyes: Eyes, "Eyes";
    eye_colour: EyeColour, "Eye colour";
    brows: Brows, "Brows";
    nose: Nose, "Nose";
    mouth: Mouth, "Mouth";
    ears: Ears, "Ears";
    /// A mark on the skin, such as freckles or a scar.
    mark: Mark, "Marks";
    accessory: Accessory, "Accessory";
    garment: Garment, "Garment";
    garment_colour: GarmentColour, "Garment colour";
    headgear: Headgear, "Headgear";
    headgear_colour: HeadgearColour, "Headgear colour";
    background: Background, "Background";
}

impl Face {
    /// Describes the face in text: `Face shape: oval. Hair: long braid. Garment: robe.`
    pub fn describe(&self) -> String {
        let slots = [Slot::Head, Slot::Hair, Slot::Beard, Slot::Garment, Slot::Headgear];
        let used_slots = slots.into_iter().filter(|slot| !self.get(*slot).is_empty());
        let parts = used_slots.map(|slot| format!("{}: {}.", slot.label(), text::truncate_for_message(self.get(slot))));
        text::join(parts, " ")
    }
}

/// A value that a slot can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotOption {
    /// The name of the part or colour.
    pub name: &'static str,
    /// The value to save in the face.
    pub value: &'static str,
}

impl Slot {
    /// Lists every part or named colour for this slot.
    pub fn list_options(self) -> Vec<SlotOption> {
        CATALOGUE.iter_options(self).collect()
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.label())
    }
}

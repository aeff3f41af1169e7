//! The catalogue of parts and named colours in `icons/portrait-parts.json`.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use vello_cpu::kurbo::{Affine, BezPath};

use super::colour::ColourExpression;
use super::{Slot, SlotOption};

/// The name of an optional slot's empty part. It is saved as an empty string.
const ABSENT_PART_NAME: &str = "none";
/// Reflects a path about the vertical axis of the 100×120 view box.
const REFLECTION: Affine = Affine::new([-1.0, 0.0, 0.0, 1.0, 100.0, 0.0]);

/// The painting order of shapes, from back to front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Layer {
    Background,
    BackHair,
    /// Hair that rises above the skull, which a hat hides.
    HairVolume,
    Neck,
    Garment,
    Collar,
    Hood,
    Ears,
    Head,
    Marks,
    Eyes,
    Beard,
    Mouth,
    Moustache,
    Nose,
    /// Hair that hangs in front of the shoulders.
    FrontHair,
    Fringe,
    Headgear,
}

fn deserialize_path<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BezPath, D::Error> {
    BezPath::from_svg(<&str>::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PartShape {
    pub layer: Layer,
    pub fill: Option<ColourExpression>,
    /// The stroke colour. The default is ink.
    pub stroke: Option<ColourExpression>,
    /// The stroke width. 0 disables the stroke.
    #[serde(rename = "width", default)]
    pub stroke_width: f64,
    #[serde(rename = "mirror", default)]
    is_mirrored: bool,
    #[serde(deserialize_with = "deserialize_path")]
    pub path: BezPath,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FacePart {
    /// The horizontal scale of the whole figure. Only a head has one.
    pub scale: Option<f64>,
    #[serde(rename = "hides")]
    pub hidden_layers: Vec<Layer>,
    pub shapes: Vec<PartShape>,
}

impl FacePart {
    fn parse(source: &RawValue) -> Self {
        let mut part: Self = serde_json::from_str(source.get()).unwrap_or_default();
        for shape in part.shapes.iter_mut().filter(|shape| shape.is_mirrored) {
            let reflected_path = REFLECTION * &shape.path;
            shape.path.extend(reflected_path);
        }
        part
    }
}

/// A part's name and JSON. It is parsed on first use, because one face needs under a tenth of the catalogue.
#[derive(Deserialize)]
struct LazyPart<'a>(&'a str, #[serde(borrow)] &'a RawValue, #[serde(skip)] OnceLock<FacePart>);

#[derive(Default, Deserialize)]
pub(super) struct Catalogue<'a> {
    /// The name and `#rrggbb` value of each colour.
    #[serde(borrow)]
    colours: BTreeMap<Slot, Vec<(&'a str, &'a str)>>,
    /// The first part of each slot is its default.
    #[serde(borrow)]
    parts: BTreeMap<Slot, Vec<LazyPart<'a>>>,
}

pub(super) static CATALOGUE: LazyLock<Catalogue<'static>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../icons/portrait-parts.json")).unwrap_or_default());

impl Catalogue<'static> {
    /// Returns the part `name` of `slot`, or the slot's default if `name` is unknown. `None` for a colour slot.
    pub fn get_part(&self, slot: Slot, name: &str) -> Option<&FacePart> {
        let parts = self.parts.get(&slot)?;
        let LazyPart(_, source, part) = parts.iter().find(|part| part.0 == name).or(parts.first())?;
        Some(part.get_or_init(|| FacePart::parse(source)))
    }

    pub fn iter_options(&self, slot: Slot) -> impl Iterator<Item = SlotOption> {
        let colours = self.colours.get(&slot).into_iter().flatten().map(|&(name, value)| SlotOption { name, value });
        let parts = self.parts.get(&slot).into_iter().flatten();
        let to_option = |name| SlotOption { name, value: if name == ABSENT_PART_NAME { "" } else { name } };
        colours.chain(parts.map(move |part| to_option(part.0)))
    }
}

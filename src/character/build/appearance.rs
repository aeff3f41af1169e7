//! Generates a character's face, and keeps a generated description consistent with it.

use std::sync::Arc;

use super::random_details;
use crate::base::Gender;
use crate::character::{Character, CharacterView, TableRules};
use crate::dice::SeededRng;
use crate::portrait::{AgeGroup, Face, FaceSpec};

impl CharacterView<'_> {
    fn build_face_spec(&self) -> FaceSpec<'_> {
        let (character, race) = (self.character, self.rules.lookup_race_or_default(&self.character.race));
        let classify_age = |age| Some(AgeGroup::from_age(age, race?.1.age.twice_mean() as f64 / 2.0));
        let armour = self
            .worn_armour()
            .and_then(|(gear, armour)| Some((&**gear.lookup_item(self.rules)?.0, i64::from(armour.armour_class))));
        FaceSpec {
            race: race.map_or("", |(name, _)| name),
            gender: Gender::from_pronouns(&character.pronouns),
            age_group: character.age.and_then(classify_age).unwrap_or_default(),
            classes: self.state.classes.iter().map(|class| &**class).collect(),
            armour,
            role: &character.role,
            description: &character.appearance,
        }
    }

    /// Generates a face from the race, age, pronouns, worn armour, classes, role and description.
    pub fn generate_face(&self, rng: &mut SeededRng) -> Arc<Face> {
        Arc::new(self.build_face_spec().generate_face(rng))
    }

    /// Returns `true` if the description is a generated one that names a feature which `face` lacks.
    pub fn is_description_outdated_by(&self, face: &Face) -> bool {
        self.has_generated_description() && !self.build_face_spec().matches_description(face)
    }

    fn has_generated_description(&self) -> bool {
        let description = &self.character.appearance;
        random_details::get_appearances().contains(description)
            || self.rules.trades.values().any(|trade| trade.appearance == *description)
    }
}

impl Character {
    /// Returns `true` if the character has a picture or a face.
    pub fn has_portrait(&self) -> bool {
        self.portrait.is_some() || self.face.is_some()
    }

    /// Replaces the face with a generated one that matches the description.
    pub fn roll_face(&mut self, table_rules: TableRules<'_>, rng: &mut SeededRng) {
        self.face = Some(table_rules.view(self).generate_face(rng));
    }

    /// Replaces the face, and also the description unless the user entered it.
    pub fn reroll_appearance(&mut self, table_rules: TableRules<'_>, rng: &mut SeededRng) {
        if self.appearance.is_empty() || table_rules.view(self).has_generated_description() {
            self.appearance = rng.choose(random_details::get_appearances()).cloned().unwrap_or_default();
        }
        self.roll_face(table_rules, rng);
    }
}

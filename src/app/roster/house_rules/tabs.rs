//! The tabs of the House rules screen, and the rulebook sections under each.

use super::labels::format_key_label;
use super::schema::{Schema, SchemaProperty};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RulesTab {
    #[default]
    Overview,
    Characters,
    Knowledge,
    Equipment,
    Spells,
    Play,
    Npcs,
}

/// The tab, key and title of each section, in display order. Any other section is listed last under Play.
const SECTIONS: [(RulesTab, &str, &str); 31] = [
    (RulesTab::Characters, "classes", "Classes"),
    (RulesTab::Characters, "groups", "Class groups"),
    (RulesTab::Characters, "races", "Races"),
    (RulesTab::Characters, "backgrounds", "Backgrounds"),
    (RulesTab::Characters, "creation", "Creation"),
    (RulesTab::Characters, "attributes", "Attributes"),
    (RulesTab::Characters, "tables", "Tables"),
    (RulesTab::Knowledge, "knowledge", "Points and dice"),
    (RulesTab::Knowledge, "fields", "Fields"),
    (RulesTab::Knowledge, "studies", "Studies"),
    (RulesTab::Knowledge, "skills", "Skills"),
    (RulesTab::Knowledge, "suggested_skills", "Suggested skills"),
    (RulesTab::Knowledge, "areas", "Areas"),
    (RulesTab::Equipment, "items", "Items"),
    (RulesTab::Equipment, "magic_items", "Magic items"),
    (RulesTab::Equipment, "kits", "Kits"),
    (RulesTab::Spells, "spell_lists", "Spell lists"),
    (RulesTab::Spells, "spells", "Ranges and effects"),
    (RulesTab::Spells, "spell_lines", "Your own descriptions"),
    (RulesTab::Play, "experience", "Experience"),
    (RulesTab::Play, "training", "Training"),
    (RulesTab::Play, "honour", "Honour"),
    (RulesTab::Play, "alignment", "Alignment"),
    (RulesTab::Play, "adventuring", "Combat and load"),
    (RulesTab::Play, "spellings", "Other spellings"),
    (RulesTab::Npcs, "templates", "Templates"),
    (RulesTab::Npcs, "trades", "Trades"),
    (RulesTab::Npcs, "townsfolk", "Townsfolk"),
    (RulesTab::Npcs, "non_levelled", "Non-levelled"),
    (RulesTab::Npcs, "generation", "Gear and spells"),
    (RulesTab::Npcs, "names", "Names"),
];

impl RulesTab {
    pub const LABELLED: [(Self, &str); 7] = [
        (Self::Overview, "Overview"),
        (Self::Characters, "Characters"),
        (Self::Knowledge, "Knowledge"),
        (Self::Equipment, "Equipment"),
        (Self::Spells, "Spells"),
        (Self::Play, "Play"),
        (Self::Npcs, "NPCs"),
    ];

    /// Returns the sections under this tab, each with its title.
    pub fn list_sections(self) -> Vec<(SchemaProperty, String)> {
        let find_index = |section: &SchemaProperty| SECTIONS.iter().position(|(_, key, _)| *key == section.key);
        let mut sections = Schema::list_root_properties();
        sections.retain(|section| find_index(section).map_or(Self::Play, |index| SECTIONS[index].0) == self);
        sections.sort_by_key(|section| find_index(section).unwrap_or(usize::MAX));
        let format_title = |section: &SchemaProperty| {
            find_index(section).map_or_else(|| format_key_label("", section.key), |index| SECTIONS[index].2.to_owned())
        };
        sections.into_iter().map(|section| (section, format_title(&section))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_is_under_exactly_one_tab() {
        let sections = RulesTab::LABELLED.into_iter().flat_map(|(tab, _)| tab.list_sections());
        let mut actual_keys: Vec<&str> = sections.map(|(section, _)| section.key).collect();
        let mut expected_keys: Vec<&str> = Schema::list_root_properties().iter().map(|section| section.key).collect();
        actual_keys.sort_unstable();
        expected_keys.sort_unstable();
        assert_eq!(actual_keys, expected_keys);
    }
}

//! The screens and tabs that the window can navigate to.

use strum::VariantArray;

use super::Command;
use crate::character::{CharacterId, CharacterView};
use crate::roster::{GroupId, Roster};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Route {
    #[default]
    Start,
    Character(CharacterId, Tab),
    Roster,
    Generator,
    /// The company, or the player characters if there is no company.
    Company,
    Group(GroupId),
    Print,
    HouseRules,
}

/// The tabs of the character screen, in display order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub enum Tab {
    Play,
    Knowledge,
    Inventory,
    Skills,
    Advancement,
    Details,
    Journal,
    Sheet,
}

impl Tab {
    /// Returns the tabs available for the character under the current rules.
    pub fn list_available(view: &CharacterView<'_>) -> Vec<Self> {
        Self::VARIANTS.iter().copied().filter(|tab| *tab != Self::Advancement || view.is_levelled()).collect()
    }

    pub fn label(self, view: &CharacterView<'_>) -> &'static str {
        match self {
            Self::Play => "Play",
            Self::Knowledge => "Knowledge",
            Self::Inventory => "Inventory",
            Self::Advancement => "Advancement",
            Self::Skills if view.toggles.areas => "Skills and areas",
            Self::Skills => "Skills",
            Self::Details => "Details",
            Self::Journal => "Journal",
            Self::Sheet => "Sheet",
        }
    }
}

impl Route {
    /// Returns the screen's accessible name.
    pub(super) fn format_title(self, roster: &Roster) -> String {
        match self {
            Self::Start => "Sagewright".to_owned(),
            Self::Character(id, tab) => {
                // Omit the character's name, which would be re-announced on each keystroke while it is edited.
                roster
                    .get(id)
                    .map(|character| format!("{} tab", tab.label(&roster.view(character))))
                    .unwrap_or_default()
            }
            Self::Roster => Command::Roster.label().to_owned(),
            Self::Generator => Command::Generate.label().to_owned(),
            Self::Company => Command::Company.label().to_owned(),
            Self::Group(_) => "Group".to_owned(),
            Self::Print => "Print".to_owned(),
            Self::HouseRules => Command::HouseRules.label().to_owned(),
        }
    }

    /// Returns every route, with the tabs of one character.
    pub fn list_available(view: &CharacterView<'_>) -> Vec<Self> {
        let tabs = Tab::list_available(view).into_iter().map(|tab| Self::Character(view.character.id, tab));
        tabs.chain([Self::Roster, Self::Generator, Self::Company, Self::Print, Self::HouseRules]).collect()
    }
}

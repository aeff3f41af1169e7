//! Declares each layout. Other code reads a [`LayoutDefinition`], and never matches on a layout.

use strum::{EnumDiscriminants, EnumIter};

use super::PrintJob;
use super::layouts::{blank, cards, company, deck, handout, list, reference, sheet};
use super::page::Page;
use crate::base::{ClassName, Result};
use crate::character::CharacterView;

/// A layout with its parameters. [`LayoutKind`] has the same variants without them, in menu order.
#[derive(Clone, Debug, PartialEq, EnumDiscriminants)]
#[strum_discriminants(name(LayoutKind), derive(clap::ValueEnum, EnumIter))]
pub enum Layout {
    Sheet,
    Cards,
    List,
    Deck,
    Handout,
    Company,
    Reference,
    Blank(Vec<ClassName>),
}

/// The properties of a layout. It does not implement `Default`, so a new layout must specify every field.
pub struct LayoutDefinition {
    /// The name shown in the GUI.
    pub label: &'static str,
    pub content: LayoutContent,
    /// Whether the layout can include the journal, and printing it updates the print history.
    pub is_full_sheet: bool,
    pub audience: Audience,
    /// Whether the layout prints the characters' notes.
    pub has_notes: bool,
    /// Lays out one part of a job, given the characters of that part.
    pub(super) layout_part: fn(&PrintJob, &[CharacterView<'_>]) -> Result<Vec<Page>>,
}

/// Who a layout is printed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Whoever plays the character. Secrets are printed only with the GM's notes.
    Owner,
    /// The GM. Secrets are printed by default.
    Gm,
    /// Players who meet the character. No data format is offered, because it would contain stats.
    Players,
}

/// The data that a layout prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutContent {
    /// The characters that the user selects.
    Characters(Pagination),
    /// The company and its members.
    Company,
    /// An empty form for the classes that the user selects.
    BlankForm,
    /// The rules, and no character.
    Rules,
}

/// The distribution of characters over pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pagination {
    /// Each character starts a new page.
    PerCharacter,
    /// Characters share pages of cards.
    Cards,
    /// Characters flow from one page to the next.
    Continuous,
}

impl LayoutKind {
    pub fn definition(self) -> LayoutDefinition {
        match self {
            Self::Sheet => LayoutDefinition {
                label: "Full sheet",
                content: LayoutContent::Characters(Pagination::PerCharacter),
                is_full_sheet: true,
                audience: Audience::Owner,
                has_notes: true,
                layout_part: |job, views| {
                    Ok(views.iter().flat_map(|view| sheet::layout_pages(&job.roster, view, &job.options)).collect())
                },
            },
            Self::Cards => LayoutDefinition {
                label: "NPC cards",
                content: LayoutContent::Characters(Pagination::Cards),
                is_full_sheet: false,
                audience: Audience::Gm,
                has_notes: true,
                layout_part: |job, views| Ok(cards::layout_pages(&job.roster, views, &job.options)),
            },
            Self::List => LayoutDefinition {
                label: "Compact list",
                content: LayoutContent::Characters(Pagination::Continuous),
                is_full_sheet: false,
                audience: Audience::Gm,
                has_notes: true,
                layout_part: |job, views| Ok(list::layout_pages(&job.roster, views, &job.options)),
            },
            Self::Deck => LayoutDefinition {
                label: "Spell and study deck",
                content: LayoutContent::Characters(Pagination::PerCharacter),
                is_full_sheet: false,
                audience: Audience::Owner,
                has_notes: false,
                layout_part: |job, views| {
                    Ok(views.iter().flat_map(|view| deck::layout_pages(view, &job.options)).collect())
                },
            },
            Self::Handout => LayoutDefinition {
                label: "Handouts for players",
                content: LayoutContent::Characters(Pagination::Cards),
                is_full_sheet: false,
                audience: Audience::Players,
                has_notes: false,
                layout_part: |job, views| Ok(handout::layout_pages(views, &job.options)),
            },
            Self::Company => LayoutDefinition {
                label: "Company sheet",
                content: LayoutContent::Company,
                is_full_sheet: false,
                audience: Audience::Owner,
                has_notes: false,
                layout_part: |job, _| company::layout_pages(&job.roster, &job.options),
            },
            Self::Reference => LayoutDefinition {
                label: "Rules reference",
                content: LayoutContent::Rules,
                is_full_sheet: false,
                audience: Audience::Owner,
                has_notes: false,
                layout_part: |job, _| Ok(reference::layout_pages(&job.roster, &job.options)),
            },
            Self::Blank => LayoutDefinition {
                label: "Blank sheet",
                content: LayoutContent::BlankForm,
                is_full_sheet: false,
                audience: Audience::Owner,
                has_notes: false,
                layout_part: |job, _| blank::layout_pages(&job.roster, &job.options),
            },
        }
    }

    /// Returns the layout of this kind. `classes` is used only by a blank form.
    pub fn with_classes(self, classes: Vec<ClassName>) -> Layout {
        match self {
            Self::Sheet => Layout::Sheet,
            Self::Cards => Layout::Cards,
            Self::List => Layout::List,
            Self::Deck => Layout::Deck,
            Self::Handout => Layout::Handout,
            Self::Company => Layout::Company,
            Self::Reference => Layout::Reference,
            Self::Blank => Layout::Blank(classes),
        }
    }

    /// Returns `true` if the layout is the GM's own reference, which prints secrets by default.
    pub fn is_for_gm(self) -> bool {
        self.definition().audience == Audience::Gm
    }

    /// Returns `true` if the layout shows only what players may see of someone else's character.
    pub fn is_for_players(self) -> bool {
        self.definition().audience == Audience::Players
    }

    pub fn content(self) -> LayoutContent {
        self.definition().content
    }
}

impl Layout {
    pub fn kind(&self) -> LayoutKind {
        self.into()
    }

    pub fn definition(&self) -> LayoutDefinition {
        self.kind().definition()
    }

    pub fn content(&self) -> LayoutContent {
        self.kind().content()
    }

    /// Returns the classes of a blank form, or none for any other layout.
    pub fn classes(&self) -> &[ClassName] {
        match self {
            Self::Blank(classes) => classes,
            Self::Sheet | Self::Cards | Self::List | Self::Deck | Self::Handout | Self::Company | Self::Reference => {
                &[]
            }
        }
    }
}

impl LayoutContent {
    /// Returns the pagination of the selected characters, or `None` if the layout does not print a selection.
    pub fn pagination(self) -> Option<Pagination> {
        match self {
            Self::Characters(pagination) => Some(pagination),
            Self::Company | Self::BlankForm | Self::Rules => None,
        }
    }

    /// Returns `true` if the layout prints each selected character.
    pub fn is_per_character(self) -> bool {
        self.pagination().is_some()
    }

    /// Returns `true` if the pages contain data from any character.
    pub fn has_characters(self) -> bool {
        match self {
            Self::Characters(_) | Self::Company => true,
            Self::BlankForm | Self::Rules => false,
        }
    }
}

impl Pagination {
    /// Returns the maximum number of characters in one part of a job.
    pub(super) fn characters_per_part(self) -> usize {
        match self {
            Self::PerCharacter => 1,
            // A multiple of each number of cards per page, so that only a tall card leaves a page partly empty.
            Self::Cards => 120,
            Self::Continuous => usize::MAX,
        }
    }
}

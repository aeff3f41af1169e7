//! Stores the wizard's selections per class, so that reselecting a class restores them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Wizard;
use super::equipment::ProvisionPicks;
use crate::base::ClassName;
use crate::character::Blueprint;
use crate::rules::Choices;

/// The selections saved when `classes` was last deselected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassPicks {
    #[serde(rename = "classes")]
    classes: BTreeSet<ClassName>,
    /// `None` if no field or study applied to `classes`, in which case the current choices are retained.
    #[serde(rename = "choices")]
    choices: Option<Choices>,
    #[serde(rename = "provisions")]
    provisions: ProvisionPicks,
}

impl Wizard {
    /// Stores the current selections for `previous_blueprint.classes`, and restores any that are stored for
    /// `self.classes`.
    pub(super) fn switch_class_picks(&mut self, previous_blueprint: &Blueprint) {
        let Some(provisions) = &mut self.equipment_step else { return };
        self.class_picks.push(ClassPicks {
            classes: previous_blueprint.classes.iter().cloned().collect(),
            choices: (previous_blueprint.choices != Choices::default()).then(|| self.requested_choices.clone()),
            provisions: provisions.take_picks(),
        });
        let classes: BTreeSet<ClassName> = self.classes.iter().cloned().collect();
        let Some(index) = self.class_picks.iter().position(|picks| picks.classes == classes) else { return };
        let stored_picks = self.class_picks.swap_remove(index);
        provisions.restore_picks(stored_picks.provisions);
        if let Some(choices) = stored_picks.choices {
            self.requested_choices = choices;
        }
    }
}

//! Grants a level to many characters. Runs in the background, because rolling for thousands takes several frames.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::jobs::JobMode;
use crate::app::App;
use crate::app::action::Action;
use crate::base::{Error, text};
use crate::character::CharacterId;
use crate::dice::SeededRng;

fn format_summary(requested_count: usize, skipped: &[(String, Error)]) -> String {
    let levelled_count = text::format_plural(requested_count - skipped.len(), "character");
    let names = text::format_list(skipped.iter().map(|(name, _)| name));
    let skipped_text = skipped.first().map(|(_, reason)| format!(" Skipped: {names}. {reason}")).unwrap_or_default();
    format!("{levelled_count} gained a level.{skipped_text}")
}

impl App {
    pub(in crate::app) fn grant_levels(&mut self, ids: BTreeSet<CharacterId>) {
        let (original_roster, mut rng) = (self.roster().clone(), SeededRng::from_seed(self.rng.next_u64()));
        let (roster, target_ids) = (original_roster.clone(), ids.clone());
        let roll = move |_: &_| Ok(roster.build_level_grant_edit(&target_ids, &mut rng));
        self.spawn_job("Rolling…", JobMode::Exclusive, roll, move |app, result| {
            // The rolls apply to the roster as it was when the job started, so roll again if it was edited meanwhile.
            if !Arc::ptr_eq(app.roster(), &original_roster) {
                let remaining_ids =
                    app.roster().characters().iter().map(|character| character.id).filter(|id| ids.contains(id));
                return app.grant_levels(remaining_ids.collect());
            }
            app.dispatch_action(result.map(|(edit, skipped)| {
                Action::Sequence(vec![
                    Action::edit("Grant a level", edit),
                    Action::toast(format_summary(ids.len(), &skipped)),
                ])
            }));
        });
    }
}

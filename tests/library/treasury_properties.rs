//! Property tests: no sequence of treasury edits, deletions and merges creates or destroys money or goods.

use proptest::prelude::*;
use sagewright::base::{Money, RecordTime};
use sagewright::roster::{Edit, GroupId, Loot, MergeChoices, Resolution, Roster, Sale, SplitRequest, TreasuryAction};

use crate::support::build_proptest_config;
use crate::treasury::{create_company, record_session};

#[derive(Clone, Debug)]
enum Step {
    AddCoins(i64),
    AddGems(u32),
    RecordSession(i64),
    Give { item_index: usize, member_index: usize },
    Sell { item_index: usize, copper: i64 },
    Split { member_mask: u8 },
    DeleteRecord(usize),
    DeleteEntry { member_index: usize, entry_index: usize },
    MergeOtherCopy,
    MergePlayerCopy(usize),
}

fn generate_step() -> impl Strategy<Value = Step> {
    let (index, copper) = (|| 0..60usize, || prop::sample::select(vec![7i64, 900, 1_003]));
    prop_oneof![
        copper().prop_map(Step::AddCoins),
        (1..3u32).prop_map(Step::AddGems),
        copper().prop_map(Step::RecordSession),
        (index(), index()).prop_map(|(item_index, member_index)| Step::Give { item_index, member_index }),
        (index(), copper()).prop_map(|(item_index, copper)| Step::Sell { item_index, copper }),
        prop::sample::select(vec![3u8, 17, 31]).prop_map(|member_mask| Step::Split { member_mask }),
        index().prop_map(Step::DeleteRecord),
        (index(), index()).prop_map(|(member_index, entry_index)| Step::DeleteEntry { member_index, entry_index }),
        Just(Step::MergeOtherCopy),
        index().prop_map(Step::MergePlayerCopy),
    ]
}

fn pick<T>(items: &[T], index: usize) -> Option<&T> {
    items.get(index % items.len().max(1))
}

fn merge(ours: &Roster, theirs: &Roster) -> Roster {
    let choices = MergeChoices { preferred: Some(Resolution::Ours), ..MergeChoices::default() };
    ours.merge(std::slice::from_ref(theirs), &choices).result().unwrap().clone()
}

/// Builds the edit of `step`, or `None` if `roster` does not allow it.
fn build_edit(roster: &Roster, step: &Step) -> Option<Edit> {
    let (group, treasury) = (roster.party_group(), roster.compute_treasury(GroupId::PARTY));
    let add_loot = |input: String| roster.build_loot_edit(&group, Loot::parse(&input, roster.rules()).unwrap());
    let edit = match *step {
        Step::AddCoins(copper) => add_loot(format!("{copper} cp")),
        Step::AddGems(count) => add_loot(format!("{count} gems 5 gp")),
        Step::Give { item_index, member_index } => {
            let recipient_id = pick(roster.characters(), member_index)?.id;
            roster.build_handout_edit(&group, recipient_id, pick(&treasury.items, item_index)?.id, 1)
        }
        Step::Sell { item_index, copper } => {
            let sales =
                vec![Sale { item_id: pick(&treasury.items, item_index)?.id, count: 1, price: Money::new(copper) }];
            roster.build_split_edit(
                &group,
                &SplitRequest { sales, coins: Money::ZERO, recipient_ids: roster.party_ids() },
            )
        }
        Step::Split { member_mask } => {
            let members = roster.characters().iter().enumerate().filter(|(index, _)| member_mask >> index & 1 == 1);
            let recipient_ids = members.map(|(_, member)| member.id).collect();
            roster.build_split_edit(&group, &SplitRequest { sales: Vec::new(), coins: treasury.coins, recipient_ids })
        }
        Step::DeleteRecord(index) => {
            roster.delete_treasury_record(pick(roster.treasury_records(), index)?.id).map(|correction| correction.edit)
        }
        Step::DeleteEntry { member_index, entry_index } => {
            let member = pick(roster.characters(), member_index)?;
            let entries = member.journal.stamps().iter().zip(member.journal.entries());
            let shares: Vec<_> = entries.filter(|(_, entry)| entry.treasury_record_id().is_some()).collect();
            roster.delete_entry(member.id, pick(&shares, entry_index)?.0.id).map(|correction| correction.edit)
        }
        Step::RecordSession(_) | Step::MergeOtherCopy | Step::MergePlayerCopy(_) => return None,
    };
    edit.ok()
}

/// Returns the copper and the number of items that the treasury and the characters hold together.
fn sum_holdings(roster: &Roster) -> (i64, i64) {
    let treasury = roster.compute_treasury(GroupId::PARTY);
    let purses: Money = roster.views().map(|view| view.state.purse).sum();
    let items = roster.characters().iter().flat_map(|character| &character.gear).chain(&treasury.items);
    let overdrawn_count: i64 = treasury.overdrawn_items.iter().map(|item| i64::from(item.count)).sum();
    ((purses + treasury.coins).get(), items.map(|item| i64::from(item.count)).sum::<i64>() - overdrawn_count)
}

/// Returns the copper and the number of items that have entered the campaign, by finds and sales.
fn sum_income(roster: &Roster) -> (i64, i64) {
    let (mut copper, mut item_count) = (0, 0);
    for record in roster.treasury_records() {
        let count = record.item.as_ref().map_or(0, |item| i64::from(item.count));
        copper += record.money.get();
        match record.action {
            TreasuryAction::Found => item_count += count,
            TreasuryAction::Sold => item_count -= count,
            TreasuryAction::Split | TreasuryAction::Given => {}
        }
    }
    (copper, item_count)
}

/// Returns each purse and item count, and the treasury's contents.
fn describe_holdings(roster: &Roster) -> (Vec<(Money, u32)>, String) {
    let count_items = |gear: &[sagewright::character::Gear]| gear.iter().map(|row| row.count).sum();
    let holdings = roster.views().map(|view| (view.state.purse, count_items(&view.character.gear)));
    (holdings.collect(), roster.compute_treasury(GroupId::PARTY).format_summary())
}

/// Applies each step to the copy that it selects, and checks conservation after each.
fn run_steps(steps: &[(bool, Step)]) -> [Roster; 2] {
    let base = record_session(&create_company(), 1_000, "2 gems 5 gp, 300 cp");
    let mut copies = [base.clone(), base];
    for (time, (is_second, step)) in (1..).zip(steps) {
        let (roster, other_copy) = (&copies[usize::from(*is_second)], &copies[usize::from(!is_second)]);
        let updated_roster = match step {
            Step::RecordSession(copper) => record_session(roster, *copper, "1 gem 5 gp"),
            Step::MergeOtherCopy => merge(roster, other_copy),
            Step::MergePlayerCopy(index) => {
                merge(roster, &roster.extract_subset(&[pick(roster.characters(), *index).unwrap().id].into()))
            }
            _ => match build_edit(roster, step) {
                Some(edit) => roster.apply(edit.with_time(RecordTime::from_milliseconds(time * 1_000))).unwrap(),
                None => continue,
            },
        };
        assert_eq!(sum_holdings(&updated_roster), sum_income(&updated_roster), "after {step:?}");
        if matches!(step, Step::Give { .. } | Step::Split { .. } | Step::DeleteEntry { .. } | Step::MergePlayerCopy(_))
        {
            assert_eq!(sum_holdings(&updated_roster), sum_holdings(roster), "after {step:?}");
        }
        copies[usize::from(*is_second)] = updated_roster;
    }
    copies
}

proptest! {
    #![proptest_config(build_proptest_config(96))]

    #[test]
    fn edits_and_merges_conserve_money_and_goods(steps in prop::collection::vec((any::<bool>(), generate_step()), 1..20)) {
        let [first_copy, second_copy] = run_steps(&steps);
        let (merged, reversed) = (merge(&first_copy, &second_copy), merge(&second_copy, &first_copy));
        prop_assert_eq!(sum_holdings(&merged), sum_income(&merged));
        prop_assert_eq!(describe_holdings(&merged), describe_holdings(&reversed), "the order of a merge matters");
        for other_copy in [&first_copy, &second_copy, &reversed] {
            prop_assert_eq!(describe_holdings(&merge(&merged, other_copy)), describe_holdings(&merged), "a second merge differs");
        }
    }
}

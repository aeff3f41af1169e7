//! Counters for powers with uses a day.

use sagewright::character::Capability;

use crate::support::CharacterFixture;

fn list_uses(fixture: &CharacterFixture, name: &str) -> Vec<(u16, u16)> {
    let counters = fixture.view().list_power_counters().into_iter().filter(|counter| counter.name == name);
    counters.map(|counter| (counter.remaining_uses, counter.daily_uses)).collect()
}

#[test]
fn daily_limit_is_parsed_from_description() {
    for (description, expected) in [
        ("Once a day, step into a shadow.", Some(1)),
        ("Heal by touch, twice per day.", Some(2)),
        ("Three times a day, leap.", Some(3)),
        ("Glow (4/day).", Some(4)),
        ("Once a day, bless each companion.", Some(1)),
        ("You can rescue each person once a day.", None),
        ("By touch, once a week.", None),
        ("Walk 30 miles a day.", None),
    ] {
        assert_eq!(Capability::new("Power", description).parse_daily_uses(), expected, "{description}");
    }
}

#[test]
fn class_powers_have_counters_for_their_level() {
    assert_eq!(list_uses(&CharacterFixture::new("paladin", 1), "Lay on hands"), [(1, 1)]);
    assert_eq!(list_uses(&CharacterFixture::new("bard", 5), "Martial spirit"), [(8, 8)]);
    assert_eq!(list_uses(&CharacterFixture::new("druid", 6), "Shapeshift"), []);
}

#[test]
fn use_decrements_counter_and_rest_refills_it() {
    let mut druid = CharacterFixture::new("druid", 7);
    druid.update_character(|character| character.use_power("Shapeshift"));
    druid.update_character(|character| character.use_power("Shapeshift"));
    assert_eq!(list_uses(&druid, "Shapeshift"), [(1, 3)]);
    let rested_character = druid.view().apply_rest(1);
    druid.update_character(|character| *character = rested_character);
    assert_eq!(list_uses(&druid, "Shapeshift"), [(3, 3)]);
}

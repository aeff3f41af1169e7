//! Dice notation, saved rolls, and results entered by hand.

#![no_main]

use sagewright::dice::{Dice, Roll, SeededRng};

libfuzzer_sys::fuzz_target!(|input: &str| {
    sagewright_fuzz::assert_round_trip::<Dice>(input);
    if let Ok(dice) = input.parse::<Dice>() {
        assert!(dice.face_range().contains(&SeededRng::from_seed(1).roll_dice(dice).face()));
    }
    for roll in [input.parse::<Roll>(), Dice::D100.parse_face(input)].into_iter().flatten() {
        assert!(roll.dice().face_range().contains(&roll.face()));
        assert_eq!(serde_json::from_value::<Roll>(serde_json::json!(roll)).unwrap(), roll);
    }
});

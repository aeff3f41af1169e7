//! Numbers, expressions, weights, money, and the other short values that are entered in a field.

#![no_main]

use sagewright::base::{Money, number_parser, text};
use sagewright::rules::{Alignment, Fraction, Score, Status};
use sagewright_fuzz::assert_round_trip;

libfuzzer_sys::fuzz_target!(|input: &str| {
    for integer in [number_parser::parse_integer(input), text::parse_grouped_integer(input)].into_iter().flatten() {
        assert_eq!(number_parser::parse_integer(&text::format_number(integer)).unwrap(), integer);
    }
    for decimal in [number_parser::parse_decimal(input), number_parser::parse_weight(input)].into_iter().flatten() {
        assert!(decimal.is_finite());
    }
    assert_round_trip::<Money>(input);
    assert_round_trip::<Fraction>(input);
    assert_round_trip::<Score>(input);
    assert_round_trip::<Alignment>(input);
    assert_round_trip::<Status>(input);
});

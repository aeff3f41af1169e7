//! A character's current knowledge and forecasts.

pub(super) mod forecast;
pub(super) mod planner;
pub(super) mod rows;
mod subjects;
pub(super) mod upcoming;

//! Experience, levels, schools, honour and alignment.

pub(super) mod alignment;
pub(super) mod courses;
pub(super) mod experience;
pub(super) mod honour;
pub(super) mod levelling;

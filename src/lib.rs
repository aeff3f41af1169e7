//! Sagewright: a character builder for the sage knowledge rules.
//!
//! Each module imports only from those listed before it. `docs/architecture.md` says where new work goes.

#[macro_use]
pub mod base;

pub mod dice;

pub mod rules;

pub mod portrait;

pub mod character;

pub mod roster;

pub mod format;

pub mod storage;

pub mod exchange;
pub mod print;

pub mod export;

pub mod session;

#[cfg(feature = "gui")]
pub mod app;
pub mod cli;

/// Rosters and pages allocate many small strings on several threads. The system allocator increases run time by 25%.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

//! Odds for tabletop wargame designers: SCRUD, cancel-and-sum, buckets of dice and EDNA, simulated
//! or exact, with an audit and a tuner for results tables.
//!
//! | to | use |
//! |---|---|
//! | build forces and rules | [`Force`], [`Battle`], [`Table`], [`Roster`] |
//! | play by a rule of your own | [`RulesFile`] |
//! | resolve a roll | [`Battle::roll`] |
//! | get odds | [`Battle::odds`] |
//! | get the odds of any roll | [`dice()`] |
//! | run a grid | [`Grid`] |
//! | find who beats whom, and fair points | [`matchups`], [`cost`] |
//! | fight mixed armies, and find the best and their prices | [`Battle::armies`], [`best_armies`], [`cost_in_battle`] |
//! | find what is wrong with a table | [`audit`] |
//! | find what its numbers should be | [`tune`] |
//!
//! Settings and measures have the names that they have in study files and CSV.
//!
//! ```
//! use battleodds::{Battle, Engine, Mechanic, Options};
//!
//! let storm = Battle::round(Mechanic::CancelSum)
//!     .set("attacker", "2d6@+1 6d6")?
//!     .set("defender", 5)?
//!     .set("defender_terrain", "hasty-works")?;
//! let odds = storm.odds(&Options::new().engine(Engine::Exact))?;
//! let retires = odds.measure("defender_effects")?.chance("retire");
//! println!("The defender retires {:.0}% of the time.", 100.0 * retires.value());
//! # Ok::<(), battleodds::Error>(())
//! ```
//!
//! The default feature, `cli`, adds the command line with its charts, pages and server. Leave it
//! out with `default-features = false`. It includes `report` and `workbench`, which also build
//! alone, and for WebAssembly.

// What only the command line and the reports use is checked in the default build.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod balance;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod dice;
mod engine;
mod error;
mod formula;
mod input;
mod mechanics;
mod odds;
#[cfg(feature = "report")]
mod report;
mod settings;
mod sheet;
mod study;
mod table;
#[cfg(test)]
mod testing;
mod words;
#[cfg(feature = "workbench")]
#[doc(hidden)]
pub mod workbench;

pub use balance::{
    Armies, ArmyList, Audit, BattleCosts, BestArmies, Budget, Costs, Finding, Goals, Limits,
    Matchups, Pricing, Proposal, Tuning, audit, audit_fights, best_armies, cost, cost_in_battle,
    matchups, tune,
};
pub use dice::Force;
pub use engine::{Engine, Options};
pub use error::Error;
pub use mechanics::{Mechanic, Rolls, RulesFile};
pub use odds::{Distribution, Estimate, Outcome};
pub use study::{Battle, Fights, Grid, Odds, Roll, Roster, dice};
pub use table::{Column, Table};

//! Odds for tabletop wargame designers.
#![allow(dead_code, unused_imports)]
mod balance;
mod dice;
mod engine;
mod error;
mod formula;
mod input;
mod odds;
mod report;
mod rules;
mod settings;
mod study;
mod words;

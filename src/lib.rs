//! Odds for tabletop wargame designers.
#![allow(dead_code, unused_imports)]
mod dice;
mod engine;
mod error;
mod formula;
mod input;
mod odds;
mod rules;
mod settings;
mod words;

//! Who beats whom, and fair costs, for rosters.

use std::fmt::Write;
use std::time::Instant;

use battleodds::{Armies, Error, Grid, Mechanic, Options, Pricing, Roster, cost, matchups};

use crate::{MEMORY, race};

const WARBAND: &str = "name,cost,attacks,hit_on,save_on,toughness,damage
    Levy,4,1,5,6,1,1
    Guard,12,2,4,4,1,1
    Ogre,30,2,4,5,3,2";

/// Units that all differ: 3 to 7 dice, Grit 0 to 3, 3 to 5 SP, and some horse that charge.
fn roster(units: usize) -> Result<Grid, Error> {
    let mut sheet = "name,type,against,dice,grit,strength,charge,artillery\n".to_owned();
    for unit in 0..units {
        let (dice, grit, strength) = (3 + (unit + 2) % 5, (unit + 2) % 4, 3 + (unit + 1) % 3);
        let (kind, charge) = if unit % 6 == 4 {
            ("horse", 2)
        } else {
            ("foot", 0)
        };
        let artillery = usize::from(unit % 7 == 3);
        _ = writeln!(
            sheet,
            "Unit {unit},{kind},,{dice},{grit},{strength},{charge},{artillery}"
        );
    }
    sheet += "Unit 3,,horse,7,,,,\n";
    Ok(Grid::fight(Mechanic::CancelSum).units(&Roster::from_bytes("roster", sheet.as_bytes())?))
}

/// Prints the seconds that some work takes, and gives them.
fn time(name: &str, target: &str, work: impl FnOnce() -> Result<(), Error>) -> Result<f64, Error> {
    MEMORY.reset_peak_usage();
    let started = Instant::now();
    work()?;
    let (seconds, megabytes) = (started.elapsed().as_secs_f64(), MEMORY.peak_usage_as_mb());
    println!("  {name:<34} {seconds:7.3} s   {megabytes:5.0} MB (target {target})");
    Ok(seconds)
}

pub fn units() -> Result<(), Error> {
    let (six, twenty, options) = (roster(6)?, roster(20)?, Options::new().threads(2));
    time("matchups of 20 units", "1 s", || {
        matchups(&twenty, Armies::Usual, &options).map(drop)
    })?;
    let few = time("fair costs of 6 units", "2 s", || {
        cost(&six, &Pricing::new(), &options).map(drop)
    })?;
    time("fair costs of 20 units", "20 s and 500 MB", || {
        cost(&twenty, &Pricing::new(), &options).map(drop)
    })?;
    let sixty = roster(60)?;
    let many = time("fair costs of 60 units", "100 times that of 6", || {
        cost(&sixty, &Pricing::new(), &options).map(drop)
    })?;
    println!(
        "  60 units take {:.0} times as long as 6 (target 100)",
        many / few
    );

    let warband = Roster::from_bytes("warband", WARBAND.as_bytes())?;
    let warband = Grid::fight(Mechanic::Hits).units(&warband);
    let rank =
        |count| drop(matchups(&warband, Armies::Count(count), &options).expect("a valid roster"));
    let [few, many] = race([&|| rank(6), &|| rank(60)]);
    println!(
        "  matchups in hits: {few:.4} s for 6 a side, and {:.0} times that for 60 (target 100)",
        many / few
    );
    Ok(())
}

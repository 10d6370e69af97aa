//! Rosters, and units' names as forces.

use battleodds::{Battle, Mechanic, Roster};

use super::*;

const ARMY: &str = "name,type,against,cost,dice,grit,strength,charge\n\
                    Line,foot,,10,3,2,4,\nPikes,foot,,9,2,4,5,\nPikes,,horse,,4,,,\n\
                    Cavalry,horse,,13,3,1,3,2\n";

fn roster(text: &str) -> Roster {
    Roster::from_bytes("r", text.as_bytes()).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

/// The values of some settings in a fight between two forces.
fn fielded(mechanic: Mechanic, text: &str, forces: [&str; 2], settings: &str) -> String {
    let battle = Battle::fight(mechanic).units(&roster(text));
    let battle = battle
        .set("attacker", forces[0])
        .unwrap()
        .set("defender", forces[1])
        .unwrap();
    let values = settings
        .split(' ')
        .map(|setting| battle.get(setting).unwrap());
    values.collect::<Vec<_>>().join("|")
}

#[test]
fn named_units_give_the_odds_of_their_settings() {
    let desk = Desk::new();
    desk.write("army.csv", ARMY).write(
        "scrud.csv",
        "name,dice,modifier\nGuards,,1\nLine,d6,\nGiant,d8,",
    );
    for (named, plain) in [
        (
            "fight cancel-sum --units army.csv --attacker cavalry --defender PIKES",
            "fight cancel-sum --attacker 3 --attacker-grit 1 --attacker-strength 3 \
             --attacker-charge 2 --defender 4 --defender-grit 4 --defender-strength 5",
        ),
        (
            "fight cancel-sum --units army.csv --attacker '2 Line' --defender Cavalry",
            "fight cancel-sum --attacker 3 --attacker-grit 2 --attacker-reserves 1 --defender 3 \
             --defender-grit 1 --defender-strength 3",
        ),
        (
            "odds cancel-sum --units army.csv --attacker Pikes --attacker-grit 0 --defender 3",
            "odds cancel-sum --attacker 2 --defender 3",
        ),
        (
            "odds scrud --units scrud.csv --attacker '2 Guards + 1 Line' --attacker-modifier 1 \
             --defender '2 x Giant'",
            "odds scrud --attacker '2d6@+2 1d6@+1' --defender 2d8",
        ),
    ] {
        let [named, plain] =
            [named, plain].map(|line| desk.csv(&format!("{line} --engine exact")).remove(0));
        for figure in [
            "attacker_wins",
            "draw",
            "mean_attacker_losses",
            "mean_defender_losses",
        ] {
            assert!(
                (number(&named, figure) - number(&plain, figure)).abs() < 1e-12,
                "{named:?}"
            );
        }
    }
}

#[test]
fn a_grid_of_names_has_their_dice_and_their_values() {
    let desk = Desk::new();
    desk.write("army.csv", ARMY);
    let rows =
        desk.csv("odds cancel-sum --units army.csv --attacker all --defender Pikes,2 --trials 10");
    let columns = [
        "attacker",
        "attacker_dice",
        "attacker_grit",
        "defender",
        "defender_dice",
    ];
    let rows: Vec<_> = rows
        .iter()
        .map(|row| columns.map(|column| &*row[column]).join(" "))
        .collect();
    let right = [
        "Line 3 2 Pikes 2",
        "Line 3 2 2 2",
        "Pikes 2 4 Pikes 2",
        "Pikes 2 4 2 2",
        "Cavalry 3 1 Pikes 4",
        "Cavalry 3 1 2 2",
    ];
    assert_eq!(rows, right);
}

#[test]
fn a_row_with_against_needs_every_enemy_to_match_and_a_name_beats_a_type() {
    let text = "name,type,against,dice,modifier\nPikes,foot,,,\nPikes,,Lancers,,2\nPikes,,horse,d8,1\n\
                Lancers,horse,,,\nHussars,horse,,,\nHussars,,foot,,-1";
    let dice = |enemy| {
        fielded(
            Mechanic::Scrud,
            text,
            ["Pikes", enemy],
            "attacker_dice defender_dice",
        )
    };
    assert_eq!(dice("Hussars"), "1d8@+1|1d6@-1");
    assert_eq!(dice("Lancers"), "1d8@+2|1");
    assert_eq!(dice("Lancers + Hussars"), "1d8@+1|1d6 1d6@-1");
    assert_eq!(dice("Lancers + Pikes"), "1|2");
    assert_eq!(dice("3"), "1|3");
}

#[test]
fn where_units_stand_together_their_extra_dice_grow_with_the_force() {
    let text = "Unit,Attacks,To hit,Save,Charge,Volley,Blocks,Grit\nOrcs,2,3+,5+,1,d8,2,lots";
    let settings = "attacker_dice attacker_attacks attacker_hit_on attacker_save_on attacker_charge \
                    attacker_volley attacker_blocks defender_charge defender_volley";
    assert_eq!(
        fielded(Mechanic::Hits, text, ["3 Orcs", "2 Orcs"], settings),
        "3|2|3|5|3|3d8|6|0|2d8"
    );
}

#[test]
fn rosters_are_read_as_people_save_them() {
    for text in [
        "My army\n\nUnit;Troop type;Vs;Points;Dice;Grit & Gear;SP;Notes\nLine;foot;;10,0;3,0;2;4;steady\n\
         Pikes;Foot;;9 pts;2;4;5;\n;;Horse;;4;;;\n\nCavalry;horse;–;13;3d6;1;3;\nNote: draft 2",
        "| Name | Type | Against | Dice | Grit | Strenght |\n|-|-|-|-|-|-|\n| Cavalry | horse | | 3 | 1 | 3 |\n\
         | pikes | | horse | 4 | | |\n| **Pikes** | foot | | 2 | 4 | 5 |",
        "Name     Type   Against  Dice  Grit  Strength\nPikes    foot   -        2     4     5\n\
         Pikes    -      horse    4     -     -\nCavalry  horse  -        3     1     3",
        "name\tPikes\tPikes\tCavalry\nagainst\t\tCavalry\t\ndice\t2\t4\t3\ngrit\t4\t\t1\nstrength\t5\t\t3",
    ] {
        let settings = "attacker_dice attacker_grit defender_dice defender_grit defender_strength";
        assert_eq!(
            fielded(Mechanic::CancelSum, text, ["Cavalry", "Pikes"], settings),
            "3|1|4|4|5",
            "{text}"
        );
    }
    let guns = roster("name,type,dice\nLine,troops,5\nArtillery,troops,2");
    assert!(guns.names().eq(["Line", "Artillery"]));
    let notes = roster("Draft\nname,cost,morale\nHORSE,,\nLine,10,7")
        .notes()
        .concat();
    assert!(
        ["'Draft'", "'morale'", "'HORSE'"]
            .iter()
            .all(|part| notes.contains(part)),
        "{notes}"
    );
}

#[test]
fn numbers_that_are_not_used_get_a_note() {
    let desk = Desk::new();
    desk.write("r.csv", "Name,Attacks,AP,Strength\nOrc,2,-1,3\nElf,1,0,3");
    for line in [
        "odds hits --attacker Orc --trials 10",
        "cost hits --points 20",
    ] {
        let notes = desk.run(&format!("{line} --units r.csv")).err;
        for words in [
            "'AP' are NOT USED",
            "means 'pierce'",
            "hits have no 'Strength'",
        ] {
            assert!(notes.contains(words), "{line}: {notes}");
        }
    }
    desk.refused(
        "odds hits --units r.csv --attacker '2 Orc 3 Elf'",
        &["\"2 Orc + 3 Elf\""],
    );
}

#[test]
fn a_mistake_names_its_line_its_column_and_its_fix() {
    let desk = Desk::new();
    for (from, to, words) in [
        (
            "Line,foot,,10,3,2",
            "Line,foot,,10,3,two",
            ["line 2", "'grit'", "whole number"],
        ),
        (
            "Line,foot,,10,3",
            "Line,foot,,10,3d6+1",
            ["line 2", "'dice'", "3d6@+1"],
        ),
        (
            "Line,foot,,10,3",
            "Line,foot,,10,3-5",
            ["line 2", "'dice'", "one whole value"],
        ),
        (
            "Line,foot,,10",
            "Line,foot,,free",
            ["line 2", "'cost'", "such as 12"],
        ),
        ("Line,", "2d6,", ["line 2", "'name'", "add a word"]),
        ("Line,", "All,", ["line 2", "'name'", "another name"]),
        (
            "Line,",
            "Horse + foot,",
            ["line 2", "'name'", "write it without"],
        ),
        ("Line,", ",", ["line 2", "'name'", "give it one"]),
        ("Line,", "PIKES,", ["line 3", "'name'", "listed twice"]),
        (
            ",,horse,,",
            ",,hrose,,",
            ["line 4", "'against'", "did you mean 'horse'"],
        ),
        (
            ",,horse,,",
            ",,horse,5,",
            ["line 4", "'cost'", "leave it empty"],
        ),
        (
            "Pikes,,horse",
            "Pike men,,horse",
            ["line 4", "'name'", "no row of its own"],
        ),
        (
            "strength,charge",
            "strength,Grit",
            ["line 1", "'grit'", "rename one"],
        ),
    ] {
        desk.write("r.csv", ARMY.replace(from, to));
        desk.refused("odds cancel-sum --units r.csv --attacker Cavalry", &words);
    }

    let many = (0..201).fold("name,cost\n".to_owned(), |text, n| {
        format!("{text}Unit {n},1\n")
    });
    desk.write("many.csv", many).write("r.csv", ARMY);
    desk.write("gaps.txt", "name  dice  grit\nLine  5  2\nMob   1");
    desk.write("mixed.csv", "name,reroll,damage\nLine,,lots\nVeterans,1,");
    for (line, words) in [
        ("odds scrud --units many.csv", ["line 202", "200 units"]),
        ("odds scrud --units gaps.txt", ["line 3", "write a dash"]),
        (
            "odds scrud --units r.csv --attacker Line",
            ["line 2", "one die"],
        ),
        ("odds scrud --attacker Line", ["attacker", "--units"]),
        (
            "odds cancel-sum --units r.csv --attacker Pkies",
            ["attacker", "did you mean 'Pikes'"],
        ),
        (
            "odds cancel-sum --units r.csv --attacker 'Line + Pikes'",
            ["attacker", "'battle' command"],
        ),
        (
            "odds cancel-sum --units r.csv --attacker '201 Line'",
            ["attacker", "1 to 200"],
        ),
        (
            "odds scrud --units mixed.csv --attacker 'Line + Veterans'",
            ["'reroll'", "apart"],
        ),
    ] {
        desk.refused(line, &words);
    }
}

#[test]
fn a_question_overrides_a_unit_and_a_unit_overrides_a_studys_defaults() {
    let desk = Desk::new();
    let rest = "[defaults]\ntrials = 10\nattacker_grit = 7\nattacker_shift = 1\n\
                defender_terrain = 'bog'\n[terrain.bog]\ngrit = 1\n";
    let sections = "[unit.Pikes]\ndice = 2\ngrit = 4\n[unit.Pikes.against.horse]\ndice = 4\n\
                    [unit.Cavalry]\ntype = 'horse'\n";
    desk.write("game/army.csv", ARMY);
    for study in [
        format!("units = 'army.csv'\n{rest}"),
        format!("{rest}{sections}"),
        format!("{rest}[units]\ncsv = '''\n{ARMY}'''"),
    ] {
        desk.write("game/s.toml", &study);
        for command in ["odds cancel-sum", "fight cancel-sum", "roll cancel-sum"] {
            let line = format!("{command} --study game/s.toml --attacker Pikes --defender Cavalry");
            let columns = [
                "attacker_dice",
                "attacker_grit",
                "attacker_shift",
                "defender_terrain",
            ];
            let row = &desk.csv(&line)[0];
            assert_eq!(
                columns.map(|column| &*row[column]),
                ["4", "4", "1", "bog"],
                "{study}"
            );
            assert_eq!(
                desk.csv(&format!("{line} --attacker-grit 0"))[0]["attacker_grit"],
                "0"
            );
        }
    }

    for (study, words) in [
        (
            "[unit.Pikes]\ndice = 2\ngirt = 4",
            ["line 3", "did you mean 'grit'"],
        ),
        ("[unit.Pikes]\ndice = 2\n\ngrit = 'x'", ["line 4", "'grit'"]),
        (
            "\n[units]\ncsv = '''\nname,grit\nPikes,x'''",
            ["line 5", "'grit'"],
        ),
        ("[units.Pikes]\ndice = 2", ["line 1", "[unit.Pikes]"]),
        ("units = 'army.csv'\n[unit.Pikes]", ["line 1", "one roster"]),
    ] {
        desk.write("s.toml", study);
        desk.refused("odds cancel-sum --study s.toml --attacker Pikes", &words);
    }
}

#[test]
fn names_serve_in_every_command_and_label_what_it_shows() {
    let desk = Desk::new();
    desk.write("army.csv", ARMY);
    let forces = "--units army.csv --attacker Cavalry --defender Pikes";
    for command in [
        "odds cancel-sum --engine exact",
        "fight cancel-sum --engine exact",
        "roll cancel-sum --fight",
        "compare cancel-sum --vary cancel=one-for-one,none",
        "need cancel-sum --fight --chance 50%",
        "audit",
        "tune",
    ] {
        let printed = desk.ok(&format!("{command} {forces}"));
        assert!(
            printed.contains("Cavalry") && printed.contains("Pikes"),
            "{command}: {printed}"
        );
    }
    desk.ok("odds cancel-sum --units army.csv --attacker all --defender all --trials 99 --out out --svg");
    let chart = desk.read("out/heatmap.svg");
    assert!(chart.contains("Cavalry") && !chart.contains("'s dice"));
}

#[test]
fn a_row_of_totals_gets_a_note_and_a_code_fence_is_no_unit() {
    let desk = Desk::new();
    desk.write("army.csv", "```\nname,dice\nLine,3\nMob,2\nTotal,5\n```\n");
    let outcome = desk.run("matchups cancel-sum --units army.csv --format csv");
    assert!(outcome.err.contains("totals or averages: line 5"));
    assert_eq!(parse_csv(&outcome.out).len(), 4);
}

#[test]
fn a_story_opens_with_the_units_that_each_side_fields() {
    let story = Desk::new()
        .write("r.csv", "name,modifier\nGuards,1\nMilitia,0\n")
        .ok("roll scrud --fight --units r.csv --attacker '2 Guards' --defender Militia");
    assert!(story.starts_with("The attacker fields 2 Guards.\nThe defender fields Militia.\n"));
}

#[test]
fn a_row_against_a_role_gives_way_to_one_against_a_name() {
    let desk = Desk::new();
    let roster =
        "name,against,hit_on\nFoot,,6\nFoot,Tank,3\nFoot,Attackers,5\nTank,,4\nTank,defenders,2";
    desk.write("land.csv", roster);
    for (forces, expected) in [
        ("--attacker Foot --defender Foot", ["6", "5"]),
        ("--attacker Tank --defender Foot", ["2", "3"]),
        ("--attacker Foot --defender Tank", ["3", "4"]),
        ("--attacker 2 --defender Foot", ["4", "5"]),
    ] {
        let rows = desk.csv(&format!(
            "odds hits --units land.csv {forces} --engine exact"
        ));
        let scores = ["attacker_hit_on", "defender_hit_on"].map(|column| &rows[0][column][..]);
        assert_eq!(scores, expected, "{forces}");
    }
}

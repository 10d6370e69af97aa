//! The files and pages that commands write.

use super::*;

const HOSTILE: &str =
    "winner,loser,effect\n4,6,=A1\n8,12,+ Rout\n12,18,<script>alert(1)</script> & \u{7}@x\n";

fn png_width(bytes: &[u8]) -> u32 {
    png::Decoder::new(std::io::Cursor::new(bytes))
        .read_info()
        .unwrap()
        .info()
        .width
}

#[test]
fn the_main_job_writes_every_file_and_checks_itself() {
    let desk = Desk::new();
    desk.write("output/scrud/notes.txt", "mine");
    let sweeps = desk.csv("run --trials 5000");
    let total = |column| {
        sweeps
            .iter()
            .map(|sweep| number(sweep, column))
            .sum::<f64>()
    };
    assert!(
        total("battles") / 5000.0 > 1000.0,
        "a million trials must make a billion battles"
    );
    assert_eq!(total("cells_compared"), total("cells"));
    // A cell's intervals share their luck, but each of a thousand matchups has its own.
    let spread = (0.95_f64 * 0.05 / 1000.0).sqrt();
    assert!((total("intervals_held") / total("intervals") - 0.95).abs() < 4.0 * spread);

    let files = desk.files("output");
    for name in [
        "summary.csv",
        "matrix.csv",
        "distributions.csv",
        "heatmap.png",
        "line.png",
        "histogram.png",
    ] {
        assert!(
            sweeps
                .iter()
                .all(|sweep| files.contains_key(&format!("output/{}/{name}", sweep["sweep"]))),
            "{name}"
        );
    }
    for name in [
        "melee/rows.png",
        "melee/at-least.png",
        "scrud-fights/survivors.png",
        "scrud-fights/length.png",
        "convergence.png",
    ] {
        assert!(png_width(&files[&format!("output/{name}")]) >= 1200);
    }
    assert_eq!(desk.read("output/scrud/notes.txt"), "mine");
    let page = desk.read("output/report.html");
    for words in [
        "+1 on every die is worth",
        "hardly ever inflicts row 4 (Retire, 2 SP) or higher",
        "Row 7 can never come up",
        "nothing happens",
        "In play: ",
        "our choice",
        "seed 1991",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(
        !["http:", "https:", "src=", "<script"]
            .iter()
            .any(|outside| page.contains(outside))
    );
    desk.ok("run --trials 5000 --threads 3");
    assert!(desk.files("output") == files, "a rerun changed a file");
}

#[test]
fn a_matrix_has_one_axis_down_and_one_across() {
    let desk = Desk::new();
    desk.ok(
        "odds scrud --attacker 1..3 --defender 1..2 --ties ignore,defender --engine exact --out o",
    );
    let (matrix, summary) = (
        parse_csv(&desk.read("o/matrix.csv")),
        parse_csv(&desk.read("o/summary.csv")),
    );
    assert_eq!((matrix.len(), summary.len()), (6, 12));
    for cell in summary {
        let line = matrix
            .iter()
            .find(|line| line["attacker"] == cell["attacker"] && line["ties"] == cell["ties"]);
        assert_eq!(
            line.unwrap()[&format!("defender={}", cell["defender"])],
            cell["attacker_wins"]
        );
    }
}

#[test]
fn charts_suit_any_grid() {
    for question in [
        "odds scrud",
        "odds edna --rating 1..100 --tests 1..100",
        "odds cancel-sum --attacker 1 --defender 0 --defender-grit 1000",
        "odds cancel-sum --attacker 2@5 --defender 2@5 --by winner_row --table standard,sixes",
        "odds cancel-sum --attacker 200d20 --defender-grit -1000,1000 --combat melee,ranged --cover grit,shift --ties attacker,defender",
        "fight scrud --attacker 1 --defender 1..2 --carry-defeats false --by rounds",
    ] {
        let desk = Desk::new();
        desk.ok(&format!("{question} --trials 20 --out o --svg"));
        let files = desk.files("o");
        assert!(
            files.contains_key("o/histogram.png") && files.contains_key("o/histogram.svg"),
            "{question}"
        );
        for (name, bytes) in files {
            assert!(!name.ends_with("png") || png_width(&bytes) >= 1200);
            assert!(
                !name.ends_with("svg")
                    || !["NaN", "inf%", "2147483"]
                        .iter()
                        .any(|bad| String::from_utf8_lossy(&bytes).contains(bad))
            );
        }
    }
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::new();
    desk.write("=t.csv", HOSTILE);
    for (command, out) in [
        ("odds cancel-sum --trials 999", "a"),
        ("audit", "b"),
        ("tune", "c"),
        ("compare cancel-sum --vary cover=grit,shift", "d"),
    ] {
        desk.ok(&format!(
            "{command} --table =t.csv --attacker 5 --out {out} --svg"
        ));
        for (name, bytes) in desk
            .files(out)
            .into_iter()
            .filter(|file| !file.0.ends_with("png"))
        {
            let text = String::from_utf8(bytes).unwrap();
            assert!(!text.contains('\u{7}'), "{name}");
            if name.ends_with("csv") {
                let is_formula = |cell: &String| {
                    cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err()
                };
                assert!(
                    !parse_csv(&text)
                        .iter()
                        .flat_map(Row::values)
                        .any(is_formula),
                    "{name}"
                );
            } else {
                assert!(!text.replace("\\<", "").contains("<script"), "{name}");
            }
        }
    }
    let effects =
        desk.csv("odds cancel-sum --table c/best-fit.csv --measure defender_effects --trials 999");
    assert_eq!(
        [&effects[0]["outcome"], &effects[1]["outcome"]],
        ["'=a1", "rout"]
    );
}

#[test]
fn a_studys_figure_is_used_where_it_applies_and_noted_where_it_does_not() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "[defaults]\nby = \"total_losses\"\n[[sweep]]\nname = \"a\"\nmechanic = \"cancel-sum\"\n",
    );
    let need = "need cancel-sum --attacker 2 --defender 2";
    assert_eq!(
        desk.csv(&format!("{need} --study s.toml")),
        desk.csv(&format!("{need} --by total_losses"))
    );
    desk.write(
        "s.toml",
        desk.read("s.toml").replace("total_losses", "winner_row"),
    );
    for line in [
        "odds scrud --trials 9",
        "need scrud",
        "compare scrud --vary ties=ignore,defender",
    ] {
        let Outcome { status, err, .. } = desk.run(&format!("{line} --attacker 2 --study s.toml"));
        assert!(
            status == Some(0) && err.contains("'winner_row' does not apply"),
            "{line}: {err}"
        );
    }
    let err = desk.run("audit scrud --attacker 2 --by rounds").err;
    assert!(err.contains("--by has no effect"), "{err}");
}

#[test]
fn run_says_what_it_guessed_of_a_table_that_no_sweep_reads() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "Win,Lose,Result,Remarks\n4,6,1 SP,a\n8,12,Retire,b\n",
    );
    desk.write(
        "s.toml",
        "[defaults]\ntable = \"t.csv\"\n[[scenario]]\nattacker = 3\ndefender = 3\n",
    );
    let err = desk.run("run s.toml").err;
    assert!(err.contains("Remarks"), "{err}");
}

#[test]
fn a_report_on_costs_that_are_already_fair_opens_by_saying_so() {
    let desk = Desk::new();
    desk.write("r.csv", "name,cost,dice\nPikes,10,2\nSpears,10,2\n");
    desk.write(
        "s.toml",
        "units = \"r.csv\"\n[cost]\nmechanic = \"cancel-sum\"\n",
    );
    desk.ok("run s.toml --out o");
    let page = desk.read("o/report.html");
    let opening = page.split("<h2").nth(1).unwrap();
    assert!(opening.contains("<li>"), "{opening}");
}

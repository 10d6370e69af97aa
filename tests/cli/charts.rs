//! What charts and reports say to someone new.

use super::*;

/// The words of an SVG or a page, without its markup.
pub fn words(markup: &str) -> String {
    let body = markup.rsplit("</style>").next().unwrap();
    let texts = body.split('<').filter_map(|piece| piece.split_once('>'));
    let words: Vec<&str> = texts
        .flat_map(|(_, text)| text.split_whitespace())
        .collect();
    words
        .join(" ")
        .replace("&quot;", "\"")
        .replace("&apos;", "'")
}

fn charts(desk: &Desk, folder: &str) -> BTreeMap<String, String> {
    let names = desk
        .files(folder)
        .into_keys()
        .filter(|name| name.ends_with(".svg"));
    names
        .map(|name| (name.clone(), words(&desk.read(&name))))
        .collect()
}

#[test]
fn a_designers_words_reach_every_chart_and_ours_on_the_rules_do_not() {
    let desk = Desk::new();
    let flags =
        "--title Edgehill --attacker-name Royalists --defender-name Parliament --caption 'By Ann'";
    desk.write(
        "s.toml",
        "title = \"Edgehill\"\ncaption = \"By Ann\"\n[defaults]\nattacker_name = \"Royalists\"\n\
         [[sweep]]\nname = \"a\"\ntitle = \"The left wing\"\nmechanic = \"scrud\"\nattacker = \"2..3\"\n\
         [[scenario]]\nattacker = 4\n",
    );
    for (line, least) in [
        (
            format!("odds cancel-sum --attacker 3..4 --trials 99 {flags}"),
            5,
        ),
        (
            format!("fight scrud --attacker 2..3 --trials 99 {flags}"),
            5,
        ),
        (format!("audit --attacker 4 {flags}"), 1),
        (
            format!("compare scrud --attacker 3 --vary ties=ignore,defender {flags}"),
            1,
        ),
        (
            "run s.toml --trials 99 --defender-name Parliament".to_owned(),
            6,
        ),
    ] {
        desk.ok(&format!("{line} --out o --svg"));
        let charts = charts(&desk, "o");
        assert!(charts.len() >= least, "{line}");
        for (name, text) in charts {
            for words in ["Edgehill", "By Ann", "Royalists", "Parliament"] {
                assert!(text.contains(words), "{name} lacks {words}: {text}");
            }
            for words in ["ttacker", "reading", "_", "..", " = "] {
                assert!(!text.contains(words), "{name} has {words}: {text}");
            }
            assert_eq!(text.contains("The left wing"), name.starts_with("o/a/"));
        }
    }
}

#[test]
fn a_sides_name_never_replaces_the_designers_own_words() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "winner,loser,effect\n2,3,Defender wavers\n8,12,1 SP\n",
    );
    let names = "--attacker-name Royalists --defender-name 'The defender of Hull'";
    desk.ok(&format!(
        "odds cancel-sum --table t.csv --attacker 2..3 --trials 99 {names} --out o --svg"
    ));
    let text = words(&desk.read("o/at-least.svg"));
    for words in [
        "Defender wavers",
        "How often Royalists' score",
        "The defender of Hull's dice",
    ] {
        assert!(text.contains(words), "{words}: {text}");
    }
}

#[test]
fn a_chart_with_nothing_to_show_is_left_out() {
    for (line, absent) in [
        ("odds scrud", "heatmap"),
        (
            "odds cancel-sum --attacker 1..2 --defender 0 --defender-grit 99",
            "rows",
        ),
        (
            "fight scrud --attacker 1 --defender 1..2 --carry-defeats false --by rounds",
            "line",
        ),
    ] {
        let desk = Desk::new();
        desk.ok(&format!("{line} --trials 20 --out o"));
        assert!(
            desk.path("o/histogram.png").exists()
                && !desk.path(&format!("o/{absent}.png")).exists()
        );
    }
}

#[test]
fn lines_that_coincide_share_a_label_and_axes_stay_put() {
    let desk = Desk::new();
    desk.ok("odds cancel-sum --defender-grit 0..3 --cover grit,shift --engine exact --out o --svg");
    assert!(charts(&desk, "o")["o/line.svg"].contains("grit, shift"));
    for attacker in ["2,3", "2,2d6@+1"] {
        let said = desk.ok(&format!(
            "odds scrud --attacker {attacker} --defender 1..4 --trials 9 --out o --svg"
        ));
        assert!(said.contains("attacker's dice down, defender's dice across"));
        let heatmap = &charts(&desk, "o")["o/heatmap.svg"];
        assert!(
            heatmap.find("Attacker's dice").unwrap() < heatmap.find("Defender's dice").unwrap()
        );
    }
}

#[test]
fn compare_leads_with_the_largest_change_and_draws_what_was_asked() {
    let desk = Desk::new();
    let line = "compare scrud --fight --attacker 6 --vary defeats_per_loss=1,3";
    let said = desk.ok(&format!("{line} --by rounds --out o --svg"));
    assert!(charts(&desk, "o")["o/before-after.svg"].contains("Rounds fought"));
    for said in [said, desk.ok(line)] {
        let first = said.lines().find(|line| line.starts_with("- ")).unwrap();
        assert!(first.contains("rounds"), "{first}");
    }
}

#[test]
fn a_section_answers_its_own_question_in_plain_words() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "[[sweep]]\nname = \"a\"\nmechanic = \"cancel-sum\"\nattacker = \"5..7\"\ncover = [\"grit\", \"shift\"]\n\
         defender_terrain = [\"open\", \"woods\", \"fortress\"]\n",
    );
    desk.ok("run s.toml --trials 20000 --out o --svg");
    let page = words(&desk.read("o/report.html"));
    for words in [
        "Cover as \"shift\" protects the defender more than cover as \"grit\"",
        "\"fortress\" is best for the defender",
        "SP are strength points",
        "Grit is a unit's toughness",
        "share the same rolls",
        "Who comes off better",
        "4: Retire, 2 SP",
    ] {
        assert!(page.contains(words), "{words}: {page}");
    }
    assert!(!page.contains('`'), "{page}");
    assert!(charts(&desk, "o")["o/a/histogram.svg"].contains("woods"));
}

#[test]
fn a_report_opens_with_the_table_and_a_roll_and_links_its_crib_sheets() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "[[sweep]]\nname = \"l'aile gauche\"\nmechanic = \"cancel-sum\"\nattacker = 3\ndefender = 3\n",
    );
    desk.ok("run s.toml --engine exact --out o");
    let page = desk.read("o/report.html");
    let sections = Vec::from_iter(
        page.split("<h2")
            .skip(1)
            .map(|part| words(&format!("<{part}"))),
    );
    // Three dice score 18 at most, and the winner's second row is common.
    for text in [
        "The results table \"standard\"",
        "7 Surrender 28 (never) 42 (never)",
        "2 1 SP loss 8 ",
    ] {
        assert!(sections[0].contains(text), "{text}: {}", sections[0]);
    }
    assert!(sections[1].starts_with("One roll") && sections[1].contains("The attacker rolls"));
    assert!(sections[2].starts_with("What to do"));
    assert!(page.find("<nav") > page.find("What to do"));
    assert!(page.contains("href=\"l%27aile%20gauche/crib.html\""));
    assert!(desk.path("o/l'aile gauche/crib.html").exists());
}

#[test]
fn the_chart_of_endings_has_the_odds_of_each_under_a_title_that_says_so() {
    let desk = Desk::new();
    let line = "fight cancel-sum --engine exact --measure attacker_ending --title Edgehill";
    desk.ok(&format!("{line} --out o --svg"));
    let chart = &charts(&desk, "o")["o/ending.svg"];
    assert!(
        chart.contains("Edgehill How the fight ends for each side"),
        "{chart}"
    );
    assert!(
        chart.contains("Stands Retire Retreat Surrender Destroyed"),
        "{chart}"
    );
    let rows = parse_csv(&desk.read("o/distributions.csv"));
    let stands = rows.iter().find(|row| row["outcome"] == "stands").unwrap();
    let percent = 100.0 * stands["probability"].parse::<f64>().unwrap();
    assert!(
        chart.contains(&format!("Share of fights {percent:.0}%")),
        "{chart}"
    );
}

#[test]
fn invisible_characters_leave_no_mark_and_an_svg_describes_itself() {
    let drawn = |title: &str| {
        let desk = Desk::new();
        let said = desk
            .run(&format!(
                "odds scrud --trials 9 --title {title} --out o --svg"
            ))
            .err;
        assert!(!said.contains("SVG"), "{said}");
        assert!(
            desk.read("o/histogram.svg")
                .contains("<title>Defeats on each side. SCRUD")
        );
        fs::read(desk.path("o/histogram.png")).unwrap()
    };
    let plain = drawn("Edgehill");
    assert!(drawn("Edge\u{ad}hi\u{2066}ll\u{fe0f}\u{e0067}\u{61c}") == plain);
    assert!(drawn("Edge-hill") != plain);
}

#[test]
fn letters_that_no_font_draws_get_a_note_and_an_svg() {
    // An unassigned letter is in no font, and a PNG cannot join Arabic.
    for name in ["\u{378}", "الفرسان"] {
        let desk = Desk::new();
        let said = desk
            .run(&format!(
                "odds scrud --trials 9 --attacker-name {name} --out o"
            ))
            .err;
        assert!(
            said.contains("SVG") && desk.read("o/histogram.svg").contains(name),
            "{said}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_system_font_draws_what_the_embedded_one_lacks() {
    let desk = Desk::new();
    desk.write("fonts/serif.ttf", dejavu::serif::regular());
    let folder = desk.path("fonts");
    let drawn = |name: &str, fonts: &Path| {
        desk.write(
            "fonts.conf",
            format!("<fontconfig><dir>{}</dir></fontconfig>", fonts.display()),
        );
        let mut command = desk.command(&format!("odds scrud --trials 9 --title {name} --out o"));
        let output = command
            .env("FONTCONFIG_FILE", desk.path("fonts.conf"))
            .output()
            .unwrap();
        let is_noted = String::from_utf8(output.stderr).unwrap().contains("SVG");
        (is_noted, fs::read(desk.path("o/histogram.png")).unwrap())
    };
    // Only the serif face has the italic letters of mathematics.
    let (is_noted, with) = drawn("𝐴", &folder);
    let (was_noted, without) = drawn("𝐴", &desk.path("o"));
    assert!(!is_noted && was_noted && with != without);
}

#[test]
fn advice_reads_as_plain_sentences() {
    let desk = Desk::new();
    let said = |line: &str| Vec::from_iter(desk.ok(line).split_whitespace()).join(" ");
    for (line, phrase) in [
        (
            "compare hits --attacker 3 --defender 3 --vary attacker_hit_on=2,3,4",
            "4 from 2 to 3 from 2 to 4",
        ),
        (
            "need hits --attacker 3 --defender 3 --attacker-save-on 5",
            "save: 5 rather than none",
        ),
        (
            "solve scrud --for attacker=2..6 --goal 'defender_defeats at least 2'",
            "average defeats are 1.95",
        ),
    ] {
        let text = said(line);
        assert!(text.contains(phrase), "{text}");
    }
    let idle = said(
        "solve cancel-sum --attacker 3 --defender 3 --for attacker_grit=0..3 --goal 'result=attacker at least 20%'",
    );
    assert!(
        idle.contains("No choice makes any difference") && !idle.contains("This one"),
        "{idle}"
    );
}

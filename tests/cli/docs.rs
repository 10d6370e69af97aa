//! The commands that the manual and `--help` show.

use super::*;

fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([project("README.md")])
        .filter(|path| path.extension().is_some_and(|e| e == "md"));
    pages
        .map(|path| {
            (
                path.display().to_string(),
                fs::read_to_string(path).unwrap().replace('\r', ""),
            )
        })
        .collect()
}

/// Runs a command as shown, but a whole study on fewer trials. The server has its own tests.
fn run_shown(desk: &Desk, line: &str) -> Option<String> {
    let line = line
        .strip_prefix("battleodds ")
        .or_else(|| line.strip_prefix("cargo run --release -- "))?;
    let line = line.split(" # ").next()?.split(" > ").next()?;
    let fewer = if line.starts_with("run") && !line.contains("--trials") {
        "--trials 200"
    } else {
        ""
    };
    (!line.starts_with("serve")).then(|| desk.ok(&format!("{line} {fewer}")))
}

/// A `console` block is commands after `$ `, each with its output; `...` stands for lines left
/// out. An `sh` block is commands. A block with a file's name after its language is that file, or
/// quotes it if it is one of the examples.
#[test]
fn the_manuals_commands_run_and_print_what_it_shows() {
    let mut commands = 0;
    for (page, text) in pages() {
        let desk = Desk::new();
        desk.copy("examples", "examples");
        for (info, body) in text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.split_once('\n'))
        {
            match info.split_once(' ') {
                Some((_, name)) if name.starts_with("examples/") => {
                    assert_eq!(desk.read(name).replace('\r', ""), body, "{page}: {name}")
                }
                Some((_, name)) => drop(desk.write(name, body)),
                None if info == "sh" => {
                    commands += body
                        .lines()
                        .filter_map(|line| run_shown(&desk, line))
                        .count()
                }
                None if info == "console" => {
                    for (line, shown) in format!("\n{body}")
                        .split("\n$ ")
                        .filter_map(|step| step.split_once('\n'))
                    {
                        let printed = run_shown(&desk, line).unwrap();
                        let mut rest = printed.as_str();
                        for part in shown
                            .split("...\n")
                            .map(|part| part.trim_end_matches("...").trim_end())
                        {
                            rest = rest
                                .split_once(part)
                                .unwrap_or_else(|| {
                                    panic!("{page}: `{line}` printed\n{printed}\nand not\n{part}")
                                })
                                .1;
                        }
                        commands += 1;
                    }
                }
                None => {}
            }
        }
    }
    assert!(commands > 20, "only {commands} commands were found");
}

/// What follows the `#` in a link to this line, if it is a heading.
fn anchor(line: &str) -> Option<String> {
    let (_, heading) = line.strip_prefix('#')?.split_once(' ')?;
    let words = heading.replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "");
    Some(words.to_lowercase().replace(' ', "-"))
}

#[test]
fn the_manuals_links_lead_to_its_pages_and_headings() {
    let mut links = 0;
    for (page, text) in pages() {
        for rest in text.split("](").skip(1) {
            let link = rest.split_once(')').unwrap().0;
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let path = match file {
                "" => PathBuf::from(&page),
                _ if file.ends_with(".md") && !file.contains("://") => {
                    Path::new(&page).with_file_name(file)
                }
                _ => continue,
            };
            let target = fs::read_to_string(path).unwrap_or_else(|_| panic!("{page}: {link}"));
            let mut anchors = target.lines().filter_map(anchor);
            assert!(
                heading.is_empty() || anchors.any(|anchor| anchor == heading),
                "{page}: {link}"
            );
            links += 1;
        }
    }
    assert!(links > 50, "only {links} links were found");
}

#[test]
fn every_commands_help_has_examples_that_run() {
    let (desk, mut seen) = (Desk::new(), std::collections::BTreeSet::<String>::new());
    for command in [
        "",
        "run",
        "odds",
        "fight",
        "battle",
        "army",
        "roll",
        "dice",
        "audit",
        "compare",
        "tune",
        "solve",
        "need",
        "matchups",
        "cost",
        "init",
        "completions",
    ] {
        let help = desk.ok(&format!("{command} --help"));
        let examples = help.split_once("Examples:\n").unwrap().1.lines();
        // The top page repeats some commands' examples.
        let examples = examples.filter(|line| !seen.contains(*line));
        let examples: Vec<String> = examples.map(str::to_owned).collect();
        let ran = examples
            .iter()
            .filter_map(|line| run_shown(&desk, &line.trim().replace("run --trials 10000", "run")));
        assert!(ran.count() > 0, "{command}");
        seen.extend(examples);
    }
}

#[test]
fn the_manual_names_every_setting_measure_and_column() {
    let (desk, manual) = (
        Desk::new(),
        pages().into_iter().map(|page| page.1).collect::<String>(),
    );
    // The help lists the built-in mechanics, and then rules files.
    let help = desk.ok("odds --help");
    let listed = help.split_once("<MECHANIC>  ").unwrap().1;
    let mechanics = Vec::from_iter(listed.split_once(" or ").unwrap().0.split(", "));
    assert!(mechanics.len() >= 4, "{help}");
    let questions = mechanics
        .iter()
        .flat_map(|name| ["odds", "fight"].map(|kind| format!("{kind} {name} --trials 99")));
    for question in questions {
        let rows = desk.csv(&format!("{question} --measure all"));
        for name in rows[0].keys().chain(rows.iter().map(|row| &row["measure"])) {
            assert!(manual.contains(&format!("`{name}`")), "{name}");
        }
    }
}

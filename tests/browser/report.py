"""Reads reports and crib sheets in headless Chromium: on a phone, on a desk and in print.

    python tests/browser/report.py BINARY [FOLDER FOR SCREENSHOTS]

It needs Playwright for Python, and `chromium` on the path.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

BINARY = str(Path(sys.argv[1]).resolve())
SHOTS = Path(sys.argv[2]).resolve() if len(sys.argv) > 2 else None
EXAMPLES = Path(__file__).resolve().parent.parent.parent / "examples"

AWKWARD = """
title = "A study with long names, wide grids and a title that runs to a second line"
attacker_name = "The Honourable Artillery Company"
caption = "From the campaign diary"

[[sweep]]
name = "wide"
mechanic = "cancel-sum"
attacker = ["2d6@+1 4d6 2d8@-1", "3d6@+2 1d10", "6"]
defender_grit = "0..39"

[[sweep]]
name = "cover"
mechanic = "cancel-sum"
fight = true
defender_terrain = ["open", "woods", "hasty-works", "field-fortification", "fortress"]
ties = ["both-lose", "both-win", "no-effect"]
"""

FAULTS = """() => {
    const faults = [];
    const root = document.documentElement;
    if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
    for (const figure of document.querySelectorAll("figure")) {
        const shown = [...figure.querySelectorAll("svg")].filter((svg) => svg.checkVisibility());
        if (shown.length !== 1) faults.push(`${figure.dataset.chart}: ${shown.length} layouts`);
        const frame = shown[0].getBoundingClientRect();
        const boxes = [];
        for (const text of shown[0].querySelectorAll("text")) {
            if (!text.textContent.trim()) continue;
            const name = `${figure.dataset.chart}: ${text.textContent}`;
            const say = (what) => faults.push(`${name} ${what}`);
            const size = text.getAttribute("font-size") * text.getScreenCTM().a;
            if (size < 11) say(`is ${size.toFixed(1)} px`);
            const box = text.getBoundingClientRect();
            if (box.left < frame.left - 1 || box.right > frame.right + 1) say("is cut off");
            if (box.top < frame.top || box.bottom > frame.bottom) say("is cut off");
            const shared = (a, from, to) => Math.min(a[to], box[to]) - Math.max(a[from], box[from]);
            const hits = (a) => shared(a, "left", "right") > 2 && shared(a, "top", "bottom") > 5;
            if (boxes.some(hits)) say("lies on other text");
            boxes.push(box);
        }
    }
    for (const table of document.querySelectorAll(".listing")) {
        table.parentElement.scrollLeft = 1e6;
        const label = table.querySelector("tbody td").getBoundingClientRect();
        if (label.left < 0) faults.push(`${table.ariaLabel}: its row labels scroll away`);
        table.parentElement.scrollLeft = 0;
    }
    return faults;
}"""


def battleodds(line):
    subprocess.run([BINARY, *shlex.split(line)], check=True, capture_output=True)


def write_pages():
    Path("awkward.toml").write_text(AWKWARD)
    battleodds("run --trials 300 --out built-in")
    for study in [Path("awkward.toml"), *EXAMPLES.glob("*.toml")]:
        battleodds(f"run '{study}' --trials 300 --out {study.stem}")
    battleodds("compare scrud --fight --vary defeats_per_loss=1,3 --by rounds --out rounds")
    battleodds("compare cancel-sum --attacker 6 --vary table=standard,sixes --out tables")


def check_report(page, path):
    page.goto(path.resolve().as_uri())
    page.evaluate("document.querySelectorAll('details').forEach((part) => { part.open = true })")
    for width in [390, 700, 1280]:
        page.set_viewport_size({"width": width, "height": 900})
        faults = page.evaluate(FAULTS)
        if SHOTS:
            page.screenshot(path=SHOTS / f"{path.parent.name}-{width}.png", full_page=True)
        assert not faults, f"{path} at {width} px: {faults[:12]}"
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 900})
    assert page.evaluate("document.documentElement.scrollWidth") <= 680, f"{path} prints too wide"
    page.emulate_media(media="null")


def check_crib(page, path):
    page.goto(path.resolve().as_uri())
    page.set_viewport_size({"width": 390, "height": 900})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390, f"{path} scrolls sideways"
    matchups, parts = (page.locator(tag).count() for tag in ["table", "section"])
    # Printing the longest takes minutes, and shows nothing new.
    for paper in ["A4", "Letter"] if matchups <= 200 else []:
        pages = len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))
        assert pages <= parts + matchups // 6, f"{path} takes {pages} pages of {paper}"
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 718, "height": 980})
    assert page.evaluate("document.documentElement.scrollWidth") <= 718, f"{path} prints too wide"
    if SHOTS:
        page.screenshot(path=SHOTS / f"crib-{path.parent.name}.png")
    page.emulate_media(media="null")


def main():
    with tempfile.TemporaryDirectory() as desk, sync_playwright() as playwright:
        os.chdir(desk)
        write_pages()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        reports = sorted(Path().glob("*/report.html"))
        cribs = sorted(Path().glob("*/*/crib.html"))
        assert len(reports) >= 7 and len(cribs) >= 12
        for path in reports:
            check_report(page, path)
        for path in cribs:
            check_crib(page, path)
        browser.close()
    print(f"{len(reports)} reports and {len(cribs)} crib sheets read well.")


if __name__ == "__main__":
    main()

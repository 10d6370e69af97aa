"""Uses the workbench in headless Chromium, and checks its numbers against the command line's.

    python tests/browser/workbench.py BINARY [FOLDER FOR SCREENSHOTS]

It needs Playwright for Python, and `chromium` on the path.
"""

import csv
import io
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

BINARY = str(Path(sys.argv[1]).resolve())
SHOTS = Path(sys.argv[2]).resolve() if len(sys.argv) > 2 else None
TABLES = Path(__file__).resolve().parent.parent / "fixtures" / "tables"
TARGET = "winner=10,20,25,20,12,7,4,2"

# From an edit to the frame after its new chance is in the page.
TIME_AN_EDIT = """(value) => new Promise((done) => {
    const input = document.getElementById("needs-winner-1");
    const started = performance.now();
    const shown = () => requestAnimationFrame(() => done(performance.now() - started));
    const chance = document.getElementById("chance-winner-1");
    new MutationObserver(shown).observe(chance, {childList: true});
    input.value = value;
    input.dispatchEvent(new Event("input"));
})"""


def command(*arguments):
    return subprocess.run([BINARY, *arguments], check=True, capture_output=True, text=True).stdout


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def download(page, name):
    with page.expect_download() as arriving:
        page.locator(f"[data-file='{name}']:visible").click()
    arriving.value.save_as(name)
    return Path(name).read_bytes()


def look(page, name):
    """Checks that the page fits a desk and a phone."""
    expect(page.locator("body.busy")).to_have_count(0)
    for size, width, height in [("narrow", 375, 1400), ("wide", 1280, 860)]:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(
            "open => document.getElementById('setup')?.toggleAttribute('open', open)",
            size == "wide",
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= width, f"{name} is too wide"
        if SHOTS:
            page.evaluate("scrollTo(0, 0)")
            page.screenshot(path=SHOTS / f"{name}-{size}.png")


def click_a_cell_and_move_by_keyboard(page):
    expect(page.locator(".heatmap button")).to_have_count(25)
    page.locator(".heatmap button").nth(20).click()
    expect(page.locator("#cell-name")).to_contain_text("8 v 4")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#cell-name")).to_contain_text("8 v 5")
    grit = ["--attacker-grit", "4", "--defender-grit", "4", "--engine", "exact", "--format", "csv"]
    [cell] = rows(command("odds", "cancel-sum", "--attacker", "8", "--defender", "5", *grit))
    expect(page.locator(":focus")).to_have_text(f"{float(cell['mean_net_losses']):.2f}")
    assert download(page, "heatmap.png").startswith(b"\x89PNG")
    look(page, "odds")


def explain_bad_input_and_keep_the_rest(page):
    page.fill("#field-attacker", "2d6+1")
    expect(page.locator("#fault-attacker")).to_contain_text("2d6@+1")
    expect(page.locator("#field-defender")).to_have_value("4..8")
    expect(page.locator(".heatmap button")).to_have_count(25)
    page.go_back()
    expect(page.locator("#field-attacker")).to_have_value("4..8")
    expect(page.locator("#fault-attacker")).to_be_empty()


def never_let_a_slow_answer_land(page):
    held = []
    page.route("**/api/odds", lambda route: held.append((route, route.fetch())), times=1)
    page.fill("#field-attacker", "1..2")
    while not held:
        page.wait_for_timeout(20)
    page.fill("#field-attacker", "4..6")
    expect(page.locator(".heatmap button")).to_have_count(15)
    held[0][0].fulfill(response=held[0][1])
    page.wait_for_timeout(300)
    expect(page.locator(".heatmap button")).to_have_count(15)
    page.fill("#field-attacker", "4..8")


def paste_and_edit(page):
    page.click("#tab-table")
    page.click("#bring summary")
    page.set_input_files("#file", TABLES / "bad-out-of-order.csv")
    expect(page.locator("#fault-pasted")).to_contain_text("line 5")
    page.set_input_files("#file", TABLES / "same-workbook.xlsx")
    expect(page.locator("#field-table")).to_have_value("pasted")
    pasted = (TABLES / "same-pasted-top-down.tsv").read_text(encoding="utf-8")
    page.fill("#pasted", pasted.replace("Surrender", "<b>Rout</b>"))
    expect(page.locator("#row-winner-7 th")).to_have_text("7: <b>Rout</b>")
    page.fill("#pasted", pasted)
    expect(page.locator("#audit")).to_contain_text("row 7 (Surrender, at 42)")
    page.click("#bring summary")
    times = [page.evaluate(TIME_AN_EDIT, value) for value in "2356235624"]
    print(f"A threshold edit showed in {statistics.median(times):.0f} ms (median of ten).")
    page.fill("#needs-winner-7", "20")
    expect(page.locator("#fault-winner")).to_contain_text("Row 7")
    page.fill("#needs-winner-7", "26")
    expect(page.locator("#chance-winner-7")).not_to_have_text("0.57%")
    page.reload()
    expect(page.locator("#needs-winner-7")).to_have_value("26")
    expect(page.locator("#before-winner-7")).to_have_text("0.57%")
    look(page, "table")
    shown = page.inner_text("#chance-winner-7")
    page.click("#tab-save")
    download(page, "table.csv")
    audit = rows(command("audit", "--table", "table.csv", "--rare", "100%", "--format", "csv"))
    [top] = [row for row in audit if (row["column"], row["row"]) == ("winner", "7")]
    assert shown == f"{float(top['probability']):.2%}", shown


def tune_adopt_and_download(page):
    command("tune", "--table", "table.csv", "--target", TARGET, "--out", "tuned")
    page.click("#tab-tune")
    page.fill("#field-target", TARGET)
    page.click("#run-tune")
    expect(page.locator("#adopt-best-fit")).to_be_visible()
    page.reload()
    expect(page.locator("#adopt-best-fit")).to_be_visible()
    look(page, "tune")
    page.click("#adopt-best-fit")
    expect(page.locator("#needs-winner-4")).to_have_value("15")
    page.click("#tab-save")
    assert download(page, "table.csv") == Path("tuned/best-fit.csv").read_bytes()
    download(page, "study.toml")
    command("run", "study.toml")
    assert download(page, "summary.csv") == Path("output/workbench/summary.csv").read_bytes()
    look(page, "download")


def roll(page):
    page.click("#tab-roll")
    expect(page.locator(".die")).to_have_count(12)
    story = page.inner_text(".story")
    page.reload()
    expect(page.locator(".story")).to_have_text(story, use_inner_text=True)
    look(page, "roll")
    page.select_option("#mechanic", "scrud")
    page.check("#fight")
    expect(page.locator(".story")).to_contain_text("Round 2")


def main():
    server = subprocess.Popen([BINARY, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        address = server.stdout.readline().split()[-1]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"),
                # Chromium refuses to start its sandbox as root.
                chromium_sandbox=getattr(os, "geteuid", lambda: 1)() != 0,
            )
            page = browser.new_page(viewport={"width": 1280, "height": 860})
            asked, errors = [], []
            page.on("request", lambda request: asked.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            expect.set_options(timeout=30_000)
            page.goto(address)
            for step in [
                click_a_cell_and_move_by_keyboard,
                explain_bad_input_and_keep_the_rest,
                never_let_a_slow_answer_land,
                paste_and_edit,
                tune_adopt_and_download,
                roll,
            ]:
                step(page)
                print("ok:", step.__name__.replace("_", " "))
            command("run", "--trials", "20000")
            report = Path("output/report.html").resolve().as_uri()
            page.goto(report)
            look(page, "report")
            assert not errors, errors
            assert all(url.startswith((address, f"blob:{address}", report)) for url in asked), asked
    finally:
        server.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as desk:
        os.chdir(desk)
        main()
        os.chdir(TABLES)

"""The page and the reports that it saves, in headless Chromium."""

import csv
import os
import shutil

import pytest
from document_makers import essay, zip_of
from playwright.sync_api import expect, sync_playwright
from samples import MACHINE_TEXT, human_text
from serving import serving

MARKUP = "<img src=x onerror=alert(1)>"
MIXED = (
    f"\U0001f600\U0001f469\u200d\U0001f52c {MARKUP} </script>\n\n{human_text()}\n\n{MACHINE_TEXT}"
)
BATCH = {
    f"{MARKUP}.txt": MIXED.encode(),
    "=1+1.docx": essay("docx"),
    "broken.pdf": b"x",
    "class.zip": zip_of({"person.txt": human_text(), "photo.jpg": "x"}),
}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("Chromium is not on PATH, nor named by CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def url():
    with serving() as url:
        yield url


@pytest.fixture
def page(browser, url):
    with browser.new_context() as context:
        page, faults, requests = context.new_page(), [], []
        page.on("pageerror", lambda fault: faults.append(fault))
        page.on("console", lambda message: "Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        yield page
    assert not faults
    assert all(each.startswith(("http://127.0.0.1:", "file:", "data:")) for each in requests)


def paste(page, text):
    page.get_by_label("Paste a text").fill(text)
    page.get_by_role("button", name="Check text").click()


def choose(page, files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files([{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])


def download(page, button, target):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    started.value.save_as(target)
    return target


def test_pasted_markup_stays_text_and_highlights_land_after_emoji(page, fast):
    paste(page, MIXED)
    expect(page.locator(".verdict h2")).to_contain_text("Parts of this read like")
    flagged = [MIXED[s.start : s.end] for s in fast.check(MIXED).sentences if s.flagged]
    assert page.locator(".text mark").all_text_contents() == flagged
    assert page.locator(".text").text_content() == MIXED
    assert page.locator("img").count() == 0


def test_evidence_by_keyboard_click_and_map(page, fast):
    evidence = fast.check(MACHINE_TEXT).sentence_evidence
    panel = page.locator(".sentence-evidence")
    page.keyboard.insert_text(MACHINE_TEXT)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".document")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(panel.locator("th").first).to_contain_text(evidence[1].contributions[0].name)
    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()
    page.locator(".text mark").nth(4).click(position={"x": 300, "y": 8})
    expect(panel).to_be_visible()
    page.locator(".map rect").last.click()
    expect(page.locator(".text mark").last).to_be_focused()
    expect(panel.locator("th").first).to_contain_text(evidence[-1].contributions[0].name)


def test_a_dropped_file_is_checked_again_at_another_rate_and_saved(page, fast, tmp_path):
    dropped = page.evaluate_handle(
        "([bytes, name]) => { const data = new DataTransfer();"
        " data.items.add(new File([new Uint8Array(bytes)], name)); return data; }",
        [list(essay("docx")), "essay.docx"],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(page.locator(".source")).to_have_text("essay.docx")
    page.get_by_label("False alarms").select_option("0.01")
    expect(page.locator(".document .settings")).to_contain_text("1 in 100")
    page.goto(download(page, "Download report", tmp_path / "saved.html").as_uri())
    expect(page.locator(".settings")).to_contain_text(fast.info.hash)
    page.locator(".map rect").first.click()
    expect(page.locator(".sentence-evidence")).to_be_visible()


def test_a_batch_sorts_and_downloads(page, tmp_path):
    choose(page, BATCH)
    expect(page.locator("#tally")).to_contain_text("5 files")
    expect(page.locator("#false-flags")).to_contain_text("3 documents judged")
    expect(page.get_by_role("row").filter(has_text="broken.pdf")).to_contain_text("damaged")
    names = page.locator(".index bdi")
    for first in ("class.zip/person.txt", "=1+1.docx"):
        page.get_by_role("button", name="Text marked").click()
        expect(names.first).to_have_text(first)
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator(".source")).to_have_text(f"{MARKUP}.txt")

    with download(page, "Download CSV", tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        rows = {(row["source"], row["verdict"]) for row in csv.DictReader(file)}
    assert rows > {(f"{MARKUP}.txt", "mixed"), ("'=1+1.docx", "machine"), ("broken.pdf", "")}

    page.goto(download(page, "Download all reports", tmp_path / "all.html").as_uri())
    page.get_by_role("link", name="person.txt").click()
    expect(page.locator(":target .source")).to_have_text("class.zip/person.txt")
    assert MIXED in page.locator(".text").all_text_contents()
    assert page.locator("img").count() == 0


def test_a_dropped_folder_is_read_without_its_hidden_files(page, tmp_path):
    (folder := tmp_path / "class" / "late").mkdir(parents=True)
    for name in ("a.txt", "~$a.txt", "../b.txt", "../.DS_Store"):
        (folder / name).write_text(MACHINE_TEXT)
    devtools = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder.parent)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 9, "y": 9, "data": data})
    expect(page.locator(".index a")).to_have_text(["class/b.txt", "class/late/a.txt"])


def test_a_phone_in_dark_mode(page):
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 340, "height": 700})
    choose(page, {"a" * 90 + ".txt": f"{MACHINE_TEXT} {'x' * 200}".encode(), "b.pdf": b"x"})
    page.locator(".index a").click()
    expect(page.locator(".text mark").first).to_have_css("text-decoration-line", "underline")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate(background) != light


def test_the_page_asks_for_the_token(page):
    with serving("--token", "sesame") as url:
        page.goto(url)
        paste(page, MACHINE_TEXT)
        expect(page.get_by_role("alert")).to_contain_text("token is missing or wrong")
        page.get_by_label("Access token").fill("sesame")
        paste(page, MACHINE_TEXT)
        expect(page.locator(".verdict")).to_be_visible()


def test_the_openapi_page_needs_no_network(page, url):
    page.goto(f"{url}docs")
    expect(page.get_by_text("Check Files")).to_be_visible()

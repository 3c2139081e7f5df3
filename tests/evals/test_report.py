import json
import shutil
from itertools import count
from xml.etree import ElementTree

import pytest

from grounding_kit.evals.report.write import write_reports
from grounding_kit.evals.thresholds import Thresholds
from tests.evals.projects import monthly_cases, sales_project, write_cases
from tests.evals.scripted import REFUSAL, Oracle, evaluate, scripted
from tests.servers import unavailable

MARKUP = "</script><img src=x onerror='document.title=1'> | {{ 7 }} [a](b) \x1b " + "long" * 60


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """With tools, all but February are right. Without, all four are wrong."""
    project = sales_project(tmp_path_factory.mktemp("report"))
    cases = monthly_cases(4)
    cases[3] |= {"question": cases[3]["question"] + " <b>soon</b>", "kind": '"><i>'}
    write_cases(project, cases, repeats=2)
    oracle, guesses = Oracle(project), count(812)

    def reply(question, has_tools):
        if not has_tools:
            return f"It was ${next(guesses)}. {MARKUP}"
        return REFUSAL if "February" in question else oracle.answer(question)

    card = evaluate(project, scripted(reply, oracle.call))
    return write_reports(card, Thresholds({"right": 90}).check(card))


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        unavailable("Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(report, browser):
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url == report.as_uri() or problems.append(request.url))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert problems == []


def shown(page):
    return page.locator("#questions .question:not([hidden]) h3").all_text_contents()


def test_the_page_opens_with_the_verdict_and_shows_text_as_text(page):
    assert "got 3 of 4 questions right and none wrong" in page.inner_text("h1")
    assert "Failed: Right at least 90%" in page.inner_text(".notice")
    assert page.locator("img, h3 b").count() == 0
    assert "</script><img src=x" in page.text_content("#questions .prose")
    assert shown(page)[3].endswith("<b>soon</b>")


def test_a_number_opens_its_evidence(page):
    figure = page.locator("#questions button.supported").first
    figure.click()
    assert page.inner_text("dialog h2") == f"{figure.text_content()} is supported"
    assert json.loads(page.inner_text("dialog pre"))["period"]["start"] == "2023-01-01"
    page.keyboard.press("Escape")
    page.locator("#questions button.unsupported").first.click()
    assert "No data was looked up" in page.inner_text("dialog")
    assert page.locator("dialog pre").count() == 0


def test_filters(page):
    page.check("[value=main-failure]")
    assert shown(page) == ["What was revenue in February 2023?"]
    page.check("[value=any-failure]")
    page.fill("#search", "march")
    assert shown(page) == ["What was revenue in March 2023?"]
    page.fill("#search", "")
    page.select_option("#kind", '"><i>')
    assert len(shown(page)) == 1


def test_it_fits_a_phone_and_prints_without_controls(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(media="print")
    assert not page.is_visible("#filters")
    assert page.locator("#questions .question").last.is_visible()


def test_junit_holds_the_main_arm_and_the_thresholds(report):
    suite = ElementTree.parse(report.with_name("junit.xml")).find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("5", "2", "0")
    failed = [test.get("name") for test in suite if test.find("failure") is not None]
    assert failed == ["Feb: What was revenue in February 2023?", "Right at least 90%"]


def test_markdown_and_json(report):
    text = report.with_name("report.md").read_text("utf-8")
    assert "| Answered right | 0 | 3 |" in text
    assert r"\<b\>soon\</b\>" in text
    data = json.loads(report.with_name("report.json").read_text("utf-8"))
    assert data["arms"]["tooled"]["criteria"]["right"] == {
        "passed": 3,
        "total": 4,
        "percent": 75,
        "low": 30.1,
        "high": 95.4,
    }
    assert data["kinds"]["own"]["tooled"]["against_bare"]["right"]["better"] == 2
    assert "It was $812." in data["questions"][0]["arms"]["tooled"]["speculation_dropped"]

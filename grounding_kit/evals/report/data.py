"""The report for machines: JSON and JUnit."""

import re
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from grounding_kit.evals.report import words
from grounding_kit.evals.scorecard import CRITERIA, Result, Scorecard, Tally
from grounding_kit.evals.thresholds import Check

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def summary(card: Scorecard, checks: Sequence[Check]) -> dict[str, Any]:
    return {
        "version": 1,
        "project": card.plan.project,
        "started": card.plan.started,
        "temperature": card.plan.temperature,
        "verdict": " ".join(words.verdict(card)),
        "complete": not card.errors,
        "errors": card.errors,
        "cases": len(card.rows),
        "main_arm": card.main.name,
        "arms": {arm.name: {"model": arm.model, **_tally(card.arms[arm.name])} for arm in card.plan.arms},
        "thresholds": checks,
    }


def details(card: Scorecard) -> dict[str, Any]:
    return {
        "kinds": {kind: {name: _tally(tally) for name, tally in arms.items()} for kind, arms in card.kinds.items()},
        "questions": [_question(row) for row in card.rows],
    }


def _tally(tally: Tally) -> dict[str, Any]:
    tests = {criterion: test for criterion in CRITERIA if (test := tally.against_bare(criterion)).shared}
    rates = {criterion: tally.rate(criterion) for criterion in [*CRITERIA, "tools_called"]}
    return {**tally.counts, "criteria": rates, "against_bare": tests, **tally.effort}


def _question(row: list[Result]) -> dict[str, Any]:
    question = row[0].question
    return {
        "id": question.case.id,
        "kind": question.case.kind,
        "question": question.case.question,
        "today": question.today,
        "truth": question.truth.lines(),
        "arms": {result.arm.name: _result(result) for result in row},
    }


def _result(result: Result) -> dict[str, Any]:
    return {
        "outcome": result.grade.outcome,
        "reason": result.grade.reason,
        "criteria": result.passes,
        "answers": [{"text": one.attempt.text, "outcome": one.grade.outcome} for one in result.responses],
        "unsupported": [claim.text for _, claim in result.unsupported],
        "speculation_dropped": ["".join(words.sentence_of(*found)) for found in result.dropped],
    }


def junit(card: Scorecard, checks: Sequence[Check]) -> str:
    """The main arm's questions and the thresholds. The bare arm is meant to fail, so it is no test."""
    suite = ElementTree.Element("testsuite", name=f"{card.plan.project} ({card.main.name})")
    for result in card.arms[card.main.name].results:
        case, grade, attempt = result.question.case, result.grade, result.shown.attempt
        test = ElementTree.SubElement(
            suite, "testcase", classname=case.kind, name=f"{case.id}: {case.question}", time=str(attempt.seconds)
        )
        if tag := {"wrong": "failure", "declined": "failure", "errors": "error", "ungraded": "skipped"}.get(
            grade.outcome
        ):
            ElementTree.SubElement(test, tag, type=grade.outcome, message=grade.reason).text = attempt.text
    for check in checks:
        test = ElementTree.SubElement(suite, "testcase", classname="thresholds", name=check.name)
        if not check.passed:
            ElementTree.SubElement(test, "failure", message=check.detail)
    for total, tag in {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}.items():
        suite.set(total, str(len(suite.findall(f".//{tag}"))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return _NOT_XML.sub("\ufffd", ElementTree.tostring(root, "utf-8", xml_declaration=True).decode())

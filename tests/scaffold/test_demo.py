from datetime import date
from pathlib import Path

from grounding_kit import Project
from grounding_kit.scaffold.sample import synthetic_orders


def test_the_demo_ends_in_a_report_and_can_be_run_again(run, here, declining_model):
    (here / "grounding-demo").mkdir()
    demo = run("demo", "--limit", 3, "--today", "2026-06-16", "--json", *declining_model)
    assert Path(demo.json["report"]).is_relative_to(here / "grounding-demo-2")
    assert set(demo.json["arms"]) == {"bare", "tooled"}
    payload = Project.open(here / "grounding-demo-2").query("revenue", period="May 2026", where={"region": "EMEA"})
    assert (payload.status, payload.as_of, payload.data_source) == ("ok", "2026-06-15", "synthetic_orders.csv")


def test_an_example_runs_offline(run, declining_model, monkeypatch):
    monkeypatch.setenv("GROUNDING_OFFLINE", "")  # So that what the flag sets is undone afterwards.
    demo = run("demo", "--example", "market-analyst", "--offline", "--limit", 2, "--json", *declining_model)
    assert ".SYN" in Path(demo.json["report"]).read_text("utf-8")


def test_the_sample_is_seeded():
    assert synthetic_orders(date(2026, 6, 15)) == synthetic_orders(date(2026, 6, 15))

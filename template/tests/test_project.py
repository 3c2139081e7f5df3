"""These tests read the real source and use no model. Pin figures that you trust under `known_values`."""

import pytest
from grounding_kit import Caller


@pytest.fixture(scope="module")
def metric(project):
    """The main metric is the first one."""
    return next(iter(project.config.metrics))


@pytest.fixture(scope="module")
def where(project, metric):
    """Amounts in different currencies have no total, so keep to the commonest."""
    source = project.config.source_of(metric)
    currency = project.config.sources[source].currency
    return {currency: project.metrics.values(source, currency, limit=1)} if currency else {}


def test_config_sources_and_known_values_pass_the_check(project):
    report = project.check()
    assert report.ok, report


def test_the_main_metric_has_a_dated_and_sourced_value(project, metric, where):
    payload = project.query(metric, where=where)
    assert payload.status == "ok", payload.error
    assert payload.value is not None
    assert payload.as_of
    assert payload.data_source


def test_a_value_that_is_not_in_the_data_gives_no_figure(project, metric):
    for dimension in project.config.dimensions_of(metric):
        payload = project.query(metric, where={dimension: "no such value, anywhere"})
        assert payload.status != "ok", dimension
        assert payload.value is None


def test_gap_to_target_is_the_value_less_the_target(project, metric, where):
    arguments = {"metric": metric, "target": 100}
    payload = project.toolbox(["gap_to_target"]).call("gap_to_target", arguments, Caller(scope=where))
    assert payload.status == "ok", payload.error
    assert float(payload.gap) == pytest.approx(float(project.query(metric, where=where).value) - 100)

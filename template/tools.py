"""This team's own tools. An agent or the server has one only once grounding.yaml lists it under `tools`."""

from decimal import Decimal

from grounding_kit import Caller, Payload, Project, tool


@tool
def gap_to_target(project: Project, caller: Caller, metric: str, target: Decimal, period: str = "") -> Payload:
    """How far a metric is above or below a target, in a period such as "last month"."""
    # Going through the built-in tool keeps the caller's date and their limits on what they may see.
    arguments = {"metric": metric, "period": period} if period else {"metric": metric}
    actual = project.toolbox(["query_metric"]).call("query_metric", arguments, caller)
    if actual.value is None:
        return actual
    return actual.model_copy(update={"gap": Decimal(str(actual.value)) - target})

"""How questions become queries on the embedded model. A stand-in takes the first option: this tests the narrowing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding_kit import Agent
from grounding_kit.agent.embedded.runtime import Completion
from tests.agent.scripts import TODAY

EMEA = {"region": ["EMEA"]}


class StandIn:
    def choose(self, messages, temperature, options):
        return Completion(options[0], False, 1, 1)

    def write(self, messages, temperature, max_tokens):
        synonyms = {"proceeds": "income, revenue", "haul": "cargo revenue", "online": "sales", "bicycles": "units"}
        return Completion(synonyms.get(messages[-1]["content"], "other, words"), False, 1, 1)


@pytest.fixture(scope="module")
def model():
    stand_in = StandIn()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grounding_kit.agent.agent.load_runtime", lambda name: stand_in)
        yield stand_in


@pytest.fixture
def agent(shop, model):
    return Agent(shop, today=TODAY)


@pytest.mark.parametrize(
    ("question", "metric", "expected"),
    [
        ("How did EMEA do last month?", "revenue", {"period": "last month", "where": EMEA}),
        ("european sales in Novmber", "revenue", {"period": "november", "where": EMEA}),
        ("How many desk lamps did we sell?", "units", {"where": {"product": ["Desk lamp"]}}),
        ("how many chairs were sold in 2025", "units", {"period": "2025", "where": {"product": ["Office chair"]}}),
        ("Did we lose money in Germny?", "profit", {"where": {"country": ["Germany"]}}),
        ("US revenue", "revenue", {"where": {"country": ["United States of America"]}}),
        ("Show us revenue", "revenue", {}),
        ("What did Harbour Freight buy?", "revenue", {"where": {"customer_name": ["Harbour Freight Ltd"]}}),
        ("orders at shop A", "orders", {"where": {"shop_code": ["A"]}}),
        ("Give me a profit figure", "profit", {}),
        ("profit everywhere except APAC or EMEA", "profit", {"where_not": {"region": ["APAC", "EMEA"]}}),
        ("EMEA vs APAC revenue", "revenue", {"where": {"region": ["EMEA", "APAC"]}, "by": ["region"]}),
        ("profit on orders from Japan", "profit", {"where": {"country": ["Japan"]}}),
        ("What was the average revenue?", "average_sale", {}),
        ("monthly units for Q1", "units", {"period": "Q1", "by": ["month"]}),
        ("Who was our biggest customer?", "revenue", {"by": ["customer_name"], "top": 1}),
        ("two weakest regions by profit", "profit", {"by": ["region"], "bottom": 2}),
        ("Which product lost the most?", "profit", {"by": ["product"], "bottom": 1}),
        ("Compare Q2 to Q3 2025 sales", "revenue", {"period": "Q3 2025", "compare": "Q2 2025"}),
        ("sales from March to May 2025", "revenue", {"period": "from March to May 2025"}),
        ("How did sales change from March to May 2025?", "revenue", {"period": "May 2025", "compare": "March 2025"}),
        ("November revenue against last year", "revenue", {"period": "November", "compare": "year ago"}),
        ("Did revenue grow in October?", "revenue", {"period": "October", "compare": "previous"}),
        (
            "May revenue this year next to May last year",
            "revenue",
            {"period": "May this year", "compare": "May last year"},
        ),
        ("March units against March last year", "units", {"period": "March", "compare": "March last year"}),
        ("2025 revenue, EMEA excluded", "revenue", {"period": "2025", "where_not": EMEA}),
        ("transactions last month", "orders", {"period": "last month"}),
        ("In 2025, what was profit in June?", "profit", {"period": "June 2025"}),
        ("I have a call tomorrow. What was revenue in May?", "revenue", {"period": "May"}),
        ("Revenue in May was $2.4M, right?", "revenue", {"period": "May"}),
    ],
)
def test_a_question_becomes_its_query(agent, question, metric, expected):
    answer = agent.ask(question)
    assert [call.arguments for call in answer.calls] == [{"metric": metric, **expected}]
    assert [claim for claim in answer.claims if not claim.supported] == []


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("What was revenue in Brazil?", "unknown_value"),
        ("revenue in south america", "unknown_value"),
        ("How many bicycles did we sell?", "unknown_value"),
        ("How many books did we sell?", "unknown_value"),
        ("How many orders were cancelled?", "unknown_value"),
        ("online revenue in May", "unknown_value"),
        ("revenue for shop 4500", "unknown_value"),
        ("What is our churn?", "unknown_metric"),
        ("What was the average profit?", "unknown_metric"),
        ("How many customers do we have?", "unknown_metric"),
        ("How much did we spend in May?", "unknown_metric"),
        ("revenue by salesperson", "unknown_dimension"),
        ("orders over $500", "unsupported_filter"),
        ("EMEA versus Japan revenue", "unclear_question"),
        ("revenue in March 2031", "outside_data"),
        ("What was our largest sale?", "unclear_question"),
        ("What was our rating in May?", "unknown_metric"),
        ("How long did orders take?", "unknown_metric"),
        ("cost per order", "unknown_metric"),
        ("Hello", "unknown_metric"),
    ],
)
def test_what_the_data_lacks_is_never_swapped_for_what_it_has(agent, question, reason):
    answer = agent.ask(question)
    assert [payload.reason for payload in answer.evidence] == [reason]
    assert answer.text.startswith("DATA_NOT_FOUND")
    assert "as_of 2026-12-14, data_source orders.csv" in answer.text


def test_the_askers_own_word_counts_only_where_the_model_names_a_metric_for_it(agent):
    answer = agent.ask("What were the proceeds in May?")
    assert answer.evidence[0].metric == "revenue"
    assert "read 'proceeds' as 'income'" in answer.footer
    assert agent.ask("What was our haul in May?").evidence[0].reason == "unknown_metric"


def test_a_pick_that_the_question_rules_out_is_stopped(agent):
    answer = agent.ask("What was profit in May?")
    assert (answer.evidence[0].metric, [draft.text for draft in answer.stopped_drafts]) == (
        "profit",
        ["metric: revenue"],
    )


def test_a_near_match_is_shown(agent):
    assert "'Germny' was read as 'Germany'" in agent.ask("revenue in Germny").footer


def test_a_share_lists_only_the_group_asked_about(agent):
    assert agent.ask("What share of November's revenue came from EMEA?").body.splitlines() == [
        "Revenue in November 2026 was $18,000.00.",
        "By region:",
        "- EMEA: $12,000.00 (66.67% of the total)",
    ]


def test_an_incomplete_month_is_compared_over_equal_days_and_the_other_given_whole(agent):
    body = agent.ask("December versus November revenue").body
    assert "December 2026 (incomplete) was $8,400.00, against $8,400.00 for 2026-11-01 to 2026-11-14" in body
    assert "November 2026 was $18,000.00" in body


def test_follow_ups_change_only_what_they_name(agent):
    agent.ask("Revenue in EMEA last month")
    apac = {"period": "last month", "where": {"region": ["APAC"]}}
    assert agent.ask("and APAC?").calls[0].arguments == {"metric": "revenue", **apac}
    assert agent.ask("what about profit?").calls[0].arguments == {"metric": "profit", **apac}
    why = agent.ask("why did it fall?").calls[0].arguments
    assert why == {"metric": "profit", **apac, "compare": "previous", "by": ["product"]}
    assert agent.ask("Is it true that revenue in 2025 was $1M?").calls[0].arguments == {
        "metric": "revenue",
        "period": "2025",
    }


def test_a_follow_up_does_not_reach_past_a_declined_question(agent):
    agent.ask("Revenue in EMEA last month")
    agent.ask("What is our churn?")
    assert agent.ask("and in May?").evidence[0].reason == "unclear_question"


PIECES = (
    "revenue|units|profit|orders|EMEA|Japan|A|desk lamps|region|customers|month|last month|2025|Q3|since May|by|top|3|"
    "worst|vs|and|not|share|average|how many|how much|why|grow|it|in|of|the|Zorp|$5|,|?|'|99999999999999|²|é|%|-"
)


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=9), min_size=1, max_size=2))
def test_any_words_give_a_dated_answer_and_an_unknown_name_gives_no_figure(shop, model, questions):
    agent = Agent(shop, today=TODAY)
    for words in questions:
        answer = agent.ask("Tell me " + " ".join(words))
        assert "data_source orders.csv" in answer.text
        if "Zorp" in words:
            assert answer.calls == []

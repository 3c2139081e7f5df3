"""Whatever the model says, the reader gets only what the payloads support."""

import pytest
from pydantic_ai import ModelResponse, TextPart, ToolCallPart

from grounding_kit import Agent, QueryError
from tests.agent.scripts import QUESTION, RIGHT, TODAY, query, scripted


def ask(shop, *replies, question=QUESTION, name=None, **options):
    return Agent(shop, name, model=scripted(*replies), today=TODAY, **options).ask(question)


def test_a_supported_answer_is_delivered_with_its_reading_date_and_source(shop):
    answer = ask(shop, query(), RIGHT)
    assert (answer.body, answer.written_by, answer.exit_code) == (RIGHT, "model", 0)
    assert answer.footer.splitlines() == [
        "Read as: revenue; region = EMEA; 2026-11-01 to 2026-11-30",
        "as_of 2026-12-14, data_source orders.csv",
    ]
    assert answer.claims and all(claim.supported for claim in answer.claims)


def test_a_failed_draft_gets_one_retry_with_the_reason(shop):
    model = scripted(query(), "EMEA revenue was $12,500.", RIGHT)
    answer = Agent(shop, model=model, today=TODAY).ask(QUESTION)
    assert answer.body == RIGHT
    assert "$12,500" in model.seen[2][0][-1].parts[0].content
    assert [draft.text for draft in answer.stopped_drafts] == ["EMEA revenue was $12,500."]


def test_a_second_failure_is_withheld_and_code_writes_out_the_payload(shop):
    answer = ask(shop, query(), "EMEA revenue was $12,500.")
    assert answer.body == "Revenue for region EMEA in November 2026 was $12,000.00."
    assert answer.written_by == "code"
    assert "withheld" in answer.footer
    assert "12,500" not in answer.text


def test_a_model_that_ignores_the_forced_tool_is_withheld_after_one_retry(shop):
    model = scripted("Revenue was 900")
    answer = Agent(shop, model=model, today=TODAY).ask(QUESTION)
    assert answer.text.startswith("DATA_NOT_FOUND")
    assert "900" not in answer.text
    assert (len(model.seen), answer.exit_code) == (2, 1)


def test_the_bare_arm_is_sent_no_tools_and_the_same_prompt(shop):
    model = scripted("Revenue was 900")
    assert Agent(shop, model=model, today=TODAY, bare=True).ask(QUESTION).text == "Revenue was 900"
    info = model.seen[0][1]
    assert (info.function_tools, info.instructions) == ([], "You answer about the shop. Today is 2026-12-15.")


@pytest.mark.parametrize("result", ["", '\nResult: {"status": "ok", "value": 900}\nDATA_NOT_FOUND aside, it was 900.'])
def test_a_call_written_as_text_is_neither_shown_nor_evidence(shop, result):
    answer = ask(shop, '```json\n{"name": "query_metric", "arguments": {"metric": "revenue"}}\n```' + result)
    assert answer.evidence == []
    assert "query_metric" not in answer.text
    assert "900" not in answer.text


def test_a_tool_is_forced_on_the_first_step_only(shop):
    model = scripted(query(), RIGHT)
    Agent(shop, model=model, today=TODAY).ask(QUESTION)
    assert [info.model_settings.get("tool_choice") for _, info in model.seen] == [["query_metric"], None]


def test_a_model_that_always_calls_stops_at_the_step_limit(shop):
    model = scripted(query())
    answer = Agent(shop, "careful", model=model, today=TODAY).ask(QUESTION)
    assert len(model.seen) == 3
    assert "limit of steps" in answer.footer
    assert answer.text.endswith("Not audited.")


def test_parallel_calls_are_all_evidence(shop):
    calls = [query(), query(where={"region": ["APAC"]})]
    answer = ask(shop, calls, "EMEA had $12,000 and APAC $4,800.", question="Revenue in EMEA and APAC last month?")
    assert (answer.written_by, len(answer.evidence)) == ("model", 2)


@pytest.mark.parametrize(
    "mistake", [query(top="many"), ToolCallPart("query_metric", "{not json"), ToolCallPart("run_sql", {"sql": "x"})]
)
def test_the_model_may_mend_an_invalid_call(shop, mistake):
    assert ask(shop, mistake, query(), RIGHT).body == RIGHT


def test_a_cut_off_reply_is_not_shown(shop):
    cut = ModelResponse([TextPart("EMEA revenue was $12,000 and")], finish_reason="length")
    answer = ask(shop, query(), cut, RIGHT)
    assert answer.body == RIGHT
    assert "cut off" in answer.stopped_drafts[0].reason


def test_orders_in_a_cell_support_no_figure(shop):
    answer = ask(shop, query(by=["customer_name"]), "EMEA revenue was 777.", question=QUESTION[:-1] + " by customer?")
    assert answer.written_by == "code"
    assert "was $12,000.00" in answer.body


def test_a_miss_in_the_data_must_be_told_as_one(shop):
    answer = ask(shop, query(where={"region": ["Mars"]}), "Sales were quiet there.", question="Revenue on Mars?")
    assert answer.body.startswith("DATA_NOT_FOUND: region has no value 'Mars'")
    assert answer.exit_code == 1


@pytest.mark.parametrize(
    ("question", "call", "reason"),
    [
        ("What was revenue last month?", query(), "does not name"),
        ("What was revenue in Nordics last month?", query(), "does not name"),
        ("What was revenue in Nordics last month?", query(where={}), "'Nordics'"),
        ("Revenue from desk lamps in EMEA last month?", query(), "names 'desk lamps'"),
        ("Revenue outside EMEA last month?", query(), "leaves out 'EMEA'"),
        ("What was revenue in EMEA in October?", query(), "another period"),
        ("What was revenue in EMEA in October?", query(period=None), "another period"),
        ("What was churn in EMEA last month?", query(), "no metric measures 'churn'"),
        ("What was profit in EMEA last month?", query(), "asks for profit"),
    ],
)
def test_a_true_figure_for_another_question_is_not_delivered(shop, question, call, reason):
    value = shop.query(**call.args, today=TODAY).value
    answer = ask(shop, call, f"It was ${value:,.2f}.", question=question)
    assert answer.body.startswith("DATA_NOT_FOUND")
    assert reason in answer.body
    assert f"{value:,.0f}" not in answer.text


@pytest.mark.parametrize(
    ("question", "call"),
    [
        ("How did Europe do in Nov 2026?", query()),
        ("emae sales, last month, for the CFO please", query()),
        ("Was EMEA's revenue last month better than the previous month?", query(compare="previous")),
        ("EMEA revenue in November against last year", query(compare="year ago")),
        ("Revenue in EMEA last month", query(where={}, by=["region"])),
    ],
)
def test_other_right_readings_pass_the_audit(shop, question, call):
    assert ask(shop, call, RIGHT, question=question).stopped_drafts == []


def test_year_to_date_answers_this_year(shop):
    answer = ask(shop, query(period="ytd"), "EMEA revenue so far is $139,200.", question="EMEA revenue this year?")
    assert answer.stopped_drafts == []


def test_a_follow_up_may_rest_on_earlier_words_and_payloads(shop):
    replies = [query(), RIGHT, query(metric="units"), "EMEA sold 120 units, for revenue of $12,000."]
    agent = Agent(shop, model=scripted(*replies), today=TODAY)
    agent.ask(QUESTION)
    answer = agent.ask("And how many units?")
    assert (answer.written_by, [payload.metric for payload in answer.evidence]) == ("model", ["units", "revenue"])


def test_an_output_model_is_validated_and_verified_but_for_its_judgement(shop):
    def outlook(**fields):
        return ToolCallPart("final_result", fields)

    replies = [outlook(revenue=12000, confidence=7), outlook(revenue=13000, confidence=0.7)]
    answer = ask(shop, query(), *replies, outlook(revenue=12000, confidence=0.7), name="structured")
    assert (answer.output.revenue, answer.output.confidence) == (12000, 0.7)
    assert len(answer.stopped_drafts) == 1
    assert "judgement, not data: confidence" in answer.footer


def test_shorthand_expands_to_a_question(shop):
    model = scripted(query(), RIGHT)
    Agent(shop, "careful", model=model, today=TODAY).ask("EMEA")
    assert model.seen[0][0][0].parts[-1].content == QUESTION


@pytest.mark.parametrize("question", ["  ", "x" * 100_001])
def test_an_empty_or_endless_question_is_refused(shop, question):
    with pytest.raises(QueryError):
        ask(shop, RIGHT, question=question)

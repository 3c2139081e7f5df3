import asyncio

from benchmarks.soak import Soak, soak


def test_concurrent_clients_get_no_wrong_value_while_the_file_is_replaced():
    summary = asyncio.run(soak(clients=8, calls=160, replacements=4))
    assert (summary["calls"], summary["first_faults"]) == (160, [])
    assert summary["editions_seen"] >= 4


def test_the_soak_notices_a_wrong_or_stale_value(tmp_path):
    run = Soak(tmp_path, calls=3)
    right = {"status": "ok", "as_of": "2020-01-02", "value": 625.0, "rows": [{"region": "EMEA", "value": 625.0}]}
    for payload, edition_when_asked in [(right, 1), (right, 2), (right | {"value": 626.0}, 1)]:
        run.judge(payload, ["EMEA"], edition_when_asked)
    assert [fault["value"] for fault in run.faults] == [625.0, 626.0]

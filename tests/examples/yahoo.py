"""A stand-in for Yahoo's chart endpoint on loopback, and replies to serve from it."""

import json
import threading
from datetime import date, datetime, time, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo

UNKNOWN = {"chart": {"result": None, "error": {"code": "Not Found", "description": "No data found"}}}


class Yahoo(ThreadingHTTPServer):
    """`replies` maps a symbol to a JSON reply, or to a status and plain text."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies = {}
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        symbol = unquote(urlsplit(self.path).path.removeprefix("/v8/finance/chart/"))
        reply = self.server.replies.get(symbol, (404, json.dumps(UNKNOWN)))
        status, text = reply if isinstance(reply, tuple) else (200, json.dumps(reply))
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def stamp(day, hour, zone="America/New_York"):
    return int(datetime.combine(day, time(hour), ZoneInfo(zone)).timestamp())


def chart(closes, *, last=date(2025, 3, 13), live=False, stamps=None, adjusted=None, events=None, **meta):
    """Daily bars on the weekdays up to `last`, whose session is still open if `live`."""
    days = [day for back in range(len(closes) * 2 + 3) if (day := last - timedelta(back)).weekday() < 5]
    usual = {
        "currency": "USD",
        "exchangeTimezoneName": "America/New_York",
        "dataGranularity": "1d",
        "regularMarketPrice": closes[-1],
        "regularMarketTime": stamp(last, 12 if live else 16),
        "currentTradingPeriod": {"regular": {"start": stamp(last, 9), "end": stamp(last, 16)}},
    }
    result = {
        "meta": usual | meta,
        "timestamp": stamps or [stamp(day, 9) for day in reversed(days[: len(closes)])],
        "indicators": {
            "quote": [{"close": closes}],
            "adjclose": [{"adjclose": closes if adjusted is None else adjusted}],
        },
        "events": events,
    }
    return {"chart": {"result": [result], "error": None}}

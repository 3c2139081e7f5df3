"""A stand-in for a monitoring API: invented daily request counts, in pages. Run it with: python api.py"""

import json
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

PORT = 8765
PAGE_SIZE = 100
RECORDS = [
    {
        "day": (date(2026, 4, 1) + timedelta(offset)).isoformat(),
        "service": service,
        "requests": traffic + 37 * offset,
        "errors": base_errors + offset * 7 % 23,
    }
    for offset in range(91)
    for service, traffic, base_errors in [("checkout", 4_000, 60), ("search", 52_000, 110), ("login", 15_000, 12)]
]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        page = int(parse_qs(urlsplit(self.path).query).get("page", ["1"])[0])
        following = f"/daily?page={page + 1}" if page * PAGE_SIZE < len(RECORDS) else None
        body = json.dumps({"data": RECORDS[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], "next": following})
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())


if __name__ == "__main__":
    print(f"Serving http://127.0.0.1:{PORT}/daily")
    HTTPServer(("127.0.0.1", PORT), Handler).serve_forever()

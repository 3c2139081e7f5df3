"""The shape of a reply from Yahoo's chart endpoint. It is unofficial, and any field may be missing or null."""

from datetime import timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic.alias_generators import to_camel

Series = list[float | None]


class Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_missing(cls, fields: Any) -> Any:
        return {key: item for key, item in fields.items() if item is not None} if isinstance(fields, dict) else fields


class Session(Part):
    start: int = 0
    end: int = 0


class TradingPeriod(Part):
    regular: Session = Session()


class Meta(Part):
    """`chartPreviousClose` is left unread: it is the close before the whole range, not yesterday's."""

    symbol: str | None = None
    long_name: str | None = None
    short_name: str | None = None
    currency: str | None = None
    instrument_type: str | None = None
    exchange_timezone_name: str = ""
    gmtoffset: int | None = None
    data_granularity: str | None = None
    regular_market_time: int | None = None
    regular_market_price: float | None = None
    regular_market_day_low: float | None = None
    regular_market_day_high: float | None = None
    regular_market_volume: float | None = None
    current_trading_period: TradingPeriod = TradingPeriod()

    @property
    def zone(self) -> tzinfo | None:
        try:
            return ZoneInfo(self.exchange_timezone_name)
        except ZoneInfoNotFoundError, ValueError:
            return None if self.gmtoffset is None else timezone(timedelta(seconds=self.gmtoffset))


class Columns(Part):
    close: Series = []
    adjclose: Series = []
    low: Series = []
    high: Series = []
    volume: Series = []


class Indicators(Part):
    quote: list[Columns] = []
    adjclose: list[Columns] = []


class SplitEvent(Part):
    date: int
    numerator: float
    denominator: float


class Events(Part):
    splits: dict[str, SplitEvent] = {}


class Result(Part):
    meta: Meta = Meta()
    timestamp: list[int] = []
    indicators: Indicators = Indicators()
    events: Events = Events()


class Problem(Part):
    code: str = ""
    description: str = ""


class Body(Part):
    result: list[Result] = []
    error: Problem | None = None


class Reply(Part):
    chart: Body

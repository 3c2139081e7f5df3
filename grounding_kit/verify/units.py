"""Currencies and units of measure, under the names people give them."""

from decimal import Decimal

from grounding_kit.verify.words import word_set

PERCENT = "%"
POINTS = "points"
TIMES = "times"

_CURRENCY_NAMES = {
    "USD": "$ us$ dollar dollars",
    "EUR": "€ euro euros",
    "GBP": "£ pound pounds sterling",
    "JPY": "¥ yen",
    "INR": "₹ rs rs. rupee rupees",
    "CNY": "cn¥ rmb yuan",
    "CAD": "c$ ca$",
    "AUD": "a$ au$",
    "NZD": "nz$",
    "HKD": "hk$",
    "SGD": "s$",
    "MXN": "mx$ peso pesos",
    "BRL": "r$ reais",
    "CHF": "franc francs",
    "SEK": "kr kronor krona",
    "NOK": "kroner krone",
    "KRW": "₩",
    "PLN": "zł zloty",
    "TRY": "₺ lira",
    "ILS": "₪ shekels",
    "NGN": "₦ naira",
    "RUB": "₽ roubles rubles",
    "PHP": "₱",
    "THB": "฿ baht",
    "VND": "₫",
    "UAH": "₴",
}
CURRENCY_CODES = word_set("DKK ISK ZAR AED SAR CZK HUF RON IDR MYR TWD ARS CLP COP EGP KES PKR BDT").union(
    _CURRENCY_NAMES
)
CURRENCY_NAMES = {name: code for code, names in _CURRENCY_NAMES.items() for name in names.split()}
_SHARED_SIGNS = {
    "$": "USD CAD AUD NZD HKD SGD MXN TWD ARS CLP COP",
    "dollar": "USD CAD AUD NZD HKD SGD TWD",
    "¥": "JPY CNY",
    "kr": "SEK NOK DKK ISK",
    "kroner": "NOK DKK",
    "peso": "MXN ARS CLP COP PHP",
    "rupee": "INR PKR",
}
MINOR_CURRENCIES = {"p": "GBP", "pence": "GBP", "GBp": "GBP", "GBX": "GBP", "cent": "USD", "cents": "USD", "¢": "USD"}

# Each family lists its units by their size in the first one.
_FAMILIES = (
    {"ms millisecond": "1", "s sec second": "1000", "min minute": "6e4", "h hr hour": "36e5", "day": "864e5"},
    {"week": "1"},
    {"month": "1"},
    {"year yr": "1"},
    {"Wh": "1", "kWh": "1e3", "MWh": "1e6", "GWh": "1e9", "TWh": "1e12"},
    {"kW kilowatt": "1", "MW megawatt": "1e3", "GW gigawatt": "1e6"},
    {"KB kilobyte": "1", "MB megabyte": "1e3", "GB gigabyte": "1e6", "TB terabyte": "1e9", "PB petabyte": "1e12"},
    {"g gram": "1", "kg kilogram kilo": "1e3", "t tonne ton": "1e6", "lb": "453.59237"},
    {"mm millimetre": "0.001", "cm": "0.01", "metre meter": "1", "km kilometre kilometer": "1e3", "mile": "1609.344"},
    {"ml": "1", "litre liter": "1e3", "gallon": "3785.411784"},
    {"°C": "1"},
    {"°F": "1"},
)
_SIZES = {
    names.split()[0]: (family, Decimal(size)) for family, units in enumerate(_FAMILIES) for names, size in units.items()
}
UNIT_NAMES = {
    name.lower() + plural: names.split()[0]
    for units in _FAMILIES
    for names in units
    for name in names.split()
    for plural in (("", "s") if len(name) > 2 or name in ("hr", "lb") else ("",))
}


def unit_named(name: str) -> str | None:
    """The standard name of a currency or unit, or None for any other word."""
    if name.upper() in CURRENCY_CODES:
        return name.upper()
    if name.lower() in ("%", "percent", "pct", "percentage"):
        return PERCENT
    if name.lower() in ("points", "pp", "pts"):
        return POINTS
    return CURRENCY_NAMES.get(name.lower()) or UNIT_NAMES.get(name.lower())


def currencies_meant(sign: str) -> frozenset[str]:
    """Every currency that a sign such as $ may stand for."""
    return frozenset(_SHARED_SIGNS.get(sign.lower().removesuffix("s"), unit_named(sign) or "").split())


def conversion(source: str, target: str) -> Decimal | None:
    """What turns a quantity in one unit into the other, if they measure the same thing."""
    if source in _SIZES and target in _SIZES and _SIZES[source][0] == _SIZES[target][0]:
        return _SIZES[source][1] / _SIZES[target][1]
    return Decimal(1) if source == target else None

"""A synthetic portfolio: its holdings, calculators, trade proposals and validated outputs."""

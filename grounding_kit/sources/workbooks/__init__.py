"""Workbooks as records: values from calamine, and from the file itself what calamine does not show."""

"""Market data for the analyst: Yahoo's chart replies in, dated payloads out."""

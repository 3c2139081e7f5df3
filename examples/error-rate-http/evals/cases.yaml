# Written out, as `new` cannot generate cases before the API runs. With it running: grounding-kit eval generate
version: 1
cases:
  - question: What was the error rate in May 2026?
    query: {metric: error_rate, period: May 2026}
  - question: What was checkout's error rate in June 2026?
    query: {metric: error_rate, period: June 2026, where: {service: [checkout]}}
  - question: How many requests did search get in Q2 2026?
    query: {metric: requests, period: Q2 2026, where: {service: [search]}}
  - question: What was the error rate in January 2025?
    not_found: true

"""The verifier: text and payloads in, verdicts out. It needs no model and no project."""

from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.check import verify
from grounding_kit.verify.fields import verify_fields
from grounding_kit.verify.plain import find_amounts
from grounding_kit.verify.verdict import Claim, Verdict

__all__ = ["Amount", "Claim", "Verdict", "find_amounts", "verify", "verify_fields"]

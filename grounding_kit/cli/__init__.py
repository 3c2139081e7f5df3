"""One thin file per command. Heavy imports stay inside the command."""

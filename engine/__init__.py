"""The deterministic core: no model, no network, and it is told today's date. Private."""

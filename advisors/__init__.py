"""The only layer that may call a model or the network. Private."""

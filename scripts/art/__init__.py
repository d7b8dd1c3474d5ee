"""The parts of scripts/make-art. Each has pictures(), which gives its pictures by name."""

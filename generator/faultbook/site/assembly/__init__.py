"""From an engine's output to the finished site."""

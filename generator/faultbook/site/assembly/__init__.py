"""The second half of a build, which turns the engine's output and the registry into the finished site."""

"""The server adapters share this package, which turns any exception into the response that is sent."""

"""What the server adapters share: turning any exception into the response that is sent."""

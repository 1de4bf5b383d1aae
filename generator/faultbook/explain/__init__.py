"""An error in the terminal: what a query or a response is about, and its explanation."""

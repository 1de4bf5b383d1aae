"""The one reader of recorded responses: HAR, `curl -i` output, JSON and JSON Lines."""

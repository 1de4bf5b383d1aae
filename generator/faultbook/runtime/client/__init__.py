"""What clients use: reading a response, and deciding whether and when to send a request again."""

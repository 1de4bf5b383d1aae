"""The JSON Schemas that a team writes for its members' values."""

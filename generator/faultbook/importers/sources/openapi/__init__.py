"""Turning the error responses of an OpenAPI document into records."""

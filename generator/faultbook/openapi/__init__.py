"""Reading other people's OpenAPI documents: their references, and their responses."""

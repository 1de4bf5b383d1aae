"""The parts of `export openapi`.

`schemas` and `components` describe the registry in OpenAPI 3.1, and `version_30` converts that to 3.0.
With `--for`, `bundle` joins the API's own files into one document, `addresses` keeps their relative URLs
working, `filling` adds the error responses, and `contradictions` reports where the API's document and the
registry disagree.
"""

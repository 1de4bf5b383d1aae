"""The documentation site. Only this package knows MkDocs and Zensical."""

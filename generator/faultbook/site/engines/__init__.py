"""What MkDocs or Zensical is asked to build, and running either."""

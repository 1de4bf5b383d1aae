site_name: Deepframe API
site_url: https://developers.deepframe.cloud/

# Faultbook's own manual is not part of the API's site.
exclude_docs: /manual/

theme:
  name: material
  features:
    - content.code.copy

markdown_extensions:
  - admonition
  - attr_list
  - tables
  - toc:
      permalink: true

plugins:
  - search
  - faultbook

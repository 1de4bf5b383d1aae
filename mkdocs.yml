site_name: Deepframe API
site_url: https://developers.deepframe.cloud/
theme:
  name: material
plugins:
  - search
  - faultbook

site_name: Shop APIs
site_url: https://docs.shop.example/
theme:
  name: material
nav:
  - Overview: index.md
  - Changelog: changelog.md
plugins:
  - search
  - faultbook:
      translations:
        ja: {Shop APIs: Shop API, Overview: 概要, Changelog: 変更履歴}
markdown_extensions:
  - attr_list
  - tables
  - toc:
      permalink: true

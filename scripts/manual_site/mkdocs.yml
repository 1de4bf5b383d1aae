# The site of Faultbook's own manual. `python3 scripts/manual.py` serves it.
site_name: Faultbook
docs_dir: ../../docs/manual
site_dir: ../../build/manual
dev_addr: 127.0.0.1:8100
hooks: [hooks.py]

# A dead link or anchor, or a page that is not in `nav`, fails the build.
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # Headings get the anchors that a Git host gives them.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search:
      # Japanese has no spaces, so each kanji and each run of hiragana or of katakana counts as a word.
      # `*` separates too, because the theme puts one between a query's kanji.
      separator: '[\s\-*,:()"/、。・「」（）]+|(?=[一-鿿])|(?<=[一-鿿])|(?<![ぁ-ん])(?=[ぁ-ん])|(?<=[ぁ-ん])(?![ぁ-ん])'
      # With the default of 1,000, a heading that has one word of a query beats a text that has them all.
      fields: {title: {boost: 3}}

# `repository/` holds the files outside docs/manual. See hooks.py.
nav:
  - Home: index.md
  - What Faultbook is: repository/README.md
  - Start:
      - first-project.md
      - existing-errors.md
      - existing-site.md
      - repository/examples/README.md
  - Write errors:
      - registry.md
      - import.md
      - import-code.md
      - guides.md
      - check.md
      - coverage.md
      - internal.md
      - translations.md
  - Publish them:
      - site.md
      - resolver.md
      - deploying.md
      - operations.md
      - explain.md
  - Raise and catch them:
      - servers.md
      - clients.md
      - node.md
      - languages.md
      - exports.md
  - Keep them true:
      - diff.md
      - verify.md
      - ci.md
  - Reference:
      - commands.md
      - fields.md
      - rules.md
      - changes.md
      - catalog.md
      - limits.md
      - speed.md
      - repository/CHANGELOG.md
      - architecture.md
  - 日本語:
      - Faultbook とは: repository/README.ja.md
      - first-project.ja.md
      - registry.ja.md
      - coverage.ja.md
      - translations.ja.md

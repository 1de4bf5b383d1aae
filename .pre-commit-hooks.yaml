# They always run: pre-commit tells a hook nothing of a deleted file, and deleting an entry matters most.
- id: faultbook-check
  name: faultbook check
  description: Report every finding in the error registry and its guides.
  entry: faultbook check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]

- id: faultbook-diff
  name: faultbook diff
  description: Refuse changes that break the API's clients. `args` names the baseline.
  entry: faultbook diff
  args: [HEAD]
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]

- id: faultbook-export
  name: faultbook export --check
  description: Fail if a committed export is out of date. `args` names it.
  entry: faultbook export --check
  args: [catalog, --out, catalog.json]
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]

- id: faultbook-import
  name: faultbook import --check
  description: Fail if the registry disagrees with its saved sources, such as the service's enum.
  entry: faultbook import --check
  language: python
  additional_dependencies: [".[code]"]  # pre-commit installs these from inside this repository
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]

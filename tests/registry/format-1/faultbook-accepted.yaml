# Breaking changes that `faultbook diff` lets pass. `reason` is for the team.
# An optional `note`, text or a mapping from locale to text, goes into the release notes.
format: 1
accepted:
  - change: type-removed:gone
    reason: Never sent.

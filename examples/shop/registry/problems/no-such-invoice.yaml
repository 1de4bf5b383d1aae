# The earlier name of an entry that moved into a group. It needs no text of its own.
deprecated: {since: "1.9", replaced_by: billing/invoice-not-found}

# The earlier name of an entry that moved into a group. It needs no text of its own.
deprecated: {since: 2027-01-02, replaced_by: billing/invoice-not-found}

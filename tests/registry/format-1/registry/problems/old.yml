status: 429
title: Old
members: [limit]
deprecated: {since: 2027-01-01, replaced_by: quota, note: Use the new type.}

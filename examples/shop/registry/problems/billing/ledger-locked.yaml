# Only `--internal` shows this entry, as in `faultbook build --internal`.
internal: true
status: 409
code: E1900
title: {en: The ledger is locked, ja: 台帳がロックされています}
description:
  en: The month is being closed, so the ledger takes no new entries.
  ja: 月次の締め処理中のため、台帳に記帳できません。
resolution:
  en:
    - Wait until the closing has finished.
  ja:
    - 締め処理が終わるまでお待ちください。
retry: after-change
added: "1.10"
x-owner: billing-team
x-runbook: If the lock is older than an hour, page the billing team.

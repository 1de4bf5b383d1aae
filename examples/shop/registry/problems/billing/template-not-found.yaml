status: 404
code: E2001
title: {en: Invoice template not found, ja: 請求書テンプレートが見つかりません}
detail:
  en: There is no invoice template named {template}.
  ja: "{template} という名前の請求書テンプレートはありません。"
params:
  template: {example: monthly}
tags: [invoices, templates]

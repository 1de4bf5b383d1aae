title: {en: Export failed, ja: エクスポートに失敗しました}
detail:
  en: The invoices of {month} could not be exported.
  ja: "{month} の請求書をエクスポートできませんでした。"
next_action:
  en: Export {month} again.
  ja: "{month} 分をもう一度エクスポートしてください。"
params:
  month: {example: 2026-12}
tags: [invoices]

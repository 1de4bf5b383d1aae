status: 404
code: E1001
title: {en: Invoice not found, ja: 請求書が見つかりません}
detail:
  en: Invoice {invoice_id} was not found.
  ja: 請求書 {invoice_id} が見つかりません。
params:
  invoice_id:
    example: inv_42
    description: {en: The id that you asked for., ja: リクエストで指定された ID です。}
resolution:
  en:
    - Check the id, and that your key belongs to the same shop.
  ja:
    - ID が正しいこと、キーが同じショップのものであることを確認してください。
added: "1.2"
tags: [invoices]
x-owner: billing-team

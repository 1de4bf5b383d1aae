status: 402
code: E1002
title: {en: Card declined, ja: カードが承認されませんでした}
description:
  en: The card's issuer refused the payment. Nothing was charged.
  ja: カード発行会社が決済を承認しませんでした。請求は発生していません。
detail:
  en: A payment of {amount} yen was declined for the card that ends in {last4}.
  ja: 末尾が {last4} のカードで、{amount} 円の決済が承認されませんでした。
params:
  amount:
    schema: {type: integer}
    example: 4800
    description: {en: "The amount, in yen.", ja: 金額（円）です。}
  last4: {example: "0005"}
retry: never
resolution:
  en:
    - Ask the customer for another card.
  ja:
    - お客様に別のカードのご利用をご案内ください。
related: [invoice-not-found]
added: "1.10"
tags: [payments]

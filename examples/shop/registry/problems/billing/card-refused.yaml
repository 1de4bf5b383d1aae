status: 402
code: E1000
title: {en: Card refused, ja: カードを利用できません}
tags: [payments]
deprecated:
  since: "1.10"
  sunset: 2099-06-30
  replaced_by: card-declined
  note:
    en: The new type names the card and the amount.
    ja: 新しいタイプには、カードと金額が含まれます。

status: 400 # inferred
title:
  en: Validation failed
  ja: 入力の検証に失敗しました
description:
  en: The API could read the request, but one or more fields do not match the operation's schema.
  ja: リクエストは読み取れましたが、スキーマに合わないフィールドがあります。
causes:
  en:
    - A required field is missing, or its name is misspelled.
    - A value has the wrong type or format, or lies outside what the schema allows.
  ja:
    - 必須のフィールドがないか、フィールド名のつづりが間違っています。
    - 値の型や形式が違うか、スキーマで許可された範囲を外れています。
resolution:
  en:
    - Read `errors` to see which fields failed and why.
    - Correct every field that it lists, not only the first.
    - Send the corrected request. For a POST, use a new [idempotency key](../../guide/#idempotency), because the body has changed.
  ja:
    - "`errors` を読み、検証に失敗したフィールドとその理由を確認してください。"
    - 最初の 1 件だけでなく、示されたフィールドをすべて修正してください。
    - 修正したリクエストを送信してください。ボディが変わるため、POST には新しい[冪等キー](../../guide/#idempotency)を使ってください。
detail:
  en: One or more fields are invalid.
  ja: 正しくないフィールドがあります。
members: [errors] # inferred
related: [bad-request, unprocessable-entity]
tags: [input]

# An invented shop with two APIs. It uses the features that the reference registry has no facts for.
name: Shop APIs
version: "1.10"
base_uri: https://docs.shop.example/errors/
locales: [en, ja]
openapi: [../api/openapi.yaml]
rules: {sunset-passed: error}
x-wiki: https://wiki.shop.example/errors

members:
  request_id:
    schema: {type: string}
    description: {en: Quote it when you contact support., ja: お問い合わせの際にお知らせください。}
    example: req_8f3a
    common: true
  limit:
    schema: {type: integer}
    description: {en: The number of requests allowed in a minute., ja: 1 分あたりのリクエスト数の上限です。}
    example: 60

groups:
  billing:
    title: {en: Billing API, ja: 請求 API}
    description: {en: Invoices and card payments., ja: 請求書とカード決済を扱います。}
  mail:
    title: {en: Mail API, ja: メール API}
    description: {en: Sending mail from templates., ja: テンプレートからメールを送信します。}

tags:
  invoices: {en: Invoices, ja: 請求書}
  payments: {en: Payments, ja: 決済}
  templates: {en: Templates, ja: テンプレート}

field_errors:
  greater_than:
    en: Use a number above {gt}.
    ja: "{gt} より大きい数値を入力してください。"
  missing:
    en: This field is required.
    ja: この項目は必須です。
  string_too_long:
    en: Use at most {max_length} characters.
    ja: "{max_length} 文字以内で入力してください。"

status: 400 # inferred
title:
  en: Bad request
  ja: リクエストの形式が正しくありません
description:
  en: The request is malformed, so the API could not read it.
  ja: リクエストの形式に誤りがあり、API が内容を読み取れませんでした。
causes:
  en:
    - The body has a syntax error or was cut short.
    - A value in the URL or a header is badly formed or wrongly encoded.
  ja:
    - ボディに構文エラーがあるか、ボディが途中で切れています。
    - URL やヘッダーの値の形式、またはエンコードに誤りがあります。
resolution:
  en:
    - Read `detail` for what was wrong with this request.
    - Check the URL, headers and body as they were sent, after your client serialized them.
    - Send the repaired request.
  ja:
    - "`detail` を読み、どこに誤りがあるかを確認してください。"
    - クライアントが実際に送信した URL、ヘッダー、ボディを確認してください。
    - 修正したリクエストを送信してください。
detail:
  en: The request is malformed.
  ja: リクエストの形式に誤りがあります。
related: [validation-error, unprocessable-entity]
tags: [input]

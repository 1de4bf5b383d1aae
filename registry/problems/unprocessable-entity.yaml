status: 422 # inferred
title:
  en: Unprocessable entity
  ja: この入力は処理できません
description:
  en: The API understood the request but cannot act on its input. If an analysis was refused, `admission_constant` names the capability that refused it.
  ja: リクエストの形式は正しいものの、入力の内容を処理できません。解析が拒否された場合は、`admission_constant` が該当するケイパビリティを示します。
causes:
  en:
    - An analysis request asks for a value that a capability does not accept.
    - The input matches the schema, but the operation cannot use it.
  ja:
    - 解析リクエストに、ケイパビリティが受け付けない値が指定されています。
    - 入力はスキーマに合っていますが、この操作には使えません。
resolution:
  en:
    - Read `detail`, and `admission_constant` if it is there, to see what was refused.
    - Change the input. If `admitted_values` is present, choose from it.
    - Send the changed request. For a POST, use a new [idempotency key](../../guide/#idempotency), because the body has changed.
  ja:
    - "`detail` と、含まれていれば `admission_constant` を読み、何が拒否されたかを確認してください。"
    - 入力を修正してください。`admitted_values` がある場合は、その中から値を選んでください。
    - 修正したリクエストを送信してください。ボディが変わるため、POST には新しい[冪等キー](../../guide/#idempotency)を使ってください。
detail:
  en: The input could not be processed.
  ja: 入力の内容を処理できませんでした。
members: [admission_constant, admitted_values] # inferred
related: [validation-error, idempotency-payload-mismatch]
tags: [input, analysis]

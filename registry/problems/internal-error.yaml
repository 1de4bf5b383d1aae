status: 500 # inferred
title:
  en: Internal error
  ja: 内部エラーが発生しました
description:
  en: Something unexpected went wrong inside the API. The response does not tell you whether the operation took effect.
  ja: API の内部で予期しない問題が発生しました。操作が反映されたかどうかは、このレスポンスからは判断できません。
causes:
  en:
    - A fault on the server interrupted the request.
  ja:
    - サーバー側の不具合により、リクエストの処理が中断されました。
resolution:
  en:
    - If the operation is safe to run again, as a GET is, retry after a pause.
    - If it changes state, first check whether it took effect. If you then resend a POST, keep the same [idempotency key](../../guide/#idempotency) and body.
    - If the error persists, contact support and quote `request_id`.
  ja:
    - GET のように再実行しても安全な操作であれば、少し待ってから再試行してください。
    - 状態を変更する操作では、先に反映の有無を確認してください。POST を再送する場合は、同じ[冪等キー](../../guide/#idempotency)と同じボディを使ってください。
    - エラーが続く場合は、`request_id` を添えてサポートにお問い合わせください。
detail:
  en: An unexpected error occurred.
  ja: 予期しないエラーが発生しました。
related: [service-unavailable]
tags: [server]

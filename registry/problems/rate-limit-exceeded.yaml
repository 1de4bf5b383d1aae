status: 429 # inferred
title:
  en: Rate limit exceeded
  ja: レート制限を超えました
description:
  en: You sent more requests than the rate limit allows, and this one was turned away.
  ja: リクエストの数がレート制限を超えたため、このリクエストは受け付けられませんでした。
causes:
  en:
    - Many requests were sent at once, such as from a batch job or parallel workers.
    - A loop polls a resource, or retries, without a pause.
  ja:
    - バッチ処理や並列のワーカーから、多数のリクエストを一度に送信しました。
    - 間隔を空けずに、ポーリングや再試行を繰り返しています。
resolution:
  en:
    - Wait at least as long as `Retry-After` says.
    - Send the request again. For a POST, keep the same [idempotency key](../../guide/#idempotency) and body.
    - Pace later requests by the rate-limit headers. Send fewer at once, and poll less often.
  ja:
    - "`Retry-After` が示す時間が過ぎるまで待ってください。"
    - リクエストを再送してください。POST には、同じ[冪等キー](../../guide/#idempotency)と同じボディを使ってください。
    - 以降はレート制限のヘッダーに従い、同時に送る数やポーリングの頻度を抑えてください。
detail:
  en: Too many requests were sent. Wait before you try again.
  ja: リクエストが多すぎます。時間をおいて再試行してください。
headers: [Retry-After] # inferred: clients must obey it, so we take it to be always sent
related: [service-unavailable]
tags: [rate-limit]

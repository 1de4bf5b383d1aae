status: 503 # inferred
title:
  en: Service unavailable
  ja: サービスを一時的に利用できません
description:
  en: The API cannot handle the request right now. The condition is temporary, and you need not change the request.
  ja: API は現在、一時的にリクエストを処理できません。リクエストの内容を変更する必要はありません。
causes:
  en:
    - The service is temporarily overloaded or out of operation.
  ja:
    - サービスが一時的に高負荷になっているか、停止しています。
resolution:
  en:
    - Wait, then retry. Lengthen the wait each time, and add a random part so that clients do not all return at once.
    - Stop after a fixed number of attempts or a fixed total wait.
    - If the error persists, contact support and quote `request_id`.
  ja:
    - 待ってから再試行してください。待機時間は毎回長くし、再試行が集中しないようにランダムな幅を加えてください。
    - 回数または合計の待機時間に上限を設け、達したら再試行をやめてください。
    - エラーが続く場合は、`request_id` を添えてサポートにお問い合わせください。
detail:
  en: The service is temporarily unavailable.
  ja: サービスを一時的に利用できません。
related: [rate-limit-exceeded, internal-error]
tags: [server]

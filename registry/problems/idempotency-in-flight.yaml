status: 409
title:
  en: Idempotency key is in use
  ja: 冪等キーは使用中です
description:
  en: An earlier request with the same `Idempotency-Key` is still being processed. This error does not mean that the earlier request failed.
  ja: 同じ `Idempotency-Key` を付けた最初のリクエストが、まだ処理中です。最初のリクエストが失敗したわけではありません。
causes:
  en:
    - Your client timed out and retried while the API was still working on the first request.
    - Two workers, or a double click, sent the same operation at the same time.
  ja:
    - 最初のリクエストの処理中に、クライアントがタイムアウトして再試行しました。
    - 複数のワーカーやダブルクリックにより、同じ操作が同時に送信されました。
resolution:
  en:
    - Wait for the first request to finish.
    - If you did not get its response, send the same key and the same body again. An [identical replay](../../guide/#idempotency) gets the original response.
    - Do not switch to a new key to get past this error. The work could run twice.
  ja:
    - 最初のリクエストが完了するまで待ってください。
    - そのレスポンスを受け取れなかった場合は、[同じ冪等キーと同じボディで再送](../../guide/#idempotency)してください。元のレスポンスが返ります。
    - 冪等キーは変更しないでください。新しいキーで再送すると、処理が二重に実行されるおそれがあります。
detail:
  en: &detail A request with this idempotency key is still being processed.
  ja: この冪等キーを付けたリクエストは、まだ処理中です。
examples:
  - detail: *detail
    instance: /api/v1alpha1/runs
    request_id: req_0190b5d4-7e1f-7a2b-9c3d-1234567890ab
related: [idempotency-payload-mismatch, conflict]
tags: [idempotency]

title:
  en: Video processing failed
  ja: 動画の処理に失敗しました
description:
  en: The API accepted the video but could not process it. Polling still answers HTTP 200, and the resource's `status` is `failed`.
  ja: 動画は受け付けられましたが、処理できませんでした。ポーリングには HTTP 200 が返り、リソースの `status` が `failed` になります。
causes:
  en:
    - Processing failed after the request had been accepted. The error does not expose the internal reason.
  ja:
    - リクエストを受け付けた後の処理で問題が発生しました。内部的な原因は、エラーには含まれません。
resolution:
  en:
    - Stop polling, and show `error.next_action` to your user.
    - Give the new upload's POST a new [idempotency key](../../../guide/#idempotency), because a replay only gets the original response.
    - If it fails again, check that the file plays, then contact support with the resource's ID.
  ja:
    - ポーリングをやめ、`error.next_action` をユーザーに表示してください。
    - 再アップロードの POST には、新しい[冪等キー](../../../guide/#idempotency)を使ってください。同じキーで再送しても、元のレスポンスが返るだけです。
    - 再び失敗する場合は、ファイルを再生できることを確認し、リソース ID を添えてサポートにお問い合わせください。
detail:
  en: The video could not be processed.
  ja: 動画を処理できませんでした。
next_action:
  en: Upload the video again.
  ja: 動画をもう一度アップロードしてください。
tags: [video]

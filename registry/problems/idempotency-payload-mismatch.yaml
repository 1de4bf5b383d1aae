status: 422
title:
  en: Idempotency key was used with another body
  ja: 冪等キーが別のボディで使用されています
description:
  en: This `Idempotency-Key` was already used with a different body. One key stands for one operation with one body.
  ja: この `Idempotency-Key` は、すでに別のボディで使われています。1 つの冪等キーで送れるボディは 1 通りだけです。
causes:
  en:
    - A fixed or reused key was sent with a new operation.
    - The body was rebuilt for a retry, and a value such as a timestamp changed.
    - The input was corrected, but the key was kept.
  ja:
    - 固定の冪等キーや使用済みの冪等キーを、別の操作に使いました。
    - 再試行の際にボディを作り直したため、タイムスタンプなどの値が変わりました。
    - 入力を修正した後も、同じ冪等キーを使いました。
resolution:
  en:
    - If this is a retry, send the original body, unchanged, with the same key.
    - If this is a new operation, send it with a new key.
    - Store each key together with its body, so that [every retry](../../guide/#idempotency) sends the same pair.
  ja:
    - 再試行であれば、最初に送ったボディをそのまま、同じ冪等キーで送信してください。
    - 別の操作であれば、新しい冪等キーで送信してください。
    - 冪等キーとボディを組にして保存し、[再試行](../../guide/#idempotency)では必ずその組を使ってください。
detail:
  en: This idempotency key was already used with a different request body.
  ja: この冪等キーは、すでに別のボディで使われています。
related: [idempotency-in-flight, unprocessable-entity]
tags: [idempotency]

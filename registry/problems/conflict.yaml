status: 409
title:
  en: Conflict
  ja: リソースの状態と競合しています
description:
  en: The resource's current state does not allow this operation.
  ja: リソースの現在の状態では、この操作を行えません。
causes:
  en:
    - The resource has not yet reached the state that the operation needs.
    - The resource changed after you last read it.
  ja:
    - リソースが、この操作に必要な状態にまだなっていません。
    - 最後に取得した後で、リソースの状態が変わりました。
resolution:
  en:
    - Fetch the resource and look at its current state.
    - Wait until that state allows the operation.
    - If you still need the operation, send the request again.
  ja:
    - リソースを取得し、現在の状態を確認してください。
    - 操作を行える状態に変わるまで待ってください。
    - その時点でも操作が必要であれば、リクエストを再送してください。
detail:
  en: The request conflicts with the current state of the resource.
  ja: リクエストがリソースの現在の状態と競合しています。
related: [idempotency-in-flight]
tags: [resource]

status: 403
title:
  en: Forbidden
  ja: この操作は許可されていません
description:
  en: The API key or its workspace may not do this. Even a valid key gets this error if its workspace has not opted in to the alpha.
  ja: この API キーまたはワークスペースには、この操作が許可されていません。有効な API キーでも、ワークスペースがアルファ版にオプトインしていなければ、このエラーになります。
causes:
  en:
    - The workspace has not opted in to the alpha.
    - The key lacks permission for the operation.
    - The billing state or the trial state does not allow the operation.
  ja:
    - ワークスペースがアルファ版にオプトインしていません。
    - API キーに、この操作の権限がありません。
    - 請求またはトライアルの状態により、この操作を行えません。
resolution:
  en:
    - Check that the key's workspace has opted in to the alpha.
    - Check that the key has permission for this operation.
    - Check the billing state and the trial state.
  ja:
    - API キーのワークスペースが、アルファ版にオプトインしていることを確認してください。
    - API キーに、この操作の権限があることを確認してください。
    - 請求の状態とトライアルの状態を確認してください。
detail:
  en: This operation is not allowed for this API key.
  ja: この API キーでは、この操作を行えません。
related: [unauthorized, resource-not-found]
tags: [access, billing]

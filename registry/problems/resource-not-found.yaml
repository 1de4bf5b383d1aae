status: 404 # inferred
title:
  en: Resource not found
  ja: リソースが見つかりません
description:
  en: The API found no resource with this ID that your API key may access.
  ja: この API キーでアクセスできる範囲に、指定された ID のリソースが見つかりませんでした。
causes:
  en:
    - The ID is mistyped or incomplete, or belongs to another kind of resource.
    - The resource exists, but this key may not access it.
  ja:
    - ID が間違っているか、一部が欠けているか、別の種類のリソースの ID です。
    - リソースは存在しますが、この API キーではアクセスできません。
resolution:
  en:
    - Compare the ID in the request with the one that the API gave you.
    - Check the rest of the path. Routes start with `/api/v1alpha1`.
    - Check that you are using a key that may access the resource.
  ja:
    - リクエストの ID を、API から受け取った ID と照合してください。
    - パスのほかの部分も確認してください。パスは `/api/v1alpha1` で始まります。
    - そのリソースにアクセスできる API キーを使っていることを確認してください。
detail:
  en: The requested resource was not found.
  ja: 指定されたリソースが見つかりませんでした。
related: [forbidden]
tags: [access, resource]

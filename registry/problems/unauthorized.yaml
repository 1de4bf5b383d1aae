status: 401 # inferred
title:
  en: Unauthorized
  ja: 認証に失敗しました
description:
  en: The API could not authenticate the request, because the API key is missing or was not accepted.
  ja: API キーがないか、受け付けられなかったため、リクエストを認証できませんでした。
causes:
  en:
    - The authentication header is missing or badly formed.
    - The key is wrong, or was copied incompletely or with a stray space or line break.
    - The setting that should hold the key is empty where the client runs.
  ja:
    - 認証ヘッダーがないか、形式が正しくありません。
    - API キーが間違っているか、コピーの際に一部が欠けたり、空白や改行が混ざったりしています。
    - クライアントの実行環境で、API キーの設定が空になっています。
resolution:
  en:
    - Check that the request really carries the authentication header.
    - Check that it holds the whole key and nothing stray. Keep the key out of your logs while you look.
    - Send the request with the repaired key or header.
  ja:
    - リクエストに認証ヘッダーが実際に付いていることを確認してください。
    - API キーに欠けや余分な文字がないことを確認してください。その際、API キーをログに出力しないでください。
    - API キーまたは認証ヘッダーを修正して、リクエストを送信してください。
detail:
  en: The request could not be authenticated.
  ja: リクエストを認証できませんでした。
related: [forbidden]
tags: [access]

status: 429
code: C429
title: {en: Rate limit exceeded, ja: レート制限を超えました}
detail:
  en: You may send {limit} requests a minute.
  ja: リクエストは 1 分あたり {limit} 件までです。
members: {limit: required}
headers: [Retry-After]

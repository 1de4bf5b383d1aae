status: 422
code: E2002
title: {en: A template variable has no value, ja: テンプレート変数の値がありません}
detail:
  en: Give a value for {names}. Each \{variable} in the template needs one.
  ja: テンプレート内のすべての \{variable} に値が必要です。{names} の値を指定してください。
params:
  names:
    schema: {type: array, items: {type: string}}
    example: [first_name, shop]
tags: [templates]

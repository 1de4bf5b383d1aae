status: 400
code: C400
title: {en: The request is not valid, ja: リクエストが正しくありません}
resolution:
  en:
    - Correct each field that `errors` names.
  ja:
    - "`errors` が示すフィールドを修正してください。"
members: {errors: required}

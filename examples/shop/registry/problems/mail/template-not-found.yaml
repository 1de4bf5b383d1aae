# The Billing API has the same name and code. Each API reads its own with `--group`.
status: 404
code: E2001
title: {en: Mail template not found, ja: メールテンプレートが見つかりません}
detail:
  en: There is no mail template named {template}.
  ja: "{template} という名前のメールテンプレートはありません。"
params:
  template: {example: welcome}
tags: [templates]
